"""Analysis, comparison, evaluation and verification in the window."""

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtWidgets import QLabel, QPlainTextEdit

from canthus.casework.claims import analysis_claim, opinions_given
from canthus.casework.records import Observation, Report
from canthus.media.entries import list_entries
from canthus.progress import finish
from canthus.workflows.demo import PEOPLE, SECOND
from canthus.workflows.enrol import enrol
from canthus_app.case.extract_dialog import ExtractDialog


def words_in(widget):
    labels, notes = widget.findChildren(QLabel), widget.findChildren(QPlainTextEdit)
    texts = [each.text() for each in labels if each.isVisible()]
    return " ".join([*texts, *(each.toPlainText() for each in notes)])


def spot(view, x, y):
    return view.to_view(QPointF(x, y)).toPoint()


@pytest.fixture
def analyse(tick, click):
    def analyse(examine, examiner, notes=""):
        assert not examine.photos.views[1].isVisible() and examine.findings.page == "Analysis"
        form = examine.findings.analysis.form
        assert not form.begun
        tick(form.suitability["limited"])
        tick(form.visible["nose"])
        form.notes.setPlainText(notes)
        form.examiner.setText(examiner)
        click(form.record)
        assert examine.photos.views[1].isVisible() and examine.findings.page == "Checklist"

    return analyse


def test_a_dispute_is_worked_by_two_examiners_and_resolved(
    window, covered_pair, analyse, page, opine, click, qtbot, answers, contents
):
    examine, findings = covered_pair, covered_pair.findings
    rows = findings.checklist.rows
    analyse(examine, "A. Novak", "Private analysis")
    click(rows["ears"].arrow)
    click(rows["ears/lobe"].buttons["different"])
    examine.undo_stack.place(0, "point", ((100, 100),))
    examine.undo_stack.describe(1, "Private marker")
    qtbot.keyClicks(page(examine, "Opinion").form.reasons, "Private reasons")
    opine(examine, -2, "A. Novak")
    click(findings.opinion.hand_over)

    analyse(examine, "B. Osei")
    for title in ("Analysis", "Markers", "Opinion", "Checklist"):
        page(examine, title)
        qtbot.wait(1)
        assert "Private" not in words_in(examine) and "lobe" not in words_in(examine)
    assert not examine.photos.views[0].markers and findings.scores.shown is None
    assert not rows["ears/lobe"].isVisible()
    click(rows["ears"].arrow)
    assert not rows["ears/lobe"].buttons["different"].isChecked()
    click(rows["ears/lobe"].buttons["similar"])
    examine.undo_stack.place(0, "point", ((150, 150),))
    opine(examine, 0, " a. NOVAK")
    assert "another examiner" in findings.opinion.form.notice.text()
    findings.opinion.form.examiner.setText("B. Osei")
    click(findings.opinion.form.record)
    done = contents().examinations[1]
    assert done.second_opinion.independent and done.second_markers[0].questioned == (150, 150)
    assert done.observations == {"ears/lobe": Observation("different")}
    assert all(analysis_claim(contents(), done, role).holds for role in (1, 2))

    click(findings.attend)
    assert ("Ears: lobe", "Different", "Similar") in findings.differences.table.lines
    assert examine.photos.views[0].markers and examine.photos.views[0].others
    click(findings.roles, findings.roles.tabRect(0).center())
    click(page(examine, "Checklist").rows["ears/lobe"].buttons["not visible"])
    contents()
    assert "due again" in findings.notice.text()
    assert not page(examine, "Differences").form.isVisible()
    assert "from “different” to “not visible”" in page(examine, "Opinion").amendments.text()
    for place, examiner in enumerate(("A. Novak", "B. Osei")):
        assert findings.opinion.cards[place].stale.isVisible()
        click(findings.opinion.revise[place])
        opine(examine, 0, examiner)
    form = page(examine, "Differences").form
    form.outcome.setCurrentIndex(form.outcome.findData(0))
    form.reasons.setPlainText("The lobe is blurred")
    form.by.setText("C. Haddad")
    click(form.record)
    done = contents().examinations[1]
    assert (done.resolution.step, done.resolution.by) == (0, "C. Haddad")
    assert not done.second_opinion.independent and not findings.notice.isVisible()
    assert examine.unrecorded_work() is None and not window.notice.text()


def test_showing_the_work_between_hand_overs_is_in_the_record(
    pair, opine, click, answers, contents
):
    findings, answers.buttons = pair.findings, ["Show it", "Discard"]
    opine(pair, 1, "A. Novak")
    click(findings.opinion.hand_over)
    click(findings.unseal)
    findings.turn_to("Opinion")
    click(findings.opinion.hand_over)
    click(pair.photos.panes[1].uncover)
    opine(pair, 1, "B. Osei")
    claim = opinions_given(contents(), contents().examinations[1])[-1].independent
    assert not claim.holds and "Not independent" in findings.opinion.cards[1].how.text()
    assert "unseal" in [step.action for step in contents().steps]


def test_arrows_outlines_and_regions_are_drawn_enlarged_and_exported(
    window, pair, page, drag, click, qtbot, wait, save_as, answers, tmp_path, contents
):
    one, other = pair.photos.views
    pair.photos.tools["arrow"].trigger()
    drag(one, spot(one, 20, 20), spot(one, 100, 120))
    pair.photos.tools["outline"].trigger()
    for key in (Qt.Key.Key_Space, Qt.Key.Key_Right) * 3 + (Qt.Key.Key_Return,):
        qtbot.keyClick(other, key)
    pair.photos.tools["region"].trigger()
    click(one, QPoint(100, 100))  # which has no size
    for view in (one, other):
        drag(view, spot(view, 160, 230), spot(view, 100, 200))
    arrow, outline, region = contents().examinations[1].markers
    assert (*arrow.questioned, *arrow.questioned_path[0]) == pytest.approx(
        (100, 120, 20, 20), abs=1
    )
    assert (outline.shape, outline.mark(0), len(outline.mark(1).points)) == ("outline", None, 3)
    enlargements = page(pair, "Markers").rows[region.number].enlargements
    wait(lambda: not any(each.image.isNull() for each in enlargements))
    assert enlargements[1].image.size().toTuple() == pytest.approx((61, 31), abs=2)

    save_as(tmp_path / "a.case")
    window.cases.save.trigger()
    chart, answers.buttons = save_as(tmp_path / "chart.pdf"), ["Export", "Discard"]
    click(pair.findings.markers.export)
    wait(pair.photos.notice.text)
    assert chart.read_bytes().startswith(b"%PDF") and "not independent" in answers.asked[0]
    assert [each.form for each in contents().latest(Report).values()] == ["chart"]


def test_every_photo_of_the_candidate_is_at_hand_and_keeps_its_own_markers(
    window, workspace, engine, demo, click, wait, under_examination, contents
):
    second = [each for each in list_entries([SECOND]) if "Aspen" in str(each.path)]
    finish(enrol(engine, window.state.gallery, second))
    workspace.receive_files([demo.probes["masked"].path])
    wait(lambda: workspace.search.record)
    workspace.search.select(0)
    workspace.search.examine()
    examine = under_examination(window)
    pane = examine.photos.panes[1]
    wait(lambda: pane.strip.count() == 2)
    angles = [int(pane.strip.item(place).text()[:-1]) for place in (0, 1)]
    assert angles == sorted(angles) and not examine.photos.panes[0].strip.isVisible()
    examine.undo_stack.place(1, "point", ((10, 10),))
    scored, place = pane.side, 1 - pane.strip.currentRow()
    click(pane.strip.viewport(), pane.strip.visualItemRect(pane.strip.item(place)).center())
    wait(lambda: pane.side is not scored)
    assert not pane.view.markers
    examine.undo_stack.place(1, "point", ((20, 20),))
    photos = [each.known_photo for each in contents().examinations[1].markers]
    assert photos == ["", pane.side.exhibit.picture.sha256] and list(pane.view.markers) == [2]


def test_an_unsuitable_pair_is_scored_only_with_a_reason(
    window, tiny, turn_to, under_examination, page, click, wait, contents
):
    turn_to(window, "Examine").receive_files([tiny, PEOPLE / "Demo Alder" / "neutral.jpg"])
    scores = page(under_examination(window), "Scores")
    wait(scores.reason.isVisible)
    assert "questioned face is unsuitable" in scores.empty.advice.text()
    assert scores.shown is None and not contents().comparisons
    scores.reason.setText("Nothing better")
    click(scores.override)
    wait(lambda: contents().comparisons)
    kept = contents().comparisons[1]
    assert (kept.override, kept.ratio) == ("Nothing better", None)


def test_the_request_is_typed_in_and_the_originals_are_extracted(
    window, pair, turn_to, click, qtbot, wait, save_as, tmp_path, contents
):
    details = turn_to(window, "Case").details
    qtbot.keyClicks(details.fields["analyst"], "A. Novak")
    details.request.setPlainText("Who is it?")
    details.tabs.setCurrentIndex(2)
    qtbot.keyClicks(details.exhibits.label, "EX/1")
    details.exhibits.list.setCurrentItem(details.exhibits.list.topLevelItem(1))
    qtbot.keyClicks(details.exhibits.label, "EX/2")
    contents()
    details.tabs.setCurrentIndex(3)
    details.examiners.qualifications.setPlainText("Trained")
    exhibits = contents().examinations[1].exhibits
    labels = [contents().continuity_of(each.picture.sha256).label for each in exhibits]
    assert labels == ["EX/1", "EX/2"] and contents().details.request == "Who is it?"
    assert contents().examiner("A. Novak").qualifications == "Trained"
    save_as(tmp_path / "a.case")
    window.cases.extract.trigger()
    folder = save_as(tmp_path / "originals")
    click(window.findChild(ExtractDialog).proceed)
    wait(details.made.text)
    (known,) = folder.glob("known-*")
    assert known.read_bytes() == (PEOPLE / "Demo Alder" / "neutral.jpg").read_bytes()
