import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QApplication, QLabel, QMenu, QToolTip

from canthus.casework.records import Observation
from canthus.media.tone import Tone
from canthus_app.widgets.face_dialog import FaceDialog


@pytest.fixture
def press(window, qtbot):
    def press(widget, keys):
        qtbot.waitUntil(window.isActiveWindow)
        widget.setFocus()
        for key in keys:
            qtbot.keyClick(window.focusWidget(), key)

    return press


def eyes_on_screen(view):
    return np.array([view.to_view(QPointF(*eye)).toTuple() for eye in view.face.eyes])


def face_on_screen(view):
    return np.array(view.to_view(QRectF(*view.face.box).center()).toTuple())


def test_linked_views_move_together_however_they_are_turned(pair, press, drag):
    one, other = pair.photos.views
    pair.photos.panes[1].rotation.setValue(90)
    press(one, "f")
    start, zooms = [face_on_screen(view) for view in (one, other)], (one.zoom, other.zoom)
    press(one, "++")
    drag(other, QPoint(100, 100), QPoint(130, 90))
    assert (one.zoom, other.zoom) == pytest.approx([1.25**2 * zoom for zoom in zooms])
    moved = [face_on_screen(view) - at for view, at in zip((one, other), start)]
    assert moved[0] == pytest.approx(moved[1], abs=0.01) and moved[0][0] == pytest.approx(30, abs=1)
    before = eyes_on_screen(other)
    press(one, "l+")
    assert np.array_equal(eyes_on_screen(other), before)


def test_true_pixels_show_only_the_photos_own_colours(pair, press):
    view = pair.photos.views[0]
    own = {tuple(colour) for colour in view.pixels.reshape(-1, 3).tolist()}

    def invented():
        image = view.grab().toImage()
        places = range(100, 300, 3)
        return {image.pixelColor(x, y).getRgb()[:3] for x in places for y in places} - own

    press(view, "f+++")
    assert not invented()
    press(view, "t")
    assert invented()
    press(view, "1")
    assert [each.zoom for each in pair.photos.views] == [1, 1]


def test_one_key_goes_back_to_the_untouched_photo_and_forward_again(pair, press, drag, wait):
    pane = pair.photos.panes[0]
    view, original = pane.view, pane.side.photo.pixels.copy()
    untouched = view.grab().toImage()
    drag(pane.levels, QPoint(8, 20), QPoint(60, 20))
    pane.grey.trigger()
    pane.level.trigger()
    assert eyes_on_screen(view)[0, 1] == pytest.approx(eyes_on_screen(view)[1, 1], abs=0.2)
    pane.rotation.setValue(12)
    pair.undo_stack.place(0, "point", ((100, 100),))
    wait(lambda: not pane.toning.busy)
    adjusted = view.pixels
    assert np.ptp(adjusted, axis=2).max() == 0 and adjusted.mean() < original.mean()
    assert pane.caption.text().endswith("Adjusted")
    press(view, "u")
    assert view.grab().toImage() == untouched and pane.caption.text().endswith("Untouched")
    press(view, "u")
    wait(lambda: not pane.toning.busy)
    assert np.array_equal(view.pixels, adjusted) and view.angle == 12
    assert np.array_equal(pane.side.photo.pixels, original)


def test_levels_stretch_between_black_and_white():
    ramp = np.array([[[value] * 3 for value in (10, 50, 75, 150, 200)]], np.uint8)
    toned = Tone(black=50, white=150, middle=0.25).apply(ramp)
    assert toned[0, :, 0].tolist() == pytest.approx([0, 0, 127.5, 255, 255], abs=0.5)


def test_markers_pair_up_in_the_originals_pixels_and_can_be_undone(
    pair, press, click, drag, contents
):
    one, other = pair.photos.views
    pair.photos.panes[1].rotation.setValue(30)
    press(one, "m")
    for view, point in ((one, (100, 200)), (other, (120, 210)), (other, (200, 300))):
        click(view, view.to_view(QPointF(*point)).toPoint())
    first, second = contents().examinations[1].markers
    assert (*first.questioned, *first.known) == pytest.approx((100, 200, 120, 210), abs=1)
    assert (second.number, second.questioned) == (2, None)
    grip = one.to_view(QPointF(*first.questioned)).toPoint()
    drag(one, grip, one.to_view(QPointF(150, 200)).toPoint())
    assert contents().examinations[1].markers[0].questioned == pytest.approx((150, 200), abs=1)
    click(other, other.to_view(QPointF(*first.known)).toPoint(), Qt.MouseButton.RightButton)
    assert contents().examinations[1].markers == (second,)
    pair.undo_stack.undo()
    pair.undo_stack.undo()
    assert contents().examinations[1].markers == (first, second)


def test_the_checklist_is_filled_by_keyboard(pair, press, contents):
    rows = pair.findings.checklist.rows
    assert len(rows) == 19
    press(rows["skin"], ["s", "d", "n", Qt.Key.Key_Return, *"fum", Qt.Key.Key_Tab, "s"])
    press(rows["outline"], "d")
    assert contents().examinations[1].observations == {
        "skin": Observation("similar"),
        "composition": Observation("not visible"),
        "hair": Observation(None, "fum"),
        "forehead": Observation("similar"),
    }
    assert not pair.photos.untouched.isChecked()


def test_a_step_chosen_by_mistake_can_be_taken_back(pair, page, tick, click):
    form = page(pair, "Opinion").form
    tick(form.steps[2])
    click(form.cancel)
    assert not form.steps[2].isChecked() and pair.unrecorded_work() is None


def test_among_several_faces_none_is_scored_until_one_is_chosen(pair, demo, click, wait, contents):
    pane, scores = pair.photos.panes[0], pair.findings.scores
    pane.read(demo.probes["group"].path)
    wait(lambda: pane.name.text() == "group.jpg")
    click(pair.photos.panes[1].uncover)
    assert scores.shown is None and scores.empty.title.text() == "A face is not chosen"
    pane.choose.trigger()
    dialog = pair.findChild(FaceDialog)
    wait(dialog.editor.next_face.isEnabled)
    dialog.editor.next_face.trigger()
    click(dialog.proceed)
    wait(lambda: scores.shown)
    assert contents().examinations[2].questioned.face is pane.view.face


def test_a_bad_file_is_explained_and_the_pair_stays(pair, tmp_path, wait):
    (tmp_path / "empty.jpg").touch()
    sides = pair.examine_state.sides
    pair.receive_files([tmp_path / "empty.jpg"])
    wait(pair.photos.panes[1].notice.text)
    assert "empty.jpg is empty" in pair.photos.panes[1].notice.text()
    assert pair.examine_state.sides is sides


def test_what_an_examiner_types_stays_text(window, pair, page, opine, qtbot, turn_to, contents):
    qtbot.keyClicks(page(pair, "Opinion").form.reasons, "<b>Ears</b>")
    opine(pair, 0, "<b>A</b>")
    contents()
    tree = turn_to(window, "Case").work.tree
    place = tree.visualRect(tree.currentIndex().siblingAtColumn(1)).center()
    QApplication.sendEvent(tree.viewport(), QHelpEvent(QEvent.Type.ToolTip, place, place))
    assert "&lt;b&gt;A" in QToolTip.text()
    QToolTip.hideText()
    labels = [each for each in window.findChildren(QLabel) if "<b>" in each.text()]
    assert len(labels) >= 3 and {each.textFormat() for each in labels} == {Qt.TextFormat.PlainText}


def test_a_candidate_is_scored_by_the_matcher_that_listed_them(
    window, listed, click, wait, under_examination
):
    listed.search.adjust(matcher="spartans")
    wait(lambda: listed.search.record)
    listed.search.select(0)
    click(listed.reference_panel.examine)
    scores = under_examination(window).findings.scores
    wait(lambda: scores.shown)
    assert dict(scores.facts.shown)["Matcher"] == "Spartans"
    assert not scores.caveat.isHidden() and "picked by a search" in scores.ratio.caution.text()
    assert abs(scores.shown.score - listed.search.record.candidates[0].measure.score) < 0.005


def test_a_look_from_another_matchers_list_leaves_the_kept_scores(
    window, listed, click, wait, under_examination, turn_to, contents
):
    for matcher in ("fused", "spartans"):
        turn_to(window, "Search").search.adjust(matcher=matcher)
        wait(lambda: listed.search.record)
        listed.search.select(0)
        click(listed.reference_panel.examine)
        findings = under_examination(window).findings
        wait(lambda scores=findings.scores: scores.shown)
        click(findings.checklist.rows["eyes"].buttons["similar"])
        contents()
    assert findings.scores.shown.matcher == "spartans" and len(contents().examinations) == 1
    assert [each.scoring.matcher for each in contents().comparisons.values()] == ["fused:deep"]


def test_no_key_has_two_meanings_in_a_workspace(window, listed, turn_to):
    def keys(menu):
        for each in menu.actions():
            if each.isVisible():
                yield from (key.toString() for key in each.shortcuts())
                yield from keys(QMenu.menuInAction(each)) if QMenu.menuInAction(each) else ()

    for tab in window.tabs:
        turn_to(window, tab.title)
        offered = list(keys(window.menuBar()))
        assert "Ctrl+O" in offered
        assert not {key for key in offered if offered.count(key) > 1}, tab.title


def test_tab_goes_from_the_findings_tabs_to_the_first_thing_to_fill_in(pair, press, page):
    press(pair.findings.tabs, [Qt.Key.Key_Tab])
    assert pair.findings.checklist.rows["skin"].hasFocus()
    steps = page(pair, "Opinion").form.steps.values()
    press(pair.findings.tabs, [Qt.Key.Key_Tab])
    assert any(each.hasFocus() for each in steps)
