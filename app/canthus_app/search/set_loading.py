"""Fetching the images of a probe that has several. Nothing here touches a widget."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtGui import QImage

from canthus.casework.case import Case
from canthus.casework.probes import probe_for
from canthus.casework.records import Marking, Search
from canthus.correlation.distributions import Pair
from canthus.engine import Engine
from canthus.errors import InputError
from canthus.face.face import Face
from canthus.gallery.thumbnail import make_thumbnail
from canthus.matchers.probe_set import require_size
from canthus.media.photo import Photo, photo_paths, read_photo
from canthus.progress import Progress, Workflow, finish
from canthus.workflows.locate import most_alike
from canthus_app.search.loading import LoadedPhoto, find_faces, kept_probe
from canthus_app.widgets.pictures import read_image


@dataclass(frozen=True, eq=False)
class SetImage:
    loaded: LoadedPhoto
    marking: Marking
    thumbnail: QImage

    @classmethod
    def of(cls, loaded: LoadedPhoto, marking: Marking) -> "SetImage":
        thumbnail = make_thumbnail(loaded.photo.pixels, marking.face)
        return cls(loaded, marking, read_image(thumbnail))

    @property
    def pair(self) -> Pair:
        return self.loaded.photo.pixels, self.marking.face


@dataclass(frozen=True)
class LoadedSet:
    images: Sequence[SetImage]
    shown: int = 0
    remarks: Sequence[str] = ()  # on files that were not added, and faces that were chosen


def given_set(
    engine: Engine, case: Case, faces: Sequence[tuple[Photo, Face]]
) -> Workflow[LoadedSet]:
    require_size(len(faces))
    images = []
    for done, (photo, face) in enumerate(faces):
        yield Progress("Finding faces", done, len(faces))
        images.append(_filed(case, finish(find_faces(engine, photo)), face))
    return LoadedSet(images)


def kept_set(engine: Engine, case: Case, search: Search, shown: int) -> Workflow[LoadedSet]:
    """The faces of an earlier search, with the probe numbered `shown` in front."""
    images = []
    for each in search.faces:
        loaded = yield from kept_probe(engine, case, each.probe)
        images.append(SetImage.of(loaded, case.contents.probes[each.probe].marking or each.marking))
    return LoadedSet(images, [each.probe for each in search.faces].index(shown))


def extended_set(
    engine: Engine, case: Case, before: Sequence[SetImage], added: Sequence[Path | Photo]
) -> Workflow[LoadedSet]:
    pages = [p for each in added for p in (photo_paths(each) if isinstance(each, Path) else [each])]
    require_size(len(before) + len(pages))
    images, remarks, groups = list(before), [], []
    for done, page in enumerate(pages):
        yield Progress("Finding faces", done, len(pages))
        try:
            loaded = finish(
                find_faces(engine, read_photo(page) if isinstance(page, Path) else page)
            )
        except InputError as error:
            remarks.append(str(error))
            continue
        if any(each.loaded.picture.same_pixels(loaded.picture) for each in images):
            remarks.append(f"{loaded.photo.name} is among the images already.")
        elif len(loaded.faces) == 1:
            images.append(_filed(case, loaded, loaded.faces[0]))
        elif loaded.faces:
            groups.append(loaded)
        else:
            remarks.append(f"No face was found in {loaded.photo.name}, so it was not added.")
    if not images:
        advice = ["Open one photo and choose its face, then add the others."] * bool(groups)
        raise InputError(" ".join([*remarks, *advice]))
    known = [each.pair for each in images]
    for loaded in groups:
        yield Progress("Choosing among the faces")
        images.append(_filed(case, loaded, most_alike(engine, known, loaded.photo, loaded.faces)))
        remarks.append(f"Image {len(images)} shows several faces. Check which one is chosen.")
    return LoadedSet(images, len(images) - 1 if before else 0, remarks)


def _filed(case: Case, loaded: LoadedPhoto, face: Face) -> SetImage:
    marking = Marking(face, among=max(len(loaded.faces), 1))
    number = None if case.read_only else probe_for(case, loaded.photo, marking)
    return SetImage.of(replace(loaded, number=number), marking)
