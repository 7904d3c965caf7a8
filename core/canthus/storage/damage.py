"""How every layer reports bytes that are not what was written."""

from collections.abc import Iterator
from contextlib import contextmanager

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
