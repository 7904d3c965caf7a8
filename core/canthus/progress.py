"""A workflow is a generator: each yield reports progress, and closing it cancels the work."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import TypeAlias, TypeVar

Result = TypeVar("Result")


@dataclass(frozen=True)
class Progress:
    message: str
    done: int = 0
    total: int = 0  # 0 when unknown


Workflow: TypeAlias = Generator[Progress, None, Result]


def finish(workflow: Workflow[Result], report: Callable[[Progress], None] | None = None) -> Result:
    """Run a workflow to its end and return its result."""
    while True:
        try:
            progress = next(workflow)
        except StopIteration as stop:
            result: Result = stop.value
            return result
        if report:
            report(progress)
