from pathlib import Path

import numpy as np
import pytest

from canthus.errors import InputError
from canthus.evaluation import metrics, pls_settings
from canthus.evaluation.protocol import labelled_protocol
from canthus.matchers.pls import Training

TRAINING = Training(models=10, components=2)


def people(seed):
    """Sixty people with three photos each. Only the first half of a template tells who it is."""
    names = [f"{number // 3:02}" for number in range(180)]
    protocol = labelled_protocol([Path(str(number)) for number in range(180)], names)
    random = np.random.default_rng(seed)
    templates = random.normal(size=(180, 16))
    templates[:, :8] = random.normal(size=(60, 8))[protocol.person] + templates[:, :8] / 10
    return protocol, templates


@pytest.mark.parametrize(
    ("train", "models"),
    [
        (lambda *data: pls_settings.random_setting(*data, TRAINING, fold=4), 10),
        (lambda *data: pls_settings.one_fold_a_model(*data, components=2, fold=4), 9),
    ],
)
def test_a_folds_own_people_never_train_its_models(train, models):
    protocol, templates = people(0)
    ensemble = train(protocol, templates)
    assert len(ensemble.offsets) == models
    templates[protocol.pairs[protocol.folds == 4]] = 0
    assert np.array_equal(train(protocol, templates).weights, ensemble.weights)
    templates[protocol.pairs[protocol.folds == 5]] = 0
    assert not np.array_equal(train(protocol, templates).weights, ensemble.weights)


def test_training_skips_failed_photos_and_carries_over_to_another_set():
    protocol, templates = people(0)
    templates[::7] = np.nan
    ensemble = pls_settings.train_on(protocol, templates, TRAINING)
    other, unseen = people(1)
    scores = ensemble.vote_share(*unseen[other.pairs.T])
    assert metrics.auc(scores[other.same], scores[~other.same]) > 0.98


def test_nothing_to_train_on_is_said():
    protocol, templates = people(0)
    with pytest.raises(InputError, match="leaves none"):
        pls_settings.train_on(protocol, templates * np.nan, TRAINING)
