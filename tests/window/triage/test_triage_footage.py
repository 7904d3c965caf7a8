import csv

import pytest
from pypdf import PdfReader
from PySide6.QtCore import QPoint, QPointF, Qt

from canthus.workflows.demo import CLIP, CLIP_SUBJECTS
from canthus_app.case.questioned_photos_dialog import QuestionedPhotosDialog
from canthus_app.case.report_dialog import ReportDialog
from canthus_app.widgets.frame_dialog import FrameDialog

OAK, HOLLY = CLIP_SUBJECTS


def text_of(pdf):
    return " ".join(" ".join(each.extract_text() for each in PdfReader(pdf).pages).split())


def test_clicks_lead_from_the_demos_clip_to_a_report(
    window,
    new_window,
    demo,
    tmp_path,
    monkeypatch,
    click,
    wait,
    save_as,
    turn_to,
    shown,
    settle,
    cards,
    pick,
):
    click(window.welcome.demo)
    wait(lambda: window.state.case_state.begun)
    triage = turn_to(window, "Triage")
    click(triage.start.demo)
    click(triage.people.order, triage.people.order.tabRect(2).center())
    assert [(card.title, card.detail) for card in cards(triage)] == [
        ("Person 1", f"2 appearances\n{OAK}"),
        ("Person 2", "1 appearance\nNo candidate"),
        ("Person 3", f"1 appearance\n{HOLLY}"),
    ]
    assert "3 people were searched, and 2 raised" in triage.status.note.text()
    assert "at most about 3%" in triage.status.note.text()

    footage, timeline = triage.footage, triage.sources.timeline
    player = footage.player
    click(timeline, QPointF(timeline.x_of(3), timeline.y_of(1)).toPoint())
    settle(triage)
    assert triage.person.title.text() == "Person 2"
    assert player.still.position == pytest.approx(3000, abs=60)
    boxes = {person.number: box for person, box in footage.view.boxes}
    assert boxes[1][0] < boxes[2][0] and len(boxes) == 2
    start = player.still.position
    player.forward.trigger()
    wait(lambda: player.still.position == start + 40)
    click(footage.play)
    wait(lambda: player.still.position > start + 200)
    click(footage.play)
    assert not player.playing
    settle(triage)
    (box,) = (box for person, box in footage.view.boxes if person.number == 1)
    click(footage.view, footage.view.place_of(box).center().toPoint())
    settle(triage)
    assert triage.person.verdict.text() == f"Candidate: {OAK}"
    assert not triage.person.pair.pictures[1].isNull()
    lists = triage.person.lists
    click(lists.pages, lists.pages.tabRect(1).center())
    assert lists.others.rowCount() == 1 and lists.others.card(0).title == "Person 2"
    player.seek(9000)
    click(lists.company.viewport(), QPoint(20, 20))
    assert 1000 <= player.position < 3000

    file = save_as(tmp_path / "entrance.case")
    monkeypatch.setattr(QuestionedPhotosDialog, "exec", lambda box: box.proceed.click() or True)
    click(triage.status.keep)  # the demo's first probe is of another matter, and is left out
    settle(triage)
    names = [each.picture.name for each in window.state.case_state.case.contents.probes.values()]
    assert names and all(name.startswith("entrance.mp4") for name in names)
    assert triage.triage.saved and not triage.status.keep.isVisible()
    sheet = save_as(tmp_path / "sheet.pdf")
    triage.exports.sheet.trigger()
    settle(triage)
    case = window.state.case_state.case
    for said in (OAK, HOLLY, "Person 2", "about 3%", case.contents.log_hash):
        assert said in text_of(sheet)
    table = save_as(tmp_path / "people.csv")
    triage.exports.table.trigger()
    settle(triage)
    with table.open(encoding="utf-8-sig") as lines:
        assert [line["candidate"] for line in csv.DictReader(lines)] == [OAK, OAK, "", HOLLY]

    pick(triage, 0)
    click(triage.person.examine)
    examine = shown(window, "Examine").examine_state
    wait(lambda: all(examine.sides))
    questioned, known = (side.exhibit for side in examine.sides)
    assert questioned.picture.name.startswith("entrance.mp4#t=") and known.subject == OAK
    view = shown(window, "Examine").photos.views[0]
    assert view.zoom * questioned.face.box[2] > view.width() / 3  # the face, not the whole frame
    photos = shown(window, "Examine").photos
    window.resize(1366, 760)
    wait(lambda: window.height() == 760)
    first = view.zoom
    photos.faces.trigger()
    assert view.zoom == pytest.approx(first)

    details = turn_to(window, "Case").details
    click(details.report)
    dialog, report = window.findChild(ReportDialog), save_as(tmp_path / "report.pdf")
    assert dialog.probes.list.count() == 2 and dialog.options().probes is None
    dialog.probes.list.item(1).setCheckState(Qt.CheckState.Unchecked)  # all of that person's views
    click(dialog.proceed)
    wait(details.made.text)
    assert OAK in text_of(report) and "entrance.mp4" in text_of(report)
    assert HOLLY not in text_of(report) and window.close()

    again = new_window()
    again.open_file(file)
    shown(again, "Case")
    assert [card.detail.split("\n")[1] for card in cards(turn_to(again, "Triage"))] in (
        [OAK, HOLLY, "No candidate"],
        [HOLLY, OAK, "No candidate"],
    )


def test_the_scrubber_plays_finds_a_face_and_offers_triage(window, click, wait):
    offered = []
    dialog = FrameDialog(window, CLIP, window.state, lambda: offered.append(True))
    dialog.show()
    wait(dialog.use.isEnabled)
    click(dialog.play)
    wait(lambda: dialog.slider.value() > 0)
    click(dialog.play)
    dialog.slider.setValue(5450)
    click(dialog.next_face)
    wait(lambda: dialog.view.face)
    assert 5600 <= dialog.slider.value() <= 8800
    dialog.slider.setValue(11950)
    click(dialog.next_face)
    wait(lambda: "No face was found" in dialog.notice.text())
    click(dialog.triage)
    assert offered and not dialog.isVisible()
