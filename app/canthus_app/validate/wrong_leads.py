"""The Wrong leads panel: the searches that raised someone else, with both photos."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QWidget

from canthus.arrays import Pixels
from canthus.evaluation.searches import LabelledPhoto, TrialSearch
from canthus.gallery.gallery import Gallery
from canthus.media.photo import read_photo
from canthus.media.preparation import UNPREPARED, Preparation
from canthus.workflows.correct import stored_pixels
from canthus_app.gallery.audit_trail import ViewLog
from canthus_app.jobs import Job
from canthus_app.state import AppState
from canthus_app.widgets.controls import column, holder, row
from canthus_app.widgets.empty import EmptyState
from canthus_app.widgets.panel import Panel
from canthus_app.widgets.photo_view import PhotoView
from canthus_app.widgets.table import TextTable
from canthus_app.widgets.text import ElidedLabel, counted, plain_tip

MOST_LISTED = 500


class _Side(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.view, self.caption = PhotoView(name), ElidedLabel(role="caption")
        self.view.setMinimumSize(60, 60)
        layout = column(self.view, self.caption, spacing=2)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.job = Job(self)
        self.job.failed.connect(self.caption.setText)

    def show_picture(
        self, picture: LabelledPhoto, gallery: Gallery | None, how: Preparation
    ) -> None:
        self.clear()
        self.caption.setText(Path(picture.file).name)
        self.caption.setToolTip(plain_tip(picture.file))
        self.job.start(partial(_read, picture, gallery, how), self.view.set_photo)

    def clear(self) -> None:
        self.job.cancel()
        self.view.set_photo(None)
        self.caption.clear()
        self.caption.setToolTip("")


class WrongLeadsPanel(Panel):
    def __init__(self, state: AppState) -> None:
        super().__init__("Wrong leads")
        self._state, self._preparation = state, UNPREPARED
        self._listed: Sequence[TrialSearch] = ()
        self._views = ViewLog(self, state)
        self.searches = TextTable("Wrong leads", "Searched for", "Raised", "Score", "Kind")
        header = self.searches.header()
        header.setSectionResizeMode(1, header.ResizeMode.Stretch)
        self.sides = _Side("The probe"), _Side("The photo that was raised")
        layout = column()
        layout.addWidget(self.searches, 2)
        layout.addLayout(row(*self.sides), 3)
        self._pages = QStackedWidget()
        self._pages.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._pages.setMinimumHeight(160)
        self._pages.addWidget(EmptyState("validate", "None", "No search raised someone else."))
        self._pages.addWidget(holder(layout))
        self.body.addWidget(self._pages, 1)
        self.searches.currentItemChanged.connect(self._show_photos)

    def show_searches(self, searches: Sequence[TrialSearch], aspect: float | None = None) -> None:
        self.searches.clear()
        self._listed, self._preparation = searches[:MOST_LISTED], Preparation(aspect=aspect)
        for search in self._listed:
            assert search.lead
            names = search.probe.picture.subject, search.lead.picture.subject
            self.searches.add([*names, f"{search.lead.score:.2f}", search.outcome.capitalize()])
        more = f"; the highest {MOST_LISTED} are listed" * (len(searches) > MOST_LISTED)
        self.subtitle.setText(counted(len(searches), "search", "searches") + more)
        self._pages.setCurrentIndex(bool(searches))
        if first := self.searches.topLevelItem(0):
            self.searches.setCurrentItem(first)

    def _show_photos(self) -> None:
        self._views.holds(())
        for side in self.sides:
            side.clear()
        if item := self.searches.currentItem():
            search = self._listed[self.searches.indexOfTopLevelItem(item)]
            assert search.lead
            pictures = search.probe.picture, search.lead.picture
            self._views.holds([x for p in pictures if p.photo_id for x in (p.person, p.photo_id)])
            for side, picture in zip(self.sides, pictures):
                side.show_picture(picture, self._state.gallery, self._preparation)


def _read(picture: LabelledPhoto, gallery: Gallery | None, preparation: Preparation) -> Pixels:
    if gallery and picture.photo_id:
        return stored_pixels(gallery, picture.photo_id)
    return read_photo(Path(picture.file), preparation).pixels
