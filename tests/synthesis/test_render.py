from dataclasses import replace

import cv2
import numpy as np
import pytest

from canthus.face import landmarks
from canthus.face.face import Face
from canthus.face.shape import Pose, mean_shape
from canthus.synthesis.mesh import generic_face
from canthus.synthesis.model import DETAIL, build_model
from canthus.synthesis.render import MAX_PITCH, MAX_YAW, generic_part, render, render_on_generic
from canthus.synthesis.stamp import stamp
from canthus.synthesis.window import WINDOWS, RenderWindow, level_window

CAMERA = RenderWindow(240, 240, eye_distance=70, eye_row=80)


def posed(yaw=0, pitch=0, roll=0):
    """The mean face's landmarks as CAMERA sees them."""
    return Face(70 * mean_shape() @ Pose(yaw, pitch, roll).rotation[:2].T + CAMERA.origin)


@pytest.fixture(scope="module")
def photo():
    """A symmetric face of blotches, whose true look at any pose is therefore known."""
    noise = cv2.GaussianBlur(np.random.default_rng(0).normal(size=(240, 240, 3)), (0, 0), 4)
    noise += noise[:, ::-1]
    return np.clip(128 + 45 * noise / noise.std(), 0, 255).astype(np.uint8)


@pytest.fixture(scope="module")
def model(photo):
    return build_model(photo, posed())


def difference(one, other, where):
    return np.abs(one.astype(float) - other)[where].mean()


def test_the_photos_own_pose_gives_the_photo_without_cracks(photo, model):
    view = render(model, region=CAMERA)
    surface = np.isfinite(view.depth).astype(np.uint8)
    assert difference(view.pixels, photo, view.own > 0.99) < 0.5
    assert view.mask.sum() > 0.99 * surface.sum() > 15_000
    assert cv2.connectedComponents(1 - surface)[0] == 2


@pytest.mark.parametrize(
    ("yaw", "pitch"), [(30, 0), (-MAX_YAW, 0), (0, MAX_PITCH), (-20, -MAX_PITCH)]
)
def test_a_mark_on_the_nose_goes_where_the_pose_takes_it(yaw, pitch):
    pixels = np.full((240, 240, 3), 128, np.uint8)
    cv2.circle(pixels, np.rint(posed().points[landmarks.NOSE_TIP]).astype(int), 2, (255, 0, 0), -1)
    view = render(build_model(pixels, posed()), yaw, pitch, CAMERA)
    found = np.argwhere(view.pixels[..., 0] > 200).mean(0)[::-1]
    np.testing.assert_allclose(found, posed(yaw, pitch).points[landmarks.NOSE_TIP], atol=2)


def test_the_nose_hides_the_far_cheek():
    pixels = np.full((240, 240, 3), 128, np.uint8)
    cv2.circle(pixels, np.rint(CAMERA.origin + np.array([30, 32])).astype(int), 3, (255, 0, 0), -1)
    model = build_model(pixels, posed())
    red = [(render(model, yaw, 0, CAMERA).pixels[..., 0] > 200).sum() for yaw in (-60, 60)]
    assert red[0] > 10
    assert red[1] == 0


@pytest.mark.parametrize("yaw", [-60, -40, 25, 50])
def test_a_turned_photo_comes_back_without_streaks_or_background(photo, model, yaw):
    turned = render(model, yaw, 0, CAMERA)
    source = np.where(np.isnan(turned.depth)[..., None], (0, 255, 0), turned.pixels)
    view = render(build_model(source.astype(np.uint8), posed(yaw)), region=CAMERA)
    inner = cv2.erode(np.isfinite(view.depth).astype(np.uint8), np.ones((25, 25))).astype(bool)
    error = np.abs(view.pixels.astype(int) - photo).max(2)[
        inner & (view.own + view.mirrored > 0.99)
    ]
    assert view.mask[inner].mean() > (0.99 if abs(yaw) <= 40 else 0.8)
    assert np.percentile(error, 97) < 25
    far = np.s_[:, 150:] if yaw > 0 else np.s_[:, :90]
    assert view.mirrored[far][inner[far]].mean() > 0.8


@pytest.mark.parametrize("yaw", [-70, 70])
def test_a_profile_with_loose_landmarks_takes_in_no_background(model, yaw):
    beside = np.isnan(render(model, yaw, 0, CAMERA).depth)
    source = np.where(beside[..., None], (0, 255, 0), (200, 150, 130)).astype(np.uint8)
    loose = Face(posed(yaw).points + np.array([np.sign(yaw) * 8, 0]))
    view = render(build_model(source, loose), region=CAMERA)
    assert view.pixels[55:170, 80:160, 1].max() < 160


def test_a_tilted_photo_is_levelled(photo, model):
    tilted = cv2.warpAffine(photo, cv2.getRotationMatrix2D((119.5, 80), -25, 1), (240, 240))
    view = render(build_model(tilted, posed(roll=25)), region=CAMERA)
    assert difference(view.pixels, photo, view.mask) < 2
    assert difference(level_window(tilted, posed(roll=25), CAMERA), photo, view.mask) < 2


def test_what_is_covered_on_both_sides_is_grey(photo):
    face = replace(posed(), visible=mean_shape()[:, 1] < 0.25)
    view = render(build_model(photo, face), region=CAMERA)
    assert (view.pixels[110:] == 128).all()
    assert not view.mask[110:].any()
    assert view.mask[50:85, 70:170].all()


def test_a_half_outside_the_photo_comes_from_the_other(photo):
    view = render(build_model(photo[:, :130], posed()), region=CAMERA)
    assert not view.own[:, 131:].any()
    assert view.mirrored[60:150, 131:170].min() > 0.99
    assert difference(view.pixels, photo, view.mask) < 1


def test_a_strip_of_eyes_is_not_smeared_over_the_face(photo):
    view = render(build_model(photo[50:100], Face(posed().points - (0, 50))), region=CAMERA)
    assert set(np.flatnonzero(view.mask.any(1))) == set(range(50, 100))


def test_a_face_wholly_outside_the_photo_is_grey(photo):
    assert (render(build_model(photo, Face(posed().points + 900))).pixels == 128).all()


@pytest.mark.parametrize(("zoom", "tolerance"), [(12 / 70, 14), (12, 1.5)])
def test_tiny_and_huge_photos_give_the_same_view(photo, model, zoom, tolerance):
    side = round(240 * zoom)
    method = cv2.INTER_AREA if zoom < 1 else cv2.INTER_LINEAR
    resized = cv2.resize(photo, (side, side), interpolation=method)
    other = build_model(resized, Face((posed().points + 0.5) * side / 240 - 0.5))
    view = render(other, 20, 10, CAMERA)
    assert difference(view.pixels, render(model, 20, 10, CAMERA).pixels, view.mask) < tolerance
    assert max(other.texture.shape) < 3 * DETAIL


@pytest.mark.parametrize(
    ("yaw", "pitch"), [(0, 0), (60, 30), (-60, -30), (0, 30), (0, -30), (60, 0)]
)
def test_the_whole_face_stays_in_its_window(model, yaw, pitch):
    depth = render(model, yaw, pitch, size=(150, 200)).depth
    assert depth.shape == (200, 150)
    assert np.isfinite(depth[1:-1, 1:-1]).sum() == np.isfinite(depth).sum() > 4000


def test_the_periocular_window_is_the_papers_size(photo, model):
    view = render(model, region="periocular")
    assert view.pixels.shape == (50, 128, 3)
    assert (
        difference(view.pixels, level_window(photo, posed(), WINDOWS["periocular"]), view.mask) < 2
    )


@pytest.mark.parametrize("shape", [(50, 128), (64, 64), (600, 500)])
def test_the_stamp_marks_a_copy_in_its_corner(shape):
    pixels = np.full((*shape, 3), 128, np.uint8)
    stamped = stamp(pixels)
    assert (pixels == 128).all()
    assert stamped.min() == 0
    assert stamped.max() > 200
    assert (stamped[: shape[0] // 2] == 128).all()


@pytest.mark.parametrize("pose", [(0, 0, 0), (50, 10, 0), (-20, -25, 170)])
def test_the_quick_view_on_the_generic_face_is_the_rendered_one(photo, pose):
    face, window = posed(*pose), WINDOWS["periocular"]
    whole = replace(build_model(photo, face), vertices=generic_face()[1])
    wanted = render(whole, region=window)
    view = render_on_generic(build_model(photo, face, part=generic_part(window)), window)
    assert np.abs(view.pixels.astype(int) - wanted.pixels).max() <= 2
    np.testing.assert_allclose([view.own, view.mirrored], [wanted.own, wanted.mirrored], atol=0.01)
