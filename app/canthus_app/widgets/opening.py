"""Asking which photos to open."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from canthus.media.photo import SUFFIXES


def ask_for_photos(parent: QWidget, title: str, *, several: bool = False) -> list[Path]:
    patterns = " ".join(f"*{suffix} *{suffix.upper()}" for suffix in SUFFIXES)
    window = parent.window()  # it keeps the folder, which must not outlast it in the settings
    folder = window.property("photo_folder") or str(Path.home())
    dialog = QFileDialog(parent, title, folder, f"Photos and videos ({patterns});;All files (*)")
    dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
    modes = QFileDialog.FileMode
    dialog.setFileMode(modes.ExistingFiles if several else modes.ExistingFile)
    paths = [Path(name) for name in dialog.selectedFiles()] if dialog.exec() else []
    dialog.deleteLater()
    if paths:
        window.setProperty("photo_folder", str(paths[0].parent))
    return paths
