"""Taking the selected person to Search, to Examine, into the case or to the unsolved faces."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from canthus.casework.records import Search
from canthus.face.face import Face
from canthus.media.photo import Photo
from canthus.triaging.people import Person
from canthus.workflows.triage_people import add_to_case, person_photos, record_person
from canthus_app.gallery.keep_unsolved import keep_as_unsolved
from canthus_app.jobs import Job
from canthus_app.triage.names import NameDisclosure
from canthus_app.triage.searching import PeopleSearching
from canthus_app.triage.state import TriageState
from canthus_app.widgets.controls import action
from canthus_app.widgets.text import counted

Faces = list[tuple[Photo, Face]]


class PersonSending(QObject):
    done = Signal(str)  # for whatever does not turn to another workspace

    def __init__(
        self, over: QWidget, state: TriageState, searching: PeopleSearching, names: NameDisclosure
    ) -> None:
        super().__init__(over)
        self._over, self._state, self._searching, self._names = over, state, searching, names
        self._app, self._case_state = state.app, state.app.case_state
        self.job = Job(self)
        self.search = action(self, "Open in &Search", self._search, "S")
        self.examine = action(self, "Open in &Examine", self._examine, "E")
        self.add = action(self, "&Add to the case", self._add, "C")
        self.unsolved = action(self, "Keep as &unsolved…", self._keep_unsolved, "U")
        self.job.failed.connect(state.refused)
        self.job.ended.connect(self._case_state.refresh)
        for signal in (state.replaced, self._case_state.replaced):
            signal.connect(self.job.cancel)
        for signal in (state.selection_changed, state.status_changed, names.changed):
            signal.connect(self._enable)
        self._enable()

    def _enable(self) -> None:
        person, writable = self._state.person, not self._case_state.read_only
        self.search.setEnabled(bool(person))
        for each in (self.examine, self.add):
            each.setEnabled(bool(person) and writable)
        # A hit would name the candidate.
        hidden = bool(person and person.lead and not self._names.shows(person))
        self.unsolved.setEnabled(bool(person and not person.poor and not hidden))

    def _with_faces(self, then: Callable[[Faces], object], most: int | None = None) -> None:
        triage, person, case = self._state.triage, self._state.person, self._case_state.case
        assert triage and person
        self.job.start(partial(person_photos, triage, person, case, person.views[:most]), then)

    def _search(self) -> None:
        self._with_faces(self._app.together_wanted.emit)

    def _keep_unsolved(self) -> None:
        rate = self._state.settings.false_alarm_rate
        self._with_faces(partial(keep_as_unsolved, self._over, self._app, rate=rate))

    def _examine(self) -> None:
        """Beside the photo that is being sought, or else beside the candidate, or else alone."""
        app, triage, person = self._app, self._state.triage, self._state.person
        assert triage and person
        known = [sought] if (sought := self._state.arrangement.sought) else []
        if known or not (person.lead and (gallery := app.gallery)):
            self._with_faces(lambda faces: app.pair_wanted.emit([*faces, *known]), most=1)
            return
        case = self._case_state.case
        settings = self._searching.settings(case)
        self.job.start(
            lambda: record_person(app.engine(), gallery, triage, person, settings, case),
            partial(self._open_candidate, person),
        )

    def _open_candidate(self, person: Person, search: Search) -> None:
        assert person.lead
        self._case_state.refresh()
        ranks = {each.exhibit.subject_id: each.rank for each in search.candidates}
        if rank := ranks.get(person.lead.subject_id):
            self._case_state.candidate_wanted.emit(search.number, rank)
        else:
            self._state.refused.emit(
                f"The open gallery no longer gives that candidate for {person.label}. Search again."
            )

    def _add(self) -> None:
        triage, person = self._state.triage, self._state.person
        assert triage and person
        where = "the case" if self._case_state.path else "the quick search"
        self.job.start(
            partial(add_to_case, self._case_state.case, triage, person),
            lambda numbers: self.done.emit(
                f"{person.label} is in {where}, as {counted(len(numbers), 'probe')}."
            ),
        )
