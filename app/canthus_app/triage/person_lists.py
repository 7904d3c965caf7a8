"""The selected person's appearances, and who is seen with them."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QStackedWidget, QWidget

from canthus.arrays import Integers
from canthus.triaging.browsing import companions, first_together
from canthus.triaging.people import Person, Triage
from canthus_app.triage import wording
from canthus_app.triage.corrections import Corrections
from canthus_app.triage.state import TriageState
from canthus_app.widgets.cards import Card, CardListing, CardModel
from canthus_app.widgets.controls import Segments, action, button, column, row
from canthus_app.widgets.empty import EmptyState
from canthus_app.widgets.pictures import read_image
from canthus_app.widgets.row_table import CardList
from canthus_app.widgets.text import counted
from canthus_app.wording import span

ROW = 48  # pixels
APPEARANCES, COMPANY = range(2)


class PersonLists(QWidget):
    """Appearances are listed track by track, since a split can part any two tracks."""

    def __init__(self, state: TriageState, corrections: Corrections) -> None:
        super().__init__()
        self._state, self._corrections = state, corrections
        self._person: Person | None = None
        self.pages = Segments("Show", "Appearances", "Seen with")
        self.tracks = CardModel(self)
        self.others = CardModel(self)
        self.appearances = CardList("Appearances", self.tracks, ROW)
        self.appearances.setSelectionMode(CardList.SelectionMode.ExtendedSelection)
        self.company = CardList("Seen with", self.others, ROW)
        self._alone = EmptyState("people", "", "No one shares a frame or a photo with them.")
        self.split = action(self, "Spl&it off the selected appearances", self._split, "P")
        self.split_button = button("Split off", self.split.trigger)
        self.split_button.setToolTip("Make another person of the selected appearances (P)")
        self._stack = QStackedWidget()
        for page in (self.appearances, self.company, self._alone):
            self._stack.addWidget(page)
        self._stack.setMinimumHeight(ROW)
        self.setLayout(column(row(self.pages, None, self.split_button), self._stack, spacing=4))
        self.appearances.selectionModel().selectionChanged.connect(self._enable)
        self.appearances.selectionModel().currentRowChanged.connect(self._show_track)
        self.appearances.clicked.connect(self._show_track)
        self.company.clicked.connect(self._show_meeting)
        self.company.activated.connect(self._turn_to_companion)
        for signal in (self.pages.currentChanged, self.tracks.loaded, self.others.loaded):
            signal.connect(self._enable)
        state.status_changed.connect(self._enable)
        state.selection_changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        before, person, overview = self._person, self._state.person, self._state.overview
        self._person = person
        same = before and person and before.tracks[0].number == person.tracks[0].number
        if not same:
            self.tracks.clear()
            self.others.clear()
        if person and overview:
            triage = overview.triage
            if not (before and before.tracks is person.tracks):
                self.tracks.load(
                    lambda: _tracks(triage, person), renew=bool(same and self.tracks.rowCount())
                )
            self.others.load(
                lambda: _company(triage, person), renew=bool(same and self.others.rowCount())
            )

    def _chosen(self) -> Sequence[int]:
        """The places of the selected tracks."""
        ranges = self.appearances.selectionModel().selection()
        spans = (ranges.at(place) for place in range(ranges.count()))
        return [place for each in spans for place in range(each.top(), each.bottom() + 1)]

    def _enable(self) -> None:
        page, count = self.pages.currentIndex(), self.tracks.rowCount()
        alone = page == COMPANY and not (self.others.rowCount() or self.others.job.busy)
        self._stack.setCurrentWidget(self._alone) if alone else self._stack.setCurrentIndex(page)
        shown = self._state.overview
        editable = self._state.editable and not (shown and shown.arrangement.discarded)
        for control in (self.split, self.split_button):
            control.setEnabled(editable and 0 < len(self._chosen()) < count)
        self.split_button.setVisible(page == APPEARANCES and count > 1)

    def _split(self) -> None:
        person: Person = self.tracks.listing.about
        self._corrections.split(person, {person.tracks[place].number for place in self._chosen()})

    def _show_track(self, index: QModelIndex) -> None:
        if index.isValid() and self.appearances.selectionModel().hasSelection():
            self._state.show_track(self.tracks.listing.about.tracks[index.row()])

    def _show_meeting(self, index: QModelIndex) -> None:
        if (card := self.others.card(index.row())) and self._person:
            self._state.moment_wanted.emit(*first_together(self._person, card.record))

    def _turn_to_companion(self, index: QModelIndex) -> None:
        if card := self.others.card(index.row()):
            self._state.select([card.record])


def _tracks(triage: Triage, person: Person) -> CardListing:
    def card(place: int) -> Card:
        track = person.tracks[place]
        source, picture = triage.sources[track.source], read_image(track.views[0].thumbnail)
        if times := span(track.start, track.end):
            return Card(track, times, source.name, (picture,))
        return Card(track, source.name, source.file.parent.name, (picture,))

    return CardListing(np.arange(len(person.tracks)), lambda rows: list(map(card, rows)), person)


def _company(triage: Triage, person: Person) -> CardListing:
    found = companions(triage, person.number)

    def read(rows: Integers) -> list[Card]:
        return [
            Card(
                each.person,
                each.person.label,
                f"Together {counted(each.together, 'time')}{wording.lasting(each.seconds)}",
                (read_image(each.person.thumbnail),),
            )
            for each in (found[place] for place in rows)
        ]

    return CardListing(np.arange(len(found)), read)
