"""Measure how high strangers score, for each matcher and condition, by simulating searches.

The margins of large galleries come from LFW View 1 alone, where people are known to differ.
FairFace's groups count only in small galleries, where its unmarked repeats are too rare to matter.
"""

from dataclasses import replace

import numpy as np

from canthus.arrays import Booleans, Floats
from canthus.face.quality import Condition
from canthus.matchers.matcher import Matcher
from canthus.matchers.sample import fitted_as
from canthus.matchers.strangers import best_leads, stranger_scores
from canthus.matchers.threshold import CHANCES, RATES, SIZES, StrangerScores
from fit_allowances import LEAST_PAIRS, alike_sets
from fitting import CONDITIONS, Faces, FittingData, different, ship

LARGEST_GROUP = 100  # people
HARDEST = 0.9  # the floor is that of this quantile of the kinds, since the very worst is noise
# Deviations added to the floor. Strangers in one real mugshot studio outscore every fitted kind.
GUARD = 0.85
SIMULATED = 0.05  # deviations added to the margins of handicaps that were only simulated


def stranger_matrix(matcher: Matcher, probes: Faces, references: Faces) -> Floats:
    """(N, M) less the allowance, and minus infinity for the pairs that are not of strangers."""
    apart = different(probes, references)
    return stranger_scores(matcher, probes.samples, references.templates, apart)


def margins(lfw: Floats, groups: list[Floats]) -> Floats:
    random, rows = np.random.default_rng(0), []
    for size in SIZES:
        populations = [best_leads(lfw, size, random)]
        if size <= LARGEST_GROUP:
            large = (group for group in groups if group.shape[1] >= size)
            populations.append(np.concatenate([best_leads(group, size, random) for group in large]))
        rows.append(np.max([np.quantile(x, 1 - np.array(RATES)) for x in populations], axis=0))
    return np.array(rows)


def look_alikes(kinds: list[Floats]) -> Floats:
    pairs = (scores[np.isfinite(scores)] for scores in kinds)
    tails = [np.quantile(x, 1 - np.array(CHANCES)) for x in pairs if len(x) >= LEAST_PAIRS]
    return np.asarray(np.quantile(tails, HARDEST, axis=0))


def in_condition(probes: Faces, condition: Condition) -> Booleans:
    return np.array([fitted_as(each.condition) == condition for each in probes.qualities])


def main() -> None:
    data = FittingData(__doc__)
    photos, seconds, _ = data.sets.view_1
    references, adults, kinds = data.faces(photos), data.other_adults, list(alike_sets(data))
    probes = {
        c: (data.faces(seconds, c), data.faces(data.sets.adults[:400], c)) for c in CONDITIONS
    }
    for matcher in data.matchers():
        measured = {}
        alike = [(stranger_matrix(matcher, p, r), p) for _, p, r in kinds]
        for condition, (named, unnamed) in probes.items():
            lfw = stranger_matrix(matcher, named, references)
            fairface = stranger_matrix(matcher, unnamed, adults)
            groups = [
                fairface[unnamed.labels == group][:, adults.labels == group]
                for group in np.unique(adults.labels)
            ]
            deviation = float(lfw[np.isfinite(lfw)].std())
            pooled = np.concatenate([group.ravel() for group in groups])  # each alone is too small
            floor = look_alikes([pooled, *(x[in_condition(p, condition)] for x, p in alike)])
            leading, floor = margins(lfw, groups).astype(float), floor + GUARD * deviation
            leading += SIMULATED * deviation * (condition != "clean")
            found = StrangerScores(
                leading.round(4).tolist(),
                floor.astype(float).round(4).tolist(),
                round(deviation, 4),
            )
            measured[condition] = found
            print(matcher.name, condition, found.margins[-1], found.look_alikes, flush=True)
        ship(replace(matcher, stranger_scores=measured))


if __name__ == "__main__":
    main()
