from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, QPointF, Qt

from canthus.correlation.plane import Plane
from canthus.face.face import Face
from canthus.face.shape import Pose, mean_shape
from canthus.media.photo import read_photo
from canthus.synthesis.model import build_model
from canthus.synthesis.stamp import stamp
from canthus_app.search.pose_pictures import LOOKS, PosePainter
from canthus_app.search.surface import Relief
from canthus_app.widgets import photo_view
from canthus_app.widgets.photo_view import PhotoView
from canthus_app.widgets.pictures import to_image
from canthus_app.widgets.plane_drawing import centre_of
from canthus_app.widgets.prompt import Prompt


def test_every_synthesized_picture_says_so(engine, demo):
    pixels = read_photo(demo.probes["turned"].path).pixels
    model = build_model(pixels, engine.finder.find(pixels)[0])
    views = []
    for look in LOOKS:
        poses = PosePainter(model, look, (240, 240, 240))
        views.append(poses.view(20, 0, 160, 160))
        for picture in (views[-1], poses.sheet(360, 150)[:, :144]):
            assert np.array_equal(stamp(picture), picture)
    assert len({view.tobytes() for view in views}) == len(LOOKS)


def test_the_view_turns_with_the_mouse_and_the_grid(searched, click, drag, save_as, tmp_path, wait):
    panel = searched.poses_panel
    view, grid = panel.view, panel.grid
    wait(lambda: not view.image.isNull() and not grid.image.isNull())
    frontal = view.image
    drag(view, QPoint(10, 60), QPoint(500, 35))
    wait(lambda: view.drawn_angles == QPointF(60, 15))
    assert view.image != frontal
    click(grid, grid.cell(2, 1).center().toPoint())
    wait(lambda: view.drawn_angles == QPointF(-40, -30))
    path = save_as(tmp_path / "view.png")
    panel.export.trigger()
    wait(path.exists)
    exported = np.asarray(Image.open(path).convert("RGB"))
    assert np.array_equal(stamp(exported), exported)


@pytest.mark.parametrize("side", [-1, 1])
def test_a_profile_is_offered_only_near_its_own_pose(searched, qtbot, wait, side):
    search, panel = searched.search, searched.poses_panel
    upright = search.marking
    camera = replace(upright.face.camera, rotation=Pose(65 * side).rotation)
    search.mark(replace(upright, face=Face(camera.project(mean_shape()))), corrected=True)
    wait(lambda: "profile" in panel.notice.text() and not panel.grid.image.isNull())
    assert panel.view.angles.x() == pytest.approx(55 * side)
    panel.view.turn_to(QPointF(-60 * side, 0))
    assert panel.view.angles.x() == pytest.approx(55 * side)
    qtbot.keyClick(panel.grid, Qt.Key.Key_Left)
    assert panel.view.angles.x() == 60 * side
    search.mark(upright, corrected=True)
    wait(lambda: panel.view.angles == QPointF())
    assert not panel.notice.text()


def test_the_inspector_reads_out_redesigns_and_exports(searched, qtbot, save_as, tmp_path, wait):
    panel = searched.correlation_panel
    plane, heat_map = panel.inspection.plane, panel.plane_page.heat_map
    row, column = plane.peak_index
    qtbot.mouseMove(heat_map, centre_of(plane, heat_map.place(), row, column).toPoint())
    wait(lambda: panel.readout.text().endswith(f": {plane.peak:.4f}"))
    assert f"{plane.sidelobe_deviation:.4f}" in panel.terms.text()
    assert len({view.levels for _, view in panel.four_way_page.maps.values()}) == 1

    qtbot.keyClick(panel.controls.kind, Qt.Key.Key_Down)
    wait(lambda: panel.inspection.settings.kind == "mace")
    assert not panel.controls.trade_off.isEnabled()
    assert heat_map.plane.psr != plane.psr

    numbers = save_as(tmp_path / "plane.csv")
    panel.export_numbers.trigger()
    picture = save_as(tmp_path / "plane.png")
    panel.export_picture.trigger()
    wait(lambda: numbers.exists() and picture.exists())
    table = np.loadtxt(numbers, delimiter=",", skiprows=1)
    assert table[:, 1:] == pytest.approx(heat_map.plane.values)
    assert (253, 231, 37) in {c for _, c in Image.open(picture).convert("RGB").getcolors(1 << 20)}

    save_as(tmp_path / "missing" / "plane.csv")
    panel.export_numbers.trigger()
    wait(lambda: "plane.csv could not be saved" in panel.notice.text())


def test_from_above_the_surface_lies_as_the_heat_map_does():
    y, x = np.mgrid[-16:16, -16:16]
    relief = Relief(Plane(np.exp(-((x - 8) ** 2 + (y + 8) ** 2) / 8)), (0, 0, 0))
    rows, columns = np.nonzero(relief.picture(0, -90, 120, 120)[..., 1] > 150)
    assert (columns.mean(), rows.mean()) == pytest.approx((79, 41), abs=3)


def test_a_photos_coordinates_count_from_the_first_pixels_centre(qtbot):
    view, pixels = PhotoView(), np.zeros((10, 10, 3), np.uint8)
    qtbot.addWidget(view)
    pixels[2, 7] = 255
    view.resize(200, 200)
    view.set_photo(pixels)
    assert view.to_view(QPointF(7, 2)) == QPointF(150, 50)
    image = view.grab().toImage()
    assert [image.pixelColor(x, 50).red() for x in (139, 141, 159, 161)] == [0, 255, 255, 0]


@pytest.mark.parametrize("zoom", [0.3, 1, 8])
def test_only_the_part_in_view_is_prepared_and_it_follows_a_pan(qtbot, monkeypatch, zoom):
    view, pixels, prepared = PhotoView(), np.zeros((3001, 4001, 3), np.uint8), []
    qtbot.addWidget(view)
    monkeypatch.setattr(photo_view, "to_image", lambda p: prepared.append(p) or to_image(p))
    view.resize(200, 200)
    marks = {100: (20, 20), 150: (2000, 1500), 200: (3980, 2980)}
    for shade, (x, y) in marks.items():
        pixels[y - 10 : y + 10, x - 10 : x + 10] = shade
    view.set_photo(pixels)
    for shade, (x, y) in marks.items():
        view.hold(QPointF(x, y), QPointF(100, 100), zoom)
        image, beyond = view.grab().toImage(), 100 + round(10 * zoom) + 2
        assert image.pixelColor(100, 100).red() == shade
        assert image.pixelColor(beyond, 100).red() == 0
    assert max(max(part.shape) for part in prepared) < 700


def test_a_dialog_grows_for_a_long_message_and_stays_on_the_screen(window, wait):
    dialog, room = Prompt(window, "A question", "Go on"), window.screen().availableGeometry()
    dialog.show()
    dialog.move(0, room.bottom() - dialog.frameGeometry().height())
    before = dialog.height()
    dialog.notice.error("Something went wrong. " * 30)
    wait(lambda: dialog.height() >= max(dialog.heightForWidth(dialog.width()), before + 50))
    assert dialog.frameGeometry().bottom() <= room.bottom()
