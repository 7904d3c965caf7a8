"""A new matcher's likelihood ratios, for each pair of conditions that its photos cover."""

from collections import defaultdict

import numpy as np

from canthus.fitting.labelled_faces import LabelledFaces
from canthus.matchers.matcher import Matcher
from canthus.matchers.pairs import score_pairs, why_no_ratio
from canthus.matchers.sample import FITTED_CONDITIONS
from canthus.progress import Progress, Workflow
from canthus.ratios.calibration import Fit
from canthus.ratios.conditions import pair_conditions
from canthus.ratios.fitting import Pairs, calibrate

MOST_SAME, MOST_DIFFERENT = 2000, 8000  # pairs, for each simulated handicap


def fit_ratios(matcher: Matcher, faces: LabelledFaces) -> Workflow[tuple[Fit, ...]]:
    """Only those that do better, on people left out, than always answering 1."""
    rows: defaultdict[str, list[tuple[float, int, int]]] = defaultdict(list)
    random, count = np.random.default_rng(0), len(faces.references)
    for done, condition in enumerate(FITTED_CONDITIONS):
        yield Progress("Calibrating the ratios", done, len(FITTED_CONDITIONS))
        probes = faces.probes(condition, MOST_SAME)
        every = len(probes.samples) * count
        drawn = divmod(random.choice(every, min(every, MOST_DIFFERENT), replace=False), count)
        places = dict.fromkeys([*enumerate(probes.people.tolist()), *zip(*drawn)])
        a, b = [probes.samples[n] for n, _ in places], [faces.references[n] for _, n in places]
        scored = zip(places, a, b, score_pairs(matcher, a, b).tolist(), why_no_ratio(a, b))
        for (probe, person), one, other, score, refusal in scored:
            if not refusal:
                conditions = pair_conditions(one.conditions, other.conditions)
                rows[conditions].append((score, probes.people[probe], person))
    fits = []
    for conditions, found in sorted(rows.items()):
        yield Progress("Calibrating the ratios")
        table = np.array(found)
        tested = calibrate(
            matcher.version, conditions, Pairs(table[:, 0], table[:, 1:].astype(int))
        )
        if tested and tested[0].cllr < 1:
            fits.append(tested[0])
    return tuple(fits)
