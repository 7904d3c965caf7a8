"""What is done with the people of a triage: searching them, finding one, taking their photos."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from time import monotonic

import numpy as np

from canthus.arrays import Pixels
from canthus.casework.case import Case
from canthus.casework.probes import probe_for
from canthus.casework.records import Marking, Search
from canthus.engine import Engine
from canthus.errors import InputError
from canthus.face.face import Face
from canthus.gallery.gallery import Gallery
from canthus.matchers.probe_set import ProbeSet
from canthus.matchers.sample import stack
from canthus.matchers.verdict import judge_scores
from canthus.media.address import Address
from canthus.media.files import file_sha256
from canthus.media.original import whole_sha256
from canthus.media.photo import Photo, read_photo
from canthus.progress import Progress, Workflow, finish
from canthus.triaging.material import FaceView
from canthus.triaging.people import ListedSubject, Person, PersonSearch, Triage
from canthus.triaging.saving import save_triage
from canthus.workflows.case_search import record_search
from canthus.workflows.ranking import rank
from canthus.workflows.search import SearchResult, SearchSettings, search_described

_VIEWS_AT_ONCE = 500
_SHOW_EVERY, _SAVE_EVERY = 0.5, 20.0  # seconds


@dataclass(frozen=True)
class TriageProgress(Progress):
    triage: Triage = field(kw_only=True)  # all that is known so far


@dataclass(frozen=True)
class Resemblance:
    person: Person
    score: float
    above_threshold: bool
    withheld: str | None  # why this is no candidate, whatever it scores


def search_people(
    engine: Engine,
    gallery: Gallery,
    triage: Triage,
    settings: SearchSettings | None = None,
    case: Case | None = None,
    again: bool = False,
) -> Workflow[Triage]:
    """Each who has not been searched in this gallery as it now stands, with these settings.

    A saved case gets the whole search of anyone who raises a candidate, with the frames used.
    """
    settings, people = settings or SearchSettings(top=5), list(triage.people)
    if case and case.path and not settings.kept_in:
        settings = settings.logged(settings.purpose, case)
    asked = _asked(gallery, settings)
    due = [
        place
        for place, person in enumerate(people)
        if not person.poor and (again or not person.search or person.search.asked != asked)
    ]
    shown = saved = monotonic()
    for done, place in enumerate(due):
        yield Progress("Searching the people", done, len(due))
        result = _search(engine, gallery, triage, people[place], settings, case)
        people[place] = people[place].searched(_summary(result, asked))
        if monotonic() - shown >= _SHOW_EVERY:
            triage, shown = replace(triage, people=tuple(people)), monotonic()
            if case and shown - saved >= _SAVE_EVERY:
                save_triage(case, triage)
                saved = shown
            yield TriageProgress("Searching the people", done + 1, len(due), triage=triage)
    triage = replace(triage, people=tuple(people))
    if case:
        save_triage(case, triage)
    return triage


def find_person(
    engine: Engine, triage: Triage, pixels: Pixels, face: Face, rate: float = 0.01
) -> list[Resemblance]:
    """The people most like that face, best first. The material stands in for a gallery."""
    sample, people = engine.sample(pixels, face), [p for p in triage.people if not p.poor]
    if sample.quality and sample.quality.unsuitable:
        raise InputError(sample.quality.unsuitable)
    if not people:
        return []
    samples = [view.sample for person in people for view in person.views]
    owners = np.repeat(np.arange(len(people)), [len(person.views) for person in people])
    _require_present_models(engine, triage)
    probe = ProbeSet.of(engine.matcher(), [sample])
    # In pieces, since no other thread can run while numpy reads a list.
    starts = range(0, len(samples), _VIEWS_AT_ONCE)
    parts = [stack(samples[start : start + _VIEWS_AT_ONCE], engine.kinds) for start in starts]
    references = {kind: np.concatenate([each[kind] for each in parts]) for kind in engine.kinds}
    rows, verdict = judge_scores(
        probe, scores := probe.scores(references), references, owners, rate
    )
    return [
        Resemblance(people[owners[row]], float(scores[row]), bool(above), withheld)
        for row, above, withheld in zip(rows, verdict.above, verdict.withheld)
    ]


def person_photos(
    triage: Triage,
    person: Person,
    case: Case | None = None,
    views: Sequence[FaceView] | None = None,
) -> list[tuple[Photo, Face]]:
    """The whole photo or frame of each view: by default, of those that a search uses."""
    return [(_photo(triage, view, case), view.face) for view in views or person.views]


def add_to_case(case: Case, triage: Triage, person: Person) -> list[int]:
    """Each of the person's views becomes a probe. Returns their numbers, the best first."""
    photos = person_photos(triage, person, case)
    return [probe_for(case, photo, Marking(face)) for photo, face in photos]


def record_person(
    engine: Engine,
    gallery: Gallery,
    triage: Triage,
    person: Person,
    settings: SearchSettings,
    case: Case,
) -> Workflow[Search]:
    """Their whole search, in the case, from where its candidates can be examined."""
    _require_present_models(engine, triage)
    photos, samples = person_photos(triage, person, case), [view.sample for view in person.views]
    faces = [(photo.pixels, face) for photo, face in photos]
    result = yield from search_described(engine, gallery, samples, settings, faces)
    return _record(engine, case, photos, result)


def _search(
    engine: Engine,
    gallery: Gallery,
    triage: Triage,
    person: Person,
    settings: SearchSettings,
    case: Case | None,
) -> SearchResult:
    _require_present_models(engine, triage)
    samples, photos, notes = [view.sample for view in person.views], [], tuple[str, ...]()
    if case and case.path and rank(engine, gallery, samples, settings).leads:
        try:
            photos = person_photos(triage, person, case)
        except InputError as error:
            notes = (f"The case could not keep the frames of this search. {error}",)
    faces = [(photo.pixels, face) for photo, face in photos]
    result = finish(search_described(engine, gallery, samples, settings, faces))
    if case and photos:
        _record(engine, case, photos, result)
    return replace(result, notes=(*result.notes, *notes))


def _record(
    engine: Engine, case: Case, photos: Sequence[tuple[Photo, Face]], result: SearchResult
) -> Search:
    probes = [(probe_for(case, photo, Marking(face)), Marking(face)) for photo, face in photos]
    return record_search(engine, case, probes, result)


def _require_present_models(engine: Engine, triage: Triage) -> None:
    tracks = triage.material.tracks
    if tracks and set(engine.kinds) - tracks[0].views[0].sample.templates.keys():
        raise InputError("These faces were described with other models. Run the triage again.")


def _asked(gallery: Gallery, settings: SearchSettings) -> str:
    limits = settings.matcher, settings.top, settings.false_alarm_rate, dict(settings.where)
    return repr((gallery.summary().log_hash, *limits))


def _summary(result: SearchResult, asked: str) -> PersonSearch:
    names = [each.name for each in fields(ListedSubject)]
    listed = (ListedSubject(*(getattr(each, name) for name in names)) for each in result.candidates)
    left_out = (f"View {place + 1} was left out. {why}" for place, why in result.left_out.items())
    return PersonSearch(
        result.status,
        result.message,
        result.threshold,
        result.settings.false_alarm_rate,
        tuple(listed),
        (*left_out, *result.notes),
        asked,
        result.gallery,
    )


def _photo(triage: Triage, view: FaceView, case: Case | None) -> Photo:
    source, preparation = triage.sources[view.source], triage.material.preparation
    path = Address(source.file, source.page, view.time, source.camera).path
    for picture in (each.picture for each in case.contents.probes.values()) if case else ():
        same_file = source.sha256 in (picture.sha256, picture.whole_sha256)
        if case and same_file and (picture.name, picture.preparation) == (path.name, preparation):
            return case.photo(picture)
    photo = read_photo(path, preparation)
    held = photo.sha256, whole_sha256(photo.data, photo.name)
    if source.sha256 not in held and file_sha256(source.file) != source.sha256:
        raise InputError(f"{source.file.name} has changed since it was read. Run the triage again.")
    return photo
