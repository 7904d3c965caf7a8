from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from canthus.evaluation.conditions import DEGRADATIONS
from canthus.face import landmarks
from canthus.face.face import Face
from canthus.face.shape import mean_shape
from canthus.matchers.spartans.describer import MODEL_FILE, PAPER_FILE, Spartans
from canthus.matchers.spartans.metric import learn_metric
from canthus.matchers.spartans.projection import unit
from canthus.matchers.spartans.recipe import RECIPES


@pytest.fixture(scope="module", params=["shipped", "paper"])
def spartans(request):
    return getattr(Spartans, request.param)()


@pytest.fixture(scope="module")
def probes(engine, demo):
    """The second photos in one condition, with their faces found once for both models."""
    harms = DEGRADATIONS | {
        "clean": lambda pixels, *_: pixels,
        "grey": lambda pixels, *_: pixels[..., [1, 1, 1]].copy(),
    }

    @cache
    def harmed(condition):
        random = np.random.default_rng(0)
        photos = [harms[condition](*photo, random) for photo in demo[1]]
        return [(pixels, engine.finder.find(pixels)[0]) for pixels in photos]

    return harmed


@pytest.fixture(scope="module")
def gallery(spartans, demo):
    return describe(spartans, demo[0])


def describe(spartans, photos):
    return np.array([spartans.describe(*photo) for photo in photos])


def test_each_model_follows_its_recipe_and_is_small():
    assert Spartans.shipped().model.recipe == RECIPES["default"]
    assert MODEL_FILE.stat().st_size < 13e6
    assert PAPER_FILE.stat().st_size < 5e6
    paper = Spartans.paper()
    assert paper.kind.startswith("spartans_paper-")
    assert paper.model.recipe == RECIPES["paper"]
    assert (len(paper.model.kept), len(paper.model.filters)) == (6400, 2)


def test_templates_are_unit_vectors(spartans, gallery):
    assert gallery.shape == (12, spartans.size)
    assert gallery.dtype == np.float32
    np.testing.assert_allclose(np.linalg.norm(gallery, axis=1), 1, atol=1e-5)


@pytest.mark.parametrize("condition", ["clean", "grey", *DEGRADATIONS])
def test_a_second_photo_finds_its_person(spartans, probes, gallery, condition):
    scores = describe(spartans, probes(condition)) @ gallery.T
    assert np.sum(scores.argmax(1) == np.arange(12)) >= (8 if condition == "small" else 11)


def test_only_the_periocular_region_counts(spartans, demo, gallery):
    pixels, face = demo[0][0]
    painted = pixels.copy()
    painted[int(face.points[landmarks.NOSE_RIDGE[-1], 1]) :] = (255, 0, 0)
    assert float(spartans.describe(painted, face) @ gallery[0]) == pytest.approx(1, abs=3e-3)


def test_a_mirrored_photo_gives_the_same_template(spartans, demo, gallery):
    pixels, face = demo[0][0]
    points = face.points[landmarks.MIRROR] * (-1, 1) + (pixels.shape[1] - 1, 0)
    assert spartans.describe(pixels[:, ::-1], Face(points)) @ gallery[0] > 0.98


@pytest.mark.parametrize("lowest_covered", [0.3, 9])
def test_faces_with_hidden_eyes_do_not_match_one_another(spartans, demo, lowest_covered):
    visible = mean_shape()[:, 1] > lowest_covered
    hidden = [(pixels, replace(face, visible=visible)) for pixels, face in demo[0]]
    templates = describe(spartans, hidden)
    np.testing.assert_allclose(templates @ templates.T, np.eye(12), atol=0.2)
    np.testing.assert_array_equal(templates[0], spartans.describe(*hidden[0]))


@pytest.mark.parametrize("level", [0, 255])
def test_a_blank_photo_gives_a_finite_template(spartans, demo, level):
    pixels, face = demo[0][0]
    template = spartans.describe(np.full_like(pixels, level), face)
    assert np.linalg.norm(template) == pytest.approx(1, abs=1e-5)


def test_refitting_forgets_the_shipped_metric(spartans, demo, gallery):
    same = np.ones(12, bool)
    refitted = spartans.refit(gallery, describe(spartans, demo[1]), same)
    plain = describe(Spartans(replace(spartans.model, metric=None), "plain"), demo[0] + demo[1])
    afresh = learn_metric(spartans.model.recipe.metric, plain, np.arange(24).reshape(2, 12).T, same)
    np.testing.assert_allclose(unit(refitted(gallery)), unit(afresh(plain[:12])), atol=1e-3)
