"""Times the window: its start, a search, turning a view, and its longest stall.

python tests/benchmarks/window_speed.py [--gallery GALLERY.h5 --probe PHOTO]

It uses the display that is set, and the demo unless told otherwise. The probe must show one face.
"""

import argparse
import itertools
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

from PySide6.QtCore import QEvent, QEventLoop, QObject, QPointF, Qt, QTimer

from canthus_app.application import start

TURNING = 2.0  # seconds


class Paints(QObject):
    def __init__(self, widget):
        super().__init__(widget)
        self.count = 0
        widget.installEventFilter(self)

    def eventFilter(self, watched, event):
        self.count += event.type() == QEvent.Type.Paint
        return False


def until(condition):
    """Runs the window. Returns the seconds taken, and the longest gap between two timer ticks."""
    loop, ticks = QEventLoop(), [time.perf_counter()]
    timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: (ticks.append(time.perf_counter()), condition() and loop.quit()))
    timer.start()
    loop.exec()
    timer.stop()
    return ticks[-1] - ticks[0], max(b - a for a, b in itertools.pairwise(ticks))


def time_start():
    began = time.perf_counter()
    with subprocess.Popen([sys.executable, __file__, "--start"], stdout=subprocess.PIPE) as child:
        child.stdout.readline()
        return time.perf_counter() - began


def frame_rate(view):
    frames, began = [], time.perf_counter()

    def turn():
        frames.append(view.drawn_angles)
        view.turn_to(QPointF(len(frames) % 60, view.angles.y()))

    paints = Paints(view)
    view.job.ended.connect(turn)
    turn()
    until(lambda: time.perf_counter() - began > TURNING)
    view.job.ended.disconnect(turn)
    return min(len(frames), paints.count) / TURNING


def report(step, condition):
    seconds, stall = until(condition)
    print(f"{step:44}{seconds:6.2f} s   longest stall {1000 * stall:4.0f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gallery", type=Path)
    parser.add_argument("--probe", type=Path)
    parser.add_argument("--start", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.start:
        paints = Paints(start(None, demo=False).welcome.demo)
        until(lambda: paints.count)
        print("painted", flush=True)
        os._exit(0)
    seconds = statistics.median(time_start() for _ in range(5))
    print(f"{'Start to a painted window':44}{seconds:6.2f} s")

    window = start(arguments.gallery, demo=not arguments.gallery)
    tab, state = window.tabs[0], window.state
    report(
        "Loading the engine and the gallery", lambda: tab.workspace and not state.rebuilding.busy
    )
    workspace = tab.workspace
    search, inspector = workspace.search, workspace.correlation_panel
    for which in ("First", "Second"):
        search.close_probe()
        search.open_probe(arguments.probe or state.demo.probes["masked"].path)
        report(f"{which} probe, from file to list", lambda: search.listing)
        search.select(0)
        report(
            "  and on to every PSR and the inspector",
            lambda: inspector.inspection and not search.measuring.busy,
        )
    for name, view in (
        ("face", workspace.poses_panel.view),
        ("surface", inspector.plane_page.surface),
    ):
        size = f"{view.width()} x {view.height()} at {view.devicePixelRatioF():g}x"
        print(f"{f'Turning the {name}, {size}':44}{frame_rate(view):6.0f} frames/s")
    window.close()


if __name__ == "__main__":
    main()
