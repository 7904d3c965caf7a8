import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, QPointF

from canthus.media.photo import read_photo
from canthus.media.preparation import Preparation
from canthus.media.tone import Tone
from canthus.workflows.demo import PEOPLE, SECOND
from canthus_app.search.prepare_dialog import PrepareDialog


@pytest.fixture
def prepare(workspace, wait):
    def prepare(preparation):
        workspace.search.prepare(preparation)
        wait(lambda: workspace.search.probe.photo.preparation == preparation)
        wait(lambda: workspace.search.record)

    return prepare


def test_the_dialog_previews_prepares_and_carries_through_to_examine(
    window, listed, click, drag, wait, under_examination, contents
):
    search, preparing = listed.search, listed.probe_panel.preparing
    original = search.probe.photo.pixels
    click(preparing.prepare_button)
    dialog = window.findChild(PrepareDialog)
    dialog.mirror.setChecked(True)
    dialog.smoothing.setValue(0.7)
    wait(lambda: not dialog.previewing.busy)
    preview, view = dialog.view.pixels, dialog.view
    drag(view, *(view.to_view(QPointF(*at)).toPoint() for at in ((900, 900), (19.5, 29.5))))
    x, y, width, height = dialog.preparation.crop
    assert (x, y) == pytest.approx((20, 30), abs=1)
    assert (y + height, x + width) == original.shape[:2] and search.probe.photo.pixels is original
    click(dialog.proceed)
    wait(lambda: search.number == 2 and search.record)
    prepared = search.probe.photo.pixels
    assert np.array_equal(prepared[4:, 4:], preview[y + 4 :, x + 4 :])
    assert "mirrored" in preparing.account.text() and contents().searches[2].probe == 2

    search.select(0)
    search.examine()
    examine = under_examination(window)
    pane = examine.photos.panes[0]
    assert np.array_equal(pane.view.pixels, prepared) and pane.caption.text().endswith("Prepared")
    examine.photos.untouched.trigger()
    assert np.array_equal(pane.view.pixels, original) and pane.view.face is None
    examine.photos.untouched.trigger()
    assert np.array_equal(pane.view.pixels, prepared) and pane.view.face

    preparing.revert.trigger()
    wait(lambda: search.number == 1)
    assert np.array_equal(search.probe.photo.pixels, original) and len(contents().probes) == 2


def test_the_offer_corrects_the_aspect_in_one_click(workspace, click, wait, tmp_path):
    image, search = Image.open(SECOND / "Demo Alder" / "smiling.jpg"), workspace.search
    image.resize((image.width * 2 // 3, image.height)).save(tmp_path / "narrow.png")
    panel = workspace.probe_panel
    workspace.receive_files([tmp_path / "narrow.png"])
    wait(lambda: search.quality)
    panel.offer_aspect(None)
    assert not panel.preparing.offer.isVisible()
    panel.offer_aspect(1.5)
    click(panel.preparing.offer)
    wait(lambda: search.probe.photo.preparation and search.listing)
    assert search.probe.photo.preparation == Preparation(aspect=1.5)
    assert search.listing.rows[0].candidate.subject == "Demo Alder"
    assert not panel.preparing.offer.isVisible()


def test_the_chosen_face_stays_chosen_and_its_list_stays_seen(
    window, workspace, demo, prepare, click, wait, contents
):
    search, view = workspace.search, workspace.probe_panel.editor.view
    workspace.receive_files([demo.probes["group"].path])
    wait(lambda: search.probe)
    leftmost = min(search.probe.faces, key=lambda face: face.box[0])
    click(view, view.to_view(QPointF(*leftmost.points.mean(0))).toPoint())
    wait(lambda: search.record)
    window.state.case_state.set_blind(True)
    prepare(Preparation(mirror=True))
    assert search.listing.rows[0].candidate.subject == demo.probes["group"].subjects[0]
    assert not search.hidden and contents().list_seen(search.record.number)


def test_every_change_of_levels_is_kept_with_the_pairs_that_it_was_seen_in(
    pair, drag, wait, contents
):
    pane = pair.photos.panes[1]
    pair.photos.panes[0].read(read_photo(PEOPLE / "Demo Aspen" / "neutral.jpg"))
    wait(lambda: len(contents().examinations) == 2)
    drag(pane.levels, QPoint(8, 20), QPoint(60, 20))
    tone = pane.levels.tone
    assert [each.levels for each in contents().adjustments.values()] == [tone] != [Tone()]
    pair.examine_state.open_examination(1)  # whose known photo is the same, and stays as it is set
    contents()
    pane.reset.trigger()
    pair.examine_state.clear()
    first, second = map(contents().adjustments_of, contents().examinations.values())
    assert [[each.levels for each in made] for made in (first, second)] == [[tone, Tone()], [tone]]
