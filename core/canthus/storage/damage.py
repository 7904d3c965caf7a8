"""How every layer reports bytes that are not what was written, and a disk that refuses."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from canthus.errors import GalleryError


class DamageError(GalleryError):
    def __init__(self, detail: str) -> None:
        super().__init__(detail)
        self.detail = detail

    def __str__(self) -> str:
        return f"The file is damaged: {self.detail}. It was left as it is; restore a backup."


@contextmanager
def hdf5_errors(what: str) -> Iterator[None]:
    """h5py reports damage as any of these, in words that help no one."""
    try:
        yield
    except (OSError, KeyError, RuntimeError, ValueError, OverflowError) as error:
        raise DamageError(f"{what} cannot be read") from error


@contextmanager
def failing_to(verb: str, path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise GalleryError(f"Could not {verb} {path}: {error.strerror or error}.") from error
