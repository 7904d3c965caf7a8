"""Train one of the two shipped Spartans models.

python resources/recipes/train_spartans.py LFW FAIRFACE_TRAIN.csv FAIRFACE [--recipe paper]

Only the metric sees who is who, and only in View 1's training pairs.
"""

import argparse
from pathlib import Path

from canthus.evaluation.pair_list import read_pair_list
from canthus.matchers.spartans.describer import MODEL_FILE, PAPER_FILE
from canthus.matchers.spartans.labelled import train_metric
from canthus.matchers.spartans.recipe import RECIPES
from canthus.matchers.spartans.training import train
from canthus.matchers.spartans.views import periocular
from canthus.progress import finish
from generic_people import GenericPhotos, read_face

FILES = {"default": MODEL_FILE, "paper": PAPER_FILE}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("lfw", "table", "fairface"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--recipe", choices=FILES, default="default")
    arguments = parser.parse_args()
    recipe = RECIPES[arguments.recipe]
    photos = GenericPhotos.read(arguments.lfw, arguments.table, arguments.fairface)
    model = train(recipe, photos.views(recipe.features))

    protocol = read_pair_list(arguments.lfw / "pairsDevTrain.txt")
    faces = map(read_face, protocol.photos)
    pictures = [periocular(*seen, recipe.features) if seen else None for seen in faces]
    model = finish(train_metric(model, pictures, protocol.pairs, protocol.same))
    model.save(FILES[arguments.recipe])


if __name__ == "__main__":
    main()
