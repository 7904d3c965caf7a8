"""The shipped likelihood ratios of `fused`, on people and sets that they were not fitted on.

PYTHONPATH=resources/recipes python tests/benchmarks/ratios_unseen.py DATA TRAIN.csv MODELS CACHE

FairFace's fairface_label_val.csv must lie beside TRAIN.csv. Each pair is scored one way round.
"""

import numpy as np

from canthus.matchers.calibration_store import shipped
from canthus.ratios.conditions import CLEAN, pair_conditions
from canthus.ratios.metrics import cllr
from canthus.ratios.ratio import find_fit
from fit_ratios import HANDICAPS, in_condition
from fitting import CONDITIONS, FittingData, different
from photo_sets import DEV_TEST_PAIRS, fairface


def in_pairs(data, name, probes, references):
    """The faces, and which pairs of them a comparison gives this calibration."""
    poor, good = data.faces(probes, HANDICAPS[name]), data.faces(references)
    return poor, good, np.outer(in_condition(poor, name), in_condition(good, CLEAN))


def main():
    data = FittingData(__doc__)
    photos, seconds, mates = data.sets.view_1
    train = slice(-DEV_TEST_PAIRS)
    val = fairface(data.sets.table.with_name("fairface_label_val.csv"))
    print("| Matcher | Against clean | Cllr | Same under 1 | Different over 1, 100 | London |")
    for name in (name for name, how in HANDICAPS.items() if how in CONDITIONS and name != "turned"):
        press = in_pairs(data, name, seconds[train], photos[mates[train]])
        crowd = in_pairs(data, name, val[:400], val[400:3000])
        london = (data.sets.london(f"{look}_front.jpg", 1) for look in ("smiling", "neutral"))
        studio = in_pairs(data, name, *london)
        alike = (crowd[0].labels[:, None] == crowd[1].labels) & different(*crowd[:2])
        for matcher in (each for each in data.matchers() if each.name.startswith("fused")):
            conditions = pair_conditions(name, CLEAN)
            curve = find_fit(matcher.version, conditions, [shipped()])[1].curve
            ratios = [
                curve(matcher.score(a.samples, b.templates)) for a, b, _ in (press, crowd, studio)
            ]
            same = ratios[0][press[2] & (press[0].rows[:, None] == press[1].rows)]
            others, apart = ratios[1][crowd[2] & alike], different(*studio[:2])
            london = ratios[2][studio[2] & ~apart], ratios[2][studio[2] & apart]
            print(
                f"| {matcher.name} | {name} | {cllr(same, others):.3f} |",
                f"{np.mean(same < 0):.1%} | {np.mean(others > 0):.2%},",
                f"{np.mean(others > 2):.3%} | {cllr(*london):.3f},",
                f"{np.mean(london[1] > 0):.2%} |",
                f"{len(same)}, {len(others)}, {len(london[0])} and {len(london[1])} pairs",
            )


if __name__ == "__main__":
    main()
