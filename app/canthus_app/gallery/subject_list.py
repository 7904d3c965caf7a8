"""The Subjects panel: everyone who fits the filter, as thumbnails or as a table."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QItemSelectionModel, Signal
from PySide6.QtWidgets import QAbstractItemView, QStackedWidget, QWidget

from canthus.arrays import Integers
from canthus.gallery.browse import rows_of, select
from canthus_app.gallery.audit_trail import AuditTrail
from canthus_app.gallery.listings import subject_listing
from canthus_app.gallery.subject_filter import SubjectFilter, filterable
from canthus_app.gallery.subject_table import Selected, SubjectModel, SubjectTable
from canthus_app.state import AppState
from canthus_app.widgets.card_grid import CardGrid
from canthus_app.widgets.cards import CardListing
from canthus_app.widgets.controls import Segments, button
from canthus_app.widgets.empty import EmptyState
from canthus_app.widgets.notice import Notice
from canthus_app.widgets.panel import Panel
from canthus_app.widgets.progress import JobProgress

_Select = QItemSelectionModel.SelectionFlag
_VIEW_SETTING = "gallery/view"


class SubjectList(Panel):
    chosen_changed = Signal()  # also after every renewal, since the chosen may have been edited

    def __init__(self, state: AppState, nobody: QWidget) -> None:
        """`nobody` is shown while the gallery is empty."""
        super().__init__("Subjects")
        self._state, self._nobody = state, nobody
        self._sought: str | None = None
        self._current: int | None = None  # a subject's row in the gallery
        self._cursor = 0  # a position in the list
        self._renewing = False
        self.model = SubjectModel(self)
        self.filter, self.notice = SubjectFilter(state), Notice()
        self.grid = CardGrid("Thumbnails of subjects", self.model, 104)
        self.table = SubjectTable(self.model, self.grid.selectionModel())
        self.layouts = Segments("Show subjects as", "Thumbnails", "Table")
        self.layouts.setCurrentIndex(int(state.settings.value(_VIEW_SETTING) == "Table"))
        self.clear_filter = button("Clear the filter", self.filter.clear)
        self.no_match = EmptyState(
            "search", "No one fits", "Try fewer words or filters.", self.clear_filter
        )
        self._blank = QWidget()
        self._stack = QStackedWidget()
        for page in (self._blank, self.grid, self.table, self.no_match, nobody):
            self._stack.addWidget(page)
        self.header.addWidget(self.layouts)
        for part in (self.filter, self.notice):
            self.body.addWidget(part)
        self.body.addWidget(self._stack, 1)
        progress = JobProgress(self.model.job, "Reading the subjects…")
        progress.cancel_button.hide()  # the list would no longer be what the filter says
        self.body.addWidget(progress)
        for view in (self.grid, self.table):
            view.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.grid.selectionModel().selectionChanged.connect(self._follow_selection)
        self.layouts.currentChanged.connect(self._switch)
        self.table.sort_asked.connect(self.filter.sort_by)
        self.filter.changed.connect(self._requery)
        self.filter.text.returnPressed.connect(lambda: self.view.setFocus())
        self.model.loaded.connect(self._arrive)
        self.model.failed.connect(self.notice.error)

    @property
    def view(self) -> QAbstractItemView:
        return self.table if self.layouts.currentIndex() else self.grid

    def chosen(self) -> Integers:
        """The selected subjects' rows in the gallery."""
        keys, selection = self.model.listing.keys, self.grid.selectionModel().selection()
        runs = [np.s_[part.top() : part.bottom() + 1] for part in selection]  # type: ignore[attr-defined]
        if len(runs) == 1:  # with no copy, since it can be a million
            return keys[runs[0]]
        picked = np.zeros(len(keys), bool)
        for run in runs:
            picked[run] = True
        return keys[picked]

    def renew(self) -> None:
        self._load(renew=True)

    def go_to(self, subject_id: str) -> None:
        """Select that subject, and clear the filter if it hides them."""
        self._sought = subject_id
        self.renew()

    def forget(self) -> None:
        """Drop every name and picture. What was typed to find someone may be their name, too."""
        self.grid.clearSelection()
        self.model.forget()
        self.filter.clear_typed()

    def start_afresh(self) -> None:
        self._sought = self._current = None
        self.filter.clear()
        self.notice.clear()
        self.model.clear()
        self._load(renew=False)

    def _load(self, *, renew: bool) -> None:
        gallery, query, sought = self._state.gallery, self.filter.query, self._sought
        if gallery is None:
            return

        def make() -> CardListing:
            with gallery.reading():
                summary = gallery.summary()
                fields = summary.fields
                where = {
                    name: value for name, value in query.where.items() if name in filterable(fields)
                }
                gone = isinstance(query.sort, str) and query.sort not in fields
                asked = replace(query, where=where, sort=None if gone else query.sort)
                row = next(map(int, rows_of(gallery, sought)), None) if sought else None
                about = Selected(query, summary, row)
                return subject_listing(gallery, select(gallery, asked), about)

        # A renewal that replaces a new query has yet to go back to the top.
        self._renewing = renew and (self._renewing or not self.model.job.busy)
        self.model.load(make, renew=self._renewing)

    def _arrive(self) -> None:
        listing, about = self.model.listing, self.model.listing.about
        sought = about.sought if about else None
        if sought is not None and listing.position(sought) is None and self.filter.narrows:
            self.filter.clear()
            return
        self._sought = None
        if about and not self._renewing:
            AuditTrail.of(self._state).record_lookup(about.query, listing.keys)
        self.notice.clear()  # of a range that has since been put right
        self._show_page()
        scrolled = self.view.verticalScrollBar().value()
        self._select(self._current if sought is None else sought)
        if self._renewing and sought is None:
            self.view.verticalScrollBar().setValue(scrolled)
        if about:
            self.filter.offer(about.summary.fields)

    def _select(self, row: int | None) -> None:
        """Failing that subject, the first of a new list. A renewed one only keeps the cursor."""
        position = None if row is None else self.model.listing.position(row)
        flags = _Select.ClearAndSelect | _Select.Rows
        if position is None:
            position = min(self._cursor, self.model.rowCount() - 1) if self._renewing else 0
            flags = _Select.NoUpdate if self._renewing else flags
        index = self.model.index(position, 0)
        self.grid.selectionModel().setCurrentIndex(index, flags)
        self.view.scrollTo(index)
        if not self.grid.selectionModel().hasSelection():
            self._follow_selection()

    def _requery(self) -> None:
        """A new order starts from its top, while a new filter keeps the selection if it can."""
        about, query = self.model.listing.about, self.filter.query
        if about and (about.query.sort, about.query.descending) != (query.sort, query.descending):
            self._current = None
        self._load(renew=False)

    def _show_page(self) -> None:
        count, loaded = self.model.rowCount(), self.model.listing.about
        narrowed = self.filter.narrows
        empty = self.no_match if narrowed else self._nobody
        self._stack.setCurrentWidget(self.view if count else empty if loaded else self._blank)
        for control in (self.filter, self.layouts):
            control.setVisible(bool(count) or narrowed or not loaded)
        among = f" of {loaded.summary.subjects:,}" if loaded and narrowed else ""
        self.subtitle.setText(f"{count:,}{among}" if count or among else "")

    def _switch(self, index: int) -> None:
        self._state.settings.setValue(_VIEW_SETTING, self.layouts.tabText(index))
        self._show_page()
        self.view.scrollTo(self.view.currentIndex())

    def _follow_selection(self) -> None:
        rows = self.chosen()
        self._current = int(rows[0]) if len(rows) else None
        self._cursor = max(0, self.view.currentIndex().row())
        self.chosen_changed.emit()
