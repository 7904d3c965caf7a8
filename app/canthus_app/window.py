"""The main window: its pages and banners, what is dropped on it, and closing it."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QImage
from PySide6.QtWidgets import QApplication, QStackedWidget, QWidget

from canthus.progress import Workflow
from canthus_app import gallery_files
from canthus_app.case.banner import CaseBanner
from canthus_app.case_commands import SUFFIX, CaseCommands
from canthus_app.frame import WindowFrame
from canthus_app.jobs import Job
from canthus_app.menus import add_menus
from canthus_app.models.offer import ModelsOffer
from canthus_app.protection.commands import ProtectionCommands
from canthus_app.protection.writers_banner import WritersBanner
from canthus_app.state import AppState
from canthus_app.tabs import load_workflows
from canthus_app.theme import GAP
from canthus_app.welcome import Welcome
from canthus_app.widgets.controls import button, column, holder
from canthus_app.widgets.menu_buttons import add_items
from canthus_app.widgets.notice import Notice
from canthus_app.workspace import Workspace


class Window(WindowFrame):
    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self._unfinished_rebuild = Notice(button("Continue", state.rebuild))
        self.cases, self.case_banner = CaseCommands(self), CaseBanner(state.case_state)
        self.welcome = Welcome(state, self.ask_for_probe, self.cases)
        self.protection = ProtectionCommands(self, state, self.notice)
        self.wait_banner = WritersBanner("canthus.waiting")
        self.warming = Job(self)
        self._pages = QStackedWidget()
        self._lay_out()
        self._workspace_menus = add_menus(self, self.cases, self.protection, self.paste)
        self._connect()
        self._follow_tab()
        self.welcome.demo.setFocus()

    def warm_up(self) -> None:
        """Load the engine while the user is still looking round."""
        self.warming.start(self._load, lambda said: self.notice.warning(said) if said else None)

    def open_file(self, path: Path) -> None:
        """A case, or else a gallery."""
        if path.suffix.lower() == SUFFIX:
            self.cases.open(path)
        else:
            self.leaving(lambda: self.state.open_gallery(path))()

    def paste(self) -> None:
        if not self._receive(QApplication.clipboard().mimeData()):
            self.notice.info("The clipboard holds no photo. Copy a picture or a file first.")

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _files(event.mimeData()) or event.mimeData().hasImage():
            event.setDropAction(Qt.DropAction.CopyAction)  # a move would delete the original
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        onto = self.childAt(event.position().toPoint())
        event.setAccepted(self._receive(event.mimeData(), onto))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not (self._may_leave() and self.cases.may_leave()):
            event.ignore()
            return
        self.state.settings.setValue("layout/window", self.saveGeometry())
        self.hide()
        self.state.shut_down()

    def _lay_out(self) -> None:
        for tab in self.tabs:
            self._pages.addWidget(tab)
        self.tabs[0].setCurrentIndex(self.tabs[0].addWidget(self.welcome))
        banners = column(self.header, spacing=0)
        for banner in (
            self.notice,
            self.wait_banner,
            self.case_banner,
            WritersBanner("canthus.replaced"),
            self._unfinished_rebuild,
            ModelsOffer(self.state),
        ):
            banner.setProperty("banner", True)
            banners.addWidget(banner)
        self.top.setLayout(banners)
        layout = column(self.top, self._pages, spacing=0)
        layout.setStretchFactor(self._pages, 1)
        self.setCentralWidget(holder(layout))
        saved = self.state.settings.value("layout/window")
        if not (saved and self.restoreGeometry(saved)):
            room = self.screen().availableSize()
            self.resize(min(room.width(), 1560), min(room.height() - 4 * GAP, 920))

    def _connect(self) -> None:
        state = self.state
        self.header.tabs.currentChanged.connect(self._follow_tab)
        for tab in self.tabs:
            tab.made.connect(self._follow_tab)
        for job in (state.opening, state.rebuilding, state.counting, self.warming):
            job.failed.connect(self.notice.error)
        state.gallery_changed.connect(self.notice.clear)  # it may name someone who is now erased
        state.case_state.refused.connect(self.notice.error)
        state.case_state.replaced.connect(self.notice.clear)
        state.warned.connect(self.notice.warning)
        state.gallery_opened.connect(self._follow_gallery)
        show = self.show_workspace
        state.triage_wanted.connect(lambda paths: show("Triage", lambda w: w.receive_files(paths)))
        state.together_wanted.connect(
            lambda faces: show("Search", lambda w: w.search.open_together(faces))
        )
        state.pair_wanted.connect(lambda faces: show("Examine", lambda w: w.receive_faces(faces)))
        state.rebuilding.busy_changed.connect(self._unfinished_rebuild.clear)
        state.rebuilding.cancelled.connect(self._offer_to_continue)

    def _load(self) -> Workflow[str]:
        engine = self.state.engine()
        yield from load_workflows(self.state)
        from canthus.workflows.warm_up import warm_up

        yield from warm_up(engine)
        return " ".join(engine.problems)

    def _follow_tab(self) -> None:
        tab = self.tabs[self.header.tabs.currentIndex()]
        self._pages.setCurrentWidget(tab)
        if self.state.gallery or tab is not self.tabs[0]:
            tab.use()
        workspace, own = tab.workspace, self._workspace_menus.get(tab.title)
        stack = workspace.undo_stack if workspace else None
        self.undo_group.setActiveStack(stack)  # type: ignore[arg-type]  # Qt takes None too
        if workspace and own and not own.actions():
            add_items(own, workspace.menu_actions())
        for menu in self._workspace_menus.values():  # a hidden menu's shortcuts are off too
            menu.menuAction().setVisible(menu is own and not menu.isEmpty())

    def _follow_gallery(self) -> None:
        gallery, demo = self.state.gallery, self.state.demo
        self.notice.clear()
        name = "Demo" if demo else gallery.path.name if gallery else ""
        self.setWindowTitle(f"{name} – Canthus" if name else "Canthus")
        if gallery:
            self.tabs[self.header.tabs.currentIndex()].use(self._watch_gallery)
        if gallery and not demo:
            self.state.recent.remember(gallery.path)
        if gallery and gallery.read_only:
            unlogged = "Your searches and views cannot be logged in it."
            self.notice.info(f"This gallery is read-only, because {gallery.read_only}. {unlogged}")
        self._follow_tab()

    def _watch_gallery(self, _: object) -> None:
        """Once a workspace has loaded the workflows. Importing them here would stall the window."""
        from canthus_app.gallery.watch import GalleryWatch

        GalleryWatch.of(self.state)

    def _offer_to_continue(self) -> None:
        if self.state.gallery:
            self._unfinished_rebuild.warning("Some photos still lack templates of these models.")

    def _receive(self, data: QMimeData, onto: QWidget | None = None) -> bool:
        paths = _files(data)
        if len(paths) == 1 and paths[0].suffix.lower() in (
            *gallery_files.SUFFIXES,
            SUFFIX,
        ):
            self.open_file(paths[0])
        elif paths:
            self._deliver(lambda workspace: workspace.receive_files(paths, onto))
        elif data.hasImage():
            image = QImage(data.imageData())
            self._deliver(lambda workspace: workspace.receive_picture(image, onto))
        return bool(paths) or data.hasImage()

    def _deliver(self, taken_by: Callable[[Workspace], bool]) -> None:
        """To the workspace in sight, even one that is still loading, or else to Search."""

        def offer(workspace: Workspace) -> None:
            if not taken_by(workspace):
                self.show_workspace("Search", taken_by)

        self.tabs[self.header.tabs.currentIndex()].use(offer)


def _files(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
