"""Training every stage before the metric, from one photo of each of many generic people."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from sklearn.utils.extmath import randomized_svd

from canthus.arrays import Floats, Pixels
from canthus.face.face import Face
from canthus.matchers.spartans.features import extract
from canthus.matchers.spartans.kcfa import KernelFilters, design, mace_gain
from canthus.matchers.spartans.lapaofs import select_features
from canthus.matchers.spartans.metric import whitening
from canthus.matchers.spartans.model import Model
from canthus.matchers.spartans.projection import Projection
from canthus.matchers.spartans.recipe import Features, Recipe
from canthus.matchers.spartans.views import periocular, synthesized

SYNTHESIZED = 2  # views for each photo, besides its own
_SELECTION_PHOTOS = 300  # LapAOFS's time grows with them
_SELDOM_SHOWN = 0.2  # features that photos show less than this lie beside the face
_OTHERS_WEIGHT = 0.6
_VIEW_SHRINKAGE = 3.0


@dataclass(frozen=True, eq=False)
class Generic:
    """Features from `extract`. No two photos are known to show one person."""

    people: Floats  # (N, views, 2, D): a filter is designed for each; the photo's own view first
    others: Floats  # (M, 2, D): more photos, which only widen the subspaces


def photo_features(pixels: Pixels, face: Face, features: Features) -> Floats:
    """(2, D), in half precision, as thousands are held at once."""
    return extract(periocular(pixels, face, features), features).astype(np.float16)


def view_features(people: Iterable[Sequence[tuple[Pixels, Face]]], features: Features) -> Floats:
    """`Generic.people`, from each person's one photo followed by any degraded copies of it."""
    random = np.random.default_rng(0)
    rows = []
    for copies in people:
        views = [periocular(pixels, face, features) for pixels, face in copies]
        views += synthesized(*copies[0], features, SYNTHESIZED, random)
        rows.append(np.array([extract(view, features) for view in views], np.float16))
    return np.array(rows)


def train(recipe: Recipe, generic: Generic) -> Model:
    model = _choose_features(recipe, generic.people[:, 0])
    people, each, *shape = generic.people.shape
    views = generic.people.reshape(-1, *shape)
    if recipe.subspace:
        model = replace(model, subspace=_subspace(model, generic, recipe.subspace))
    if recipe.filters:
        spectra = model.spectra(views).reshape(people, each, -1)
        photos = np.vstack([spectra[:, 0], model.spectra(generic.others)])
        model = replace(model, filters=_filters(recipe, spectra, photos))
    return _compacted(model, generic, recipe.size) if recipe.size else model


def principal_axes(rows: Floats, count: int) -> tuple[Floats, Floats]:
    """The leading axes (d, count) of centred `rows` (n, d), and the variance along each."""
    _, lengths, axes = randomized_svd(
        rows, min(count, *rows.shape), n_oversamples=count // 3, n_iter=2, random_state=0
    )
    return axes.T, lengths**2 / len(rows)


def _choose_features(recipe: Recipe, photos: Floats) -> Model:
    values, shown = photos[:, 0].astype(np.float32), photos[:, 1].astype(np.float32)
    kept = np.flatnonzero(shown.mean(0) > _SELDOM_SHOWN)
    model = Model(recipe, kept, (values * shown).sum(0)[kept] / shown.sum(0)[kept])
    if recipe.selected is None:
        return model
    images = model.centred(photos[:_SELECTION_PHOTOS]).astype(np.float64)
    length = np.sqrt(np.mean(np.sum(images**2, axis=0)))
    chosen = np.sort(select_features(images / length, recipe.selected))
    return Model(recipe, kept[chosen], model.mean[chosen])


def _subspace(model: Model, generic: Generic, count: int) -> Projection:
    """Principal axes, once the ways in which one photo's views differ have been shrunk."""
    own = model.centred(generic.people[:, 0])
    photos = np.vstack([own, _OTHERS_WEIGHT * model.centred(generic.others)])
    wide, _ = principal_axes(photos, count * 3 // 2)
    changes = [(model.centred(view) - own) @ wide for view in generic.people.swapaxes(0, 1)[1:]]
    steady = wide @ whitening(np.vstack(changes), _VIEW_SHRINKAGE).astype(np.float32)
    axes, variances = principal_axes(photos @ steady, count)
    if model.recipe.filters is None:  # with no MACE to whiten it, this is whitened PCA
        axes = axes / np.sqrt(variances + model.recipe.noise * variances.mean())
    return Projection.of(steady @ axes)


def _compacted(model: Model, generic: Generic, size: int) -> Model:
    """With the responses cut down to their principal axes."""
    own = model.responses(generic.people[:, 0])
    centre = own.mean(0)
    axes, _ = principal_axes(np.vstack([own, model.responses(generic.others)]) - centre, size)
    if len(model.filters) != 1:
        return replace(model, compaction=Projection.of(axes, centre))
    # One filter's responses are linear in its coefficients and centred already, so the two fold.
    (filters,) = model.filters
    folded = Projection.of(filters.coefficients.weights @ axes, filters.coefficients.centre)
    return replace(model, filters=(replace(filters, coefficients=folded),))


def _filters(recipe: Recipe, views: Floats, photos: Floats) -> tuple[KernelFilters, ...]:
    mace = mace_gain(photos, recipe.noise, paired=recipe.subspace is None)
    gains = {"mace": [mace], "ecpsdf": [np.ones_like(mace)]}
    return tuple(
        design(views, gain, recipe.sigma, recipe.ridge, recipe.reduced_support)
        for gain in gains.get(str(recipe.filters), gains["mace"] + gains["ecpsdf"])
    )
