"""Comparing one face with one other."""

from dataclasses import dataclass

from canthus.arrays import Pixels
from canthus.engine import Engine
from canthus.face.face import Face
from canthus.matchers.matcher import part_scores, pls_matcher
from canthus.matchers.pls import Votes
from canthus.matchers.scoring import observe, score_pairs
from canthus.progress import Progress, Workflow
from canthus.workflows.correlate import psr


@dataclass(frozen=True)
class Comparison:
    score: float
    psr: float  # of the reference's filter on the probe
    parts: dict[str, float]
    votes: Votes | None


def compare(
    engine: Engine,
    probe: tuple[Pixels, Face],
    reference: tuple[Pixels, Face],
    matcher: str = "fused",
) -> Workflow[Comparison]:
    yield Progress("Describing the faces")
    one, other = observe(engine, *probe), observe(engine, *reference)
    score = float(score_pairs(engine, matcher, [one], [other])[0])
    pls = pls_matcher(engine.named_kinds)
    yield Progress("Correlating")
    parts = part_scores(one, other.templates, engine.named_kinds)
    return Comparison(
        score, psr(*reference, *probe), parts, pls.votes(one, other.templates) if pls else None
    )
