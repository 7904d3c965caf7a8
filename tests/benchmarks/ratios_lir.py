"""Cllr, its minimum and the ELUB bounds, beside the Netherlands Forensic Institute's `lir`.

python tests/benchmarks/ratios_lir.py PYTHON

PYTHON is the interpreter of another environment, in which `lir` is installed.
"""

import json
import subprocess
import sys

import numpy as np

from canthus.ratios.curve import elub
from canthus.ratios.metrics import cllr, cllr_min

IN_LIR = """
import json, sys
import numpy as np
from lir.algorithms.bayeserror import elub
from lir.data.models import LLRData
from lir.metrics import cllr, cllr_min
for same, different in json.load(sys.stdin):
    values, labels = np.array(same + different), np.repeat([1, 0], [len(same), len(different)])
    data = LLRData(features=values, labels=labels)
    print(json.dumps([cllr(data), cllr_min(data), *elub(values.copy(), labels)]))
"""


def cases():
    """Log10 ratios of same-person and different-person pairs, by name."""
    normal = np.random.RandomState(0).normal  # its stream is the same in every NumPy
    return {
        "overlapping": (normal(0.5, 0.7, 300), normal(-0.5, 0.7, 300)),
        "unbalanced": (normal(2, 1.3, 80), normal(-2, 1.3, 5000)),
        "overconfident": (normal(3, 4, 400), normal(-3, 4, 900)),
        "apart": (normal(4, 0.5, 50), normal(-4, 0.5, 500)),
        "tied": tuple(normal(mean, 1.2, 200).round() + 0.125 for mean in (1, -1)),
        "backwards": (normal(-1, 1, 100), normal(1, 1, 100)),
    }


def measures(same, different):
    return cllr(same, different), cllr_min(same, different), *elub(same, different)


if __name__ == "__main__":
    sent = json.dumps([[each.tolist() for each in case] for case in cases().values()])
    answer = subprocess.check_output([sys.argv[1], "-c", IN_LIR], input=sent, text=True)
    theirs = np.array([json.loads(line) for line in answer.splitlines()])
    for name, row in zip(cases(), theirs):
        print(f"{name}: {row.round(9).tolist()}")
    gaps = np.abs(theirs - [measures(*case) for case in cases().values()]).max(0)
    print("Largest gaps: Cllr {:.1e}, least Cllr {:.1e}, bounds {:.2f} and {:.2f}".format(*gaps))
