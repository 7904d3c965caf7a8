"""Keeping Python's collector of cycles out of a short process's start and exit."""

import atexit
import gc
import threading

PAUSE = 2.0  # seconds, which bounds the garbage that can gather


def spare_start_and_exit() -> None:
    """Only for a process that is Canthus's own, and has no window.

    Imports make many objects and little garbage, and the system frees everything at exit. Looking
    for cycles at those two times takes a fifth of a short command's time. Threads are still waited
    for at exit, its handlers run, and the output is flushed.
    """
    gc.disable()
    resume = threading.Timer(PAUSE, gc.enable)
    resume.daemon = True
    resume.start()
    atexit.register(gc.freeze)
