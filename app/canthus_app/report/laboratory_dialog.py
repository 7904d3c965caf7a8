"""Setting the name, address and logo that head every document."""

from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QFileDialog, QLineEdit, QWidget

from canthus.casework.laboratory import Laboratory, read_laboratory, read_logo, save_laboratory
from canthus_app.jobs import Job
from canthus_app.widgets.controls import button, holder, row
from canthus_app.widgets.pictures import read_image
from canthus_app.widgets.prompt import Prompt, form
from canthus_app.widgets.text import Label

PREVIEW = QSize(176, 48)
_ABOUT = "They head every lead sheet, report and validation record that is made on this account."


class LaboratoryDialog(Prompt):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "The laboratory's name and logo", "Save")
        self.setWindowTitle("Laboratory")
        self.name, self.address, self.preview = QLineEdit(), QLineEdit(), Label()
        self.preview.setFixedSize(PREVIEW + QSize(8, 8))
        self.preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.preview.setStyleSheet("background: white; color: #4d5666")  # as on paper
        self.choose = button("Choose…", self._ask_for_logo)
        self.remove = button("Remove", lambda: self._show_logo(b""))
        for each in (self.choose, self.remove):
            each.setAutoDefault(False)
        logo = holder(row(self.preview, self.choose, self.remove, None))
        self.body.addWidget(Label(_ABOUT, "muted", wrap=True))
        self.body.addLayout(form(("Name", self.name), ("Address", self.address), ("Logo", logo)))
        self._show_logo(b"")
        self.job = Job(self)
        self.job.failed.connect(self.notice.error)
        self.job.busy_changed.connect(lambda: self.proceed.setEnabled(not self.job.busy))
        self.job.start(read_laboratory, self._fill)
        self.name.setFocus()

    def go_on(self) -> None:
        laboratory = Laboratory(self.name.text(), self.address.text(), self._logo)
        self.job.start(lambda: save_laboratory(laboratory), lambda _: self.accept())

    def use_logo(self, path: Path) -> None:
        self.notice.clear()
        self.job.start(lambda: read_logo(path), self._show_logo)

    def _fill(self, laboratory: Laboratory) -> None:
        self.name.setText(laboratory.name)
        self.address.setText(laboratory.address)
        self._show_logo(laboratory.logo)

    def _ask_for_logo(self) -> None:
        kinds = "Pictures (*.png *.jpg *.jpeg *.PNG *.JPG *.JPEG)"
        if name := QFileDialog.getOpenFileName(self, "Choose a logo", filter=kinds)[0]:
            self.use_logo(Path(name))

    def _show_logo(self, logo: bytes) -> None:
        self._logo = logo
        self.remove.setEnabled(bool(logo))
        if not logo:
            self.preview.setText("No logo")
            return
        ratio = self.devicePixelRatioF()
        how = Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
        picture = QPixmap.fromImage(read_image(logo).scaled(PREVIEW * ratio, *how))
        picture.setDevicePixelRatio(ratio)
        self.preview.setPixmap(picture)
