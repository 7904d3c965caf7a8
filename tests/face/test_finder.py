import cv2
import numpy as np
import pytest

from canthus.errors import InputError
from canthus.evaluation.conditions import eyes_only, masked
from canthus.face.choice import choose_face
from canthus.face.frame import transform
from canthus.face.quality import assess
from canthus.media.photo import read_photo
from canthus.workflows.demo import PEOPLE, demo_probes


@pytest.fixture(scope="module", params=["Demo Alder", "Demo Pine"])
def portrait(request, engine):
    pixels = read_photo(PEOPLE / request.param / "neutral.jpg").pixels
    (face,) = engine.finder.find(pixels)
    return pixels, face


def eye_error(face, eyes):
    return np.linalg.norm(face.eyes - eyes, axis=1).max() / np.linalg.norm(eyes[1] - eyes[0])


def test_a_portrait_is_upright_whole_and_clean(portrait):
    pixels, face = portrait
    assert max(abs(face.pose.yaw), abs(face.pose.roll)) < 6
    assert face.eyes[0, 0] < face.eyes[1, 0]
    quality = assess(pixels, face)
    assert (quality.condition, quality.covered, quality.unsuitable) == ("clean", (), None)


def test_stopping_at_a_central_face_chooses_the_same_one(engine):
    group = read_photo(demo_probes()["group"].path).pixels
    counts = []
    for face in engine.finder.find(group):
        shift = np.array(group.shape[1::-1]) - face.points.mean(0)
        size = (2 * group.shape[1], 2 * group.shape[0])
        pixels = cv2.warpAffine(group, np.column_stack([np.eye(2), shift.round()]), size)
        every, some = engine.finder.find(pixels), engine.finder.find(pixels, until_central=True)
        chosen = [choose_face(faces, "centre", pixels).points for faces in (every, some)]
        assert np.array_equal(*chosen)
        counts.append(len(some))
    assert min(counts) < len(every)


@pytest.mark.parametrize("degrees", [35, 90, 180, 270])
def test_a_tilted_photo_gives_the_same_eyes_and_its_roll(engine, portrait, degrees):
    pixels, face = portrait
    turn = cv2.getRotationMatrix2D((180, 225), -degrees, 1) + np.array([[0, 0, 90], [0, 0, 45]])
    (found,) = engine.finder.find(cv2.warpAffine(pixels, turn, (540, 540)))
    assert eye_error(found, transform(face.eyes, turn)) < 0.04
    assert abs((found.pose.roll - face.pose.roll - degrees + 180) % 360 - 180) < 4


@pytest.mark.parametrize("distance", [12, 30, 400])
def test_any_size_gives_the_same_eyes(engine, portrait, distance):
    pixels, face = portrait
    scale = distance / face.eye_distance
    resized = cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    (found,) = engine.finder.find(resized)
    assert eye_error(found, (face.eyes + 0.5) * scale - 0.5) < 0.06
    quality = assess(resized, found)
    assert quality.condition == ("small" if distance == 12 else "clean")
    assert (quality.sharpness == "too small to judge") == (distance == 12)


def test_a_tight_grey_crop_is_found(engine, portrait):
    pixels, face = portrait
    corner = (face.eyes[0] - 0.4 * face.eye_distance).astype(int)
    side = int(1.8 * face.eye_distance)
    part = pixels[corner[1] :, corner[0] :][:side, :side, [1, 1, 1]].copy()
    (found,) = engine.finder.find(part)
    assert eye_error(found, face.eyes - corner) < 0.05


@pytest.mark.parametrize(("degrade", "condition"), [(masked, "masked"), (eyes_only, "eyes")])
def test_what_is_covered_is_named(engine, portrait, degrade, condition):
    hard = degrade(*portrait, np.random.default_rng(0))
    (found,) = engine.finder.find(hard)
    quality = assess(hard, found)
    assert quality.condition == condition
    assert {"nose", "mouth"} <= set(quality.covered)
    assert not {"left eye", "right eye"} & set(quality.covered)
    assert found.eye_distance == pytest.approx(portrait[1].eye_distance, rel=0.05)


def test_a_small_face_is_found_across_the_seam_of_a_large_scene(engine, portrait):
    small = cv2.resize(portrait[0], None, fx=0.2, fy=0.2, interpolation=cv2.INTER_AREA)
    scene = np.full((1300, 2000, 3), 90, np.uint8)
    scene[975:1065, 990:1062] = small
    (found,) = engine.finder.find(scene)
    assert eye_error(found, (portrait[1].eyes + 0.5) * 0.2 - 0.5 + (990, 975)) < 0.08


def test_everyone_in_a_crowd_is_found_once(engine):
    photos = [
        cv2.resize(read_photo(path).pixels, (90, 112), interpolation=cv2.INTER_AREA)
        for path in sorted(PEOPLE.glob("*/*"))
    ]
    crowd = np.vstack([np.hstack(photos[row : row + 6]) for row in range(0, 30, 6)])
    places = [tuple(face.eyes.mean(0) // (90, 112)) for face in engine.finder.find(crowd)]
    assert len(places) == len(set(places)) == 30


def test_a_turned_face_has_its_yaw(engine):
    pixels = read_photo(demo_probes()["turned"].path).pixels
    (face,), (mirrored,) = engine.finder.find(pixels), engine.finder.find(pixels[:, ::-1].copy())
    assert 33 < face.pose.yaw < 55
    assert mirrored.pose.yaw == pytest.approx(-face.pose.yaw, abs=3)


@pytest.mark.parametrize("size", [(1, 1), (3, 900), (480, 640)])
def test_walls_and_noise_have_no_face(engine, size):
    noise = np.random.default_rng(1).integers(0, 256, (40, 50, 3), np.uint8)
    wall = np.full((*size, 3), 200, np.uint8)
    bricks = wall.copy()
    bricks[::20] = bricks[:, ::45] = 60
    for pixels in (wall, bricks, cv2.resize(noise, size[::-1], interpolation=cv2.INTER_CUBIC)):
        assert engine.finder.find(pixels) == []


def test_a_face_is_chosen_only_as_asked(engine):
    pixels = read_photo(demo_probes()["group"].path).pixels
    faces = engine.finder.find(pixels)
    assert len(faces) == 4
    assert choose_face(faces, None, pixels) is None
    assert choose_face(faces, 5, pixels) is None
    assert choose_face(faces, 2, pixels) is faces[1]
    assert choose_face(faces, "largest", pixels) is faces[0]
    assert abs(choose_face(faces, "centre", pixels).eyes[:, 0].mean() - pixels.shape[1] / 2) < 200


def test_placing_by_the_eyes_keeps_them_and_finds_the_rest(engine, portrait):
    pixels, face = portrait
    placed = engine.finder.place(pixels, face.eyes + 1)
    assert eye_error(placed, face.eyes + 1) < 0.01
    assert np.linalg.norm(placed.points - face.points, axis=1).mean() < 0.08 * face.eye_distance


@pytest.mark.parametrize("quarters", [0, 1, 2])
def test_eyes_in_either_order_give_the_face_the_right_way_up(engine, portrait, quarters):
    pixels = np.ascontiguousarray(np.rot90(portrait[0], quarters))
    (face,) = engine.finder.find(pixels)
    for eyes in face.eyes, face.eyes[::-1]:
        assert eye_error(engine.finder.place(pixels, eyes), face.eyes) < 0.01


def test_eyes_where_nothing_is_seen_give_an_upright_face(engine):
    wall = np.full((200, 200, 3), 180, np.uint8)
    assert abs(engine.finder.place(wall, [[130, 90], [70, 90]]).pose.roll) < 5


@pytest.mark.parametrize(
    ("eyes", "cause"), [([[9, 9], [900, 9]], "inside"), ([[9, 9], [9, 9]], "apart")]
)
def test_senseless_eyes_are_refused(engine, portrait, eyes, cause):
    with pytest.raises(InputError, match=cause):
        engine.finder.place(portrait[0], eyes)


def test_an_ear_in_a_huge_portrait_is_no_second_face(engine):
    pixels = read_photo(demo_probes()["masked"].path).pixels
    huge = cv2.resize(pixels, None, fx=10, fy=10, interpolation=cv2.INTER_CUBIC)
    assert len(engine.finder.find(huge)) == 1


def test_faces_that_lie_different_ways_up_are_all_found(engine, portrait):
    assert len(engine.finder.find(np.hstack([portrait[0], portrait[0][::-1, ::-1]]))) == 2


def test_a_turned_face_is_found_when_it_is_also_smeared_dark_and_small(engine):
    pixels = read_photo(demo_probes()["turned"].path).pixels
    (face,) = engine.finder.find(pixels)
    scale = 20 / face.camera.scale
    small = cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    (found,) = engine.finder.find((cv2.blur(small, (9, 1)) * 0.2 + 15).astype(np.uint8))
    assert eye_error(found, (face.eyes + 0.5) * scale - 0.5) < 0.25


def test_stopping_at_the_central_face_does_not_change_it(engine, portrait):
    pixels, face = portrait
    (central,) = engine.finder.find(pixels, until_central=True)
    assert np.array_equal(central.points, face.points)


def test_a_small_face_beside_a_portrait_is_found_too(engine, portrait):
    pixels, face = portrait[0].copy(), portrait[1]
    pixels[:75, :60] = cv2.resize(pixels, (60, 75), interpolation=cv2.INTER_AREA)
    large, small = engine.finder.find(pixels)
    assert large.coincides(face) and (small.eyes < 60).all()
