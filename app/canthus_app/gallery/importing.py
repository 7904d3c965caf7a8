"""An import under way, stopped or done, with its account of every file."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace

from PySide6.QtCore import QObject, QTimer, Signal

from canthus.gallery.gallery import Gallery
from canthus.media.entry import Entry
from canthus.progress import Progress, Workflow
from canthus.workflows.enrol import Enrolled, EnrolmentRow, HitsRaised, enrol
from canthus_app.gallery.import_dialog import ImportPlan
from canthus_app.jobs import Job
from canthus_app.state import AppState

RECOUNT = 3000  # ms between updates of the gallery's totals


@dataclass
class _Account:
    """The worker adds to it itself, since a report is lost if the analyst cancels just then."""

    plan: ImportPlan
    rows: list[EnrolmentRow] = field(default_factory=list)
    done: int = 0  # entries
    hits: int = 0


class Importing(QObject):
    grew = Signal()  # rows were added
    replaced = Signal()

    def __init__(self, state: AppState, parent: QObject) -> None:
        super().__init__(parent)
        self._state = state
        self._account = _Account(ImportPlan((), None))
        self.job = Job(self)
        self.job.progressed.connect(self.grew)
        self.job.ended.connect(self.grew)
        self.job.ended.connect(state.gallery_changed)
        recount = QTimer(self, interval=RECOUNT)
        recount.timeout.connect(state.count)
        self.job.busy_changed.connect(lambda busy: recount.start() if busy else recount.stop())

    @property
    def rows(self) -> Sequence[EnrolmentRow]:
        return self._account.rows

    @property
    def hits(self) -> int:
        """On unsolved faces."""
        return self._account.hits

    @property
    def remaining(self) -> Sequence[Entry]:
        return self._account.plan.entries[self._account.done :]

    def start(self, plan: ImportPlan) -> None:
        self._account = _Account(plan)
        self.resume()
        self.replaced.emit()

    def resume(self) -> None:
        account, gallery = self._account, self._state.gallery
        if gallery:
            self.job.start(lambda: self._enrol(gallery, account))

    def forget(self) -> None:
        """Stop, and drop the account with every name in it."""
        self.job.cancel()
        self._account = _Account(ImportPlan((), None))
        self.replaced.emit()

    def forget_photo(self, photo_id: str) -> None:
        rows = self._account.rows
        for index in [index for index, row in enumerate(rows) if row.photo_id == photo_id]:
            rows[index] = replace(rows[index], file="", subject="", message="Since removed.")
        self.replaced.emit()

    def _enrol(self, gallery: Gallery, account: _Account) -> Workflow[None]:
        plan, before = account.plan, account.done
        workflow = enrol(self._state.engine(), gallery, plan.entries[before:], plan.choice)
        with closing(workflow):
            for progress in workflow:
                if isinstance(progress, Enrolled):
                    account.rows += progress.rows
                    account.done = before + progress.done
                elif isinstance(progress, HitsRaised):
                    account.hits += len(progress.compared.hits)
                yield Progress(progress.message, progress.done, progress.total)  # without names
