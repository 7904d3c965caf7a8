"""The shipped likelihood ratios of `fused`, on people and sets that they were not fitted on.

PYTHONPATH=resources/recipes python tests/benchmarks/ratios_unseen.py LFW VAL.csv MODELS CACHE

The London set is taken from the folder `london` beside LFW. Each pair is scored one way round.
"""

import numpy as np

from canthus.ratios.calibration import matcher_version
from canthus.ratios.conditions import CLEAN, pair_conditions
from canthus.ratios.metrics import cllr
from canthus.ratios.ratio import find_fit
from canthus.ratios.shelf import shipped
from fit_fusion import DEV_TEST_PAIRS
from fit_ratios import NAMES, in_condition
from open_set import first_and_second
from probe_sets import CONDITIONS, fairface, read_arguments, same_person, view_1


def main():
    cache, lfw, labels = read_arguments(__doc__)
    references, probes, mates = view_1(lfw)
    in_dev_train = np.zeros((len(probes.paths), len(references.paths)), bool)
    in_dev_train[np.arange(len(mates) - DEV_TEST_PAIRS), mates[:-DEV_TEST_PAIRS]] = True
    strangers, others = fairface(labels, 0, 1400), fairface(labels, 1400, 3600)
    alike = (strangers.labels[:, None] == others.labels) & ~same_person(cache, strangers, others)
    neutral, smiling = first_and_second(
        lfw.parent / "london" / "people", "london", lambda each: sorted(each.glob("*_front.jpg"))
    )
    in_london = smiling.labels[:, None] == neutral.labels
    sets = [(probes, references), (strangers, others), (smiling, neutral)]
    clean = [in_condition(cache, known, "clean") for _, known in sets]
    print("| Matcher | Against clean | Cllr | Same under 1 | Different over 1, 100 | London |")
    for condition in CONDITIONS:
        usable = [np.outer(in_condition(cache, s[0], condition), c) for s, c in zip(sets, clean)]
        for matcher in (each for each in cache.matchers() if each.name.startswith("fused")):
            conditions = pair_conditions(NAMES[condition], CLEAN)
            curve = find_fit(matcher_version(matcher), conditions, [shipped()])[1].curve
            press, crowd, studio = (curve(cache.scores(matcher, a, condition, b)) for a, b in sets)
            same, different = press[usable[0] & in_dev_train], crowd[usable[1] & alike]
            london = studio[usable[2] & in_london], studio[usable[2] & ~in_london]
            print(
                f"| {matcher.name} | {NAMES[condition]} | {cllr(same, different):.3f} |",
                f"{np.mean(same < 0):.1%} | {np.mean(different > 0):.2%},",
                f"{np.mean(different > 2):.3%} | {cllr(*london):.3f},",
                f"{np.mean(london[1] > 0):.2%} |",
                f"{len(same)}, {len(different)}, {len(london[0])} and {len(london[1])} pairs",
            )


if __name__ == "__main__":
    main()
