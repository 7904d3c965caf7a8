"""Saving what is on screen to a file of the user's choice."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QFileDialog, QWidget

from canthus.errors import CanthusError
from canthus.storage.drafts import draft
from canthus_app.jobs import Job
from canthus_app.widgets.notice import Notice


def png_bytes(image: QImage) -> bytes:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def ask_for_name(parent: QWidget, suggested: Path) -> Path | None:
    suffix = suggested.suffix
    dialog = QFileDialog(parent, "Export", filter=f"{suffix[1:].upper()} files (*{suffix})")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(str(suggested))
    path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    return path


def ask_to_save(
    parent: QWidget, name: str, notice: Notice, write: Callable[[Path], object]
) -> None:
    """Suggest `name`, and call `write` in a worker. The file appears whole or not at all."""
    if path := ask_for_name(parent, Path(name)):
        job = Job(notice)
        job.failed.connect(notice.error)
        job.ended.connect(job.deleteLater)
        job.start(lambda: _save(path, write), lambda _: notice.clear())


def ask_to_save_image(parent: QWidget, name: str, notice: Notice, image: QImage) -> None:
    ask_to_save(parent, name, notice, lambda path: path.write_bytes(png_bytes(image)))


def _save(path: Path, write: Callable[[Path], object]) -> None:
    try:
        with draft(path) as partial:
            write(partial)
    except OSError as error:
        raise CanthusError(f"{path.name} could not be saved: {error.strerror}.") from None
