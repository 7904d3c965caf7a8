from pypdf import PdfReader
from PySide6.QtCore import QPoint, QPointF, Qt

from canthus.casework.steps import plain
from canthus_app.case.report_dialog import ReportDialog


def spot(view, point):
    return view.to_view(QPointF(*point)).toPoint()


def test_a_case_is_worked_from_a_group_photo_to_the_report_and_reopened(
    window,
    workspace,
    new_window,
    demo,
    tmp_path,
    answers,
    click,
    drag,
    wait,
    qtbot,
    save_as,
    turn_to,
    under_examination,
    page,
    opine,
    contents,
):
    search, editor = workspace.search, workspace.probe_panel.editor
    save_as(demo.probes["group"].path)
    click(workspace.probe_panel.open_button)
    wait(lambda: search.probe)
    assert len(search.probe.faces) == 4 and search.face is None
    leftmost = min(search.probe.faces, key=lambda face: face.box[0])
    click(editor.view, spot(editor.view, leftmost.eyes.mean(0)))
    wait(lambda: search.record)
    corner = spot(editor.view, search.face.points[4])
    drag(editor.view, corner, corner + QPoint(-5, 0))
    wait(lambda: search.record and search.record.marking.pins)
    first, *others = (each.exhibit.subject for each in search.record.candidates)
    assert first == demo.probes["group"].subjects[0]

    file = save_as(tmp_path / "Harbour 2027.014")
    click(window.header.case.save)
    file = file.with_name("Harbour 2027.014.case")
    assert window.header.case.name.text() == file.name

    click(workspace.reference_panel.examine)
    examine = under_examination(window)
    row = examine.findings.checklist.rows["nose"]
    click(row.buttons["similar"])
    click(row.note_button)
    qtbot.keyClicks(row.note, "<b>Broad</b> tip")
    click(page(examine, "Markers").start)
    for view in examine.photos.views:
        click(view, spot(view, view.face.eyes[0]))
    opine(examine, 2, "A. Novak")
    click(examine.findings.opinion.hand_over)
    click(examine.photos.panes[1].uncover)
    opine(examine, 1, "B. Osei")
    scores = page(examine, "Scores")
    wait(lambda: scores.shown and contents().comparisons)
    assert "PLS votes" in dict(scores.facts.shown)
    assert "ikelihood ratio" in scores.ratio.figure.text()

    details = turn_to(window, "Case").details
    qtbot.keyClicks(details.fields["reference"], "2027/014")
    click(details.report)
    dialog, pdf = window.findChild(ReportDialog), save_as(tmp_path / "report.pdf")
    click(dialog.proceed)
    wait(details.made.text)
    text = " ".join(" ".join(each.extract_text() for each in PdfReader(pdf).pages).split())
    for said in (first, "2027/014", "<b>Broad</b> tip", "A. Novak", "B. Osei", contents().log_hash):
        assert said in text
    assert not [name for name in others if name in text]
    before = [plain(step.record) for step in contents().steps]
    assert window.close() and not answers.asked

    again = new_window()
    save_as(file)
    click(again.welcome.open_case)
    wait(lambda: again.tabs[3].workspace and again.tabs[3].workspace.work.items)
    case = again.tabs[3].workspace
    assert case.details.fields["reference"].text() == "2027/014"
    click(case.details.check)
    wait(case.details.verdict.text)
    assert case.details.verdict.property("level") == "info"
    assert case.details.verdict.text().startswith("Verified.")

    click(case.record.open_button)
    wait(lambda: again.tabs[0].workspace and again.tabs[0].workspace.search.face)
    assert list(again.tabs[0].workspace.probe_panel.editor.marking.chosen.pins) == [4]

    tree = turn_to(again, "Case").work.tree
    (item,) = tree.findItems(first, Qt.MatchFlag.MatchRecursive)
    click(tree.viewport(), tree.visualItemRect(item).center())
    click(case.record.open_button)
    examine = under_examination(again)
    row = examine.findings.checklist.rows["nose"]
    assert row.buttons["similar"].isChecked() and row.note.toPlainText() == "<b>Broad</b> tip"
    assert [list(view.markers) for view in examine.photos.views] == [[1], [1]]
    cards = examine.findings.opinion.cards
    assert [card.examiner.text() for card in cards] == ["A. Novak", "B. Osei"]
    wait(lambda: examine.findings.scores.shown)
    again.state.case_state.settle()
    assert [plain(step.record) for step in again.state.case_state.case.contents.steps] == before
