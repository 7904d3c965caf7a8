"""The workspaces. Each is imported and built in steps when first shown.

Only the window's thread may import a module that makes Qt classes. Before Python 3.12, PySide adds
each class to a table that this thread reads with no lock, and that now and then crashes it.
"""

from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from pkgutil import iter_modules

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget

from canthus.progress import Progress, Workflow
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


def _triage() -> type[Workspace]:
    from canthus_app.triage.workspace import TriageWorkspace

    return TriageWorkspace


# Each title, in lower case, is also the name of an icon and of a package.
WORKSPACES = {
    "Search": _search,
    "Gallery": _gallery,
    "Examine": _examine,
    "Case": _case,
    "Validate": _validate,
    "Triage": _triage,
}


def load_workflows(state: AppState) -> Workflow[None]:
    """The slow part of every workspace's imports, for a worker."""
    state.engine()  # the heavy libraries load once, in one thread
    for _ in _importing("canthus.workflows"):
        yield Progress("Loading")


def _importing(package: str) -> Iterator[None]:
    for module in iter_modules(import_module(package).__path__, f"{package}."):
        import_module(module.name)
        yield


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

    def use(self, then: Callable[[Workspace], object] = lambda _: None) -> None:
        """Call `then` with the workspace, as soon as there is one."""
        if self.workspace:
            then(self.workspace)
            return
        self._waiting.append(then)
        self.setCurrentWidget(self._meanwhile)
        if not self._loading.busy:
            imports = partial(load_workflows, self._state)
            self._loading.start(imports, lambda _: self._advance(self._build()))

    def _advance(self, steps: Iterator[None]) -> None:
        """An empty run lies between two steps, so shutting down stops them like any other job."""
        for _ in steps:
            self._loading.start(lambda: None, lambda _: self._advance(steps))
            return

    def _build(self) -> Iterator[None]:
        yield from _importing(f"canthus_app.{self.title.lower()}")
        workspace = WORKSPACES[self.title]()(self._state)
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
