"""Measure the search within a folder of people, as if each person's reference were enrolled."""

from collections.abc import Mapping, Sequence

import numpy as np

from canthus.arrays import Floats
from canthus.evaluation.plan import SearchPlan
from canthus.evaluation.protocol import Protocol
from canthus.evaluation.references import ReferenceRule
from canthus.evaluation.search_results import SearchEvaluation
from canthus.evaluation.searches import LabelledPhoto, Lead, Sampling, TrialProbe, TrialSearch
from canthus.matchers.matcher import Matcher
from canthus.matchers.probe_set import ProbeSet
from canthus.matchers.sample import Sample, stack
from canthus.matchers.verdict import judge_scores
from canthus.progress import Progress, Workflow
from canthus.workflows.describe_photos import DescribedPhoto
from canthus.workflows.search import SearchSettings


class _References:
    """The references that have a face, one for each person."""

    def __init__(self, pictures: Sequence[LabelledPhoto], samples: Sequence[Sample]) -> None:
        self.pictures = pictures
        self.templates = stack(samples, samples[0].templates)
        self.people = np.array([picture.person for picture in pictures])

    def listed(self, matcher: Matcher, probe: Sample, scores: Floats, rate: float) -> list[Lead]:
        if not np.isfinite(scores).any():
            return []
        owners, top = np.arange(len(scores)), SearchSettings.top
        places, verdict = judge_scores(
            ProbeSet.of(matcher, [probe]), scores, self.templates, owners, rate
        )
        rates = [None if np.isnan(each) else each for each in verdict.stranger_rates.tolist()]
        return [
            Lead(self.pictures[place], float(scores[place]), raised, reached)
            for place, raised, reached in zip(places[:top].tolist(), verdict.above.tolist(), rates)
        ]


def search_folder(
    plan: SearchPlan,
    matchers: Mapping[str, Matcher],
    protocol: Protocol,
    descriptions: Sequence[DescribedPhoto],
    rule: ReferenceRule,
) -> Workflow[SearchEvaluation | None]:
    """Every photo is searched with its person left out, and all but the reference with them in."""
    pictures = [
        LabelledPhoto(who, who, str(file)) for who, file in zip(protocol.people, protocol.photos)
    ]
    firsts = protocol.references.tolist()
    held = {photo: sample for photo in firsts if (sample := descriptions[photo].sample)}
    if len(held) < 2:
        return None
    references = _References([pictures[photo] for photo in held], list(held.values()))
    findable = set(protocol.person[protocol.probes].tolist())
    sampling = Sampling(range(len(firsts)), findable, plan.sample)
    searches: dict[str, list[TrialSearch]] = {name: [] for name in matchers}
    copied = 0
    for done, person in enumerate(sampling.people):
        yield Progress("Searching", done, len(sampling.people))
        own = np.flatnonzero(protocol.person == person)
        mate = references.people == pictures[own[0]].person
        for photo in own[sampling.photos(len(own))].tolist():
            seen, first = descriptions[photo], descriptions[firsts[person]]
            kinds = [False] * (person in sampling.as_strangers)
            if person in sampling.as_enrolled and seen is not first:
                copied += (
                    copy := bool(seen.sample and first.sample and seen.sample.copies(first.sample))
                )
                kinds += [True] * (not copy)
            probe, sample = TrialProbe(pictures[photo], seen.search_condition), seen.searchable
            for name, matcher in matchers.items():
                if not sample:
                    searches[name] += [TrialSearch(probe, enrolled) for enrolled in kinds]
                    continue
                scores = matcher.score([sample], references.templates)[0]
                for enrolled in kinds:
                    among = scores if enrolled else np.where(mate, -np.inf, scores)
                    rows = references.listed(matcher, sample, among, plan.false_alarm_rate)
                    searches[name].append(TrialSearch.judged(probe, enrolled, rows))
    remarks = [rule.remark(protocol), *sampling.remarks()]
    if copied:
        remarks.append(f"Copies of that photo, which do not count towards found: {copied:,}.")
    name = plan.probes.name if plan.probes else ""
    return SearchEvaluation(plan, name, len(held), len(held), searches, remarks=tuple(remarks))
