"""Under the panels: the work in hand, the false alarms to expect, and where the triage is kept."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QFrame

from canthus_app.jobs import Job
from canthus_app.theme import MARGIN
from canthus_app.triage import wording
from canthus_app.triage.names import NameDisclosure
from canthus_app.triage.searching import PeopleSearching
from canthus_app.triage.starting import TriageStarting
from canthus_app.triage.state import TriageState
from canthus_app.widgets.choices import RATES
from canthus_app.widgets.controls import button, combo, row
from canthus_app.widgets.progress import JobProgress
from canthus_app.widgets.text import Label, counted


class TriageStatusBar(QFrame):
    def __init__(
        self,
        state: TriageState,
        searching: PeopleSearching,
        starting: TriageStarting,
        names: NameDisclosure,
        *others: Job,
    ) -> None:
        super().__init__()
        self._state, self._searching, self._names = state, searching, names
        self.note = Label(wrap=True)
        self.reading = JobProgress(state.reading, "Starting…")
        self.resume = button("", starting.again.trigger, primary=True)
        self.search = button("", searching.search)
        self.reveal = button("Show the names", names.reveal)
        self.keep = button("", state.keep_in_case)
        self.rate = combo("False alarms per search", RATES, state.settings.false_alarm_rate)
        layout = row(self.note)
        layout.setStretch(0, 1)
        for progress in (self.reading, *(JobProgress(job) for job in (searching.job, *others))):
            progress.setFixedWidth(350)
            layout.addWidget(progress)
        for control in (self.resume, self.search, self.reveal, self.rate, self.keep):
            layout.addWidget(control)
        # Each hides once it is clicked, which would leave the keys to change the rate.
        for each in (self.resume, self.search, self.reveal, self.keep):
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        layout.setContentsMargins(MARGIN, 2, 6, 2)
        self.setLayout(layout)
        self.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 10)
        self.rate.activated.connect(lambda: searching.set_rate(self.rate.currentData()))
        for signal in (
            state.overview_changed,
            state.status_changed,
            state.app.gallery_opened,
            searching.changed,
            names.changed,
        ):
            signal.connect(self._describe)
        self._describe()

    def _describe(self) -> None:
        state, searching, case_state = self._state, self._searching, self._state.app.case_state
        unsearched = state.overview.unsearched if state.overview else 0
        idle = bool(state.app.gallery) and not (state.reading.busy or searching.busy)
        self.note.setText(" ".join(filter(None, self._sentences(idle, unsearched))))
        self.resume.setText("Resume" if state.saved else "Start again")
        self.resume.setVisible(bool(state.unfinished) and not state.reading.busy)
        self.search.setText("Search again" if searching.outdated else "Search them")
        self.search.setVisible(idle and bool(unsearched or searching.outdated))
        self.reveal.setVisible(self._names.hidden)
        self.keep.setText("Keep in this case" if case_state.path else "Keep in a case…")
        self.keep.setVisible(not (state.saved or case_state.read_only))
        rate = state.settings.false_alarm_rate
        self.rate.setVisible(state.app.gallery is not None)
        with QSignalBlocker(self.rate):
            self.rate.setPlaceholderText(f"1 false alarm in {1 / rate:,.0f}")
            self.rate.setCurrentIndex(self.rate.findData(rate))

    def _sentences(self, idle: bool, unsearched: int) -> list[str]:
        state, overview = self._state, self._state.overview
        said = [overview.false_alarm_note] if overview else []
        if state.reading.busy:
            return ["Each person is searched once all is read." if state.app.gallery else ""]
        if state.unfinished:
            said.insert(0, "The triage was stopped before it had read everything.")
        if not state.app.gallery:
            said.append(
                f"Open a gallery to search {wording.people(unsearched)}." * bool(unsearched)
            )
        elif idle and self._searching.outdated:
            said.append("The open gallery is not as it was searched.")
        elif idle and unsearched:
            said.append(f"{counted(unsearched, 'person has', 'people have')} not been searched.")
        return said
