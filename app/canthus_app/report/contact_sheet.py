"""The contact sheet: a picture of each person in a triage, with any candidate."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QColor, QPainter

from canthus.casework.case import Case
from canthus.casework.records import now
from canthus.matchers.frequency import HEADING, MEANING, frequency
from canthus.progress import Progress, Workflow
from canthus.triaging.browsing import Order, sorted_people
from canthus.triaging.exporting import exporting
from canthus.triaging.people import Appearance, Person, Triage
from canthus_app.report import flow
from canthus_app.report import typesetting as t
from canthus_app.report.flow import Cell, Drawing, Strips
from canthus_app.report.pdf import Document, case_document, write_pdf
from canthus_app.report.typesetting import Lines
from canthus_app.report.wording import moment, percent, score
from canthus_app.widgets.pictures import fitted, read_image
from canthus_app.widgets.text import counted
from canthus_app.wording import span

COLUMNS = 6
MOST_LISTED = 12  # paths, or one person's appearances. The CSV table has them all.
MOST_HASHES = 60

_TITLE = "Contact sheet"
_CAUTION = "A candidate is an investigative lead and not an identification."
_GROUPING = (
    "The software grouped the faces by likeness. One person can have two numbers, and two people"
    " can share one. That someone raised no candidate does not show that they are not enrolled."
)
_SECTIONS = {
    "no_candidate": "People with no candidate",
    "not_searched": "People who were not searched",
    "unsuitable": "Faces too poor to search",
}
_SIDE = flow.equal_widths(COLUMNS)[0]


def write_contact_sheet(
    triage: Triage, path: Path, order: Order = "lead", case: Case | None = None
) -> Workflow[None]:
    yield Progress("Laying out the contact sheet")
    with exporting(triage, path, "contact sheet", case) as contents:
        strips = _strips(triage, sorted_people(triage, order))
        if contents:
            yield from write_pdf(case_document(contents, _TITLE, strips, _CAUTION), path)
        else:
            yield from write_pdf(Document(_TITLE, strips, "", _CAUTION), path)


def _strips(triage: Triage, people: Sequence[Person]) -> Strips:
    yield from flow.paragraph(_TITLE, t.TITLE)
    yield from flow.facts(_facts(triage))
    yield from flow.paragraph(_GROUPING, t.SMALL)
    if leads := [person for person in people if person.lead]:
        yield from flow.section("People with a candidate")
        yield from flow.kept(flow.paragraph(f"{HEADING}: {MEANING}", t.SMALL))
        for person in leads:
            yield from _lead(triage, person)
    for status, title in _SECTIONS.items():
        if some := [person for person in people if person.status == status]:
            yield from flow.section(title)
            for start in range(0, len(some), COLUMNS):
                cards = [_card(triage, person) for person in some[start : start + COLUMNS]]
                yield from flow.row(cards, flow.equal_widths(COLUMNS), pad=8)
    yield from _files(triage)


def _facts(triage: Triage) -> Iterator[tuple[str, Cell]]:
    yield "Made", moment(now())
    yield "Material", _first([path.name for path in triage.material.paths])
    if not triage.complete:
        yield "Unfinished", ("The triage was stopped before it had read everything.", t.STRONG)
    if aspect := triage.material.aspect:
        yield "Pixel aspect", f"Set to {aspect:g}"
    people = counted(len(triage.people), "person", "people")
    yield "Found", f"{people} in {counted(len(triage.sources), 'file')}"
    if triage.discarded:
        yield "Discarded", f"{len(triage.discarded):,} more, who are not shown"
    searches = (person.search for person in triage.people)
    galleries = dict.fromkeys(each.gallery for each in searches if each and each.gallery)
    yield "Gallery", _first([f"{each.name}, revision {each.revision:,}" for each in galleries])
    yield "Searches", triage.false_alarm_note or "No one was searched in a gallery."


def _lead(triage: Triage, person: Person) -> Strips:
    search = person.search
    assert search and search.threshold is not None
    yield from flow.heading(person.label)
    views = [Drawing(_SIDE, partial(_draw_face, view.thumbnail)) for view in person.views]
    yield from flow.kept(flow.row(views[:COLUMNS], flow.equal_widths(COLUMNS), pad=6))
    facts: list[tuple[str, Cell]] = []
    for each in (listed for listed in search.candidates if listed.above_threshold):
        figures = f"{score(each.score)}. {HEADING}: {frequency(each.stranger_rate)}"
        facts += ("Candidate", (each.subject, t.STRONG)), ("Subject", each.subject_id)
        facts.append(("Score", figures))
    threshold = f"{score(search.threshold)}, for false alarms in {percent(search.rate)} of searches"
    seen = _first([_where(triage, each) for each in person.appearances], "; ")
    yield from flow.facts([*facts, ("Threshold", threshold), ("Seen", seen)])


def _card(triage: Triage, person: Person) -> Drawing:
    """Its text is set only when its page is drawn, since there can be thousands."""

    def draw(painter: QPainter, area: QRectF) -> None:
        _draw_face(person.thumbnail, painter, area)
        first, y = person.appearances[0], area.top() + _SIDE + 4
        for text, style in (
            (person.label, t.STRONG),
            (counted(len(person.appearances), "appearance"), t.SMALL),
            (triage.sources[first.source].name, t.SMALL),
            (span(first.start, first.end), t.SMALL),
        ):
            Lines(text, style, _SIDE + flow.GUTTER / 2, most=1).draw(painter, area.left(), y)
            y += style.leading

    return Drawing(_SIDE + 4 + t.STRONG.leading + 3 * t.SMALL.leading, draw)


def _draw_face(jpeg: bytes, painter: QPainter, area: QRectF) -> None:
    image, square = read_image(jpeg), QRectF(area.topLeft(), QSizeF(_SIDE, _SIDE))
    painter.fillRect(square, QColor(t.TINT))
    # It is a JPEG already, and thousands stored without loss would take hundreds of megabytes.
    painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering, False)
    painter.drawImage(fitted(QSizeF(image.size()), square), image)


def _files(triage: Triage) -> Strips:
    if unread := [each for each in triage.sources if each.status != "read"]:
        yield from flow.section("Files that were not read whole")
        rows = ([each.name, each.message or "It was not read to its end."] for each in unread)
        yield from flow.table({"File": 300, "Reason": 0}, rows)
    read = [each for each in triage.sources if each.status == "read"]
    if read:
        yield from flow.section("Files that were read")
    if len(read) > MOST_HASHES:
        yield from flow.paragraph(f"The CSV table gives the SHA-256 of each of the {len(read):,}.")
    elif read:
        hashes: list[list[Cell]] = [[each.name, (each.sha256, t.HASH)] for each in read]
        yield from flow.table({"File": 300, "SHA-256": 0}, hashes)


def _where(triage: Triage, appearance: Appearance) -> str:
    name, times = triage.sources[appearance.source].name, span(appearance.start, appearance.end)
    return f"{name}, {times}" if times else name


def _first(lines: Sequence[str], between: str = "\n") -> str:
    more = [f"and {len(lines) - MOST_LISTED:,} more"] if lines[MOST_LISTED:] else []
    return between.join([*lines[:MOST_LISTED], *more])
