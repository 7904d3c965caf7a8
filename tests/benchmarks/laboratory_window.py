"""The window's times for a protected gallery that holds unsolved faces, and for fitting a matcher.

It is the `laboratory` part of speed.py.
"""

import shutil
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt

from canthus.engine import Engine
from canthus.gallery.gallery import Gallery
from canthus.gallery.unsolved import NewImage, NewUnsolved, keep
from canthus.media.entries import list_entries
from canthus.media.photo import read_photo
from canthus.progress import finish
from canthus.storage.keys import Protection
from canthus.storage.protecting import protect
from canthus.workflows.locate import locate
from canthus.workflows.unsolved_probes import mark_of
from canthus_app.application import start
from canthus_app.gallery.import_dialog import ImportPlan
from canthus_app.gallery.importing import Importing
from canthus_app.gallery.keep_unsolved import keep_as_unsolved
from speed_inputs import canthus
from window_speed import for_seconds, idle, opened, step, until

ENROLLED, HELD, DISTINCT = 1000, 10_000, 500
IMPORTED = (1, 200)
FITTED = (50, 500)


def prepared(inputs, keys):
    """The gallery's path. The unsolved faces are of people who are never enrolled."""
    path, engine, faces = inputs.scratch / "laboratory.h5", Engine(), []
    canthus("enroll", path, inputs.folder(ENROLLED), "--face", "centre")
    shared = read_photo(inputs.people[-1][0])  # no comparison reads the original
    for photos in inputs.people[-DISTINCT:]:
        pixels, face = locate(engine, photos[0], "centre").pair
        image = NewImage(shared, face, 1, engine.templates(pixels, face), b"")
        faces.append(NewUnsolved([image], "", None, 0.01))
    with Gallery.open(path) as gallery:
        keep(gallery, [replace(faces[n % DISTINCT], reference=f"R{n}") for n in range(HELD)])
        with gallery.writing() as layout:  # as if each had had its first search
            store, marks = layout.unsolved, [mark_of(engine.matcher()), 0, 0, 0]
            store.totals.checked = len(layout.log)
            for row in range(HELD):
                store.faces[row] = store.faces[row]._replace(searches=1, matchers=marks)
        finish(protect(gallery.file, keys))
    return path


def timed(window, work, act):
    """Some jobs begin only once their page is painted, so it waits for a moment at least."""
    soon = for_seconds(0.1)
    step(f"Window: {work}", lambda: soon() and idle(window, window.state)(), act)


def unsolved_faces(window, inputs):
    state, search = window.state, window.tabs[0].workspace.search
    for name, probe in zip(("the first", "a later"), inputs.probes):
        search.close_probe()
        work = f"Window: {name} probe in it, from file to list"
        step(work, lambda: search.listing, partial(search.open_probe, probe))
        until(idle(window))
    found = locate(state.engine(), inputs.probes[2], "centre")
    dialog = keep_as_unsolved(window, state, [(found.photo, found.face)])
    dialog.reference.setText("2027-014")
    timed(window, "keeping a face whose person is enrolled", dialog.proceed.click)
    assert "raised" in dialog.notice.text(), dialog.notice.text()
    dialog.reject()
    workspace = opened(window, "Gallery")
    until(idle(window))
    pages = workspace.sidebar.pages
    for page in ("Unsolved faces", "Hits"):
        (item,) = pages.findItems(page, Qt.MatchFlag.MatchStartsWith)
        timed(window, f"showing {page}", partial(pages.setCurrentItem, item))
    assert workspace.unsolved.model.rowCount() == HELD + 1
    newcomers = iter(inputs.people[ENROLLED:])
    for count in IMPORTED:
        folder = inputs.scratch / f"{count} newcomers"
        folder.mkdir()
        for _ in range(count):
            shutil.copy(next(newcomers)[0], folder)
        plan = ImportPlan(list_entries([folder], None), "centre")
        timed(window, f"importing {count}", partial(workspace.findChild(Importing).start, plan))


def fitting(window, inputs):
    panel = opened(window, "Validate").matchers
    timed(window, "opening the dialog that fits a matcher", panel.fit_action.trigger)
    dialog = panel.dialog
    dialog.name.setText("Timed")
    dialog.population.setText("LFW")
    for people in FITTED:
        dialog.photos.setText(str(inputs.folder(people, each=2)))
        timed(window, f"fitting to two photos of {people} people", dialog.go_on)
        assert dialog.fitted, dialog.notice.text()


def measure(inputs):
    path = prepared(inputs, keys := Protection.new("a benchmark's passphrase"))
    window = start(None, demo=False)
    window.resize(1366, 768)
    until(for_seconds(2))
    work = f"opening a protected gallery of {ENROLLED:,} people and {HELD:,} unsolved faces"
    timed(window, work, partial(window.state.open_gallery, path, keys))
    opened(window, "Search")
    unsolved_faces(window, inputs)
    fitting(window, inputs)
    window.hide()
    window.state.shut_down()
