"""A list of any length, of which only the pages in sight are read, and those in a worker."""

from collections import OrderedDict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QImage

from canthus.arrays import Integers
from canthus_app.jobs import Job
from canthus_app.widgets.text import plain_tip

Index: TypeAlias = QModelIndex | QPersistentModelIndex

PAGE = 32  # cards
PAGES_KEPT = 32
PAGES_QUEUED = 16  # older wishes have scrolled out of sight
PAGES_RENEWED = 4  # read with a renewed listing, so that what is in sight does not blink
ROOT = QModelIndex()


@dataclass(frozen=True)
class Card:
    record: Any
    title: str
    detail: str
    pictures: tuple[QImage, ...]  # one, or two for a pair; a null image where there is none
    badges: tuple[str, ...] = ()  # names of icons


def on_card(
    current: Callable[[], Card | None], do: Callable[[Card], object]
) -> Callable[[], object]:
    """For a button: `do` the card on show, or nothing while that is still being read."""
    return lambda: (card := current()) and do(card)


@dataclass(frozen=True, eq=False)
class CardListing:
    keys: Integers  # in the order shown
    read: Callable[[Integers], Sequence[Card | None]]  # runs in a worker; None for what has gone
    about: Any = None  # whatever else was read with it

    def page(self, number: int) -> Sequence[Card | None]:
        return self.read(self.keys[number * PAGE : (number + 1) * PAGE])

    def position(self, key: int) -> int | None:
        found = np.flatnonzero(self.keys == key)
        return int(found[0]) if len(found) else None


NOTHING = CardListing(np.zeros(0, int), lambda keys: [])


class CardModel(QAbstractTableModel):
    """One row a card. `card` answers at once: with None, until the worker has read its page."""

    loaded = Signal()
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.listing = NOTHING
        self._pages: OrderedDict[int, Sequence[Card | None]] = OrderedDict()
        self._wanted: list[int] = []
        self._reading = -1
        self.job = Job(self)
        self.job.failed.connect(self.failed)
        self._reader = Job(self)
        self._reader.failed.connect(self._unreadable)
        self._reader.ended.connect(self._read_next)

    def load(self, make: Callable[[], CardListing], *, renew: bool = False) -> None:
        """Show the listing that `make` gives in a worker. `renew` says that it is much the same."""
        numbers = list(self._pages)[-PAGES_RENEWED:] if renew else [0]

        def work() -> tuple[CardListing, dict[int, Sequence[Card | None]]]:
            listing = make()
            present = [number for number in numbers if number * PAGE < len(listing.keys)]
            return listing, {number: listing.page(number) for number in present}

        self.job.start(work, lambda result: self._replace(*result))

    def clear(self) -> None:
        self.job.cancel()
        self._replace(NOTHING, {})

    def forget(self) -> None:
        """Drop the pages that were read. Those in sight are then read again."""
        self._reader.cancel()
        self._pages.clear()
        self._wanted, self._reading = [], -1
        self._announce(0, self.rowCount())

    def card(self, position: int) -> Card | None:
        number, offset = divmod(position, PAGE)
        if (page := self._pages.get(number)) is None:
            self._want(number)
            return None
        self._pages.move_to_end(number)
        return page[offset] if offset < len(page) else None

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.listing.keys)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else 1

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            card = self.card(index.row())
            return card.title if card else None
        if role == Qt.ItemDataRole.ToolTipRole and (card := self.card(index.row())):
            return plain_tip(f"{card.title}\n{card.detail}".strip())
        return None

    def _replace(self, listing: CardListing, pages: dict[int, Sequence[Card | None]]) -> None:
        self._reader.cancel()
        self.beginResetModel()
        self.listing, self._pages = listing, OrderedDict(pages)
        self._wanted, self._reading = [], -1
        self.endResetModel()
        self.loaded.emit()

    def _want(self, number: int) -> None:
        if number != self._reading and number not in self._wanted:
            self._wanted = [*self._wanted[1 - PAGES_QUEUED :], number]
            self._read_next()

    def _read_next(self) -> None:
        if self._wanted and not self._reader.busy:
            listing, number = self.listing, self._wanted.pop()
            self._reading = number
            self._reader.start(lambda: listing.page(number), self._keep)

    def _keep(self, page: Sequence[Card | None]) -> None:
        number, self._reading = self._reading, -1
        self._pages[number] = page
        while len(self._pages) > PAGES_KEPT:
            self._pages.popitem(last=False)
        self._announce(number * PAGE, min((number + 1) * PAGE, self.rowCount()))

    def _announce(self, start: int, stop: int) -> None:
        if start < stop:
            self.dataChanged.emit(
                self.index(start, 0), self.index(stop - 1, self.columnCount() - 1)
            )

    def _unreadable(self, problem: str) -> None:
        self._keep([])  # or every repaint would ask for it again
        self.failed.emit(problem)
