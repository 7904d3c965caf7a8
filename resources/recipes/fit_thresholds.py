"""Measure how high strangers score, for each matcher and condition, by simulating searches.

The galleries are drawn from LFW View 1, from FairFace's training photos, and from each of its
groups of one race and gender. The largest margin of the three is kept.
"""

import json
from dataclasses import asdict

import numpy as np

from canthus.arrays import Booleans, Floats
from canthus.matchers.threshold import CHANCES, FILE, RATES, RUNNERS_UP, SIZES, Calibration
from probe_sets import CONDITIONS, read_arguments, same_person, training_faces, view_1

DRAWS = 20
# Deviations added to every line. Without them the groups keep to the rate on average; with them the
# worst of FairFace's training groups stays near twice the rate.
GUARD = 0.4


def leads(scores: Floats, size: int, random: np.random.Generator) -> Floats:
    """How far each probe's best match is ahead of the runners-up, in random galleries."""
    found = []
    for _ in range(DRAWS if size < 1000 else 3):
        drawn = scores[:, random.choice(scores.shape[1], size, replace=False)]
        best = -np.sort(-drawn)[:, : RUNNERS_UP.stop]
        best = best[np.isfinite(best).all(1)]
        found.append(best[:, 0] - best[:, RUNNERS_UP].mean(1))
    return np.concatenate(found)


def calibrate(lfw: Floats, fairface: Floats, alike: Booleans) -> Calibration:
    """Scores are (probes, references), with minus infinity for pairs of one person."""
    random, margins = np.random.default_rng(0), []
    groups = [fairface[(alike == row).all(1)][:, row] for row in np.unique(alike, axis=0)]
    for size in SIZES:
        populations = [[lfw], [fairface], [group for group in groups if group.shape[1] >= size]]
        found = [
            np.concatenate([leads(part, size, random) for part in parts])
            for parts in populations
            if sum(map(len, parts)) > 1000
        ]
        margins.append(np.max([np.quantile(each, 1 - np.array(RATES)) for each in found], axis=0))
    look_alikes = np.quantile(fairface[alike & np.isfinite(fairface)], 1 - np.array(CHANCES))
    deviation = round(float(lfw[np.isfinite(lfw)].std()), 4)
    guarded = [np.round(np.array(x, float) + GUARD * deviation, 4) for x in (margins, look_alikes)]
    return Calibration(guarded[0].tolist(), guarded[1].tolist(), deviation)


def main() -> None:
    cache, lfw, labels = read_arguments(__doc__)
    references, probes, _ = view_1(lfw)
    strangers, enrolled = training_faces(labels)
    sets = [
        (probes, references, probes.labels[:, None] == references.labels),
        (strangers, enrolled, same_person(cache, strangers, enrolled)),
    ]
    alike = strangers.labels[:, None] == enrolled.labels
    measured: dict[str, dict[str, object]] = {}
    for matcher in cache.matchers():
        for condition in CONDITIONS:
            scores = [
                np.where(same, -np.inf, cache.scores(matcher, p, condition, r))
                for p, r, same in sets
            ]
            measured.setdefault(matcher.name, {})[condition] = asdict(
                calibrate(scores[0], scores[1], alike)
            )
    FILE.write_text(json.dumps({"kinds": sorted(cache.engine.kinds), "matchers": measured}) + "\n")


if __name__ == "__main__":
    main()
