"""Asking which gallery file to open or create, and remembering the recent ones."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from canthus_app.protection.asking import ask_for_protection
from canthus_app.state import AppState

SUFFIXES = (".h5", ".hdf5")
FILTER = "Galleries (*.h5 *.hdf5);;All files (*)"


def ask_to_open(state: AppState, parent: QWidget) -> None:
    folder = str(state.recent.folder())
    name, _ = QFileDialog.getOpenFileName(parent, "Open gallery", folder, FILTER)
    if name:
        state.open_gallery(Path(name))


def ask_to_create(state: AppState, parent: QWidget) -> None:
    # No offer to replace a file: creating a gallery refuses one that exists.
    name, _ = QFileDialog.getSaveFileName(
        parent,
        "New gallery",
        str(state.recent.folder() / "gallery.h5"),
        FILTER,
        options=QFileDialog.Option.DontConfirmOverwrite,
    )
    if name:
        path = with_gallery_suffix(name)
        ask_for_protection(parent, path, partial(state.create_gallery, path))


def with_gallery_suffix(name: str) -> Path:
    return Path(name if name.lower().endswith(SUFFIXES) else f"{name}.h5")
