"""The Protocol panel: what to measure, and on which photos."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFileDialog, QFormLayout, QGridLayout

from canthus.evaluation.plan import DEFAULT_FAR, Plan
from canthus.evaluation.results import percent
from canthus_app.jobs import Job
from canthus_app.search.options import MATCHERS
from canthus_app.theme import GAP, MARGIN
from canthus_app.widgets.controls import button, column, holder, row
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

        self.folder_button = button("Folder…", self.ask_for_folder)
        self.folder_button.setToolTip("A folder with a sub-folder of photos for each person")
        self.list_button = button("Pair list…", self.ask_for_list)
        self.list_button.setToolTip("A list of pairs in the style of LFW's pairs.txt")
        self._source_name = ElidedLabel("None chosen")
        self._source_name.setAlignment(Qt.AlignmentFlag.AlignRight)
        self._photos_name = ElidedLabel(role="muted")
        self.photos_button = button("Change…", self._ask_for_photos)
        self.photos_button.setFlat(True)
        self.photos_button.setAccessibleName("Choose the photo folder")
        self._photos_row = holder(row(self._photos_name, None, self.photos_button, spacing=0))
        self._photos_row.hide()

        self.matchers = {name: QCheckBox(caption) for name, (caption, _) in MATCHERS.items()}
        ticks = QGridLayout()
        for place, (name, box) in enumerate(self.matchers.items()):
            box.setToolTip(MATCHERS[name][1])
            box.setChecked(True)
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
        form = QFormLayout()
        form.setSpacing(GAP)
        form.addRow("Several faces", self.face)
        form.addRow("False accept rate", self.far)

        self._inputs = holder(
            column(
                column(
                    row(Label("Labelled photos", "muted"), self._source_name),
                    row(self.folder_button, self.list_button),
                    self._photos_row,
                ),
                column(Label("Matchers", "muted"), ticks),
                form,
                spacing=MARGIN + 4,
            )
        )
        self.run_button = button("Run", self.run_requested.emit, primary=True)
        self.progress = JobProgress(job, "Loading the models…")
        self.notice = Notice()
        parts = self._inputs, self.run_button, self.progress, self.notice
        self.body.addLayout(column(*parts, spacing=MARGIN))
        job.busy_changed.connect(self._refresh)
        self._refresh()

    def plan(self) -> Plan | None:
        """None until there are photos and a matcher."""
        matchers = tuple(name for name, box in self.matchers.items() if box.isChecked())
        if not self._source or not matchers:
            return None
        return Plan(self._source, matchers, self._photos, self.face.currentData())

    def choose(self, source: Path) -> None:
        self._source = source
        self._source_name.setText(source.name or str(source))
        self._source_name.setToolTip(plain_tip(str(source)))
        self._photos_row.setVisible(not source.is_dir())
        self._choose_photos(None)

    def ask_for_folder(self) -> None:
        title = "Choose a folder with a sub-folder for each person"
        if name := QFileDialog.getExistingDirectory(self, title, self._start()):
            self.choose(Path(name))

    def ask_for_list(self) -> None:
        kinds = "Pair lists (*.txt *.csv *.tsv);;All files (*)"
        if name := QFileDialog.getOpenFileName(self, "Choose a pair list", self._start(), kinds)[0]:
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

    def _start(self) -> str:
        return str(self._source.parent) if self._source else ""

    def _refresh(self) -> None:
        self._inputs.setEnabled(not self._job.busy)
        ticked = any(box.isChecked() for box in self.matchers.values())
        self.run_button.setText("Run" if ticked else "Tick a matcher to run")
        self.run_button.setEnabled(not self._job.busy and self.plan() is not None)
        self.changed.emit()
