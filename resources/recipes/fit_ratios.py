"""Fit the likelihood ratios that ship, for each matcher and each condition against a clean photo.

Same-person pairs are those of LFW's pairsDevTest, since Spartans' metric and PLS learnt from the
rest of View 1. Different-person pairs are FairFace adults who share its race and gender labels.
Spartans gets none: it scores strangers in one studio so high that these ratios would mislead.
"""

from dataclasses import replace

import numpy as np

from canthus.arrays import Booleans, Floats
from canthus.matchers.matcher import Matcher
from canthus.matchers.pairs import score_pairs
from canthus.matchers.sample import Sample
from canthus.ratios.calibration import Calibration, Fit
from canthus.ratios.conditions import CLEAN, face_conditions, pair_conditions
from canthus.ratios.fitting import Pairs, calibrate
from fitting import TEACHING_ADULTS, Faces, FittingData, ship, strangers
from photo_sets import DEV_TEST_PAIRS, Photos

NAME = "Canthus general 3"
POPULATION = (
    "Same person: press photos from LFW. Different people: unrelated adults of one sex and origin, "
    "from FairFace. It does not cover relatives, children, or photos taken decades apart."
)
# Each condition, and the handicap that gives it. Turned faces are real, and few.
HANDICAPS = {CLEAN: CLEAN, "masked": "masked", "eyes-only": "eyes", "small": "small"}
HANDICAPS |= {"blurred": "blurred", "turned": CLEAN}
MOST_DIFFERENT = 12_000

Samples = tuple[list[Sample], list[Sample]]


def in_condition(faces: Faces, name: str) -> Booleans:
    """The photos that a comparison would take to be in that condition, and in no other."""
    return np.array([not q.unsuitable and face_conditions(q) == name for q in faces.qualities])


def same_pairs(data: FittingData, name: str) -> tuple[Samples, list[str]]:
    photos, seconds, mates = data.sets.view_1
    rows = slice(0 if name == "turned" else -DEV_TEST_PAIRS, None)
    sides = [data.faces(seconds[rows], HANDICAPS[name]), data.faces(photos[mates[rows]])]
    probes, references, people = [], [], []
    for poor, good in [sides, sides[::-1]] if name == "turned" else [sides]:
        clean = dict(
            zip(good.rows[in_condition(good, CLEAN)], np.flatnonzero(in_condition(good, CLEAN)))
        )
        for place in np.flatnonzero(in_condition(poor, name) & np.isin(poor.rows, list(clean))):
            probes.append(poor.samples[place])
            references.append(good.samples[clean[poor.rows[place]]])
            people.append(poor.labels[place])
    return (probes, references), people


def different_pairs(data: FittingData, name: str) -> tuple[Samples, Floats]:
    photos = data.sets.adults[:400]
    if name == "turned":
        many = data.faces(data.sets.adults[:TEACHING_ADULTS], CLEAN, ["deep"])
        turned = many[in_condition(many, name)]
        photos = Photos(turned.paths, turned.labels)
    poor, good = data.faces(photos, HANDICAPS[name]), data.other_adults
    usable = strangers(poor, good) & (poor.labels[:, None] == good.labels)
    usable &= np.outer(in_condition(poor, name), in_condition(good, CLEAN))
    pairs = np.random.default_rng(0).permutation(np.argwhere(usable))[:MOST_DIFFERENT]
    samples = [poor.samples[a] for a in pairs[:, 0]], [good.samples[b] for b in pairs[:, 1]]
    return samples, pairs + np.array([0, len(poor)])


def calibrated(matcher: Matcher, name: str) -> bool:
    """PLS learnt from most of the turned pairs, so it would look better on them than it is."""
    return matcher.family in ("fused", "deep") or (matcher.family == "pls" and name != "turned")


def main() -> None:
    data = FittingData(__doc__)
    fits: dict[Matcher, list[Fit]] = {}
    print("| Matcher | Against clean | Cllr | Least Cllr | log10 limits | Pairs |")
    for name in HANDICAPS:
        (same, names), (different, numbers) = same_pairs(data, name), different_pairs(data, name)
        person = np.unique(names, return_inverse=True)[1]
        people = np.vstack([np.column_stack([person] * 2), numbers + len(person)])
        for matcher in (each for each in data.matchers() if calibrated(each, name)):
            scores = np.concatenate([score_pairs(matcher, *pairs) for pairs in (same, different)])
            conditions = pair_conditions(name, CLEAN)
            tested = calibrate(matcher.version, conditions, Pairs(scores, people))
            assert tested, f"Too few people for {conditions}"
            fits.setdefault(matcher, []).append(fit := tested[0])
            print(
                f"| {matcher.name} | {name} | {fit.cllr:.3f} | {fit.cllr_min:.3f} |",
                f"{fit.curve.lowest:.2f} to {fit.curve.highest:.2f} | {fit.extent} |",
            )
    for matcher, own in fits.items():
        ship(replace(matcher, calibration=Calibration(NAME, POPULATION, "", tuple(own))))


if __name__ == "__main__":
    main()
