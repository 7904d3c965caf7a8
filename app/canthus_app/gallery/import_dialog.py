"""Before an import: whose each file will be, and the analyst's choices."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QWidget

from canthus.face.choice import FaceChoice
from canthus.gallery.records import Subject
from canthus.media import table
from canthus.media.entries import for_subject, list_entries
from canthus.media.entry import Entry
from canthus.media.preparation import Preparation, parse_aspect
from canthus.workflows.enrol import with_options
from canthus_app.jobs import Job
from canthus_app.widgets.controls import column, holder, row
from canthus_app.widgets.progress import JobProgress
from canthus_app.widgets.prompt import Prompt, form
from canthus_app.widgets.row_table import RowMessage, RowTable, TextModel
from canthus_app.widgets.text import ElidedLabel, counted

FACE_CHOICES: dict[str, FaceChoice] = {
    "Wait in the review queue": None,
    "Take the largest": "largest",
    "Take the one nearest the centre": "centre",
}
ASPECTS = {
    "As each file states": None,
    "Square": 1.0,
    "Half width (2)": 2.0,
    "Half height (0.5)": 0.5,
}
DATE_ORDERS = {
    "Refuse, unless the column shows the order": None,
    "Day first: 3 April": True,
    "Month first: 4 March": False,
}


@dataclass(frozen=True)
class ImportPlan:
    entries: Sequence[Entry]
    choice: FaceChoice


@dataclass(frozen=True)
class _Preview:
    entries: list[Entry]
    rows: list[Entry]  # problems first, where they are seen
    summary: str


def short_path(path: Path | str) -> str:
    """The file and the folder that it is in, which names its subject."""
    return str(Path(*Path(path).parts[-2:]))


class ImportDialog(Prompt):
    planned = Signal(ImportPlan)

    def __init__(self, parent: QWidget, paths: Sequence[Path], subject: Subject | None) -> None:
        super().__init__(parent, "Import these files?", "Import")
        self.resize(720, 580)
        self._paths, self._subject = paths, subject
        self._entries: list[Entry] = []
        self._found: dict[bool | None, list[Entry]] = {}  # by the order of day and month
        self.model = TextModel(self, _cells, "File", "Subject", "Problem")
        self.table = RowTable("Files to import", self.model)
        self.problem = RowMessage(self.table)
        self.table.setColumnWidth(0, 270)
        self.table.setColumnWidth(1, 170)
        self.summary = ElidedLabel(role="muted")
        self.naming = _combo("Subjects", ("As the folders, files or manifest say", "All are of"))
        self.label = QLineEdit(placeholderText="A name or a reference")
        self.label.setAccessibleName("Label")
        self.source = QLineEdit(placeholderText="Who or what supplied them")
        self.faces = _combo("Several faces", tuple(FACE_CHOICES))
        self.dates = _combo("Order of day and month", tuple(DATE_ORDERS))
        self.aspect = _combo("Pixel aspect", tuple(ASPECTS))
        self.aspect.setEditable(True)
        self.aspect.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.aspect.setToolTip("For squashed photos: a pixel's width over its height, as in 12/11.")
        self.insist = QCheckBox("Also files that were erased or moved")
        self.insist.setToolTip("Without this, importing again undoes no erasure and no move.")
        self._job = Job(self)
        self._lay_out()
        self._job.failed.connect(self.notice.error)
        self.naming.currentIndexChanged.connect(self._name)
        self.dates.currentIndexChanged.connect(self._preview)
        self.aspect.currentTextChanged.connect(self._preview)
        self.insist.toggled.connect(self._preview)
        for edit in (self.label, self.source):
            edit.textChanged.connect(self._preview)
        self._name()

    def _lay_out(self) -> None:
        if self._subject:
            self.naming.setItemText(0, f"{self._subject.label}  ·  {self._subject.id}")
            self.naming.setEnabled(False)
            self.naming.setMinimumWidth(1)
        options = form(
            ("Subject", holder(row(self.naming, self.label))),
            ("&Source", self.source),
            ("Several &faces", self.faces),
            ("Pixel &aspect", self.aspect),
            ("&Dates like 3/4/2024", self.dates),
            ("", self.insist),
        )
        has_manifest = any(path.suffix.lower() in table.SUFFIXES for path in self._paths)
        options.setRowVisible(self.dates, has_manifest)
        progress = JobProgress(self._job, "Listing the files…")
        self.body.addLayout(column(self.summary, progress, self.table, self.problem), 1)
        self.body.addLayout(options)
        self.source.setFocus()

    def _name(self) -> None:
        self.label.setVisible(self.naming.currentIndex() == 1)
        if self.naming.currentIndex() == 1:
            self.label.setFocus()
        self._preview()

    def _preview(self) -> None:
        paths, found, subject = self._paths, self._found, self._subject
        day_first, source = DATE_ORDERS[self.dates.currentText()], self.source.text().strip()
        label = self.label.text().strip() if self.naming.currentIndex() == 1 else None
        insist, typed = self.insist.isChecked(), self.aspect.currentText().strip()

        def work() -> _Preview:
            aspect = ASPECTS.get(typed) if typed in (*ASPECTS, "") else parse_aspect(typed)
            Preparation(aspect=aspect)  # which refuses one that is out of range
            if day_first not in found:
                found[day_first] = list_entries(paths, day_first)
            entries = [_as_asked(each, subject, label, source) for each in found[day_first]]
            return _previewed([with_options(entry, insist, aspect) for entry in entries])

        self.proceed.setEnabled(False)
        self._job.start(work, lambda preview: self._show(preview, complete=label != ""))

    def _show(self, preview: _Preview, *, complete: bool) -> None:
        self._entries = preview.entries
        self.notice.clear()
        self.model.replace(preview.rows)
        if preview.rows and preview.rows[0].problem:
            self.table.selectRow(0)
        self.summary.setText(preview.summary)
        self.proceed.setEnabled(complete and bool(preview.entries))

    def go_on(self) -> None:
        self.accept()
        self.planned.emit(ImportPlan(self._entries, FACE_CHOICES[self.faces.currentText()]))


def _combo(name: str, choices: Sequence[str]) -> QComboBox:
    combo = QComboBox()
    combo.setAccessibleName(name)
    combo.addItems(choices)
    return combo


def _as_asked(entry: Entry, subject: Subject | None, label: str | None, source: str) -> Entry:
    if source and not entry.source:
        entry = replace(entry, source=source)
    if subject:
        return for_subject(entry, subject.label, subject.id)
    return entry if label is None else for_subject(entry, label)


def _cells(entry: Entry) -> tuple[str, str, str]:
    return short_path(entry.path), entry.subject, entry.problem or ""


def _previewed(entries: list[Entry]) -> _Preview:
    rows = sorted(entries, key=lambda entry: not entry.problem)
    usable = [entry for entry in entries if not entry.problem]
    labels = len({entry.subject for entry in usable})
    summary = f"{counted(len(usable), 'file')} under {counted(labels, 'label')}"
    if refused := len(entries) - len(usable):
        summary += f"; {refused:,} cannot be imported"
    return _Preview(entries, rows, summary)
