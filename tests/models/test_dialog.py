import threading
from functools import partial

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFileDialog

from canthus.gallery.gallery import Gallery
from canthus.media.entry import Entry
from canthus.models.install import download
from canthus.progress import Progress, finish
from canthus.workflows.demo import PEOPLE
from canthus.workflows.enrol import enrol
from canthus_app.jobs import Job
from canthus_app.models import dialog as dialog_module
from canthus_app.models.dialog import ModelsDialog
from canthus_app.models.offer import ModelsOffer
from canthus_app.state import AppState


@pytest.fixture
def state(qtbot, engine, folder, tmp_path, monkeypatch):
    for name in ("XDG_CONFIG_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(tmp_path / "config"))
    state = AppState(engine)
    yield state
    state.shut_down()


@pytest.fixture
def settle(qtbot):
    def settle(*owners):
        jobs = [job for owner in owners for job in owner.findChildren(Job)]
        qtbot.waitUntil(lambda: not any(job.busy for job in jobs), timeout=120_000)

    return settle


@pytest.fixture
def dialog(qtbot, state, settle, hub, published, monkeypatch):
    monkeypatch.setattr(dialog_module, "download", partial(download, endpoint=hub.url))
    dialog = ModelsDialog(state)
    qtbot.addWidget(dialog)
    dialog.show()
    settle(dialog)
    return dialog


@pytest.fixture
def press(qtbot, dialog, state, settle):
    def press(button):
        assert button.isEnabled()
        qtbot.mouseClick(button, Qt.MouseButton.LeftButton)
        settle(dialog, state)

    return press


def test_the_licence_is_shown_before_a_download_which_reloads_the_engine(
    qtbot, dialog, press, state, hub
):
    assert "MIT" in dialog.rows[0].licence.text() and not hub.requests
    assert all("non-commercial" in row.licence.text() for row in dialog.rows)
    with qtbot.waitSignal(state.engine_changed):
        press(dialog.download)
    assert dialog.rows[0].status.text() == "Installed" and not dialog.download.isEnabled()


def test_a_corrupt_download_is_explained_and_can_be_tried_again(qtbot, dialog, press, state, hub):
    status, length, data = hub.answer
    hub.answer = status, length, data[::-1]
    with qtbot.assertNotEmitted(state.engine_changed):
        press(dialog.download)
    assert "corrupt" in dialog.notice.text() and dialog.rows[0].status.text() == "Not installed"
    hub.answer = status, length, data
    press(dialog.download)
    assert dialog.notice.text() == "Installed YuNet."


def test_closing_stops_the_work_but_takes_up_what_it_installed(
    qtbot, dialog, state, hub, monkeypatch
):
    arrived = threading.Event()

    def lingering(model, folder):
        yield from download(model, folder, hub.url)
        arrived.set()
        while True:
            yield Progress("Downloading the next")

    monkeypatch.setattr(dialog_module, "download", lingering)
    qtbot.mouseClick(dialog.download, Qt.MouseButton.LeftButton)
    qtbot.waitUntil(arrived.is_set, timeout=120_000)
    with qtbot.waitSignals([state.engine_changed, dialog.rejected], timeout=120_000):
        qtbot.mouseClick(dialog.close_button, Qt.MouseButton.LeftButton)


def test_a_model_is_installed_from_a_folder_and_removed(
    dialog, press, hub, folder, tmp_path, monkeypatch
):
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path))
    monkeypatch.setattr(dialog_module, "confirm", lambda *_: True)
    file = dialog.rows[0].model.published.file
    press(dialog.from_folder)
    assert f"There is no {file}" in dialog.notice.text()
    (tmp_path / file).write_bytes(hub.answer[2])
    press(dialog.from_folder)
    assert (folder / file).exists() and not hub.requests
    press(dialog.rows[0].remove)
    assert not (folder / file).exists() and dialog.download.isEnabled()


def test_a_laboratorys_descriptor_rebuilds_the_open_gallery(
    dialog, press, state, settle, engine, write_descriptor, tmp_path, monkeypatch
):
    with Gallery.create(tmp_path / "one.h5") as gallery:
        finish(enrol(engine, gallery, [Entry(PEOPLE / "Demo Elm" / "neutral.jpg", "Elm")]))
    state.open_gallery(gallery.path)
    settle(state)
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(write_descriptor()), ""))
    press(dialog.add_own)
    assert dialog.rows[-1].model.name == "lab_net"
    assert state.gallery.summary().kinds[state.engine().named_kinds["lab_net"]] == 1


def test_the_offer_is_made_once_and_blocks_nothing(qtbot, state, settle):
    offers = []
    for _ in range(2):
        offers.append(ModelsOffer(state))
        qtbot.addWidget(offers[-1])
        settle(offers[-1])
    assert [offer.isVisible() for offer in offers] == [True, False]
    assert QApplication.activeModalWidget() is None
    qtbot.mouseClick(offers[0].see, Qt.MouseButton.LeftButton)
    opened = offers[0].findChild(ModelsDialog)
    settle(opened)
    assert opened.isVisible() and not offers[0].isVisible()
    opened.reject()
