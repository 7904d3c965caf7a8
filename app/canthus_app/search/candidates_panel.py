"""The result of the search, or why there is none yet."""

from PySide6.QtWidgets import QLineEdit, QStackedWidget, QWidget

from canthus.workflows.search import SearchResult
from canthus_app import gallery_files
from canthus_app.gallery.keep_unsolved import keep_as_unsolved
from canthus_app.search.blinding import Blinding
from canthus_app.search.candidate_list import CandidateList
from canthus_app.search.options import Options
from canthus_app.search.state import SearchState
from canthus_app.widgets.controls import action, button, column, holder, row, tool_button
from canthus_app.widgets.empty import EmptyState
from canthus_app.widgets.notice import Notice
from canthus_app.widgets.panel import Panel
from canthus_app.widgets.progress import JobProgress
from canthus_app.widgets.text import Label, counted


class CandidatesPanel(Panel):
    def __init__(self, search: SearchState) -> None:
        super().__init__("Candidates")
        self._search, app = search, search.app
        self.options, self.list = Options(search), CandidateList(search)
        self.verdict, self._meaning = Label(role="strong"), Label(role="caption", wrap=True)
        self.notice = Notice()
        self.demo_button = button("Open the demo", app.open_demo)
        self._open_button = button("Open a gallery…", lambda: gallery_files.ask_to_open(app, self))
        self.retry = button("Search again", search.rerun)
        self.empty = EmptyState("people", "", "", self._open_button, self.demo_button, self.retry)
        self.reason = QLineEdit(placeholderText="Your reason for searching anyway")
        self.reason.setAccessibleName("Reason for searching anyway")
        self.override = button("Search anyway", self._override)
        self.refusal = EmptyState("warning", "", "")
        self._refused = holder(column(self.refusal, self.reason, self.override))
        self.keep = action(self, "&Keep as unsolved…", self._keep, icon="face")
        self.keep_button = tool_button(self.keep, with_text=True)
        summary = column(row(self.verdict, None, self.keep_button), self._meaning, spacing=1)
        self._listed = holder(column(summary, self.list, spacing=6))
        self.blinding = Blinding(search)
        self.header.addWidget(self.blinding.menu_button)
        self._pages = QStackedWidget()
        for page in (self.empty, self._refused, self.blinding, self._listed):
            self._pages.addWidget(page)
        progress = JobProgress(search.searching, "Searching…")
        self.body.addLayout(column(self.options, self.notice, self._pages, progress))
        self.reason.textChanged.connect(lambda text: self.override.setEnabled(bool(text.strip())))
        self.reason.returnPressed.connect(self.override.click)
        self.override.setEnabled(False)
        search.listing_changed.connect(self._show_listing)
        search.face_changed.connect(self._allow_keeping)
        search.probe_changed.connect(self.reason.clear)
        for signal in (search.probe_changed, search.searching.busy_changed, app.rebuilding.ended):
            signal.connect(self._say_why_empty)
        for job in (search.searching, search.measuring):
            job.failed.connect(self.notice.error)
        self._show_listing()

    def _override(self) -> None:
        self._search.adjust(override=self.reason.text().strip())
        self.reason.clear()

    def _keep(self) -> None:
        faces = [(loaded.photo, marking.face) for loaded, marking in self._search.faces()]
        keep_as_unsolved(self, self._search.app, faces, self._search.settings.false_alarm_rate)

    def _allow_keeping(self) -> None:
        """Not during a blind review, since a hit would tell that there is a candidate."""
        search = self._search
        self.keep.setEnabled(search.face is not None and not search.hidden)
        self.keep_button.setVisible(not (search.listing and search.listing.result.leads))

    def _show_listing(self) -> None:
        listing, reason = self._search.listing, self._search.settings.override
        overridden = [f"Searched although unsuitable. Your reason: {reason}"] if reason else []
        self.notice.warning("\n".join([*overridden, *listing.result.notes]) if listing else "")
        self.subtitle.clear()
        self._allow_keeping()
        self._say_why_empty()
        self._pages.setCurrentWidget(self._page_for(listing.result) if listing else self.empty)

    def _page_for(self, result: SearchResult) -> QWidget:
        if result.status == "unsuitable":
            self.refusal.say("This probe is unsuitable", result.message)
            return self._refused
        if not result.candidates:
            self.empty.say("Nobody was searched", result.message)
            return self.empty
        above = sum(candidate.above_threshold for candidate in result.candidates)
        self.subtitle.setText(f"{counted(result.searched, 'person', 'people')} searched")
        if self._search.hidden:
            self.verdict.clear()
            return self.blinding
        found = f"{counted(above, 'candidate')} above the threshold"
        self.verdict.setText(found if above else "No candidate")
        self._meaning.setText(result.message)
        if result.threshold is None:
            self.verdict.setText("No threshold")
            self._meaning.setText(
                "Too few people were searched to set one, so nobody is put forward."
            )
        return self._listed

    def _say_why_empty(self) -> None:
        search, app = self._search, self._search.app
        stopped = False
        if not app.gallery:
            self.empty.say("No gallery is open", "Open one to search, or try the demo.")
        elif not search.probe:
            self.empty.say("Nothing to search for", "Open a probe, and its candidates appear here.")
        elif not search.face:
            self.empty.say(
                "No face is chosen", "Click a face in the probe, or place one by its eyes."
            )
        elif app.rebuilding.busy:
            self.empty.say(
                "Preparing the gallery", "The search starts once its templates are ready."
            )
        elif search.searching.busy:
            self.empty.say("Searching…", "")
        elif not search.listing:
            self.empty.say("The search did not finish", "")
            stopped = True
        self.retry.setVisible(stopped)
        self._open_button.setVisible(not app.gallery)
        self.demo_button.setVisible(not app.gallery)
