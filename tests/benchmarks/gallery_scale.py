"""How a gallery's operations change with its size.

It is the `scale` part of speed.py.

Each subject has one tiny photo, three fields and five synthetic templates. A million take 7 GB,
and are kept for the next run. Every row is measured in a new process.
"""

import multiprocessing
import os
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from statistics import median

import numpy as np

from canthus.gallery import browse, search
from canthus.gallery.adding import add_photos, already_held
from canthus.gallery.erasure import erase
from canthus.gallery.gallery import Gallery
from canthus.gallery.records import Claim
from speed_table import duration, row, seconds
from synthetic_gallery import made_up, unit_vectors

KINDS = {"a-1": 128, "b-1": 128, "c-1": 128, "d-1": 128, "spartans-1": 512}
SCANNED = ("a-1", "b-1", "c-1")  # as many as `fused` scans with the optional models
BATCH = 5000
REPEATS = 15
SHORTLIST = 120
MEMORY = "peak memory"


def built(folder, size):
    path = folder / f"{size}.h5"
    if path.exists():
        with Gallery.open(path, read_only=True) as gallery:
            if gallery.summary().subjects >= size:
                return path
    with Gallery.open_or_create(path) as gallery:
        model = made_up("model", kinds={})
        for start in range(gallery.summary().subjects, size, BATCH):
            random = np.random.default_rng(start)
            numbers = range(start, min(start + BATCH, size))
            vectors = {kind: unit_vectors(random, len(numbers), n) for kind, n in KINDS.items()}
            batch = []
            for i, (number, draw) in enumerate(zip(numbers, random.integers(1 << 40, size=BATCH))):
                fields = {"Case": f"C-{draw % 10**7}", "Town": f"T{draw % 500}", "Sex": "FM"[i % 2]}
                templates = {kind: vectors[kind][i] for kind in KINDS}
                claim = Claim(f"Person {number * 7919 % size}", fields)
                finding = replace(model.finding, templates=templates)
                batch.append(replace(model, claim=claim, data=b"%d" % number, finding=finding))
            add_photos(gallery, batch)
    return path


def full_search(gallery, probe):
    """Scan, then read the shortlist's exact templates and the first 20 candidates."""
    with gallery.reading():
        scope = search.scope(gallery, {})
        scores = sum(search.scan(gallery, kind, probe[kind][None])[0] for kind in SCANNED)
        scores[scope.left_out] = -np.inf
        rows = search.highest(scores, min(SHORTLIST, scope.photos))
        exact = sum(search.templates(gallery, kind, rows) @ probe[kind] for kind in KINDS)
        return search.photos_at(gallery, rows[np.argsort(-exact)[:20]])


def changes(path):
    times = {"open": [seconds(lambda: Gallery.open(path).close()) for _ in range(REPEATS)]}
    newcomers = [made_up(f"newcomer {i}", kinds=KINDS, size=15_000) for i in range(REPEATS)]
    with Gallery.open(path) as gallery:
        times["enrol one"] = [seconds(add_photos, gallery, [new]) for new in newcomers]
        times["find by label"] = [seconds(gallery.find, f"Person {i}") for i in range(REPEATS)]
        times["find by hash"] = [
            seconds(already_held, gallery, new.claim, f"{i:064x}")
            for i, new in enumerate(newcomers)
        ]
        ids = [gallery.find(new.claim.label)[0].id for new in newcomers]
        times["find by id"] = [seconds(gallery.subject, name) for name in ids]
        times["erase one"] = [seconds(erase, gallery, name) for name in ids]
    return {name: median(values) for name, values in times.items()}


def first_search_from_disk(path):
    if not hasattr(os, "posix_fadvise"):
        return {}
    with path.open("rb") as file:
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    probe = made_up("probe", kinds=KINDS).finding.templates
    elapsed = seconds(lambda: full_search(Gallery.open(path), probe))
    return {"open and first search, file not cached": elapsed}


def search_and_browse(path):
    probe = made_up("probe", kinds=KINDS).finding.templates
    start = time.perf_counter()
    with Gallery.open(path) as gallery:
        full_search(gallery, probe)
        times = {"open and first search": time.perf_counter() - start}
        times["later searches"] = median(seconds(full_search, gallery, probe) for _ in range(5))
        queries = {
            "list": browse.Query(),
            "filter by words": browse.Query("t42 person"),
            "filter by a field": browse.Query(where={"Town": "T42"}),
            "sort by a field": browse.Query(sort="Case"),
        }
        for name, query in queries.items():
            times[f"{name}, first"] = seconds(browse.select, gallery, query)
            times[f"{name}, again"] = seconds(browse.select, gallery, query)
        rows = browse.select(gallery, queries["sort by a field"])
        times["a page of 50"] = seconds(browse.subjects_at, gallery, rows[len(rows) // 2 :][:50])
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return times | {MEMORY: peak / (1e6 if sys.platform == "darwin" else 1e3)}


def measure(folder, sizes):
    columns = []
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as new:
        for size in sizes:
            path = new.submit(built, folder, size).result()
            columns.append({})
            for times in (changes, first_search_from_disk, search_and_browse):
                columns[-1] |= new.submit(times, path).result()
    row("Gallery: subjects", " / ".join(f"{size:,}" for size in sizes))
    for name in columns[0]:
        written = "{:,.0f} MB".format if name == MEMORY else duration
        row(f"Gallery: {name}", " / ".join(written(column[name]) for column in columns))
