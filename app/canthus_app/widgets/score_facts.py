"""A pair's scores, as a panel lists them."""

from canthus.matchers.families import FAMILIES
from canthus.workflows.compare import ComparisonResult
from canthus.workflows.search import Candidate
from canthus_app.wording import signed

_PARTS = {each.on_demand or name: each.title for name, each in FAMILIES.items()} | {
    "sface": "SFace"
}


def score_facts(pair: Candidate | ComparisonResult) -> list[tuple[str, str]]:
    facts = [("Score", signed(pair.score, 3))]
    facts += [(_PARTS.get(name, name), signed(part, 3)) for name, part in pair.parts.items()]
    if votes := pair.votes:
        facts.append(("PLS votes", f"{votes.same} of {votes.models}"))
    return facts
