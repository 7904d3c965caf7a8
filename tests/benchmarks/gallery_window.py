"""How the Gallery workspace keeps up with a large gallery, which it opens read-only.

python tests/benchmarks/gallery_window.py GALLERY.h5
"""

import argparse
import statistics
import sys
import time
from pathlib import Path

from PySide6.QtWidgets import QApplication

from canthus.gallery.browse import Column
from canthus.gallery.gallery import Gallery
from canthus_app.gallery.workspace import GalleryWorkspace
from canthus_app.jobs import Job
from canthus_app.state import AppState
from canthus_app.theme import theme

FRAMES = 200


def until_shown(workspace, name, act):
    """Print how long `act` takes to show, and the longest that the window could not answer."""
    jobs, stall = workspace.findChildren(Job), 0.0
    start = last = time.perf_counter()
    act()
    while True:
        QApplication.processEvents()
        now = time.perf_counter()
        stall, last = max(stall, now - last), now
        if not any(job.busy for job in jobs):
            break
        time.sleep(0.001)
    if problem := workspace.subjects.list.notice.text():
        sys.exit(problem)
    print(f"{name:<28} {last - start:6.2f} s   longest stall {1000 * stall:4.0f} ms", flush=True)


def scroll(view, name, stride):
    bar, frames = view.verticalScrollBar(), []
    for frame in range(1, FRAMES + 1):
        start = time.perf_counter()
        bar.setValue(frame * stride)
        QApplication.processEvents()
        frames.append(1000 * (time.perf_counter() - start))
        time.sleep(1 / 60)
    print(f"{name:<28} {statistics.median(frames):6.1f} ms a frame, at most {max(frames):.0f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gallery", type=Path)
    path = parser.parse_args().gallery
    application = QApplication([])
    sys.setswitchinterval(0.0005)  # as the application does
    theme().choose("light")
    state = AppState()
    workspace = GalleryWorkspace(state)
    workspace.resize(1366, 660)
    workspace.show()
    application.processEvents()
    subjects = workspace.subjects.list
    with Gallery.open(path, read_only=True) as state.gallery:
        summary = state.gallery.summary()
        print(f"{summary.subjects:,} subjects")
        until_shown(workspace, "First screen", state.gallery_opened.emit)
        for index, name in enumerate(("Thumbnails", "Table")):
            subjects.layouts.setCurrentIndex(index)
            end = subjects.view.verticalScrollBar()
            scroll(subjects.view, f"{name}, by the wheel", 40)
            scroll(subjects.view, f"{name}, end to end", end.maximum() // FRAMES)
        until_shown(workspace, "Select all", subjects.view.selectAll)
        for key in (Column.LABEL, Column.LABEL, *summary.fields[:1]):
            until_shown(workspace, "Sort", lambda key=key: subjects.filter.sort_by(key))
        for text in ("12", "123"):
            subjects.filter.text.setText(text)
            until_shown(workspace, f"Find {text}", subjects.filter.text.returnPressed.emit)
        state.shut_down()


if __name__ == "__main__":
    main()
