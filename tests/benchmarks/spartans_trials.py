"""What the Spartans benchmarks share: LFW's pair lists as features, and scores as table cells."""

import argparse
import sys
from dataclasses import replace
from functools import cached_property
from itertools import islice
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).parents[2] / "resources" / "recipes"))

from canthus.evaluation import metrics
from canthus.evaluation.pair_list import read_pair_list
from canthus.matchers.spartans.features import extract
from canthus.matchers.spartans.metric import learn_metric
from canthus.matchers.spartans.projection import unit
from canthus.matchers.spartans.views import periocular
from canthus.media.photo import read_photo
from generic_people import GenericPhotos, read_face

BATCH = 500


class Lfw:
    """Views 1 and 2, with every photo's central face found once."""

    def __init__(self, folder):
        names = ("pairsDevTrain.txt", "pairsDevTest.txt", "pairs.txt")
        generic = (folder / "train-people.txt").read_text().split()
        self.halves = [without(read_pair_list(folder / name), generic) for name in names[:2]]
        self.view_2 = read_pair_list(folder / names[2])
        self.found = {}

    def faces(self, paths):
        for path in paths:
            if path not in self.found:
                seen = read_face(path)
                self.found[path] = seen and seen[1]
        return [path for path in paths if self.found[path]]

    @cached_property
    def paths(self):
        """Those of both views in which a face is found."""
        lists = (*self.halves, self.view_2)
        return self.faces(sorted({each.photos[i] for each in lists for i in each.pairs.flat}))

    def describe(self, features, makers, paths=None):
        """For each of `makers`, which turn features into rows, {path: row}."""
        paths = self.faces(paths) if paths else self.paths
        pictures = (periocular(read_photo(p).pixels, self.found[p], features) for p in paths)
        each = (extract(picture, features) for picture in pictures)
        parts = []
        while batch := list(islice(each, BATCH)):
            parts.append([make(np.array(batch)) for make in makers])
        return [dict(zip(paths, np.vstack(rows))) for rows in zip(*parts)]

    def view_1_cells(self, templates, metric):
        """AUC over View 1's two lists, which share no person; each trains the other's metric."""
        scores = []
        for test, other in (self.halves, self.halves[::-1]):
            rows = stacked(test, templates)
            if metric:
                rows = learn_metric(metric, stacked(other, templates), other.pairs, other.same)(
                    rows
                )
            scores.append(pair_scores(test, rows))
        aucs = [metrics.auc(s[half.same], s[~half.same]) for s, half in zip(scores, self.halves)]
        return f"{np.average(aucs, weights=[len(s) for s in scores]):.4f}"

    def view_2_cells(self, templates, metric):
        """Accuracy with its standard error, AUC, EER and VR at 1% FAR; a metric for each fold."""
        view, rows = self.view_2, stacked(self.view_2, templates)
        scores = held_out = pair_scores(view, rows)
        if metric:
            folds = map(view.training, range(view.fold_count))
            learned = (learn_metric(metric, rows, view.pairs[t], view.same[t]) for t in folds)
            scores = np.array([pair_scores(view, each(rows)) for each in learned])
            held_out = scores[view.folds, np.arange(len(view.folds))]
        accuracy = metrics.fold_accuracy(scores, view.same, view.folds)
        kinds = held_out[view.same], held_out[~view.same]
        return (
            f"{100 * accuracy.mean:.2f} ± {100 * accuracy.standard_error:.2f} | "
            f"{metrics.auc(*kinds):.4f} | {100 * metrics.eer(*kinds):.1f} | "
            f"{100 * metrics.vr_at_far(*kinds, 0.01):.1f}"
        )


def without(protocol, people):
    """The filters know the generic people's photos, so pairs with those would flatter them."""
    kept = ~np.isin(protocol.people, people)[protocol.pairs].any(1)
    return replace(protocol, pairs=protocol.pairs[kept], folds=protocol.folds[kept])


def stacked(protocol, templates):
    """(photos, size), with NaN for each photo in which no face was found."""
    failed = np.full_like(next(iter(templates.values())), np.nan)
    return np.array([templates.get(path, failed) for path in protocol.photos])


def pair_scores(protocol, rows):
    return np.einsum("pd,pd->p", *unit(rows)[protocol.pairs.T])


def read_data(description):
    """LFW and the generic photos, from the command line's three paths."""
    parser = argparse.ArgumentParser(description=description)
    for name in ("lfw", "table", "fairface"):
        parser.add_argument(name, type=Path)
    paths = parser.parse_args()
    return Lfw(paths.lfw), GenericPhotos.read(paths.lfw, paths.table, paths.fairface)
