"""Vareto et al.'s experiments on LFW View 2: the four settings, and AUC by number of models.

python tests/benchmarks/pls_accuracy.py LFW OTHER_PEOPLE MODELS [--repeats 10]

LFW holds the pair lists. OTHER_PEOPLE, with a sub-folder for each person, trains the Cross setting.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

from canthus.engine import Engine
from canthus.evaluation import metrics
from canthus.evaluation.pair_list import read_pair_list
from canthus.evaluation.pls_settings import dev_eval, one_fold_a_model, random_setting, train_on
from canthus.evaluation.protocol import labelled_protocol
from canthus.matchers.pls import Ensemble, Training
from canthus.matchers.scorers import SHIPPED_TRAINING
from canthus.progress import finish
from canthus.workflows.describe_photos import describe_photos, stack_templates

MODEL_COUNTS = (1, 100, 300, 500)


class Experiment:
    """Each set is a protocol with its templates. A setting gives one ensemble for each fold."""

    def __init__(self, test, development, other):
        self.test, self.development, self.other = test, development, other
        self.protocol, templates = test
        self.a, self.b = templates[self.protocol.pairs.T]
        self.failed = np.isnan(self.a + self.b)[:, 0]
        self.folds = range(self.protocol.fold_count)

    def random(self, training):
        return [random_setting(*self.test, training, fold) for fold in self.folds]

    def one_f_m(self, training):
        return [one_fold_a_model(*self.test, training.components, fold) for fold in self.folds]

    def dev_eval(self, training):
        """View 1 shares people with View 2, so each fold's are taken out of it."""
        return [dev_eval(*self.development, training, self.protocol, fold) for fold in self.folds]

    def cross(self, training):
        return [train_on(*self.other, training)] * len(self.folds)

    def scores(self, ensembles, score):
        """(P,): each pair by its own fold's ensemble."""
        scores = np.empty(len(self.a))
        for fold, ensemble in enumerate(ensembles):
            own = self.protocol.folds == fold
            scores[own] = score(ensemble, self.a[own], self.b[own])
        return np.where(self.failed, np.nan, scores)

    def kinds(self, scores):
        return scores[self.protocol.same], scores[~self.protocol.same]

    def figures(self, ensembles):
        votes = self.kinds(self.scores(ensembles, Ensemble.vote_share))
        mean = self.kinds(self.scores(ensembles, Ensemble.score_pairs))
        majority = metrics.accuracy(*votes, np.nextafter(0.5, 1))
        return metrics.auc(*votes), metrics.auc(*mean), metrics.eer(*mean), majority

    def auc_by_count(self, ensembles):
        firsts = ([Ensemble(e.weights[:n], e.offsets[:n]) for e in ensembles] for n in MODEL_COUNTS)
        return [metrics.auc(*self.kinds(self.scores(each, Ensemble.vote_share))) for each in firsts]


def report(experiment, repeats):
    def repeated(measure, setting, training):
        runs = [measure(setting(replace(training, seed=seed))) for seed in range(repeats)]
        return np.mean(runs, axis=0)

    print("| Setting | AUC, votes | AUC, mean response | EER, mean response | Majority right |")
    for name, setting, training in (
        ("Random", experiment.random, Training()),
        ("One-F-M", experiment.one_f_m, Training()),
        ("Dev-Eval", experiment.dev_eval, Training()),
        ("Cross", experiment.cross, Training()),
        ("Random, as shipped", experiment.random, SHIPPED_TRAINING),
    ):
        votes, mean, eer, majority = repeated(experiment.figures, setting, training)
        print(f"| {name} | {votes:.4f} | {mean:.4f} | {eer:.2%} | {majority:.2%} |")
    cosine = experiment.kinds(np.vecdot(experiment.a, experiment.b))
    print(f"Cosine: AUC {metrics.auc(*cosine):.4f}, EER {metrics.eer(*cosine):.2%}")
    print(f"Failed pairs: {experiment.failed.sum()}")
    print(f"| AUC of votes, by models | {' | '.join(map(str, MODEL_COUNTS))} |")
    for name, setting in (("Random", experiment.random), ("Cross", experiment.cross)):
        aucs = repeated(experiment.auc_by_count, setting, Training(max(MODEL_COUNTS), pairs=100))
        print(f"| {name} | {' | '.join(f'{auc:.4f}' for auc in aucs)} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("lfw", "other_people", "models"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--repeats", type=int, default=10)
    arguments = parser.parse_args()
    engine = Engine(arguments.models)
    others = sorted(arguments.other_people.glob("*/*.jpg"))
    protocols = (
        read_pair_list(arguments.lfw / "pairs.txt"),
        read_pair_list(arguments.lfw / "pairsDevTrain.txt"),
        labelled_protocol(others, [photo.parent.name for photo in others]),
    )
    files = sorted({photo for protocol in protocols for photo in protocol.photos})
    seen = dict(zip(files, finish(describe_photos(engine, files, "centre"))))
    for name in ("sface", "deep"):
        describer = engine.describers[name]
        sets = [(p, stack_templates([seen[f] for f in p.photos], describer)) for p in protocols]
        print(f"\n{describer.kind}")
        report(Experiment(*sets), arguments.repeats)


if __name__ == "__main__":
    main()
