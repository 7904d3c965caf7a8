"""The Log page: who changed, searched, viewed or copied what, for everyone or for one person."""

from collections import Counter
from functools import partial
from pathlib import Path

from PySide6.QtGui import QShowEvent

from canthus.gallery import audit
from canthus.gallery.fields import fold
from canthus.gallery.gallery import Gallery
from canthus.gallery.history import HistoryEntry, export_history, history
from canthus.gallery.layout import parse_id
from canthus_app.gallery.audit_trail import AuditTrail
from canthus_app.gallery.subject_filter import find_box
from canthus_app.jobs import Job
from canthus_app.state import AppState
from canthus_app.widgets.controls import Segments, action, button, row, tool_button
from canthus_app.widgets.notice import Notice
from canthus_app.widgets.panel import Panel
from canthus_app.widgets.progress import JobProgress
from canthus_app.widgets.row_table import RowMessage, RowTable, TextModel
from canthus_app.widgets.saving import ask_for_name
from canthus_app.widgets.text import Label, confirm, counted

LATEST = 2000  # entries of each of the two logs
IDS_SHOWN = 2
_LOGS = {"Everything": None, "Looks and copies": "access", "Changes": "changes"}


class LogPage(Panel):
    def __init__(self, state: AppState) -> None:
        super().__init__("Log")
        self._state, self._trail = state, AuditTrail.of(state)
        self._about: str | None = None
        self._entries: list[HistoryEntry] = []
        headings = "Time", "User", "Action", "Ids", "Case or reason, and any copy"
        self.model = TextModel(self, self._cells, *headings)
        self.table = RowTable("The log, newest first", self.model)
        for index, width in enumerate((150, 100, 120, 290)):
            self.table.setColumnWidth(index, width)
        self.logs, self._count = Segments("Show", *_LOGS), Label(role="muted")
        self.finder = find_box("Find a user, a reason or an id")
        self.finder.textChanged.connect(self._find)
        self.everyone = button("Show everyone's", self.clear)
        self.upgrade = button("Upgrade…", self._upgrade)
        self.unlogged, self.notice = Notice(self.upgrade, closable=False), Notice()
        self.save = action(self, "Save as CSV…", self._export, icon="export")
        self.job, self.writing = Job(self), Job(self)
        self.header.addWidget(self.everyone)
        self.header.addWidget(tool_button(self.save, with_text=True))
        for part in (self.unlogged, self.notice):
            self.body.addWidget(part)
        self.body.addLayout(row(self.logs, self.finder, self._count))
        self.body.addWidget(self.table, 1)
        self.body.addWidget(RowMessage(self.table))
        self.body.addWidget(JobProgress(self.job, "Reading the log…"))
        self.logs.currentChanged.connect(self._relist)
        for signal in (self._trail.logged, self.writing.ended):
            signal.connect(self.renew)
        for job in (self.job, self.writing):
            job.failed.connect(self.notice.error)
        self.clear()

    def show_about(self, identifier: str | None, name: str = "") -> None:
        """Only the entries on that subject or unsolved face, or with None, all."""
        self._about = identifier
        self.subtitle.setText("  ·  ".join(filter(None, (name, identifier))))
        self.everyone.setVisible(identifier is not None)
        self._show(([], None))
        self.renew()

    def clear(self) -> None:
        self.job.cancel()
        self.notice.clear()
        self.finder.setText("")
        self.show_about(None)

    def renew(self) -> None:
        """It is read only while it is in sight. Otherwise it lets go of what it has."""
        gallery = self._state.gallery
        if gallery and self.isVisible():
            self.job.start(partial(_read, gallery, self._about), self._show)
        else:
            self._show(([], None))

    def showEvent(self, event: QShowEvent) -> None:
        self.renew()

    def _show(self, read: tuple[list[HistoryEntry], str | None]) -> None:
        self._entries, cause = read
        gallery = self._state.gallery
        self.unlogged.warning(f"Looks are not logged here, because {cause}." if cause else "")
        self.upgrade.setVisible(bool(gallery and not gallery.read_only))
        self._relist()

    def _find(self, text: str) -> None:
        """An id is sought in the whole log, since its subject may have been erased long ago."""
        if parse_id(identifier := text.strip())[0]:
            self.show_about(identifier)
        else:
            self._relist()

    def _relist(self) -> None:
        log = list(_LOGS.values())[self.logs.currentIndex()]
        listed = [entry for entry in reversed(self._entries) if log in (None, entry.log)]
        cut = max(Counter(entry.log for entry in listed).values(), default=0) >= LATEST
        if (sought := fold(self.finder.text())) and not parse_id(sought)[0]:
            said = (f"{each.user} {each.action} {each.purpose_and_copy}" for each in listed)
            listed = [each for each, text in zip(listed, said) if sought in text.casefold()]
        self.model.replace(listed)
        words = counted(len(listed), "entry", "entries")
        self._count.setText(f"{words} of the latest. The CSV file has all." if cut else words)

    def _cells(self, entry: HistoryEntry) -> tuple[str, ...]:
        time = f"{entry.time.astimezone():%Y-%m-%d %H:%M:%S}"
        ids = entry.brief_ids(IDS_SHOWN, self._about)
        return time, entry.user, entry.action, ids, entry.purpose_and_copy

    def _export(self) -> None:
        gallery, about, purpose = self._state.gallery, self._about, self._trail.purpose
        if gallery and (path := ask_for_name(self, Path("log.csv"))):
            self.writing.start(
                lambda: export_history(gallery, path, about, purpose),
                lambda note: self.notice.info(f"Saved as {path}. {note or ''}"),
            )

    def _upgrade(self) -> None:
        detail = "Searches and views are then logged. Canthus 0.2.0 can no longer open the file."
        gallery = self._state.gallery
        if gallery and confirm(self, "Bring the gallery to format 2?", detail, "Upgrade"):
            self.writing.start(
                lambda: audit.upgrade(gallery), lambda _: self._state.gallery_changed.emit()
            )


def _read(gallery: Gallery, about: str | None) -> tuple[list[HistoryEntry], str | None]:
    return list(history(gallery, about, LATEST)), audit.why_unlogged(gallery)
