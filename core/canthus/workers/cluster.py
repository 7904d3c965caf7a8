"""A laboratory's Dask cluster. Photos travel as bytes, so the workers need no shared folder.

A worker that is short of memory writes finished results to its disk, though never waiting calls. So
results are encrypted, under a key that travels with the calls and ends with the job.
"""

import io
import logging
import pickle
import threading
from collections.abc import Callable
from concurrent.futures import Future
from importlib.metadata import version
from pathlib import Path, PurePath
from typing import Any

from cryptography.fernet import Fernet

from canthus.engine import Engine
from canthus.errors import CanthusError, InputError
from canthus.workers.pool import Result, attempt, stopped_worker

try:
    import dask
    import distributed
except ImportError:
    raise CanthusError(
        "Working on a cluster needs Dask. Install Canthus with its extra: canthus[cluster]."
    ) from None

TIMEOUT = 10.0  # seconds to reach the scheduler

_engines = threading.local()  # in a worker: the engine of each of its threads


class Cluster:
    """Dask runs the calls of a worker that dies again on another."""

    def __init__(self, engine: Engine, address: str) -> None:
        self._address, self._setup = address, (engine.models, _make_up(engine))
        self._key = Fernet.generate_key()
        for name in ("distributed", "distributed.client"):
            logging.getLogger(name).setLevel(logging.CRITICAL)  # failures come as exceptions
        dask.config.set({"distributed.admin.large-graph-warning-threshold": "2GB"})
        try:
            self._client = distributed.Client(address, set_as_default=False, timeout=TIMEOUT)  # type: ignore[no-untyped-call]
        except (OSError, ValueError, TypeError) as error:
            raise CanthusError(
                f"The Dask scheduler at {address} does not answer: {error}"
            ) from None
        self.size: int = sum(self._client.nthreads().values())  # type: ignore[no-untyped-call]
        if not self.size:
            self.close()
            raise CanthusError(f"The Dask scheduler at {address} has no workers.")

    def submit(self, call: Callable[[Engine], Result]) -> "Future[Result | InputError]":
        local: Future[Result | InputError] = Future()

        def deliver(remote: Any) -> None:
            try:
                local.set_result(pickle.loads(Fernet(self._key).decrypt(remote.result())))
            except distributed.KilledWorker:
                local.set_result(stopped_worker())
            except CanthusError as error:
                local.set_exception(error)
            except BaseException as error:  # Dask's cancellations among them
                local.set_exception(self._lost(error))

        sent = _portable((call, *self._setup))
        try:
            remote = self._client.submit(_run, sent, self._key, pure=False)
            remote.add_done_callback(deliver)  # type: ignore[no-untyped-call]
        except Exception as error:
            raise self._lost(error) from None
        return local

    def close(self) -> None:
        self._client.close()  # type: ignore[no-untyped-call]

    def _lost(self, error: BaseException) -> CanthusError:
        return CanthusError(
            f"The cluster at {self._address} failed or went away ({type(error).__name__})."
            " What was reported is kept: run the command again to go on."
        )


def _make_up(engine: Engine) -> tuple[str, ...]:
    """Two engines that agree in this give the same faces and templates."""
    from canthus.models.catalogue import installed

    detector = ("yunet",) if installed(engine.models).detector else ()
    return (f"Canthus {version('canthus')}", *detector, *sorted(engine.kinds))


class _PathPickler(pickle.Pickler):
    """Linux cannot make a `WindowsPath`, nor Windows a `PosixPath`, so each side makes its own."""

    def reducer_override(self, value: Any) -> Any:
        return (Path, (value.as_posix(),)) if isinstance(value, PurePath) else NotImplemented


def _portable(value: object) -> bytes:
    _PathPickler(pickled := io.BytesIO()).dump(value)
    return pickled.getvalue()


def _run(sent: bytes, key: bytes) -> bytes:
    call, models, make_up = pickle.loads(sent)
    if getattr(_engines, "make_up", None) != make_up:
        _engines.engine, _engines.make_up = _matching_engine(models, make_up), make_up
    return Fernet(key).encrypt(_portable(attempt(call, _engines.engine)))


def _matching_engine(models: Path, wanted: tuple[str, ...]) -> Engine:
    """From the client's models folder if this machine sees it, or else from its own."""
    for folder in (models, None):
        engine = Engine(folder, threads=1)
        if (found := _make_up(engine)) == wanted:
            return engine
    raise CanthusError(
        f"A worker of the cluster has {', '.join(found)}, but this computer has"
        f" {', '.join(wanted)}. Install the same release and optional models on every machine."
    )
