"""A case's records as rows, each with a line in words. Listing them is a reveal."""

from collections.abc import Iterator
from typing import Any

from canthus.casework.amendments import outdated, resolution_holds
from canthus.casework.case import Case
from canthus.casework.checklist import checklist
from canthus.casework.claims import opinions_given, review_claim
from canthus.casework.contents import Contents
from canthus.casework.records import Continuity, Examination, Examiner, Record, Search
from canthus.casework.reveals import withheld
from canthus.casework.steps import kind_of, plain

HIDDEN = "Hidden for a blind or independent judgement"


def overview(case: Case, through: str = "library") -> tuple[list[dict[str, Any]], str]:
    """The rows, and a note if anything had been hidden. A read-only case leaves that hidden."""
    with case.changing():
        everything = case.contents.searches, case.contents.examinations
        if not case.read_only and case.reveal(through, *everything):
            note = "This shows what had not been seen. The log says so, and later judgements will."
        else:
            note = ""
        contents = case.contents
    rows = []
    for record, about in _described(contents):
        row = {"kind": kind_of(record), **plain(record), "about": about}
        if case.read_only and withheld(contents, record):
            row = {key: row[key] for key in ("kind", "number", "time")} | {"about": HIDDEN}
            note = f"Some records stay hidden. A reveal cannot be logged, because {case.read_only}."
        rows.append(row)
    return rows, note


def _described(contents: Contents) -> Iterator[tuple[Record, str]]:
    details = contents.details
    yield details, ", ".join(filter(None, (details.reference, details.title, details.analyst)))
    for probe in contents.probes.values():
        picture = probe.picture
        about = f"{picture.name}, SHA-256 {picture.sha256}"
        yield probe, " ".join([about, *picture.notes, *picture.preparation.steps()])
    for search in contents.searches.values():
        yield search, _search(search)
    for review in contents.reviews.values():
        how = review_claim(contents, review).short.lower()
        yield review, f"search {review.search}, {len(review.chosen)} put forward, {how}"
    for analysis in contents.analyses.values():
        name = analysis.questioned.picture.name
        yield analysis, f"{name}: {analysis.suitability} ({analysis.examiner})"
    for examination in contents.examinations.values():
        yield examination, _examination(contents, examination)
    for adjustment in contents.adjustments.values():
        yield adjustment, f"{adjustment.picture.name}: {' '.join(adjustment.steps)}"
    for each in contents.comparisons.values():
        ratio = f"log10 LR {each.ratio.log10_lr:.3f}" if each.ratio else "no likelihood ratio"
        yield each, f"examination {each.examination}, score {each.measure.score:.3f}, {ratio}"
    for file in contents.latest(Continuity).values():
        yield file, f"{file.label or file.sha256}: {file.account}"
    for examiner in contents.latest(Examiner).values():
        yield examiner, f"{examiner.name}: {examiner.qualifications}"


def _search(search: Search) -> str:
    leads = ", ".join(c.exhibit.subject for c in search.candidates if c.above_threshold)
    what = f"probe {search.probe}" if search.probe else "a file"
    if search.faces:
        numbers = (f"{each.probe}{' (left out)' * bool(each.left_out)}" for each in search.faces)
        what = f"probes {', '.join(numbers)} together"
    return f"{what} in {search.gallery.name}, {search.status.replace('_', ' ')}" + (
        leads and f": {leads}"
    )


def _examination(contents: Contents, examination: Examination) -> str:
    scale, stale, parts = checklist(examination.checklist), outdated(contents, examination), []
    for role, given in sorted({e.role: e for e in opinions_given(contents, examination)}.items()):
        claims = (each.short.lower() for each in (given.blind, given.independent) if each)
        how = ", ".join(
            [given.opinion.examiner, *claims, *["findings changed since"] * (role in stale)]
        )
        parts.append(f"{scale.step(given.opinion.step).short} ({how})")
    if (resolution := examination.resolution) and resolution_holds(contents, examination):
        agreed = resolution.step
        parts.append("not agreed" if agreed is None else f"agreed: {scale.step(agreed).short}")
    questioned, known = examination.exhibits
    pair = f"{questioned.picture.name} and {known.subject or known.picture.name}"
    return f"{pair}: {'; '.join(parts) or 'no opinion yet'}"
