"""A card for each person: the best face, how often they appear, and any candidate."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel, QRect, QSize, Qt
from PySide6.QtGui import QColor, QPainter

from canthus.arrays import Integers
from canthus.triaging.people import Person
from canthus_app.theme import colours, font
from canthus_app.triage import wording
from canthus_app.triage.faces_row import draw_tag
from canthus_app.triage.names import NameDisclosure
from canthus_app.triage.overview import TriageOverview
from canthus_app.triage.state import TriageState
from canthus_app.widgets.card_grid import CardGrid
from canthus_app.widgets.cards import Card, CardListing, CardModel, Index
from canthus_app.widgets.pictures import read_image

SIDE = 96
_Select = QItemSelectionModel.SelectionFlag


class PersonCardModel(CardModel):
    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.AccessibleTextRole and (card := self.card(index.row())):
            counts, verdict = card.detail.split("\n", 1)
            return ". ".join((card.title, counts, *card.badges, verdict))
        return super().data(index, role)


class PeopleGrid(CardGrid):
    """A card's one badge is the word on its picture."""

    def __init__(self, state: TriageState, names: NameDisclosure) -> None:
        super().__init__("People", PersonCardModel(state), SIDE)
        self.setSelectionMode(self.SelectionMode.ExtendedSelection)
        self._state, self._names = state, names
        self._following = self._outdated = False
        self._current: Person | None = None
        self.selectionModel().selectionChanged.connect(self._tell)
        self.cards.loaded.connect(self._follow_selection)
        self.cards.job.ended.connect(self._load)
        self.cards.failed.connect(state.refused)
        state.selection_changed.connect(self._follow_selection)
        for signal in (state.overview_changed, names.changed):
            signal.connect(self._renew)
        self._renew()

    @property
    def overview(self) -> TriageOverview | None:
        """The one that the cards show, which can be a moment behind the state's."""
        about: TriageOverview | None = self.cards.listing.about
        return about

    def _renew(self) -> None:
        self._outdated = True
        self._load() if self._state.overview else self.cards.clear()

    def _load(self) -> None:
        if self._outdated and (overview := self._state.overview) and not self.cards.job.busy:
            self._outdated, named = False, self._names.rule()

            def read(rows: Integers) -> list[Card]:
                return [_card(overview, overview.listed[row], named) for row in rows]

            listing = CardListing(np.arange(len(overview.listed)), read, overview)
            self.cards.load(lambda: listing, renew=self.cards.rowCount() > 0)

    def _tell(self) -> None:
        if self._following or not (overview := self.overview):
            return
        ranges = self.selectionModel().selection()
        spans = (ranges.at(place) for place in range(ranges.count()))
        people = [p for each in spans for p in overview.listed[each.top() : each.bottom() + 1]]
        self._following = True
        self._state.show_person(people[0]) if len(people) == 1 else self._state.select(people)
        self._following, self._current = False, self._state.person

    def _follow_selection(self) -> None:
        overview, selected = self.overview, self._state.selected
        if self._following or not overview or overview is not self._state.overview:
            return
        rows = sorted(overview.rows[person] for person in selected if person in overview.rows)
        selection, model = QItemSelection(), self.selectionModel()
        for first, last in _runs(rows):
            selection.select(self.cards.index(first, 0), self.cards.index(last, 0))
        # The analyst may have scrolled away from someone whose card is only being renewed.
        before, self._current = self._current, self._state.person
        same = before and self._current and before.tracks[0] is self._current.tracks[0]
        self._following = True
        self.setAutoScroll(len(rows) == 1 and not same)
        if rows and self.currentIndex().row() not in rows:
            model.setCurrentIndex(self.cards.index(rows[0], 0), _Select.NoUpdate)
        model.select(selection, _Select.ClearAndSelect)
        self.setAutoScroll(True)
        self._following = False

    def _cell(self) -> QSize:
        return super()._cell() + QSize(0, self.fontMetrics().height())

    def _draw_captions(self, painter: QPainter, area: QRect, card: Card) -> None:
        c, side = colours(), area.width()
        counts, verdict = card.detail.split("\n", 1)
        line = QRect(area.left(), area.top() + 1, side, self.fontMetrics().height())
        for text, face, colour in (
            (card.title, font(), c.text),
            (counts, font(0.9), c.muted),
            (verdict, font(0.9, strong=bool(card.badges)), c.warning if card.badges else c.muted),
        ):
            painter.setFont(face)
            painter.setPen(QColor(colour))
            words = " ".join(text.split())
            fitted = painter.fontMetrics().elidedText(words, Qt.TextElideMode.ElideRight, side)
            painter.drawText(line, Qt.AlignmentFlag.AlignVCenter, fitted)
            line.translate(0, line.height())

    def _draw_badges(self, painter: QPainter, square: QRect, names: Iterable[str]) -> None:
        for word in names:
            draw_tag(painter, square, word, warning=True)


def _card(
    overview: TriageOverview, person: Person, named: Callable[[TriageOverview, Person], bool]
) -> Card:
    verdict, badges = wording.STATUSES[person.status], tuple[str, ...]()
    if resemblance := overview.resemblances.get(person):
        verdict = wording.likeness(resemblance)
        badges = ("Like the photo",) * resemblance.above_threshold
    elif lead := person.lead:
        verdict = lead.subject if named(overview, person) else "Name hidden"
        badges = ("Candidate",)
    detail = f"{wording.appearances(person)}\n{verdict}"
    return Card(person, person.label, detail, (read_image(person.thumbnail),), badges)


def _runs(rows: Sequence[int]) -> Iterator[tuple[int, int]]:
    """The first and last of each unbroken run."""
    for _, run in groupby(enumerate(rows), lambda pair: pair[1] - pair[0]):
        members = [row for _, row in run]
        yield members[0], members[-1]
