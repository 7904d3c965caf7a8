from dataclasses import replace
from datetime import date

from PySide6.QtWidgets import QApplication

from canthus.gallery.editing import edit_subject, merge
from canthus.gallery.history import history
from canthus.gallery.hits import list_hits
from canthus.gallery.unsolved import find_unsolved
from canthus.media.photo import read_photo
from canthus.workflows.demo import PEOPLE, SECOND
from canthus_app.gallery.keep_unsolved import keep_as_unsolved
from canthus_app.gallery.reason_dialog import ReasonDialog


def only(analyst, label):
    (subject,) = analyst.gallery.find(label)
    return subject


def column(table, number):
    model = table.model()
    return [model.index(row, number).data() for row in range(model.rowCount())]


def test_a_face_is_kept_raises_a_hit_and_is_examined(analyst, engine, tmp_path):
    workspace, state, told = analyst.workspace, analyst.state, []
    state.warned.connect(told.append)
    photo = read_photo(SECOND / "Demo Oak" / "smiling.jpg")
    dialog = keep_as_unsolved(workspace, state, [(photo, engine.finder.find(photo.pixels)[0])])
    analyst.proceed()
    assert "needs a reference" in dialog.notice.text()
    analyst.type(dialog.reference, "R-9")
    analyst.proceed()
    assert "review is due" in dialog.notice.text()
    analyst.click(dialog.cancel)

    workspace.receive_files([PEOPLE / "Demo Oak" / "neutral.jpg"])
    analyst.proceed()
    assert "1 new hit" in workspace.imports.outcome.text() and not any(told)
    analyst.click(workspace.imports.hits)
    hits = analyst.settle().workspace.hits
    assert [side.owner.card.title for side in hits.sides] == ["R-9", "neutral"]

    analyst.click(hits.examine)
    assert "case file" in hits.notice.text()
    state.case_state.open(tmp_path / "r.case", create=True)
    for _ in range(2):
        analyst.settle().click(hits.examine)
    (examination,) = analyst.settle().state.case_state.case.contents.examinations.values()
    assert examination.known.subject == "neutral"
    analyst.click(hits.confirm)
    assert [hit.status for hit in list_hits(analyst.settle().gallery, decided=True)] == [
        "confirmed"
    ]
    assert hits.model.rowCount() == 0

    analyst.turn_to("Unsolved faces")
    analyst.click(workspace.unsolved.erase)
    analyst.proceed()
    assert "r.case" in workspace.notice.text() and workspace.unsolved.model.rowCount() == 0
    assert [copy.path for copy in analyst.dialog().model.rows] == [str(tmp_path / "r.case")]


def test_views_are_logged_once_with_their_reason_and_renew_nothing(analyst):
    changes = []
    analyst.state.gallery_changed.connect(lambda: changes.append(1))
    analyst.type(analyst.workspace.sidebar.reason, "Weeding Birch")
    analyst.pick("Demo Birch")
    analyst.subjects.panel.renew()
    analyst.settle().choose(analyst.subjects.subject_menu, "Who has looked?")
    table = analyst.workspace.log.table
    assert column(table, 2) == ["view", "enrol", "add subject"] and not changes
    assert column(table, 4)[0] == "Weeding [name]"
    analyst.type(analyst.workspace.log.finder, "weeding")
    assert column(table, 2) == ["view"]
    analyst.type(analyst.workspace.log.finder, only(analyst, "Demo Cherry").id)
    assert column(analyst.settle().workspace.log.table, 2) == ["enrol", "add subject"]
    assert "view" not in [
        e.action for e in history(analyst.gallery, only(analyst, "Demo Cherry").id)
    ]


def test_the_second_to_edit_is_told_and_loses_nothing(analyst):
    analyst.pick("Demo Birch")
    analyst.subjects.edit.trigger()
    dialog = analyst.dialog()
    analyst.type(dialog.label, "Birch")
    theirs = {"fields": {"Unit": "East", "Town": "York"}, "legal_hold": True}
    edit_subject(analyst.gallery, replace(only(analyst, "Demo Birch"), **theirs))
    analyst.proceed()
    assert (
        "the field Unit (now “East”)" in dialog.notice.text()
        and analyst.gallery.find("Birch") == []
    )
    analyst.proceed()
    saved = only(analyst, "Birch")
    assert (saved.fields, saved.legal_hold) == tuple(theirs.values())

    analyst.pick("Demo Cherry")
    analyst.subjects.erase.trigger()
    dialog = analyst.dialog()
    merge(analyst.gallery, only(analyst, "Demo Cherry").id, only(analyst, "Demo Alder").id)
    analyst.proceed()
    assert "the photos" in dialog.notice.text() and not dialog.proceed.isEnabled()
    assert len(only(analyst, "Demo Cherry").photo_ids) == 3


def test_what_is_due_is_shown_on_opening(analyst):
    path, told = analyst.gallery.path, []
    edit_subject(analyst.gallery, replace(only(analyst, "Demo Birch"), review_by=date(2020, 1, 1)))
    analyst.state.close_gallery()
    analyst.state.warned.connect(told.append)
    analyst.workspace.hide()
    analyst.settle().open(path)
    assert "Due for review: 1 subject" in told[-1]
    analyst.workspace.show()
    assert told[-1] == "" and "1 subject" in analyst.workspace.due.text()
    analyst.click(analyst.workspace.list_due)
    assert analyst.listed() == ["Demo Birch"]


def test_an_import_takes_a_pixel_aspect(analyst):
    analyst.workspace.receive_files([PEOPLE / "Demo Oak" / "neutral.jpg"])
    dialog = analyst.dialog()
    analyst.type(dialog.aspect.lineEdit(), "wide")
    assert "width over its height" in analyst.dialog().notice.text()
    assert not dialog.proceed.isEnabled()
    analyst.type(dialog.aspect.lineEdit(), "12/11")
    analyst.proceed()
    assert analyst.gallery.origin(only(analyst, "neutral").photo_ids[0]).aspect == 12 / 11


def test_a_probe_without_a_candidate_is_kept_from_search(workspace, demo, wait, click, qtbot):
    search, panel = workspace.search, workspace.candidates_panel
    assert not panel.keep.isEnabled()
    stating = ReasonDialog(search.app, workspace)
    stating.reason.setText("Tip from the public")
    stating.go_on()
    search.open_probe(demo.probes["stranger"].path)
    wait(lambda: search.record)
    last = list(history(search.app.gallery))[-1]
    assert (last.action, last.purpose) == ("search", "Tip from the public")
    click(panel.keep_button)
    dialog = QApplication.activeModalWidget()
    qtbot.keyClicks(dialog.reference, "R-4")
    click(dialog.proceed)
    wait(lambda: "review is due" in dialog.notice.text())
    kept = find_unsolved(search.app.gallery, "R-4")
    assert [image.sha256 for image in kept.images] == [search.probe.sha256]
