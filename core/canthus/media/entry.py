"""One file of an import, and what is said about it."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from canthus.face.face import Face


@dataclass(frozen=True, slots=True)
class Entry:
    path: Path  # may name a page or a frame
    subject: str
    fields: Mapping[str, str] = field(default_factory=dict)
    source: str = ""
    captured: date | None = None  # None: whatever the file itself says
    subject_id: str | None = None  # one of the gallery's subjects, whatever the label
    key_field: str | None = None  # the field that tells namesakes apart
    face: Face | None = None  # where the analyst has already chosen or placed it
    problem: str | None = None  # why it cannot be imported, where that is known already
    review_by: date | None = None  # the photo's
    legal_hold: bool = False
    subject_fields: Mapping[str, str] = field(default_factory=dict)  # which stay if the photo goes
    subject_review_by: date | None = None
    has_photo: bool = True  # False for a manifest's row that only adds a subject
    reading: int | None = None  # under which `face` was placed, if not the present one
    insist: bool = False  # even if the file was erased, or moved to someone else
    aspect: float | None = None  # a pixel's width over its height, in place of what the file states
    data: bytes | None = field(
        default=None, repr=False
    )  # an image file, where `path` is only a name


def plain_text(text: str) -> str:
    """A name in one spelling: macOS splits accents from letters, and Linux allows any bytes."""
    return unicodedata.normalize("NFC", text.encode(errors="backslashreplace").decode())
