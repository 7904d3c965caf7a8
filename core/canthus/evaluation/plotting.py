"""A chart as a picture, for an export or a document. It needs no display."""

from io import BytesIO

from canthus.evaluation.charts import Chart

COLOURS = ("tab:blue", "tab:orange", "tab:green", "tab:purple", "tab:gray")


def chart_png(chart: Chart, inches: tuple[float, float] = (6.4, 4.4)) -> bytes:
    from matplotlib.figure import Figure

    figure = Figure(figsize=inches, dpi=200, layout="constrained")
    axes = figure.add_subplot(title=chart.title, xlabel=chart.x.label, ylabel=chart.y.label)
    for depth, curve in enumerate(chart.curves):
        colour = COLOURS[curve.series]
        axes.plot(curve.x, curve.y, color=colour, label=curve.name, zorder=9 - depth)
        if curve.filled:
            axes.fill(curve.x, curve.y, color=colour, alpha=0.25)
    for dot in chart.estimates:
        axes.fill_between(dot.x, dot.y[0], dot.y[2], color=COLOURS[dot.series], alpha=0.15)
        axes.plot(dot.x[1], dot.y[1], "o", color=COLOURS[dot.series])
    if chart.marker is not None:
        axes.axvline(
            chart.marker, color="0.3", linestyle="--", linewidth=1, label=chart.marker_name
        )
    for axis, drawn, limit in (
        (chart.x, axes.xaxis, axes.set_xlim),
        (chart.y, axes.yaxis, axes.set_ylim),
    ):
        if axis.ticks:
            drawn.set_ticks([at for at, _ in axis.ticks], [text for _, text in axis.ticks])
        margin = (axis.high - axis.low) / 50
        limit(axis.low - margin, axis.high + margin)
    axes.grid(alpha=0.3)
    figure.legend(loc="outside lower center", ncols=5 if inches[0] > 6 else 3, frameon=False)
    figure.savefig(png := BytesIO(), format="png")
    return png.getvalue()
