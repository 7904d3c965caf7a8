"""Spartans from the paper read literally to the two shipped recipes, and the variants that lost.

python tests/benchmarks/spartans_ablation.py LFW FAIRFACE_TRAIN.csv FAIRFACE

Choices are made on the View 1 columns. The View 2 columns only report.
"""

from dataclasses import replace
from itertools import groupby

from canthus.matchers.spartans.recipe import EVERY_STAGE, PAPER, Features, Recipe
from canthus.matchers.spartans.training import train
from spartans_trials import read_data

DEFAULT = Recipe()


def rows():
    """Each row's name, recipe, and whether it trains on degraded copies too."""
    yield "The paper, read literally", PAPER, False
    bits = Features("levelled", "bits", mirror=False, extras=())
    recipe = replace(PAPER, features=bits, selected=None)
    yield "+ bits pooled in cells, in a taller window; no LapAOFS", recipe, False
    recipe = replace(DEFAULT, features=bits, filters="max", metric="hinge")
    yield "+ principal axes for Fourier's, noise, ridge, reduced support", recipe, False
    for name, change in (
        ("+ soft bits", {"encoding": "soft bits"}),
        (
            "+ frontal on the mean shape by 3D-GEM, halves averaged",
            {"alignment": "shape-free", "mirror": True},
        ),
    ):
        recipe = replace(recipe, features=replace(recipe.features, **change))
        yield name, recipe, False
    recipe = replace(recipe, features=DEFAULT.features)
    yield "+ gradients, colour, shape and degraded training views", recipe, True
    yield "+ whitening for the hinge metric", replace(recipe, metric="whitening"), True
    yield "+ MACE alone for CoMax: **`default`**", DEFAULT, True
    for name, change in (
        ("minimum pooling", {"filters": "min"}),
        ("sum pooling", {"filters": "sum"}),
        ("ECPSDF alone", {"filters": "ecpsdf"}),
        ("no filters (whitened PCA)", {"filters": None}),
        ("LapAOFS, keeping 3,200", {"selected": 3200}),
    ):
        yield f"`default`, but {name}", replace(DEFAULT, **change), True
    yield "Code histograms, LapAOFS, CoMax and the hinge: **`paper`**", EVERY_STAGE, True
    walsh_alone = replace(EVERY_STAGE, features=replace(EVERY_STAGE.features, extras=()))
    yield "`paper`, but Walsh codes alone", walsh_alone, True


def main():
    lfw, photos = read_data(__doc__)
    print(
        "| Recipe | View 1 AUC, no labels | View 1 AUC "
        "| View 2 AUC, no labels | View 2 accuracy | AUC | EER | VR at 1% FAR |"
    )
    for (features, degraded), group in groupby(rows(), lambda row: (row[1].features, row[2])):
        names, recipes, _ = zip(*group)
        generic = photos.views(features, degraded)
        makers = [train(recipe, generic).templates for recipe in recipes]
        for name, recipe, templates in zip(names, recipes, lfw.describe(features, makers)):
            cells = (
                lfw.view_1_cells(templates, None),
                lfw.view_1_cells(templates, recipe.metric),
                lfw.view_2_cells(templates, None).split(" | ")[1],
                lfw.view_2_cells(templates, recipe.metric),
            )
            print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
