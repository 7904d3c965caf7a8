"""A search's result: its gallery and threshold, the ranked list, and the correlation planes."""

from collections.abc import Iterator
from dataclasses import replace

from canthus.casework.case import Case
from canthus.casework.disclosure import UNNAMED, Disclosure
from canthus.casework.records import BlindReview, RankedCandidate, Search
from canthus.correlation.plane import Plane
from canthus.matchers.frequency import HEADING, MEANING, frequency
from canthus_app.report import figures, flow, wording
from canthus_app.report import typesetting as t
from canthus_app.report.flow import Cell, Strip, Strips
from canthus_app.widgets.plane_drawing import peak_shift
from canthus_app.widgets.text import counted

ACROSS = 4  # planes in a row; the first so many candidates always have theirs


def search_result(case: Case, disclosure: Disclosure, search: Search) -> Strips:
    yield from flow.heading("Gallery and threshold")
    yield from flow.facts(_settings(search))
    yield from flow.callout(wording.outcome(search), "\n".join([search.message, *search.notes]))
    if not search.candidates:
        return
    named = {each.rank for each in disclosure.named(search)}
    yield from flow.heading(f"Ranked list of search {search.number}")
    explanation = (
        "Each person is ranked by their best photo. A score is a degree of resemblance, not a"
        " probability. Only those above the threshold are candidates."
        f" “{HEADING}”: {MEANING}"
    )
    if len(named) < len(search.candidates):
        explanation += " People who were not put forward are left unnamed, to protect them."
    yield from flow.kept(flow.paragraph(explanation, t.SMALL))
    columns = {"Rank": 44, "Photo": 100, "Person": 0, "Photo date": 130, "Candidate": 100}
    columns |= {HEADING: 160, "Score": -80, "PSR": -60}
    yield from flow.table(columns, _rows(case, search, named))
    line = search.ranking.threshold if search.ranking else None
    yield from flow.facts(
        (f"Rank {each.rank}: no verdict", each.withheld)
        for each in search.candidates
        if each.withheld and line is not None and each.measure.score > line
    )
    yield from flow.facts(
        (f"Rank {each.rank}: prepared", " ".join(each.exhibit.picture.preparation.steps()))
        for each in search.candidates
        if each.rank in named and each.exhibit.picture.preparation
    )
    reviews = [_review(each) for each in disclosure.reviews_of(search)]
    yield from flow.facts([("Blind review", "\n".join(reviews) or "None is recorded.")])
    yield from _planes(case, search, disclosure.put_forward(search))


def _settings(search: Search) -> Iterator[tuple[str, Cell]]:
    gallery, ranking, settings = search.gallery, search.ranking, search.settings
    size = f"{counted(gallery.subjects, 'person', 'people')}, {counted(gallery.photos, 'photo')}"
    yield "Searched on", wording.moment(search.time)
    yield "Gallery", f"{gallery.name}, revision {gallery.revision:,}: {size}"
    yield "Gallery's log hash", (gallery.log_hash, t.HASH)
    if settings.where:
        people = counted(ranking.people if ranking else 0, "person", "people")
        yield "Limited to", f"{settings.limits} ({people})"
    if not (ranking and search.quality):
        return
    yield "Matcher", f"{ranking.scoring.matcher}, for the condition “{search.quality.condition}”"
    if ranking.threshold is None:
        yield "Threshold", "None could be set, so no one counts as a candidate."
    else:
        yield (
            "Threshold",
            f"{wording.score(ranking.threshold)}, set so that at most about"
            f" {wording.percent(settings.false_alarm_rate)} of searches for someone who is not in"
            " the gallery raise a candidate all the same",
        )
    yield "Measured error rates", ranking.error_rates


def _rows(case: Case, search: Search, named: set[int]) -> Iterator[list[Cell] | Strip]:
    assert search.ranking
    threshold = search.ranking.threshold
    above = [c for c in search.candidates if threshold is not None and c.measure.score > threshold]
    below = search.candidates[len(above) :]
    yield from (_row(case, each, each.rank in named) for each in above)
    if threshold is not None:
        words = f"Threshold {wording.score(threshold)}. "
        words += "Those below are not candidates." if below else "The list ends above it."
        line = flow.row(["", (words, t.STRONG)], [44, flow.WIDTH - 44], 6, rule=t.INK, fill=t.TINT)
        yield from (replace(strip, keep=bool(below)) for strip in line)
    yield from (_row(case, each, each.rank in named) for each in below)


def _row(case: Case, listed: RankedCandidate, named: bool) -> list[Cell]:
    exhibit, picture = listed.exhibit, listed.exhibit.picture
    who: list[Cell] = ["", (UNNAMED, t.LABEL)]
    if named and exhibit.face:
        face = figures.photo(case, picture, 76, figures.around(exhibit.face.points, picture))
        who = [face, wording.person(exhibit)]
    measures = wording.score(listed.measure.score), f"{listed.measure.psr:.1f}"
    candidate = ("Yes", t.STRONG) if listed.above_threshold else "No"
    figured = ((each, t.FIGURE) for each in measures)
    rate = frequency(listed.stranger_rate).capitalize()
    return [str(listed.rank), *who, wording.photo_date(picture), candidate, rate, *figured]


def _review(review: BlindReview) -> str:
    chosen = ", ".join(f"rank {rank}" for rank in sorted(review.chosen)) or "no one"
    words = (
        f"On {wording.moment(review.time)}, {len(review.order)} people were reviewed in shuffled"
        f" order, with names and scores hidden. Put forward: {chosen}."
    )
    if review.list_seen:
        words += " This face's names and scores had been shown before, so the review was not blind."
    return words


def _planes(case: Case, search: Search, put_forward: set[str]) -> Strips:
    planes = [
        (each.rank, Plane(case.array(each.measure.plane)))
        for each in search.candidates
        if each.rank <= ACROSS or each.above_threshold or each.exhibit.subject_id in put_forward
    ]
    if not planes:
        return
    levels = min(float(p.values.min()) for _, p in planes), max(p.peak for _, p in planes)
    yield from flow.heading(f"Correlation planes of search {search.number}")
    yield from flow.kept(
        flow.paragraph(
            "Each plane shows how a filter made from the person's photo responds as the probe is"
            " shifted over it. One sharp peak means that features agree in place. The"
            " peak-to-sidelobe ratio (PSR) sets the peak (solid square) against its surroundings"
            " (dashed square). It plays no part in the rank, and different people can reach a high"
            " one, above all on sharp portraits. These planes share one colour scale.",
            t.SMALL,
        )
    )
    side = 204.0
    widths = [side, *[side + flow.GUTTER] * (ACROSS - 1), 90]
    for start in range(0, len(planes), ACROSS):
        run = planes[start : start + ACROSS]
        drawings = [figures.plane(plane, levels, side) for _, plane in run]
        yield from flow.kept(flow.row([*drawings, figures.colour_bar(levels, side)], widths, 4))
        captions = [(f"Rank {rank}: PSR {p.psr:.1f}\n{peak_shift(p)}", t.SMALL) for rank, p in run]
        yield from flow.row(captions, widths, foot=8)
