"""A matcher as a JSON definition and named arrays, and as the .npz file that holds both."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, BinaryIO

import cattrs
import numpy as np

from canthus.arrays import Floats
from canthus.errors import CanthusError, InputError, loading
from canthus.face.quality import Condition
from canthus.matchers.describer import Describer
from canthus.matchers.error_rates import ErrorRates
from canthus.matchers.families import family
from canthus.matchers.fusion import Fusion
from canthus.matchers.matcher import Matcher
from canthus.matchers.scorers import Cosine, Pls, SpartansMetric
from canthus.matchers.threshold import StrangerScores
from canthus.media.files import open_file
from canthus.ratios.calibration import Calibration
from canthus.storage.damage import failing_to
from canthus.storage.drafts import draft

FORMAT = 1
SCORERS = {"cosine": Cosine, "spartans": SpartansMetric, "pls": Pls, "fusion": Fusion}


@dataclass(frozen=True)
class Definition:
    """All of a matcher but its scorer's arrays. These fields are part of the files' formats."""

    name: str
    family: str
    title: str
    scorer: str  # a key of SCORERS
    terms: tuple[tuple[str, str], ...]
    kinds: dict[str, str]
    allowance: list[float] | None = None
    strangers: dict[Condition, StrangerScores] = field(default_factory=dict)
    calibration: Calibration | None = None
    error_rates: dict[str, ErrorRates] = field(default_factory=dict)
    adopted: str = ""
    format: int = FORMAT

    @classmethod
    def of(cls, matcher: Matcher) -> "Definition":
        return cls(
            matcher.name,
            matcher.family,
            matcher.title,
            next(name for name, kind in SCORERS.items() if type(matcher.scorer) is kind),
            matcher.scorer.terms,
            dict(matcher.named_kinds),
            None if matcher.allowance is None else matcher.allowance.tolist(),
            dict(matcher.stranger_scores),
            matcher.calibration,
            dict(matcher.error_rates),
            matcher.adopted,
        )

    @classmethod
    def from_json(cls, text: str | bytes) -> "Definition":
        stored = json.loads(text)
        if stored["format"] > FORMAT:
            raise InputError("The matcher needs a newer Canthus.")
        return cattrs.structure(stored, cls)

    def json(self) -> bytes:
        return json.dumps(asdict(self)).encode()

    def matcher(self, arrays: Mapping[str, Floats]) -> Matcher:
        return Matcher(
            self.name,
            self.family,
            self.title,
            SCORERS[self.scorer](self.terms, self.kinds, arrays),
            None if self.allowance is None else np.array(self.allowance, np.float32),
            self.strangers,
            self.calibration,
            self.error_rates,
            adopted=self.adopted,
        )


def save_matcher(matcher: Matcher, path: Path) -> None:
    """The file appears whole or not at all. It holds no name, photo or template."""
    from canthus.matchers.spartans.describer import Spartans

    arrays: dict[str, Any] = {key: _compact(each) for key, each in matcher.scorer.arrays.items()}
    definition = np.frombuffer(Definition.of(matcher).json(), np.uint8)
    for name, describer in matcher.describers.items():
        assert isinstance(describer, Spartans), "only a Spartans is trained for one matcher"
        arrays |= {f"{name}/{key}": each for key, each in describer.model.arrays().items()}
    with failing_to("write", path), draft(path) as unfinished, unfinished.open("wb") as file:
        np.savez_compressed(file, allow_pickle=False, definition=definition, **arrays)


def load_matcher(path: Path) -> Matcher:
    """One that is installed."""
    with loading(path):
        return _unpacked(path)


def read_matcher(path: Path | str) -> Matcher:
    """One that a user names."""
    with open_file(path := Path(path)) as file:
        try:
            matcher = _unpacked(file)
        except CanthusError:
            raise
        except Exception:  # the readers of zip, NumPy and JSON raise many kinds
            raise InputError(f"{path.name} is damaged, or is no matcher that `fit` made.") from None
    family(matcher.family)
    return matcher


def _unpacked(source: Path | BinaryIO) -> Matcher:
    with np.load(source) as file:
        arrays = dict(file)
    definition = Definition.from_json(arrays.pop("definition").tobytes())
    own = {key: values.astype(np.float32) for key, values in arrays.items() if "/" not in key}
    trained = sorted({key.partition("/")[0] for key in arrays if "/" in key})
    return replace(definition.matcher(own), describers={x: _spartans(x, arrays) for x in trained})


def _spartans(name: str, arrays: Mapping[str, Any]) -> Describer:
    from canthus.matchers.spartans.describer import Spartans
    from canthus.matchers.spartans.model import Model

    prefix = f"{name}/"
    own = {key.removeprefix(prefix): each for key, each in arrays.items() if key.startswith(prefix)}
    return Spartans.of(name, Model.from_arrays(own))


def _compact(values: Floats) -> Floats:
    """In half precision, where that loses nothing."""
    half = values.astype(np.float16)
    return half if np.array_equal(half, values) else values.astype(np.float32)
