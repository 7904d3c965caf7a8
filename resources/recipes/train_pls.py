"""Train the shipped PLS ensembles on LFW View 1, one for each descriptor network.

python resources/recipes/train_pls.py LFW/pairsDevTrain.txt MODELS

MODELS is a folder with the optional models. Run this again whenever a descriptor changes.
"""

import argparse
from pathlib import Path

import numpy as np

from canthus.engine import Engine
from canthus.evaluation.pair_list import read_pair_list
from canthus.evaluation.pls_settings import train_on
from canthus.matchers.shipped_pls import FILE, SHIPPED_TRAINING
from canthus.progress import finish
from canthus.workflows.observe_photos import observe_photos, stack_templates

DESCRIPTORS = ("deep", "sface")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path)
    parser.add_argument("models", type=Path)
    arguments = parser.parse_args()
    engine = Engine(arguments.models)
    if missing := set(DESCRIPTORS) - set(engine.describers):
        parser.error(f"{arguments.models} lacks {', '.join(missing)}")
    protocol = read_pair_list(arguments.pairs)
    observations = finish(observe_photos(engine, protocol.photos, "centre"))
    rows = {}
    for name in DESCRIPTORS:
        describer = engine.describers[name]
        templates = stack_templates(observations, describer)
        ensemble = train_on(protocol, templates, SHIPPED_TRAINING)
        rows[describer.kind] = np.column_stack([ensemble.weights, ensemble.offsets])
    np.savez(FILE, allow_pickle=False, **rows)


if __name__ == "__main__":
    main()
