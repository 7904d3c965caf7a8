"""The first page: which case it is, and what came of each examination and search."""

from collections.abc import Iterator

from canthus.casework.claims import GivenOpinion, opinions_given
from canthus.casework.conclusion import conclusion, standing_opinions
from canthus.casework.exhibits import file_name
from canthus.casework.records import Examination, Search, moment, now, same_name
from canthus_app.report import flow, wording
from canthus_app.report import typesetting as t
from canthus_app.report.flow import Cell, Strips
from canthus_app.report.source import ReportSource
from canthus_app.widgets.text import counted

_OF_SEARCHES = (
    "Someone always ranks first in a search, whether or not the person sought is in the gallery. A"
    " candidate needs independent evidence, and is no ground for an arrest by itself. Finding no"
    " candidate excludes no one."
)


def title_of(source: ReportSource) -> str:
    return "Facial search report" if source.searched else "Facial comparison report"


def summary(source: ReportSource) -> Strips:
    details, disclosure = source.contents.details, source.disclosure
    yield from flow.row([("EVIDENTIAL REPORT", t.COLUMN)], [flow.WIDTH])
    yield from flow.paragraph(title_of(source), t.TITLE)
    yield from flow.facts(
        [
            ("Case", (details.reference, t.STRONG) if details.reference else "No reference given"),
            ("Title", details.title),
            ("Laboratory", details.laboratory),
            ("Requested by", details.requested_by),
            ("Report made", moment(now())),
            ("Covers", _scope(source)),
        ]
    )
    yield from flow.section("Summary")
    for each in disclosure.examinations:
        yield from _examination(source, each)
    if not disclosure.examinations:
        yield from flow.paragraph(
            "No examination is recorded, so this report gives no opinion.", t.STRONG
        )
    if disclosure.detailed:
        columns = {"Search": 60, "Of": 240, "People searched": -170, "Result": 0}
        yield from flow.space(8)
        yield from flow.table(columns, (_result(source, each) for each in disclosure.detailed))
    yield from flow.facts(_the_rest(source))
    if source.searched:
        yield from flow.paragraph(_OF_SEARCHES)


def _scope(source: ReportSource) -> str:
    if source.disclosure.options.probes is None:
        return "The whole case"
    numbers = ", ".join(str(probe.number) for probe in source.disclosure.probes)
    return (
        f"A part of the case: probe {numbers}, of the {len(source.contents.probes)} that it holds"
    )


def _examination(source: ReportSource, examination: Examination) -> Strips:
    found = conclusion(source.contents, examination)
    lines = [f"{source.pair(examination)}.", found.standing]
    every = opinions_given(source.contents, examination)
    for role, last in standing_opinions(source.contents, examination).items():
        name = last.opinion.examiner
        first = next(e for e in every if e.role == role and same_name(e.opinion.examiner, name))
        said = dict.fromkeys(_said(examination, each) for each in (first, last))
        lines.append(f"{name}: {', and later '.join(said)}.")
    return flow.callout(f"Examination {examination.number}: {found.short}", "\n".join(lines))


def _said(examination: Examination, given: GivenOpinion) -> str:
    claims = (each.short.lower() for each in (given.blind, given.independent) if each)
    return f"“{wording.verdict(examination, given.opinion)}” ({', '.join(claims)})"


def _result(source: ReportSource, search: Search) -> list[Cell]:
    lines, put_forward = [wording.outcome(search)], source.disclosure.put_forward(search)
    lines += [
        f"Named: {each.exhibit.subject} ({wording.standing(search, each)})"
        for each in search.candidates
        if each.exhibit.subject_id in put_forward
    ]
    if search.ranking and search.quality and search.quality.unsuitable:
        lines.append("The image is unsuitable, and was searched by override.")
    images, faces = source.images_of(search), source.contents.faces_of(search)
    if left_out := sum(bool(each.left_out) for each in search.faces):
        images += f", with {left_out} left out"
    images += f"\n{', '.join(dict.fromkeys(file_name(each.picture) for each in faces))}"
    people = f"{search.ranking.people:,}" if search.ranking else ""
    return [str(search.number), images, (people, t.FIGURE), "\n".join(lines)]


def _the_rest(source: ReportSource) -> Iterator[tuple[str, Cell]]:
    disclosure = source.disclosure
    if others := len(disclosure.searches) - len(disclosure.detailed):
        listed = counted(others, "earlier or refused search is", "earlier or refused searches are")
        yield "Other searches", f"{listed} listed under Searches."
    used = {number for search in disclosure.searches for number in search.probes}
    unused = (source.label(p.picture) for p in disclosure.probes if p.number not in used)
    yield "Not searched", wording.listed(dict.fromkeys(unused))
    for triage in source.triages:
        yield "Triage", triage.false_alarm_note or "No one in it was searched."
