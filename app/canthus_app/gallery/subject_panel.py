"""The selected subject: who they are, their photos, and how long they may be kept."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget

from canthus.arrays import Integers
from canthus.gallery.browse import rows_of, subjects_at
from canthus.gallery.gallery import Gallery
from canthus.gallery.records import Subject
from canthus_app.gallery.audit_trail import ViewLog
from canthus_app.gallery.listings import is_due, photo_listing, subject_card
from canthus_app.gallery.stored_photo import PhotoDetails
from canthus_app.state import AppState
from canthus_app.widgets.card_grid import CardGrid
from canthus_app.widgets.cards import NOTHING, Card, CardListing, CardModel
from canthus_app.widgets.controls import column, holder, row
from canthus_app.widgets.empty import EmptyState
from canthus_app.widgets.facts import Facts
from canthus_app.widgets.notice import Notice
from canthus_app.widgets.panel import Panel
from canthus_app.widgets.scrolling import scrolling
from canthus_app.widgets.text import ElidedLabel, Label, counted


@dataclass(frozen=True)
class _Shown:
    row: int
    card: Card
    namesakes: int


class SubjectPanel(Panel):
    """Its owner adds the buttons: to `header`, `photo_tools`, `no_photo` and `several`."""

    shown_changed = Signal()

    def __init__(self, state: AppState, no_photo: EmptyState, several: EmptyState) -> None:
        super().__init__("Subject")
        self.setMinimumWidth(330)
        self._state, self._several = state, several
        self._row: int | None = None
        self._photo_id: str | None = None
        self.photos, self._views = CardModel(self), ViewLog(self, state)
        self.strip = CardGrid("The subject's photos", self.photos, 48, strip=True)
        self.name = ElidedLabel(role="title")
        self.standing, self.problem = Notice(closable=False), Notice()
        self.fields, self.details = Facts(), PhotoDetails()
        self._field_facts = holder(column(Label("Fields", "strong"), self.fields, spacing=5))
        self._photo_title = ElidedLabel(role="strong")
        self.photo_tools = row(self._photo_title, spacing=2)
        self.photo_tools.setStretch(0, 1)
        self._photo_facts = holder(column(self.photo_tools, self.details, spacing=2))
        self._picture = QStackedWidget()
        self._picture.addWidget(holder(column(self.details.view, self.strip, spacing=2)))
        self._picture.addWidget(no_photo)
        content = column(self.name, self.standing)
        content.addWidget(self._picture, 5)
        content.addWidget(scrolling(self._photo_facts, self._field_facts), 5)
        self._content = holder(content)
        self._nobody = EmptyState("face", "No one is selected", "Pick someone to see their photos.")
        self._stack = QStackedWidget()
        for page in (self._nobody, several, self._content):
            self._stack.addWidget(page)
        self.body.addWidget(self.problem)
        self.body.addWidget(self._stack, 1)
        self.photos.loaded.connect(self._show_subject)
        self.photos.dataChanged.connect(self._show_photo)
        self.photos.failed.connect(self.problem.error)
        self.strip.selectionModel().currentChanged.connect(self._show_photo)

    @property
    def card(self) -> Card | None:
        """The subject's. None while it is being read, so that no click acts on what was."""
        shown: _Shown | None = self.photos.listing.about
        return shown.card if shown and shown.row == self._row and not self.photos.job.busy else None

    @property
    def photo_card(self) -> Card | None:
        position = self.strip.currentIndex().row()
        return self.photos.card(position) if self.card and position >= 0 else None

    def show_rows(self, rows: Integers) -> None:
        gallery = self._state.gallery
        self.problem.clear()
        if gallery and len(rows) == 1:
            row = self._row = int(rows[0])
            self.photos.load(lambda: _read(gallery, row))
            return
        self._row = None
        self.photos.clear()
        if len(rows):
            advice = "They can be merged into one." if len(rows) == 2 else ""
            self._several.say(f"{len(rows):,} subjects are selected", advice)
            self._stack.setCurrentWidget(self._several)

    def renew(self) -> None:
        if self._row is not None:
            self.show_rows(np.array([self._row]))

    def _show_subject(self) -> None:
        shown: _Shown | None = self.photos.listing.about
        subject: Subject | None = shown.card.record if shown else None
        self._stack.setCurrentWidget(self._content if subject else self._nobody)
        self.name.setText(subject.label if subject else "")
        self.subtitle.setText(subject.id if subject else "")
        self.fields.state(_facts(subject) if subject else [])
        self._field_facts.setVisible(bool(self.fields.shown))
        self.standing.warning(_standing(subject, shown.namesakes) if subject and shown else "")
        ids = subject.photo_ids if subject else ()
        self._views.holds((subject.id, *ids) if subject else ())
        self._picture.setCurrentIndex(0 if ids else 1)
        self._photo_facts.setVisible(bool(ids))
        self.strip.setVisible(len(ids) > 1)
        if ids:
            position = ids.index(self._photo_id) if self._photo_id in ids else 0
            self.strip.setCurrentIndex(self.photos.index(position, 0))
        else:
            self.details.clear()
        self.shown_changed.emit()

    def _show_photo(self) -> None:
        gallery, card = self._state.gallery, self.photo_card
        if gallery and card and card.record is not self.details.photo:
            self._photo_id, count = card.record.id, self.photos.rowCount()
            place = f" {self.strip.currentIndex().row() + 1} of {count:,}" if count > 1 else ""
            self._photo_title.setText(f"Photo{place}")
            self.details.show_photo(gallery, card.record)
            self.shown_changed.emit()


def _read(gallery: Gallery, row: int) -> CardListing:
    with gallery.reading():
        (subject,) = subjects_at(gallery, np.array([row]))
        if subject is None:
            return NOTHING
        namesakes = len(rows_of(gallery, subject.label)) - 1
        return photo_listing(
            gallery, subject, _Shown(row, subject_card(gallery, subject), namesakes)
        )


def _facts(subject: Subject) -> list[tuple[str, str]]:
    review = [("Review by", str(subject.review_by))] if subject.review_by else []
    waiting = counted(len(subject.review_ids), "photo")
    return [
        *subject.fields.items(),
        *review,
        *[("In the queue", waiting)] * bool(subject.review_ids),
    ]


def _standing(subject: Subject, namesakes: int) -> str:
    others = counted(namesakes, "other subject has", "other subjects have")
    notes = (
        subject.legal_hold and "On legal hold: nothing of theirs can be erased.",
        is_due(subject) and f"Due for review since {subject.review_by}.",
        namesakes > 0 and f"{others} this label. Go by the id.",
    )
    return "\n".join(note for note in notes if note)
