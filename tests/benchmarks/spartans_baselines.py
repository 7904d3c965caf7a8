"""The paper's single-sample comparison: PCA, LDA, LPP, UDP and their kernel forms, on LFW View 2.

python tests/benchmarks/spartans_baselines.py LFW FAIRFACE_TRAIN.csv FAIRFACE

Every method gets the shipped feature and the same training set, which is each generic person's
most frontal photo and the views made from it, and scores by cosine with no labelled pairs.
"""

from dataclasses import replace

import numpy as np
from scipy.linalg import eigh
from sklearn.decomposition import KernelPCA
from sklearn.neighbors import kneighbors_graph

from canthus.matchers.spartans.features import extract
from canthus.matchers.spartans.projection import unit
from canthus.matchers.spartans.recipe import Recipe
from canthus.matchers.spartans.training import principal_axes, train
from spartans_trials import read_data

BASIS = 960  # principal axes kept first, as these methods need more views than dimensions
SIZE = 512
NEIGHBOURS = 8
SHRINKAGE = 1.0  # in units of the mean variance; without it each of them overfits


def scatter(rows, graph):
    """The sum over a graph's edges of the outer products of their ends' differences."""
    return rows.T @ (np.asarray(graph.sum(1)).reshape(-1, 1) * rows - graph @ rows)


def best_ratio(wanted, unwanted):
    """The axes along which one scatter is largest against another."""
    floor = SHRINKAGE * np.trace(unwanted) / len(unwanted)
    return eigh(wanted, unwanted + floor * np.eye(len(unwanted)))[1][:, -SIZE:]


def linear_methods(rows, people):
    """{name: axes} from centred `rows`, which hold each person's views in turn."""
    rows = rows.astype(np.float64)
    total = rows.T @ rows
    means = rows.reshape(people, -1, rows.shape[1]).mean(1)
    between = len(rows) / people * means.T @ means
    near = kneighbors_graph(rows, NEIGHBOURS)
    either, mutual = near.maximum(near.T), near.minimum(near.T)
    local = scatter(rows, mutual)
    return {
        "PCA": eigh(total)[1][:, -SIZE:],
        "LDA": best_ratio(between, total - between),
        "LPP": best_ratio(rows.T @ (np.asarray(either.sum(1)) * rows), scatter(rows, either)),
        "UDP": best_ratio(len(rows) * total - local, local),
    }


def main():
    lfw, photos = read_data(__doc__)
    recipe = Recipe()
    generic = replace(photos, others=[]).views(recipe.features)
    model, people = train(recipe, generic), len(generic.people)
    views = [extract(view, recipe.features) for own in generic.people for view in own]
    views = model.centred(np.array(views))
    centre = views.mean(0)
    basis, _ = principal_axes(views - centre, BASIS)
    views = (views - centre) @ basis
    makers = [model.templates, lambda features: (model.centred(features) - centre) @ basis]
    spartans, projected = lfw.describe(recipe.features, makers, lfw.view_2.photos)
    rows = np.array([*projected.values()])
    # A kernel form is the linear method on the coordinates that kernel PCA gives.
    kernel = KernelPCA(
        BASIS, kernel="rbf", gamma=0.5 / recipe.sigma**2, eigen_solver="randomized", random_state=0
    )
    print("| Method | Accuracy | AUC | EER | VR at 1% FAR |")
    for prefix, training, test in (
        ("", views, rows),
        ("Kernel ", kernel.fit_transform(unit(views)), kernel.transform(unit(rows))),
    ):
        for name, axes in linear_methods(training, people).items():
            templates = dict(zip(projected, test @ axes))
            print(f"| {prefix}{name} | {lfw.view_2_cells(templates, None)} |", flush=True)
    print(f"| Spartans | {lfw.view_2_cells(spartans, None)} |")


if __name__ == "__main__":
    main()
