"""The triage on screen: running it, keeping it in the case, correcting it, and who is selected."""

import gc
import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from canthus.casework.case import Case
from canthus.errors import InputError
from canthus.progress import Progress
from canthus.triaging.material import Track
from canthus.triaging.people import Person, Triage
from canthus.triaging.saving import save_triage, saved_triage, unfinished_job
from canthus.workflows.search import SearchSettings
from canthus.workflows.triage import TriageProgress, TriageSettings, triage
from canthus_app.delayed_save import DelayedSave
from canthus_app.jobs import Job
from canthus_app.state import AppState
from canthus_app.triage.overview import Arrangement, TriageOverview

LONG_READING = 60  # seconds of work, from which losing it is worth a question
LARGE = 2000  # tracks and files, from which Python's own upkeep of them could stall the window


@dataclass(frozen=True)
class TriagePlan:
    paths: Sequence[Path]
    aspect: float | None = None
    earlier: Triage | None = None  # to which this adds material


class TriageState(QObject):
    """`triage` is the latest. The panels show `overview`, which follows it a moment later."""

    replaced = Signal()  # by another triage, or by none
    read = Signal()  # to the end of the last file
    kept = Signal()  # it has just been put in a case
    status_changed = Signal()
    overview_changed = Signal()
    selection_changed = Signal()
    moment_wanted = Signal(int, float)  # the source, and seconds
    refused = Signal(str)

    def __init__(self, parent: QObject, app: AppState) -> None:
        super().__init__(parent)
        self.app, self._case_state = app, app.case_state
        self.plan: TriagePlan | None = None
        self.unfinished: TriagePlan | None = None  # it was stopped or cut off, and can go on
        self.triage: Triage | None = None
        self.overview: TriageOverview | None = None
        self.arrangement, self.settings = Arrangement(), TriageSettings().search
        self.selected: list[Person] = []
        self.case: Case | None = None  # the one that keeps it, or will once that has a file
        self.corrected = False
        self._began = self._took = 0.0  # of the reading, in seconds
        # People are numbered afresh while files are read, so the selection is held by tracks.
        self._anchors: list[int] = []
        self._had_file = self._outdated = False
        self._unshown = False  # a correction has selected someone, to whom the player has yet to go
        self.reading, self.loading, self.arranging = Job(self), Job(self), Job(self)
        self.saver, self._freeing = DelayedSave(app.case_state), Job(self)
        self.reading.progressed.connect(self._take_snapshot)
        self.reading.ended.connect(self._case_state.refresh)
        self.arranging.ended.connect(self._arrange)
        self.arranging.failed.connect(self._give_up_finding)
        for job in (self.reading, self.loading, self.arranging):
            job.failed.connect(self.refused)
        self.reading.ended.connect(self.status_changed)
        self._case_state.replaced.connect(self._follow_other_case)
        self._case_state.changed.connect(self._follow_case)
        self._follow_other_case()

    @property
    def saved(self) -> bool:
        return bool(self.case and self.case.path)

    @property
    def writable_case(self) -> Case | None:
        return None if self.case is None or self.case.read_only else self.case

    @property
    def editable(self) -> bool:
        return bool(self.triage) and not (self.reading.busy or (self.case and self.case.read_only))

    @property
    def person(self) -> Person | None:
        """The one who alone is selected."""
        return self.selected[0] if len(self.selected) == 1 else None

    def lost_by_closing(self) -> str:
        """A sentence, if that is worth asking about."""
        if self.saved or not (self.corrected or self._took > LONG_READING):
            return ""
        return "The triage has not been kept in a case."

    def lost_by_reading_again(self, keeping_corrections: bool = False) -> str:
        lost = self.corrected and not keeping_corrections
        said = ["Any merges, splits and discards do not carry over."] * lost
        if not self.saved and self._took > LONG_READING:
            said.append("The triage is in no case, so all of it is read again.")
        return " ".join(said)

    def start(self, plan: TriagePlan) -> None:
        app = self.app
        case = None if self._case_state.read_only else self._case_state.case
        settings = TriageSettings(plan.aspect)

        def finish(found: Triage) -> None:
            self.plan, self.unfinished = replace(plan, earlier=None), None
            self.corrected = bool(plan.earlier)
            self.change(found)
            self._take_up_settings(found)
            self.save()  # its case may have been given to it during the reading
            self.read.emit()

        self._begin(plan, case)
        self.unfinished, self._began = plan, time.monotonic()
        self.reading.start(
            lambda: triage(app.engine(), plan.paths, None, case, settings, earlier=plan.earlier),
            finish,
        )
        self.status_changed.emit()

    def close(self) -> None:
        self._begin(None, None)
        self.status_changed.emit()

    def keep_in_case(self) -> None:
        """The open one, which the window first asks a file for if it has none."""
        if not self._case_state.path:
            sources = self.triage.sources if self.triage else ()
            self._case_state.triage_file_wanted.emit({each.sha256 for each in sources})
        if self._case_state.path and not (self.saved or self._case_state.read_only):
            self._keep(self._case_state.case)

    def change(self, changed: Triage, select: Collection[Person] | None = None) -> None:
        self.triage, self._outdated = changed, True
        if select is not None:
            self._anchors = [person.tracks[0].number for person in select]
            self._unshown = True
        self._arrange()

    def save(self) -> None:
        """Once the corrections pause, and in any event before the case is left."""
        self.saver.hold(self, self._write)

    def _write(self) -> None:
        if self.triage and self.saved and (case := self.writable_case):
            self._case_state.write(partial(save_triage, case, self.triage))

    def arrange(self, **changes: Any) -> None:
        """Change fields of the arrangement."""
        self.arrangement, self._outdated = replace(self.arrangement, **changes), True
        self._arrange()

    def select(self, people: Sequence[Person]) -> None:
        self._anchors = [person.tracks[0].number for person in people]
        self._resolve_selection()

    def show_person(self, person: Person) -> None:
        self.select([person])
        self.moment_wanted.emit(person.best.source, person.best.time or 0)

    def show_track(self, track: Track) -> None:
        self.moment_wanted.emit(track.source, track.views[0].time or 0)

    def attempt(self, change: Callable[[Triage], Triage]) -> Triage | None:
        """What a correction would give, or None once the analyst has been told why not."""
        try:
            return change(self.triage) if self.triage and self.editable else None
        except InputError as error:
            self.refused.emit(str(error))
            return None

    def _begin(self, plan: TriagePlan | None, case: Case | None) -> None:
        self.saver.collect()
        for job in (self.reading, self.loading, self.arranging):
            job.cancel()
        self.plan, self.unfinished, self.case, self.corrected = plan, None, case, False
        self._took = 0
        parts = _parts(self.triage) if self.triage else []
        self.triage, self._anchors, self._had_file = None, [], self.saved
        self.arrangement = Arrangement(self.arrangement.order)
        self.replaced.emit()
        self._set_overview(None)
        if len(parts) > LARGE:
            self._freeing.start(partial(_free, parts))

    def _take_snapshot(self, progress: Progress) -> None:
        if isinstance(progress, TriageProgress):
            self.change(progress.triage)
        self._took = time.monotonic() - self._began

    def _take_up_settings(self, found: Triage) -> None:
        """Those who are searched after a correction must be searched as the others were."""
        if search := next((person.search for person in found.people if person.search), None):
            self.settings = SearchSettings(top=self.settings.top, false_alarm_rate=search.rate)

    def _arrange(self) -> None:
        """A run is never replaced, or quick changes could keep every one from finishing."""
        if self._outdated and self.triage and not self.arranging.busy:
            self._outdated, app = False, self.app
            if not self.triage.discarded:
                self.arrangement = replace(self.arrangement, discarded=False)
            wanted = self.triage, self.arrangement, self.settings.false_alarm_rate, self.overview
            self.arranging.start(lambda: TriageOverview(app.engine(), *wanted), self._set_overview)

    def _give_up_finding(self) -> None:
        if self.arrangement.sought:
            self.arrange(sought=None)

    def _set_overview(self, overview: TriageOverview | None) -> None:
        before, self.overview = self.overview, overview
        if overview and len(overview.owners) + len(overview.files) > LARGE:
            gc.freeze()  # a triage has no cycles, and each full collection would walk all of it
        self._resolve_selection(announce=False)
        self.overview_changed.emit()
        self.selection_changed.emit()
        if overview and overview.listed:
            sought = overview.arrangement.sought
            first = not ((before and before.listed) or self.selected)
            if first or (sought and sought is not (before and before.arrangement.sought)):
                self.show_person(overview.listed[0])
            elif self._unshown and overview.triage is self.triage:
                self._unshown = False
                if self.person:
                    self.show_person(self.person)

    def _resolve_selection(self, announce: bool = True) -> None:
        owners = self.overview.owners if self.overview else {}
        selected = list({owners[anchor]: None for anchor in self._anchors if anchor in owners})
        if selected != self.selected:
            self.selected = selected
            if announce:
                self.selection_changed.emit()

    def _follow_case(self) -> None:
        if (case := self.case) and case.path and not self._had_file:
            self.case = None
            self._join(case)
        self.status_changed.emit()

    def _join(self, case: Case) -> None:
        """A quick search has got a file. A triage of another matter must stay out of it."""
        files = {each.picture.file_sha256 for each in case.contents.probes.values()}
        sources = self.triage.sources if self.triage else ()
        if self.plan and (not files or any(each.sha256 in files for each in sources)):
            self._keep(case)

    def _keep(self, case: Case) -> None:
        if not self._had_file:
            self.case, self._had_file = case, True
            self.kept.emit()
            self.status_changed.emit()

    def _follow_other_case(self) -> None:
        """A triage that is in no case stays on screen beside a case that has none of its own."""
        if self.saved or not self._case_state.path:
            self.close()
        self.case, self._had_file = None, False
        if self._case_state.path:
            case = self._case_state.case
            self.loading.start(
                lambda: (saved_triage(case), unfinished_job(case)),
                lambda held: self._reopen(case, *held),
            )

    def _reopen(
        self, case: Case, found: Triage | None, unfinished: tuple[list[Path], float | None] | None
    ) -> None:
        if not (found or unfinished) and case.contents.steps[-1].action == "save":
            self._join(case)  # a part of the quick search has just been saved
        if unfinished:  # it is the later of the two
            self._begin(TriagePlan(*unfinished), case)
            self.unfinished = self.plan
        elif found:
            self._begin(TriagePlan(found.material.paths, found.material.aspect), case)
            self.corrected = True  # for all that is known
            self._take_up_settings(found)
            self.change(found)
        self.status_changed.emit()


def _parts(found: Triage) -> list[object]:
    return [*found.sources, *found.material.tracks, *found.people, *found.discarded]


def _free(parts: list[object]) -> None:
    """One by one, in a worker. Freeing a large triage at once would stall the window."""
    while parts:
        parts.pop()
