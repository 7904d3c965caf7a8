"""When an evaluation ran, with which versions and on which data."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True)
class Provenance:
    time: datetime
    versions: Mapping[str, str]  # the release and each model, as a case records them
    titles: Mapping[str, str]  # of the matchers, by the name that the plan gives them
    matcher_versions: Mapping[str, str]
    files: int = 0  # the photos that were read from a folder
    files_digest: str = ""
    gallery: tuple[int, str] | None = None  # its revision and the last hash of its log


def digest_of(hashes: Iterable[str]) -> str:
    """The SHA-256 of the files' own SHA-256s, sorted and each on a line."""
    return hashlib.sha256("".join(f"{each}\n" for each in sorted(hashes)).encode()).hexdigest()
