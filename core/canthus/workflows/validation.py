"""What a validation record needs besides the figures: their provenance, and a self-test."""

import platform
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from canthus.casework.records import now
from canthus.casework.versions import versions
from canthus.engine import Engine
from canthus.errors import CanthusError
from canthus.evaluation.provenance import Provenance, digest_of
from canthus.evaluation.results import Evaluation
from canthus.evaluation.search_results import SearchEvaluation
from canthus.progress import Workflow
from canthus.workflows.describe_photos import DescribedPhoto
from canthus.workflows.self_test import Check, self_test


@dataclass(frozen=True, eq=False)
class Validation:
    pairs: Evaluation | None
    searches: SearchEvaluation | None
    provenance: Provenance
    checks: Sequence[Check]
    computer: str


def provenance(
    engine: Engine,
    matchers: Iterable[str],
    photos: Iterable[DescribedPhoto],
    gallery: tuple[int, str] | None = None,
) -> Provenance:
    used = {name: engine.matcher(name) for name in matchers}
    hashes = [each.sha256 for each in photos if each.sha256]
    return Provenance(
        now(),
        versions(engine),
        {name: each.title for name, each in used.items()},
        {name: each.version for name, each in used.items()},
        len(hashes),
        digest_of(hashes) if hashes else "",
        gallery,
    )


def validate(engine: Engine, evaluation: Evaluation | SearchEvaluation) -> Workflow[Validation]:
    """Runs the self-test, which must be of the same models as the figures."""
    made = evaluation.provenance
    assert made
    if made.versions != versions(engine):
        raise CanthusError("The models have changed since these figures were measured. Run again.")
    with TemporaryDirectory(prefix="canthus-") as folder:
        checks = yield from self_test(engine, Path(folder))
    computer = f"{platform.platform()}, Python {platform.python_version()}"
    if isinstance(evaluation, Evaluation):
        return Validation(evaluation, evaluation.search, made, checks, computer)
    return Validation(None, evaluation, made, checks, computer)
