import os
import re
import subprocess
import sys
import threading
from functools import partial

import pytest
from PySide6.QtCore import QEvent, QMimeData, QObject, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDropEvent, QImage, QPalette
from PySide6.QtWidgets import QApplication, QLabel, QMenu

from canthus.gallery.erasure import erase
from canthus.gallery.gallery import Gallery
from canthus.gallery.kinds import drop_kind
from canthus.media.photo import read_photo
from canthus.progress import Progress, finish
from canthus_app import jobs, state
from canthus_app.examine.workspace import ExamineWorkspace
from canthus_app.search import loading
from canthus_app.search.workspace import SearchWorkspace
from canthus_app.theme import DARK, LIGHT
from canthus_app.widgets.prompt import Prompt


def drop(window, *paths, onto=None):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    offered = Qt.DropAction.CopyAction | Qt.DropAction.MoveAction
    keys = Qt.KeyboardModifier.ShiftModifier
    place = onto.mapTo(window, onto.rect().center()) if onto else QPointF()
    event = QDropEvent(place, offered, data, Qt.MouseButton.LeftButton, keys)
    window.dropEvent(event)
    assert event.dropAction() == Qt.DropAction.CopyAction


def test_making_the_window_loads_no_heavy_library():
    script = (
        "import sys; from PySide6.QtWidgets import QApplication; a = QApplication();"
        "from canthus_app.application import AppState, Window; Window(AppState()).show();"
        "print({'cv2', 'h5py', 'numba', 'openvino', 'pyqtgraph', 'scipy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_every_workspace_fits_a_small_screen(window, searched, wait):
    for index, tab in enumerate(window.tabs):
        window.header.tabs.setCurrentIndex(index)
        wait(lambda tab=tab: tab.workspace)
    size = window.minimumSizeHint()
    assert size.width() <= 1366 and size.height() <= 700


def test_a_workspace_is_built_between_events_and_shown_only_when_whole(window, wait, monkeypatch):
    def build(workspace):
        for _ in steps(workspace):
            handled = []
            QTimer.singleShot(0, window, partial(handled.append, True))
            yield
            seen.append((bool(handled), workspace.isVisible()))

    tab, steps, seen = window.tabs[2], ExamineWorkspace.build, []
    monkeypatch.setattr(ExamineWorkspace, "build", build)
    window.show_workspace(tab.title)
    wait(lambda: tab.workspace)
    assert len(seen) > 2 and set(seen) == {(True, False)}
    assert tab.workspace.isVisible()


def test_closing_the_window_stops_a_workspace_that_is_half_built(window, wait, monkeypatch, qtbot):
    def build(_):
        while True:
            steps.append(None)
            yield

    steps = []
    monkeypatch.setattr(ExamineWorkspace, "build", build)
    window.show_workspace("Examine")
    wait(lambda: steps)
    window.close()
    steps.clear()
    qtbot.wait(20)
    assert not steps


@pytest.mark.parametrize("pause", range(4))
def test_the_demo_is_whole_however_slowly_its_panels_are_built(window, wait, monkeypatch, pause):
    def build(workspace):
        for step, _ in enumerate(steps(workspace)):
            yield
            while step == pause and jobs._relay().running:
                yield

    steps = SearchWorkspace.build
    monkeypatch.setattr(SearchWorkspace, "build", build)
    window.state.open_demo()
    wait(lambda: window.tabs[0].workspace and window.tabs[0].workspace.search.reference)
    workspace = window.tabs[0].workspace
    assert workspace.reference_panel.subtitle.text() == "Demo Sequoia"
    assert workspace.candidates_panel.list.currentIndex().row() == 0


def test_workspaces_that_are_left_while_loading_are_built_out_of_sight(window, wait):
    for tab in reversed(window.tabs):
        window.show_workspace(tab.title)
    wait(lambda: all(tab.workspace for tab in window.tabs))
    assert [tab.workspace.isVisible() for tab in window.tabs] == [True] + [False] * 5
    window.show_workspace("Examine")
    assert window.tabs[2].workspace.isVisible()


def test_no_panel_flashes_up_as_a_window_of_its_own(window, demo, qapp, wait):
    class Watch(QObject):
        def eventFilter(self, widget, event):
            if event.type() == QEvent.Type.Show and widget.isWidgetType() and widget.isWindow():
                shown.append(widget)
            return False

    shown, watch = [], Watch()
    window.state.case_state.case.add_probe(read_photo(demo.probes["masked"].path))
    qapp.installEventFilter(watch)
    for tab in window.tabs:
        window.show_workspace(tab.title)
        wait(lambda tab=tab: tab.workspace)
    qapp.removeEventFilter(watch)
    assert not shown


def test_a_file_dropped_on_a_workspace_that_is_loading_waits_for_it(window, demo, wait):
    window.show_workspace("Examine")
    drop(window, demo.probes["masked"].path)
    wait(lambda: window.tabs[2].workspace and window.tabs[2].workspace.examine_state.sides[0])
    assert window.tabs[2].isVisible() and window.tabs[0].workspace is None


def test_in_examine_a_photo_goes_to_the_side_that_it_is_dropped_on(window, demo, wait):
    def names():
        wait(lambda: not any(pane.reading.busy for pane in panes))
        return [pane.name.text() for pane in panes]

    window.show_workspace("Examine")
    wait(lambda: window.tabs[2].workspace)
    panes = window.tabs[2].workspace.photos.panes
    drop(window, demo.probes["masked"].path, onto=panes[1])
    assert names() == ["", "masked.jpg"]
    QApplication.clipboard().setImage(QImage(demo.probes["turned"].path))
    window.paste()
    assert names() == ["Pasted picture", "masked.jpg"]
    drop(window, demo.probes["turned"].path, onto=panes[0])
    assert names() == ["turned.jpg", "masked.jpg"]


def test_no_two_items_of_a_menu_share_a_letter(window, wait):
    for tab in window.tabs:
        window.show_workspace(tab.title)
        wait(lambda tab=tab: tab.workspace)
    for menu in (window.menuBar(), *window.findChildren(QMenu)):
        texts = [each.text() for each in menu.actions()]
        letters = re.findall("&(.)", " ".join(texts).lower())
        assert len(letters) == len(set(letters)), texts


def test_a_workspaces_shortcuts_work_only_while_it_is_shown(window, searched, qtbot, wait):
    landmarks = searched.probe_panel.editor.landmarks
    for key, shown in ((Qt.Key.Key_2, True), (Qt.Key.Key_1, False)):
        qtbot.keyClick(window, key, Qt.KeyboardModifier.ControlModifier)
        wait(lambda: window.tabs[1].workspace)
        qtbot.keyClick(window, Qt.Key.Key_L, Qt.KeyboardModifier.ControlModifier)
        assert landmarks.isChecked() == shown


def test_a_dropped_gallery_opens_and_a_dropped_photo_is_searched(window, gallery_file, demo, wait):
    drop(window, gallery_file)
    wait(lambda: window.state.summary)
    assert window.header.contents.text() == "30 people  ·  30 photos"
    drop(window, demo.probes["masked"].path)
    wait(lambda: window.tabs[0].workspace and window.tabs[0].workspace.search.listing)
    first = window.tabs[0].workspace.search.listing.rows[0].candidate
    assert (first.subject,) == demo.probes["masked"].subjects


def test_a_pasted_picture_becomes_the_probe_with_no_gallery_open(window, demo, qtbot, wait):
    image = QImage(demo.probes["masked"].path)
    QApplication.clipboard().setImage(image)
    qtbot.waitUntil(window.isActiveWindow)
    qtbot.keyClick(window, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    wait(lambda: window.tabs[0].workspace and window.tabs[0].workspace.search.face)
    workspace = window.tabs[0].workspace
    assert workspace.search.probe.photo.pixels.shape[:2] == (image.height(), image.width())
    assert workspace.candidates_panel.demo_button.isVisible()


def test_a_file_that_is_no_gallery_is_named_and_the_open_one_stays(
    window, workspace, tmp_path, wait
):
    (tmp_path / "<b>notes.h5").write_text("not a gallery")
    window.state.open_gallery(tmp_path / "<b>notes.h5")
    wait(window.notice.text)
    assert "<b>notes.h5" in window.notice.text()
    assert window.state.gallery.path.name == "people.h5"
    labels = [label for label in window.findChildren(QLabel) if label.text()]
    assert {label.textFormat() for label in labels} == {Qt.TextFormat.PlainText}


def test_missing_templates_are_rebuilt_before_the_search(window, gallery_file, engine, demo, wait):
    with Gallery.open(gallery_file) as gallery:
        for kind in engine.kinds:
            finish(drop_kind(gallery, kind))
    reports = []
    window.state.rebuilding.progressed.connect(reports.append)
    drop(window, gallery_file)
    drop(window, demo.probes["masked"].path)
    wait(lambda: window.tabs[0].workspace and window.tabs[0].workspace.search.listing)
    assert window.tabs[0].workspace.search.listing.result.searched == 30
    assert any(report.total == 30 for report in reports)


def test_an_erasure_by_another_program_reaches_the_window(
    new_window, gallery_file, demo, monkeypatch, wait
):
    monkeypatch.setattr(state, "WATCH_INTERVAL", 20)
    window = new_window()
    with Gallery.open(gallery_file) as writer:
        drop(window, gallery_file)
        drop(window, demo.probes["masked"].path)
        wait(lambda: window.tabs[0].workspace and window.tabs[0].workspace.search.listing)
        search = window.tabs[0].workspace.search
        erase(writer, search.listing.rows[0].candidate.subject_id)
        wait(lambda: search.listing and search.listing.result.searched == 29)


def test_closing_during_a_search_stops_it_and_frees_the_gallery(
    window, workspace, gallery_file, demo, monkeypatch, wait
):
    began, seen = threading.Event(), []

    def endless(engine, gallery, *_):
        try:
            while True:
                began.set()
                yield Progress("Scanning")
        finally:
            seen.append(gallery.summary().photos)

    monkeypatch.setattr(loading, "search_together", endless)
    workspace.receive_files([demo.probes["turned"].path])
    wait(began.is_set)
    assert window.close()
    assert seen == [30]  # the file was still open when the worker let go of it
    assert not [thread for thread in threading.enumerate() if thread.name == "job"]
    with Gallery.open(gallery_file) as gallery:
        assert not gallery.read_only


def test_appearance_and_recent_galleries_are_remembered(new_window, gallery_file, wait):
    first = new_window()
    first.state.open_gallery(gallery_file)
    wait(lambda: first.state.gallery)
    first.set_scheme("dark")
    first.close()
    second = new_window()
    assert second.state.recent.paths() == [gallery_file]
    assert QApplication.palette().color(QPalette.ColorRole.Text).name() == DARK.text
    second.set_scheme("light")
    assert QApplication.palette().color(QPalette.ColorRole.Text).name() == LIGHT.text
    dialog = Prompt(second, "A question", "Go on")
    dialog.open()
    for part, colour in ((second.tabs[0], LIGHT.window), (dialog.cancel, LIGHT.panel)):
        wait(lambda x=part, wanted=colour: x.grab().toImage().pixelColor(5, 12).name() == wanted)


LOADING_EVERYTHING = """
import sys, threading
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from canthus_app.application import start

class Watch:
    def find_spec(self, name, *_):
        qt = name.startswith(("canthus_app", "pyqtgraph", "PySide6"))
        if qt and threading.current_thread() is not threading.main_thread():
            print(name)

sys.meta_path.insert(0, Watch())
window = start(None, demo=False)
window.warm_up()
for tab in window.tabs:
    tab.use()
timer = QTimer(interval=10)
loaded = lambda: all(tab.workspace for tab in window.tabs) and not window.warming.busy
timer.timeout.connect(lambda: loaded() and QApplication.exit())
timer.start()
QApplication.exec()
window.state.shut_down()
print("loaded")
"""


def test_no_worker_imports_qt_classes_which_would_crash_the_window_now_and_then():
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    command = [sys.executable, "-c", LOADING_EVERYTHING]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout) == (0, "loaded\n")
