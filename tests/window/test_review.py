import numpy as np
import pytest
from PySide6.QtCore import Qt

from canthus.face.face import Face
from canthus.face.shape import mean_shape
from canthus_app.search.review_tile import Portrait


def test_large_faces_follow_the_arrows_and_stay_hidden_with_the_list(
    window, workspace, demo, qtbot, wait
):
    search, panel = workspace.search, workspace.review_panel
    workspace.receive_files([demo.probes["turned"].path])
    wait(lambda: search.listing)
    qtbot.keyClick(window, Qt.Key.Key_F)
    shown = [panel.probe, *panel.tiles[:2]]
    wait(lambda: all(tile.view.portrait for tile in shown))
    assert not workspace.correlation_panel.isVisible() and panel.probe.view.width() > 300
    assert [tile.view.scale for tile in shown] == pytest.approx([shown[0].view.scale] * 3, 0.01)
    assert [tile.standing.text().split(":")[0] for tile in shown[1:]] == [
        "Candidate",
        "No candidate",
    ]
    for _ in range(5):
        qtbot.keyClick(window.focusWidget(), Qt.Key.Key_Right)
    assert search.selected == 3 and panel.tiles[1].view.selected
    assert panel.tiles[1].title.text() == f"4. {search.listing.rows[3].candidate.subject}"

    window.state.case_state.set_blind(True)
    workspace.receive_files([demo.probes["stranger"].path])
    wait(lambda: search.hidden)
    assert panel.empty.isVisible() and not panel.subtitle.text()
    assert not any(tile.view.portrait or tile.title.text() for tile in panel.tiles)
    search.reveal()
    assert panel.subtitle.text().startswith("No candidate above")
    qtbot.keyClick(window, Qt.Key.Key_F)
    assert workspace.correlation_panel.isVisible() and workspace.probe_panel.isVisible()


@pytest.mark.parametrize("scale", [20, 300])
def test_a_portrait_is_measured_in_distances_between_the_eyes(qapp, scale):
    face = Face(mean_shape()[:, :2] * scale + 5 * scale)
    portrait = Portrait.of(np.zeros((10 * scale, 10 * scale, 3), np.uint8), face)
    assert portrait.area.getRect() == pytest.approx((-4, -4, 8, 8), abs=0.1)
    assert portrait.image.width() == pytest.approx(8 * min(scale, 200), abs=2)
