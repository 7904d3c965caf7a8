"""Rows to standard output, progress to standard error."""

import json
import sys
import time
from collections.abc import Iterable, Mapping
from typing import Any

from canthus.progress import Progress
from canthus.workers.time_left import TimeLeft

PROGRESS_INTERVAL = 0.5  # seconds


class RowPrinter:
    """Prints rows as they come: whole as JSON, or the named columns at their least widths."""

    def __init__(self, as_json: bool, **widths: int) -> None:
        self._as_json = as_json
        self._widths = widths
        self._started = False

    def print(self, row: Mapping[str, Any]) -> None:
        if self._as_json:
            print(json.dumps(row, allow_nan=False), flush=True)
            return
        if not self._started:
            self._started = True
            self.print({name: name.replace("_", " ") for name in self._widths})
        cells = (cell(row.get(name)).ljust(width) for name, width in self._widths.items())
        print("  ".join(cells).rstrip(), flush=True)


def cell(value: object) -> str:
    """A value as one line of text. Control characters in users' text cannot reach the terminal."""
    if value is None:
        return "-"
    if isinstance(value, bool):
        return "yes" if value else "no"
    text = f"{value:.3f}" if isinstance(value, float) else str(value)
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        print(cell(note), file=sys.stderr)


class ProgressLines:
    """Reports a long job's progress, and stays quiet for a short one."""

    def __init__(self) -> None:
        self._last = time.monotonic()
        self._time_left = TimeLeft()
        self._shown = ""

    def __call__(self, progress: Progress) -> None:
        left = self._time_left(progress)
        if time.monotonic() - self._last < PROGRESS_INTERVAL:
            return
        self._last = time.monotonic()
        counted = f" ({progress.done:,} of {progress.total:,})" if progress.total else ""
        line = cell(progress.message) + counted + (left and f", {left}")
        if line != self._shown:
            self._shown = line
            print(line, file=sys.stderr, flush=True)
