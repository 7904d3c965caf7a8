"""A matcher as a case keeps it: with its own arrays, so that it scores alike on any machine."""

from collections.abc import Mapping

from canthus.arrays import Floats
from canthus.casework.records import Scoring
from canthus.casework.steps import Attachments
from canthus.face.quality import Condition
from canthus.matchers.fusion import RECIPES, Fusion, fitted_as, term_key
from canthus.matchers.matcher import Cosine, Matcher, Pls, build_matcher
from canthus.matchers.pls import Ensemble


def keep_matcher(
    name: str, kinds: Mapping[str, str], condition: Condition, attachments: Attachments
) -> Scoring:
    """`name` is the matcher's, as `fused:sface`; `condition` is the probe's."""
    matcher = build_matcher(name.partition(":")[0], kinds)
    arrays: Mapping[str, Floats] = {}
    if isinstance(matcher, Fusion):
        terms = (term_key(term, condition) for term in RECIPES[matcher.name])
        used = (f"{matcher.name} {fitted_as(condition)}", *terms)
        arrays = {key: values for key, values in matcher.arrays.items() if key.startswith(used)}
    elif isinstance(matcher, Pls):
        arrays = {"weights": matcher.ensemble.weights, "offsets": matcher.ensemble.offsets}
    return Scoring(matcher.name, dict(kinds), attachments.add_arrays(arrays))


def kept_matcher(scoring: Scoring, arrays: Mapping[str, Floats]) -> Matcher:
    family, _, model = scoring.matcher.partition(":")
    if family == "fused":
        return Fusion(scoring.matcher, scoring.kinds, arrays)
    kind = scoring.kinds[model or family]
    if family == "pls":
        return Pls(scoring.matcher, kind, Ensemble(**arrays))
    return Cosine(scoring.matcher, kind)
