"""Finding another subject, to merge with or to give a photo to."""

from collections.abc import Callable

import numpy as np
from PySide6.QtWidgets import QWidget

from canthus.gallery.browse import Query, rows_of, select
from canthus.gallery.gallery import Gallery
from canthus_app.gallery.listings import subject_listing
from canthus_app.gallery.subject_filter import find_box
from canthus_app.widgets.cards import Card, CardListing, CardModel
from canthus_app.widgets.controls import column
from canthus_app.widgets.progress import JobProgress
from canthus_app.widgets.prompt import Prompt
from canthus_app.widgets.row_table import CardList
from canthus_app.widgets.text import ElidedLabel, counted


class SubjectChooser(Prompt):
    """Lists everyone but the subject with `other_than` as id, and hands `then` the chosen card."""

    def __init__(
        self,
        gallery: Gallery,
        parent: QWidget,
        title: str,
        other_than: str,
        then: Callable[[Card], object],
    ) -> None:
        super().__init__(parent, title, "Continue")
        self.resize(460, 560)
        self._gallery, self._other_than, self._then = gallery, other_than, then
        self.model = CardModel(self)
        self.text = find_box()
        self.list = CardList("Subjects", self.model, 66)
        self._count = ElidedLabel(role="muted")
        progress = JobProgress(self.model.job, "Reading the subjects…")
        self.body.addLayout(column(self.text, self.list, progress, self._count))
        self.text.setFocus()
        self.list.doubleClicked.connect(self.go_on)
        self.list.selectionModel().currentChanged.connect(self._allow)
        self.text.textChanged.connect(self._find)
        self.model.loaded.connect(self._arrive)
        self.model.failed.connect(self.notice.error)
        self._find("")

    def _find(self, text: str) -> None:
        gallery, other_than = self._gallery, self._other_than

        def make() -> CardListing:
            rows = select(gallery, Query(text))
            return subject_listing(gallery, rows[~np.isin(rows, rows_of(gallery, other_than))])

        self.proceed.setEnabled(False)
        self.model.load(make)

    def _arrive(self) -> None:
        count = self.model.rowCount()
        self._count.setText(counted(count, "subject") if count else "No one else fits.")
        if count == 1:
            self.list.selectRow(0)

    def _allow(self) -> None:
        self.proceed.setEnabled(self.list.currentIndex().isValid())

    def go_on(self) -> None:
        if card := self.model.card(self.list.currentIndex().row()):
            self.accept()
            self._then(card)
