"""Train the shipped PLS ensembles on LFW View 1, one for each descriptor network."""

from dataclasses import replace

import numpy as np

from canthus.evaluation.pair_list import read_pair_list
from canthus.evaluation.pls_settings import train_on
from canthus.matchers.scorers import SHIPPED_TRAINING, Pls
from face_cache import CLEAN
from fitting import FittingData, ship
from photo_sets import Photos

DESCRIPTORS = ("deep", "sface")


def main() -> None:
    data = FittingData(__doc__)
    protocol = read_pair_list(data.sets.data / "lfw/pairsDevTrain.txt")
    faces = data.faces(Photos.of_people(list(protocol.photos)), CLEAN, DESCRIPTORS)
    for name in DESCRIPTORS:
        describer = data.engine.describers[name]
        templates = np.full((faces.tried, describer.size), np.nan, np.float32)
        templates[faces.rows] = faces.vectors(name)
        ensemble = train_on(protocol, templates, SHIPPED_TRAINING)
        matcher = data.new_matcher("pls", Pls, ((name, name),))
        assert isinstance(matcher.scorer, Pls)
        ship(replace(matcher, scorer=matcher.scorer.with_ensemble(ensemble)))


if __name__ == "__main__":
    main()
