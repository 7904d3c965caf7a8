"""How a gallery's operations change with its size.

python tests/benchmarks/gallery_scale.py FOLDER [--sizes 10000 100000 1000000] [--cpu]

Each subject has one tiny photo, three fields and five synthetic templates. A million take 7 GB in
FOLDER, where they are kept for the next run. Every row is measured in a new process.
"""

import argparse
import multiprocessing
import os
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path
from statistics import median

import numpy as np

from canthus.gallery import browse, search
from canthus.gallery.adding import add_photos, already_held
from canthus.gallery.erasure import erase
from canthus.gallery.gallery import Gallery
from canthus.gallery.records import Claim
from synthetic_gallery import made_up, unit_vectors

KINDS = {"a-1": 128, "b-1": 128, "c-1": 128, "d-1": 128, "spartans-1": 512}
BATCH = 5000
REPEATS = 15
SHORTLIST = 200
CLOCK = time.process_time if "--cpu" in sys.argv else time.perf_counter  # in each process


def build(path, size):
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


def timed(call, *arguments):
    start = CLOCK()
    call(*arguments)
    return 1000 * (CLOCK() - start)


def full_search(gallery, probe):
    """Scan every kind, then read the shortlist's exact templates and the first 20 candidates."""
    with gallery.reading():
        scores = sum(search.scan(gallery, kind, probe[kind][None])[0] for kind in KINDS)
        scores[~search.eligible(gallery)] = -np.inf
        rows = np.argpartition(-scores, SHORTLIST)[:SHORTLIST]
        exact = sum(search.templates(gallery, kind, rows) @ probe[kind] for kind in KINDS)
        return search.photos_at(gallery, rows[np.argsort(-exact)[:20]])


def changes(path):
    times = {"open": [timed(lambda: Gallery.open(path).close()) for _ in range(REPEATS)]}
    newcomers = [made_up(f"newcomer {i}", kinds=KINDS, size=15_000) for i in range(REPEATS)]
    with Gallery.open(path) as gallery:
        times["enrol one"] = [timed(add_photos, gallery, [new]) for new in newcomers]
        times["find by label"] = [timed(gallery.find, f"Person {i}") for i in range(REPEATS)]
        times["find by hash"] = [
            timed(already_held, gallery, new.claim, f"{i:064x}") for i, new in enumerate(newcomers)
        ]
        ids = [gallery.find(new.claim.label)[0].id for new in newcomers]
        times["find by id"] = [timed(gallery.subject, name) for name in ids]
        times["erase one"] = [timed(erase, gallery, name) for name in ids]
    return {f"{name}, ms": median(values) for name, values in times.items()}


def first_search_from_disk(path):
    if not hasattr(os, "posix_fadvise"):
        return {}
    with path.open("rb") as file:
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    probe = made_up("probe", kinds=KINDS).finding.templates
    elapsed = timed(lambda: full_search(Gallery.open(path), probe))
    return {"open and first search, file not cached, ms": elapsed}


def search_and_browse(path):
    probe = made_up("probe", kinds=KINDS).finding.templates
    start = CLOCK()
    with Gallery.open(path) as gallery:
        full_search(gallery, probe)
        times = {"open and first search": 1000 * (CLOCK() - start)}
        times["later searches"] = median(timed(full_search, gallery, probe) for _ in range(5))
        queries = {
            "list": browse.Query(),
            "filter by words": browse.Query("t42 person"),
            "filter by a field": browse.Query(where={"Town": "T42"}),
            "sort by a field": browse.Query(sort="Case"),
        }
        for name, query in queries.items():
            times[f"{name}, first"] = timed(browse.select, gallery, query)
            times[f"{name}, again"] = timed(browse.select, gallery, query)
        rows = browse.select(gallery, queries["sort by a field"])
        times["a page of 50"] = timed(browse.subjects_at, gallery, rows[len(rows) // 2 :][:50])
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    memory = {"peak memory, MB": peak / (1e6 if sys.platform == "darwin" else 1e3)}
    return {f"{name}, ms": value for name, value in times.items()} | memory


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000, 1_000_000])
    parser.add_argument("--cpu", action="store_true", help="processor time, for a busy machine")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    columns = []
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as new:
        for size in arguments.sizes:
            path = arguments.folder / f"{size}.h5"
            new.submit(build, path, size).result()
            columns.append({"file, MB": path.stat().st_size / 1e6})
            for measure in (changes, first_search_from_disk, search_and_browse):
                columns[-1] |= new.submit(measure, path).result()
    print(f"{'subjects':44}", *(f"{size:10,}" for size in arguments.sizes))
    for name in columns[0]:
        print(f"{name:44}", *(f"{column[name]:10.2f}" for column in columns))


if __name__ == "__main__":
    main()
