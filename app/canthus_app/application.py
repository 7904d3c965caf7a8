"""Starts Qt, shows the window, and ends cleanly."""

import gc
import itertools
import os
import signal
import sys
from importlib import import_module
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from canthus.errors import CanthusError
from canthus_app.jobs import SWITCH_INTERVAL
from canthus_app.log import explain
from canthus_app.state import AppState
from canthus_app.theme import icon
from canthus_app.window import Window

_DISPLAYS = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")


def run(gallery: Path | None, demo: bool) -> int:
    window = start(gallery, demo)
    status = QApplication.exec()
    window.state.shut_down()
    return status


def start(gallery: Path | None, demo: bool) -> Window:
    if sys.platform == "linux" and not any(map(os.environ.get, _DISPLAYS)):
        raise CanthusError("There is no display for the window. `canthus --help` lists commands.")
    import_module("pyqtgraph")  # no worker may (see tabs.py), and later it would stall the window
    application = QApplication(["canthus"])
    application.setApplicationName("Canthus")
    application.setDesktopFileName("canthus")
    application.setWindowIcon(icon("canthus"))
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Qt would swallow Ctrl+C; the gallery is safe
    sys.setswitchinterval(SWITCH_INTERVAL)
    _collect_garbage_here(application)
    state = AppState()
    window = Window(state)
    sys.excepthook = lambda _kind, error, _trace: window.notice.error(explain(error))
    window.show()
    if demo:
        state.open_demo()
    elif gallery:
        window.open_file(gallery)
    window.warming.ended.connect(gc.freeze)  # or each full collection would walk every library
    QTimer.singleShot(50, window.warm_up)
    return window


def _collect_garbage_here(application: QApplication) -> None:
    """Python collects cycles in whichever thread is running, but Qt objects must die in this."""
    gc.disable()
    ticks = itertools.count(1)
    timer = QTimer(application, interval=100)  # often, since its time grows with what is new
    timer.timeout.connect(lambda: gc.collect(1 if next(ticks) % 1200 else 2))
    timer.start()
