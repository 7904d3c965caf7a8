"""Naming part of a file, as a web address does: `scan.tif#page=2`, `door.mp4#t=1:02.5`."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from canthus.errors import InputError

_FRAGMENT = re.compile(r"(.+)#(page|t)=([^#/\\]*)", re.DOTALL | re.IGNORECASE)
_PAGE = re.compile(r"0*[1-9]\d{0,8}")
_TIME = re.compile(r"(\d{1,4}:){0,2}\d{1,7}([.,]\d+)?")


@dataclass(frozen=True)
class Address:
    file: Path
    page: int | None = None  # from 1; also counts a transaction's face records
    time: float | None = None  # seconds

    @classmethod
    def parse(cls, path: Path) -> "Address":
        """A file that really has such a name is taken whole."""
        found = _FRAGMENT.fullmatch(str(path))
        if not found or os.path.lexists(path):
            return cls(path)
        file, key, value = Path(found[1]), found[2].lower(), found[3]
        if key == "page" and _PAGE.fullmatch(value):
            return cls(file, page=int(value))
        if key == "t" and _TIME.fullmatch(value):
            parts = reversed(value.replace(",", ".").split(":"))
            return cls(file, time=sum(float(part) * 60**i for i, part in enumerate(parts)))
        raise InputError(f"{path.name} names no page or time. Write #page=2, #t=62.5 or #t=1:02.5.")


def with_page(path: Path, page: int) -> Path:
    return Path(f"{path}#page={page}")


def with_time(path: Path, seconds: float) -> Path:
    return Path(f"{path}#t={seconds:.3f}")
