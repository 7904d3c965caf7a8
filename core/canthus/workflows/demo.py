"""The demo: a gallery of people who do not exist, with probes, a clip and an unsolved face."""

import json
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_cache_path

from canthus.errors import CanthusError
from canthus.progress import Workflow
from canthus_resources import FOLDER

if TYPE_CHECKING:
    from canthus.engine import Engine
    from canthus.gallery.gallery import Gallery

PEOPLE = FOLDER / "demo" / "gallery"  # <label>/neutral.jpg, which the demo enrols
SECOND = FOLDER / "demo" / "second"  # <label>/smiling.jpg, for tests and evaluation
CLIP = FOLDER / "demo" / "entrance.mp4"
CLIP_SUBJECTS = ("Demo Oak", "Demo Holly")  # the enrolled people in it. It also shows the stranger.
UNSOLVED_REFERENCE = "Demo 2027/001"  # the stranger is kept under it
_TITLES = {
    "turned": "Turned away",
    "masked": "Masked",
    "stranger": "Not in the gallery",
    "group": "Group photo",
}


@dataclass(frozen=True)
class DemoProbe:
    title: str
    path: Path
    subjects: tuple[str, ...]  # the enrolled people in it, from left to right


@dataclass(frozen=True)
class Demo:
    gallery: Path
    probes: dict[str, DemoProbe]


def demo_probes() -> dict[str, DemoProbe]:
    subjects = json.loads((FOLDER / "demo" / "probes.json").read_bytes())
    return {
        name: DemoProbe(title, FOLDER / "demo" / "probes" / f"{name}.jpg", tuple(subjects[name]))
        for name, title in _TITLES.items()
    }


def demo_path() -> Path:
    return user_cache_path("canthus", appauthor=False, ensure_exists=True) / "demo.h5"


def open_demo(engine: "Engine") -> Workflow[Demo]:
    """Bring the demo gallery in the user's cache up to date, and leave it closed.

    Missing people are enrolled and outdated templates rebuilt. Whatever the user added is kept.
    """
    # The window lists the probes at start-up, which must not wait for this module's other imports.
    from canthus.gallery.gallery import Gallery

    with Gallery.open_or_create(demo_path()) as gallery:
        if not gallery.read_only:
            yield from enrol_people(engine, gallery)
            yield from _keep_stranger(engine, gallery)
    return Demo(demo_path(), demo_probes())


def enrol_people(engine: "Engine", gallery: "Gallery") -> Workflow[None]:
    from canthus.media.entries import list_entries
    from canthus.workflows.enrol import Enrolled, enrol

    with closing(enrol(engine, gallery, list_entries([PEOPLE]), "largest", insist=True)) as reports:
        for report in reports:
            for row in report.rows if isinstance(report, Enrolled) else ():
                if row.status not in ("enrolled", "duplicate"):
                    raise CanthusError(f"The demo cannot enrol {row.subject}. {row.message}")
            yield report


def _keep_stranger(engine: "Engine", gallery: "Gallery") -> Workflow[None]:
    """As an unsolved face, and only once, so that the user can try erasing it."""
    from canthus.media.photo import read_photo
    from canthus.workflows.unsolved import add_unsolved

    with gallery.reading() as layout:
        if layout.unsolved.exists:
            return
    photo = read_photo(demo_probes()["stranger"].path)
    faces = [(photo, engine.finder.find(photo.pixels)[0])]
    yield from add_unsolved(engine, gallery, faces, UNSOLVED_REFERENCE)
