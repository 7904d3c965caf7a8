"""Keeping a probe as an unsolved face, from any workspace."""

from collections.abc import Callable, Sequence
from datetime import date

from PySide6.QtWidgets import QLineEdit, QWidget

from canthus.errors import InputError
from canthus.face.face import Face
from canthus.gallery.thumbnail import make_thumbnail
from canthus.media.photo import Photo
from canthus.progress import Workflow
from canthus.workflows.unsolved import RATE, REVIEW_AFTER, Kept, add_unsolved
from canthus_app.gallery.audit_trail import AuditTrail
from canthus_app.gallery.change_dialog import ChangeDialog
from canthus_app.gallery.subject_dialog import DateEdit
from canthus_app.jobs import Job
from canthus_app.state import AppState
from canthus_app.widgets.card_painting import CardTile
from canthus_app.widgets.cards import Card
from canthus_app.widgets.pictures import read_image
from canthus_app.widgets.prompt import form
from canthus_app.widgets.text import Label, counted

PICTURES_SHOWN = 4


def keep_as_unsolved(
    parent: QWidget, state: AppState, faces: Sequence[tuple[Photo, Face]], rate: float = RATE
) -> "KeepUnsolvedDialog | None":
    """Opens the dialog for images of one person, or tells the window why it cannot."""
    if state.gallery is None:
        state.warned.emit("An unsolved face is kept in a gallery. Open or create one first.")
    elif cause := state.gallery.read_only:
        state.warned.emit(f"Nothing can be kept in this gallery, because {cause}.")
    else:
        dialog = KeepUnsolvedDialog(state, parent, faces, rate)
        dialog.open()
        return dialog
    return None


class KeepUnsolvedDialog(ChangeDialog):
    def __init__(
        self, state: AppState, parent: QWidget, faces: Sequence[tuple[Photo, Face]], rate: float
    ) -> None:
        super().__init__(state, parent, "Keep as an unsolved face", "Keep")
        self.setMinimumWidth(520)
        self._faces, self._rate, self.tile = faces, rate, CardTile(height=72)
        self.reference = QLineEdit(AuditTrail.of(state).case_reference)
        self.reference.setPlaceholderText("The case's reference")
        self.review_by = DateEdit(date.today() + REVIEW_AFTER)
        words = (
            "The face is compared with everyone who is or will be enrolled, and with other cases'"
            " unsolved faces. No search lists it. If this person is never enrolled, the chance"
            f" that it ever raises a hit is at most 1 in {1 / rate:,.0f}."
        )
        self._advice = Label(words, "muted", wrap=True)
        self.body.addWidget(self.tile)
        self.body.addLayout(form(("Re&ference", self.reference), ("&Review by", self.review_by)))
        self.body.addWidget(self._advice)
        self.reference.setFocus()
        Job(self).start(lambda: _preview(faces), self.tile.set_card)

    def change(self) -> Callable[[], Workflow[Kept]]:
        state, gallery, faces = self.state, self.gallery, self._faces
        typed = self.reference.text(), self.review_by.date(), self._rate

        def keep() -> Workflow[Kept]:
            kept = yield from add_unsolved(state.engine(), gallery, faces, *typed)
            if kept.face is None:
                raise InputError(kept.message)
            return kept

        return keep

    def finish(self, outcome: Kept) -> None:
        """It stays open to say what came of it, since its owner is not the Gallery workspace."""
        lines = [outcome.message]
        lines += [
            f"{self._faces[n][0].name} was left out. {w}" for n, w in outcome.left_out.items()
        ]
        if outcome.hits:
            lines.append(f"It has raised {counted(len(outcome.hits), 'hit')}: see Gallery > Hits.")
        (self.notice.warning if lines[1:] else self.notice.info)("\n".join(lines))
        self.inputs.setEnabled(False)
        self.proceed.hide()
        self.cancel.setText("Close")
        self.cancel.setFocus()
        self.made.emit(outcome)
        self.state.gallery_changed.emit()


def _preview(faces: Sequence[tuple[Photo, Face]]) -> Card:
    shown = (make_thumbnail(photo.pixels, face) for photo, face in faces[:PICTURES_SHOWN])
    pictures = tuple(map(read_image, shown))
    return Card(None, counted(len(faces), "image"), faces[0][0].name, pictures)
