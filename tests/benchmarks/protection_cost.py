"""What does protection cost? Plain and protected galleries take turns, and processor time is taken.

python tests/benchmarks/protection_cost.py PEOPLE [--scale FOLDER SIZE]

PEOPLE has a folder of photos for each person, as LFW's. `--scale` also measures the storage alone,
with no face to analyse, on gallery_scale.py's gallery of that size, which is kept in FOLDER.
Set OPENBLAS_NUM_THREADS=1, as the commands do. An idle thread would spin, and its time be counted.
"""

import argparse
import shutil
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

from canthus.engine import Engine
from canthus.gallery import audit
from canthus.gallery.adding import add_photos
from canthus.gallery.gallery import Gallery
from canthus.media.entries import list_entries
from canthus.progress import finish
from canthus.storage.keys import Protection
from canthus.storage.protecting import protect
from canthus.workflows.enrol import enrol
from canthus.workflows.locate import Refusal, locate
from canthus.workflows.search import search
from gallery_scale import KINDS, built, full_search
from synthetic_gallery import made_up

PASSPHRASE = "a benchmark's passphrase"
PEOPLE, BATCH, PROBES, REPEATS = 300, 10, 60, 21


def timed(work, *arguments):
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def compare(name, galleries, work, inputs):
    times = defaultdict(list)
    for turn, each in enumerate(inputs):
        for gallery in galleries[:: 1 if turn % 2 else -1]:
            times[gallery].append(timed(work, gallery, each))
    plain, protected = (median(times[gallery]) * 1000 for gallery in galleries)
    print(
        f"{name:44} {plain:9.1f} ms {protected:9.1f} ms {protected / plain - 1:+7.1%}", flush=True
    )


def whole_workflows(people, folder):
    engine = Engine(threads=1)
    photos = [min(person.iterdir()) for person in sorted(people.iterdir())[: PEOPLE + PROBES]]
    entries = list_entries(photos[:PEOPLE])
    batches = [entries[start : start + BATCH] for start in range(0, PEOPLE, BATCH)]
    found = (locate(engine, photo, "largest") for photo in photos[PEOPLE:])
    probes = [each.pair for each in found if not isinstance(each, Refusal)]
    with (
        Gallery.create(folder / "a.h5") as plain,
        Gallery.create(folder / "b.h5", PASSPHRASE) as safe,
    ):
        both = plain, safe
        compare(
            f"enrol {BATCH} photos",
            both,
            lambda g, b: finish(enrol(engine, g, b, "largest")),
            batches,
        )
        compare(
            f"warm search of {PEOPLE}", both, lambda g, p: finish(search(engine, g, *p)), probes
        )


def storage_alone(path, folder):
    copy = Path(shutil.copy(path, folder / "protected.h5"))
    with Gallery.open(copy) as gallery:
        seconds = timed(finish, protect(gallery.file, keys := Protection.new(PASSPHRASE)))
    sizes = path.stat().st_size, copy.stat().st_size
    print(
        f"protecting {sizes[0] / 1e9:.2f} GB: {seconds:.1f} s, {sizes[1] / sizes[0] - 1:+.1%} size"
    )
    probes = [made_up(f"probe {i}", kinds=KINDS).finding.templates for i in range(REPEATS)]

    def opened(file, passphrase, probe=None):
        with Gallery.open(file, passphrase=passphrase) as gallery:
            full_search(gallery, probe) if probe else gallery.summary()

    def logged_search(gallery, probe):
        audit.record(gallery, "search", [photo.id for photo in full_search(gallery, probe)])

    files = path, copy
    compare("open, with the passphrase", files, opened, [PASSPHRASE] * 5)
    compare("open, with the key at hand", files, opened, [keys] * REPEATS)
    compare("open and first scan", files, lambda file, p: opened(file, keys, p), probes[:3])
    with Gallery.open(path) as plain, Gallery.open(copy, passphrase=keys) as safe:
        for probe in probes:  # so that neither side's pages must first come from the disk
            full_search(plain, probe), full_search(safe, probe)
        compare("warm scan, shortlist and log", (plain, safe), logged_search, probes)
        new = [
            [
                made_up(f"new {time.time()} {batch} {i}", kinds=KINDS, size=15_000)
                for i in range(BATCH)
            ]
            for batch in range(REPEATS)
        ]
        compare(f"store {BATCH} analysed photos", (plain, safe), add_photos, new)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("people", type=Path, nargs="?")
    parser.add_argument("--scale", nargs=2, metavar=("FOLDER", "SIZE"))
    arguments = parser.parse_args()
    print(f"{'median processor time':44} {'plain':>12} {'protected':>12}")
    with tempfile.TemporaryDirectory() as folder:
        if arguments.people:
            whole_workflows(arguments.people, Path(folder))
        if arguments.scale:
            storage_alone(built(Path(arguments.scale[0]), int(arguments.scale[1])), Path(folder))


if __name__ == "__main__":
    main()
