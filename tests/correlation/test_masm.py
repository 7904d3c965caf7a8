from dataclasses import replace

import numpy as np
import pytest

from canthus.errors import InputError
from canthus.face import landmarks
from canthus.face.face import Face
from canthus.face.masm import fit_from_eyes, refit

faces = pytest.mark.parametrize("name", ["Demo Oak", "Demo Birch", "turned"])


def moved(face, other):
    """Each point's distance, in eye distances."""
    return np.linalg.norm(face.points - other.points, axis=1) / face.camera.scale


@faces
@pytest.mark.parametrize(("point", "drag"), [(4, (-16, 3)), (38, (3, -2)), (67, (-6, 4))])
def test_a_drag_is_kept_exactly_and_leaves_far_points_alone(photo, name, point, drag):
    pixels, face = photo(name)
    place = tuple(face.points[point] + drag)
    fitted = refit(pixels, face, {point: place})
    assert tuple(fitted.points[point]) == place
    far = np.linalg.norm(face.points - place, axis=1) > face.camera.scale
    assert moved(face, fitted)[far].max() < 0.01


def test_pinning_a_point_where_it_is_changes_nothing(photo):
    pixels, face = photo("Demo Oak")
    assert refit(pixels, face, {}) is face
    assert moved(face, refit(pixels, face, {59: tuple(face.points[59])})).max() < 1e-4


@faces
def test_a_few_pins_bring_a_misplaced_face_back_onto_the_photo(photo, name):
    pixels, face = photo(name)
    wrong = Face(face.points + 0.1 * (face.points - face.points.mean(0)) + (20, -16))
    fitted = refit(pixels, wrong, {i: tuple(face.points[i]) for i in (38, 46, 60)})
    assert np.median(moved(face, fitted)) < 0.06


def test_two_corners_bring_a_misplaced_mouth_back(photo):
    pixels, face = photo("Demo Oak")
    mouth, wrong = [*landmarks.LIPS, *landmarks.INNER_LIPS], Face(face.points.copy())
    wrong.points[mouth] += (0, 12)
    fitted = refit(pixels, wrong, {i: tuple(face.points[i]) for i in landmarks.MOUTH_CORNERS})
    assert moved(face, fitted)[mouth].mean() < 0.04


def test_covered_points_follow_the_shape_and_not_the_cover(photo):
    pixels, face = photo("masked")
    x, y = face.points[75].astype(int)
    striped = pixels.copy()
    striped[y - 8 : y + 8 : 4, x - 12 : x + 12] = 0
    pins = {67: tuple(face.points[67] + (-8, 0))}
    plain, painted = (refit(each, face, pins) for each in (pixels, striped))
    assert not face.visible[75]
    assert moved(plain, painted).max() < 0.005
    assert moved(face, plain)[68] > 0.02
    np.testing.assert_array_equal(plain.visible, face.visible)


def test_a_wholly_covered_face_and_a_wholly_pinned_one_are_fitted(photo):
    pixels, face = photo("Demo Oak")
    covered = replace(face, visible=np.zeros(landmarks.COUNT, bool))
    assert 0 < moved(face, refit(pixels, covered, {6: (180, 350)})).mean() < 0.5
    pins = dict(enumerate(map(tuple, face.points + 3)))
    np.testing.assert_array_equal(refit(pixels, face, pins).points, face.points + 3)


@pytest.mark.parametrize("pins", [{79: (9, 9)}, {-1: (9, 9)}, {6: (np.nan, 9)}, {6: (1e9, 9)}])
def test_a_senseless_pin_is_refused(photo, pins):
    with pytest.raises(InputError):
        refit(*photo("Demo Oak"), pins)


@faces
def test_two_eyes_give_the_whole_face(photo, name):
    pixels, face = photo(name)
    fitted = fit_from_eyes(pixels, face.eyes)
    np.testing.assert_allclose(fitted.eyes, face.eyes, atol=1e-3)
    assert np.median(moved(face, fitted)) < 0.07
    assert fitted.pose.yaw == pytest.approx(face.pose.yaw, abs=12)


def test_two_eyes_give_a_face_on_its_side(photo):
    pixels, face = photo("Demo Oak")
    turned = Face(face.points[:, ::-1] * (1, -1) + (0, pixels.shape[1] - 1))
    fitted = fit_from_eyes(np.rot90(pixels).copy(), turned.eyes)
    assert np.median(moved(turned, fitted)) < 0.05


def test_points_outside_a_strip_are_not_visible(photo):
    pixels, face = photo("Demo Oak")
    top = int(face.eyes[0, 1]) - 45
    fitted = fit_from_eyes(pixels[top : top + 80], face.eyes - (0, top))
    assert fitted.visible[landmarks.PERIOCULAR].all()
    assert not fitted.visible[landmarks.LIPS].any()
    assert np.median(moved(Face(face.points - (0, top)), fitted)) < 0.08


@pytest.mark.parametrize("side", [5, 200])
def test_a_blank_photo_still_gives_a_face_on_those_eyes(side):
    eyes = side * np.array([[0.2, 0.4], [0.8, 0.4]])
    fitted = fit_from_eyes(np.full((side, side, 3), 128, np.uint8), eyes)
    np.testing.assert_allclose(fitted.eyes, eyes, atol=1e-3)
    assert 0.5 * side < fitted.camera.scale < side
