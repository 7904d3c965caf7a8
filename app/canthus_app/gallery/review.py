"""The review queue: photos wait for the analyst to pick, place or confirm a face."""

from dataclasses import replace

import numpy as np

from canthus.arrays import Integers, Pixels
from canthus.gallery.gallery import Gallery
from canthus.gallery.records import ReviewItem
from canthus.workflows.correct import correct, stored_pixels
from canthus_app.gallery.audit_trail import ViewLog
from canthus_app.gallery.changes import Changes
from canthus_app.gallery.listings import card_of, file_name, photo_card
from canthus_app.gallery.queue_page import QueuePage
from canthus_app.jobs import Job
from canthus_app.widgets.card_painting import CardTile
from canthus_app.widgets.cards import Card, CardListing, on_card
from canthus_app.widgets.controls import action, button, row
from canthus_app.widgets.empty import EmptyState
from canthus_app.widgets.face_editor import FaceEditor
from canthus_app.widgets.menu_buttons import menu_of, more_button
from canthus_app.widgets.notice import Notice
from canthus_app.widgets.panel import Panel
from canthus_app.widgets.text import Label
from canthus_app.workspace import Workspace


class ReviewPage(QueuePage):
    def __init__(self, workspace: Workspace, changes: Changes) -> None:
        advice = "A photo waits here if it has several faces, none, or one unlike its subject's."
        panel = Panel("Photo")
        empty = EmptyState("inbox", "Nothing to review", advice)
        super().__init__(workspace, "Review queue", empty, panel)
        self._panel, self._changes = panel, changes
        self._edited: str | None = None  # the id of the photo in the editor
        self.editor, self._views = FaceEditor(self.state), ViewLog(self, self.state)
        self.reason, self.notice = Label(role="muted", wrap=True), Notice()
        self.owner = CardTile(height=88)
        self.enrol = button("Enrol this face", self._enrol, primary=True)
        self.separate = button("Someone new…", on_card(lambda: self.card, changes.separate))
        self.discard = button("Discard…", on_card(lambda: self.card, changes.remove_photo))
        edit = on_card(lambda: self.owner.card, changes.edit_subject)
        self.rename = action(self, "&Edit this subject…", edit)
        give = on_card(lambda: self.card, changes.move_photo)
        self.reassign = action(self, "&Give the photo to another subject…", give)
        self._more = more_button(menu_of(self, (self.rename, self.reassign), "Subject"))
        by_key = action(self, "Enrol this face", self.enrol.click, "Ctrl+Return")
        self.addAction(by_key)
        self.enrol.setToolTip(by_key.toolTip())
        panel.body.addWidget(self.reason)
        panel.body.addWidget(self.editor, 1)
        panel.body.addWidget(self.notice)
        whose = Label("Enrol as", "muted")
        panel.body.addLayout(row(whose, self.owner, self._more))
        panel.body.addLayout(row(None, self.discard, self.separate, self.enrol))
        self._reading, self.saving = Job(self), Job(self)
        for job in (self._reading, self.saving):
            job.failed.connect(self.notice.error)
        for job in (self._reading, self.saving, self.editor.fitting, self.model.job):
            job.busy_changed.connect(self._allow)
        self.editor.face_changed.connect(self._allow)
        self.saving.failed.connect(self.renew)  # the reason for its waiting may have changed
        self.model.failed.connect(self.notice.error)

    def renew(self) -> None:
        if gallery := self.state.gallery:
            self.model.load(lambda: _listing(gallery), renew=True)

    def show_card(self, card: Card | None) -> None:
        gallery, item = self.state.gallery, card.record if card else None
        self._panel.subtitle.setText(file_name(item.origin) if item else "")
        self.reason.setText(item.reason if item else "")
        self._views.holds((item.subject_id, item.id) if item else ())
        if item is None or item.id != self._edited:  # a renewal keeps the analyst's marks
            self._edited = None
            self.editor.clear()
            self.owner.set_card(None)
            self.notice.clear()
        if gallery and item:
            self._read(gallery, item)
        else:
            self._reading.cancel()
        self._allow()

    def _read(self, gallery: Gallery, item: ReviewItem) -> None:
        fresh = item.id != self._edited

        def read() -> tuple[Card, Pixels | None]:
            pixels = stored_pixels(gallery, item.id) if fresh else None
            return card_of(gallery, item.subject_id), pixels

        def show(result: tuple[Card, Pixels | None]) -> None:
            self.owner.set_card(result[0])
            if fresh:
                self._edited = item.id
                self.editor.edit(result[1], item.faces)

        self._reading.start(read, show)

    def _allow(self) -> None:
        open_to_change = self._changes.allowed and self.card is not None and not self.saving.busy
        settled = not (self.editor.fitting.busy or self.model.job.busy)
        self.enrol.setEnabled(open_to_change and settled and self.editor.face is not None)
        for control in (self.discard, self.separate, self._more):
            control.setEnabled(open_to_change)

    def _enrol(self) -> None:
        state, gallery, card, face = self.state, self.state.gallery, self.card, self.editor.face
        assert gallery and card and face and card.record.id == self._edited
        self.notice.clear()
        self.saving.start(
            lambda: correct(state.engine(), gallery, card.record.id, face, [card.record]),
            lambda _: state.gallery_changed.emit(),
        )


def _listing(gallery: Gallery) -> CardListing:
    def read(places: Integers) -> list[Card]:
        with gallery.reading():
            items = gallery.reviews(int(places[0]), len(places)) if len(places) else []
            return [_card(gallery, item) for item in items]

    return CardListing(np.arange(gallery.summary().reviews), read)


def _card(gallery: Gallery, item: ReviewItem) -> Card:
    count = len(item.faces)
    faces = "No face" if not count else "1 face" if count == 1 else f"{count} faces"
    return replace(photo_card(gallery, item), detail=f"{faces}  ·  {item.subject}")
