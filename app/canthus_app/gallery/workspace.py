"""The Gallery workspace: a sidebar, and one page at a time."""

from collections.abc import Iterator
from pathlib import Path

from PySide6.QtGui import QAction, QHideEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from canthus.gallery.erasure import Erasure, Remains
from canthus_app import gallery_files
from canthus_app.gallery.audit_trail import AuditTrail
from canthus_app.gallery.changes import Changes
from canthus_app.gallery.copies_dialog import CopiesDialog
from canthus_app.gallery.duplicates import DuplicatesPage
from canthus_app.gallery.hits_page import HitsPage
from canthus_app.gallery.import_sources import forget_visited_folders
from canthus_app.gallery.imports import ImportPage
from canthus_app.gallery.log_page import LogPage
from canthus_app.gallery.review import ReviewPage
from canthus_app.gallery.sidebar import Sidebar
from canthus_app.gallery.subjects import SubjectsPage
from canthus_app.gallery.unsolved_page import UnsolvedPage
from canthus_app.gallery.upkeep import Upkeep
from canthus_app.gallery.watch import GalleryWatch
from canthus_app.widgets.cards import Card
from canthus_app.widgets.controls import action, button, column, holder, row
from canthus_app.widgets.empty import EmptyState
from canthus_app.widgets.notice import Notice
from canthus_app.widgets.progress import JobProgress
from canthus_app.workspace import Workspace

PAGES = {
    "Subjects": "people",
    "Import": "import",
    "Review queue": "inbox",
    "Duplicates": "duplicates",
    "Hits": "link",
    "Unsolved faces": "face",
    "Log": "note",
}


class GalleryWorkspace(Workspace):
    def build(self) -> Iterator[None]:
        state = self.state
        self._restored: dict[Path, str] = {}  # what to say once it has opened
        self.notice, self._watch = Notice(), GalleryWatch.of(state)
        self.list_due = button("List the subjects", self._list_due)
        self._due_faces = button("List the unsolved faces", lambda: self.show_page(self.unsolved))
        self.due = Notice(self.list_due, self._due_faces)
        self._due_told = ""
        self.changes, self.upkeep = Changes(self), Upkeep(state, self.notice)
        self.subjects = SubjectsPage(self, self.changes)
        yield
        self.imports = ImportPage(state, self.changes)
        self.review = ReviewPage(self, self.changes)
        self.duplicates = DuplicatesPage(self, self.changes)
        yield
        self.hits, self.unsolved = HitsPage(self, self.changes), UnsolvedPage(self, self.changes)
        yield
        self.log = LogPage(state)
        self.undo_stack = self.review.editor.undo_stack
        upkeep = self.upkeep
        self._tools = upkeep.export, upkeep.back_up, upkeep.restore, upkeep.check
        self.sidebar = Sidebar(PAGES, self._tools)
        self._pages, self._stack = QStackedWidget(), QStackedWidget()
        keys = QKeySequence.StandardKey
        self._find = action(self, "&Find a subject", self._start_finding, keys.Find)
        self._export_listed = action(self, "Export those &listed…", self._ask_to_export_listed)
        self._lay_out()
        queues = self.review, self.duplicates, self.hits, self.unsolved
        for page in (self.subjects, self.imports, *queues, self.log):
            self._pages.addWidget(page)  # which styles all that it holds
            yield
        self._connect()
        self._follow_gallery()

    def menu_actions(self) -> list[QAction | None]:
        subjects = self.subjects
        return [
            *(self.imports.menu.menuAction(), subjects.add, None),
            *(subjects.subject_menu.menuAction(), subjects.photo_menu.menuAction(), None),
            *(self._find, None),
            *(self._export_listed, *self._tools),
        ]

    def receive_files(self, paths: list[Path], onto: QWidget | None = None) -> bool:
        if self.state.gallery is None:
            self.notice.info("Create or open a gallery first, then drop the files again.")
        elif not self.changes.allowed:
            self.notice.info("Nothing can be imported into a read-only gallery.")
        elif not self._importing_already():
            self.imports.sources.offer(paths)
        return True

    def unfinished_work(self) -> str | None:
        if self.imports.importing.job.busy:
            return "An import"
        if self.unsolved.exporting.busy:
            return "An export"
        return self.upkeep.doing if self.upkeep.job.busy else None

    def showEvent(self, event: QShowEvent) -> None:
        GalleryWatch.of(self.state).set_in_sight(True)

    def hideEvent(self, event: QHideEvent) -> None:
        GalleryWatch.of(self.state).set_in_sight(False)

    def show_page(self, page: QWidget) -> None:
        if page is not self._pages.currentWidget():  # or the focus would leave the workspace
            self.sidebar.pages.setFocus()
        self.sidebar.pages.setCurrentRow(self._pages.indexOf(page))

    def _lay_out(self) -> None:
        state = self.state
        closed = EmptyState(
            "gallery",
            "No gallery is open",
            "A gallery is one file that holds the people whom a search can find.",
            button("New gallery…", lambda: gallery_files.ask_to_create(state, self), primary=True),
            button("Open a gallery…", lambda: gallery_files.ask_to_open(state, self)),
            button("Restore a backup…", self.upkeep.restore.trigger),
            button("Try the demo", state.open_demo),
        )
        self._stack.addWidget(closed)
        self._stack.addWidget(holder(row(self.sidebar, self._pages)))
        layout = column(self.notice, self.due, self._stack, JobProgress(self.upkeep.job))
        layout.setStretch(2, 1)
        self.setLayout(layout)

    def _connect(self) -> None:
        state, subjects, changes = self.state, self.subjects, self.changes
        state.gallery_opened.connect(self._follow_gallery)
        state.gallery_changed.connect(self._renew)
        state.summary_changed.connect(self._count)
        self.sidebar.pages.currentRowChanged.connect(self._turn)
        subjects.import_asked.connect(lambda: self.show_page(self.imports))
        subjects.photos_asked.connect(self._ask_for_photos)
        subjects.export_asked.connect(self.upkeep.ask_to_export)
        self.imports.started.connect(lambda: self.show_page(self.imports))
        self.imports.review_asked.connect(lambda: self.show_page(self.review))
        self.imports.importing.job.busy_changed.connect(self._count)
        self.duplicates.subject_asked.connect(self._show_subject)
        self.duplicates.model.loaded.connect(self._count)
        self.upkeep.restored.connect(self._open_restored)
        changes.arose.connect(self._follow_subject)
        changes.erased.connect(self._forget)
        changes.photo_removed.connect(self.imports.importing.forget_photo)
        changes.noted.connect(self._say_what_remains)
        for failed in (changes.failed, self.duplicates.model.failed):
            failed.connect(self.notice.error)
        self._connect_audit_and_unsolved()

    def _connect_audit_and_unsolved(self) -> None:
        trail = AuditTrail.of(self.state)
        self.sidebar.reason.setText(trail.reason)
        self.sidebar.reason.textChanged.connect(trail.state_reason)
        trail.reason_changed.connect(self._show_reason)
        trail.not_logged.connect(self._say_unlogged)
        self._watch.changed.connect(self._count)
        self.imports.hits_asked.connect(lambda: self.show_page(self.hits))
        self.hits.subject_asked.connect(self._show_subject)
        self.subjects.log_asked.connect(self._show_log)
        self.unsolved.log_asked.connect(self._show_log)
        self.changes.unsolved_erased.connect(self._say_what_remains)
        self.changes.unsolved_erased.connect(self.unsolved.clear)

    def _follow_gallery(self) -> None:
        gallery = self.state.gallery
        self.upkeep.job.cancel()
        self.notice.clear()
        if gallery and gallery.path in self._restored:
            self.notice.info(self._restored[gallery.path])
        self._restored = {}
        self._stack.setCurrentIndex(int(gallery is not None))
        self.imports.forget()
        self.duplicates.clear()
        self.review.model.clear()
        for page in (self.hits, self.unsolved, self.log):
            page.clear()
        for queue in (self.review, self.hits, self.unsolved):
            queue.renew()
        self.subjects.list.start_afresh()
        self.show_page(self.subjects)
        self.upkeep.allow()
        for each in (self._find, self._export_listed):
            each.setEnabled(gallery is not None)
        self._count()

    def _renew(self) -> None:
        self.subjects.panel.renew()  # first, since a long list takes seconds
        self.subjects.list.renew()
        for page in (self.review, self.duplicates, self.hits, self.unsolved, self.log):
            page.renew()

    def _forget(self, erasure: Erasure) -> None:
        """Whatever the renewal that follows would leave of an erased subject."""
        stopped = " The unfinished import was dropped." * bool(self.imports.importing.remaining)
        self.imports.forget()
        self.subjects.list.forget()
        self.log.clear()
        self.sidebar.reason.setText(self.sidebar.reason.text())  # so that no undo finds a name
        forget_visited_folders()
        self._say_what_remains(Remains(erasure.message + stopped, erasure.copies))

    def _say_what_remains(self, remains: Remains) -> None:
        self.notice.info(remains.message)
        if remains.copies:
            CopiesDialog(self, remains.copies).open()

    def _show_reason(self, reason: str) -> None:
        if reason != self.sidebar.reason.text():
            self.sidebar.reason.setText(reason)

    def _count(self) -> None:
        summary, importing = self.state.summary, self.imports.importing.job.busy
        subjects, reviews = (summary.subjects, summary.reviews) if summary else (0, 0)
        self._watch.importing, outstanding = importing, self._watch.outstanding
        held = outstanding.unsolved if outstanding else None
        unsolved = (held.open_hits, held.faces) if held else (0, 0)
        duplicates = self.duplicates.model.rowCount()
        for page, count in enumerate((subjects, 0, reviews, duplicates, *unsolved)):
            urgent = self._pages.widget(page) is self.hits
            self.sidebar.annotate(page, f"{count:,}" if count else "", urgent)
        self.sidebar.annotate(self._pages.indexOf(self.imports), "running" if importing else "")
        due = outstanding.due.message if outstanding else ""
        self.list_due.setVisible(bool(outstanding and outstanding.due.subjects))
        self._due_faces.setVisible(bool(outstanding and outstanding.due.unsolved))
        if due != self._due_told:  # once it is dismissed, it returns only when it changes
            self._due_told = due
            self.due.warning(due)

    def _list_due(self) -> None:
        self.show_page(self.subjects)
        self.subjects.list.filter.show_due()

    def _show_log(self, identifier: str, name: str = "") -> None:
        self.log.show_about(identifier, name)
        self.show_page(self.log)

    def _say_unlogged(self, note: str) -> None:
        if not self.notice.text():  # what is there, such as a restore's notes, matters more
            self.notice.info(note.replace("This", "Your views", 1))

    def _turn(self, index: int) -> None:
        self._pages.setCurrentIndex(index)
        self.subjects.allow()
        if self.imports.importing.job.busy and self._pages.currentWidget() is not self.imports:
            self._renew()

    def _importing_already(self) -> bool:
        if busy := self.imports.importing.job.busy:
            self.notice.info("An import is still running. Add these when it is done.")
        return busy

    def _ask_for_photos(self, subject: Card) -> None:
        if not self._importing_already():
            self.imports.sources.ask_for_photos(subject.record)

    def _follow_subject(self, subject_id: str) -> None:
        if self._pages.currentWidget() is not self.duplicates:
            self._show_subject(subject_id)

    def _show_subject(self, subject_id: str) -> None:
        self.show_page(self.subjects)
        self.subjects.list.go_to(subject_id)

    def _start_finding(self) -> None:
        self.show_page(self.subjects)
        self.subjects.list.filter.text.setFocus()
        self.subjects.list.filter.text.selectAll()

    def _ask_to_export_listed(self) -> None:
        self.upkeep.ask_to_export(self.subjects.list.model.listing.keys)

    def _open_restored(self, path: Path, notes: str) -> None:
        words = f"The backup was restored as {path}. {notes}"
        if self.imports.importing.job.busy:
            self.notice.info(f"{words} Open it after the import.")
        else:
            self._restored = {path: words}
            self.state.open_gallery(path)
