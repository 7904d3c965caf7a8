"""From a file to the one face that is meant, or to the reason why there is none."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, TypeAlias

from canthus.arrays import Floats, Pixels
from canthus.engine import Engine
from canthus.errors import InputError
from canthus.face.choice import FaceChoice, choose_face
from canthus.face.face import Face
from canthus.matchers.probe_set import ProbeSet
from canthus.matchers.sample import stack
from canthus.media.original import Original, read_original
from canthus.media.photo import Photo, decode
from canthus.media.placement import pointed_face
from canthus.media.preparation import UNPREPARED, Preparation

# A rule for choosing among the faces, the face itself, or its two eye centres, (2, 2).
Wanted: TypeAlias = FaceChoice | Face | Floats


@dataclass(frozen=True, eq=False)
class Located:
    photo: Photo
    face: Face
    found: tuple[Face, ...] = ()  # none where the face was placed by hand

    @property
    def among(self) -> int:
        return len(self.found)

    @property
    def reading_notes(self) -> tuple[str, ...]:
        return self.photo.notes

    @property
    def pair(self) -> tuple[Pixels, Face]:
        return self.photo.pixels, self.face


@dataclass(frozen=True)
class Refusal:
    status: Literal["unreadable", "no_face", "several_faces", "unsuitable"]
    message: str
    reading_notes: tuple[str, ...] = ()  # `Photo.notes`, where the file could be read


def locate(
    engine: Engine,
    path: Path | str | Original,
    wanted: Wanted = None,
    preparation: Preparation = UNPREPARED,
) -> Located | Refusal:
    """A face or eyes that are given, and the face that is found, are in the prepared pixels."""
    try:
        original = path if isinstance(path, Original) else read_original(Path(path))
        photo = decode(original, preparation)
    except InputError as error:
        return Refusal("unreadable", str(error))
    try:
        face, found = pick_face(engine, photo, wanted)
    except InputError as error:
        return Refusal("no_face", str(error), photo.notes)
    if isinstance(face, Refusal):
        return replace(face, reading_notes=photo.notes)
    return Located(photo, face, found)


def locate_both(
    engine: Engine,
    photos: Sequence[Path | Original],
    wanted: Sequence[Wanted],
    preparations: Sequence[Preparation],
) -> list[Located | Refusal]:
    """A number that picks from a group does not count against a portrait on the other side."""
    both = [locate(engine, *side) for side in zip(photos, wanted, preparations)]
    if any(isinstance(side, Located) for side in both):
        for side, photo in enumerate(photos):
            if isinstance(wanted[side], int) and isinstance(both[side], Refusal):
                only = locate(engine, photo, None, preparations[side])
                both[side] = only if isinstance(only, Located) else both[side]
    return both


def pick_face(
    engine: Engine,
    photo: Photo,
    wanted: Wanted,
    find: Callable[[Pixels], Sequence[Face]] | None = None,
) -> tuple[Face | Refusal, tuple[Face, ...]]:
    """The face that is meant, or why none is; and those that it was chosen from.

    Args:
        find: gives the faces to choose from, where they are not simply all that the finder finds.

    Raises:
        InputError: for eyes that no face in this photo can have.
    """
    if isinstance(wanted, Face):
        return wanted, ()
    if not (wanted is None or isinstance(wanted, str | int)):
        try:
            return engine.finder.place(photo.pixels, wanted), ()
        except InputError as error:
            raise InputError(f"{photo.name}: {error}") from None
    found = tuple((find or engine.finder.find)(photo.pixels))
    if photo.face_at:
        missed = Refusal("no_face", f"{photo.name} shows no face at that place.")
        return pointed_face(photo, found) or missed, found
    return choose_face(found, wanted, photo.pixels) or _why(photo.name, len(found), wanted), found


def most_alike(
    engine: Engine, known: Sequence[tuple[Pixels, Face]], photo: Photo, faces: Sequence[Face]
) -> Face:
    """Of a group photo's faces, the one that scores highest against known faces of one person."""
    probe = ProbeSet.of(engine.matcher(), [engine.sample(*pair) for pair in known])
    samples = [engine.sample(photo.pixels, face) for face in faces]
    return faces[int(probe.scores(stack(samples, probe.matcher.kinds)).argmax())]


def _why(name: str, faces: int, choice: FaceChoice) -> Refusal:
    if not faces:
        return Refusal("no_face", f"No face was found in {name}. If it shows one, give its eyes.")
    if isinstance(choice, int):
        return Refusal("no_face", f"{name} has no face number {choice}: it shows {faces}.")
    return Refusal("several_faces", f"{name} shows several faces ({faces}). Pick one.")
