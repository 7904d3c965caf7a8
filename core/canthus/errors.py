"""Failures that a user can act on. Their messages are shown as they are."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class CanthusError(Exception):
    """Says in plain words what went wrong and, where possible, what to do."""


class InputError(CanthusError):
    """One input cannot be used. The rest of its batch goes on."""


class GalleryError(CanthusError):
    """The gallery cannot be opened or changed."""


@contextmanager
def loading(model: Path) -> Iterator[None]:
    """Models load on first use, so a damaged one would otherwise be blamed on some photo."""
    try:
        yield
    except Exception as error:  # the readers raise many kinds, and OpenVINO's end with the cause
        cause = str(error).strip().rpartition("\n")[2].rstrip(".")
        raise CanthusError(f"{model} cannot be loaded ({cause}). Install it again.") from error
