"""`fused`: the matchers combined."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from canthus.arrays import Floats
from canthus.matchers.sample import Sample, Templates, stack


@dataclass(frozen=True)
class Fusion:
    name: str
    kinds: tuple[str, ...]

    @classmethod
    def shipped(cls, kinds: Mapping[str, str]) -> "Fusion":
        used = [name for name in kinds if name != "spartans"] or list(kinds)
        return cls(f"fused:{'+'.join(used)}", tuple(kinds[name] for name in used))

    def queries(self, probe: Sample) -> Templates:
        return {kind: probe.templates[kind] for kind in self.kinds}

    def score(self, probes: Sequence[Sample], references: Templates) -> Floats:
        own = stack(probes, self.kinds)
        return np.asarray(np.mean([own[kind] @ references[kind].T for kind in self.kinds], axis=0))
