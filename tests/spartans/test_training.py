from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from canthus.matchers.spartans import channels, features, training
from canthus.matchers.spartans.model import Model
from canthus.matchers.spartans.recipe import PAPER, Features, Recipe
from canthus.matchers.spartans.walsh import Pattern

SMALL = Recipe(subspace=12, size=10)
RECIPES = {
    "paper": replace(PAPER, selected=200, size=10),
    "shipped": SMALL,
    "pixels": Recipe(Features("levelled", "pixels"), subspace=None, filters=None, size=None),
    "bits": replace(SMALL, features=Features("frontal", "bits", (Pattern(5, 7),), False, ())),
    "selected": replace(SMALL, selected=300),
    **{str(how): replace(SMALL, filters=how) for how in ("ecpsdf", "max", "min", "sum", None)},
}


@pytest.fixture(scope="module")
def featured(demo):
    @cache
    def extract(settings):
        people = training.view_features([[photo] for photo in demo[0]], settings)
        second = np.array([training.photo_features(*photo, settings) for photo in demo[1]])
        return training.Generic(people, people[:0, 0]), second

    return extract


@pytest.mark.parametrize("recipe", RECIPES.values(), ids=RECIPES)
def test_every_choice_of_stages_trains_matches_and_survives_its_file(featured, recipe, tmp_path):
    generic, second = featured(recipe.features)
    model = training.train(recipe, generic)
    templates = model.templates(second)
    scores = templates @ model.templates(generic.people[:, 0]).T
    assert np.mean(scores.argmax(1) == np.arange(12)) > 0.6
    model.save(tmp_path / "model.npz")
    loaded = Model.load(tmp_path / "model.npz")
    assert loaded.recipe == recipe
    assert np.sum(loaded.templates(second) * templates, axis=1).min() > 0.98


def test_training_repeats(demo, featured):
    generic, second = featured(SMALL.features)
    people = training.view_features([[photo] for photo in demo[0]], SMALL.features)
    one, other = (
        training.train(SMALL, each) for each in (generic, replace(generic, people=people))
    )
    np.testing.assert_array_equal(one.templates(second), other.templates(second))


def test_soft_bits_are_the_hard_ones_with_a_strength():
    grey = np.random.default_rng(0).normal(0, 25, (20, 30)).astype(np.float32)
    above, below = np.split(channels.soft_bits(grey, Pattern(3, 4)), 2)
    assert np.mean((above > 0) == channels.hard_bits(grey, Pattern(3, 4))) > 0.999
    assert not (above * below).any()


def test_a_cell_is_the_rooted_mean_of_what_it_shows():
    random = np.random.default_rng(0)
    planes, shown = random.random((3, 48, 112), np.float32), random.random((48, 112), np.float32)
    values, cover = features.pooled(planes, shown, 6, 1).reshape(2, 2, 3, 8, 8)
    y, x = np.indices((48, 56))
    tent = np.maximum(6 - abs(y - 14.5), 0) * np.maximum(6 - abs(x - 32.5), 0)  # row 2, column 5
    mean = np.average(planes[1, :, 56:], weights=tent * shown[:, 56:])
    assert values[1, 1, 2, 5] == pytest.approx(np.sqrt(mean + 0.002) - np.sqrt(0.002), abs=2e-3)
    assert cover[1, 1, 2, 5] == pytest.approx(np.average(shown[:, 56:], weights=tent))
