"""Choosing which originals to write out, and where."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QFileDialog, QWidget

from canthus.casework.disclosure import Disclosure, ReportOptions
from canthus.casework.extraction import CHECKSUMS, extract
from canthus_app.case.probe_list import ProbeList
from canthus_app.case_state import CaseState
from canthus_app.jobs import Job
from canthus_app.widgets.progress import JobProgress
from canthus_app.widgets.prompt import Prompt
from canthus_app.widgets.text import Label, counted

_WHAT = (
    "The questioned photos, and those of the people whom a report would name, are written byte for"
    f" byte into a new folder. The file {CHECKSUMS} lists their hashes. They are not encrypted."
)
_ENDS_BLINDNESS = "A list that is still hidden will count as seen, so its review cannot be blind."


class ExtractDialog(Prompt):
    written = Signal(Path, str)  # the folder, and a sentence on what it holds

    def __init__(self, case_state: CaseState, parent: QWidget) -> None:
        super().__init__(parent, "Extract the originals", "Extract…")
        self.setWindowTitle("Originals")
        self._case = case_state.case
        self.probes = ProbeList(self._case.contents)
        self.name_others = QCheckBox("Include the other candidates too")
        self.count, self.job = Label(role="muted"), Job(self)
        parts = Label(_WHAT, wrap=True), self.probes, self.name_others, self.count
        for part in (*parts, JobProgress(self.job)):
            self.body.addWidget(part)
        self.probes.setVisible(self.probes.offers_choice)
        self.job.failed.connect(self.notice.error)
        self.job.busy_changed.connect(self._enable)
        self.job.ended.connect(case_state.refresh)
        self.probes.changed.connect(self._follow)
        self.name_others.toggled.connect(self._follow)
        self._follow()

    def options(self) -> ReportOptions:
        return ReportOptions(self.probes.numbers(), self.name_others.isChecked())

    def go_on(self) -> None:
        case, options = self._case, self.options()
        assert case.path
        dialog = QFileDialog(self, "Name a new folder")
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)  # `extract` replaces nothing
        dialog.selectFile(str(case.path.with_name(f"{case.path.stem}-originals")))
        if dialog.exec():
            folder = Path(dialog.selectedFiles()[0])
            self.job.start(
                lambda: extract(case, folder, options),
                lambda files: self._finish(folder, len(files)),
            )

    def _enable(self) -> None:
        self.proceed.setEnabled(not self.job.busy and self.options().probes != [])

    def _follow(self) -> None:
        """The count is left out for a hidden list, since it would tell how many passed."""
        disclosure = Disclosure(self._case.contents, self.options())
        hidden = any(disclosure.contents.list_hidden(each.number) for each in disclosure.searches)
        self.count.setText("" if hidden else counted(len(disclosure.photos()), "photo"))
        self.notice.warning(_ENDS_BLINDNESS if hidden else "")
        self._enable()

    def _finish(self, folder: Path, files: int) -> None:
        self.accept()
        self.written.emit(folder, f"Saved {counted(files, 'original')} in {folder.name}")
