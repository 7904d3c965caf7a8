"""A case as it stood after some step. It never changes, so any thread may read it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile
from typing import Any, TypeVar, cast

from canthus.casework.checklist import CURRENT
from canthus.casework.pictures import one_face, same_questioned
from canthus.casework.records import (
    Adjustment,
    BlindReview,
    Comparison,
    Continuity,
    Details,
    Examination,
    Examiner,
    Exhibit,
    GalleryState,
    HandOver,
    KnownPhoto,
    PhotoAnalysis,
    Picture,
    Probe,
    Record,
    Role,
    Search,
    Showing,
    same_name,
)
from canthus.casework.steps import Step
from canthus.errors import InputError
from canthus.face.face import Face
from canthus.storage.log import LogEntry

Kind = TypeVar("Kind", bound=Record)
UNSEAL = "unseal"  # the action that takes back a hand-over
REOPEN = "reopen"  # and the one that shows the first examiner's work before any hand-over


@dataclass(frozen=True)
class Contents:
    steps: tuple[Step, ...]
    _latest: dict[type[Record], Mapping[int, Any]] = field(
        default_factory=dict, init=False, repr=False, compare=False
    )

    def latest(self, kind: type[Kind]) -> Mapping[int, Kind]:
        """The last state of each record, by number."""
        if kind not in self._latest:
            records = (step.record for step in self.steps)
            self._latest[kind] = {each.number: each for each in records if isinstance(each, kind)}
        return self._latest[kind]

    @cached_property
    def details(self) -> Details:
        return self.latest(Details)[1]

    @cached_property
    def probes(self) -> Mapping[int, Probe]:
        return self.latest(Probe)

    @cached_property
    def searches(self) -> Mapping[int, Search]:
        return self.latest(Search)

    @cached_property
    def reviews(self) -> Mapping[int, BlindReview]:
        return self.latest(BlindReview)

    @cached_property
    def examinations(self) -> Mapping[int, Examination]:
        return self.latest(Examination)

    @cached_property
    def comparisons(self) -> Mapping[int, Comparison]:
        return self.latest(Comparison)

    @cached_property
    def adjustments(self) -> Mapping[int, Adjustment]:
        return self.latest(Adjustment)

    @cached_property
    def showings(self) -> Mapping[int, Showing]:
        return self.latest(Showing)

    @cached_property
    def analyses(self) -> Mapping[int, PhotoAnalysis]:
        return self.latest(PhotoAnalysis)

    @cached_property
    def known_photos(self) -> Mapping[int, KnownPhoto]:
        return self.latest(KnownPhoto)

    def before(self, step: Step) -> "Contents":
        return Contents(tuple(takewhile(lambda each: each is not step, self.steps)))

    def continuity_of(self, sha256: str) -> Continuity | None:
        """`sha256` is a picture's `file_sha256`."""
        return next((c for c in self.latest(Continuity).values() if c.sha256 == sha256), None)

    def examiner(self, name: str) -> Examiner | None:
        return next((e for e in self.latest(Examiner).values() if same_name(e.name, name)), None)

    def analysis_of(self, examination: Examination, role: Role) -> PhotoAnalysis | None:
        """It is of the questioned face, so it serves for every candidate."""
        own = (each for each in self.analyses.values() if each.role == role)
        return next((a for a in own if same_questioned(a.questioned, examination.questioned)), None)

    def photos_of(self, examination: Examination, side: int) -> list[Exhibit]:
        """Every image of the probe (side 0) or photo of the candidate (1), the pair's own first."""
        found = [examination.exhibits[side]]
        if examination.search:
            own = self.searches[examination.search]
            searches = {n: each for n, each in self.searches.items() if each.same_face(own)}
            if side == 0:
                found += (face for each in searches.values() for face in self.faces_of(each))
            else:
                copies = (c.exhibit for c in self.known_photos.values() if c.search in searches)
                found += (each for each in copies if each.subject_id == found[0].subject_id)
        distinct: dict[str, Exhibit] = {}
        for each in found:
            distinct.setdefault(each.picture.sha256, each)
        return list(distinct.values())

    def gallery_copies(self) -> Iterator[tuple[GalleryState, Exhibit]]:
        """Each photo that was copied from a gallery, with that gallery's state at the time."""
        for search in self.searches.values():
            yield from ((search.gallery, each.exhibit) for each in search.candidates)
        yield from ((each.gallery, each.exhibit) for each in self.known_photos.values())

    def faces_of(self, search: Search) -> list[Exhibit]:
        """Each face that was searched with, also one that the search left out."""
        faces = [(each.probe, each.marking) for each in search.faces]
        if not faces and search.probe and search.marking:
            faces = [(search.probe, search.marking)]
        return [Exhibit(self.probes[probe].picture, marking.face) for probe, marking in faces]

    def adjustments_of(self, examination: Examination) -> list[Adjustment]:
        """Of any of its photos. A questioned one stays as it is set for the next candidate."""
        questioned, known = ([e.picture for e in self.photos_of(examination, s)] for s in (0, 1))
        return [
            each
            for each in self.adjustments.values()
            if each.questioned in (picture.sha256 for picture in questioned)
            and any(map(each.picture.same_pixels, (*questioned, *known)))
        ]

    def comparison_of(self, examination: int) -> Comparison | None:
        """The latest."""
        made = reversed(list(self.comparisons.values()))
        return next((each for each in made if each.examination == examination), None)

    def get(self, kind: type[Kind], number: int) -> Kind:
        if record := self.latest(kind).get(number):
            return record
        raise InputError(f"The case has no {kind.__name__.lower()} {number}.")

    def list_seen(self, search: int) -> bool:
        """Whether it, or another list for any of its faces, was shown."""
        faces = self.faces_of(self.get(Search, search))
        return any(each.face and self.face_seen(each.picture, each.face) for each in faces)

    def list_hidden(self, search: int | None) -> bool:
        """Whether showing any of its result would first have to be logged, for some face."""
        found = self.get(Search, search) if search else None
        faces = self.faces_of(found) if found and found.candidates else []
        return any(each.face and not self.face_seen(each.picture, each.face) for each in faces)

    def face_seen(self, picture: Picture, face: Face) -> bool:
        return next(self.reveals_of(picture, face), None) is not None

    def reveals_of(self, picture: Picture, face: Face) -> Iterator[Step]:
        """The steps that showed names and scores for a face, under any preparation of its photo.

        A blind review ends by showing them. A triage counts for every face in its files.
        """
        about = self._reveals_by_hash
        for place in sorted({*about.get(picture.sha256, ()), *about.get(picture.file_sha256, ())}):
            shown = (step := self.list_reveals[place]).record
            if (isinstance(shown, Showing) and picture.file_sha256 in shown.files) or any(
                each.face and one_face(each.picture, each.face, picture, face)
                for each in self._faces_revealed(step)
            ):
                yield step

    def _faces_revealed(self, step: Step) -> list[Exhibit]:
        assert isinstance(step.record, Showing | BlindReview)
        return self.faces_of(self.searches[step.record.search]) if step.record.search else []

    @cached_property
    def _reveals_by_hash(self) -> Mapping[str, list[int]]:
        """The places in `list_reveals` of those that concern each original or whole file."""
        places = defaultdict(list)
        for place, step in enumerate(self.list_reveals):
            files = step.record.files if isinstance(step.record, Showing) else ()
            for sha256 in (*files, *(each.picture.sha256 for each in self._faces_revealed(step))):
                places[sha256].append(place)
        return places

    @cached_property
    def list_reveals(self) -> list[Step]:
        return [
            step
            for step in self.steps
            if isinstance(step.record, BlindReview)
            or (isinstance(step.record, Showing) and step.record.what == "list")
        ]

    def known_shown(self, examination: Examination, role: Role) -> bool:
        """Whether the log has it that Examine, or an export, gave that examiner the known photo."""
        pair = examination.search, None if examination.search else examination.number
        return any(
            (each.what, each.role, each.search, each.examination) == ("known photo", role, *pair)
            for each in self.showings.values()
        )

    def known_covered(self, examination: Examination, role: Role) -> bool:
        """Whether the known photo must wait for that examiner's analysis of the questioned one."""
        return not (
            examination.checklist == 1  # which had no analysis
            or examination.opinion_of(role)
            or self.analysis_of(examination, role)
            or self.known_shown(examination, role)
        )

    def sealing_of(self, examination: int) -> list[Step]:
        """Each hand-over, and each time that the first examiner's work was shown."""
        return [
            step
            for step in self.steps
            if isinstance(step.record, HandOver | Showing)
            and step.record.examination == examination
            and (isinstance(step.record, HandOver) or step.record.what == "work")
        ]

    def exposures_of(self, examination: int) -> list[Step]:
        """The showings of the first examiner's work that end a second opinion's independence.

        Reopening it in the window before any hand-over is not one: that is how they go on with it.
        """
        steps = self.sealing_of(examination)
        return [s for s in steps if isinstance(s.record, Showing) and s.action != REOPEN]

    def sealed(self, examination: int) -> bool:
        """Whether it is with the second examiner, who must not see the first one's work."""
        return examination in self.sealed_examinations

    def unverified_with(self, examination: Examination) -> list[Examination]:
        """The examinations of its questioned face that have a first opinion and no second.

        They are hidden and shown together, since they share the first examiner's analysis.
        """
        waiting = (e for e in self.examinations.values() if e.opinion and not e.second_opinion)
        return [e for e in waiting if same_questioned(e.questioned, examination.questioned)]

    def role_at(self, examination: Examination) -> Role:
        """Whose turn it is. A face that is handed over is the second's for all its candidates."""
        sealed = (self.sealed(each.number) for each in self.unverified_with(examination))
        return 2 if not examination.second_opinion and any(sealed) else 1

    @cached_property
    def sealed_examinations(self) -> list[int]:
        handed_over: dict[int, bool] = {}
        for step in self.steps:
            if isinstance(step.record, HandOver):
                handed_over[step.record.examination] = True
            elif isinstance(step.record, Showing) and step.action == UNSEAL:
                handed_over[step.record.examination or 0] = False
        waiting = (n for n, each in self.examinations.items() if not each.second_opinion)
        return [number for number in waiting if handed_over.get(number)]

    def examination_of(self, search: int, rank: int) -> Examination:
        """Of that face and that photo. If there is none, a new one with the number 0."""
        found = self.get(Search, search)
        known = next((each.exhibit for each in found.candidates if each.rank == rank), None)
        if not (known and found.probe and found.marking):
            raise InputError(f"Search {search} has no one at rank {rank}.")
        for each in self.examinations.values():
            same_photo = each.known.photo_id == known.photo_id
            if same_photo and each.search and self.searches[each.search].same_face(found):
                return each
        questioned = Exhibit(self.probes[found.probe].picture, found.marking.face)
        return Examination(questioned, known, CURRENT, search, rank)

    def probes_of(self, picture: Picture) -> list[Probe]:
        """Those of the same original, read and prepared in the same way."""
        return [probe for probe in self.probes.values() if probe.picture.same_pixels(picture)]

    def searches_of(self, probe: int | None) -> list[Search]:
        return [search for search in self.searches.values() if search.probe == probe]

    def steps_of(self, record: Record) -> list[Step]:
        """Those that saved it, the oldest first."""
        kind, number = type(record), record.number
        return [s for s in self.steps if isinstance(s.record, kind) and s.record.number == number]

    def versions(self, record: Kind) -> list[Kind]:
        """Every state in which it was saved, the oldest first."""
        return [cast(Kind, step.record) for step in self.steps_of(record)]

    @property
    def log(self) -> list[LogEntry]:
        """Empty until the case has a file."""
        return [step.entry for step in self.steps if step.entry]

    @property
    def log_hash(self) -> str:
        entry = self.steps[-1].entry
        return entry.hash if entry else ""
