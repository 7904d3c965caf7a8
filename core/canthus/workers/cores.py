"""One process for each of this computer's cores.

The pools of `concurrent.futures` and loky will not do. One crash fails all of their work without
saying which photo caused it, and their processes outlive a parent that is killed. The first also
runs the caller's script again in each process, and the second cannot start in the bundle.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import cloudpickle

from canthus.engine import Engine
from canthus.errors import CanthusError, InputError
from canthus.workers import process
from canthus.workers.pool import Result, attempt, stopped_worker

MOST_WORKERS = 32  # beyond this, reading and committing cannot keep up
MEMORY_PER_WORKER = 1_000_000_000
_ENDED = EOFError, OSError, pickle.UnpicklingError  # how a process's death shows on its pipes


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
        self._threads = ThreadPoolExecutor(size)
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
            except _ENDED:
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
        settings = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", process.__name__],  # -P: no code from the present folder
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | settings | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            # These two leave Ctrl+C to the parent, on POSIX and on Windows.
            process_group=0,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._models, self._started = models, False

    def run(self, call: Callable[[Engine], Result]) -> Result | InputError:
        if not self._started:
            try:
                self._started = bool(self._exchange(self._models))
            except _ENDED:
                raise CanthusError("A worker process could not start.") from None
        result: Result | InputError = self._exchange(call)
        if isinstance(result, CanthusError) and not isinstance(result, InputError):
            raise result
        return result

    def stop(self) -> None:
        with suppress(OSError), self.process:  # which closes its pipes, and waits for it
            self.process.kill()

    def _exchange(self, message: object) -> Any:
        assert self.process.stdin and self.process.stdout
        cloudpickle.dump(message, self.process.stdin)  # it can also send a script's own functions
        self.process.stdin.flush()
        return pickle.load(self.process.stdout)
