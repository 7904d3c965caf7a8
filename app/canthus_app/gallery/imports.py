"""The Import page: choosing files, and the account of what became of each."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QStackedWidget

from canthus.gallery.hits import new_hits_message
from canthus.media.entry import Entry
from canthus.storage.spreadsheet import write_csv
from canthus.workflows.enrol import EnrolmentRow
from canthus_app.gallery.changes import Changes
from canthus_app.gallery.import_dialog import ImportPlan, short_path
from canthus_app.gallery.import_sources import ImportSources
from canthus_app.gallery.importing import Importing
from canthus_app.state import AppState
from canthus_app.theme import colours
from canthus_app.widgets.cards import Index
from canthus_app.widgets.controls import Segments, action, button, column, holder, row, tool_button
from canthus_app.widgets.empty import EmptyState
from canthus_app.widgets.menu_buttons import menu_button, menu_of
from canthus_app.widgets.notice import Notice
from canthus_app.widgets.panel import Panel
from canthus_app.widgets.progress import JobProgress
from canthus_app.widgets.row_table import RowMessage, RowTable, TextModel
from canthus_app.widgets.saving import ask_to_save
from canthus_app.widgets.text import counted

STATUSES = {
    "enrolled": "Enrolled",
    "duplicate": "Already held",
    "review": "For review",
    "rejected": "Rejected",
}
_ADVICE = (
    "Photos, folders, a CSV or Excel manifest, ANSI/NIST transactions or a video.\n"
    "A sub-folder's name becomes its subject's label, and so does a loose file's."
)


class _Outcomes(TextModel):
    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.ForegroundRole and self.headings[index.column()] == "Outcome":
            tones = colours().text, colours().muted, colours().warning, colours().error
            return QColor(dict(zip(STATUSES.values(), tones))[index.data()])
        return super().data(index, role)


class ImportPage(Panel):
    started = Signal()
    review_asked = Signal()
    hits_asked = Signal()

    def __init__(self, state: AppState, changes: Changes) -> None:
        super().__init__("Import")
        self._state, self._changes = state, changes
        self.importing = Importing(state, self)
        self._counts: Counter[str] = Counter()
        self._taken = 0  # of the rows
        self.sources = ImportSources(self, state)
        self.menu = menu_of(self, self.sources.choices, "&Import")
        self._more = menu_button("Import more", self.menu)
        self.save = tool_button(
            action(self, "Save as CSV…", self._export, icon="export"), with_text=True
        )
        self.buttons = [
            button(each.text().replace("&", ""), each.trigger) for each in self.sources.choices
        ]
        self.buttons[0].setProperty("primary", True)
        self._empty = EmptyState("import", "", "", *self.buttons)
        self.statuses = Segments("Show", "All", *STATUSES.values())
        self.model = _Outcomes(self, _cells, "File", "Subject", "Outcome", "Message")
        self.table = RowTable("What became of each file", self.model)
        for index, width in enumerate((300, 190, 110)):
            self.table.setColumnWidth(index, width)
        self.message = RowMessage(self.table)
        self.resume = button("Resume", self.importing.resume, primary=True)
        self.review = button("Review them", self.review_asked.emit)
        self.hits = button("Show the hits", self.hits_asked.emit)
        self.outcome = Notice(self.hits, self.review, self.resume, closable=False)
        self.notice = Notice()
        self.progress = JobProgress(self.importing.job, "Starting…")
        self._stack = QStackedWidget()
        self._stack.addWidget(self._empty)
        self._stack.addWidget(holder(column(row(self.statuses, None), self.table, self.message)))
        self.header.addWidget(self.save)
        self.header.addWidget(self._more)
        for part in (self.notice, self.outcome, self.progress):
            self.body.addWidget(part)
        self.body.addWidget(self._stack, 1)
        self.sources.planned.connect(self._start)
        self.statuses.currentChanged.connect(self._relist)
        self.importing.grew.connect(self._catch_up)
        self.importing.replaced.connect(self._relist)
        self.importing.job.failed.connect(self.notice.error)
        self.importing.job.busy_changed.connect(self._sum_up)
        self._relist()

    def forget(self) -> None:
        self.notice.clear()
        self.importing.forget()

    def _start(self, plan: ImportPlan) -> None:
        self.statuses.setCurrentIndex(0)
        self.importing.start(plan)
        self.started.emit()

    def _relist(self) -> None:
        self._counts, self._taken = Counter(), 0
        self.model.replace([])
        self._catch_up()

    def _catch_up(self) -> None:
        fresh = self.importing.rows[self._taken :]
        self._taken += len(fresh)
        self._counts.update(each.status for each in fresh)
        wanted = (None, *STATUSES)[self.statuses.currentIndex()]
        self.model.extend([each for each in fresh if wanted in (None, each.status)])
        counts = self._taken, *(self._counts[status] for status in STATUSES)
        for index, (name, count) in enumerate(zip(("All", *STATUSES.values()), counts)):
            self.statuses.setTabText(index, f"{name}  {count:,}")
        self._sum_up()

    def _sum_up(self) -> None:
        busy, writable = self.importing.job.busy, self._changes.allowed
        left = 0 if busy else len(self.importing.remaining)
        begun = bool(self._taken or left or busy)
        self._stack.setCurrentIndex(int(begun))
        for control in (self.save, self._more):
            control.setVisible(begun and not busy)
        for each in self.sources.choices:
            each.setEnabled(writable and not busy)
        for each_button in self.buttons:
            each_button.setVisible(writable)
        if writable:
            self._empty.say("Drop files here, or choose them", _ADVICE)
        else:
            self._empty.say("This gallery is read-only", "Nothing can be imported into it.")
        self.resume.setVisible(left > 0)
        self.review.setVisible(not left and self._counts["review"] > 0)
        self.hits.setVisible(self.importing.hits > 0)
        raised = new_hits_message(self.importing.hits)
        if busy:
            self.notice.clear()
        if left:
            stopped = f"Stopped with {counted(left, 'file')} to go. All below is saved."
            self.outcome.warning(f"{stopped} {raised}".strip())
        else:
            say = self.outcome.warning if self._counts["rejected"] or raised else self.outcome.info
            say("" if busy or not begun else f"{_in_words(self._counts)} {raised}".strip())

    def _export(self) -> None:
        rows, left = list(self.importing.rows), self.importing.remaining
        ask_to_save(
            self, "import.csv", self.notice, lambda path: write_csv(path, _lines(rows, left))
        )


def _lines(rows: Sequence[EnrolmentRow], left: Sequence[Entry]) -> Iterator[Sequence[object]]:
    yield "file", "subject", "subject id", "status", "message"
    for each in rows:
        yield each.file, each.subject, each.subject_id, each.status, each.message
    for entry in left:
        yield str(entry.path), entry.subject, None, "not reached", None


def _cells(each: EnrolmentRow) -> tuple[str, ...]:
    return (
        short_path(each.file) if each.file else "",
        each.subject,
        STATUSES[each.status],
        each.message,
    )


def _in_words(counts: Counter[str]) -> str:
    parts = [f"{counts[key]:,} {name.lower()}" for key, name in STATUSES.items() if counts[key]]
    return f"Done: {', '.join(parts)}."
