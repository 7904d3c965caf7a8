"""Fit the likelihood ratios that ship, for each matcher and each condition against a clean photo.

Same-person pairs are those of LFW's pairsDevTest, since Spartans' metric and PLS learnt from the
rest of View 1. Different-person pairs are FairFace adults who share its race and gender labels.
Spartans gets none: it scores strangers in one studio so high that these ratios would mislead.
"""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from canthus.arrays import Booleans, Floats
from canthus.face.quality import Condition
from canthus.matchers.matcher import Matcher
from canthus.ratios.calibration import Calibration, matcher_version
from canthus.ratios.conditions import CLEAN, face_conditions, pair_conditions
from canthus.ratios.fitting import Pairs, calibrate
from canthus.ratios.shelf import FILE, write
from fit_fusion import DEV_TEST_PAIRS
from probe_sets import (
    CONDITIONS,
    Cache,
    Photos,
    read_arguments,
    same_person,
    training_faces,
    view_1,
)

NAME = "Canthus general 2"
POPULATION = (
    "Same person: press photos from LFW. Different people: unrelated adults of one sex and origin, "
    "from FairFace. It does not cover relatives, children, or photos taken decades apart."
)
NAMES = {"clean": CLEAN, "masked": "masked", "eyes": "eyes-only", "small": "small"}
MOST_DIFFERENT = 40_000


def in_condition(cache: Cache, photos: Photos, condition: Condition) -> Booleans:
    """The photos that a comparison would take to be in that condition, and in no other."""
    return np.array(
        [
            bool(each and not each.unsuitable and face_conditions(each) == NAMES[condition])
            for each in cache.qualities(photos, condition)
        ]
    )


def pair_scores(
    cache: Cache, matcher: Matcher, probes: Photos, condition: Condition, references: Photos
) -> Floats:
    """As a comparison scores them: two clean faces each take a turn as the probe."""
    scores = cache.scores(matcher, probes, condition, references)
    if condition == "clean":
        return (scores + cache.scores(matcher, references, "clean", probes).T) / 2
    return scores


def dev_test(photos: Photos, rows: Iterable[int]) -> Photos:
    chosen = list(rows)[-DEV_TEST_PAIRS:]
    paths = [photos.paths[row] for row in chosen]
    return replace(photos, name=f"{photos.name}-test", paths=paths, labels=photos.labels[chosen])


def main() -> None:
    cache, lfw, labels = read_arguments(__doc__)
    references, probes, mates = view_1(lfw)
    seconds, firsts = dev_test(probes, range(len(mates))), dev_test(references, mates)
    strangers, others = training_faces(labels)
    alike = (strangers.labels[:, None] == others.labels) & ~same_person(cache, strangers, others)
    person = np.unique(seconds.labels, return_inverse=True)[1]
    clean_firsts, clean_others = (in_condition(cache, each, "clean") for each in (firsts, others))
    fits, random = [], np.random.default_rng(0)
    print("| Matcher | Against clean | Cllr | Least Cllr | log10 limits | Pairs |")
    for condition in CONDITIONS:
        same = np.flatnonzero(in_condition(cache, seconds, condition) & clean_firsts)
        usable = np.outer(in_condition(cache, strangers, condition), clean_others)
        different = random.permutation(np.argwhere(alike & usable))[:MOST_DIFFERENT]
        numbered = different + len(person) + np.array([0, len(strangers.paths)])
        people = np.vstack([np.column_stack([person[same]] * 2), numbered])
        for matcher in (each for each in cache.matchers() if each.name != "spartans"):
            scores = (
                pair_scores(cache, matcher, seconds, condition, firsts)[same, same],
                pair_scores(cache, matcher, strangers, condition, others)[tuple(different.T)],
            )
            conditions = pair_conditions(NAMES[condition], CLEAN)
            pairs = Pairs(np.concatenate(scores), people)
            tested = calibrate(matcher_version(matcher), conditions, pairs)
            assert tested, f"Too few people for {conditions}"
            fits.append(fit := tested[0])
            print(
                f"| {matcher.name} | {NAMES[condition]} | {fit.cllr:.3f} | {fit.cllr_min:.3f} |",
                f"{fit.curve.lowest:.2f} to {fit.curve.highest:.2f} | {fit.extent} |",
            )
    write(FILE, Calibration(NAME, POPULATION, "", tuple(fits)))


if __name__ == "__main__":
    main()
