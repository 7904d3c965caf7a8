"""Measure matchers on labelled photos: a folder of people, or a pair list."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from canthus.engine import Engine
from canthus.errors import InputError
from canthus.evaluation.calibrating import calibrate_conditions
from canthus.evaluation.failure import Failure
from canthus.evaluation.pair_list import read_pair_list
from canthus.evaluation.plan import EvaluationPlan
from canthus.evaluation.pls_plan import PLS
from canthus.evaluation.pls_trial import run_pls
from canthus.evaluation.protocol import Protocol, labelled_protocol
from canthus.evaluation.references import ReferenceRule
from canthus.evaluation.results import Evaluation, MatcherResult
from canthus.evaluation.trial import PAIR_BLOCK, Trial
from canthus.evaluation.wording import title
from canthus.matchers.calibration_store import read_calibrations
from canthus.matchers.pairs import why_no_ratio
from canthus.matchers.sample import Sample
from canthus.media.entries import list_entries
from canthus.media.entry import Entry
from canthus.media.photo import IMAGE_SUFFIXES
from canthus.media.preparation import Preparation
from canthus.progress import Progress, Workflow
from canthus.ratios.conditions import pair_conditions
from canthus.workflows.describe_photos import DescribedPhoto, describe_photos
from canthus.workflows.evaluate_folder_search import search_folder
from canthus.workflows.validation import provenance

DescribedProtocol = tuple[Protocol, list[DescribedPhoto], list[Failure]]


def evaluate(engine: Engine, plan: EvaluationPlan) -> Workflow[Evaluation]:
    """Each photo is read and described once, whatever the number of matchers."""
    yield Progress("Listing the photos")
    matchers = {name: engine.matcher(name) for name in plan.matchers}
    rule = ReferenceRule(plan.source, plan.reference)
    if plan.pls.needs_folds and (_is_folder(plan) or not _read_list(plan).refit):
        raise InputError(
            f"This PLS setting trains on the other folds, and {plan.source.name} has no folds that "
            "share no people. Use a pair list like LFW's pairs.txt, or the Dev-Eval setting."
        )
    training = yield from _read_pls_training(engine, plan)
    protocol, descriptions, failures = yield from _read(engine, plan, rule)
    if training and plan.pls.setting == "cross":
        _require_other_photos(training[1], descriptions)
    samples = [each.sample for each in descriptions]
    conditions = yield from _pair_conditions(protocol, samples)
    store, results = read_calibrations(engine.models), []
    for name, matcher in matchers.items():
        trial = Trial(name, matcher, protocol, samples)
        if varied := name == PLS and bool(plan.pls):
            trains_on = (training[0], [each.sample for each in training[1]]) if training else None
            result = yield from run_pls(plan.pls, matcher, (protocol, samples), trains_on)
        else:
            result = yield from trial.run()
        # A calibration can be adopted, so it is always of the scores that comparisons give.
        scores = (
            (yield from trial.unchanged_scores()) if varied or result.refitted else result.scores
        )
        calibrated = yield from calibrate_conditions(
            matcher.version, protocol, scores, conditions, store.for_matcher(matcher)
        )
        results.append(replace(result, calibrated=calibrated))
    versions = {name: " ".join([each.name, *each.kinds]) for name, each in matchers.items()}
    models = f"Models: {'; '.join(each.title for each in matchers.values())}."
    remarks = (models, *engine.problems, *store.problems, *_remarks(plan, descriptions, results))
    if training:
        failures += [each for each in training[2] if each not in failures]
    search = None
    if _is_folder(plan):
        search = yield from search_folder(plan.searches, matchers, protocol, descriptions, rule)
    made = provenance(engine, plan.matchers, descriptions)
    return Evaluation(
        plan, protocol, tuple(results), tuple(failures), versions, remarks, search, made
    )


def _is_folder(plan: EvaluationPlan) -> bool:
    return os.path.isdir(plan.source)  # noqa: PTH112 (Path.is_dir raises for a long name)


def _read(engine: Engine, plan: EvaluationPlan, rule: ReferenceRule) -> Workflow[DescribedProtocol]:
    """The source's pairs, its photos' descriptions, and the files that failed or were left out."""
    if _is_folder(plan):
        protocol, descriptions, left_out = yield from _describe_folder(engine, plan, rule)
    else:
        protocol, left_out = _read_list(plan), []
        descriptions = yield from _describe(engine, protocol.photos, plan)
    failed = (each.failure(file) for file, each in zip(protocol.photos, descriptions))
    failures = list(filter(None, failed))
    if len(failures) == len(descriptions):
        raise InputError(
            f"None of the {len(failures):,} photos could be compared. "
            f"The first is {failures[0].file}: {failures[0].message}"
        )
    return protocol, descriptions, failures + left_out


def _read_list(plan: EvaluationPlan) -> Protocol:
    if plan.source.suffix.lower() in IMAGE_SUFFIXES:
        raise InputError(f"{plan.source.name} is one photo. Choose a folder or a pair list.")
    if plan.reference:
        raise InputError(
            "Reference photos can be chosen in a folder of people, not in a pair list."
        )
    return read_pair_list(plan.source, plan.photos)


def _read_pls_training(engine: Engine, plan: EvaluationPlan) -> Workflow[DescribedProtocol | None]:
    """The photos that PLS's Dev-Eval or Cross setting trains on."""
    if not plan.pls.training:
        return None
    if not _is_folder(plan):
        _read_list(plan)  # a faulty list is refused before the long part
    other = replace(plan, source=plan.pls.training, photos=None, reference="")
    if plan.pls.setting == "dev-eval" and not _is_folder(other):  # both lists are of one set
        other = replace(other, photos=plan.photos)
    return (yield from _read(engine, other, ReferenceRule(other.source, "")))


def _require_other_photos(
    training: Sequence[DescribedPhoto], tested: Sequence[DescribedPhoto]
) -> None:
    if shared := ({each.sha256 for each in training} & {each.sha256 for each in tested}) - {""}:
        raise InputError(
            f"PLS's Cross setting trains on another set, but {len(shared):,} of its photos are "
            "also tested. Choose Dev-Eval, which leaves out the people under test."
        )


def _describe_folder(
    engine: Engine, plan: EvaluationPlan, rule: ReferenceRule
) -> Workflow[DescribedProtocol]:
    """Labels are as `enroll` takes them. Pairs are drawn once it is known which files count."""
    if plan.photos:
        raise InputError(f"{plan.source} holds its own photos. A photo folder goes with a list.")
    entries = list_entries([plan.source])
    left_out = [Failure(each.path, "left_out", each.problem) for each in entries if each.problem]
    entries = rule.first([each for each in entries if not each.problem])
    # A folder that cannot give pairs is refused before the long part.
    _pair_up([each for each in entries if each.path.suffix.lower() in ("", *IMAGE_SUFFIXES)])
    descriptions = yield from _describe(engine, [each.path for each in entries], plan)
    kept: list[Entry] = []
    originals: dict[str, dict[str, Path]] = defaultdict(dict)
    for entry, described in zip(entries, descriptions):
        if failure := described.left_out(entry.path, originals[entry.subject]):
            left_out.append(failure)
        else:
            kept.append(entry)
    kept, unreferenced = rule.split(kept)
    protocol = rule.applied(_pair_up(kept))
    by_file = {entry.path: described for entry, described in zip(entries, descriptions)}
    return protocol, [by_file[file] for file in protocol.photos], left_out + unreferenced


def _describe(
    engine: Engine, files: Sequence[Path], plan: EvaluationPlan
) -> Workflow[list[DescribedPhoto]]:
    return describe_photos(engine, files, plan.face, Preparation(aspect=plan.aspect), plan.matchers)


def _pair_up(entries: Sequence[Entry]) -> Protocol:
    return labelled_protocol([each.path for each in entries], [each.subject for each in entries])


def _pair_conditions(protocol: Protocol, samples: Sequence[Sample | None]) -> Workflow[list[str]]:
    """Empty for the pairs that a comparison gives no ratio."""
    found = [""] * len(protocol.pairs)
    sides = ((row, samples[a], samples[b]) for row, (a, b) in enumerate(protocol.pairs.tolist()))
    pairs = [(row, one, other) for row, one, other in sides if one and other]
    for start in range(0, len(pairs), PAIR_BLOCK):
        yield Progress("Sorting the pairs", start, len(pairs))
        rows, a, b = zip(*pairs[start : start + PAIR_BLOCK])
        for row, one, other, why in zip(rows, a, b, why_no_ratio(a, b)):
            found[row] = "" if why else pair_conditions(one.conditions, other.conditions)
    return found


def _remarks(
    plan: EvaluationPlan, descriptions: Sequence[DescribedPhoto], results: Sequence[MatcherResult]
) -> Iterable[str]:
    if plan.aspect:
        yield f"Every photo was read with a pixel aspect of {plan.aspect:g}."
    if failed := sum(each.sample is None for each in descriptions):
        pairs = np.isnan(results[0].scores).sum()
        yield f"Failed photos: {failed:,}. Their {pairs:,} pairs count as errors, in AUC too."
    if crowded := sum(each.faces > 1 for each in descriptions):
        which = "central" if plan.face == "centre" else "largest"
        yield f"Photos with several faces, where the {which} one was used: {crowded:,}."
    usual = (result for result in results if not (result.matcher == PLS and plan.pls.setting))
    if refitted := [title(result.matcher) for result in usual if result.refitted]:
        yield f"Refitted on each fold's training pairs: {', '.join(refitted)}."
    yield from plan.pls.remarks()
