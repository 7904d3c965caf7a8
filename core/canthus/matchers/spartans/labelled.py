"""Training a whole model, metric included, from photos that are labelled by person."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from itertools import combinations, zip_longest

import numpy as np

from canthus.arrays import Booleans, Integers, Pixels
from canthus.errors import InputError
from canthus.face.face import Face
from canthus.matchers.spartans.features import extract
from canthus.matchers.spartans.metric import learn_metric
from canthus.matchers.spartans.model import LEAST_SHOWN, Model
from canthus.matchers.spartans.recipe import Recipe
from canthus.matchers.spartans.training import Generic, train_in_steps, training_views
from canthus.matchers.spartans.views import Periocular, periocular
from canthus.progress import Progress, Workflow

LEAST_PEOPLE = 10  # with two photos or more
MOST_PHOTOS = 4000  # with the next limit, this bounds the memory and the time
MOST_PHOTOS_A_PERSON = 8


def train_spartans(
    recipe: Recipe, faces: Iterable[tuple[Pixels, Face]], people: Sequence[Hashable]
) -> Workflow[Model]:
    """`faces` is read twice, one photo at a time, and `people` says who each one shows.

    The result repeats for the same input. Stages that the photos cannot fill are made smaller.
    """
    wanted = _sample(people)
    pictures: dict[int, Periocular] = {}
    for index, (photo, _) in enumerate(zip(faces, people, strict=True)):
        yield Progress("Cutting out the eyes", index, len(people))
        if index in wanted:
            picture = periocular(*photo, recipe.features)
            if picture.shown.mean() >= LEAST_SHOWN:
                pictures[index] = picture
    groups = _by_person(sorted(pictures, key=lambda index: abs(pictures[index].yaw)), people)

    # Each person's most frontal photo gets a filter. With few people the other photos get one
    # too, since a template has no more numbers than there are filters.
    order = _in_turns(groups)
    filtered, others = set(order[: recipe.most_filters]), order[recipe.most_filters :]
    random, views = np.random.default_rng(0), []
    for index, (photo, _) in enumerate(zip(faces, people, strict=True)):
        yield Progress("Making views at other poses", index, len(people))
        if index in filtered:
            views.append(training_views([photo], recipe.features, random))
    model = yield from train_in_steps(recipe, Generic(views, [pictures[index] for index in others]))

    in_order = [pictures.get(index) for index in range(len(people))]
    return (yield from train_metric(model, in_order, *_pairs(groups, random)))


def train_metric(
    model: Model, pictures: Sequence[Periocular | None], pairs: Integers, same: Booleans
) -> Workflow[Model]:
    """The model with a metric learned from `pairs` (P, 2) of `pictures`; None is a failed photo."""
    rows = np.full((len(pictures), model.size), np.nan, np.float32)
    for index, picture in enumerate(pictures):
        yield Progress("Learning the metric", index, len(pictures))
        if picture and model.can_describe(feature := extract(picture, model.recipe.features)):
            rows[index] = model.templates(feature[None])[0]
    return replace(model, metric=learn_metric(model.recipe.metric, rows, pairs, same))


def _sample(people: Sequence[Hashable]) -> set[int]:
    """The photos to use. Where there are too many, people with two photos or more come first."""
    random = np.random.default_rng(0)
    groups = _by_person(random.permutation(len(people)).tolist(), people)
    groups.sort(key=lambda group: len(group) == 1)
    groups = [group[:MOST_PHOTOS_A_PERSON] for group in groups[: MOST_PHOTOS // 2]]
    return set(_in_turns(groups)[:MOST_PHOTOS])


def _by_person(photos: Iterable[int], people: Sequence[Hashable]) -> list[list[int]]:
    groups = defaultdict(list)
    for photo in photos:
        groups[people[photo]].append(photo)
    if (repeated := sum(len(group) > 1 for group in groups.values())) < LEAST_PEOPLE:
        raise InputError(
            f"Training Spartans needs at least {LEAST_PEOPLE} people who each have two photos "
            f"that show their eyes. Found: {repeated}."
        )
    return list(groups.values())


def _in_turns(groups: Sequence[Sequence[int]]) -> list[int]:
    """Everyone's first photo, then everyone's second, and so on."""
    return [photo for turn in zip_longest(*groups) for photo in turn if photo is not None]


def _pairs(
    groups: Sequence[Sequence[int]], random: np.random.Generator
) -> tuple[Integers, Booleans]:
    """Every pair of one person's photos, and as many pairs of two people's."""
    pairs = [pair for group in groups for pair in combinations(group, 2)]
    count = len(pairs)
    for _ in range(count):
        first, second = random.choice(len(groups), 2, replace=False)
        pairs.append((random.choice(groups[first]), random.choice(groups[second])))
    return np.array(pairs), np.arange(2 * count) < count
