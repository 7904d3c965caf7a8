"""The lead sheet: one search on one page, for an investigator."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from canthus.casework.case import Case
from canthus.casework.claims import review_claim
from canthus.casework.disclosure import LEAD_ONLY
from canthus.casework.leads import SheetLead, leads_of, sheet_options, sheet_search
from canthus.casework.records import Exhibit, Search, moment, now
from canthus.casework.reporting import reporting
from canthus.progress import Progress, Workflow
from canthus_app.report import figures, flow, wording
from canthus_app.report import typesetting as t
from canthus_app.report.flow import Cell, Strip, Strips
from canthus_app.report.pdf import case_document, write_pdf
from canthus_app.report.source import ReportSource
from canthus_app.widgets.text import counted

TITLE = "Lead sheet"
MOST_LEADS, MOST_IMAGES = 3, 10  # that are pictured
LEAST_FACE, MOST_FACE = 200.0, 520.0
_NOTE = replace(t.SMALL, colour=t.INK)
_NO_LEAD = "A search identifies no one, and excludes no one."
_WITH_A_LEAD = (
    "Look for independent evidence for and against, such as where this person was at the time. A"
    " lead is no ground for an arrest by itself. Do not show this sheet to a witness."
)
_WITH_NONE = (
    "This excludes no one. The person may not be in the gallery, or the search may have missed"
    " them. A sharper or more frontal image, or several images together, may do better."
)


def write_lead_sheet(case: Case, path: Path, number: int | None = None) -> Workflow[None]:
    """Of the search with that number, which may be left out if the case has just one."""
    yield Progress("Laying out the lead sheet")
    search = sheet_search(case.contents, number)
    with reporting(case, path, "lead", sheet_options(case.contents, search)) as disclosure:
        every = leads_of(disclosure, search)
        strips = _page(ReportSource(case, disclosure), search, every)
        caution = _NO_LEAD if all(each.set_aside for each in every) else LEAD_ONLY
        yield from write_pdf(case_document(disclosure.contents, TITLE, strips, caution), path)


def _page(source: ReportSource, search: Search, every: Sequence[SheetLead]) -> list[Strip]:
    """The faces take the room that the text leaves. If that is little, fewer leads are pictured."""
    leads = [each for each in every if not each.set_aside]
    top = list(_top(source, search, leads))
    for most in range(MOST_LEADS, 0, -1):
        rest = [
            *_images(source, search),
            *flow.facts(_people(search, leads, most, [e for e in every if e.set_aside], source)),
            *flow.heading("How far to trust it"),
            *flow.facts((name, (text, _NOTE)) for name, text in _doubts(source, search) if text),
            *flow.signatures(["Issued by (name)"], 44),
        ]
        fixed = [*top, *_faces(source, search, leads[:most], 0), *rest]
        if (room := flow.HEIGHT - sum(strip.height for strip in fixed) - 1) >= LEAST_FACE:
            break
    faces = _faces(source, search, leads[:most], min(room, MOST_FACE))
    return [replace(strip, keep=False) for strip in (*top, *faces, *rest)]


def _cut(text: str, lines: int = 1, style: t.Style = t.BODY) -> Cell:
    """Users' text may be of any length, and the sheet is one page."""
    return (" ".join(text.split()), replace(style, most=lines)) if text.strip() else ""


def _top(source: ReportSource, search: Search, leads: Sequence[SheetLead]) -> Strips:
    details, ranking = source.contents.details, search.ranking
    people = counted(ranking.people if ranking else 0, "person", "people")
    limits = f", limited to {search.settings.limits}" * bool(search.settings.where)
    made = f"Search {search.number}, made {moment(search.time)}\nSheet made {moment(now())}"
    yield from flow.row([(TITLE, t.TITLE), (made, t.SMALL_FIGURE)], [400, flow.WIDTH - 400])
    yield from flow.facts(
        [
            ("Case", _cut(": ".join(filter(None, (details.reference, details.title))))),
            ("Requested by", _cut(details.requested_by)),
            ("Searched", _cut(f"{people} in {search.gallery.name}{limits}")),
        ]
    )
    if leads:
        yield from flow.callout(f"{counted(len(leads), 'lead')} to follow up", _WITH_A_LEAD)
    else:
        yield from flow.callout("No lead" if ranking else "No search was possible", _WITH_NONE)


def _faces(
    source: ReportSource, search: Search, leads: Sequence[SheetLead], height: float
) -> Strips:
    assert search.probe and search.marking
    case, picture = source.case, source.contents.probes[search.probe].picture
    kept = source.contents.continuity_of(picture.file_sha256)
    exhibit = f"Exhibit {kept.label}, " if kept and kept.label else ""
    drawings = [figures.portrait(case, Exhibit(picture, search.marking.face), height)]
    titles, details = ["The face in the evidence"], [exhibit + wording.file_name(picture)]
    for number, known in enumerate((each.listed.exhibit for each in leads), 1):
        drawings.append(figures.portrait(case, known, height))
        titles.append(f"Lead {number}: {known.subject}")
        details.append(f"Photo date: {wording.photo_date(known.picture).lower()}")
    if not leads:
        drawings.append(
            figures.photo(case, picture, height, None, figures.frame(search.marking.face))
        )
        titles.append("The whole image")
    widths = flow.equal_widths(len(drawings))
    yield from flow.row(drawings, widths, pad=4)
    yield from flow.row([_cut(each, 2, t.STRONG) for each in titles], widths)
    yield from flow.row([_cut(each, 1, t.SMALL) for each in details], widths, foot=6)


def _images(source: ReportSource, search: Search) -> Strips:
    if not search.faces:
        return
    shown = list(zip(search.faces, source.contents.faces_of(search)))[:MOST_IMAGES]
    widths = flow.equal_widths(MOST_IMAGES)
    yield from flow.row([figures.portrait(source.case, e, 96) for _, e in shown], widths, 2)
    parts = ("Left out" if f.left_out else "Used" if f.weight else "Not used" for f, _ in shown)
    yield from flow.row([_cut(each, 1, t.SMALL) for each in parts], widths, foot=4)


def _people(
    search: Search,
    leads: Sequence[SheetLead],
    most: int,
    aside: Sequence[SheetLead],
    source: ReportSource,
) -> Iterator[tuple[str, Cell]]:
    for number, lead in enumerate(leads[:most], 1):
        said = [
            f"Subject {lead.listed.exhibit.subject_id}: {wording.standing(search, lead.listed)}."
        ]
        said += ["Put forward by the reviewer."] * lead.chosen
        if lead.conclusions[1:]:
            said.append(f"Examinations: {'; '.join(each.short for each in lead.conclusions)}.")
        elif lead.conclusions:
            said.append(f"Examination: {lead.conclusions[0].short}. {lead.conclusions[0].standing}")
        else:
            said.append("No examiner has compared these faces.")
        yield f"Lead {number}", _cut(" ".join(said), 5)
    if further := leads[most:]:
        names = "; ".join(each.listed.exhibit.subject for each in further)
        yield counted(len(further), "further lead"), _cut(f"See the report. {names}")
    if aside:
        names = "; ".join(each.listed.exhibit.subject for each in aside)
        yield "No longer a lead", _cut(f"Examination points to a different person: {names}", 2)
    named = {each.rank for each in source.disclosure.named(search)}
    if passed := sum(c.above_threshold for c in search.candidates if c.rank not in named):
        others = counted(passed, "person", "people")
        yield "Not put forward", f"{others} above the threshold, and not named here"


def _doubts(source: ReportSource, search: Search) -> Iterator[tuple[str, str]]:
    contents, related = source.contents, source.disclosure.related(search)
    if any(each.above_threshold for each in search.candidates):
        yield (
            "False alarms",
            f"{wording.false_alarms(search)} That is not the chance that a lead is wrong.",
        )
    if search.ranking:
        yield "Error rates", search.ranking.error_rates
    files = {each.picture.file_sha256 for each in contents.faces_of(search)}
    batches = (e for e in source.triages[::-1] if files & {file.sha256 for file in e.sources})
    if batch := next(batches, None):
        yield "From a batch", batch.false_alarm_note
    yield "The image", " ".join(_about_image(source, search))
    if (tries := sum(bool(each.ranking) for each in related)) > 1:
        yield "Other tries", f"This face was searched {tries} times. Each risked a false alarm."
    if search.candidates:
        reviews = (each for other in related for each in source.disclosure.reviews_of(other))
        claims = (review_claim(contents, each) for each in reviews)
        reviewed = "; ".join(dict.fromkeys(each.short.lower() for each in claims))
        yield (
            "Review",
            f"An analyst reviewed a list for this face in shuffled order ({reviewed})."
            if reviewed
            else "No review of the list is recorded.",
        )


def _about_image(source: ReportSource, search: Search) -> Iterator[str]:
    quality = search.quality
    assert quality
    if search.faces:
        left_out = sum(bool(each.left_out) for each in search.faces) or "none"
        yield f"{len(search.faces)} images were searched as one, with {left_out} left out."
        if search.faces[MOST_IMAGES:]:
            yield f"The first {MOST_IMAGES} are shown here, and the report has them all."
    if quality.unsuitable:
        yield quality.unsuitable + " It was searched all the same." * bool(search.ranking)
    else:
        yield from quality.warnings[:2]
        if quality.warnings[2:]:
            yield "The report has further warnings."
    if any(each.picture.preparation for each in source.contents.faces_of(search)):
        yield "The analyst prepared it first, as the report describes."
