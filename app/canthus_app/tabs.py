"""The workspaces. Each is imported in the background, and built in steps when first shown."""

from collections.abc import Callable, Iterator

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget

from canthus_app.jobs import Job
from canthus_app.state import AppState
from canthus_app.widgets.empty import EmptyState
from canthus_app.workspace import Workspace


def _search() -> type[Workspace]:
    from canthus_app.search.workspace import SearchWorkspace

    return SearchWorkspace


def _gallery() -> type[Workspace]:
    from canthus_app.gallery.workspace import GalleryWorkspace

    return GalleryWorkspace


def _examine() -> type[Workspace]:
    from canthus_app.examine.workspace import ExamineWorkspace

    return ExamineWorkspace


def _case() -> type[Workspace]:
    from canthus_app.case.workspace import CaseWorkspace

    return CaseWorkspace


def _validate() -> type[Workspace]:
    from canthus_app.validate.workspace import ValidateWorkspace

    return ValidateWorkspace


# Each title, in lower case, is also the name of an icon.
WORKSPACES = {
    "Search": _search,
    "Gallery": _gallery,
    "Examine": _examine,
    "Case": _case,
    "Validate": _validate,
}


class Tab(QStackedWidget):
    made = Signal()

    def __init__(self, state: AppState, title: str) -> None:
        super().__init__()
        self.title = title
        self.workspace: Workspace | None = None
        self._state = state
        self._waiting: list[Callable[[Workspace], object]] = []
        self._loading = Job(self)
        self._meanwhile = EmptyState(title.lower(), "", "Loading…")
        self.addWidget(self._meanwhile)
        self._loading.failed.connect(self._fail)

    def load(self) -> type[Workspace]:
        """The slow part, for a worker."""
        self._state.engine()  # the heavy libraries load once, in one thread
        return WORKSPACES[self.title]()

    def use(self, then: Callable[[Workspace], object] = lambda _: None) -> None:
        """Call `then` with the workspace, as soon as there is one."""
        if self.workspace:
            then(self.workspace)
            return
        self._waiting.append(then)
        self.setCurrentWidget(self._meanwhile)
        if not self._loading.busy:
            self._loading.start(self.load, self._make)

    def _make(self, kind: type[Workspace]) -> None:
        self._advance(self._build(kind))

    def _advance(self, steps: Iterator[None]) -> None:
        """An empty run lies between two steps, so shutting down stops them like any other job."""
        for _ in steps:
            self._loading.start(lambda: None, lambda _: self._advance(steps))
            return

    def _build(self, kind: type[Workspace]) -> Iterator[None]:
        workspace = kind(self._state)
        workspace.hide()  # or a tab that is out of sight would send it a hide event, still unbuilt
        self.addWidget(workspace)
        yield from workspace.build()
        yield
        self.workspace = workspace
        self.setCurrentWidget(workspace)
        self.made.emit()
        while self._waiting:
            self._waiting.pop(0)(workspace)

    def _fail(self, message: str) -> None:
        self._meanwhile.say(f"{self.title} could not be loaded", message)
