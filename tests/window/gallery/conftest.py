import shutil

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QMenu

from canthus.gallery.gallery import Gallery
from canthus.media.entry import Entry
from canthus.progress import finish
from canthus.workflows.demo import PEOPLE, SECOND
from canthus.workflows.enrol import enrol
from canthus_app.gallery.workspace import GalleryWorkspace
from canthus_app.jobs import Job
from canthus_app.state import AppState
from canthus_app.theme import theme

UNITS = {"Demo Alder": "North", "Demo Birch": "South", "Demo Cherry": "North"}


class Analyst:
    """The Gallery workspace, and an analyst's hands on it."""

    def __init__(self, qtbot, wait, click, state):
        self.qtbot, self.wait, self.click, self.state = qtbot, wait, click, state
        self.workspace = GalleryWorkspace(state)
        theme().dress(self.workspace)
        list(self.workspace.build())
        self.subjects = self.workspace.subjects
        self.list, self.panel = self.subjects.list, self.subjects.panel

    @property
    def gallery(self):
        return self.state.gallery

    def open(self, path):
        self.state.open_gallery(path)
        self.wait(lambda: self.gallery and self.gallery.path == path)
        return self.settle()

    def settle(self):
        """Wait until everything in sight has been read."""

        def idle():
            self.workspace.grab()
            jobs = self.state.findChildren(Job) + self.workspace.findChildren(Job)
            return not any(job.busy for job in jobs)

        self.wait(idle)
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        return self

    def listed(self):
        model = self.settle().list.model
        return [model.card(position).title for position in range(model.rowCount())]

    def click_row(self, view, position, modifier=Qt.KeyboardModifier.NoModifier):
        place = view.visualRect(view.model().index(position, 0)).center()
        self.qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, modifier, place)
        self.settle()

    def pick(self, label, modifier=Qt.KeyboardModifier.NoModifier):
        self.click_row(self.list.view, self.listed().index(label), modifier)

    def turn_to(self, page):
        pages = self.workspace.sidebar.pages
        self.click_row(pages, pages.row(pages.findItems(page, Qt.MatchFlag.MatchExactly)[0]))

    def choose(self, menu: QMenu, text):
        menu.popup(self.workspace.pos())
        (item,) = [each for each in menu.actions() if each.text().replace("&", "") == text]
        assert item.isEnabled()
        self.click(menu, menu.actionGeometry(item).center())
        self.settle()

    def dialog(self):
        self.settle()
        return QApplication.activeModalWidget()

    def type(self, edit, text):
        edit.selectAll()
        self.qtbot.keyClick(edit, Qt.Key.Key_Backspace)
        self.qtbot.keyClicks(edit, text)

    def proceed(self):
        self.click(self.dialog().proceed)
        self.settle()


@pytest.fixture(scope="session")
def three_people(engine, tmp_path_factory):
    """Demo Alder has two photos, and the others one."""
    path = tmp_path_factory.mktemp("three") / "three.h5"
    entries = [Entry(PEOPLE / name / "neutral.jpg", name, {"Unit": UNITS[name]}) for name in UNITS]
    entries.append(Entry(SECOND / "Demo Alder" / "smiling.jpg", "Demo Alder"))
    with Gallery.create(path) as gallery:
        finish(enrol(engine, gallery, entries))
    return path


@pytest.fixture
def people_file(three_people, tmp_path):
    return shutil.copy(three_people, tmp_path / "people.h5")


@pytest.fixture
def bare_analyst(qtbot, wait, click, engine, tmp_path, monkeypatch):
    """With no gallery open."""
    for name in ("XDG_CONFIG_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(tmp_path / "config"))
    analyst = Analyst(qtbot, wait, click, AppState(engine))
    qtbot.addWidget(analyst.workspace, before_close_func=lambda _: analyst.state.shut_down())
    analyst.workspace.resize(1366, 600)
    analyst.workspace.show()
    return analyst


@pytest.fixture
def analyst(bare_analyst, people_file):
    return bare_analyst.open(people_file)


@pytest.fixture
def answer(monkeypatch):
    """Answers one of Qt's stock file dialogs."""

    def answer(function, path):
        reply = {
            "getExistingDirectory": str(path),
            "getOpenFileNames": ([str(path)], ""),
        }.get(function, (str(path), ""))
        monkeypatch.setattr(QFileDialog, function, lambda *_, **__: reply)
        return path

    return answer
