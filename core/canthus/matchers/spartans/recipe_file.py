"""A recipe as a TOML file, which names only what differs from a built-in recipe."""

import tomllib
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, get_args

from canthus.errors import InputError
from canthus.matchers.spartans import recipe
from canthus.matchers.spartans.recipe import RECIPES, Recipe
from canthus.matchers.spartans.walsh import LOWEST, Pattern
from canthus.media.files import open_file, read_text

LARGEST_FILE = 100_000  # bytes
MOST_PATTERNS = 12
NONE = "none"  # TOML has no null, so this word leaves a stage out


@dataclass(frozen=True)
class _Allowed:
    """The values that one key may take."""

    words: str
    accepts: Callable[[Any], bool]


def _one_of(*choices: object) -> _Allowed:
    spelt = [f'"{each}"' if isinstance(each, str) else str(each).lower() for each in choices]
    return _Allowed(
        f"{', '.join(spelt[:-1])} or {spelt[-1]}",
        lambda value: type(value) is type(choices[0]) and value in choices,
    )


def _whole(low: int, high: int) -> _Allowed:
    return _Allowed(
        f"a whole number from {low} to {high}",
        lambda value: type(value) is int and low <= value <= high,
    )


def _number(low: float, high: float) -> _Allowed:
    return _Allowed(
        f"a number from {low} to {high}",
        lambda value: type(value) in (int, float) and low <= value <= high,
    )


def _or_none(allowed: _Allowed) -> _Allowed:
    return _Allowed(
        f'{allowed.words}, or "{NONE}"', lambda value: value == NONE or allowed.accepts(value)
    )


def _list_of(allowed: _Allowed, least: int, most: int) -> _Allowed:
    return _Allowed(
        f"a list of {least} to {most} entries, each {allowed.words}",
        lambda value: (
            type(value) is list and least <= len(value) <= most and all(map(allowed.accepts, value))
        ),
    )


_TABLE = _Allowed("a table", lambda value: type(value) is dict)
_RECIPE = {
    "start": _one_of(*RECIPES),
    "features": _TABLE,
    "selected": _or_none(_whole(16, 20_000)),
    "subspace": _or_none(_whole(8, 2000)),
    "filters": _one_of(*get_args(recipe.Filters), NONE),
    "most_filters": _whole(10, 1500),
    "sigma": _number(0.3, 10),
    "noise": _number(0, 1000),
    "ridge": _number(0, 1000),
    "reduced_support": _one_of(True, False),
    "size": _whole(8, 2000),
    "metric": _one_of(*get_args(recipe.Metric)),
}
_FEATURES = {
    "alignment": _one_of(*get_args(recipe.Alignment)),
    "encoding": _one_of(*get_args(recipe.Encoding)),
    "patterns": _list_of(_TABLE, 1, MOST_PATTERNS),
    "mirror": _one_of(True, False),
    "extras": _list_of(_one_of(*get_args(recipe.Extra)), 0, len(get_args(recipe.Extra))),
}
_PATTERN = {
    "size": _one_of(3, 5, 7),
    "pivot": _whole(0, 48),
    "base": _number(1, 10),
    "dilation": _whole(1, 6),
}


def read_recipe(path: Path | str) -> Recipe:
    """The keys are the fields of `Recipe`, and `start` names the recipe that gives the rest."""
    path = Path(path)
    with open_file(path):
        if path.stat().st_size > LARGEST_FILE:
            raise InputError(f"{path.name} is too large to be a recipe.")
    try:
        table = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path.name} is not valid TOML: {error}.") from None
    try:
        return _recipe(table)
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None


def _recipe(table: dict[str, Any]) -> Recipe:
    stages = _checked(table, _RECIPE, "")
    start = RECIPES[stages.pop("start", "default")]
    changes = _checked(stages.pop("features", {}), _FEATURES, "features.")
    if "patterns" in changes:
        tables = (_checked(each, _PATTERN, "features.patterns.") for each in changes["patterns"])
        changes["patterns"] = tuple(Pattern(**each) for each in tables)
    if "extras" in changes:
        changes["extras"] = tuple(changes["extras"])
    features = replace(start.features, **changes)
    for pattern in features.patterns:
        side = LOWEST if features.encoding == "code histograms" else pattern.size
        if pattern.pivot >= side**2:
            raise InputError(
                f"with “{features.encoding}”, a pattern of size {pattern.size} has {side**2} "
                f"coefficients, so its pivot must be from 0 to {side**2 - 1}, not {pattern.pivot}."
            )
    return replace(start, features=features, **stages)


def _checked(table: dict[str, Any], keys: dict[str, _Allowed], prefix: str) -> dict[str, Any]:
    for key, value in table.items():
        if key not in keys:
            raise InputError(f"“{prefix}{key}” is not a key. The keys are {', '.join(keys)}.")
        if not keys[key].accepts(value):
            raise InputError(f"“{prefix}{key}” must be {keys[key].words}, not {value!r:.60}.")
    return {key: None if value == NONE else value for key, value in table.items()}
