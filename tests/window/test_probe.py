import cv2
import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, QPointF, Qt

from canthus.face.landmarks import CHIN
from canthus.media.photo import read_photo
from canthus_app.widgets.frame_dialog import FrameDialog


def on_screen(view, point):
    return view.to_view(QPointF(*point)).toPoint()


def test_in_a_group_nothing_is_searched_until_a_face_is_clicked(workspace, demo, click, wait):
    search, view = workspace.search, workspace.probe_panel.editor.view
    workspace.receive_files([demo.probes["group"].path])
    wait(lambda: search.probe)
    assert len(search.probe.faces) == 4
    assert search.face is None and not search.searching.busy
    leftmost = min(search.probe.faces, key=lambda face: face.box[0])
    click(view, on_screen(view, leftmost.points.mean(0)))
    wait(lambda: search.listing)
    assert search.listing.rows[0].candidate.subject == demo.probes["group"].subjects[0]


def test_a_dragged_landmark_is_pinned_reruns_the_search_and_can_be_undone(
    window, searched, drag, click, qtbot, wait
):
    search, editor = searched.search, searched.probe_panel.editor
    found, listing = search.face, search.listing
    start = on_screen(editor.view, found.points[CHIN])
    wanted = found.points[CHIN] + np.array([0, 9]) / editor.view.zoom
    drag(editor.view, start, start + QPoint(0, 9))
    wait(lambda: search.face is not found and search.listing)
    assert search.face.points[CHIN] == pytest.approx(wanted, abs=0.01)
    assert not np.allclose(search.face.points[CHIN + 1], found.points[CHIN + 1])
    assert list(editor.marking.chosen.pins) == [CHIN]
    assert search.listing is not listing

    corrected = search.face
    qtbot.keyClick(editor.view, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    wait(lambda: search.listing)
    assert search.face is found
    assert search.listing.rows[0].candidate.score == pytest.approx(listing.rows[0].candidate.score)
    window.undo_group.redo()
    assert search.face is corrected
    click(editor.view, on_screen(editor.view, wanted), Qt.MouseButton.RightButton)
    wait(lambda: search.face is found)


def test_a_landmark_moves_by_keyboard(searched, qtbot, wait):
    search, view = searched.search, searched.probe_panel.editor.view
    found, step = search.face, 1 / view.zoom
    for key in (Qt.Key.Key_PageDown, Qt.Key.Key_PageDown, Qt.Key.Key_Right):
        qtbot.keyClick(view, key)
    wait(lambda: search.face is not found)
    assert search.face.points[1] - found.points[1] == pytest.approx([step, 0], abs=0.01)


def test_two_clicks_place_a_face_that_was_missed(workspace, demo, engine, click, monkeypatch, wait):
    probe, search, editor = demo.probes["masked"], workspace.search, workspace.probe_panel.editor
    (real,) = engine.finder.find(read_photo(probe.path).pixels)
    monkeypatch.setattr(type(engine.finder), "find", lambda *_: [])
    workspace.receive_files([probe.path])
    wait(lambda: search.probe)
    assert editor.hint.text().startswith("No face was found")
    for _ in range(2):
        click(editor.view, on_screen(editor.view, real.eyes[0]))
    wait(editor.notice.text)
    assert search.face is None
    for eye in real.eyes:
        click(editor.view, on_screen(editor.view, eye))
    wait(lambda: search.listing)
    assert np.abs(search.face.eyes - real.eyes).max() < 0.1 * real.eye_distance
    assert (search.listing.rows[0].candidate.subject,) == probe.subjects


def write_pages(path, pictures):
    first, *rest = map(Image.fromarray, pictures)
    first.save(path, save_all=True, append_images=rest)


def write_video(path, pictures):
    size = pictures[0].shape[1::-1]
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 2, size)
    for picture in pictures:
        writer.write(picture[..., ::-1])
    writer.release()


@pytest.mark.parametrize(
    ("name", "write", "position", "fact"),
    [
        ("scan.tif", write_pages, 2, ("Page", "4")),
        ("clip.avi", write_video, 1200, ("Time in video", "0:01.500")),
    ],
)
def test_a_page_or_frame_is_chosen_and_its_place_kept(
    workspace, demo, tmp_path, click, monkeypatch, wait, name, write, position, fact
):
    face = read_photo(demo.probes["masked"].path).pixels
    write(tmp_path / name, [np.zeros_like(face)] * 3 + [face, np.zeros_like(face)])

    def scrub(dialog):
        dialog.show()
        wait(dialog.use.isEnabled)
        dialog.slider.setValue(position)
        dialog.player.forward.trigger()
        wait(lambda: dialog.view.pixels.any())
        click(dialog.use)
        wait(lambda: dialog.photo)

    monkeypatch.setattr(FrameDialog, "exec", scrub)
    workspace.receive_files([tmp_path / name])
    wait(lambda: workspace.search.listing and workspace.search.quality)
    assert fact in workspace.probe_panel.facts.shown
    assert (workspace.search.listing.rows[0].candidate.subject,) == demo.probes["masked"].subjects


def test_the_scrubber_goes_to_a_click_and_loses_no_step(window, tmp_path, click, wait):
    write_pages(tmp_path / "scan.tif", [np.full((40, 40, 3), n, np.uint8) for n in range(21)])
    dialog = FrameDialog(window, tmp_path / "scan.tif", window.state)
    dialog.show()
    wait(dialog.use.isEnabled)
    click(dialog.slider)
    for key in [dialog.player.forward] * 4 + [
        dialog.player.back
    ]:  # all while one page is being read
        key.trigger()
    wait(lambda: not dialog.player.reading.busy)
    assert dialog.caption.text() == "Page 14 of 21" and dialog.slider.value() == 13
