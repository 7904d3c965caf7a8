"""A search's technical matter: landmarks, quality, settings, scores and correlation planes."""

from collections.abc import Iterator

import numpy as np

from canthus.casework.records import Marking, RankedCandidate, Search
from canthus.correlation.plane import Plane
from canthus.matchers.frequency import HEADING, MEANING, frequency
from canthus_app.report import figures, flow, wording
from canthus_app.report import typesetting as t
from canthus_app.report.flow import Cell, Strips
from canthus_app.report.source import ReportSource
from canthus_app.widgets.plane_drawing import peak_shift
from canthus_app.widgets.text import counted

ACROSS = 4  # planes in a row; the first so many of a list always have theirs
FACE = 250.0
_KEY = (
    ("Landmarks", "A hollow one is covered, and so estimated. A square one was moved by hand."),
    (HEADING, MEANING),
    (
        "Correlation plane",
        "It shows how a filter made from a person's photo responds as the questioned face is"
        " shifted over it. One sharp peak means that features agree in place. The planes of one"
        " search share a colour scale.",
    ),
    (
        "PSR",
        "The peak-to-sidelobe ratio sets the peak (solid square) against its surroundings (dashed"
        " square). It plays no part in the rank, but is not independent of the score. Different"
        " people can reach a high one, above all on sharp portraits.",
    ),
)


def search_details(source: ReportSource) -> Strips:
    searches = source.disclosure.detailed
    listed = any(each.candidates for each in searches)
    yield from flow.facts((name, (text, t.SMALL)) for name, text in _KEY[: None if listed else 1])
    for search in searches:
        yield from flow.heading(f"Search {search.number}: {source.images_of(search)}")
        yield from _face(source, search)
        if search.faces:
            columns = {"Image": 80, "Recognisable": 150, "Between the eyes": 200, "Face": 0}
            yield from flow.table(columns, _images(source, search))
        yield from flow.facts(_settings(search))
        if search.candidates:
            yield from _scores(source, search)
            yield from _planes(source, search)


def _face(source: ReportSource, search: Search) -> Strips:
    marking, quality = search.marking, search.quality
    assert search.probe and marking and quality
    picture = source.contents.probes[search.probe].picture
    close = figures.around(marking.face.points)
    drawing = figures.photo(source.case, picture, FACE, close, figures.landmarks(marking))
    facts = [("Image", source.label(picture)), *quality.facts, *_corrections(marking)]
    return flow.beside(flow.facts(facts, flow.WIDTH - FACE - flow.GUTTER), drawing, FACE)


def _images(source: ReportSource, search: Search) -> Iterator[list[Cell]]:
    for each in search.faces:
        facts, moved = dict(each.quality.facts), len(each.marking.pins)
        about = [f"{_found(each.marking)}.", *each.quality.warnings]
        about += [f"{counted(moved, 'landmark')} moved by hand."] * bool(moved)
        measures = (facts.get(name, "") for name in ("Recognisable", "Between the eyes"))
        yield [source.label(source.contents.probes[each.probe].picture), *measures, " ".join(about)]


def _found(marking: Marking) -> str:
    if marking.placed:
        return "Placed by the analyst, who marked the two eyes"
    if marking.among > 1:
        return f"One of the {marking.among} that the software found"
    return "Found by the software"


def _corrections(marking: Marking) -> Iterator[tuple[str, str]]:
    yield "Face", _found(marking)
    if not marking.pins:
        yield "Corrections", "None"
        return
    words = f"The analyst moved {counted(len(marking.pins), 'landmark')}; the rest were refitted."
    if marking.found:
        furthest = np.linalg.norm(marking.face.points - marking.found.points, axis=1).max()
        words += f" The largest move was {furthest:.1f} pixels."
    yield "Corrections", words


def _settings(search: Search) -> Iterator[tuple[str, Cell]]:
    gallery, ranking = search.gallery, search.ranking
    size = f"{counted(gallery.subjects, 'person', 'people')}, {counted(gallery.photos, 'photo')}"
    yield "Gallery", f"{gallery.name}, revision {gallery.revision:,}: {size}"
    yield "Gallery's log hash", (gallery.log_hash, t.HASH)
    if not (ranking and search.quality):
        return
    matcher = wording.matcher(ranking.scoring)
    yield "Matcher", f"{matcher}, for the condition “{search.quality.condition}”"
    rate = f"for a false-alarm rate of {wording.percent(search.settings.false_alarm_rate)}"
    line = ranking.threshold
    yield "Threshold", "None could be set" if line is None else f"{wording.score(line)}, {rate}"


def _scores(source: ReportSource, search: Search) -> Strips:
    """A row for each named person. The others' scores are given by rank alone."""
    named = {each.rank: each for each in source.disclosure.named(search)}
    if named:
        columns = {
            "Rank": 44,
            "Person": 0,
            "Candidate": 110,
            HEADING: 180,
            "Score": -90,
            "PSR": -70,
        }
        yield from flow.table(columns, (_row(source, each) for each in named.values()))
    others = (each for each in search.candidates if each.rank not in named)
    scores = ";  ".join(f"{each.rank}:\xa0{wording.score(each.measure.score)}" for each in others)
    yield from flow.facts([("Scores of the unnamed, by rank", scores)])


def _row(source: ReportSource, listed: RankedCandidate) -> list[Cell]:
    person = f"{source.label(listed.exhibit.picture)}: {listed.exhibit.subject}"
    if listed.face_scores:
        person += f"\nWith each image alone: {', '.join(map(wording.score, listed.face_scores))}"
    measures = wording.score(listed.measure.score), f"{listed.measure.psr:.1f}"
    candidate = ("Yes", t.STRONG) if listed.above_threshold else "No"
    rate = frequency(listed.stranger_rate).capitalize()
    return [str(listed.rank), person, candidate, rate, *((each, t.FIGURE) for each in measures)]


def _planes(source: ReportSource, search: Search) -> Strips:
    put_forward = source.disclosure.put_forward(search)
    planes = [
        (each.rank, Plane(source.case.array(each.measure.plane)))
        for each in search.candidates
        if each.rank <= ACROSS or each.above_threshold or each.exhibit.subject_id in put_forward
    ]
    levels = min(float(p.values.min()) for _, p in planes), max(p.peak for _, p in planes)
    side = 204.0
    widths = [side, *[side + flow.GUTTER] * (ACROSS - 1), 90]
    yield from flow.kept(flow.paragraph(f"Correlation planes of search {search.number}", t.COLUMN))
    for start in range(0, len(planes), ACROSS):
        run = planes[start : start + ACROSS]
        drawings = [figures.plane(plane, levels, side) for _, plane in run]
        yield from flow.kept(flow.row([*drawings, figures.colour_bar(levels, side)], widths, 4))
        captions = [(f"Rank {rank}: PSR {p.psr:.1f}\n{peak_shift(p)}", t.SMALL) for rank, p in run]
        yield from flow.row(captions, widths, foot=8)
