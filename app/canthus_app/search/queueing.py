"""Adding probes to the case."""

from collections import deque
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from canthus.casework.case import Case
from canthus.casework.probes import probe_for
from canthus.errors import InputError
from canthus.media.photo import photo_paths, read_photo
from canthus.progress import Progress, Workflow
from canthus_app.case_state import CaseState
from canthus_app.jobs import Job

MOST_FILES = 200  # at once; a quick search holds them all in memory


class Queueing(QObject):
    queued = Signal(list, list)  # the probes' numbers, and why any file was left out

    def __init__(self, parent: QObject, case_state: CaseState) -> None:
        super().__init__(parent)
        self._case_state = case_state
        self._batches: deque[Sequence[Path]] = deque()
        self.job = Job(self)
        self.job.progressed.connect(case_state.refresh)
        self.job.ended.connect(self._advance)
        case_state.replaced.connect(self._batches.clear)
        case_state.replaced.connect(self.job.cancel)

    def add_files(self, paths: Sequence[Path]) -> None:
        if len(paths) > MOST_FILES:
            refusal = (
                f"At most {MOST_FILES} probes can be queued at once, and these are {len(paths):,}"
                " files. Drop them on Triage to find their people, or on Gallery to enrol them."
            )
            self.queued.emit([], [refusal])
        else:
            self._batches.append(paths)
            self._advance()

    def _advance(self) -> None:
        self._case_state.refresh()
        if self._batches and not self.job.busy:
            case, paths = self._case_state.case, self._batches.popleft()
            self.job.start(lambda: _add_files(case, paths), lambda both: self.queued.emit(*both))


def _add_files(case: Case, paths: Sequence[Path]) -> Workflow[tuple[list[int], list[str]]]:
    numbers, problems = [], []
    for done, path in enumerate(paths):
        for page in photo_paths(path):
            yield Progress("Queueing probes", done, len(paths))
            try:
                known, photo = case.contents.probes, read_photo(page)
                numbers.append(probe_for(case, photo))
            except InputError as error:
                problems.append(str(error))
                continue
            if same := known.get(numbers[-1]):
                problems.append(
                    f"{photo.name} is identical to probe {same.number} ({same.picture.name}),"
                    " so it was not queued again."
                )
    return numbers, problems
