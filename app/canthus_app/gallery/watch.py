"""What the window says of a gallery unasked: what is due for review, and hits that wait."""

from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from canthus.gallery.gallery import Gallery
from canthus.gallery.hits import UnsolvedCounts, unsolved_counts
from canthus.gallery.retention import Due, due_for_review
from canthus.progress import Workflow
from canthus.workflows.unsolved_hits import Compared, find_hits
from canthus_app.gallery.audit_trail import AuditTrail
from canthus_app.jobs import Job
from canthus_app.state import AppState
from canthus_app.widgets.text import counted


@dataclass(frozen=True)
class Outstanding:
    due: Due
    unsolved: UnsolvedCounts
    compared: Compared


class GalleryWatch(QObject):
    """After every change, it also makes any comparison with the unsolved faces that is left."""

    changed = Signal()

    @classmethod
    def of(cls, state: AppState) -> "GalleryWatch":
        """The one that all workspaces share."""
        return state.findChild(cls) or cls(state)

    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self._state, self.job = state, Job(self)
        self.outstanding: Outstanding | None = None
        self.importing = False  # an import compares its own photos, in larger batches
        self._in_sight = False  # the Gallery workspace, which shows all of this itself
        self._announced = self._on_show = ""
        state.warned.connect(self._note_warning)
        AuditTrail.of(state)  # which must see a case being saved, whichever workspace is in use
        state.gallery_opened.connect(self._start_afresh)
        for signal in (state.gallery_changed, state.rebuilding.ended):
            signal.connect(self._look)
        self.job.failed.connect(state.warned)
        self._look()

    def set_in_sight(self, in_sight: bool) -> None:
        self._in_sight = in_sight
        if in_sight and self._announced and self._announced == self._on_show:
            self._state.warned.emit("")

    def _note_warning(self, warning: str) -> None:
        self._on_show = warning

    def _start_afresh(self) -> None:
        self.job.cancel()
        self.outstanding = None
        self.changed.emit()
        self._look()

    def _look(self) -> None:
        state = self._state
        if gallery := state.gallery:
            compare = not (self.importing or state.rebuilding.busy)
            self.job.start(lambda: self._read(gallery, compare), self._take)

    def _read(self, gallery: Gallery, compare: bool) -> Workflow[Outstanding]:
        compared = (yield from find_hits(self._state.engine(), gallery)) if compare else Compared()
        return Outstanding(due_for_review(gallery), unsolved_counts(gallery), compared)

    def _take(self, now: Outstanding) -> None:
        if now.compared.hits:  # every page must renew first, which clears the window's notice
            self._state.gallery_changed.emit()
            return
        before, self.outstanding = self.outstanding, now
        self.changed.emit()
        hits, news = now.unsolved.open_hits, [] if before else [now.due.message]
        if hits > (before.unsolved.open_hits if before else 0):
            news.append(f"{counted(hits, 'hit')} on unsolved faces to decide.")
        news = [] if self._in_sight or not any(news) else [*news, "See the Gallery workspace."]
        problems = [
            p for p in now.compared.problems if not before or p not in before.compared.problems
        ]
        if words := " ".join(filter(None, news + problems)):
            self._announced = "" if problems else words
            self._state.warned.emit(words)
