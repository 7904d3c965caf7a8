"""A matcher: all that turns templates into scores, and scores into thresholds and ratios."""

import hashlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from canthus.arrays import Booleans, Floats
from canthus.face.quality import Condition
from canthus.matchers import traits
from canthus.matchers.allowance import allowance
from canthus.matchers.describer import Describer
from canthus.matchers.error_rates import ErrorRates
from canthus.matchers.sample import Sample, Templates, fitted_as
from canthus.matchers.scorers import Cosine
from canthus.matchers.threshold import StrangerScores
from canthus.matchers.traits import Traits
from canthus.ratios.calibration import Calibration


@dataclass(frozen=True, eq=False)
class Matcher:
    """It holds for its own kinds of template alone. `matcher_file` saves and loads it."""

    name: str  # as `fused:sface`. Cases and calibrations record it.
    family: str  # the choice that it stands for, from `families.FAMILIES`
    title: str  # as "Fused, with SFace"
    scorer: Cosine
    # Weights of `allowance.terms`, in the scores' units. Those terms read the faces' traits, whose
    # kind also fixes the cohort that each face was set against.
    allowance: Floats | None = None
    stranger_scores: Mapping[Condition, StrangerScores] = field(default_factory=dict)
    calibration: Calibration | None = None
    error_rates: Mapping[str, ErrorRates] = field(default_factory=dict)  # by `face_conditions`
    describers: Mapping[str, Describer] = field(default_factory=dict)  # those trained for it
    lender: "Matcher | None" = None  # whose thresholds it borrows, where it has none
    adopted: str = ""  # when a laboratory did, in ISO form

    @property
    def named_kinds(self) -> Mapping[str, str]:
        """Its describers' kinds of template, by name."""
        return self.scorer.named_kinds

    @property
    def kinds(self) -> tuple[str, ...]:
        """The references' templates that `score` reads."""
        judged = self.scorer.standardized and traits.NAME in self.named_kinds
        return (*self.scorer.kinds, *([self.named_kinds[traits.NAME]] if judged else []))

    @cached_property
    def version(self) -> str:
        """Its name and kinds, and a digest of all else that its scores depend on."""
        arrays = dict(self.scorer.arrays)
        if self.scorer.standardized and self.allowance is not None:
            arrays["allowance"] = self.allowance
        digest = hashlib.sha256()
        for key in sorted(arrays):
            digest.update(arrays[key].astype("<f4").tobytes())
        trained = [f"{self.family}-{digest.hexdigest()[:12]}"] if arrays else []
        return " ".join([self.name, *self.kinds, *trained])

    def queries(self, probe: Sample) -> Templates:
        """Vectors whose dot products with a reference's templates, summed, rank it roughly."""
        return self.scorer.queries(probe)

    def score(self, probes: Sequence[Sample], references: Templates) -> Floats:
        """(N, M). Higher is more alike. Standardized scores have the allowance taken off."""
        scores = self.scorer.score(probes, references)
        if self.scorer.standardized and self.allowance is not None:
            scores -= allowance(self.allowance, Traits.of_all(probes), Traits.of(references))
        return scores

    def strangers(self, condition: Condition) -> StrangerScores | None:
        """None where it was never measured, as on a descriptor that a laboratory only added."""
        return self.stranger_scores.get(fitted_as(condition))

    def refitted(self, a: Sequence[Sample], b: Sequence[Sample], same: Booleans) -> Self:
        """With whatever it learnt from labelled pairs learnt again, from these alone."""
        return replace(self, scorer=self.scorer.refitted(a, b, same))

    def only_for(self, conditions: Collection[Condition]) -> Self:
        """Just what it takes to score and judge probes in these conditions."""
        bare = replace(self, calibration=None, error_rates={}, describers={}, lender=None)
        return replace(bare, scorer=self.scorer.only_for(conditions))

    def without_traits(self) -> Self:
        """For a gallery that has none. Its photos are then taken to share the probe's."""
        kinds = {name: kind for name, kind in self.named_kinds.items() if name != traits.NAME}
        return replace(self, scorer=replace(self.scorer, named_kinds=kinds))
