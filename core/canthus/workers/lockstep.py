"""Taking each step for several photos before the next, while its network is in the cache."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from time import monotonic
from typing import TypeVar

from canthus.errors import InputError
from canthus.progress import Workflow
from canthus.workers.pool import Result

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


def in_lockstep(workflows: Sequence[Workflow[Result]]) -> list[Result | InputError]:
    """Advances each in turn. One that refuses its input does not stop the others."""
    results: dict[int, Result | InputError] = {}
    while running := [place for place in range(len(workflows)) if place not in results]:
        for place in running:
            try:
                next(workflows[place])
            except StopIteration as end:
                results[place] = end.value
            except InputError as error:
                results[place] = error
    return [results[place] for place in range(len(workflows))]
