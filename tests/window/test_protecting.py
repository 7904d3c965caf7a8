import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFileDialog

from canthus.casework.case import Case
from canthus.gallery.gallery import Gallery
from canthus.progress import finish
from canthus.storage import keys, locks, protecting
from canthus.storage.lock_holders import account
from canthus_app.gallery_files import ask_to_create
from canthus_app.protection.first_keys_dialog import FirstKeysDialog
from canthus_app.protection.key_prompts import PassphraseDialog
from canthus_app.protection.keys_dialog import KeysDialog
from canthus_app.protection.unlock_dialog import UnlockDialog

ANN, BEN = "Ann's passphrase", "Ben's passphrase"


@pytest.fixture(autouse=True)
def quick_keys(monkeypatch):
    monkeypatch.setattr(keys, "MEMORY", 64)


@pytest.fixture
def shown(window, wait):
    def shown(kind):
        wait(lambda: any(each.isVisible() for each in window.findChildren(kind)))
        return next(each for each in window.findChildren(kind) if each.isVisible())

    return shown


def type_twice(dialog, passphrase):
    dialog.passphrase.first.setText(passphrase)
    dialog.passphrase.again.setText(passphrase)


def test_a_new_gallery_is_protected_by_default(window, shown, wait, tmp_path, monkeypatch):
    path, seen = tmp_path / "new.h5", []
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_, **__: (str(path), ""))

    def answer():
        dialog = shown(FirstKeysDialog)
        dialog.proceed.click()  # with no passphrase
        type_twice(dialog, ANN)
        dialog.proceed.click()  # with the recovery key not kept
        seen.extend([dialog.isVisible() and not dialog.job.busy, dialog.recovery_key.key])
        dialog.recovery_key.kept.click()
        dialog.proceed.click()

    QTimer.singleShot(0, answer)
    ask_to_create(window.state, window)
    wait(lambda: window.state.gallery)
    assert seen[0]
    for passphrase in (ANN, seen[1]):
        with Gallery.open(path, passphrase=passphrase) as gallery:
            assert gallery.protection


def test_a_protected_gallery_asks_and_its_case_takes_its_keys(
    window, shown, wait, gallery_file, demo, save_as, tmp_path, monkeypatch
):
    with Gallery.open(gallery_file) as gallery:
        finish(protecting.protect(gallery.file, keys.Protection.new(ANN)))
    window.state.open_gallery(gallery_file)
    dialog = shown(UnlockDialog)
    dialog.passphrase.setText(BEN)
    dialog.proceed.click()
    wait(dialog.notice.isVisible)
    assert "does not open" in dialog.notice.text() and not window.state.gallery
    dialog.passphrase.setText(ANN)
    dialog.proceed.click()
    wait(lambda: window.tabs[0].workspace and window.state.summary)
    window.tabs[0].workspace.search.adjust(top=1)
    window.tabs[0].workspace.receive_files([demo.probes["masked"].path])
    wait(lambda: window.state.case_state.case.contents.searches)
    may_decline, real = [], FirstKeysDialog.exec

    def accept(dialog):
        may_decline.append(not dialog.decline.isHidden())
        QTimer.singleShot(0, dialog.proceed.click)
        return real(dialog)

    path = save_as(tmp_path / "a.case")
    monkeypatch.setattr(FirstKeysDialog, "exec", accept)
    assert window.cases.ask_to_save() and may_decline == [False]
    with Case.open(path, passphrase=ANN) as case:
        assert case.protection and case.contents.searches


def test_a_person_is_added_and_whoever_is_revoked_is_shut_out(window, shown, wait, tmp_path):
    window.state.create_gallery(path := tmp_path / "lab.h5", keys.Protection.new(ANN, "Ann"))
    wait(lambda: window.state.summary)
    window.protection.for_gallery[0].trigger()
    (dialog := shown(KeysDialog)).add.click()
    (adding := shown(PassphraseDialog)).name.setText("Ben")
    type_twice(adding, BEN)
    adding.proceed.click()
    wait(lambda: dialog.people.count() == 2)
    with Gallery.open(path, passphrase=BEN) as gallery:
        finish(protecting.revoke(gallery.file, "Ann"))
    wait(lambda: not window.state.gallery)
    assert "revoked" in window.notice.text()


def test_a_wait_names_the_holder(window, wait, tmp_path, monkeypatch):
    monkeypatch.setattr(locks, "NOTICED", 0)
    window.state.case_state.open(path := tmp_path / "a.case", create=True)
    wait(lambda: window.state.case_state.path)
    case = window.state.case_state.case
    with Case.open(path) as other, other.changing():
        window.state.case_state.write(lambda: case.edit_details(title="Mine"))
        wait(window.wait_banner.isVisible)
        assert f"held by {account()} on" in window.wait_banner.text()
    wait(lambda: case.contents.details.title == "Mine" and not window.wait_banner.isVisible())
