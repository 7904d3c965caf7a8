"""Likely duplicates, side by side: one person under two ids, or one photo under two people."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from canthus.arrays import Integers
from canthus.errors import InputError
from canthus.gallery.gallery import Gallery
from canthus.workflows.duplicates import Duplicate, find_duplicates
from canthus_app.gallery.audit_trail import ViewLog
from canthus_app.gallery.changes import Changes
from canthus_app.gallery.listings import card_of, photo_card
from canthus_app.gallery.queue_page import QueuePage
from canthus_app.gallery.stored_photo import PhotoDetails
from canthus_app.jobs import Job
from canthus_app.theme import MARGIN
from canthus_app.widgets.card_painting import CardTile
from canthus_app.widgets.cards import Card, CardListing, on_card
from canthus_app.widgets.controls import action, button, column, row, tool_button
from canthus_app.widgets.empty import EmptyState
from canthus_app.widgets.menu_buttons import menu_of, more_button
from canthus_app.widgets.notice import Notice
from canthus_app.widgets.panel import Panel
from canthus_app.widgets.progress import JobProgress
from canthus_app.widgets.scrolling import scrolling
from canthus_app.widgets.text import Label
from canthus_app.workspace import Workspace

_INVITATION = (
    "Look for likely duplicates",
    "Every photo is compared with every other, to find one person under two ids"
    " or one photo under two people.",
)
_ADVICE = {
    "same_photo": "One file is enrolled for both. Merge them, or remove it from the wrong one.",
    "same_person": "Alike is not the same: compare the faces before you merge.",
}


@dataclass(frozen=True)
class Pair:
    duplicate: Duplicate
    subjects: tuple[Card, ...]
    photos: tuple[Card, ...]


class DuplicateSide(QWidget):
    def __init__(self, page: "DuplicatesPage", changes: Changes) -> None:
        super().__init__()
        self.owner, self.details = CardTile(height=52), PhotoDetails()
        self.photo: Card | None = None
        self.details.view.set_marked(False)
        show = on_card(lambda: self.photo, lambda c: page.subject_asked.emit(c.record.subject_id))
        self.go_to = action(self, "&Show this subject", show)
        remove = on_card(lambda: self.photo, changes.remove_photo)
        self.remove = action(self, "&Remove this photo…", remove)
        more = more_button(menu_of(self, (self.go_to, self.remove), "Subject"))
        facts = scrolling(self.details)
        facts.setFixedHeight(11 * self.fontMetrics().height())  # both photos stay level
        self.setLayout(column(row(self.owner, more), self.details.view, facts))


class DuplicatesPage(QueuePage):
    subject_asked = Signal(str)  # by id

    def __init__(self, workspace: Workspace, changes: Changes) -> None:
        panel, start = Panel("Pair"), button("Find duplicates", self.look, primary=True)
        empty = EmptyState("duplicates", *_INVITATION, start)
        super().__init__(workspace, "Duplicates", empty, panel)
        self._panel, self._empty, self._changes, self.start = panel, empty, changes, start
        self._found: Sequence[Duplicate] | None = None
        self.finding, self.notice = Job(self), Notice()
        self._views = ViewLog(self, self.state)
        self.sides = DuplicateSide(self, changes), DuplicateSide(self, changes)
        self._advice = Label(role="muted", wrap=True)
        self.merge = button("Merge…", self._merge)
        self.aside = button("Set aside", self._set_aside)
        self.aside.setToolTip("Take the pair off this list. The gallery stays as it is.")
        sides = row(*self.sides, spacing=2 * MARGIN)
        footer = row(self._advice, self.aside, self.merge)
        for layout, index in ((sides, 0), (sides, 1), (footer, 0)):
            layout.setStretch(index, 1)
        panel.body.addLayout(sides, 1)
        panel.body.addLayout(footer)
        self.list_panel.header.addWidget(
            tool_button(action(self, "Look again", self.look, icon="reset"))
        )
        self.empty_panel.body.addWidget(self.notice)
        self.empty_panel.body.addWidget(JobProgress(self.finding))
        self.finding.busy_changed.connect(start.setDisabled)
        self.finding.failed.connect(self.notice.error)

    def look(self) -> None:
        if gallery := self.state.gallery:
            self.clear()
            self.empty_panel.setFocus()  # or it would leave the workspace with the disabled button
            self.finding.start(lambda: find_duplicates(self.state.engine(), gallery), self._list)

    def clear(self) -> None:
        self.finding.cancel()
        self._found = None
        self.model.clear()
        self.notice.clear()

    def renew(self) -> None:
        """Drop the pairs that a change has settled, and take up new labels."""
        if self._found is not None:
            self._list(self._found)

    def show_card(self, card: Card | None) -> None:
        gallery, pair = self.state.gallery, card.record if card else None
        self._views.holds(
            [each.record.id for each in (*pair.subjects, *pair.photos)] if pair else ()
        )
        for index, side in enumerate(self.sides):
            side.owner.set_card(pair.subjects[index] if pair else None)
            side.photo = pair.photos[index] if pair else None
            side.remove.setEnabled(self._changes.allowed)
            if gallery and side.photo:
                side.details.show_photo(gallery, side.photo.record)
            else:
                side.details.clear()
        self._panel.subtitle.setText(_why(pair.duplicate) if pair else "")
        self._advice.setText(_ADVICE[pair.duplicate.reason] if pair else "")
        self.merge.setEnabled(pair is not None and self._changes.allowed)
        if self._found is None:
            self._empty.say(*_INVITATION)
        else:
            self._empty.say("No likely duplicates", "Look again after the next import.")

    def _list(self, found: Sequence[Duplicate]) -> None:
        self._found = found
        if gallery := self.state.gallery:
            self.model.load(lambda: _listing(gallery, found), renew=True)

    def arrive(self) -> None:
        if self.model.listing.about is not None:
            self._found = self.model.listing.about
        super().arrive()

    def _merge(self) -> None:
        if self.card:
            self._changes.merge(*self.card.record.subjects)

    def _set_aside(self) -> None:
        if self.card and self._found:
            self._list([each for each in self._found if each is not self.card.record.duplicate])


def _why(duplicate: Duplicate) -> str:
    if duplicate.reason == "same_photo":
        return "The same photo"
    return f"Score {duplicate.score:.1f}"


def _listing(gallery: Gallery, found: Sequence[Duplicate]) -> CardListing:
    standing = list(_standing(gallery, found))

    def read(places: Integers) -> list[Card]:
        return [_card(gallery, standing[place]) for place in places]

    return CardListing(np.arange(len(standing)), read, standing)


def _standing(gallery: Gallery, found: Sequence[Duplicate]) -> Iterator[Duplicate]:
    for duplicate in found:
        with suppress(InputError):  # a photo that was removed
            first, second = gallery.photo(duplicate.first.id), gallery.photo(duplicate.second.id)
            if first.subject_id != second.subject_id:
                yield replace(duplicate, first=first, second=second)


def _card(gallery: Gallery, duplicate: Duplicate) -> Card:
    both = duplicate.first, duplicate.second
    subjects = tuple(card_of(gallery, photo.subject_id) for photo in both)
    photos = tuple(photo_card(gallery, photo) for photo in both)
    title = " / ".join(photo.subject for photo in both)
    pictures = tuple(card.pictures[0] for card in photos)
    return Card(Pair(duplicate, subjects, photos), title, _why(duplicate), pictures)
