"""From a file to the one face that is meant, or to the reason why there is none."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from canthus.arrays import Floats, Pixels
from canthus.engine import Engine
from canthus.errors import InputError
from canthus.face.choice import FaceChoice, choose_face
from canthus.face.face import Face
from canthus.media.photo import Photo, read_photo


@dataclass(frozen=True, eq=False)
class Located:
    photo: Photo
    face: Face
    among: int = 0  # the faces that were found; 0 for one placed by hand

    @property
    def pair(self) -> tuple[Pixels, Face]:
        return self.photo.pixels, self.face


@dataclass(frozen=True)
class Refusal:
    status: Literal["unreadable", "no_face", "several_faces", "unsuitable"]
    message: str


def locate(engine: Engine, path: Path, wanted: FaceChoice | Floats = None) -> Located | Refusal:
    """`wanted` is a rule for choosing among the faces, or the two eye centres, (2, 2)."""
    try:
        photo = read_photo(path)
    except InputError as error:
        return Refusal("unreadable", str(error))
    if not (wanted is None or isinstance(wanted, str | int)):
        try:
            return Located(photo, engine.finder.place(photo.pixels, wanted))
        except InputError as error:
            return Refusal("no_face", f"{photo.name}: {error}")
    faces = engine.finder.find(photo.pixels)
    if face := choose_face(faces, wanted, photo.pixels):
        return Located(photo, face, len(faces))
    if not faces:
        return Refusal(
            "no_face", f"No face was found in {photo.name}. If it shows one, give its eyes."
        )
    if isinstance(wanted, int):
        return Refusal(
            "no_face", f"{photo.name} has no face number {wanted}: it shows {len(faces)}."
        )
    return Refusal("several_faces", f"{photo.name} shows {len(faces)} faces. Pick one.")
