"""What was done to the images' pixels: by the reader, before a search, and in Examine."""

from collections import defaultdict
from collections.abc import Iterator

from canthus.casework.records import Picture, moment
from canthus_app.report import figures, flow, wording
from canthus_app.report import typesetting as t
from canthus_app.report.exhibits import as_read
from canthus_app.report.flow import Cell, Strips
from canthus_app.report.source import ReportSource

_ON_THE_PAGE = (
    "The originals are kept unaltered. For these pages the images are only cut and scaled. A small"
    " face is enlarged by repeating its pixels, so it looks blocky and no detail is invented."
)


def preparation(source: ReportSource) -> Strips:
    unprepared = "" if source.prepared else "The case records no preparation of any image. "
    yield from flow.paragraph(unprepared + _ON_THE_PAGE)
    noted: dict[str, dict[str, None]] = defaultdict(dict)
    for picture in (each.picture for each in source.exhibits if each.picture.notes):
        noted["\n".join(picture.notes)][source.label(picture)] = None
    yield from flow.facts(
        (f"Reading {wording.listed(labels)}", notes) for notes, labels in noted.items()
    )
    for label, picture in source.prepared.items():
        yield from _prepared(source, label, picture)
    if rows := list(_adjustments(source)):
        yield from flow.heading("Adjustments on the examiner's screen")
        note = "Each takes the place of that image's last. No score or picture here rests on them."
        yield from flow.kept(flow.paragraph(note, t.SMALL))
        yield from flow.table({"Time (UTC)": 212, "Image": 220, "Adjustment": 0}, rows)


def _prepared(source: ReportSource, label: str, picture: Picture) -> Strips:
    original, name = as_read(source, picture), source.original_label(picture)
    steps = (f"{number}. {step}" for number, step in enumerate(picture.preparation.steps(), 1))
    yield from flow.heading(f"{label}, prepared from {name}")
    facts = ("Steps", "\n".join(steps)), ("Same original", _other_preparations(source, picture))
    yield from flow.kept(flow.facts(facts))
    captions = (
        f"{name}, the original. The hash is of this.",
        f"{label}, {picture.width:,} × {picture.height:,} pixels. Marks and scores are of this.",
    )
    both = (figures.photo(source.case, each, 240) for each in (original, picture))
    yield from flow.captioned(list(zip(both, captions)))


def _other_preparations(source: ReportSource, own: Picture) -> str:
    """Also those outside the report: each try is a further chance of a false alarm."""
    return "\n".join(
        f"Probe {each.number}, "
        + ("prepared otherwise" if each.picture.preparation else "not prepared")
        for each in source.contents.probes.values()
        if each.picture.sha256 == own.sha256 and each.picture.preparation != own.preparation
    )


def _adjustments(source: ReportSource) -> Iterator[list[Cell]]:
    """Also those made while only looking at a candidate, whom this does not name."""
    contents, disclosure = source.contents, source.disclosure
    searches = {search.number for search in disclosure.searches}
    examined = {a.number for e in disclosure.examinations for a in contents.adjustments_of(e)}
    for each in contents.adjustments.values():
        if each.number in examined or each.search in searches:
            unnamed = each.rank and each.number not in examined
            image = (
                f"Rank {each.rank} of search {each.search}"
                if unnamed
                else source.label(each.picture)
            )
            yield [moment(each.time).removesuffix(" UTC"), image, "\n".join(each.steps)]
