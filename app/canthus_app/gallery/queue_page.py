"""What the review queue and the duplicates have in common: a list to work through."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QWidget

from canthus_app.widgets.cards import Card, CardModel
from canthus_app.widgets.empty import EmptyState
from canthus_app.widgets.panel import Panel
from canthus_app.widgets.row_table import CardList
from canthus_app.workspace import Workspace


class QueuePage(QStackedWidget):
    """When an item is settled, the one that takes its place is selected."""

    def __init__(self, workspace: Workspace, title: str, empty: EmptyState, detail: Panel) -> None:
        super().__init__()
        self.state = workspace.state
        self.model = CardModel(self)
        self.list = CardList(title, self.model)
        self.card: Card | None = None
        self._position = 0
        self.list_panel, self.empty_panel = Panel(title), Panel(title)
        self.list_panel.setMinimumWidth(250)
        self.list_panel.body.addWidget(self.list)
        self.empty_panel.body.addWidget(empty, 1)
        parts: tuple[tuple[QWidget, int], ...] = (self.list_panel, 3), (detail, 8)
        self.addWidget(self.empty_panel)
        self.addWidget(workspace.splitter(title, Qt.Orientation.Horizontal, *parts))
        self.model.loaded.connect(self.arrive)
        self.model.dataChanged.connect(self._follow)
        self.list.selectionModel().currentChanged.connect(self._follow)

    def show_card(self, card: Card | None) -> None:
        raise NotImplementedError

    def arrive(self) -> None:
        count = self.model.rowCount()
        self.setCurrentIndex(int(count > 0))
        self.list_panel.subtitle.setText(f"{count:,}")
        if count:
            self.list.selectRow(min(self._position, count - 1))
        else:
            self._position, self.card = 0, None
            self.show_card(None)

    def _follow(self) -> None:
        if self.list.currentIndex().isValid():
            self._position = self.list.currentIndex().row()
            if (card := self.model.card(self._position)) is not self.card:
                self.card = card
                self.show_card(card)
