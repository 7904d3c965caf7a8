import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QWidget

from canthus.casework.case import Case
from canthus.casework.lineup import Lineup
from canthus.casework.records import Opinion


def words_in(window):
    words = []
    for widget in filter(QWidget.isVisible, window.findChildren(QWidget)):
        words += [widget.toolTip(), str(widget.property("text") or "")]
        if isinstance(widget, QAbstractItemView) and (model := widget.model()).rowCount():
            for role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
                flags = Qt.MatchFlag.MatchContains | Qt.MatchFlag.MatchRecursive
                found = model.match(model.index(0, 0), role, "", -1, flags)
                words += [str(index.data(role)) for index in found]
    return " ".join(words)


@pytest.fixture
def hiding(workspace):
    workspace.candidates_panel.blinding.hiding.trigger()


def test_nobody_is_named_until_the_decision(
    window, hiding, listed, click, tick, wait, turn_to, under_examination, opine, contents
):
    best = listed.search.record.candidates[0].exhibit.subject
    assert "Demo A" not in words_in(window) and listed.search.selected is None
    click(listed.candidates_panel.blinding.review)
    examine = under_examination(window)
    strip, lineup = examine.lineup, examine.examine_state.lineup
    for place in (0, 1, 2, 3, lineup.order.index(1)):
        click(strip.list.viewport(), strip.list.visualItemRect(strip.list.item(place)).center())
        under_examination(window)
        assert examine.photos.panes[1].name.text() == f"Candidate {'ABCD'[place]}"
    assert not contents().examinations  # looking at someone does not put them in the report
    opine(examine, 1, "A. Novak")
    tick(strip.forward)
    wait(lambda: contents().comparisons)
    assert examine.findings.scores.shown is None
    for title in ("Search", "Case", "Examine"):
        turn_to(window, title)
        assert best not in words_in(window) and "above the threshold" not in words_in(window)

    click(strip.decide)
    review = contents().reviews[1]
    assert (review.order, review.chosen, review.list_seen) == (tuple(lineup.order), (1,), False)
    assert contents().examinations[1].opinion.blind
    assert examine.photos.panes[1].name.text() == best and examine.findings.scores.shown
    turn_to(window, "Search")
    assert best in words_in(window)


@pytest.mark.parametrize("hidden_at_first", [False, True])
def test_the_record_says_when_the_list_had_been_seen(
    window, workspace, demo, hidden_at_first, click, wait, under_examination, opine, contents
):
    search, blinding = workspace.search, workspace.candidates_panel.blinding
    window.state.case_state.set_blind(hidden_at_first)
    workspace.receive_files([demo.probes["masked"].path])
    wait(lambda: search.listing)
    if hidden_at_first:
        click(blinding.reveal)
    assert len(contents().searches) == 1
    window.state.case_state.set_blind(True)
    search.adjust(top=3)  # searching again does not make it unseen
    wait(lambda: search.record)
    blinding.start.trigger()
    examine = under_examination(window)
    assert "seen first" in examine.lineup.subtitle.text()
    opine(examine, 0, "A. Novak")
    click(examine.lineup.decide)
    assert contents().reviews[1].list_seen and contents().reviews[1].chosen == ()
    assert not contents().examinations[1].opinion.blind


def test_anyone_can_come_first_in_a_blind_lineup(listed):
    firsts = {Lineup.of(listed.search.record, blind=True).order[0] for _ in range(200)}
    assert firsts == {1, 2, 3, 4}


def test_a_stray_space_does_not_show_a_hidden_list(window, hiding, listed, qtbot, wait):
    qtbot.waitUntil(window.isActiveWindow)
    blinding = listed.candidates_panel.blinding
    listed.search.rerun()
    listed.search.listing_changed.connect(blinding.reveal.setFocus)  # the one enabled button
    wait(lambda: listed.search.record)
    assert blinding.review.hasFocus()


def test_a_read_only_case_keeps_a_list_hidden_that_it_could_not_log(
    window, hiding, listed, monkeypatch, wait, turn_to, save_as, tmp_path
):
    path, case_state = save_as(tmp_path / "a.case"), window.state.case_state
    window.cases.save.trigger()
    case_state.set_blind(False)
    locked = Case.open(path, read_only=True)
    monkeypatch.setattr(Case, "open", lambda *_: locked)
    case_state.open(path)
    case_state.settle()
    turn_to(window, "Search").search.resume(1)
    wait(lambda: listed.search.listing)
    listed.search.reveal()
    assert "Demo A" not in words_in(window) and "stays hidden" in window.notice.text()


def test_another_candidate_does_not_give_a_reopened_examination_away(
    window, listed, click, under_examination, contents
):
    case = window.state.case_state.case
    examination = case.examine_candidate(1, 1)
    case.analyse(examination, 1, "A. Novak", "limited", notes="Private analysis")
    case.give_opinion(examination.number, 1, Opinion(1, "A. Novak"))
    window.state.case_state.candidate_wanted.emit(1, 2)
    examine = under_examination(window)
    assert examine.findings.unclaimed.isVisible() and not examine.photos.views[1].isVisible()
    click(examine.findings.hand_over)
    assert "not handed over" in words_in(window) and "Private" not in words_in(window)
    assert not examine.examine_state.editable and contents().sealed(1)
