import csv
from types import SimpleNamespace

import pytest
from PySide6.QtWidgets import QApplication, QLabel

from canthus.casework.case import Case
from canthus.errors import GalleryError
from canthus.gallery.erasure import erase
from canthus.workflows.case_verify import Verification
from canthus_app.case import details_panel
from canthus_app.case.questioned_photos_dialog import QuestionedPhotosDialog
from canthus_app.case.report_dialog import ReportDialog


@pytest.fixture
def saved(window, save_as, tmp_path):
    def saved():
        path = save_as(tmp_path / "a.case")
        window.cases.save.trigger()
        return path

    return saved


def test_probes_are_queued_and_reviewed_in_turn(workspace, demo, tmp_path, click, wait, contents):
    search, panel = workspace.search, workspace.probe_panel
    (tmp_path / "empty.jpg").touch()
    paths = [demo.probes[name].path for name in ("masked", "stranger")]
    workspace.receive_files([tmp_path / "empty.jpg", *paths, paths[0]])
    wait(lambda: search.record)
    assert "empty.jpg is empty" in panel.refused.text()
    assert "masked.jpg is identical to probe 1 (masked.jpg)" in panel.refused.text()
    assert panel.queue.left.text() == "2 probes, 2 to review"
    search.adjust(false_alarm_rate=0.001)
    wait(lambda: search.record)
    click(panel.queue.done)
    wait(lambda: search.number == 2 and search.record)
    search.adjust(false_alarm_rate=0.01)
    wait(lambda: search.record)
    panel.queue.previous.trigger()
    wait(lambda: search.number == 1 and search.record)
    assert workspace.candidates_panel.options.rate.currentData() == 0.001
    assert [each.reviewed for each in contents().probes.values()] == [True, False]
    assert [each.probe for each in contents().searches.values()] == [1, 1, 2, 2]
    assert contents().searches[4].status == "no_candidate"


def test_every_face_of_a_group_can_be_queued_once(workspace, demo, wait, contents):
    workspace.receive_files([demo.probes["group"].path])
    wait(workspace.probe_panel.queue_faces.isEnabled)
    workspace.probe_panel.queue_faces.trigger()
    wait(lambda: workspace.search.record)
    workspace.probe_panel.queue_faces.trigger()
    assert len({each.marking.face.box for each in contents().probes.values()}) == 4
    assert len(contents().probes) == 4


def test_closing_asks_before_work_is_lost_and_saves_what_was_just_typed(
    window, pair, answers, qtbot, save_as, tmp_path
):
    qtbot.keyClicks(pair.findings.checklist.notes, "Ten years apart")
    answers.buttons = ["Cancel"]
    assert not window.close() and "Save this quick search" in answers.asked[0]
    answers.buttons = ["Save"]
    taken = save_as(tmp_path / "taken.case")
    taken.write_text("another's")
    assert not window.close() and "taken.case" in window.notice.text()
    assert taken.read_text() == "another's"
    qtbot.keyClicks(pair.findings.checklist.notes, ".")
    path = save_as(tmp_path / "a.case")
    assert window.close()
    with Case.open(path) as case:
        assert case.contents.examinations[1].notes == "Ten years apart."
    assert window.state.case_state.recent.paths() == [path]


def test_an_opinion_that_is_not_recorded_is_asked_about(window, pair, saved, page, tick, answers):
    saved()
    tick(page(pair, "Opinion").form.steps[1])
    answers.buttons = ["Cancel", "Leave"]
    window.cases.close.trigger()
    assert "An opinion has not been recorded" in answers.asked[0] and pair.examine_state.opened
    answers.buttons = ["Leave"]
    window.cases.close.trigger()
    assert pair.examine_state.opened is None and pair.photos.views[0].pixels is None


def test_a_change_that_could_not_be_saved_is_kept_for_another_try(
    window, pair, saved, click, monkeypatch, contents
):
    def full(*_, **__):
        raise GalleryError("The disk is full.")

    saved()
    rows = pair.findings.checklist.rows
    with monkeypatch.context() as patch:
        patch.setattr(Case, "edit_examination", full)
        click(rows["skin"].buttons["similar"])
        assert not contents().examinations[1].observations
    assert "The disk is full." in window.case_banner.text()
    assert window.header.case.status.text() == "not all saved"
    click(rows["hair"].buttons["different"])
    contents()
    click(window.case_banner.retry)
    assert set(contents().examinations[1].observations) == {"skin", "hair"}
    assert not window.case_banner.isVisible()


def test_a_reopened_first_opinion_is_hidden_and_a_case_in_use_can_be_changed(
    window, pair, saved, opine, new_window, under_examination, click, wait, contents
):
    opine(pair, 2, "A. Novak")
    path, other = saved(), new_window()
    other.open_file(path)
    wait(lambda: other.tabs[3].workspace and other.tabs[3].workspace.work.items)
    assert not other.state.case_state.read_only
    click(other.tabs[3].workspace.record.open_button)
    findings = under_examination(other).findings
    assert findings.unclaimed.isVisible() and "Strong" not in findings.opinion.cards[0].step.text()
    case = other.state.case_state.case
    assert "reopen" not in [entry.action for entry in case.contents.log]
    click(findings.show_work)
    # The comparison is scored in the background, and may be logged before this or after it.
    assert [entry.action for entry in case.contents.log].count("reopen") == 1
    assert findings.opinion.cards[0].step.text() == "Strong support for the same person"
    assert findings.checklist.rows["skin"].buttons["similar"].isEnabled()


@pytest.mark.parametrize("in_file", [False, True])
def test_an_erased_person_leaves_a_quick_search_but_not_a_case(
    window, listed, in_file, saved, click, qtbot, wait, under_examination, turn_to, contents
):
    exhibit = listed.search.record.candidates[0].exhibit
    listed.search.select(0)
    click(listed.reference_panel.examine)
    examine = under_examination(window)
    click(examine.findings.checklist.rows["eyes"].buttons["similar"])
    wait(lambda: contents().comparisons)
    qtbot.keyClicks(examine.findings.checklist.notes, "Being typed")
    if in_file:
        saved()
    turn_to(window, "Case")
    turn_to(window, "Gallery")
    erase(window.state.gallery, exhibit.subject_id)
    window.state.gallery_changed.emit()
    assert (exhibit.subject in repr(contents().steps)) == in_file
    assert (examine.photos.views[1].pixels is not None) == in_file
    if not in_file:
        assert not [each for each in window.findChildren(QLabel) if exhibit.subject in each.text()]
        assert exhibit.subject.encode() not in saved().read_bytes()
    assert not window.notice.text() and not window.state.case_state.trouble


def test_the_candidate_list_names_the_others_only_when_asked(
    window, listed, saved, turn_to, click, tick, wait, save_as, tmp_path
):
    names = [each.exhibit.subject for each in listed.search.record.candidates]
    saved()
    details = turn_to(window, "Case").details
    for everyone in (False, True):
        details.made.clear()
        click(details.report)
        dialog = next(each for each in window.findChildren(ReportDialog) if each.isVisible())
        tick(dialog.csv)
        if everyone:
            tick(dialog.name_others)
        path = save_as(tmp_path / "list.csv")
        click(dialog.proceed)
        wait(details.made.text)
        rows = list(csv.reader(path.read_text(encoding="utf-8-sig").splitlines()))[1:]
        assert len(rows) == 4 and (names[-1] in rows[-1]) == everyone


@pytest.fixture
def photos_dialog(monkeypatch):
    """It is accepted, after `.then` has had it."""

    def accept(dialog):
        state.then(dialog)
        dialog.proceed.click()
        return dialog.result()

    state = SimpleNamespace(then=lambda dialog: None)
    monkeypatch.setattr(QuestionedPhotosDialog, "exec", accept)
    return state


def test_a_saved_case_holds_nothing_of_an_unrelated_photo(
    window, listed, demo, saved, photos_dialog, click, wait, under_examination, turn_to, contents
):
    for name in ("turned", "masked"):  # back to the first probe, which adds no step
        listed.receive_files([demo.probes[name].path])
        wait(lambda name=name: listed.search.record and name in listed.search.probe.photo.name)
    assert window.state.case_state.at_hand == contents().probes[1].picture.sha256
    listed.search.resume(2)
    wait(lambda: listed.search.number == 2 and listed.search.record)
    listed.search.select(0)
    click(listed.reference_panel.examine)
    click(under_examination(window).findings.checklist.rows["eyes"].buttons["similar"])
    wait(lambda: contents().comparisons)
    earlier = contents().probes[1].picture
    path = saved()
    assert [(n, each.picture.name) for n, each in contents().probes.items()] == [(1, "turned.jpg")]
    assert [(n, each.probe) for n, each in contents().searches.items()] == [(1, 1)]
    assert contents().examinations[1].search == 1 and contents().list_seen(1)
    assert contents().details.time == contents().steps[1].time
    for trace in (earlier.name.encode(), earlier.sha256.encode()):
        assert trace not in path.read_bytes()
    assert demo.probes["masked"].path.read_bytes()[1000:1100] not in path.read_bytes()
    details = turn_to(window, "Case").details
    click(details.check)
    wait(details.verdict.text)
    assert details.verdict.property("level") == "info"


def test_findings_are_not_left_out_of_a_case_without_a_warning(
    window, pair, demo, saved, photos_dialog, click, wait, turn_to, contents
):
    def tick_all(dialog):
        assert "findings on 1 unticked photo will be lost" in dialog.notice.text()
        dialog.photos.all.click()
        assert not dialog.notice.text()

    click(pair.findings.checklist.rows["eyes"].buttons["similar"])
    window.show_workspace("Search", lambda w: w.receive_files([demo.probes["masked"].path]))
    wait(lambda: window.tabs[0].workspace and window.tabs[0].workspace.search.face)
    photos_dialog.then = tick_all
    saved()
    assert len(contents().probes) == len(contents().examinations) == 1
    assert window.state.case_state.path and pair.examine_state.opened


@pytest.mark.parametrize(
    ("found", "start"),
    [
        (Verification(("Changed.",), summary="Sound."), "Not verified.\n\nChanged."),
        (Verification((), ("Left out.",), "Sound."), "Verified in part.\n\nLeft out."),
    ],
)
def test_verifying_gives_its_verdict_first(window, tmp_path, monkeypatch, wait, found, start):
    monkeypatch.setattr(details_panel, "verify", lambda *_: found)
    window.state.case_state.open(tmp_path / "new.case", create=True)
    wait(lambda: window.tabs[3].workspace)
    details = window.tabs[3].workspace.details
    details.verify()
    wait(details.verdict.text)
    assert details.verdict.text().startswith(start)


def test_typing_goes_to_the_reference_of_a_new_case_only(window, tmp_path, qtbot, wait, contents):
    window.state.case_state.open(tmp_path / "new.case", create=True)
    wait(lambda: window.tabs[3].workspace)
    QApplication.processEvents()
    qtbot.keyClicks(window.focusWidget(), "2027/014")
    assert contents().details.reference == "2027/014"
    window.show_workspace("Search")
    wait(lambda: window.tabs[0].workspace)
    window.tabs[0].workspace.probe_panel.open_button.setFocus()
    window.show_workspace("Case")
    QApplication.processEvents()
    qtbot.keyClicks(window.focusWidget(), "x")
    assert contents().details.reference == "2027/014"
