"""Choosing what goes into a case, from a quick search that has touched several photos."""

from collections.abc import Mapping

from PySide6.QtWidgets import QWidget

from canthus.casework.questioned_photos import QuestionedPhoto
from canthus.casework.records import Digest
from canthus_app.widgets.prompt import Prompt
from canthus_app.widgets.text import Label, counted
from canthus_app.widgets.tick_list import TickList

_ADVICE = (
    "Each ticked photo is saved with its searches, candidates and examinations."
    " The others are discarded, so that no unrelated work gets into the case."
)


class QuestionedPhotosDialog(Prompt):
    def __init__(
        self,
        parent: QWidget,
        questioned_photos: Mapping[Digest, QuestionedPhoto],
        ticked: list[Digest],
        unrecorded: str,
        *,
        none_allowed: bool = False,
    ) -> None:
        """`unrecorded` names what is only on screen. Leaving any photo out clears the screen."""
        super().__init__(parent, "Which photos belong to this case?", "Save…")
        self.setWindowTitle("Save as a case")
        self._photos, self._unrecorded = questioned_photos, unrecorded
        self._none_allowed = none_allowed
        self.chosen: list[Digest] = []
        captions = {
            key: f"{each.name}  (has findings)" if each.judged else each.name
            for key, each in reversed(list(questioned_photos.items()))
        }
        self.photos = TickList("Photos", captions, ticked)
        self.body.addWidget(Label(_ADVICE, "muted", wrap=True))
        self.body.addWidget(self.photos)
        self.photos.changed.connect(self._follow)
        self._follow()

    def go_on(self) -> None:
        self.chosen = self.photos.ticked()
        self.accept()

    def _follow(self) -> None:
        ticked = self.photos.ticked()
        self.proceed.setEnabled(bool(ticked) or self._none_allowed)
        left_out = [each for key, each in self._photos.items() if key not in ticked]
        losses = []
        if judged := sum(each.judged for each in left_out):
            losses.append(f"The findings on {counted(judged, 'unticked photo')} will be lost.")
        if left_out and self._unrecorded:
            losses.append(f"{self._unrecorded} It will be lost unless you record it first.")
        self.notice.warning(" ".join(losses))
