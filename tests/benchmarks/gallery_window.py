"""How the Gallery workspace keeps up with a large gallery, which it opens read-only.

It is the `browse` part of speed.py.
"""

import gc
import statistics
import sys
import time

from PySide6.QtWidgets import QApplication

from canthus.gallery.browse import SortColumn
from canthus.gallery.gallery import Gallery
from canthus_app.gallery.workspace import GalleryWorkspace
from canthus_app.jobs import SWITCH_INTERVAL
from canthus_app.state import AppState
from canthus_app.theme import theme
from speed_table import row
from window_speed import idle, step

FRAMES = 100


def until_shown(workspace, name, act):
    step(f"Gallery workspace: {name}", idle(workspace), act)
    if problem := workspace.subjects.list.notice.text():
        sys.exit(problem)


def scroll(view, name, stride):
    bar, frames = view.verticalScrollBar(), []
    for frame in range(1, FRAMES + 1):
        start = time.perf_counter()
        bar.setValue(frame * stride)
        QApplication.processEvents()
        frames.append(1000 * (time.perf_counter() - start))
        time.sleep(1 / 60)
    typical, worst = statistics.median(frames), max(frames)
    row(f"Gallery workspace: {name}", f"{typical:.1f} ms a frame, at most {worst:.0f} ms")


def measure(path):
    application = QApplication([])
    sys.setswitchinterval(SWITCH_INTERVAL)  # both as the application does
    gc.disable()
    theme().choose("light")
    state = AppState()
    workspace = GalleryWorkspace(state)
    theme().dress(workspace)
    list(workspace.build())
    workspace.resize(1366, 660)
    workspace.show()
    application.processEvents()
    subjects = workspace.subjects.list
    with Gallery.open(path, read_only=True) as state.gallery:
        summary = state.gallery.summary()
        first = f"the first screen of {summary.subjects:,} subjects"
        until_shown(workspace, first, state.gallery_opened.emit)
        for index, name in enumerate(("scrolling thumbnails", "scrolling the table")):
            subjects.layouts.setCurrentIndex(index)
            end = subjects.view.verticalScrollBar()
            scroll(subjects.view, f"{name}, by the wheel", 40)
            scroll(subjects.view, f"{name}, end to end", end.maximum() // FRAMES)
        until_shown(workspace, "selecting all", subjects.view.selectAll)
        for name, key in (
            ("sorting by label", SortColumn.LABEL),
            ("reversing that", SortColumn.LABEL),
            ("sorting by a field", summary.fields[0]),
        ):
            until_shown(workspace, name, lambda key=key: subjects.filter.sort_by(key))
        for text in ("12", "123"):
            subjects.filter.text.setText(text)
            until_shown(workspace, f"finding “{text}”", subjects.filter.text.returnPressed.emit)
        state.shut_down()
