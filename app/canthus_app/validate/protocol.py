"""The Protocol panel: what to measure, and on which photos."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFileDialog, QFormLayout, QGridLayout, QLineEdit

from canthus.evaluation.plan import (
    DEFAULT_FALSE_ALARM_RATE,
    DEFAULT_FAR,
    EvaluationPlan,
    SearchPlan,
)
from canthus.evaluation.pls_plan import PLS, PlsPlan
from canthus.evaluation.references import ADVICE
from canthus.evaluation.wording import percent
from canthus.matchers.families import ENROLLED, FAMILIES
from canthus_app.jobs import Job
from canthus_app.theme import GAP, MARGIN
from canthus_app.validate.pls_options import PAIR_LISTS, PlsOptions
from canthus_app.widgets.choices import RATES
from canthus_app.widgets.controls import button, column, combo, holder, row
from canthus_app.widgets.notice import Notice
from canthus_app.widgets.panel import Panel
from canthus_app.widgets.progress import JobProgress
from canthus_app.widgets.text import ElidedLabel, Label, plain_tip

FARS = (0.00001, 0.0001, DEFAULT_FAR, 0.01, 0.1)


class ProtocolPanel(Panel):
    changed = Signal()  # the plan, or whether it can run
    run_requested = Signal()

    def __init__(self, job: Job) -> None:
        super().__init__("Protocol")
        self._job = job
        self._source: Path | None = None
        self._photos: Path | None = None
        self._listed = False  # the source is a pair list

        self.folder_button = button("Folder…", self.ask_for_folder)
        self.folder_button.setToolTip("A folder with a sub-folder of photos for each person")
        self.list_button = button("Pair list…", self.ask_for_list)
        self.list_button.setToolTip("A list of pairs in the style of LFW's pairs.txt")
        self.gallery = QCheckBox("Search the open gallery")
        self.gallery.setToolTip("With a folder's photos as probes, or else with its own photos")
        self.gallery.toggled.connect(self._follow_gallery)
        self.clear_button = button("Clear", lambda: self.choose(None))
        self.clear_button.setToolTip("Search with the gallery's own photos")
        self._source_name = ElidedLabel()
        self._source_name.setAlignment(Qt.AlignmentFlag.AlignRight)
        self._photos_name = ElidedLabel(role="muted")
        self.photos_button = button("Change…", self._ask_for_photos)
        self.photos_button.setFlat(True)
        self.photos_button.setAccessibleName("Choose the photo folder")
        self._photos_row = holder(row(self._photos_name, None, self.photos_button, spacing=0))
        self._photos_row.hide()

        self.matchers = {name: QCheckBox(each.title) for name, each in FAMILIES.items()}
        ticks = QGridLayout()
        for place, (name, box) in enumerate(self.matchers.items()):
            box.setToolTip(FAMILIES[name].summary)
            box.setChecked(name in ENROLLED)
            box.toggled.connect(self._refresh)
            ticks.addWidget(box, *divmod(place, 2))
        self.face = QComboBox()
        self.face.addItem("Use the central one", "centre")
        self.face.addItem("Use the largest", "largest")
        self.face.currentIndexChanged.connect(self._refresh)
        self.far = QComboBox()
        for far in FARS:
            self.far.addItem(percent(far), far)
        self.far.setCurrentIndex(FARS.index(DEFAULT_FAR))
        self.far.setToolTip("The share of different-person pairs that may be accepted")
        self.rate = combo("False alarms per search", RATES, DEFAULT_FALSE_ALARM_RATE)
        self.reference = QLineEdit(placeholderText="The first by name")
        self.reference.setToolTip(ADVICE)
        self._form = form = QFormLayout()
        form.setSpacing(GAP)
        form.addRow("Reference photo", self.reference)
        form.addRow("Several faces", self.face)
        form.addRow("Searches allow", self.rate)
        form.addRow("False accept rate", self.far)
        self.pls = PlsOptions(self, form)
        self.pls.changed.connect(self._refresh)

        self._inputs = holder(
            column(
                column(
                    self.gallery,
                    row(Label("Labelled photos", "muted"), self._source_name),
                    row(self.folder_button, self.list_button, self.clear_button),
                    self._photos_row,
                ),
                column(Label("Matchers", "muted"), ticks),
                form,
                spacing=GAP,
            )
        )
        self.run_button = button("Run", self.run_requested.emit, primary=True)
        self.progress = JobProgress(job, "Loading the models…")
        self.notice = Notice()
        parts = self._inputs, self.run_button, self.progress, self.notice
        self.body.addLayout(column(*parts, spacing=MARGIN))
        job.busy_changed.connect(self._refresh)
        self._refresh()

    def plan(self) -> EvaluationPlan | SearchPlan | None:
        """None until there are photos and a matcher. A `SearchPlan` is for the open gallery."""
        matchers = tuple(name for name, box in self.matchers.items() if box.isChecked())
        face, rate = self.face.currentData(), self.rate.currentData()
        if matchers and self.gallery.isChecked():
            return SearchPlan(self._source, matchers, face, false_alarm_rate=rate)
        pls = self.pls.plan() if self._offers_pls() else PlsPlan()
        if not self._source or not matchers or pls is None:
            return None
        reference = "" if self._listed else self.reference.text().strip()
        return EvaluationPlan(
            self._source,
            matchers,
            self._photos,
            face,
            false_alarm_rate=rate,
            reference=reference,
            pls=pls,
        )

    def offer_gallery(self, is_open: bool) -> None:
        self.gallery.setEnabled(is_open)
        self.gallery.setChecked(is_open and self.gallery.isChecked())

    def folder(self) -> Path | None:
        return None if self._listed else self._source

    def choose(self, source: Path | None) -> None:
        self._source, self._listed = source, source is not None and not source.is_dir()
        self._source_name.setToolTip(plain_tip(str(source or "")))
        self._photos_row.setVisible(self._listed)
        if self._listed:
            self.gallery.setChecked(False)
        self._choose_photos(None)

    def _follow_gallery(self, searched: bool) -> None:
        """As in the command, a gallery starts with the default matcher, and photos with all."""
        for name, box in self.matchers.items():
            box.setChecked(not searched or name in SearchPlan.matchers)
        self.choose(None if searched and self._listed else self._source)

    def ask_for_folder(self) -> None:
        title = "Choose a folder with a sub-folder for each person"
        if name := QFileDialog.getExistingDirectory(self, title, self._start()):
            self.choose(Path(name))

    def ask_for_list(self) -> None:
        title = "Choose a pair list"
        if name := QFileDialog.getOpenFileName(self, title, self._start(), PAIR_LISTS)[0]:
            self.choose(Path(name))

    def _ask_for_photos(self) -> None:
        title = "Choose the folder that holds the listed people"
        if name := QFileDialog.getExistingDirectory(self, title, self._start()):
            self._choose_photos(Path(name))

    def _choose_photos(self, photos: Path | None) -> None:
        self._photos = photos
        self._photos_name.setText(
            f"Photos in {photos.name}" if photos else "Photos beside the list"
        )
        self._photos_name.setToolTip(plain_tip(str(photos or "")))
        self.notice.clear()
        self._refresh()

    def _offers_pls(self) -> bool:
        """The paper's experiments are on pair lists, so a folder's panel is kept free of them."""
        return self._listed and self.matchers[PLS].isChecked()

    def _start(self) -> str:
        return str(self._source.parent) if self._source else ""

    def _refresh(self) -> None:
        self._inputs.setEnabled(not self._job.busy)
        source, gallery = self._source, self.gallery.isChecked()
        unchosen = "The gallery's own" if gallery else "None chosen"
        self._source_name.setText(source.name or str(source) if source else unchosen)
        self.list_button.setVisible(not gallery)
        self.clear_button.setVisible(gallery)
        self.clear_button.setEnabled(source is not None)
        self._form.setRowVisible(self.reference, not (gallery or self._listed))
        self._form.setRowVisible(self.rate, not self._listed)
        self._form.setRowVisible(self.far, not gallery)
        self.pls.show_rows(self._offers_pls())
        ticked = any(box.isChecked() for box in self.matchers.values())
        self.run_button.setText("Run" if ticked else "Tick a matcher to run")
        self.run_button.setEnabled(not self._job.busy and self.plan() is not None)
        self.changed.emit()
