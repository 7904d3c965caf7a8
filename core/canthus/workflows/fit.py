"""Fitting a matcher to a laboratory's labelled photos."""

from dataclasses import replace
from pathlib import Path

from canthus.engine import Engine
from canthus.errors import InputError
from canthus.evaluation.failure import Failure
from canthus.fitting.division import divide
from canthus.fitting.fitter import fit_matcher
from canthus.fitting.plan import FitPlan
from canthus.fitting.result import FitResult
from canthus.matchers.describer import Describer
from canthus.matchers.matcher_store import require_new_name
from canthus.matchers.spartans.describer import Spartans
from canthus.matchers.spartans.labelled import train_spartans
from canthus.matchers.spartans.recipe import RECIPES
from canthus.matchers.spartans.recipe_file import read_recipe
from canthus.media.entries import list_entries
from canthus.media.preparation import Preparation
from canthus.progress import Progress, Workflow
from canthus.workflows.fit_photos import FitPhotos

__all__ = ["FitPlan", "FitResult", "fit"]

LEAST_IN_A_PART = 5  # people who can be found, once the photos have been read


def fit(engine: Engine, plan: FitPlan) -> Workflow[FitResult]:
    """Every descriptor that the laboratory has added joins `fused`. Nothing is adopted or saved."""
    require_new_name(engine.models, plan.matcher_name)
    Preparation(aspect=plan.aspect)  # which refuses one that is out of range
    recipe = plan.recipe and (RECIPES.get(str(plan.recipe)) or read_recipe(plan.recipe))
    yield Progress("Listing the photos")
    entries = list_entries([Path(plan.photos)])
    listed = [each for each in entries if each.has_photo and not each.problem]
    refused = [Failure(each.path, "left_out", each.problem) for each in entries if each.problem]
    if refused and not listed:
        raise InputError(refused[0].message)
    division, photos = divide(listed, trains=bool(recipe)), FitPhotos(engine, plan)
    trained: dict[str, Describer] = {}
    if recipe:
        model = yield from train_spartans(recipe, *(yield from photos.faces(division.training)))
        trained[plan.describer_name] = Spartans.of(plan.describer_name, model)
    tuning = yield from photos.described("Reading the photos to fit on", division.tuning, trained)
    held_out = yield from photos.described("Reading those held out", division.held_out, trained)
    failures = (*refused, *photos.failures)
    if min(tuning.findable, held_out.findable) < LEAST_IN_A_PART:
        raise InputError(
            f"Too few people have two usable, different photos: {tuning.findable:,} of the"
            f" {len(division.tuning):,} to fit on, and {held_out.findable:,} of the"
            f" {len(division.held_out):,} held out. Each part needs {LEAST_IN_A_PART}."
            + "".join(f" For example, {x.file}: {x.message}" for x in failures[:1])
        )
    result = yield from fit_matcher(engine, plan, tuning, held_out, trained)
    remarks = [f"Files that were not used: {len(failures):,}."] * bool(failures)
    remarks += [*division.remarks, *engine.problems]
    return replace(result, failures=failures, remarks=tuple(remarks))
