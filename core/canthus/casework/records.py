"""What a case holds. These fields are the file's format (docs/case-format.md).

They are the case's own and not the engine's, so that an old case opens whatever the engine becomes.
`Preparation` and `Tone` are part of the format too. A field that is added needs a default.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime
from typing import Any, Literal, TypeAlias, get_args

from canthus.face.face import Face
from canthus.media.preparation import UNPREPARED, Preparation
from canthus.media.tone import Tone

Point: TypeAlias = tuple[float, float]  # in the upright photo's pixels, as landmarks are
Finding: TypeAlias = Literal["similar", "different", "not visible"]
Suitability: TypeAlias = Literal["suitable", "limited", "unsuitable"]
MarkerShape: TypeAlias = Literal["point", "arrow", "outline", "region"]
Role: TypeAlias = Literal[1, 2]  # the first examiner, or the second
ReportForm: TypeAlias = Literal[
    "pdf", "csv", "lead", "chart", "originals", "contact sheet", "triage table"
]
Status: TypeAlias = Literal[
    "candidates", "no_candidate", "unsuitable", "no_face", "several_faces", "unreadable"
]

ROLES: tuple[Role, Role] = (1, 2)
SUITABILITIES: tuple[Suitability, ...] = get_args(Suitability)
SIDES = ("questioned", "known")
SAME_PERSON = "The questioned photo and the known photo show the same person."
DIFFERENT_PEOPLE = "The questioned photo shows someone other than the person in the known photo."


class Digest(str):
    """The SHA-256 of a photo or an array that the case keeps."""


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


def moment(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC"


@dataclass(frozen=True, kw_only=True)
class Record:
    number: int = 0  # from 1 within its kind; the case gives it
    time: datetime = field(default_factory=now)  # when it was first made


@dataclass(frozen=True)
class Details(Record):
    reference: str = ""  # the laboratory's own, for the case
    title: str = ""
    laboratory: str = ""
    analyst: str = ""
    notes: str = ""
    request: str = ""  # what the laboratory was asked to do
    requested_by: str = ""
    same_proposition: str = ""
    different_proposition: str = ""

    @property
    def propositions(self) -> tuple[str, str]:
        """As they were stated, or else in the usual words."""
        same, different = self.same_proposition.strip(), self.different_proposition.strip()
        return same or SAME_PERSON, different or DIFFERENT_PEOPLE


@dataclass(frozen=True)
class Continuity(Record):
    """How a file reached the laboratory, and who has had it."""

    sha256: str  # as `Picture.file_sha256`
    label: str = ""  # the exhibit's reference
    account: str = ""


@dataclass(frozen=True)
class Examiner(Record):
    name: str
    qualifications: str = ""


def same_name(one: str, other: str) -> bool:
    return one.casefold().split() == other.casefold().split()


@dataclass(frozen=True)
class Picture:
    """An original, where it came from, and how it became the pixels that were marked."""

    sha256: Digest
    name: str
    width: int  # as it was read and prepared
    height: int
    source: str = ""
    captured: date | None = None
    page: int | None = None
    seconds: float | None = None  # into a video
    whole_sha256: str = ""  # of the video or the file of several pages that it was taken from
    reading: int = 1  # the version of the rules that turn its bytes into the pixels marked
    file_notes: tuple[str, ...] = ()  # what the reader found in the whole file, such as damage
    notes: tuple[str, ...] = ()  # those, and all else on how it was read
    preparation: Preparation = UNPREPARED
    placement: tuple[float, ...] = (1, 0, 0, 0, 1, 0)  # 2 x 3, from the recorded pixels to these
    cell_means: tuple[int, ...] = ()  # of a prepared picture, to check its replay against

    @property
    def file_sha256(self) -> str:
        """Of the file as it was received, which for a frame is the whole video."""
        return self.whole_sha256 or str(self.sha256)

    def same_pixels(self, other: "Picture") -> bool:
        """Whether landmarks and markers on the one hold for the other."""
        own = self.sha256, self.reading, self.preparation
        return own == (other.sha256, other.reading, other.preparation)


@dataclass(frozen=True)
class Marking:
    """The face that is meant, and what the analyst did to it."""

    face: Face
    found: Face | None = None  # as it was before any point was moved; None if none was
    pins: Mapping[int, Point] = field(default_factory=dict)  # by landmark
    placed: bool = False  # by its two eyes, and not by the detector
    among: int = 1  # the faces that the detector found in the photo


@dataclass(frozen=True)
class Probe(Record):
    picture: Picture
    marking: Marking | None = None
    notes: str = ""
    reviewed: bool = False  # the analyst has finished with it


@dataclass(frozen=True)
class Assessment:
    """A face's quality, in the words that the analyst saw."""

    condition: str
    facts: tuple[tuple[str, str], ...]
    warnings: tuple[str, ...]
    unsuitable: str | None


@dataclass(frozen=True)
class Exhibit:
    """One side of a pair."""

    picture: Picture
    face: Face | None = None
    subject: str = ""  # the label, id and photo id in a gallery
    subject_id: str = ""
    photo_id: str = ""


@dataclass(frozen=True)
class Scoring:
    """What turns two faces' templates into a score."""

    matcher: str  # with its models, as in `fused:sface`
    kinds: Mapping[str, str]  # of templates, by describer
    normalization: Mapping[str, Digest]  # the matcher's own arrays
    title: str = ""  # as "Fused, with SFace"
    definition: Digest | None = None  # the rest of the matcher, as JSON. Format 1 has none.


@dataclass(frozen=True)
class Measure:
    """How a reference scored against a probe."""

    score: float
    parts: Mapping[str, float]
    psr: float
    plane: Digest
    templates: Mapping[str, Digest]  # the reference's, by kind


@dataclass(frozen=True)
class RankedCandidate:
    """A row of a search's list."""

    rank: int
    above_threshold: bool
    exhibit: Exhibit
    measure: Measure
    stranger_rate: float | None = None  # the most of strangers' searches that reach the score
    withheld: str | None = None  # why the pair is no candidate, whatever it scores
    face_scores: tuple[float, ...] = ()  # what each of `Search.faces` would score alone


@dataclass(frozen=True)
class Settings:
    matcher: str
    top: int
    false_alarm_rate: float
    where: Mapping[str, str]
    override: str | None  # the reason for searching with an unsuitable probe

    @property
    def limits(self) -> str:
        return "; ".join(f"{name} = {value}" for name, value in self.where.items())


@dataclass(frozen=True)
class GalleryState:
    name: str
    identity: str  # the random id that it got when it was created, which its backups share
    revision: int
    log_hash: str
    subjects: int
    photos: int
    protected: bool = False  # then no plain case may be given a record that has this


@dataclass(frozen=True)
class Ranking:
    scoring: Scoring
    templates: Mapping[str, Digest]  # the probe's
    people: int  # searched
    photos: int
    best: tuple[float, ...]  # the leading people's scores, on which the threshold rests
    threshold: float | None
    error_rates: str  # as measured for this matcher and condition
    candidates: tuple[RankedCandidate, ...]
    aliases: int = 0  # leading ids that the threshold left out, as those of someone ranked higher


@dataclass(frozen=True)
class ProbeFace:
    """One of several faces that were searched together."""

    probe: int
    marking: Marking
    quality: Assessment
    templates: Mapping[str, Digest]
    weight: float  # of its scores in the sum
    left_out: str | None = None  # why it took no part


@dataclass(frozen=True)
class Search(Record):
    probe: int | None  # of the clearest face. None where the file could not be read.
    status: Status
    message: str
    settings: Settings
    gallery: GalleryState
    versions: Mapping[str, str]
    marking: Marking | None = None
    quality: Assessment | None = None
    ranking: Ranking | None = None  # None where no one was scored
    notes: tuple[str, ...] = ()
    faces: tuple[ProbeFace, ...] = ()  # all of them, where there were several

    @property
    def candidates(self) -> tuple[RankedCandidate, ...]:
        return self.ranking.candidates if self.ranking else ()

    @property
    def probes(self) -> tuple[int, ...]:
        """The number of each one that was searched with."""
        return tuple(each.probe for each in self.faces) or ((self.probe,) if self.probe else ())

    def same_face(self, other: "Search") -> bool:
        """Whether both searched for one face of one probe."""
        if self.probe != other.probe or not (self.marking and other.marking):
            return False
        return self.marking.face.coincides(other.marking.face)


@dataclass(frozen=True)
class BlindReview(Record):
    """A search's list, judged in shuffled order with names and scores hidden."""

    search: int
    order: tuple[int, ...]  # the ranks, as they were shown
    chosen: tuple[int, ...]  # the ranks that the analyst put forward; may be none
    list_seen: bool = False  # this face's candidates had been shown before, so it was not blind


@dataclass(frozen=True)
class Showing(Record):
    """That something was shown which a later judgement might have been made without.

    `what` is one of:
        list: the names and scores of a `search`, or those of a triage of `files`.
        known photo: the photos that a `search` listed, or an `examination`'s, to one `role`.
        work: the first examiner's findings and opinion in an `examination`.
    """

    search: int | None = None
    what: Literal["list", "known photo", "work"] = "list"
    through: str = "window"  # or "command", "triage", "chart", or the form of a report
    examination: int | None = None
    role: Role = 1
    files: tuple[str, ...] = ()  # as `Picture.file_sha256`


@dataclass(frozen=True)
class HandOver(Record):
    """That the first examiner's work was sealed, for a second examiner."""

    examination: int


@dataclass(frozen=True)
class PhotoAnalysis(Record):
    """What one examiner makes of a questioned face by itself. It is never edited."""

    questioned: Exhibit
    role: Role
    examiner: str
    suitability: Suitability
    visible: tuple[str, ...]  # the keys of the components that can be seen
    checklist: int  # its version
    notes: str = ""


@dataclass(frozen=True)
class KnownPhoto(Record):
    """A further photo of someone whom a search listed, copied from the gallery."""

    search: int
    exhibit: Exhibit
    gallery: GalleryState


@dataclass(frozen=True)
class Mark:
    """One side of a marker.

    `points` are a point; an arrow's tip and tail; an outline's course; or a region's two corners.
    """

    points: tuple[Point, ...]
    photo: str  # its SHA-256, or empty for the examination's own photo of that side


@dataclass(frozen=True)
class Marker:
    """One feature in both photos. Read and change a side with `mark` and `with_mark`."""

    number: int
    questioned: Point | None = None  # the first point, or None until that side has been placed
    known: Point | None = None
    note: str = ""
    shape: MarkerShape = "point"
    questioned_path: tuple[Point, ...] = ()  # the further points
    known_path: tuple[Point, ...] = ()
    questioned_photo: str = ""
    known_photo: str = ""

    def mark(self, side: int) -> Mark | None:
        """`side` is 0 for the questioned photo and 1 for the known."""
        first, path, photo = (getattr(self, name) for name in _mark_fields(side))
        return Mark((first, *path), photo) if first else None

    def with_mark(self, side: int, mark: Mark | None) -> "Marker":
        values: Any = (mark.points[0], mark.points[1:], mark.photo) if mark else (None, (), "")
        return replace(self, **dict(zip(_mark_fields(side), values)))


def _mark_fields(side: int) -> tuple[str, str, str]:
    return SIDES[side], f"{SIDES[side]}_path", f"{SIDES[side]}_photo"


@dataclass(frozen=True)
class Observation:
    finding: Finding | None = None
    note: str = ""


@dataclass(frozen=True)
class Opinion:
    """The case sets the two flags for other programs. Canthus reads the log: see `claims`."""

    step: int  # of the checklist's scale, from -2 to 2
    examiner: str
    reasons: str = ""
    blind: bool = False  # given with the name and the scores hidden
    independent: bool = False  # a second one, given with the first examiner's work hidden
    time: datetime = field(default_factory=now)


@dataclass(frozen=True)
class Resolution:
    """What came of the examiners' differences."""

    step: int | None  # the conclusion that both agree to, or None where they still differ
    by: str  # who settled it, or records that it is not settled
    reasons: str
    time: datetime = field(default_factory=now)


@dataclass(frozen=True)
class ExaminerFindings:
    """One examiner's part of an examination, but for the opinion."""

    markers: tuple[Marker, ...] = ()
    observations: Mapping[str, Observation] = field(default_factory=dict)
    notes: str = ""

    def __bool__(self) -> bool:
        return bool(self.markers or self.observations or self.notes)


def other_role(role: Role) -> Role:
    return 2 if role == 1 else 1


def field_of(role: Role, name: str) -> str:
    """The name of an examination's field for that examiner's markers, opinion and so on."""
    return name if role == 1 else f"second_{name}"


@dataclass(frozen=True)
class Examination(Record):
    questioned: Exhibit
    known: Exhibit
    checklist: int  # its version
    search: int | None = None  # and the rank there, if it began from a candidate
    rank: int | None = None
    markers: tuple[Marker, ...] = ()
    observations: Mapping[str, Observation] = field(default_factory=dict)  # by the checklist's keys
    notes: str = ""
    opinion: Opinion | None = None
    second_opinion: Opinion | None = None
    second_markers: tuple[Marker, ...] = ()
    second_observations: Mapping[str, Observation] = field(default_factory=dict)
    second_notes: str = ""
    resolution: Resolution | None = None
    override: str | None = None  # the examiner's reason for scoring an unsuitable face

    @property
    def exhibits(self) -> tuple[Exhibit, Exhibit]:
        return self.questioned, self.known

    def findings(self, role: Role) -> ExaminerFindings:
        if role == 1:
            return ExaminerFindings(self.markers, self.observations, self.notes)
        return ExaminerFindings(self.second_markers, self.second_observations, self.second_notes)

    def opinion_of(self, role: Role) -> Opinion | None:
        return self.opinion if role == 1 else self.second_opinion


@dataclass(frozen=True)
class Adjustment(Record):
    """How an examiner set one photo of a pair on the screen. No score rests on it.

    It needs no examination, since one would put a candidate's name in the report.
    """

    picture: Picture
    questioned: Digest  # the pair's questioned photo, which may be this one
    levels: Tone
    rotation: float  # degrees clockwise
    cell_means: tuple[int, ...]  # of the picture under these levels
    search: int | None = None  # whose list the pair is from
    rank: int | None = None  # and `photo_id`, where this is the candidate's photo
    photo_id: str = ""

    @property
    def steps(self) -> tuple[str, ...]:
        """Each adjustment takes the place of the one before it."""
        steps = Preparation(rotation=self.rotation, levels=self.levels).steps()
        return steps or ("The adjustments were discarded.",)


@dataclass(frozen=True)
class Histograms:
    """Of a measure on pairs whose truth is known, as shares of each kind of pair."""

    edges: tuple[float, ...]
    same: tuple[float, ...]
    different: tuple[float, ...]
    source: str


@dataclass(frozen=True)
class Ratio:
    """A likelihood ratio, in the words that the analyst saw."""

    log10_lr: float
    curve: tuple[float, float, float, float]  # slope and offset on the score, and the two bounds
    facts: tuple[tuple[str, str], ...]  # its meaning, bounds and calibration
    scale: tuple[tuple[str, str], ...]  # each range of ratios, and its words


@dataclass(frozen=True)
class Comparison(Record):
    """What the software measured of an examination's questioned and known faces."""

    examination: int
    questioned: Exhibit
    known: Exhibit
    qualities: tuple[Assessment, Assessment]
    scoring: Scoring
    templates: Mapping[str, Digest]  # the questioned face's
    measure: Measure
    versions: Mapping[str, str]
    ratio: Ratio | None
    notes: tuple[str, ...]  # without a ratio, the first says why
    scores: Histograms | None
    psrs: Histograms | None
    override: str | None = None  # the reason for comparing an unsuitable face
    faces: tuple[ProbeFace, ...] = ()  # all the questioned ones, where there were several


@dataclass(frozen=True)
class Report(Record):
    """That a report, a list, a sheet or a chart was made, or that the originals were extracted."""

    form: ReportForm
    name_others: bool
