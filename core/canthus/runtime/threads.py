"""Threads that only lend speed to their caller."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any


class Threads(ThreadPoolExecutor):
    """Python shuts every pool when the main thread ends. Other threads then work for themselves."""

    def submit(self, call: Callable[..., Any], /, *args: Any, **named: Any) -> Future[Any]:
        try:
            return super().submit(call, *args, **named)
        except RuntimeError:
            done: Future[Any] = Future()
        done.set_result(call(*args, **named))
        return done
