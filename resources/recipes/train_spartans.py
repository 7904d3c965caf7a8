"""Train the shipped Spartans model.

python resources/recipes/train_spartans.py LFW FAIRFACE_TRAIN.csv FAIRFACE

Only the metric sees who is who, and only in View 1's training pairs.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

from canthus.evaluation.pair_list import read_pair_list
from canthus.matchers.spartans.describer import MODEL_FILE, Spartans
from canthus.matchers.spartans.metric import learn_metric
from canthus.matchers.spartans.recipe import Recipe
from canthus.matchers.spartans.training import train
from generic_people import GenericPhotos, read_face


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("lfw", "table", "fairface"):
        parser.add_argument(name, type=Path)
    arguments = parser.parse_args()
    recipe = Recipe()
    photos = GenericPhotos.read(arguments.lfw, arguments.table, arguments.fairface)
    model = train(recipe, photos.features(recipe.features))

    protocol = read_pair_list(arguments.lfw / "pairsDevTrain.txt")
    unlabelled = Spartans(model, "unlabelled")
    rows = np.full((len(protocol.photos), unlabelled.size), np.nan, np.float32)
    for index, path in enumerate(protocol.photos):
        if seen := read_face(path):
            rows[index] = unlabelled.describe(*seen)
    metric = learn_metric(recipe.metric, rows, protocol.pairs, protocol.same)
    replace(model, metric=metric).save(MODEL_FILE)


if __name__ == "__main__":
    main()
