import numpy as np

from canthus.matchers.shipped_pls import FILE, SHIPPED_TRAINING, shipped_ensemble
from canthus.models.catalogue import SFACE

RETRAIN = "The shipped ensembles are stale: run resources/recipes/train_pls.py."


def test_the_ensemble_belongs_to_the_shipped_descriptor(engine):
    describer = engine.describers["deep"]
    ensemble = shipped_ensemble(describer.kind)
    assert ensemble, RETRAIN
    assert ensemble.weights.shape == (SHIPPED_TRAINING.models, describer.size), RETRAIN
    a = np.random.default_rng(0).normal(size=describer.size)
    a /= np.linalg.norm(a)
    assert ensemble.votes(a, a).same == SHIPPED_TRAINING.models
    assert ensemble.votes(a, np.roll(a, 1)).same < SHIPPED_TRAINING.models / 2


def test_the_other_ensemble_belongs_to_the_published_sface():
    # Its kind needs the file. Any change but the file's also changes the kind of "deep", above.
    assert SFACE.sha256.startswith("fb143eea0783"), RETRAIN
    with np.load(FILE) as stored:
        assert [kind.split("-")[0] for kind in stored] == ["deep", "sface"]


def test_another_networks_templates_get_no_ensemble():
    assert shipped_ensemble("deep-000000000000") is None
