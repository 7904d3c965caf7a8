"""The trained stages from a feature to a template, and their file."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from canthus.arrays import Floats, Integers
from canthus.errors import loading
from canthus.matchers.spartans.kcfa import KernelFilters, fourier, pool
from canthus.matchers.spartans.projection import Projection, unit
from canthus.matchers.spartans.recipe import Recipe

_PROJECTIONS = ("subspace", "compaction", "metric")


@dataclass(frozen=True, eq=False)
class Model:
    """The stages in their order. Those that the recipe leaves out are None or empty."""

    recipe: Recipe
    kept: Integers  # the features in use
    mean: Floats  # theirs
    subspace: Projection | None = None
    filters: tuple[KernelFilters, ...] = ()
    compaction: Projection | None = None
    metric: Projection | None = None

    def centred(self, features: Floats) -> Floats:
        """(n, 2, D) -> (n, kept). What a photo does not show counts as the average face's."""
        values, shown = features.take(self.kept, axis=2).swapaxes(0, 1)
        centred: Floats = (values - self.mean) * shown
        return centred

    def spectra(self, features: Floats) -> Floats:
        """What the filters see: the feature on its principal axes, or else on Fourier's."""
        centred = self.centred(features)
        if self.subspace:
            return self.subspace(centred)
        return fourier(centred) if self.recipe.filters else centred

    def responses(self, features: Floats) -> Floats:
        rows = self.spectra(features)
        if self.filters and self.recipe.filters:
            responses = [filters(rows) for filters in self.filters]
            rows = pool(responses, self.recipe.filters) if responses[1:] else responses[0]
        return rows

    def templates(self, features: Floats) -> Floats:
        """(n, 2, D) from `extract` -> (n, size), unit vectors."""
        rows = self.responses(features)
        for stage in (self.compaction, self.metric):
            rows = stage(rows) if stage else rows
        return unit(rows)

    def save(self, path: Path) -> None:
        """As NumPy's .npz, with the weights rounded to bytes."""
        arrays: dict[str, Any] = {"kept": self.kept.astype(np.int32), "mean": self.mean}
        projections = {name: getattr(self, name) for name in _PROJECTIONS}
        for index, filters in enumerate(self.filters):
            arrays[f"gain{index}"] = filters.gain
            projections[f"support{index}"] = filters.support
            projections[f"coefficients{index}"] = filters.coefficients
        for name, stage in projections.items():
            if stage:
                arrays |= {f"{name}.{key}": part for key, part in asdict(stage.quantized()).items()}
        np.savez(path, recipe=json.dumps(asdict(self.recipe)), **arrays)

    @classmethod
    def load(cls, path: Path) -> "Model":
        with loading(path), np.load(path) as file:

            def read(name: str) -> Projection:
                return Projection(
                    *(file[f"{name}.{key}"] for key in ("centre", "weights", "scales"))
                )

            filters = tuple(
                KernelFilters(file[f"gain{i}"], read(f"support{i}"), read(f"coefficients{i}"))
                for i in range(2)
                if f"gain{i}" in file
            )
            stages = {name: read(name) for name in _PROJECTIONS if f"{name}.weights" in file}
            recipe = Recipe.from_dict(json.loads(str(file["recipe"])))
            return cls(recipe, file["kept"], file["mean"], filters=filters, **stages)
