"""Gathering small photos into groups, whose faces are quicker to describe together."""

from collections.abc import Callable, Iterable, Iterator
from time import monotonic
from typing import TypeVar

Item = TypeVar("Item")

MOST_ITEMS = 16
MOST_MEMORY = 20_000_000  # bytes. A larger photo empties the cache by itself.
LONGEST = 0.1  # seconds spent on drawing a group, during which its job cannot be cancelled


def in_groups(items: Iterable[Item], memory: Callable[[Item], int]) -> Iterator[list[Item]]:
    """Neighbours that can be worked on together."""
    group: list[Item] = []
    due = monotonic() + LONGEST
    for item in items:
        if group and sum(map(memory, (*group, item))) > MOST_MEMORY:
            yield group
            group, due = [], monotonic() + LONGEST
        group.append(item)
        if len(group) == MOST_ITEMS or memory(item) > MOST_MEMORY or monotonic() > due:
            yield group
            group, due = [], monotonic() + LONGEST
    if group:
        yield group
