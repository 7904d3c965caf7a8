"""Paragraphs and tables as strips across the page, and the breaking of those into pages.

Qt shapes and wraps the text. Only the page breaks are made here, since QTextDocument's own can part
a name from its photo and leave a heading at the foot of a page.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeAlias

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from canthus_app.report import typesetting as t
from canthus_app.report.typesetting import Lines, Style

WIDTH, HEIGHT = 980.0, 1400.0  # of what a page holds, in half points
GUTTER = 24.0
NAMES = 210.0  # the width of the names in a list of facts
SHORT = 500.0  # the tallest list or table that moves to the next page as a whole
WORD = 12  # letters; a longer one may be broken to fit its column
UNBROKEN = 8  # lines of a row that stay on one page


@dataclass(frozen=True)
class Strip:
    """A piece of a document as wide as the page, which is never broken across pages."""

    height: float
    draw: Callable[[QPainter], None] | None = None  # from the origin; None for mere space
    keep: bool = False  # it stays on the page of the next strip
    room: float = 0  # the share of the page that must be free, or it starts the next
    section: str = ""  # the title of the section that it starts
    header: "Strip | None" = None  # of its table, repeated where it starts a page


@dataclass(frozen=True)
class Drawing:
    height: float
    draw: Callable[[QPainter, QRectF], None]


Strips: TypeAlias = Iterator[Strip]
Cell: TypeAlias = str | tuple[str, Style] | Drawing


def space(height: float, keep: bool = False) -> Strips:
    yield Strip(height, keep=keep)


def kept(strips: Iterable[Strip]) -> Strips:
    """On the page of whatever follows them."""
    return (replace(strip, keep=True) for strip in strips)


def together(strips: Sequence[Strip]) -> Strips:
    """On one page, unless that could leave much of another empty."""
    short = sum(strip.height for strip in strips) < SHORT
    return iter([*kept(strips[:-1]), *strips[-1:]] if short else strips)


def section(text: str, room: float = 0) -> Strips:
    """It starts a new page unless that share of this one is free."""
    title = row([(text, t.SECTION)], [WIDTH], pad=4, rule=t.INK)
    yield Strip(36, room=room)
    yield from (replace(strip, keep=True, section=text) for strip in title)
    yield from space(14, keep=True)


def heading(text: str) -> Strips:
    yield from space(18)
    yield from kept(row([(text, t.HEADING)], [WIDTH], pad=4))


def paragraph(text: str, style: Style = t.BODY) -> Strips:
    return row([(text, style)], [WIDTH], pad=5)


def equal_widths(count: int) -> list[float]:
    """For a `row` of so many equal cells. Every width but the first includes a gutter."""
    width = (WIDTH + GUTTER) / count
    return [width - GUTTER, *[width] * (count - 1)]


def callout(title: str, text: str) -> Strips:
    """What the reader must not miss."""
    widths = [0, WIDTH - GUTTER, GUTTER]
    yield from space(8, keep=True)
    yield from kept(row(["", (title, t.HEADING), ""], widths, pad=12, fill=t.TINT, foot=0))
    yield from row(["", text, ""], widths, pad=2, fill=t.TINT, foot=14)
    yield from space(8)


def numbered(texts: Iterable[str]) -> Strips:
    for number, text in enumerate(texts, 1):
        yield from row([f"{number}.", text], [30, WIDTH - 30], pad=4)


def signatures(roles: Iterable[str], room: float = 60) -> Strips:
    """A line to sign for each role, all on one page."""
    strips: list[Strip] = []
    for role in roles:
        labels = [(text, t.SMALL) for text in (role, "Signature", "Date")]
        strips += [
            *space(room),
            *row([""], [WIDTH], rule=t.MUTED),
            *row(labels, [400, 380, 200], 4),
        ]
    return together(strips)


def facts(pairs: Iterable[tuple[str, Cell]], width: float = WIDTH) -> Strips:
    """Names and values, on one page if they are short. One without a value is left out."""
    rows = (row([(name, t.LABEL), v], [NAMES, width - NAMES], pad=3) for name, v in pairs if v)
    return together([strip for strips in rows for strip in strips])


def beside(strips: Iterable[Strip], drawing: Drawing, width: float) -> Strips:
    """The drawing takes so much of the page's right side, which the strips must leave free."""
    place, used = QRectF(WIDTH - width, 4, width, drawing.height), 0.0
    yield Strip(0, lambda painter: drawing.draw(painter, place), keep=True)
    for strip in strips:
        used += strip.height
        yield replace(strip, keep=strip.keep or used < place.bottom())
    yield from space(max(place.bottom() - used, 0) + 4)


def captioned(pictures: Sequence[tuple[Drawing, str]], across: int = 0) -> Strips:
    """Pictures in rows of so many, each on the page of its caption."""
    across = across or len(pictures)
    for start in range(0, len(pictures), across):
        run, widths = pictures[start : start + across], equal_widths(across)
        yield from kept(row([picture for picture, _ in run], widths, pad=8, foot=0))
        yield from row([(caption, t.SMALL) for _, caption in run], widths, pad=4)


def table(columns: Mapping[str, float], rows: Iterable[Sequence[Cell] | Strip]) -> Strips:
    """`columns` gives titles and widths. A width of 0 takes the rest; a negative one, figures."""
    rows = list(rows)
    lines = [cells for cells in rows if not isinstance(cells, Strip)]
    least = [
        _least_width(title, [cells[place] for cells in lines]) + GUTTER * bool(place)
        for place, title in enumerate(columns)
    ]
    fixed = [width and max(abs(width), need) for width, need in zip(columns.values(), least)]
    widths = [width or WIDTH - sum(fixed) for width in fixed]
    titles = [(title, replace(t.COLUMN, right=width < 0)) for title, width in columns.items()]
    (header,) = kept(row(titles, widths, pad=6, rule=t.MUTED))
    yield header
    for cells in rows:
        strips = [cells] if isinstance(cells, Strip) else row(cells, widths, pad=6, rule=t.RULE)
        yield from (replace(strip, header=header) for strip in strips)
    yield from space(6)


def _least_width(title: str, cells: Iterable[Cell]) -> float:
    """What keeps a column's title and its ordinary words whole, in whichever font is installed."""
    texts = [(c, t.BODY) if isinstance(c, str) else c for c in cells if not isinstance(c, Drawing)]
    words = {(word, style) for text, style in texts for word in text.split() if len(word) <= WORD}
    return max(style.width(word) for word, style in {(title, t.COLUMN), *words}) + 1


def row(
    cells: Sequence[Cell],
    widths: Sequence[float],
    pad: float = 0,
    foot: float | None = None,
    rule: str | None = None,
    fill: str | None = None,
) -> Strips:
    """Cells side by side, with `pad` above and below. A long row can break after any two lines."""
    texts: list[tuple[float, Lines]] = []
    drawings: list[tuple[QRectF, Drawing]] = []
    for column, cell in enumerate(cells):
        x = sum(widths[:column]) + (GUTTER if column else 0)
        width = sum(widths[: column + 1]) - x
        if isinstance(cell, Drawing):
            drawings.append((QRectF(x, pad, width, cell.height), cell))
        elif cell:
            text, style = (cell, t.BODY) if isinstance(cell, str) else cell
            texts.append((x, Lines(text, style, width, style.most)))

    def draw(first: int, stop: int, height: float, painter: QPainter) -> None:
        if fill:  # a little over the strip above, or viewers show a seam
            painter.fillRect(QRectF(0, -1, WIDTH, height + 1), QColor(fill))
        for x, lines in texts:
            lines.draw(painter, x, 0 if first else pad, first, stop)
        for place, drawing in [] if first else drawings:
            painter.save()
            drawing.draw(painter, place)
            painter.restore()
        if rule and stop >= count:
            painter.setPen(QPen(QColor(rule), 1))
            painter.drawLine(QLineF(0, height, WIDTH, height))

    count = max((len(lines) for _, lines in texts), default=0)
    starts = [0, *range(UNBROKEN // 2, count - 1, 2)] if count > UNBROKEN else [0]
    for first, stop in zip(starts, [*starts[1:], count]):
        heights = [(min(len(each), stop) - first) * each.style.leading for _, each in texts]
        height = max(heights + [0 if first else each.height for _, each in drawings], default=0)
        height += (0 if first else pad) + (0 if stop < count else pad if foot is None else foot)
        yield Strip(height, partial(draw, first, stop, height))


def paginate(strips: Iterable[Strip], height: float) -> list[list[Strip]]:
    pages: list[list[Strip]] = [[]]
    used = 0.0
    for group in _groups(strips, height):
        needed = sum(strip.height for strip in group) if any(s.draw for s in group) else 0
        if pages[-1] and used + max(needed, group[0].room * height) > height:
            pages.append([group[0].header] if group[0].header else [])
            used = sum(strip.height for strip in pages[-1])
        for strip in group:
            if strip.draw or pages[-1]:
                pages[-1].append(strip)
                used += strip.height
    return pages


def _groups(strips: Iterable[Strip], height: float) -> Iterator[list[Strip]]:
    """Strips that are kept together, as far as a page holds them."""
    group: list[Strip] = []
    for strip in strips:
        if group and sum(each.height for each in group) + strip.height > 0.9 * height:
            yield group
            group = []
        group.append(strip)
        if not strip.keep:
            yield group
            group = []
    if group:
        yield group
