"""False hits over a wait of thousands of enrolments, who is found, and what the waiting costs.

    PYTHONPATH=resources/recipes python tests/benchmarks/unsolved_wait.py \
        DATA TRAIN.csv MODELS CACHE

It uses the shipped models alone. The wait is measured on LFW's reporting photos. Set TABLES to
`wait` or `speed` to print only that one.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from canthus.engine import Engine
from canthus.gallery.adding import add_photos
from canthus.gallery.gallery import Gallery
from canthus.gallery.hits import list_hits
from canthus.gallery.records import Analysis, Claim, NewPhoto, Origin
from canthus.gallery.unsolved import NewImage, NewUnsolved, keep
from canthus.media.photo import read_photo
from canthus.progress import finish
from canthus.workflows.search import SearchSettings, rank
from canthus.workflows.unsolved_hits import find_hits
from canthus.workflows.unsolved_probes import mark_of
from fitting import CONDITIONS, FittingData

AT_FIRST, AN_IMPORT = 300, 100  # people
HELD = 10_000
SHIPPED = ("deep", "spartans")


def own_templates(engine, sample):
    return {kind: sample.templates[kind] for kind in engine.kinds}


def new_photos(engine, faces):
    return [
        NewPhoto(
            Claim(str(label)),
            str(path).encode(),
            Origin(path.name),
            Analysis(entry.face, 1, own_templates(engine, sample), b""),
        )
        for label, path, entry, sample in zip(
            faces.labels, faces.paths, faces.entries, faces.samples
        )
    ]


def new_unsolved(engine, faces, suffix=""):
    """Each under its person's name. All share one original, which no comparison reads."""
    photo = read_photo(faces.paths[0])
    return [
        NewUnsolved(
            [NewImage(photo, entry.face, 1, own_templates(engine, sample), b"")],
            f"{label}{suffix}",
            None,
            0.01,
        )
        for label, entry, sample in zip(faces.labels, faces.entries, faces.samples)
        if not sample.quality.unsuitable
    ]


def wait(data, engine, folder):
    """Half of the unsolved faces' people are enrolled at some time in the wait, and half never."""
    print("| Probe | Never enrolled | Any false hit | By a link | Enrolled | Found | Searched |")
    firsts, seconds = data.sets.reporting
    references = new_photos(engine, data.faces(firsts, models=SHIPPED))
    random = np.random.default_rng(0)
    for condition in CONDITIONS:
        probes = data.faces(seconds, condition, SHIPPED)
        people = random.permutation(np.unique(probes.labels))
        never, later = set(people[::2]), set(people[1::2])
        others = [each for each in references if each.claim.label not in never | later]
        rest = others[AT_FIRST:] + [each for each in references if each.claim.label in later]
        rest = [rest[place] for place in random.permutation(len(rest))]
        with Gallery.create(folder / f"{condition}.h5") as gallery:
            add_photos(gallery, others[:AT_FIRST])
            keep(gallery, new_unsolved(engine, probes))
            for start in range(-AN_IMPORT, len(rest), AN_IMPORT):
                add_photos(gallery, rest[max(start, 0) : start + AN_IMPORT])
                finish(find_hits(engine, gallery))
            hits = list_hits(gallery)
            searched = sum(
                any(each.above_threshold and each.subject == label for each in result.candidates)
                for label, sample in zip(probes.labels, probes.samples)
                if label in later
                for result in [rank(engine, gallery, [sample], SearchSettings(top=3))]
            )
        linked = {name for h in hits if h.other_id for name in (h.reference, h.other_reference)}
        false = never & ({hit.reference for hit in hits} | linked)
        found = {hit.reference for hit in hits if hit.subject == hit.reference}
        print(
            f"| {condition} | {len(never)} | {len(false)} ({len(false) / len(never):.1%}) |"
            f" {len(never & linked)} | {len(later)} | {len(found) / len(later):.1%} |"
            f" {searched / len(later):.1%} | after {len(rest):,} enrolments",
            flush=True,
        )
        # LFW has some people under two names, which only a reader can tell.
        pairs = [(hit.reference, hit.subject or hit.other_reference) for hit in hits]
        print(*(f"{a} = {b}" for a, b in pairs if {a, b} & never), sep=", ", file=sys.stderr)


def speed(data, engine, folder):
    """`canthus enroll` from start to exit, into 1,000 people, without and with 10,000 held."""
    faces = data.faces(data.sets.view_1[0], models=SHIPPED)
    faces = faces[np.append(True, faces.labels[1:] != faces.labels[:-1])]  # one photo a person
    distinct = new_unsolved(engine, faces[1300:])
    held = [replace(distinct[n % len(distinct)], reference=f"R{n}") for n in range(HELD)]
    with Gallery.create(folder / "none.h5") as gallery:
        add_photos(gallery, new_photos(engine, faces[:1000]))
    with Gallery.open(shutil.copy(gallery.path, folder / "many.h5")) as gallery:
        keep(gallery, held)
        with gallery.writing() as layout:  # as if each had had its first search
            store, marks = layout.unsolved, [mark_of(engine.matcher()), 0, 0, 0]
            store.totals.checked = len(layout.log)
            for row in range(HELD):
                store.faces[row] = store.faces[row]._replace(searches=1, matchers=marks)
    command = [Path(sys.executable).with_name("canthus"), "enroll", folder / "copy.h5"]
    no_models = os.environ | {"CANTHUS_MODELS": str(folder / "no models")}
    print("| Photos | None held | 10,000 held | Time | Processor time |")
    for count in (1, 30, 300):
        arguments = [*command, *faces.paths[1000:][:count], "--face", "centre"]
        times = {"none": [], "many": []}
        for name in list(times) * 3:
            shutil.copy(folder / f"{name}.h5", folder / "copy.h5")
            os.sync()
            before = os.times()
            subprocess.run(arguments, env=no_models, capture_output=True, check=True)
            _, _, user, system, wall = np.subtract(os.times(), before)
            times[name].append((wall, user + system))
        none, many = (np.min(each, axis=0) for each in times.values())
        more = " | ".join(f"{share:+.1%}" for share in many / none - 1)
        print(f"| {count} | {none[0]:.2f} s | {many[0]:.2f} s | {more} |", flush=True)


def main():
    data = FittingData(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        engine = Engine(Path(folder) / "no models", threads=1)
        for table in (wait, speed):
            if table.__name__ in os.environ.get("TABLES", table.__name__):
                table(data, engine, Path(folder))


if __name__ == "__main__":
    main()
