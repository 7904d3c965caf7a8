"""A new matcher's thresholds: those that ship, in its units, raised wherever its photos ask.

A laboratory seldom has the thousands of strangers that the far tail takes. So its photos can
raise a threshold, and never lower one.
"""

from dataclasses import replace

import numpy as np

from canthus.arrays import Floats
from canthus.face.quality import Condition
from canthus.fitting.labelled_faces import LabelledFaces, Probes
from canthus.matchers.matcher import Matcher
from canthus.matchers.sample import FITTED_CONDITIONS, stack
from canthus.matchers.strangers import best_leads, stranger_scores
from canthus.matchers.threshold import CHANCES, RATES, SIZES, StrangerScores
from canthus.progress import Progress, Workflow

MOST_PROBES = 2000
MOST_ALIKE = 300  # photos that are set against others with the same handicap
LEAST_EVENTS = 10  # beyond a quantile, for it to be believed


def with_thresholds(
    matcher: Matcher, base: Matcher, lender: Matcher, share: float, faces: LabelledFaces
) -> Workflow[Matcher]:
    """`base` is the shipped matcher that it grew from, and can score these faces too.

    Args:
        lender: the shipped matcher that is most like it, whether or not it can run here.
        share: from 0 to 1, how far it has moved from `base` towards `lender`.
    """
    assert base.allowance is not None and lender.allowance is not None
    allowance = (1 - share) * base.allowance + share * lender.allowance
    own, known = clean = _raw(matcher, base, faces.every_photo("clean", MOST_ALIKE), faces)
    if not matcher.scorer.standardized:
        allowance = allowance * max(1, own.std() / known.std())
    matcher, measured = replace(matcher, allowance=allowance.astype(np.float32)), {}
    for done, condition in enumerate(FITTED_CONDITIONS):
        yield Progress("Measuring strangers' scores", done, len(FITTED_CONDITIONS))
        borrowed = _between(
            base.stranger_scores[condition], lender.stranger_scores[condition], share
        )
        probes = faces.every_photo(condition, MOST_ALIKE)
        handicapped = condition != "clean" and len(probes.samples) > 1
        own, known = _raw(matcher, base, probes, faces) if handicapped else clean
        ratio = float(own.std() / known.std())
        ratio = max(1, ratio * base.stranger_scores[condition].deviation / borrowed.deviation)
        shift = max(0.0, float(own.mean() - ratio * known.mean()))
        measured[condition] = _raised(_scaled(borrowed, ratio, shift), matcher, faces, condition)
    return replace(matcher, stranger_scores=measured)


def _raw(matcher: Matcher, base: Matcher, probes: Probes, faces: LabelledFaces) -> list[Floats]:
    """The scores that each of the two gives to strangers, before any allowance."""
    apart = probes.people[:, None] != np.arange(len(faces.references))
    return [each.scorer.score(probes.samples, faces.templates)[apart] for each in (matcher, base)]


def _between(one: StrangerScores, other: StrangerScores, share: float) -> StrangerScores:
    parts = zip(vars(one).values(), vars(other).values())
    return StrangerScores(
        *((np.multiply(a, 1 - share) + np.multiply(b, share)).tolist() for a, b in parts)
    )


def _scaled(known: StrangerScores, ratio: float, shift: float) -> StrangerScores:
    scaled = StrangerScores(*(np.multiply(x, ratio).tolist() for x in vars(known).values()))
    return replace(scaled, look_alikes=[score + shift for score in scaled.look_alikes])


def _raised(
    borrowed: StrangerScores, matcher: Matcher, faces: LabelledFaces, condition: Condition
) -> StrangerScores:
    probes, people = faces.every_photo(condition, MOST_PROBES), np.arange(len(faces.references))
    if len(probes.samples) < 2:
        return borrowed
    apart = probes.people[:, None] != people
    scores = stranger_scores(matcher, probes.samples, faces.templates, apart)
    alike, who = probes.samples[:MOST_ALIKE], probes.people[:MOST_ALIKE]
    shared = stranger_scores(matcher, alike, stack(alike, faces.templates), who[:, None] != who)
    floor = np.array(borrowed.look_alikes)
    for pairs in (each[np.isfinite(each)] for each in (scores, shared)):
        floor += _excess(pairs, CHANCES, floor, len(pairs))
    margins = np.array(borrowed.margins)
    if sizes := [size for size in SIZES if size < len(people)]:
        leads = best_leads(scores, sizes[-1], np.random.default_rng(0))
        margins += _excess(leads, RATES, margins[len(sizes) - 1], len(probes.samples))
    return replace(borrowed, margins=margins.tolist(), look_alikes=floor.tolist())


def _excess(values: Floats, shares: tuple[float, ...], lines: Floats, trials: int) -> Floats:
    """How far the values' upper quantiles lie over the lines. A rarer one rises at least as far."""
    believed = np.array(shares) * trials >= LEAST_EVENTS
    if not (len(values) and believed.any()):
        return np.zeros(len(shares))
    over = np.maximum(np.quantile(values, 1 - np.array(shares)) - lines, 0)
    return np.maximum.accumulate(over * believed)
