"""What goes into a gallery and comes out of it. None of these holds on to the file."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from canthus.arrays import Floats
from canthus.face.face import Face


@dataclass(frozen=True)
class Subject:
    id: str  # opaque, and never changed or given to anyone else
    label: str
    fields: Mapping[str, str]
    review_by: date | None
    legal_hold: bool
    photo_ids: tuple[str, ...]  # oldest first
    review_ids: tuple[str, ...]  # photos that wait in the review queue
    # `replace` keeps this, so that `edit_subject` can tell if someone else has edited meanwhile.
    as_read: "Subject | None" = field(default=None, compare=False, repr=False)


@dataclass(frozen=True)
class Particulars:
    """Fields and a review-by date: those that came with one photo, or a subject's own.

    A `Subject` shows all of their own and their enrolled photos' values, and the earliest date.
    """

    fields: Mapping[str, str] = field(default_factory=dict)
    review_by: date | None = None


@dataclass(frozen=True)
class Origin:
    """Where a photo came from."""

    name: str  # the file's name or path
    source: str = ""  # who or what supplied it
    captured: date | None = None
    page: int | None = None  # in a file of several pictures
    seconds: float | None = None  # into a video
    camera: int | None = None  # in a video file of several
    reading: int = 1  # the version of the rules that turn its bytes into the pixels marked
    aspect: float | None = None  # a pixel's width over its height, in place of what the file states


@dataclass(frozen=True, eq=False)
class Analysis:
    """What the engine made of the chosen face."""

    face: Face
    quality: float
    templates: Mapping[str, Floats]  # by kind
    thumbnail: bytes


@dataclass(frozen=True, eq=False)
class Undecided:
    """Why a photo must wait for the analyst."""

    reason: str
    faces: tuple[Face, ...]
    thumbnail: bytes


@dataclass(frozen=True)
class Claim:
    """Whose photo it is said to be: the subject with that id, or else with that label.

    `key_field` names one of the fields, such as a laboratory's own reference number, that tells
    namesakes apart: a subject with another value there is someone else.

    `fields` and `review_by` go with the photo, and `own` stays with the subject.
    """

    label: str
    fields: Mapping[str, str] = field(default_factory=dict)
    subject_id: str | None = None
    key_field: str | None = None
    review_by: date | None = None
    own: Particulars = field(default_factory=Particulars)
    legal_hold: bool = False  # places one, and never lifts one
    insist: bool = False  # even if the file was erased, or moved to someone else


@dataclass(frozen=True, eq=False)
class NewPhoto:
    claim: Claim
    data: bytes
    origin: Origin
    finding: Analysis | Undecided
    compare: bool = False  # it waits for review if its face clearly differs from the subject's
    chosen: bool = False  # the claim itself gave the face, as an export's rows do


@dataclass(frozen=True)
class Outcome:
    status: Literal["enrolled", "duplicate", "review", "rejected"]
    message: str = ""
    subject_id: str | None = None
    photo_id: str | None = None


@dataclass(frozen=True, eq=False)
class StoredPhoto:
    id: str
    subject_id: str
    subject: str  # the label
    sha256: str
    origin: Origin
    face: Face
    quality: float
    particulars: Particulars = field(default_factory=Particulars)


@dataclass(frozen=True, eq=False)
class ReviewItem:
    """A photo in the review queue. It keeps its id when it is enrolled."""

    id: str
    subject_id: str
    subject: str
    origin: Origin
    reason: str
    faces: tuple[Face, ...]
    particulars: Particulars = field(default_factory=Particulars)


@dataclass(frozen=True)
class Summary:
    subjects: int  # without those who only have photos in the review queue
    photos: int
    reviews: int
    kinds: Mapping[str, int]  # how many photos have a template of each kind
    fields: tuple[str, ...]  # the names in use
    revision: int  # the length of the log
    log_hash: str
