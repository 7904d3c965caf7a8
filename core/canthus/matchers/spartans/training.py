"""Training every stage before the metric, from one photo of each of many generic people."""

from collections.abc import Sequence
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
from canthus.matchers.spartans.views import Periocular, periocular, synthesized
from canthus.progress import Progress, Workflow, finish

SYNTHESIZED = 2  # views for each photo, besides its own
_SELECTION_PHOTOS = 300  # LapAOFS's time grows with them
_SELDOM_SHOWN = 0.2  # features that photos show less than this lie beside the face
_OTHERS_WEIGHT = 0.6  # in the principal axes, beside a weight of 1 for the generic people
_VIEW_SHRINKAGE = 3.0  # see `whitening`


@dataclass(frozen=True, eq=False)
class Generic:
    """The training set, as periocular pictures. Who is who plays no part."""

    people: Sequence[Sequence[Periocular]]  # from `training_views`; the first ones get filters
    others: Sequence[Periocular] = ()  # more photos, which only widen the subspaces


def training_views(
    copies: Sequence[tuple[Pixels, Face]], features: Features, random: np.random.Generator
) -> list[Periocular]:
    """From a photo and any degraded copies of it: their views, then 3D-GEM's of the photo."""
    views = [periocular(pixels, face, features) for pixels, face in copies]
    return views + synthesized(*copies[0], features, SYNTHESIZED, random)


def train(recipe: Recipe, generic: Generic) -> Model:
    """A model without its metric. A stage that the data cannot fill is made smaller."""
    return finish(train_in_steps(recipe, generic))


def train_in_steps(recipe: Recipe, generic: Generic) -> Workflow[Model]:
    model = yield from _choose_features(recipe, [views[0] for views in generic.people])
    pictures = [*(view for views in generic.people for view in views), *generic.others]
    rows = np.empty((len(pictures), len(model.kept)), np.float32)
    for index, picture in enumerate(pictures):
        yield Progress("Taking the features of the training views", index, len(pictures))
        rows[index] = model.centred(extract(picture, recipe.features)[None])[0]
    views, others = np.split(rows, [len(rows) - len(generic.others)])
    views = views.reshape(len(generic.people), -1, rows.shape[1])
    if recipe.subspace:
        yield Progress("Finding the principal axes")
        model = replace(model, subspace=_subspace(recipe, views, others, recipe.subspace))
    photos = np.vstack([views[:, 0], others])
    if recipe.filters:
        yield Progress("Designing the correlation filters")
        spectra = np.stack([model.spectra(view) for view in views.swapaxes(0, 1)], 1)
        model = replace(
            model, filters=_filters(recipe, spectra[: recipe.most_filters], model.spectra(photos))
        )
    if recipe.size:
        yield Progress("Shortening the templates")
        model = _compacted(model, model.responses(photos), len(views), recipe.size)
    return model


def principal_axes(rows: Floats, count: int) -> tuple[Floats, Floats]:
    """The leading axes (d, count) of centred `rows` (n, d), and the variance along each.

    Fewer are returned if the rows span fewer.
    """
    _, lengths, axes = randomized_svd(
        rows, min(count, *rows.shape), n_oversamples=count // 3, n_iter=2, random_state=0
    )
    spanned = lengths > 1e-4 * lengths[0]  # the rest are rounding error
    return axes[spanned].T, lengths[spanned] ** 2 / len(rows)


def _choose_features(recipe: Recipe, pictures: Sequence[Periocular]) -> Workflow[Model]:
    """Those that photos usually show and, of those, the ones that LapAOFS keeps."""
    totals = np.zeros_like(extract(pictures[0], recipe.features), np.float64)
    for index, picture in enumerate(pictures):
        yield Progress("Finding the average face's features", index, len(pictures))
        values, shown = extract(picture, recipe.features)
        totals += [values * shown, shown]
    kept = np.flatnonzero(totals[1] > _SELDOM_SHOWN * len(pictures))
    model = Model(recipe, kept, (totals[0, kept] / totals[1, kept]).astype(np.float32))
    if recipe.selected is None or recipe.selected >= len(kept):
        return model
    features = np.array([extract(each, recipe.features) for each in pictures[:_SELECTION_PHOTOS]])
    images = model.centred(features).astype(np.float64)
    images /= np.sqrt(np.mean(np.sum(images**2, axis=0)))  # LapAOFS's lambdas assume this scale
    chosen: list[int] = []
    for feature in select_features(images, recipe.selected):
        yield Progress("Selecting features", len(chosen), recipe.selected)
        chosen.append(feature)
    chosen.sort()
    return Model(recipe, kept[chosen], model.mean[chosen])


def _subspace(recipe: Recipe, views: Floats, others: Floats, count: int) -> Projection:
    """Principal axes, once the ways in which one photo's `views` differ have been shrunk."""
    photos = np.vstack([views[:, 0], _OTHERS_WEIGHT * others])
    wide, _ = principal_axes(photos, count * 3 // 2)
    changes = [(view - views[:, 0]) @ wide for view in views.swapaxes(0, 1)[1:]]
    steady = wide @ whitening(np.vstack(changes), _VIEW_SHRINKAGE).astype(np.float32)
    axes, variances = principal_axes(photos @ steady, count)
    if recipe.filters is None:  # with no MACE to whiten it, this is whitened PCA
        axes = axes / np.sqrt(variances + recipe.noise * variances.mean())
    return Projection.of(steady @ axes)


def _compacted(model: Model, responses: Floats, people: int, size: int) -> Model:
    """With the `responses`, the generic people's first, cut down to their principal axes."""
    centre = responses[:people].mean(0)
    axes, _ = principal_axes(responses - centre, size)
    if len(model.filters) != 1:
        return replace(model, compaction=Projection.of(axes, centre))
    # One filter's responses are linear in its coefficients and centred already, so the axes can
    # be multiplied into the coefficients.
    (filters,) = model.filters
    folded = Projection.of(filters.coefficients.weights @ axes, filters.coefficients.centre)
    return replace(model, filters=(replace(filters, coefficients=folded),))


def _filters(recipe: Recipe, views: Floats, photos: Floats) -> tuple[KernelFilters, ...]:
    """MACE's, ECPSDF's or, for pooling, both. The `photos` give MACE its power spectrum."""
    mace = mace_gain(photos, recipe.noise, paired=recipe.subspace is None)
    gains = {"mace": [mace], "ecpsdf": [np.ones_like(mace)]}
    return tuple(
        design(views, gain, recipe.sigma, recipe.ridge, recipe.reduced_support)
        for gain in gains.get(str(recipe.filters), gains["mace"] + gains["ecpsdf"])
    )
