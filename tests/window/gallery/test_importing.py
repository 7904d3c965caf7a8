import csv
import shutil
from datetime import date

import cv2
import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPointF

from canthus.gallery.erasure import erase
from canthus.media.photo import read_photo
from canthus.progress import Progress
from canthus.workflows.demo import PEOPLE, SECOND, demo_probes
from canthus.workflows.enrol import enrol
from canthus_app.gallery import importing


def portrait(name):
    return PEOPLE / f"Demo {name}" / "neutral.jpg"


def outcomes(analyst):
    model = analyst.workspace.imports.model
    return [(model.index(i, 1).data(), model.index(i, 2).data()) for i in range(model.rowCount())]


@pytest.fixture
def delivery(tmp_path):
    folder = tmp_path / "delivery"
    for subject, photo in (
        ("Demo Birch", portrait("Birch")),
        ("Demo Cherry", demo_probes()["group"].path),
        ("New", portrait("Elm")),
    ):
        (folder / subject).mkdir(parents=True)
        shutil.copy(photo, folder / subject)
    (folder / "torn.jpg").write_bytes(b"not a photo")
    Image.new("RGB", (300, 300), "grey").save(folder / "wall.png")
    return folder


@pytest.fixture
def imported(analyst, delivery):
    analyst.workspace.receive_files([delivery])
    analyst.proceed()
    return analyst


def test_a_dropped_folder_is_shown_first_and_cancelling_adds_nothing(analyst, delivery):
    assert analyst.workspace.receive_files([delivery])
    dialog = analyst.dialog()
    subjects = [entry.subject for entry in dialog.model.rows]
    assert subjects == ["Demo Birch", "Demo Cherry", "New", "torn", "wall"]
    analyst.click(dialog.cancel)
    assert analyst.settle().gallery.summary().photos == 4


def test_every_file_is_accounted_for_on_screen_and_in_a_spreadsheet(imported, save_as, tmp_path):
    analyst, page = imported, imported.workspace.imports
    assert page.isVisible() and outcomes(analyst) == [
        ("Demo Birch", "Already held"),
        ("Demo Cherry", "For review"),
        ("New", "Enrolled"),
        ("torn", "Rejected"),
        ("wall", "For review"),
    ]
    analyst.click(page.statuses, page.statuses.tabRect(4).center())
    assert (
        outcomes(analyst) == [("torn", "Rejected")] and "torn.jpg" in page.model.index(0, 3).data()
    )
    analyst.click_row(page.table, 0)
    assert page.message.text() == page.model.rows[0].message
    file = save_as(tmp_path / "account.csv")
    analyst.click(page.save)
    analyst.settle()
    with file.open(encoding="utf-8-sig", newline="") as text:
        statuses = [row["status"] for row in csv.DictReader(text)]
    assert statuses == ["duplicate", "review", "enrolled", "rejected", "review"]
    assert "New" in analyst.listed()


def test_the_analyst_picks_one_face_and_places_another(imported):
    analyst, page = imported, imported.workspace.review
    analyst.click(analyst.workspace.imports.review)
    assert analyst.settle().workspace.sidebar.annotation(2) == "2" and not page.enrol.isEnabled()
    group, view = page.card.record, page.editor.view
    leftmost = min(group.faces, key=lambda face: face.box[0])
    analyst.click(view, view.to_view(QPointF(*leftmost.points.mean(0).tolist())).toPoint())
    analyst.state.gallery_changed.emit()  # which must not undo the choice
    analyst.settle().click(page.enrol)
    enrolled = analyst.settle().gallery.photo(group.id)
    assert enrolled.subject == "Demo Cherry"
    np.testing.assert_allclose(enrolled.face.points, leftmost.points, atol=0.01)

    wall, eyes = page.card.record, [(110.0, 120.0), (190.0, 120.0)]
    for eye in eyes:
        analyst.click(view, view.to_view(QPointF(*eye)).toPoint())
    analyst.settle().click(page.enrol)
    np.testing.assert_allclose(analyst.settle().gallery.photo(wall.id).face.eyes, eyes, atol=3)
    assert page.empty_panel.isVisible() and analyst.workspace.sidebar.annotation(2) == ""


def test_a_discarded_photo_leaves_the_queue_and_the_account(imported):
    analyst, page = imported, imported.workspace.review
    analyst.turn_to("Review queue")
    analyst.click_row(page.list, 1)
    analyst.click(page.discard)
    analyst.proceed()
    assert page.card.title == "group.jpg" and not analyst.gallery.find("wall")
    assert "wall" not in str(analyst.workspace.imports.model.rows)


def test_a_stopped_import_resumes_where_it_was(analyst, delivery, monkeypatch):
    page = analyst.workspace.imports

    def stalling(engine, gallery, entries, choice):
        yield from enrol(engine, gallery, entries[:3], choice)
        while True:
            yield Progress("Enrolling")

    with monkeypatch.context() as patch:
        patch.setattr(importing, "enrol", stalling)
        analyst.workspace.receive_files([delivery])
        analyst.click(analyst.dialog().proceed)
        analyst.wait(lambda: len(outcomes(analyst)) == 3 and page.progress.isVisible())
        assert analyst.workspace.unfinished_work() == "An import"
        analyst.click(page.progress.cancel_button)
        assert "New" in analyst.listed() and "2 files to go" in page.outcome.text()
    analyst.click(page.resume)
    analyst.settle()
    assert [status for _, status in outcomes(analyst)][2:] == ["Enrolled", "Rejected", "For review"]
    assert not page.resume.isVisible() and analyst.workspace.unfinished_work() is None


def test_loose_photos_can_all_go_to_one_subject_with_a_source(analyst):
    analyst.workspace.receive_files([portrait("Elm"), SECOND / "Demo Elm" / "smiling.jpg"])
    dialog = analyst.dialog()
    dialog.naming.setCurrentIndex(1)
    assert not analyst.dialog().proceed.isEnabled()
    analyst.type(dialog.label, "Elm")
    analyst.type(dialog.source, "Custody")
    analyst.proceed()
    photos = analyst.gallery.find("Elm")[0].photo_ids
    assert [analyst.gallery.photo(each).origin.source for each in photos] == ["Custody"] * 2


def test_a_manifests_ambiguous_date_is_settled_before_the_import(analyst, answer, tmp_path):
    shutil.copy(portrait("Elm"), tmp_path / "a.jpg")
    manifest = answer("getOpenFileNames", tmp_path / "list.csv")
    manifest.write_text("file;subject;captured;Unit\na.jpg;007;03/04/2024;East\n")
    analyst.choose(analyst.workspace.imports.menu, "Manifest…")
    dialog = analyst.dialog()
    assert dialog.problem.isVisible() and "ambiguous" in dialog.problem.text()
    dialog.dates.setCurrentIndex(1)
    assert not analyst.dialog().problem.isVisible()
    analyst.proceed()
    (subject,) = analyst.gallery.find("007")
    assert subject.fields == {"Unit": "East"}
    assert analyst.gallery.photo(subject.photo_ids[0]).origin.captured == date(2024, 4, 3)


def test_the_video_frame_on_screen_is_enrolled_with_its_time(analyst, tmp_path):
    clip = tmp_path / "door.avi"
    writer = cv2.VideoWriter(str(clip), cv2.VideoWriter.fourcc(*"MJPG"), 3, (360, 450))
    for name in ("Fir", "Elm", "Hazel"):
        writer.write(cv2.imread(str(portrait(name))))
    writer.release()

    analyst.workspace.receive_files([clip])
    analyst.dialog().player.forward.trigger()
    analyst.click(analyst.dialog().use)
    analyst.proceed()
    analyst.turn_to("Subjects")
    analyst.pick("door")
    assert dict(analyst.panel.details.facts.shown)["Time in video"] == "0:00.333"
    elm = read_photo(portrait("Elm")).pixels.astype(int)
    assert np.abs(analyst.panel.details.view.pixels - elm).mean() < 5


def test_a_duplicate_is_shown_side_by_side_and_leaves_the_list_once_merged(analyst):
    analyst.workspace.receive_files([portrait("Birch")])
    analyst.proceed()
    analyst.turn_to("Duplicates")
    page = analyst.workspace.duplicates
    analyst.click(page.start)
    analyst.settle()
    assert [side.owner.card.title for side in page.sides] == ["Demo Birch", "neutral"]
    assert page.isAncestorOf(analyst.workspace.focusWidget())
    assert all(side.details.view.pixels is not None for side in page.sides)
    analyst.click(page.merge)
    analyst.proceed()
    assert page.empty_panel.isVisible() and not analyst.gallery.find("neutral")


def test_a_strangers_photo_waits_and_becomes_someone_new_with_its_fields(analyst, tmp_path):
    (tmp_path / "m.csv").write_text(f"file,subject,Ref\n{portrait('Oak')},Demo Birch,K-7")
    analyst.workspace.receive_files([tmp_path / "m.csv"])
    analyst.proceed()
    assert outcomes(analyst) == [("Demo Birch", "For review")]
    analyst.turn_to("Review queue")
    page = analyst.workspace.review
    assert "clearly differs" in page.reason.text()
    analyst.click(page.separate)
    analyst.type(analyst.dialog().label, "Someone")
    analyst.proceed()
    analyst.click(page.enrol)
    analyst.settle()
    (new,), (birch,) = analyst.gallery.find("Someone"), analyst.gallery.find("Demo Birch")
    assert (len(new.photo_ids), new.fields, birch.fields) == (1, {"Ref": "K-7"}, {"Unit": "South"})


def test_an_erased_file_comes_back_only_when_the_box_is_ticked(analyst):
    erase(analyst.gallery, analyst.gallery.find("Demo Birch")[0].id)
    for insist, outcome in (False, "Rejected"), (True, "Enrolled"):
        analyst.workspace.receive_files([portrait("Birch")])
        analyst.dialog().insist.setChecked(insist)
        analyst.proceed()
        assert outcomes(analyst) == [("neutral", outcome)]
