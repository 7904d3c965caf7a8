"""Searching for the people who were held out, with a new matcher and with the one in use."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from canthus.arrays import Booleans, Integers
from canthus.evaluation.intervals import Share, share_of
from canthus.evaluation.plan import DEFAULT_FALSE_ALARM_RATE as RATE
from canthus.face.quality import Condition
from canthus.fitting.labelled_faces import LabelledFaces, Probes
from canthus.matchers.matcher import Matcher
from canthus.matchers.probe_set import ProbeSet
from canthus.matchers.sample import Sample, Templates
from canthus.matchers.verdict import judge_scores
from canthus.progress import Progress, Workflow

MOST_PROBES = 1000
AT_ONCE = 50


@dataclass(frozen=True, eq=False)
class HeldOutSearches:
    """One matcher's searches in one condition. A photo that could not be searched is a miss."""

    hits: Booleans  # its own person came first, and was raised
    found: Share | None
    false_alarms: Share | None


@dataclass(frozen=True, eq=False)
class HeldOutRow:
    condition: Condition
    new: HeldOutSearches
    in_use: HeldOutSearches

    @property
    def finds_fewer(self) -> bool:
        """By more than chance would give: two deviations, in McNemar's test."""
        lost = int(np.sum(self.in_use.hits & ~self.new.hits))
        gained = int(np.sum(self.new.hits & ~self.in_use.hits))
        return bool(lost - gained > 2 * np.sqrt(lost + gained))

    @property
    def too_many_alarms(self) -> bool:
        return bool(self.new.false_alarms and self.new.false_alarms.low > RATE)


def outcomes(
    matcher: Matcher, faces: LabelledFaces, gallery: Templates, condition: Condition
) -> Workflow[HeldOutSearches]:
    """`gallery` begins with the references of `faces`, and other people may follow."""
    known, strangers = (
        faces.probes(condition, MOST_PROBES),
        faces.every_photo(condition, MOST_PROBES),
    )
    firsts = yield from _first_candidates(matcher, known, gallery, enrolled=True)
    alarms = (yield from _first_candidates(matcher, strangers, gallery, enrolled=False)) >= 0
    hits = np.append(firsts == known.people, np.zeros(len(known.failed), bool))
    found = _share(hits, np.append(known.people, known.failed))
    return HeldOutSearches(hits, found, _share(alarms, strangers.people))


def _first_candidates(
    matcher: Matcher, probes: Probes, gallery: Templates, enrolled: bool
) -> Workflow[Integers]:
    """Each search's first person if it raises them, or else any that it raises, or else -1."""
    firsts = []
    for start in range(0, len(probes.samples), AT_ONCE):
        yield Progress("Searching for the people held out", start, len(probes.samples))
        block: Sequence[Sample] = probes.samples[start : start + AT_ONCE]
        for sample, own, scores in zip(block, probes.people[start:], matcher.score(block, gallery)):
            if not enrolled:
                scores[own] = -np.inf
            probe, owners = ProbeSet.of(matcher, [sample]), np.arange(len(scores))
            rows, verdict = judge_scores(probe, scores, gallery, owners, RATE)
            raised = rows[:1][verdict.above[:1]] if enrolled else rows[verdict.above]
            firsts.append(int(raised[0]) if len(raised) else -1)
    return np.array(firsts, int)


def _share(events: Booleans, people: Integers) -> Share | None:
    return share_of(events.tolist(), people.astype(str).tolist())
