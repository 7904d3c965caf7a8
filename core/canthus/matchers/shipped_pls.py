"""The PLS ensembles that ship with Canthus, one for each kind of template."""

from functools import cache

import numpy as np

from canthus.errors import loading
from canthus.matchers.pls import Ensemble, Training
from canthus_resources import FOLDER

FILE = FOLDER / "pls.npz"
# Chosen on LFW View 1 by tests/benchmarks/pls_choice.py.
SHIPPED_TRAINING = Training(models=300, pairs=30, components=2)


@cache
def shipped_ensemble(kind: str) -> Ensemble | None:
    """None for any other template kind: another network's numbers mean other things."""
    with loading(FILE), np.load(FILE) as stored:  # a row a model: its weights, then its offset
        if kind not in stored:
            return None
        return Ensemble(weights=stored[kind][:, :-1], offsets=stored[kind][:, -1])
