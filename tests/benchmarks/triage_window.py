"""The window's longest stall in each job of the Triage workspace.

python triage_window.py [--clip CLIP] [--people 5000] [--photos 20000]

First a real clip is triaged and played: by default the demo's. Then a case is opened that holds a
triage of made-up people, whose faces are copies of the clip's. A fifth of those people are seen in
an hour of footage, and the others in the photos. Beside each stall stands the most processor time
used in one, by the window's thread and by all threads. Other programs at work change those little.
"""

import argparse
import gc
import itertools
import os
import shutil
import tempfile
import time
from copy import deepcopy
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer

from canthus.casework.case import Case
from canthus.triaging.material import Material, Source, Track
from canthus.triaging.people import Person, Triage
from canthus.triaging.saving import save_triage
from canthus.workflows.demo import CLIP, demo_probes
from canthus_app.application import start
from canthus_app.jobs import Job
from canthus_app.report.contact_sheet import write_contact_sheet
from speed_table import HEAD, duration, row, verdict
from window_speed import for_seconds

HOUR = 3600.0
VISITS = 4  # of each person in the footage


def step(work, act, condition):
    """Runs the window until the condition holds."""
    loop, ticks = QEventLoop(), [(time.perf_counter(), time.thread_time(), time.process_time())]

    def tick():
        ticks.append((time.perf_counter(), time.thread_time(), time.process_time()))
        if condition():
            loop.quit()

    timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(tick)
    act()
    timer.start()
    loop.exec()
    timer.stop()
    stall, own, whole = np.diff(ticks, axis=0).max(0)
    if work:
        ours = f"{duration(ticks[-1][0] - ticks[0][0])}, longest stall {1000 * stall:.0f} ms"
        met = verdict("stall of 50 ms", stall <= 0.05)
        row(f"Triage: {work}", ours, f"processor {1000 * own:.0f} and {1000 * whole:.0f} ms", met)


def made_up(real, photo, people, photos):
    """Every twentieth person has the candidate of one of the real people, if any has one."""
    random = np.random.default_rng(0)
    views = itertools.cycle([view for person in real.people for view in person.views])
    searches = [person.search for person in real.people if person.search]
    searches.sort(key=lambda search: search.status != "candidates")
    sources = [replace(real.sources[0], duration=HOUR)]
    sources += [Source(photo, status="read", sha256=f"{n:064x}") for n in range(photos)]
    filmed, owned, tracks = people // 5, [[] for _ in range(people)], []

    def add(owner, source, times):
        view = replace(deepcopy(next(views)), source=source, time=times[0] if len(times) else None)
        boxes = np.tile(np.float32(view.face.box), (max(len(times), 1), 1))
        tracks.append(Track(times, boxes, (view,), len(tracks) + 1))
        owned[owner].append(tracks[-1])

    for owner in range(filmed * VISITS):
        add(owner % filmed, 0, random.uniform(0, HOUR - 5) + np.arange(20) / 5)
    for source in range(photos):  # the first of these people is in a tenth of the photos
        others = filmed + source % (people - filmed)
        add(filmed if source % 10 == 9 and source > people else others, source + 1, np.empty(0))
    found = (
        Person.of(n, own).searched(deepcopy(searches[-bool(n % 20)]))
        for n, own in enumerate(filter(None, owned), 1)
    )
    material = Material(real.material.paths, None, tuple(sources), tuple(tracks), "made up")
    return Triage(material, tuple(found))


def measure(clip, people, photos, scratch):
    window = start(None, demo=True)
    window.resize(1366, 768)
    state, tab = window.state, window.tabs[-1]

    def idle(*owners):
        jobs = [job for owner in owners for job in owner.findChildren(Job)]
        return lambda: not any(job.busy for job in jobs)

    def search_settled():
        search = window.tabs[0].workspace
        return search and search.search.record and idle(window, state)()

    step("", lambda: None, search_settled)
    step("first showing it", lambda: window.show_workspace("Triage"), lambda: tab.workspace)
    triage = tab.workspace
    done, player, grid = idle(triage, state), triage.footage.player, triage.people.grid
    step(f"{clip.name}, from file to candidates", lambda: triage.receive_files([clip]), done)
    step("playing it", player.play.trigger, for_seconds(3))
    player.pause()

    photo, file = demo_probes()["stranger"].path, scratch / "large.case"
    with Case.create(file) as case:
        save_triage(case, made_up(triage.triage.triage, photo, people, photos))
    gc.collect()
    opening = f"opening a case of {people:,} people, {photos:,} photos and an hour of footage"
    step(opening, lambda: state.case_state.open(file), lambda: state.case_state.path and done())
    step("turning to it", lambda: window.show_workspace("Triage"), for_seconds(0.5))
    step("showing the names", triage.names.reveal, done)
    for index, order in ((2, "time"), (1, "frequency")):
        step(f"sorting by {order}", lambda n=index: triage.people.order.setCurrentIndex(n), done)
    for name, bar in (("cards", grid.verticalScrollBar()), ("lanes", triage.sources.timeline.down)):
        scroll = for_seconds(
            2, lambda bar=bar: bar.setValue((bar.value() + 97) % (bar.maximum() + 1))
        )
        step(f"scrolling the {name}", lambda: None, scroll)

    def select(*rows):
        triage.triage.select([triage.triage.overview.listed[each] for each in rows])

    step("selecting the most frequent person", lambda: select(0), done)
    step("selecting everyone", grid.selectAll, done)
    step("discarding everyone", triage.corrections.discard.trigger, done)
    step("undoing that", triage.undo_stack.undo, done)
    step("", lambda: select(0, 1), done)
    step("merging two people", triage.corrections.merge.trigger, done)
    step("finding a person by photo", lambda: triage.finding.read(photo), done)
    step("searching everyone again", lambda: triage.searching.search(again=True), for_seconds(5))
    step("", triage.searching.job.cancel, done)
    sheet = scratch / "sheet.pdf"
    step(
        "writing the contact sheet",
        lambda: triage.exports.job.start(lambda: write_contact_sheet(triage.triage.triage, sheet)),
        done,
    )
    step("the full collection of garbage, every two minutes", gc.collect, done)
    step("closing the case", state.case_state.close, done)
    assert not triage.notice.text() and sheet.exists(), triage.notice.text()
    state.shut_down()


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--clip", type=Path, default=CLIP)
    parser.add_argument("--people", type=int, default=5000)
    parser.add_argument("--photos", type=int, default=20000)
    arguments, scratch = parser.parse_args(), Path(tempfile.mkdtemp())
    os.environ["XDG_CONFIG_HOME"] = str(scratch)  # the user's own settings stay as they are
    print(HEAD)
    try:
        measure(arguments.clip, arguments.people, arguments.photos, scratch)
    finally:
        shutil.rmtree(scratch)
