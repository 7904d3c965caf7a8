"""The Subjects page: the list, the selected subject, and what can be done to them."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from canthus_app.gallery.changes import Changes
from canthus_app.gallery.subject_list import SubjectList
from canthus_app.gallery.subject_panel import SubjectPanel
from canthus_app.widgets.cards import Card, on_card
from canthus_app.widgets.controls import action, button, column, tool_button
from canthus_app.widgets.empty import EmptyState
from canthus_app.widgets.menu_buttons import menu_of, more_button
from canthus_app.workspace import Workspace


class SubjectsPage(QWidget):
    import_asked = Signal()
    photos_asked = Signal(Card)  # for that subject
    log_asked = Signal(str, str)  # on the subject with that id and label
    export_asked = Signal(object)  # of those rows

    def __init__(self, workspace: Workspace, changes: Changes) -> None:
        super().__init__()
        self._state, self._changes = workspace.state, changes
        self._make_actions()
        self._import = button("Import photos", self.import_asked.emit, primary=True)
        self._add_photos = button("Add photos…", self.add_photos.trigger)
        self._merge = button("Merge…", self.merge.trigger)
        self._nobody = EmptyState("people", "No one is enrolled yet", "", self._import)
        self.list = SubjectList(self._state, self._nobody)
        self.panel = SubjectPanel(
            self._state,
            EmptyState("photo", "No photo yet", "A search cannot find them.", self._add_photos),
            EmptyState("people", "", "", self._merge, button("Export…", self.export.trigger)),
        )
        self.subject_menu = menu_of(
            self,
            (
                self.edit,
                self.add_photos,
                None,
                self.merge,
                self.split,
                self.export,
                self.looked,
                None,
                self.erase,
            ),
            "&Subject",
        )
        self.photo_menu = menu_of(
            self, (self.landmarks, self.origin, self.move_photo, None, self.remove_photo), "&Photo"
        )
        self.list.header.insertWidget(2, tool_button(self.add, with_text=True))
        self.panel.header.addWidget(tool_button(self.edit, with_text=True))
        self.panel.header.addWidget(more_button(self.subject_menu))
        self.edit.setIconText("Edit")
        self.landmarks.setIconText("Landmarks")
        self.panel.photo_tools.addWidget(tool_button(self.landmarks, with_text=True))
        self.panel.photo_tools.addWidget(more_button(self.photo_menu))
        parts = (self.list, 2), (self.panel, 1)
        self.setLayout(column(workspace.splitter("subjects", Qt.Orientation.Horizontal, *parts)))
        self.list.chosen_changed.connect(lambda: self.panel.show_rows(self.list.chosen()))
        self.panel.shown_changed.connect(self.allow)
        for view in (self.list.grid, self.list.table):
            view.doubleClicked.connect(self.edit.trigger)
            view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            view.customContextMenuRequested.connect(self._pop_up)

    def allow(self) -> None:
        """Enable what can be done to the selection, now that it or the page on show has changed."""
        shown, writable = not self.isHidden(), self._changes.allowed
        card, chosen = self.panel.card, len(self.list.chosen())
        photos = len(card.record.photo_ids) if card else 0
        for possible, actions in (
            (card is not None, (self.edit, self.add_photos, self.erase)),
            (chosen in (1, 2), (self.merge,)),
            (photos > 1, (self.split,)),
            (photos > 0, (self.landmarks, self.origin, self.move_photo, self.remove_photo)),
        ):
            for each in actions:
                each.setEnabled(shown and writable and possible)
        self.export.setEnabled(shown and chosen > 0)
        self.looked.setEnabled(shown and card is not None)
        self.add.setEnabled(writable)
        for control in (self._import, self._add_photos):
            control.setVisible(writable)
        self.panel.setHidden(self._nobody.isVisibleTo(self))
        self._merge.setVisible(self.merge.isEnabled())
        drop = "Drop photos, folders or a manifest here, or import them."
        self._nobody.advice.setText(drop if writable else "This gallery is read-only.")

    def _make_actions(self) -> None:
        changes, delete = self._changes, QKeySequence.StandardKey.Delete
        self.add = action(self, "&Add a subject…", changes.add_subject, "Ctrl+Shift+N", "add")
        self.edit = self._on_subject("&Edit…", changes.edit_subject, "F2", "edit")
        self.add_photos = self._on_subject("Add &photos…", self.photos_asked.emit)
        self.merge = action(self, "&Merge…", self._start_merge)
        self.split = self._on_subject("&Split…", changes.split)
        self.export = action(self, "E&xport…", lambda: self.export_asked.emit(self.list.chosen()))
        self.looked = self._on_subject(
            "&Who has looked?", lambda card: self.log_asked.emit(card.record.id, card.title)
        )
        self.erase = self._on_subject("E&rase…", changes.erase, delete)
        self.landmarks = self._on_photo("Correct the &landmarks…", changes.correct, "landmarks")
        self.origin = self._on_photo("Edit the &source, dates and fields…", changes.edit_origin)
        self.move_photo = self._on_photo("&Move to another subject…", changes.move_photo)
        self.remove_photo = self._on_photo("&Remove…", changes.remove_photo)

    def _on_subject(
        self,
        text: str,
        do: Callable[[Card], object],
        keys: QKeySequence.StandardKey | str = "",
        icon: str = "",
    ) -> QAction:
        return action(self, text, on_card(lambda: self.panel.card, do), keys, icon)

    def _on_photo(self, text: str, do: Callable[[Card], object], icon: str = "") -> QAction:
        return action(self, text, on_card(lambda: self.panel.photo_card, do), icon=icon)

    def _start_merge(self) -> None:
        rows = self.list.chosen()
        if len(rows) == 2:
            self._changes.merge_rows(rows)
        elif card := self.panel.card:
            self._changes.merge_with_another(card)

    def _pop_up(self, place: QPoint) -> None:
        self.subject_menu.popup(self.list.view.viewport().mapToGlobal(place))
