"""What a search is asked, and what it gives."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from canthus.arrays import Pixels
from canthus.casework.records import GalleryState
from canthus.correlation.distributions import Pair
from canthus.correlation.pairs import PlaneOf, planes_against
from canthus.correlation.plane import Plane
from canthus.errors import InputError
from canthus.gallery.audit import purpose_of
from canthus.gallery.decoding import decode_stored
from canthus.gallery.records import StoredPhoto
from canthus.matchers.families import DEFAULT, family
from canthus.matchers.frequency import frequency
from canthus.matchers.pls import Votes
from canthus.matchers.probe_set import ProbeSet
from canthus.matchers.sample import Sample, Templates

if TYPE_CHECKING:
    from canthus.casework.case import Case


@dataclass(frozen=True)
class SearchSettings:
    matcher: str = DEFAULT
    top: int = 20
    false_alarm_rate: float = 0.01  # the share of strangers' searches that may raise a candidate
    where: Mapping[str, str] = field(default_factory=dict)  # only subjects with these field values
    override: str | None = None  # the reason for searching with an unsuitable probe
    # These two are for the gallery's log: the case or the reason, and the file that keeps the list.
    purpose: str = ""
    kept_in: Path | None = None

    def __post_init__(self) -> None:
        family(self.matcher)
        if self.top < 1 or not 0 < self.false_alarm_rate < 1:
            raise InputError("A search needs a top of 1 or more, and a rate between 0 and 1.")

    def logged(self, reason: str, case: "Case | None" = None) -> "SearchSettings":
        """With what the gallery's log is to say: the case's reference, and any stated reason."""
        reference = case.contents.details.reference if case else ""
        purpose = purpose_of(reference, reason)
        return replace(self, purpose=purpose, kept_in=case.path if case else None)


@dataclass(frozen=True, eq=False)
class CandidatePhoto:
    """A copy, so that the result no longer needs the gallery."""

    stored: StoredPhoto
    templates: Templates
    data: bytes = b""  # the original file. `rank` alone does not read it.

    def pixels(self) -> Pixels:
        return decode_stored(self.data, self.stored.origin).pixels


@dataclass(frozen=True)
class Candidate:
    rank: int
    subject_id: str
    subject: str  # the label
    photo_id: str  # the subject's best-scoring photo
    score: float
    above_threshold: bool
    parts: dict[str, float]  # each describer's own similarity, for the clearest face
    votes: Votes | None
    # At most this share of searches for someone who is not enrolled reaches the score.
    stranger_rate: float | None
    withheld: str | None  # why this pair is no candidate, whatever it scores
    face_scores: tuple[float, ...]  # what each of the probe's faces would score alone
    photo: CandidatePhoto = field(repr=False, compare=False)


@dataclass(frozen=True)
class Basis:
    """What it takes, beside the candidates' templates, to compute scores and threshold again."""

    probe: ProbeSet
    kinds: Mapping[str, str]  # by describer: all that both the probe and the gallery have
    best: tuple[float, ...]  # the leading people's scores, which the threshold rests on
    photos: int  # searched
    aliases: int  # leading ids that the threshold leaves out, as those of someone ranked higher
    error_rates: str  # as measured on pairs like the leading ones


class PlaneCache:
    """Each plane is computed when it is first asked for, and only then. Any thread may ask."""

    def __init__(self, faces: Sequence[Pair]) -> None:
        self.faces = faces
        self._probes: dict[int, PlaneOf] = {}
        self._planes: dict[tuple[int, str], Plane] = {}
        self._turn = threading.Lock()

    def plane(self, face: int, photo: CandidatePhoto) -> Plane:
        with self._turn:
            if face not in self._probes:
                self._probes[face] = planes_against(*self.faces[face])
            if (key := (face, photo.stored.id)) not in self._planes:
                self._planes[key] = self._probes[face](photo.pixels(), photo.stored.face)
            return self._planes[key]


@dataclass(frozen=True, repr=False)
class SearchResult:
    status: Literal["candidates", "no_candidate", "unsuitable"]
    message: str
    settings: SearchSettings
    samples: tuple[Sample, ...] = field(compare=False)  # each face's templates and quality
    threshold: float | None = None
    candidates: tuple[Candidate, ...] = ()  # the top, whether or not they pass the threshold
    searched: int = 0  # people
    notes: tuple[str, ...] = ()
    basis: Basis | None = field(default=None, compare=False)  # None where no one was scored
    # `rank` alone gives neither of these.
    gallery: GalleryState | None = field(default=None, compare=False)
    planes: PlaneCache | None = field(default=None, compare=False)
    names: tuple[str, ...] = field(default=(), compare=False)  # the samples' files, where known

    @property
    def leads(self) -> tuple[Candidate, ...]:
        """The candidates above the threshold."""
        return tuple(each for each in self.candidates if each.above_threshold)

    @property
    def leading(self) -> int:
        """The place of the clearest face."""
        return self.basis.probe.leading if self.basis else 0

    @property
    def shares(self) -> tuple[float, ...]:
        """How much each face counts, with a sum of 1. All are 0 where no one was scored."""
        if not self.basis:
            return (0.0,) * len(self.samples)
        return tuple((self.basis.probe.weights / self.basis.probe.weights.sum()).tolist())

    @property
    def left_out(self) -> Mapping[int, str]:
        """Why a face was not used, by its place."""
        return self.basis.probe.left_out if self.basis else {}

    @property
    def warnings(self) -> tuple[str, ...]:
        """About the quality of the clearest face."""
        quality = self.samples[self.leading].quality
        return quality.warnings if quality else ()

    def plane(self, candidate: Candidate, face: int | None = None) -> Plane:
        """Of the candidate's filter on one of the probe's faces: by default, the leading one."""
        assert self.planes, "a result of `rank` has no pixels"
        return self.planes.plane(self.leading if face is None else face, candidate.photo)

    def __repr__(self) -> str:
        lines = [f"{self.status.replace('_', ' ').capitalize()}. {self.message}"]
        names = self.names or [f"Face {place + 1}" for place in range(len(self.samples))]
        lines += [f"{names[place]} was left out. {why}" for place, why in self.left_out.items()]
        lines += [*self.warnings, *self.notes]
        if self.candidates:
            line = "none" if self.threshold is None else f"{self.threshold:.3f}"
            lines.append(f"Threshold {line}, people searched: {self.searched:,}.")
            lines.append("rank    score  lead  strangers reach it  subject")
        lines += [
            f"{each.rank:4}  {each.score:7.3f}  {'yes' if each.above_threshold else 'no':4}  "
            f"{frequency(each.stranger_rate):18}  {each.subject}"
            for each in self.candidates
        ]
        return "\n".join(lines)
