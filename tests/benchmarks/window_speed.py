"""The window's times: its start, each kind of job with its longest stall, and turning a view.

It is the `window` part of speed.py. Run alone, it opens the window and ends once that is painted.
"""

import gc
import itertools
import os
import subprocess
import sys
import time
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QEventLoop, QObject, QPointF, Qt, QTimer

from canthus_app.application import start
from canthus_app.jobs import Job
from canthus_app.widgets.prompt import Prompt
from speed_table import row, stall_row, timed_row, typical, verdict

TURNING = 2.0  # seconds
PATIENCE = 120
IMPORTED = 200
EVALUATED = 50
PROBES = 1000  # in the large case, as after a triage with 250 leads


class Paints(QObject):
    def __init__(self, widget):
        super().__init__(widget)
        self.count = 0
        widget.installEventFilter(self)

    def eventFilter(self, watched, event):
        self.count += event.type() == QEvent.Type.Paint
        return False


def until(condition, act=lambda: None):
    """Runs the window. Returns the seconds taken, and the longest gap between two timer ticks."""
    loop, ticks = QEventLoop(), [time.perf_counter()]

    def tick():
        ticks.append(time.perf_counter())
        if condition() or ticks[-1] - ticks[0] > PATIENCE:
            loop.quit()

    timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(tick)
    timer.start()  # first, since `act` may wait in an event loop of its own
    act()
    loop.exec()
    timer.stop()
    assert ticks[-1] - ticks[0] <= PATIENCE, "the window never finished"
    return ticks[-1] - ticks[0], max(b - a for a, b in itertools.pairwise(ticks))


def step(work, condition, act=lambda: None):
    stall_row(work, *until(condition, act))


def idle(*owners):
    """A condition: none of the jobs that these objects have now is running."""
    jobs = [job for owner in owners for job in owner.findChildren(Job)]
    return lambda: not any(job.busy for job in jobs)


def for_seconds(seconds, each_tick=lambda: None):
    end = time.monotonic() + seconds

    def over():
        each_tick()
        return time.monotonic() > end

    return over


def frame_rate(view):
    frames, began = [], time.perf_counter()

    def turn():
        frames.append(view.drawn_angles)
        view.turn_to(QPointF(len(frames) % 60, view.angles.y()))

    paints = Paints(view)
    view.job.ended.connect(turn)
    until(lambda: time.perf_counter() - began > TURNING, turn)
    view.job.ended.disconnect(turn)
    return min(len(frames), paints.count) / TURNING


def opened(window, title):
    tab = next(tab for tab in window.tabs if tab.title == title)
    step(
        f"Window: first showing {title}",
        lambda: tab.workspace,
        lambda: window.show_workspace(title),
    )
    return tab.workspace


def searching(window, inputs):
    workspace = window.tabs[0].workspace
    search, inspector = workspace.search, workspace.correlation_panel
    for name, path in (
        ("the first probe", inputs.scene(250, 250)),
        ("a probe of 50 megapixels", inputs.scene(8660, 5774)),
        ("a later probe", inputs.scene(300, 300)),
    ):
        search.close_probe()
        work = f"Window: {name}, from file to list"
        step(work, lambda: search.listing, lambda path=path: search.open_probe(path))
        step(
            "Window: on to every PSR and the inspector",
            lambda: inspector.inspection and search.record and not search.measuring.busy,
            lambda: search.select(0),
        )
    views = {"face": workspace.poses_panel.view, "surface": inspector.plane_page.surface}
    for name, view in views.items():
        size = f"{view.width()} × {view.height()} at {view.devicePixelRatioF():g}×"
        rate = frame_rate(view)
        target = verdict("30", rate >= 30)
        row(f"Window: turning the {name}, {size}", f"{rate:.0f} frames a second", target=target)


def other_workspaces(window, inputs):
    from canthus.media.entries import list_entries
    from canthus_app.gallery.import_dialog import ImportPlan
    from canthus_app.gallery.importing import Importing

    examine, pair = opened(window, "Examine"), [inputs.scene(4000, 3000), inputs.scene(250, 250)]
    done = idle(examine)
    step(
        "Window: two photos in Examine, one of 12 megapixels",
        lambda: all(examine.examine_state.sides) and done(),
        lambda: examine.receive_files(pair),
    )
    opened(window, "Case")
    validate = opened(window, "Validate")
    validate.receive_files([inputs.folder(EVALUATED, each=2)])
    until(idle(validate))
    work = f"Window: validating on two photos of {EVALUATED} people"
    done = idle(validate)
    step(work, lambda: validate.evaluation and done(), validate.run)
    importing = opened(window, "Gallery").findChild(Importing)
    window.state.create_gallery(inputs.scratch / "imported.h5")
    until(idle(window.state))
    plan = ImportPlan(list_entries([inputs.folder(IMPORTED)], None), "centre")
    work = f"Window: importing {len(plan.entries)} photos"
    step(work, idle(importing), lambda: importing.start(plan))


def large_case(window, inputs):
    """Every fourth probe has a copy of the quick search's last search."""
    from canthus.media.photo import read_photo

    case_state, file = window.state.case_state, inputs.scratch / "large.case"
    case_state.settle()
    case, search = case_state.case, list(case_state.case.contents.searches.values())[-1]
    for place, photos in enumerate(inputs.people[:PROBES]):
        number = case.add_probe(read_photo(photos[0])).number
        if not place % 4:
            case.show_list(case.add("search", replace(search, probe=number)).number)
    case.save_as(file)
    case_state.close()
    del case
    gc.collect()

    def timed(work, act):
        soon, done = for_seconds(0.5), idle(window, window.state)
        step(f"Window: {work}", lambda: soon() and done(), act)

    timed(f"opening a case of {PROBES:,} probes", lambda: case_state.open(file))
    panels = window.tabs[3].workspace
    describe = partial(case_state.case.edit_details, reference="2027-014")
    timed("saving its reference", partial(case_state.write, describe))
    for place, page in ((1, "log"), (0, "probes")):
        timed(f"listing its {page}", partial(panels.work.tabs.setCurrentIndex, place))
    timed("listing its exhibits", partial(panels.details.tabs.setCurrentIndex, 2))
    timed("its report dialog", panels.details.report.click)
    window.findChild(Prompt).reject()
    timed("a probe of it in Search", partial(case_state.probe_wanted.emit, search.probe))
    timed("a blind review in it", partial(case_state.review_wanted.emit, search.number))
    examine = window.tabs[2].workspace
    timed("uncovering the candidates", examine.examine_state.uncover)
    timed("the next candidate", examine.lineup.next.trigger)
    timed("turning back to Case", partial(window.show_workspace, "Case"))
    timed("closing it", case_state.close)


def run_until_painted(_):
    with subprocess.Popen([sys.executable, __file__], stdout=subprocess.PIPE) as child:
        assert child.stdout.readline()


def measure(inputs):
    timed_row("Start to a usable window", typical(run_until_painted, range(3)), most=1.5)
    window = start(inputs.everyone, demo=False)
    window.resize(1366, 768)
    state, tab = window.state, window.tabs[0]
    until(lambda: True)  # its first painting belongs to the start
    step(
        f"Window: loading the engine and {len(inputs.people):,} people",
        lambda: tab.workspace and not state.rebuilding.busy,
    )
    searching(window, inputs)
    other_workspaces(window, inputs)
    large_case(window, inputs)
    for scheme in ("dark", "light"):
        work = f"Window: switching to {scheme}, with five workspaces made"
        step(work, for_seconds(1), lambda scheme=scheme: window.set_scheme(scheme))
    window.hide()  # as closing does. Qt would otherwise send it events while Python shuts down.
    state.shut_down()


if __name__ == "__main__":
    paints = Paints(start(None, demo=False).welcome.demo)
    until(lambda: paints.count)
    print("painted", flush=True)
    os._exit(0)
