"""The trained stages from a feature to a template, and their file."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from canthus.arrays import Floats, Integers
from canthus.errors import loading
from canthus.matchers.spartans.kcfa import KernelFilters, fourier, pool
from canthus.matchers.spartans.projection import Projection, unit
from canthus.matchers.spartans.recipe import Recipe

LEAST_SHOWN = 0.25  # the share of the feature below which a photo says nothing of the eyes
_PROJECTIONS = ("subspace", "compaction", "metric")


@dataclass(frozen=True, eq=False)
class Model:
    """The stages in their order. Those that the recipe leaves out are None or empty."""

    recipe: Recipe
    kept: Integers  # the features in use
    mean: Floats  # each kept feature's, over the generic people
    subspace: Projection | None = None
    filters: tuple[KernelFilters, ...] = ()
    compaction: Projection | None = None  # to the principal axes of the responses
    metric: Projection | None = None

    def can_describe(self, feature: Floats) -> bool:
        """Whether the photo behind a (2, D) `feature` shows enough of the eyes."""
        return bool(feature[1, self.kept].mean() >= LEAST_SHOWN)

    def centred(self, features: Floats) -> Floats:
        """(n, 2, D) -> (n, kept). What a photo does not show counts as the average face's."""
        values, shown = features.take(self.kept, axis=2).swapaxes(0, 1)
        centred: Floats = (values - self.mean) * shown
        return centred

    def spectra(self, centred: Floats) -> Floats:
        """What the filters see: the centred features on their principal axes, or on Fourier's."""
        if self.subspace:
            return self.subspace(centred)
        return fourier(centred) if self.recipe.filters else centred

    def responses(self, centred: Floats) -> Floats:
        """The filters' outputs, pooled if there are two kinds."""
        rows = self.spectra(centred)
        if self.filters and self.recipe.filters:
            responses = [filters(rows) for filters in self.filters]
            rows = pool(responses, self.recipe.filters) if responses[1:] else responses[0]
        return rows

    def templates(self, features: Floats) -> Floats:
        """(n, 2, D) from `extract` -> (n, size), unit vectors."""
        rows = self.responses(self.centred(features))
        for stage in (self.compaction, self.metric):
            rows = stage(rows) if stage else rows
        return unit(rows)

    @cached_property
    def size(self) -> int:
        """A template's length, which is less than the recipe's if few photos trained the model."""
        last = self.metric or self.compaction
        return len(last.scales) if last else self.responses(self.mean[None]).shape[1]

    def arrays(self) -> dict[str, NDArray[Any]]:
        """The whole model, with the weights rounded to bytes and the recipe as JSON text."""
        arrays: dict[str, NDArray[Any]] = {
            "recipe": np.array(json.dumps(asdict(self.recipe))),
            "kept": self.kept.astype(np.int32),
            "mean": self.mean,
        }
        projections = {name: getattr(self, name) for name in _PROJECTIONS}
        for index, filters in enumerate(self.filters):
            arrays[f"gain{index}"] = filters.gain
            projections[f"support{index}"] = filters.support
            projections[f"coefficients{index}"] = filters.coefficients
        for name, stage in projections.items():
            if stage:
                arrays |= {f"{name}.{key}": part for key, part in vars(stage.quantized()).items()}
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> "Model":
        """The inverse of `arrays`. Other keys are ignored."""

        def read(name: str) -> Projection:
            return Projection(*(arrays[f"{name}.{key}"] for key in ("centre", "weights", "scales")))

        filters = tuple(
            KernelFilters(arrays[f"gain{i}"], read(f"support{i}"), read(f"coefficients{i}"))
            for i in range(2)
            if f"gain{i}" in arrays
        )
        stages = {name: read(name) for name in _PROJECTIONS if f"{name}.weights" in arrays}
        recipe = Recipe.from_dict(json.loads(str(arrays["recipe"])))
        return cls(recipe, arrays["kept"], arrays["mean"], filters=filters, **stages)

    def save(self, path: Path) -> None:
        np.savez_compressed(path, allow_pickle=False, **self.arrays())

    @classmethod
    def load(cls, path: Path) -> "Model":
        with loading(path), np.load(path) as file:
            return cls.from_arrays(file)
