"""From one probe's leading scores to its candidates. Searches and validation both end here."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from canthus.arrays import Booleans, Floats, Integers
from canthus.matchers.allowance import Unmeasured, allowance, unmeasured
from canthus.matchers.matcher import Matcher
from canthus.matchers.probe_set import ProbeSet
from canthus.matchers.sample import Templates
from canthus.matchers.threshold import RUNNERS_UP, SIZES, StrangerScores
from canthus.matchers.traits import Traits, stored_samples

LEAST_TO_BORROW = SIZES[1]  # people, for a matcher that borrows its thresholds
ALIAS_CHANCE = 1e-4  # that two look-alikes score as high as the ids that are taken for one person
MOST_LEADERS = 1000
SHARED = "Strangers whose photos have as much in common as these two score this high."


@dataclass(frozen=True, eq=False)
class Leaders:
    """The best-scoring people, each by their best photo, in falling order."""

    rows: Integers  # those photos' places among all that could be searched
    scores: Floats
    templates: Templates  # of the matcher's kinds, and the traits where the gallery has them


@dataclass(frozen=True, eq=False)
class Verdict:
    """The arrays and `withheld` follow the leaders."""

    threshold: float | None
    above: Booleans
    stranger_rates: Floats  # of strangers' searches that reach the score; NaN where unknown
    withheld: tuple[str | None, ...]  # why a pair can be no candidate, whatever it scores
    best: Floats  # the scores that the threshold rests on: one for each apparent person
    aliases: int = 0  # the leaders that seem to be a higher one under another id
    crowded: bool = False  # so many others score high that the threshold is raised


def judge_leaders(
    probe: ProbeSet,
    lead: Callable[[int], Leaders],
    size: tuple[int, int],
    rate: float,
    deviation: Callable[[], float],
    wanted: int = 1,
) -> tuple[Leaders, Verdict]:
    """The leaders, at least `wanted` of them, and what their scores mean.

    Args:
        lead: gives so many leaders, or everyone if there are fewer.
        size: the people and the photos that were searched.
        deviation: gives that of all the photos' scores, for a matcher that was never measured.
    """
    (people, photos), count = size, max(wanted, RUNNERS_UP.stop)
    matcher, leaders = probe.matcher, lead(count)
    strangers = measured = probe.strangers()
    weights = matcher.allowance
    if strangers:
        distinct = _distinct(matcher, leaders, strangers, rate)
        while len(distinct) < RUNNERS_UP.stop and count < min(people, MOST_LEADERS):
            leaders = lead(count := 4 * count)
            distinct = _distinct(matcher, leaders, strangers, rate)
    else:
        distinct, lender = np.arange(len(leaders.scores)), matcher.lender
        lent = lender and probe.strangers(lender)
        if lent and lender and lender.allowance is not None and people >= LEAST_TO_BORROW:
            strangers = lent.in_units(deviation())
            weights = lender.allowance * strangers.deviation / lent.deviation
    scores, aliases = leaders.scores, len(leaders.scores) - len(distinct)
    best = scores[distinct[: RUNNERS_UP.stop]]
    basis = best, people - aliases, photos - aliases
    if strangers is None or weights is None:
        none = np.zeros(len(scores), bool), np.full(len(scores), np.nan), (None,) * len(scores)
        return leaders, Verdict(None, *none, best)

    faces = Traits.of_all(probe.used), Traits.of(leaders.templates)
    outside = np.broadcast_to(unmeasured(*faces).max(0), len(scores))
    excess: Floats | int = 0  # standardized scores have had the allowance taken off already
    if not matcher.scorer.standardized:
        excess = allowance(weights, *faces).max(0, initial=0)
    line = float(strangers.threshold(*basis, rate))
    above = (scores - excess > line) & (outside == 0)
    rates = np.where(outside == 0, strangers.rates_reaching(scores - excess, *basis), np.nan)
    withheld = tuple(
        Unmeasured(why).reason if why else SHARED if score > line and not passes else None
        for why, score, passes in zip(outside, scores, above)
    )
    crowded = bool(measured and np.sum(best > measured.floor(photos, rate)) > RUNNERS_UP.start)
    return leaders, Verdict(line, above, rates, withheld, best, aliases, crowded)


def judge_scores(
    probe: ProbeSet,
    scores: Floats,
    references: Templates,
    owners: Integers,
    rate: float,
) -> tuple[Integers, Verdict]:
    """From a probe's scores against every photo, (M,): the leaders' places, and the verdict.

    `owners` numbers each photo's person. A score of minus infinity leaves a photo out.
    """
    searched = np.flatnonzero(np.isfinite(scores))
    ranked = searched[best_of_each(scores[searched], owners[searched])]

    def lead(count: int) -> Leaders:
        rows = ranked[:count]
        return Leaders(rows, scores[rows], {kind: held[rows] for kind, held in references.items()})

    size = len(ranked), len(searched)
    leaders, verdict = judge_leaders(probe, lead, size, rate, scores[searched].std)
    return leaders.rows, verdict


def best_of_each(scores: Floats, owners: Integers) -> Integers:
    """The place of each person's best score, from the highest down."""
    order = np.argsort(-scores, stable=True)
    return order[np.sort(np.unique(owners[order], return_index=True)[1])]


def _distinct(
    matcher: Matcher, leaders: Leaders, strangers: StrangerScores, rate: float
) -> Integers:
    """The leaders' places, without those who match a higher one as only the same person would.

    One person under many ids would otherwise be their own runners-up, and hide behind them. A photo
    must match all of a person's on average, so that a chain of look-alikes is not taken for one.
    """
    scores = leaders.scores
    high = int(np.sum(scores > strangers.floor(1, rate)))
    held = {kind: vectors[:high] for kind, vectors in leaders.templates.items()}
    if high <= RUNNERS_UP.start or not (faces := stored_samples(held)):
        return np.arange(len(scores))
    among = matcher.score(faces, held)
    line = (matcher.strangers("clean") or strangers).floor(1, ALIAS_CHANCE)
    groups = np.zeros(high, int)
    for place in range(1, high):
        before = groups[:place]
        matched = np.bincount(before, among[place, :place]) / np.bincount(before) > line
        groups[place] = matched.argmax() if matched.any() else len(matched)
    return np.append(np.unique(groups, return_index=True)[1], np.arange(high, len(scores)))
