"""Many calls to the engine at once, with their results in order and in bounded memory."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, wait
from contextlib import closing
from dataclasses import dataclass
from time import monotonic
from typing import Any, Generic, TypeVar

from canthus.engine import Engine
from canthus.errors import InputError
from canthus.workers.cores import Cores, OwnEngine, core_count
from canthus.workers.pool import Pool, Result

Context = TypeVar("Context")

TASKS_PER_PROCESS = 75  # fewer do not repay starting one
QUEUED_PER_WORKER = 64  # enough to keep it busy while the caller commits
MEMORY_PER_WORKER = 300_000_000  # for the tasks under way; one more may exceed it
PATIENCE = 0.1  # seconds until the caller has its next chance to report or cancel


@dataclass(frozen=True)
class Task(Generic[Context, Result]):
    context: Context  # stays with the caller
    call: Callable[[Engine], Result] | Result  # must pickle; or its result, if known already
    memory: int = 0  # bytes
    parts: "tuple[Task[Context, Result], ...]" = ()  # run in its place, and its memory, if it fails


def run_tasks(
    engine: Engine,
    tasks: Iterable[Task[Context, Result] | None],
    expected: int,
    scheduler: str | None = None,
) -> Generator[tuple[Context, Result | InputError] | None, None, None]:
    """Yields each task's context with its result or its failure, and None while it waits.

    Tasks are drawn only as there is room for them, and a None among them stands for one that is
    not ready yet. Closing the generator stops the workers.

    Args:
        expected: about how many tasks there are.
        scheduler: the address of a Dask scheduler, to use in place of this computer's cores.
    """
    upcoming, more = iter(tasks), True
    started: deque[tuple[Task[Context, Result], Future[Any]]] = deque()
    memory, last_yield = 0, monotonic()
    with closing(_open_pool(engine, expected, scheduler)) as pool:
        while more or started:
            room = len(started) < QUEUED_PER_WORKER * pool.size
            if started and started[0][1].done():
                first, future = started.popleft()
                if first.parts and isinstance(future.result(), InputError):
                    started.extendleft(
                        (part, _start(pool, part.call)) for part in first.parts[::-1]
                    )
                    continue
                memory -= first.memory
                yield first.context, future.result()
                last_yield = monotonic()
            elif monotonic() - last_yield > PATIENCE:
                yield None
                last_yield = monotonic()
            elif not more or not room or memory >= MEMORY_PER_WORKER * pool.size:
                wait([started[0][1]], PATIENCE)
            elif isinstance(task := next(upcoming, False), Task):
                started.append((task, _start(pool, task.call)))
                memory += task.memory
            else:
                more = task is None


def _start(pool: Pool, call: Callable[[Engine], Result] | Result) -> "Future[Any]":
    if callable(call):
        return pool.submit(call)
    known: Future[Result] = Future()
    known.set_result(call)
    return known


def _open_pool(engine: Engine, expected: int, scheduler: str | None) -> Pool:
    if scheduler:
        from canthus.workers.cluster import Cluster

        return Cluster(engine, scheduler)
    wanted = expected // TASKS_PER_PROCESS
    size = min(wanted, core_count()) if wanted > 1 else 1
    return Cores(engine.models, size) if size > 1 else OwnEngine(engine)
