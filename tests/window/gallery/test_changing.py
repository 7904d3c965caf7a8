import gc
from dataclasses import replace
from datetime import date

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, QSettings, Qt
from PySide6.QtWidgets import QFileDialog, QLabel, QLineEdit

from canthus.face import landmarks
from canthus.gallery.editing import edit_subject
from canthus.gallery.records import StoredPhoto, Subject
from canthus.workflows.demo import PEOPLE, SECOND
from canthus.workflows.enrol import EnrolmentRow
from canthus_app.theme import colours


def only(analyst, label):
    (subject,) = analyst.gallery.find(label)
    return subject


def test_a_new_subject_is_saved_as_typed_and_shown_despite_the_filter(analyst):
    analyst.choose(analyst.list.filter.filter_button.menu(), "Due for review")
    analyst.subjects.add.trigger()
    dialog = analyst.dialog()
    analyst.type(dialog.label, "007")
    analyst.type(dialog.review_by, "31 March 2099")
    analyst.type(dialog.rows[0].value, "East")
    analyst.click(dialog.add_field)
    analyst.type(dialog.rows[1].name, "Ref")
    analyst.type(dialog.rows[1].value, "1E5")
    analyst.proceed()
    added = only(analyst, "007")
    assert (added.fields, added.review_by) == ({"Unit": "East", "Ref": "1E5"}, date(2099, 3, 31))
    assert analyst.panel.card.record == added and "Ref" in analyst.list.model.keys


@pytest.mark.parametrize(
    ("box", "typed", "cause"),
    [("review_by", "03/04/2030", "ambiguous"), ("label", " ", "needs a label")],
)
def test_a_refused_edit_stays_open_and_says_why(analyst, box, typed, cause):
    before = only(analyst, "Demo Alder")
    analyst.choose(analyst.subjects.subject_menu, "Edit…")
    dialog = analyst.dialog()
    analyst.type(getattr(dialog, box), typed)
    analyst.proceed()
    assert cause in dialog.notice.text() and getattr(dialog, box).text() == typed
    assert only(analyst, before.id) == before
    analyst.click(dialog.cancel)


def test_an_edit_leaves_long_and_many_lined_notes_whole(analyst):
    note = "first line\nsecond line " + "x" * 40_000
    edit_subject(analyst.gallery, replace(only(analyst, "Demo Alder"), fields={"Note": note}))
    analyst.state.gallery_changed.emit()
    analyst.settle().choose(analyst.subjects.subject_menu, "Edit…")
    analyst.type(analyst.dialog().label, "Renamed")
    analyst.proceed()
    assert only(analyst, "Renamed").fields == {"Note": note}
    assert analyst.listed()[0] == analyst.panel.name.text() == "Renamed"


def test_a_subject_cannot_be_edited_from_what_they_were_before_a_change(analyst):
    edit_subject(analyst.gallery, replace(only(analyst, "Demo Alder"), legal_hold=True))
    analyst.state.gallery_changed.emit()
    analyst.subjects.edit.trigger()
    assert analyst.dialog() is None
    analyst.subjects.edit.trigger()
    assert analyst.dialog().hold.isChecked()
    analyst.dialog().reject()


def test_a_legal_hold_blocks_erasure_and_can_be_listed(analyst):
    analyst.pick("Demo Birch")
    analyst.choose(analyst.subjects.subject_menu, "Edit…")
    analyst.click(analyst.dialog().hold, QPoint(8, 8))
    analyst.proceed()
    analyst.choose(analyst.list.filter.filter_button.menu(), "On legal hold")
    assert analyst.listed() == ["Demo Birch"]
    analyst.choose(analyst.subjects.subject_menu, "Erase…")
    dialog = analyst.dialog()
    assert not dialog.proceed.isEnabled() and "legal hold" in dialog.notice.text()
    analyst.click(dialog.cancel)


@pytest.mark.parametrize("key", [Qt.Key.Key_Return, Qt.Key.Key_Space])
def test_a_stray_key_does_not_erase(analyst, key):
    analyst.choose(analyst.subjects.subject_menu, "Erase…")
    analyst.qtbot.keyClick(analyst.dialog().focusWidget(), key)
    assert analyst.dialog() is None and analyst.gallery.summary().subjects == 3


def test_the_button_that_erases_is_red(analyst):
    analyst.choose(analyst.subjects.subject_menu, "Erase…")
    assert analyst.dialog().proceed.palette().buttonText().color().name() == colours().error


def test_erasure_leaves_nothing_of_them_in_the_file_or_the_window(analyst, people_file, tmp_path):
    name = "Zebulon Quist"
    (tmp_path / f"{name}.jpg").write_bytes((PEOPLE / "Demo Birch" / "neutral.jpg").read_bytes())
    analyst.workspace.receive_files([tmp_path / f"{name}.jpg"])
    analyst.proceed()
    analyst.turn_to("Duplicates")
    analyst.click(analyst.workspace.duplicates.start)
    assert name in analyst.settle().workspace.duplicates.card.title
    analyst.turn_to("Subjects")
    analyst.type(analyst.list.filter.text, name)
    analyst.wait(lambda: analyst.list.model.rowCount() == 1)
    analyst.settle().choose(analyst.subjects.subject_menu, "Erase…")
    said = " ".join(label.text() for label in analyst.dialog().findChildren(QLabel))
    assert "Backups" in said and "saved cases keep their own copies" in said
    analyst.proceed()

    assert len(analyst.listed()) == 3 and name.encode() not in people_file.read_bytes()
    assert "keep their own copies" in analyst.workspace.notice.text()
    texts = analyst.workspace.findChildren(QLabel) + analyst.workspace.findChildren(QLineEdit)
    assert not [each for each in texts if name in each.text()]
    assert not analyst.list.filter.text.isUndoAvailable()
    assert analyst.workspace.imports.model.rowCount() == 0
    gc.collect()
    records = [
        each for each in gc.get_objects() if type(each) in (Subject, StoredPhoto, EnrolmentRow)
    ]
    assert not [each for each in records if name in repr(each)]


def test_erasure_clears_the_file_dialogs_memory_of_a_subjects_folder(analyst, tmp_path):
    (folder := tmp_path / "Demo Alder").mkdir()
    QFileDialog(options=QFileDialog.Option.DontUseNativeDialog).setDirectory(str(folder))
    gc.collect()
    kept = QSettings(QSettings.Scope.UserScope, "QtProject")
    assert "Alder" in kept.value("FileDialog/lastVisited")
    kept.setValue("FileDialog/sidebarWidth", 150)
    analyst.choose(analyst.subjects.subject_menu, "Erase…")
    analyst.proceed()
    assert int(kept.value("FileDialog/sidebarWidth")) == 150
    assert "Alder" not in str([kept.value(key) for key in kept.allKeys()])
    assert "Alder" not in QFileDialog().directory().path()


def test_two_selected_subjects_merge_into_the_one_chosen(analyst):
    kept = only(analyst, "Demo Cherry")
    analyst.pick("Demo Cherry", Qt.KeyboardModifier.ControlModifier)
    analyst.choose(analyst.subjects.subject_menu, "Merge…")
    analyst.click(analyst.dialog().keep[1], QPoint(8, 8))
    analyst.proceed()
    assert analyst.listed() == ["Demo Birch", "Demo Cherry"]
    assert analyst.panel.card.record.id == kept.id and analyst.panel.photos.rowCount() == 3


def test_a_split_takes_the_photos_that_were_picked(analyst):
    first, second = only(analyst, "Demo Alder").photo_ids
    analyst.choose(analyst.subjects.subject_menu, "Split…")
    dialog = analyst.dialog()
    analyst.type(dialog.label, "Twin")
    analyst.proceed()
    assert "at least one photo" in dialog.notice.text()
    analyst.click_row(dialog.grid, 1)
    analyst.proceed()
    assert only(analyst, "Demo Alder").photo_ids == (first,)
    assert only(analyst, "Twin").photo_ids == (second,) and analyst.panel.name.text() == "Twin"


def test_the_photo_on_show_is_the_one_moved_dated_or_removed(analyst):
    first, second = only(analyst, "Demo Alder").photo_ids
    analyst.click_row(analyst.panel.strip, 1)
    analyst.choose(analyst.subjects.photo_menu, "Edit the source, dates and fields…")
    analyst.type(analyst.dialog().source, "Door camera")
    analyst.type(analyst.dialog().captured, "2024-05-06")
    analyst.proceed()
    facts = dict(analyst.panel.details.facts.shown)
    assert (facts["Source"], facts["Captured"]) == ("Door camera", "2024-05-06")
    assert analyst.gallery.photo(second).origin.source == "Door camera"

    analyst.choose(analyst.subjects.photo_menu, "Move to another subject…")
    assert analyst.dialog().model.rowCount() == 2
    analyst.type(analyst.dialog().text, "birch")
    analyst.proceed()
    analyst.proceed()
    assert analyst.gallery.photo(second).subject == "Demo Birch"

    assert analyst.panel.photo_card.record.id == first
    analyst.choose(analyst.subjects.photo_menu, "Remove…")
    analyst.proceed()
    assert only(analyst, "Demo Alder").photo_ids == () and analyst.panel.details.view.pixels is None


def test_photos_are_added_to_the_selected_subject_whatever_their_names(analyst, answer):
    analyst.pick("Demo Birch")
    answer("getOpenFileNames", SECOND / "Demo Birch" / "smiling.jpg")
    analyst.choose(analyst.subjects.subject_menu, "Add photos…")
    analyst.proceed()
    assert len(only(analyst, "Demo Birch").photo_ids) == 2 and len(analyst.listed()) == 3


def test_a_dragged_landmark_is_stored(analyst, drag):
    photo = analyst.panel.photo_card.record
    analyst.choose(analyst.subjects.photo_menu, "Correct the landmarks…")
    dialog = analyst.dialog()
    assert not dialog.proceed.isEnabled()
    view, chin = dialog.editor.view, photo.face.points[landmarks.CHIN].astype(float)
    wanted = chin - (0, 12)
    drag(view, *(view.to_view(QPointF(*point)).toPoint() for point in (chin, wanted)))
    analyst.proceed()
    stored = analyst.gallery.photo(photo.id).face.points[landmarks.CHIN]
    np.testing.assert_allclose(stored, wanted, atol=1.5)
    assert analyst.panel.details.photo.face.points[landmarks.CHIN].tolist() == stored.tolist()
