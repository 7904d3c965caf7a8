"""The selected person: their views, any candidate, and what can be done with them."""

from contextlib import suppress
from functools import partial

from PySide6.QtGui import QAction, QImage
from PySide6.QtWidgets import QGridLayout, QPushButton, QStackedWidget

from canthus.errors import InputError
from canthus.gallery.gallery import Gallery
from canthus.matchers.frequency import HEADING, MEANING, frequency
from canthus.triaging.people import Person
from canthus.triaging.views import MOST_VIEWS
from canthus_app.gallery.audit_trail import ViewLog
from canthus_app.jobs import Job
from canthus_app.triage import wording
from canthus_app.triage.corrections import Corrections
from canthus_app.triage.faces_row import FacesRow
from canthus_app.triage.names import NameDisclosure
from canthus_app.triage.person_lists import PersonLists
from canthus_app.triage.sending import PersonSending
from canthus_app.triage.state import TriageState
from canthus_app.triage.thumbnails import thumbnail
from canthus_app.widgets.controls import button, column, holder, row, tool_button
from canthus_app.widgets.empty import EmptyState
from canthus_app.widgets.panel import Panel
from canthus_app.widgets.pictures import read_image
from canthus_app.widgets.progress import JobProgress
from canthus_app.widgets.text import ElidedLabel, Label, plain_tip
from canthus_app.wording import signed

NOBODY, ONE, SEVERAL = range(3)
_MERGE_ADVICE = "Merge them if they are one person. You can undo it."


class PersonPanel(Panel):
    def __init__(
        self,
        state: TriageState,
        corrections: Corrections,
        sending: PersonSending,
        names: NameDisclosure,
    ) -> None:
        super().__init__("Person")
        self._state, self._names = state, names
        self._reference: tuple[str, QImage] | None = None  # the candidate's photo, and its id
        self._fetching, self._view_log = Job(self), ViewLog(self, state.app)
        self.views = FacesRow("The views that are searched", MOST_VIEWS, 72)
        self.views.setToolTip("The best and most varied views, which a search uses together.")
        self.pair = FacesRow("The best view, and the photo that it is like", 2, 132)
        self.verdict, self.meaning = ElidedLabel(role="strong"), Label(role="caption", wrap=True)
        self.meaning.reserve(3)
        self.notes = ElidedLabel(role="warning")
        self.search = _button("Search", sending.search, "Search with these views together")
        self.examine = _button("Examine", sending.examine, "Compare the faces feature by feature")
        self.examine.setProperty("primary", True)
        self.add = _button("Add to the case", sending.add, "Keep these views as probes")
        self.unsolved = _button("Keep unsolved…", sending.unsolved, "Await a later enrolment")
        self.lists = PersonLists(state, corrections)
        self.several = FacesRow("The first two who are selected", 2, 132)
        self.further = FacesRow("The others who are selected", MOST_VIEWS, 72)
        self.merge = _button("Merge", corrections.merge, "Make one person of them")
        self.merge.setProperty("primary", True)
        self.discard_all = _button("Discard", corrections.discard, "Set them aside")
        self.discard = tool_button(corrections.discard, with_text=True)
        self._pages = QStackedWidget()
        self._lay_out(sending)
        self.views.clicked.connect(self._show_view)
        self.pair.clicked.connect(lambda: self._show_view(0))
        for signal in (state.selection_changed, names.changed):
            signal.connect(self._describe)
        for signal in (state.app.gallery_opened, state.app.gallery_changed):
            signal.connect(self._drop_reference)
        corrections.discard.changed.connect(
            lambda: self.discard_all.setText(corrections.discard.iconText())
        )
        self._describe()

    def _lay_out(self, sending: PersonSending) -> None:
        buttons = QGridLayout()
        buttons.setSpacing(6)
        for place, each in enumerate((self.examine, self.search, self.add, self.unsolved)):
            buttons.addWidget(each, *divmod(place, 2))
        verdict = column(self.verdict, self.meaning, self.notes, spacing=1)
        progress = JobProgress(sending.job, "Reading the frames…")
        one = column(column(self.pair, self.views, spacing=6), verdict, buttons, progress)
        one.addWidget(self.lists, 1)
        advice = Label(_MERGE_ADVICE, "muted", wrap=True)
        several = column(
            self.several, self.further, advice, row(self.merge, self.discard_all), None
        )
        hint = "Click a card, a box or a lane. Ctrl and a click selects several, to merge."
        self._pages.addWidget(EmptyState("face", "Nobody is selected", hint))
        for page in (one, several):
            self._pages.addWidget(holder(page))
        self.header.addWidget(self.discard)
        self.body.addWidget(self._pages)

    def _describe(self) -> None:
        selected, person = self._state.selected, self._state.person
        self._fetching.cancel()
        self._pages.setCurrentIndex(min(len(selected), SEVERAL))
        self.discard.setVisible(person is not None)
        several = wording.people(len(selected)) if selected else "Person"
        self.title.setText(person.label if person else several)
        first = selected[: 2 + MOST_VIEWS]
        faces = [thumbnail(each.thumbnail) for each in first]
        self.several.set_pictures(faces, *(each.label for each in first))
        self.further.set_pictures(faces[2:])
        self.further.setVisible(bool(faces[2:]))
        if person:
            self._describe_one(person)
        else:  # an erased subject must not linger on the page that is out of sight
            self.pair.set_pictures(())
            self._say("", "")

    def _describe_one(self, person: Person) -> None:
        overview, best = self._state.overview, thumbnail(person.thumbnail)
        assert overview
        self.views.set_pictures([thumbnail(each.thumbnail) for each in person.views])
        if likeness := overview.resemblances.get(person):
            sought = thumbnail(overview.sought_thumbnail)
            self.pair.set_pictures([best, sought], "Best view", "Your photo")
            caution = "A lead, not an identification." if likeness.above_threshold else ""
            score = f"Score {signed(likeness.score, 3)} against your photo."
            self._say(wording.likeness(likeness), f"{score}\n{likeness.withheld or caution}")
        else:
            self.pair.set_pictures([best, *self._beside(person)], "Best view", "Gallery")
            self._say(*self._verdict(person), *(person.search.notes if person.search else ()))

    def _say(self, verdict: str, meaning: str, *notes: str) -> None:
        self.verdict.setText(verdict)
        self.meaning.setText(meaning)
        self.meaning.setToolTip(plain_tip(MEANING) if HEADING in meaning else "")
        self.notes.setText(" ".join(notes))
        self.notes.setVisible(bool(notes))

    def _verdict(self, person: Person) -> tuple[str, str]:
        lead, search = person.lead, person.search
        if not (lead and search):
            return wording.STATUSES[person.status], person.message if search else person.poor or ""
        if not self._names.shows(person):
            return "A candidate, not named", "Examine opens the list, blind if it is still unseen."
        assert search.threshold is not None
        others = sum(each.above_threshold for each in search.candidates) - 1
        return f"Candidate: {lead.subject}" + (f", and {others} more" if others else ""), (
            f"Score {signed(lead.score, 3)}, threshold {signed(search.threshold, 3)}.\n"
            f"{HEADING}: {frequency(lead.stranger_rate)}.\nA lead, not an identification."
        )

    def _beside(self, person: Person) -> list[QImage | None]:
        lead, gallery = person.lead, self._state.app.gallery
        if not lead:
            return []
        if not (gallery and self._names.shows(person)):
            return [QImage()]
        if self._reference and self._reference[0] == lead.photo_id:
            self._view_log.holds((lead.subject_id, lead.photo_id))
            return [self._reference[1]]
        self._fetching.start(partial(_reference, gallery, lead.photo_id), self._keep_reference)
        return [None]

    def _keep_reference(self, reference: tuple[str, QImage]) -> None:
        self._reference = reference
        self._describe()

    def _drop_reference(self) -> None:
        self._reference = None
        self._describe()

    def _show_view(self, place: int) -> None:
        assert self._state.person
        view = self._state.person.views[place]
        self._state.moment_wanted.emit(view.source, view.time or 0)


def _reference(gallery: Gallery, photo_id: str) -> tuple[str, QImage]:
    """A null image if the open gallery does not have that photo."""
    with suppress(InputError):
        return photo_id, read_image(gallery.thumbnail(photo_id))
    return photo_id, QImage()


def _button(text: str, does: QAction, tip: str) -> QPushButton:
    result = button(text, does.trigger)
    result.setToolTip(f"{tip} ({does.shortcut().toString()})")
    result.setEnabled(does.isEnabled())
    does.enabledChanged.connect(result.setEnabled)
    return result
