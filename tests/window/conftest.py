import shutil

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from canthus_app.protection.first_keys_dialog import FirstKeysDialog
from canthus_app.state import AppState
from canthus_app.window import Window

PATIENCE = 120_000  # ms: the first run compiles the renderer


@pytest.fixture
def wait(qtbot):
    return lambda condition: qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)


@pytest.fixture
def click(qtbot):
    def click(widget, position=None, button=Qt.MouseButton.LeftButton):
        assert widget.isVisible() and widget.isEnabled()
        qtbot.mouseClick(widget, button, pos=position or widget.rect().center())

    return click


@pytest.fixture
def turn_to(click, wait):
    def turn_to(window, title):
        index = [tab.title for tab in window.tabs].index(title)
        click(window.header.tabs, window.header.tabs.tabRect(index).center())
        wait(lambda: window.tabs[index].workspace)
        return window.tabs[index].workspace

    return turn_to


@pytest.fixture
def drag(qtbot):
    def drag(widget, start, end):
        qtbot.mousePress(widget, Qt.MouseButton.LeftButton, pos=start)
        qtbot.mouseMove(widget, end)
        qtbot.mouseRelease(widget, Qt.MouseButton.LeftButton, pos=end)

    return drag


@pytest.fixture
def save_as(monkeypatch):
    """Answers the next save dialogs with a path, and declines to protect the file."""

    def decline(dialog):
        dialog.deleteLater()
        return True

    def save_as(path):
        monkeypatch.setattr(QFileDialog, "exec", lambda _: True)
        monkeypatch.setattr(QFileDialog, "selectedFiles", lambda _: [str(path)])
        monkeypatch.setattr(FirstKeysDialog, "exec", decline)
        return path

    return save_as


@pytest.fixture
def new_window(qtbot, engine, tmp_path, monkeypatch):
    for name in ("XDG_CONFIG_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(tmp_path / "config"))

    def new_window():
        window = Window(AppState(engine))
        qtbot.addWidget(window)
        window.resize(1366, 700)  # what a title bar and a task bar leave of 768
        window.show()
        window.activateWindow()
        return window

    return new_window


@pytest.fixture
def window(new_window):
    return new_window()


@pytest.fixture
def gallery_file(demo, tmp_path):
    return shutil.copy(demo.gallery, tmp_path / "people.h5")


@pytest.fixture
def validate(window, wait):
    built = []
    window.show_workspace("Validate", built.append)
    wait(lambda: built)
    return built[0]


@pytest.fixture
def workspace(window, gallery_file, wait):
    """Search, on a private copy of the demo gallery, with no probe yet."""
    window.state.open_gallery(gallery_file)
    wait(lambda: window.tabs[0].workspace and window.state.summary)
    workspace = window.tabs[0].workspace
    workspace.search.adjust(top=4)
    return workspace


@pytest.fixture
def searched(workspace, demo, wait):
    """The same, once the turned probe has been ranked and its first row inspected."""
    workspace.receive_files([demo.probes["turned"].path])
    wait(lambda: workspace.search.listing)
    workspace.search.select(0)
    wait(lambda: workspace.correlation_panel.inspection)
    return workspace
