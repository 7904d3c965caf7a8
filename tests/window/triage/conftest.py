import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

from canthus_app.jobs import Job


@pytest.fixture
def asked(monkeypatch):
    """The texts of the message boxes, each of which is agreed to."""
    texts = []

    def agree(box):
        texts.append(box.text())
        pressed = next(each for each in box.buttons() if "Cancel" not in each.text())
        pressed.click()
        return box.standardButton(pressed)

    monkeypatch.setattr(QMessageBox, "exec", agree)
    return texts


@pytest.fixture
def window(asked, new_window):
    return new_window()


@pytest.fixture
def shown(wait):
    """The workspace of that title, once the window has turned to it by itself."""

    def shown(window, title):
        tab = next(tab for tab in window.tabs if tab.title == title)
        wait(lambda: tab.isVisible() and tab.workspace)
        return tab.workspace

    return shown


@pytest.fixture
def settle(wait):
    def settle(triage):
        state = triage.state
        wait(lambda: not any(j.busy for each in (triage, state) for j in each.findChildren(Job)))

    return settle


@pytest.fixture
def cards(settle):
    def cards(triage):
        settle(triage)
        model = triage.people.grid.cards
        return [model.card(row) for row in range(model.rowCount())]

    return cards


@pytest.fixture
def pick(qtbot, settle):
    """Clicks the cards in those places, the later ones with Ctrl held."""

    def pick(triage, *rows):
        grid, keys = triage.people.grid, Qt.KeyboardModifier.NoModifier
        for row in rows:
            settle(triage)
            place = grid.visualRect(grid.cards.index(row, 0)).center()
            qtbot.mouseClick(grid.viewport(), Qt.MouseButton.LeftButton, keys, place)
            keys = Qt.KeyboardModifier.ControlModifier
        settle(triage)

    return pick
