"""The calibration that ships, and those that a laboratory adopted: a JSON file each."""

import hashlib
import json
import unicodedata
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

from canthus.errors import CanthusError, InputError
from canthus.matchers.matcher import Matcher
from canthus.matchers.matcher_store import shipped_matchers
from canthus.ratios.calibration import Calibration, Fit
from canthus.ratios.fitting import LEAST_PEOPLE
from canthus.ratios.naming import require_naming
from canthus.storage.drafts import draft
from canthus.storage.filenames import safe_name

SUBFOLDER = "calibrations"  # of the models folder, since a calibration holds for its models only
FORMAT = 1


@dataclass(frozen=True)
class CalibrationStore:
    adopted: dict[Path, Calibration]  # the latest first
    problems: tuple[str, ...]  # why a file is not used

    @property
    def calibrations(self) -> tuple[Calibration, ...]:
        """In the order in which they are tried."""
        return (*self.adopted.values(), shipped())

    def for_matcher(self, matcher: Matcher) -> tuple[Calibration, ...]:
        """The same order, but ending with the calibration that this matcher came with."""
        return (*self.adopted.values(), *filter(None, [matcher.calibration]))

    def file_of(self, name: str) -> Path | None:
        return next((f for f, held in self.adopted.items() if _key(held.name) == _key(name)), None)


@cache
def shipped() -> Calibration:
    """The fits of every shipped matcher."""
    each = [matcher.calibration for matcher in shipped_matchers() if matcher.calibration]
    return replace(each[0], fits=tuple(fit for calibration in each for fit in calibration.fits))


def read_calibrations(models: Path) -> CalibrationStore:
    adopted, problems = {}, []
    for file in sorted((models / SUBFOLDER).glob("[!.]*.json")):
        try:
            adopted[file] = _read(file)
        except InputError as error:
            problems.append(f"The calibration in {file.name} is not used. {error}")
    latest_first = sorted(adopted.items(), key=lambda item: item[1].adopted, reverse=True)
    return CalibrationStore(dict(latest_first), tuple(problems))


def check_naming(models: Path, name: str, population: str) -> None:
    """A report must tell calibrations apart by name, so none is used twice, even once withdrawn."""
    require_naming("calibration", name, population)
    had = any((models / SUBFOLDER).glob(f"* {_tag(name)}.*"))
    if had or _key(name) == _key(shipped().name) or read_calibrations(models).file_of(name):
        raise InputError(f"A calibration has had the name {name} already. Choose another.")


def adopt(models: Path, name: str, population: str, fits: Sequence[Fit]) -> Calibration:
    """From now on, comparisons use these fits wherever they apply."""
    check_naming(models, name, population)
    if not fits:
        raise InputError(
            f"There is no calibration to adopt. It needs {LEAST_PEOPLE} people with two photos "
            "each in one pair of conditions, and a Cllr under 1."
        )
    now = datetime.now(UTC).isoformat(timespec="microseconds")
    calibration = Calibration(name.strip(), " ".join(population.split()), now, tuple(fits))
    folder = models / SUBFOLDER
    try:
        folder.mkdir(parents=True, exist_ok=True)
        write(folder / f"{safe_name(name)} {_tag(name)}.json", calibration)
    except OSError as error:
        raise CanthusError(f"{folder} cannot be written: {error.strerror}.") from error
    return calibration


def withdraw(models: Path, name: str) -> None:
    """Its file stays, under another suffix, since earlier reports rest on it."""
    if not (file := read_calibrations(models).file_of(name)):
        raise InputError(f"No adopted calibration is named {name}.")
    try:
        file.replace(file.with_suffix(".withdrawn"))
    except OSError as error:
        raise CanthusError(f"{file} cannot be renamed: {error.strerror}.") from error


def write(file: Path, calibration: Calibration) -> None:
    content = asdict(calibration)
    stored = {"format": FORMAT, "sha256": _digest(content), "calibration": content}
    with draft(file) as unfinished:
        unfinished.write_text(json.dumps(stored) + "\n", encoding="ascii")


def _read(file: Path) -> Calibration:
    import cattrs

    try:
        stored = json.loads(file.read_bytes())
        if stored["format"] > FORMAT:
            raise InputError("It needs a newer Canthus.")
        if stored["sha256"] != _digest(stored["calibration"]):
            raise InputError("It was changed after it was adopted.")
        return cattrs.structure(stored["calibration"], Calibration)
    except OSError as error:
        raise InputError(f"It cannot be read: {error.strerror}.") from error
    except (ValueError, LookupError, TypeError, cattrs.BaseValidationError) as error:
        raise InputError("It is damaged, or is no calibration.") from error


def _digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def _tag(name: str) -> str:
    """Tells apart names that give one file name."""
    return _digest(_key(name))[:8]


def _key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())
