"""Naming part of a file, as a web address does: `scan.tif#page=2`, `door.mp4#camera=2&t=1:02.5`."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from canthus.errors import InputError

_FRAGMENT = re.compile(r"(page|t|camera|face)=[^/\\]*", re.IGNORECASE | re.ASCII)
_NUMBER = re.compile(r"0{0,9}[1-9][0-9]{0,8}")
_VALUES = {
    "page": _NUMBER,
    "camera": _NUMBER,
    "face": re.compile(r"[0-9]{1,6},[0-9]{1,6}"),
    "t": re.compile(r"([0-9]{1,4}:){0,2}[0-9]{1,7}([.,][0-9]+)?"),
}


@dataclass(frozen=True)
class Address:
    file: Path
    page: int | None = None  # from 1; also counts a transaction's face records
    time: float | None = None  # seconds
    camera: int | None = None  # from 1, among a video's streams
    face: tuple[int, int] | None = None  # a point on the face that is meant, in recorded pixels

    @classmethod
    def parse(cls, path: Path) -> "Address":
        """A file that really has such a name is taken whole."""
        file, _, fragment = str(path).rpartition("#")
        if not (file and _FRAGMENT.fullmatch(fragment)) or os.path.lexists(path):
            return cls(path)
        pairs = [part.partition("=") for part in fragment.lower().split("&")]
        parts = {k: value for k, _, value in pairs if k in _VALUES and _VALUES[k].fullmatch(value)}
        if len(parts) < len(pairs) or ("page" in parts and parts.keys() & {"t", "camera"}):
            raise InputError(
                f"{path.name} names no page or time. Write #page=2, #t=62.5, #t=1:02.5 or"
                " #camera=2&t=62.5. For one of several faces, add a point on it: &face=812,455."
            )
        page, camera = (int(parts[key]) if key in parts else None for key in ("page", "camera"))
        time = _seconds(parts["t"]) if "t" in parts else None
        x, _, y = parts.get("face", "").partition(",")
        return cls(Path(file), page, time, camera, (int(x), int(y)) if x else None)

    @property
    def path(self) -> Path:
        """The inverse of `parse`."""
        parts = {
            "page": self.page,
            "camera": self.camera,
            "t": None if self.time is None else f"{self.time:.3f}",
            "face": self.face and f"{self.face[0]},{self.face[1]}",
        }
        fragment = "&".join(f"{key}={value}" for key, value in parts.items() if value)
        return Path(f"{self.file}#{fragment}") if fragment else self.file


def _seconds(text: str) -> float:
    parts = reversed(text.replace(",", ".").split(":"))
    return sum(float(part) * 60**place for place, part in enumerate(parts))


def with_page(path: Path, page: int) -> Path:
    return Path(f"{path}#page={page}")


def with_time(path: Path, seconds: float, camera: int | None = None) -> Path:
    return Path(f"{path}#{frame_place(seconds, camera)}")


def frame_place(seconds: float, camera: int | None) -> str:
    return f"camera={camera}&t={seconds:.3f}" if camera else f"t={seconds:.3f}"
