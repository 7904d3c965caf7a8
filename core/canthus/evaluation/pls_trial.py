"""The `pls` matcher put through a protocol in one of its paper's experiments."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from canthus.arrays import Floats
from canthus.evaluation import pls_settings
from canthus.evaluation.pls_plan import PLS, PlsPlan
from canthus.evaluation.protocol import Protocol
from canthus.evaluation.results import MatcherResult
from canthus.evaluation.trial import Trial
from canthus.matchers.matcher import Matcher
from canthus.matchers.pls import Ensemble, Training
from canthus.matchers.sample import Sample, Templates
from canthus.matchers.scorers import Pls
from canthus.progress import Progress, Workflow

LabelledSamples: TypeAlias = tuple[Protocol, Sequence[Sample | None]]


class VoteShare(Pls):
    """The paper's score, which has only as many steps as the ensemble has models."""

    def score(self, probes: Sequence[Sample], references: Templates) -> Floats:
        rows = references[self.kinds[0]]
        return np.array([self.ensemble.vote_share(probe, rows) for probe in self._rows(probes)])


def run_pls(
    plan: PlsPlan, matcher: Matcher, tested: LabelledSamples, training: LabelledSamples | None
) -> Workflow[MatcherResult]:
    """`training` holds the photos of `plan.training`, where the setting has them."""
    protocol, kind = tested[0], matcher.kinds[0]
    make = VoteShare if plan.votes else Pls
    scorer = make(matcher.scorer.terms, matcher.named_kinds, matcher.scorer.arrays)
    if plan.setting is None:
        return (yield from Trial(PLS, replace(matcher, scorer=scorer), *tested).run())
    source, samples = training or tested
    templates = _templates(samples, kind)

    def ensemble(fold: int | None) -> Ensemble:
        if plan.setting == "cross":
            return pls_settings.train_on(source, templates, Training())
        if plan.setting == "dev-eval":
            return pls_settings.dev_eval(source, templates, Training(), protocol, fold)
        assert fold is not None
        if plan.setting == "one-f-m":
            return pls_settings.one_fold_a_model(protocol, templates, Training().components, fold)
        return pls_settings.random_setting(protocol, templates, Training(), fold)

    def trained(fold: int | None) -> Matcher:
        return replace(matcher, scorer=scorer.with_ensemble(ensemble(fold)))

    if protocol.refit and plan.setting != "cross":
        return (yield from Trial(PLS, matcher, *tested).run_by_fold(trained))
    yield Progress("Training PLS")
    result = yield from Trial(PLS, trained(None), *tested).run_unchanged()
    return replace(result, refitted=True)


def _templates(samples: Sequence[Sample | None], kind: str) -> Floats:
    """(photos, size), with a row of NaN for each photo that failed."""
    failed = np.full_like(next(filter(None, samples)).templates[kind], np.nan)
    return np.array([sample.templates[kind] if sample else failed for sample in samples])
