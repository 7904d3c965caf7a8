"""One process for each of this computer's cores.

The standard process pool will not do: one crash fails all of its work without saying which photo
caused it, and its processes outlive a parent that is killed.
"""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import cv2
from threadpoolctl import threadpool_limits

from canthus.engine import Engine
from canthus.errors import CanthusError, InputError
from canthus.workers.pool import Result, attempt, stopped_worker

MOST_WORKERS = 32  # beyond this, reading and committing cannot keep up
MEMORY_PER_WORKER = 1_000_000_000


def core_count() -> int:
    """The cores that this process may use, as far as the memory has room for an engine on each."""
    import joblib  # it knows containers' quotas
    import psutil

    room: int = psutil.virtual_memory().total // MEMORY_PER_WORKER
    return max(1, min(int(joblib.cpu_count()), room, MOST_WORKERS))


class OwnEngine:
    """The caller's engine, for a job too small to repay starting processes."""

    size = 1

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._thread = ThreadPoolExecutor(1)

    def submit(self, call: Callable[[Engine], Result]) -> "Future[Result | InputError]":
        return self._thread.submit(partial(attempt, call, self._engine))

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)


class Cores:
    """Each thread hands calls to a process of its own, which starts when it is first needed."""

    def __init__(self, models: Path, size: int) -> None:
        self.size = size
        self._models = models
        self._threads = ThreadPoolExecutor(size, initializer=_leave_interrupts_to_the_parent)
        self._workers: dict[int, _Worker] = {}
        self._lock = threading.Lock()
        self._closed = False

    def submit(self, call: Callable[[Engine], Result]) -> "Future[Result | InputError]":
        return self._threads.submit(partial(self._run, call))

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in self._workers.values():
                worker.process.kill()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers.values():
            worker.stop()

    def _run(self, call: Callable[[Engine], Result]) -> Result | InputError:
        for _ in range(2):  # the first death may have been none of this photo's doing
            worker = self._own_worker()
            try:
                return worker.run(call)
            except (EOFError, OSError):
                with self._lock:
                    self._workers.pop(threading.get_ident()).stop()
        return stopped_worker()

    def _own_worker(self) -> "_Worker":
        with self._lock:
            if self._closed:
                raise CanthusError("The job was stopped.")
            if threading.get_ident() not in self._workers:
                self._workers[threading.get_ident()] = _Worker(self._models)
            return self._workers[threading.get_ident()]


class _Worker:
    def __init__(self, models: Path) -> None:
        context = multiprocessing.get_context("spawn")  # a fork would inherit the gallery's locks
        self._pipe, far_end = context.Pipe()
        self.process = context.Process(target=_serve, args=(far_end, models), daemon=True)
        self.process.start()
        far_end.close()
        self._greeted = False

    def run(self, call: Callable[[Engine], Result]) -> Result | InputError:
        if not self._greeted:
            try:
                self._greeted = self._pipe.recv()
            except (EOFError, OSError):
                raise CanthusError("A worker process could not start.") from None
        self._pipe.send(call)
        result: Result | InputError = self._pipe.recv()
        if isinstance(result, CanthusError) and not isinstance(result, InputError):
            raise result
        return result

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self._pipe.close()


def _leave_interrupts_to_the_parent() -> None:
    """A process inherits its starting thread's mask, so Ctrl+C cannot reach it while it loads."""
    if sys.platform != "win32":
        from multiprocessing import resource_tracker

        resource_tracker.ensure_running()  # its start would lift the mask again
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})


def _serve(pipe: Any, models: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"  # for later imports
    threadpool_limits(1)
    cv2.setNumThreads(1)
    engine = Engine(models, threads=1)
    with suppress(EOFError, OSError):  # the parent has gone
        pipe.send(True)
        while True:
            call = pipe.recv()
            try:
                pipe.send(attempt(call, engine))
            except CanthusError as error:
                pipe.send(error)
