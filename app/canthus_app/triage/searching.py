"""Searching each person once, and keeping those searches true to the gallery."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from canthus.casework.case import Case
from canthus.progress import Progress
from canthus.triaging.forgetting import erased_photos, without_searches
from canthus.triaging.people import Triage
from canthus.workflows.search import SearchSettings
from canthus.workflows.triage_people import TriageProgress, search_people
from canthus_app.gallery.audit_trail import AuditTrail
from canthus_app.jobs import Job
from canthus_app.triage.state import TriageState


class PeopleSearching(QObject):
    changed = Signal()  # `outdated`, or whether it is at work

    def __init__(self, state: TriageState) -> None:
        super().__init__(state)
        self._state, self._app = state, state.app
        self.job, self._checking = Job(self), Job(self)
        self._due = self._again = self._in_sight = False
        self._needs_sight = False  # no gallery is searched unasked behind the analyst's back
        self.job.progressed.connect(self._take_snapshot)
        self.job.ended.connect(self._wind_up)
        self.job.busy_changed.connect(self.changed)
        self._checking.ended.connect(self._run_if_due)
        self._checking.failed.connect(self._forget_all)
        self.job.failed.connect(state.refused)
        state.replaced.connect(self._stop)
        state.read.connect(self.search)
        state.kept.connect(self._record_in_case)
        self._app.gallery_opened.connect(self._follow_other_gallery)
        self._app.gallery_changed.connect(self._look_for_erased)
        self._app.summary_changed.connect(self.changed)
        self._app.rebuilding.ended.connect(self._run_if_due)

    @property
    def busy(self) -> bool:
        return self.job.busy or bool(self._due and self._app.gallery)

    @property
    def outdated(self) -> bool:
        summary, overview = self._app.summary, self._state.overview
        return bool(summary and overview and overview.searched_in - {summary.log_hash})

    def settings(self, case: Case | None) -> SearchSettings:
        """With what the gallery's log is to say of the search."""
        return self._state.settings.logged(AuditTrail.of(self._app).reason, case)

    def search(self, again: bool = False) -> None:
        """Those who have not been searched as they now are, or `again` everyone."""
        self._pause()
        self._due, self._again, self._needs_sight = True, self._again or again, False
        self._run_if_due()

    def follow_correction(self) -> None:
        triage = self._state.triage
        assert triage
        self._state.save()
        # A search that is at work knows nothing of the correction, so it starts again.
        if self.job.busy or not all(person.search or person.poor for person in triage.people):
            self.search()

    def set_rate(self, rate: float) -> None:
        self._state.settings = replace(self._state.settings, false_alarm_rate=rate)
        self._state.arrange()
        self.search(again=True)

    def set_in_sight(self, in_sight: bool) -> None:
        self._in_sight = in_sight
        self._run_if_due()

    def _pause(self) -> None:
        self._due = self._due or self.job.busy
        self.job.cancel()

    def _stop(self) -> None:
        self.job.cancel()
        self._checking.cancel()
        self._due = self._again = False

    def _run_if_due(self) -> None:
        app, state = self._app, self._state
        gallery, triage, case, again = app.gallery, state.triage, state.writable_case, self._again
        waiting = app.rebuilding.busy or state.reading.busy or self._checking.busy
        if not (self._due and gallery and triage) or waiting:
            return
        if self._needs_sight and not self._in_sight:
            return
        self._due, settings = False, self.settings(state.case)
        state.saver.stop()  # the search saves too, and `_wind_up` follows it
        self.job.start(
            lambda: search_people(app.engine(), gallery, triage, settings, case, again),
            self._finish,
        )

    def _take_snapshot(self, progress: Progress) -> None:
        if isinstance(progress, TriageProgress):
            self._state.change(progress.triage)

    def _finish(self, triage: Triage) -> None:
        self._again = False
        self._state.change(triage)

    def _wind_up(self) -> None:
        """A run that was stopped may have saved an older state on its way out."""
        self._state.save()
        self._app.case_state.refresh()

    def _record_in_case(self) -> None:
        """Searching again gives the case each lead's frames, and the gallery's log the copy."""
        if self._state.triage and not self._state.reading.busy:
            self._state.save()
            self.search(again=True)

    def _follow_other_gallery(self) -> None:
        self._stop()
        if not self._state.saved:  # an erasure in the gallery that was left could not reach them
            self._forget_all()
        self._search_in_sight()

    def _look_for_erased(self) -> None:
        self._pause()
        gallery, triage = self._app.gallery, self._state.triage
        if gallery and triage and not self._state.saved:
            self._checking.start(partial(erased_photos, triage, gallery), self._forget)
        else:
            self._run_if_due()

    def _forget(self, photos: set[str] | None) -> None:
        if (triage := self._state.triage) and photos != set():
            self._state.change(without_searches(triage, photos))
            self._search_in_sight()

    def _forget_all(self) -> None:
        self._forget(None)

    def _search_in_sight(self) -> None:
        if self._state.triage and self._state.triage.complete:
            self._due, self._needs_sight = True, self._needs_sight or not self._due
            self._run_if_due()
        self.changed.emit()
