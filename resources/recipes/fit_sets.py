"""Calibrate each matcher for probes of several faces, on the people of LFW View 1 with four photos.

Strangers score a little differently against a set, and `StrangerScores.set_margin` takes up any
rise. FairFace has one photo a person, so the ratios' different-person scores are those of its
single faces, raised by that margin.
"""

from dataclasses import replace

import numpy as np

from canthus.arrays import Floats
from canthus.face.quality import Condition
from canthus.matchers.matcher import Matcher
from canthus.matchers.pairs import score_pairs
from canthus.matchers.probe_set import SEVERAL, ProbeSet
from canthus.matchers.sample import Sample
from canthus.matchers.strangers import best_leads
from canthus.ratios.calibration import Fit
from canthus.ratios.conditions import CLEAN, pair_conditions
from canthus.ratios.fitting import Pairs, calibrate
from fit_ratios import HANDICAPS, different_pairs, in_condition
from fitting import CONDITIONS, Faces, FittingData, ship

PEOPLE = 300
TAIL = 0.999  # the quantile of strangers' scores that the floor follows


def sets_of(faces: Faces) -> dict[str, list[Sample]]:
    people: dict[str, list[Sample]] = {}
    for label, sample in zip(faces.labels.tolist(), faces.samples):
        people.setdefault(label, []).append(sample)
    return people


def set_margin(together: Floats, alone: Floats) -> float:
    """Both are (sets, references), of strangers: the set's scores, and its leading face's."""
    tails = (np.quantile(each[np.isfinite(each)], TAIL) for each in (together, alone))
    ahead = (
        np.quantile(best_leads(each, 300, np.random.default_rng(0)), 0.99)
        for each in (together, alone)
    )
    return round(max(0, *(float(one - other) for one, other in (tails, ahead))), 4)


def fit_ratio(data: FittingData, matcher: Matcher, name: str, same: Floats, margin: float) -> Fit:
    samples, numbers = different_pairs(data, name)
    people = np.vstack([np.column_stack([np.arange(len(same))] * 2), numbers + len(same)])
    pairs = Pairs(np.concatenate([same, score_pairs(matcher, *samples) + margin]), people)
    conditions = pair_conditions(SEVERAL.format(conditions=name), CLEAN)
    tested = calibrate(matcher.version, conditions, pairs)
    assert tested, f"Too few people for {conditions}"
    return tested[0]


def main() -> None:
    data = FittingData(__doc__)
    firsts, others = data.sets.several(in_view_1=True, people=PEOPLE)
    references, mates = data.faces(data.sets.view_1[0]), data.faces(firsts)
    mates = mates[in_condition(mates, CLEAN)]
    names = {handicap: name for name, handicap in reversed(HANDICAPS.items())}
    sets = {condition: sets_of(data.faces(others, condition)) for condition in CONDITIONS}
    for matcher in data.matchers():
        measured, fits = dict(matcher.stranger_scores), []
        condition: Condition
        for condition, people in sets.items():
            probes = {label: ProbeSet.of(matcher, samples) for label, samples in people.items()}
            own = np.array(list(probes))[:, None] == references.labels
            together = np.array([each.scores(references.templates) for each in probes.values()])
            alone = matcher.score([each.lead for each in probes.values()], references.templates)
            margin = set_margin(np.where(own, -np.inf, together), np.where(own, -np.inf, alone))
            measured[condition] = replace(measured[condition], set_margin=margin)
            print(matcher.name, condition, "margin", margin, flush=True)
            if matcher.family in ("fused", "deep"):  # PLS and Spartans learnt from these people
                wanted = SEVERAL.format(conditions=names[condition])
                same = [
                    probe.scores(mates.templates)[mates.labels == label]
                    for label, probe in probes.items()
                    if probe.conditions == wanted
                ]
                fits.append(fit_ratio(data, matcher, names[condition], np.hstack(same), margin))
                print("  Cllr", fits[-1].cllr, fits[-1].extent)
        if calibration := matcher.calibration:
            single = (fit for fit in calibration.fits if SEVERAL[:7] not in fit.conditions)
            calibration = replace(calibration, fits=(*single, *fits))
        ship(replace(matcher, stranger_scores=measured, calibration=calibration))


if __name__ == "__main__":
    main()
