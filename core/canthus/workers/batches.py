"""Gathering results into commits: one sync for many photos, and little to lose at any moment."""

from collections.abc import Callable, Iterable, Iterator
from time import monotonic
from typing import TypeVar

Item = TypeVar("Item")

INTERVAL = 0.5  # seconds
MOST_ITEMS = 1000
MOST_BYTES = 64_000_000


def in_batches(items: Iterable[Item | None], size: Callable[[Item], int]) -> Iterator[list[Item]]:
    """A list whenever a commit is due, and an empty one for every other item or None."""
    batch: list[Item] = []
    held, last = 0, monotonic()
    for item in items:
        if item is not None:
            batch.append(item)
            held += size(item)
        full = held >= MOST_BYTES or len(batch) >= MOST_ITEMS
        if batch and (full or monotonic() - last >= INTERVAL):
            yield batch
            batch, held, last = [], 0, monotonic()
        else:
            yield []
    yield batch
