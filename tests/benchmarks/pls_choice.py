"""The choice of the shipped PLS training, on LFW View 1 alone.

python tests/benchmarks/pls_choice.py LFW MODELS

Each of View 1's two lists, which share no person, is scored by an ensemble trained on the other.
"""

import argparse
from itertools import product
from pathlib import Path

import numpy as np

from canthus.engine import Engine
from canthus.evaluation import metrics
from canthus.evaluation.pair_list import read_pair_list
from canthus.evaluation.pls_settings import train_on
from canthus.matchers.pls import Ensemble, Training
from canthus.progress import finish
from canthus.workflows.describe_photos import describe_photos, stack_templates


def crossed_auc(sets, training, score):
    aucs = []
    for train, (protocol, templates) in (sets, sets[::-1]):
        a, b = templates[protocol.pairs.T]
        scores = score(train_on(*train, training), a, b)
        scores[np.isnan(a + b)[:, 0]] = np.nan
        aucs.append(metrics.auc(scores[protocol.same], scores[~protocol.same]))
    return np.average(aucs, weights=[len(protocol.pairs) for protocol, _ in sets[::-1]])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lfw", type=Path)
    parser.add_argument("models", type=Path)
    arguments = parser.parse_args()
    engine = Engine(arguments.models)
    protocols = [read_pair_list(arguments.lfw / f"pairsDev{n}.txt") for n in ("Train", "Test")]
    seen = [finish(describe_photos(engine, each.photos, "centre")) for each in protocols]
    print("| Descriptor | Components | Pairs | AUC, votes | AUC, mean response |")
    for name, components, pairs in product(("sface", "deep"), (1, 2, 3, 10), (30, 100, 300)):
        sets = [(p, stack_templates(o, engine.describers[name])) for p, o in zip(protocols, seen)]
        training = Training(pairs=pairs, components=components)
        votes = crossed_auc(sets, training, Ensemble.vote_share)
        mean = crossed_auc(sets, training, Ensemble.score_pairs)
        print(f"| {name} | {components} | {pairs} | {votes:.4f} | {mean:.4f} |")


if __name__ == "__main__":
    main()
