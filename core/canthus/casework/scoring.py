"""A matcher as a case keeps it, so that it scores and judges alike on any machine."""

from collections.abc import Collection, Mapping

import numpy as np

from canthus.arrays import Floats
from canthus.casework.case import Case
from canthus.casework.records import Scoring
from canthus.casework.steps import Attachments
from canthus.face.quality import Condition
from canthus.matchers.families import FAMILIES
from canthus.matchers.fusion import weights_key
from canthus.matchers.matcher import Matcher
from canthus.matchers.matcher_file import Definition

_OWN_TERMS = ("deep", "deep"), ("spartans", "spartans")
_FORMAT_1_TERMS = {
    "fused:deep": _OWN_TERMS,
    "fused:sface": (("sface", "sface"), ("deep", "sface"), *_OWN_TERMS),
}


def keep_matcher(
    matcher: Matcher,
    kinds: Mapping[str, str],
    conditions: Collection[Condition],
    attachments: Attachments,
) -> Scoring:
    """`kinds` are those of the kept templates, and `conditions` those of the probe's faces."""
    kept = matcher.only_for(conditions)
    arrays, definition = attachments.add_arrays(kept.scorer.arrays), Definition.of(kept).json()
    return Scoring(matcher.name, dict(kinds), arrays, matcher.title, attachments.add(definition))


def kept_matcher(case: Case, scoring: Scoring) -> Matcher:
    arrays = case.arrays(scoring.normalization)
    if scoring.definition:
        return Definition.from_json(case.value(scoring.definition)).matcher(arrays)
    return _from_format_1(scoring, arrays)


def _from_format_1(scoring: Scoring, arrays: Mapping[str, Floats]) -> Matcher:
    """Format 1 kept no definition, so the name has to give it. Nor did it keep thresholds."""
    name = scoring.matcher
    family, _, describer = name.partition(":")
    terms = _FORMAT_1_TERMS.get(name, ((describer or family,) * 2,))
    arrays = {key.replace(name, "weights"): values for key, values in arrays.items()}
    if name == "fused:sface":
        arrays[weights_key("turned")] = np.array([1, 0, 0, 0], np.float32)
    scorer = {"fused": "fusion", "pls": "pls"}.get(family, "cosine")
    naming = name, family, FAMILIES[family].title
    return Definition(*naming, scorer, terms, dict(scoring.kinds)).matcher(arrays)
