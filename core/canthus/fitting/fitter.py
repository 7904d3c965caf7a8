"""From described photos to a whole matcher, and to its figures on the people held out."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from canthus.engine import Engine
from canthus.fitting import weighing
from canthus.fitting.held_out import HeldOutRow, outcomes
from canthus.fitting.labelled_faces import LabelledFaces
from canthus.fitting.plan import FitPlan
from canthus.fitting.ratios import fit_ratios
from canthus.fitting.result import FitResult
from canthus.fitting.thresholds import with_thresholds
from canthus.matchers import traits
from canthus.matchers.describer import Describer
from canthus.matchers.error_rates import ErrorRates
from canthus.matchers.families import FAMILIES
from canthus.matchers.fusion import Fusion
from canthus.matchers.matcher import Matcher
from canthus.matchers.matcher_store import choose, shipped_matcher, shipped_matchers
from canthus.matchers.sample import FITTED_CONDITIONS
from canthus.matchers.scorers import Cosine
from canthus.progress import Workflow
from canthus.ratios.calibration import Calibration

LENDER = "fused:sface"  # the shipped matcher that has a public network beside the project's own
LENDERS_SHARE = 0.5  # of the weight, which is about what SFace has there
LEAST_TO_QUOTE = 100  # people held out, for reports to quote the error rates


def fit_matcher(
    engine: Engine,
    plan: FitPlan,
    tuning: LabelledFaces,
    held_out: LabelledFaces,
    trained: Mapping[str, Describer],
) -> Workflow[FitResult]:
    """`trained` holds the Spartans that the plan's recipe gave, if it has one."""
    base = choose(plan.family, shipped_matchers(), engine.named_kinds)
    networks = [] if plan.alone else engine.laboratory_networks
    added = {name: engine.named_kinds[name] for name in networks}
    added |= {name: describer.kind for name, describer in trained.items()}
    scorer, weights = base.scorer, {}
    if isinstance(scorer, Fusion):
        if added:
            scorer = yield from weighing.extended(scorer, added, bool(trained), tuning)
        weights = weighing.shares(scorer, "clean")
    else:
        kinds = added | {traits.NAME: engine.named_kinds[traits.NAME]}
        scorer = Cosine(((plan.describer_name,) * 2,), kinds)
    title = f"{FAMILIES[plan.family].title}, {plan.name.strip()}"
    matcher = Matcher(plan.matcher_name, plan.family, title, scorer, describers=trained)
    share = min(1.0, sum(weights[name] for name in networks) / LENDERS_SHARE)
    lender = shipped_matcher(LENDER) if share else base
    matcher = yield from with_thresholds(matcher, base, lender, share, tuning)
    if fits := (yield from fit_ratios(matcher, tuning)):
        naming = plan.name.strip(), " ".join(plan.population.split())
        matcher = replace(matcher, calibration=Calibration(*naming, "", fits))

    in_use, rows = engine.matcher(plan.family), []
    gallery = {
        kind: np.vstack([own, tuning.templates[kind]]) for kind, own in held_out.templates.items()
    }
    for condition in FITTED_CONDITIONS:
        new = yield from outcomes(matcher, held_out, gallery, condition)
        old = yield from outcomes(in_use, held_out, gallery, condition)
        rows.append(HeldOutRow(condition, new, old))
    enrolled = len(held_out.references) + len(tuning.references)
    matcher = replace(matcher, error_rates=_error_rates(plan, held_out, rows[0], enrolled))
    return FitResult(matcher, in_use, tuple(rows), len(held_out.references), enrolled, weights)


def _error_rates(
    plan: FitPlan, held_out: LabelledFaces, row: HeldOutRow, enrolled: int
) -> dict[str, ErrorRates]:
    """Reports quote them for clean probes, and only if nearly all of these photos were such."""
    found, alarms, probes = row.new.found, row.new.false_alarms, held_out.probes("clean").samples
    clean = np.mean([each.conditions == "clean" for each in probes]) >= 0.9
    if not (found and alarms and clean and found.people >= LEAST_TO_QUOTE):
        return {}
    photos = f"{found.people:,} people held out from the fitting of {plan.name.strip()}"
    return {
        "clean": ErrorRates(photos, enrolled, round(alarms.share, 4), round(1 - found.share, 4))
    }
