"""What a laboratory asks `fit` to make. This module loads at once, for `--help`."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from canthus.errors import InputError
from canthus.ratios.naming import as_word, require_naming

RECIPE_NAMES = ("default", "paper", "literal")


@dataclass(frozen=True)
class FitPlan:
    photos: Path | str  # a folder with a sub-folder for each person, or a manifest
    name: str  # reports print it
    population: str  # who is in the photos. Every ratio is printed with it.
    recipe: Path | str | None = None  # of a Spartans to train: one of RECIPE_NAMES, or a TOML file
    alone: bool = False  # that Spartans becomes the `spartans` matcher, and does not join `fused`
    face: Literal["centre", "largest"] = "centre"  # the labelled one of several
    aspect: float | None = None  # of every photo's pixels, in place of what its file states

    def __post_init__(self) -> None:
        require_naming("matcher", self.name, self.population)
        if not self.word:
            raise InputError("A matcher's name needs a letter or a digit.")
        if self.alone and not self.recipe:
            raise InputError("Only a Spartans that is trained can stand alone. Choose a recipe.")

    @property
    def family(self) -> str:
        return "spartans" if self.alone else "fused"

    @property
    def word(self) -> str:
        """The name as one word, for files and for the command line."""
        return as_word(self.name)

    @property
    def matcher_name(self) -> str:
        return f"{self.family}:{self.word}"

    @property
    def describer_name(self) -> str:
        """That of the Spartans that is trained. Galleries store it, so it is short and plain."""
        return f"spartans_{hashlib.sha256(self.matcher_name.encode()).hexdigest()[:6]}"
