from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from canthus.errors import InputError
from canthus.face.shape import mean_shape
from canthus.matchers.spartans import channels, features, labelled, training
from canthus.matchers.spartans.describer import Spartans
from canthus.matchers.spartans.model import Model
from canthus.matchers.spartans.recipe import EVERY_STAGE, PAPER, Features, Recipe
from canthus.matchers.spartans.views import periocular
from canthus.matchers.spartans.walsh import Pattern
from canthus.progress import finish

SMALL = Recipe(Features(patterns=(Pattern(3, 4, dilation=2),), extras=()), subspace=12, size=10)
RECIPES = {
    "literal": replace(PAPER, selected=200, size=10),
    "default": Recipe(),
    "pixels": Recipe(Features("levelled", "pixels"), subspace=None, filters=None, size=None),
    "bits": replace(SMALL, features=Features("frontal", "bits", (Pattern(5, 7),), False, ())),
    "selected": replace(SMALL, selected=300),
    **{str(how): replace(SMALL, filters=how) for how in ("ecpsdf", "max", "min", "sum", None)},
}
PEOPLE = [f"person {index}" for index in range(12)] * 2


@pytest.fixture(scope="module")
def featured(demo):
    @cache
    def extract(settings):
        random = np.random.default_rng(0)
        people = [training.training_views([photo], settings, random) for photo in demo[0]]
        pictures = [views[0] for views in people] + [periocular(*p, settings) for p in demo[1]]
        return training.Generic(people), np.array([features.extract(p, settings) for p in pictures])

    return extract


@pytest.mark.parametrize("recipe", RECIPES.values(), ids=RECIPES)
def test_every_choice_of_stages_trains_matches_and_survives_its_file(featured, recipe, tmp_path):
    generic, both = featured(recipe.features)
    model = training.train(recipe, generic)
    templates = model.templates(both)
    assert templates.shape == (24, model.size)
    assert np.mean((templates[12:] @ templates[:12].T).argmax(1) == np.arange(12)) > 0.6
    model.save(tmp_path / "model.npz")
    loaded = Model.load(tmp_path / "model.npz")
    assert loaded.recipe == recipe
    # Not the training photos: the axis that the compaction drops can be all that one of them has.
    assert np.sum(loaded.templates(both[12:]) * templates[12:], axis=1).min() > 0.98


@pytest.fixture(scope="module")
def trained(demo):
    recipe = replace(
        EVERY_STAGE, features=replace(EVERY_STAGE.features, patterns=(Pattern(5, 4),)), selected=900
    )
    messages = []
    workflow = labelled.train_spartans(recipe, demo[0] + demo[1], PEOPLE)
    return finish(workflow, lambda progress: messages.append(progress.message)), messages


def test_labelled_photos_train_every_stage_at_the_size_that_they_allow(trained, demo):
    model, messages = trained
    assert len(model.kept) == 900
    assert len(model.filters) == 2
    assert model.metric
    assert 12 <= model.size < 24
    assert {"Selecting features", "Learning the metric"} <= set(messages)
    spartans = Spartans.of("ours", model)
    first, second = (np.array([spartans.describe(*photo) for photo in half]) for half in demo)
    assert (second @ first.T).argmax(1).tolist() == list(range(12))


def test_a_models_kind_follows_its_arrays_and_survives_saving(trained, demo, tmp_path):
    model, _ = trained
    model.save(tmp_path / "model.npz")
    one, other = Spartans.of("ours", model), Spartans.of("ours", Model.load(tmp_path / "model.npz"))
    assert one.kind == other.kind != Spartans.of("ours", replace(model, mean=model.mean + 1)).kind
    assert one.kind.startswith("ours-")
    np.testing.assert_array_equal(one.describe(*demo[0][0]), other.describe(*demo[0][0]))


def test_training_repeats(demo):
    one, other = (
        Spartans.of("ours", finish(labelled.train_spartans(SMALL, demo[0] + demo[1], PEOPLE)))
        for _ in range(2)
    )
    assert one.kind == other.kind


def test_too_few_people_are_refused_before_any_photo_is_read():
    with pytest.raises(InputError, match=r"at least 10 people .* Found: 9\."):
        finish(labelled.train_spartans(SMALL, (), [*range(30), *range(9)]))


def test_photos_with_hidden_eyes_train_nothing(demo):
    hidden = [(pixels, replace(face, visible=mean_shape()[:, 1] > 0.3)) for pixels, face in demo[1]]
    with pytest.raises(InputError, match=r"show their eyes\. Found: 4\."):
        finish(labelled.train_spartans(SMALL, demo[0] + demo[1][:4] + hidden[4:], PEOPLE))


def test_a_large_set_is_sampled_evenly_and_keeps_its_pairs():
    people = np.array([0] * 5000 + [*range(1, 1500)] * 3 + [*range(1500, 9000)])
    counts = np.bincount(people[sorted(labelled._sample(people.tolist()))])
    assert counts.sum() == labelled.MOST_PHOTOS
    assert set(counts[:1500]) == {2, 3}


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
