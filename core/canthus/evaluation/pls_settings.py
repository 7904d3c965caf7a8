"""The four settings in which Vareto et al. train their ensemble.

Random and One-F-M train on a protocol's other folds. Dev-Eval trains on the development part of
the same set. Cross is `train_on` with all the pairs of another set.

`templates` is (photos, D), in the protocol's order, with a row of NaN for a photo that failed.
"""

import numpy as np

from canthus.arrays import Booleans, Floats
from canthus.evaluation.protocol import Protocol
from canthus.matchers import pls


def train_on(
    protocol: Protocol, templates: Floats, training: pls.Training, among: Booleans | None = None
) -> pls.Ensemble:
    """Each model draws from all of the protocol's pairs, or from those marked in `among`."""
    usable = protocol.trainable(np.isfinite(templates[:, 0]), among)
    a, b = templates[protocol.pairs[usable].T]
    return pls.train(a, b, protocol.same[usable], training)


def random_setting(
    protocol: Protocol, templates: Floats, training: pls.Training, fold: int
) -> pls.Ensemble:
    """Each model draws its pairs at random from all the other folds."""
    return train_on(protocol, templates, training, protocol.training(fold))


def dev_eval(
    development: Protocol,
    templates: Floats,
    training: pls.Training,
    tested: Protocol,
    fold: int | None = None,
) -> pls.Ensemble:
    """Trains on the `development` pairs that hold no one of the `tested` fold, or of any fold."""
    pairs = tested.pairs if fold is None else tested.pairs[tested.folds == fold]
    under_test = np.isin(development.people, np.array(tested.people)[np.unique(pairs)])
    return train_on(
        development, templates, training, ~np.logical_or(*under_test[development.pairs.T])
    )


def one_fold_a_model(
    protocol: Protocol, templates: Floats, components: int, fold: int
) -> pls.Ensemble:
    """One-F-M: each of the other folds trains one model, whole."""
    training = pls.Training(models=1, pairs=len(protocol.pairs), components=components)
    allowed = protocol.training(fold)
    others = [other for other in range(protocol.fold_count) if other != fold]
    return pls.join(
        [train_on(protocol, templates, training, allowed & (protocol.folds == f)) for f in others]
    )
