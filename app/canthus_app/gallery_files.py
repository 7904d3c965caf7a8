"""Asking which gallery file to open or create, and remembering the recent ones."""

from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QFileDialog, QWidget

from canthus_app.state import AppState

SUFFIXES = (".h5", ".hdf5")
RECENT = 8
FILTER = "Galleries (*.h5 *.hdf5);;All files (*)"


def ask_to_open(state: AppState, parent: QWidget) -> None:
    name, _ = QFileDialog.getOpenFileName(parent, "Open gallery", str(_folder(state)), FILTER)
    if name:
        state.open_gallery(Path(name))


def ask_to_create(state: AppState, parent: QWidget) -> None:
    # No offer to replace a file: creating a gallery refuses one that exists.
    name, _ = QFileDialog.getSaveFileName(
        parent,
        "New gallery",
        str(_folder(state) / "gallery.h5"),
        FILTER,
        options=QFileDialog.Option.DontConfirmOverwrite,
    )
    if name:
        state.create_gallery(with_gallery_suffix(name))


def with_gallery_suffix(name: str) -> Path:
    return Path(name if name.lower().endswith(SUFFIXES) else f"{name}.h5")


def recent_galleries(settings: QSettings) -> list[Path]:
    names = settings.value("recent/galleries", [], list)
    assert isinstance(names, list)
    return [Path(name) for name in names]


def remember_gallery(settings: QSettings, path: Path) -> None:
    paths = dict.fromkeys([path.absolute(), *recent_galleries(settings)])
    settings.setValue("recent/galleries", [str(each) for each in paths][:RECENT])


def forget_galleries(settings: QSettings) -> None:
    settings.remove("recent/galleries")


def _folder(state: AppState) -> Path:
    return next((path.parent for path in recent_galleries(state.settings)), Path.home())
