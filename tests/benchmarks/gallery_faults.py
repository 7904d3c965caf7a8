"""Does a gallery come through kills, power cuts and full disks in its old or its new state?

python tests/benchmarks/gallery_faults.py [--kills 240] [--protected] [--small-disk FOLDER]

FOLDER is on a file system of about 16 MB that nothing else uses, which the benchmark fills.
"""

import argparse
import multiprocessing
import os
import shutil
import stat
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

import numpy as np

from canthus.errors import GalleryError
from canthus.gallery import kinds, search
from canthus.gallery.adding import add_photos
from canthus.gallery.check import check
from canthus.gallery.editing import merge
from canthus.gallery.erasure import erase
from canthus.gallery.gallery import Gallery
from canthus.progress import finish
from canthus.storage.drafts import beside
from synthetic_gallery import contents, made_up, unit_vectors

SECTOR = 512


# Each change yields after each of its commits.
def enrol(gallery):
    for batch in range(2):
        yield add_photos(gallery, [made_up(f"new {i}", batch, size=30_000) for i in range(8)])


def merge_two(gallery):
    yield merge(gallery, gallery.find("person 1")[0].id, gallery.find("person 2")[0].id)


def erase_one(gallery):
    yield erase(gallery, gallery.find("person 3")[0].id)


def rebuild(gallery):
    random = np.random.default_rng(0)
    for rows in np.array_split(kinds.lacking(gallery, ["deep-2"]), 2):
        made = [(p, {"deep-2": unit_vectors(random, 128)}) for p in search.photos_at(gallery, rows)]
        yield kinds.put_templates(gallery, made)


CHANGES = {"enrol": enrol, "merge": merge_two, "erase": erase_one, "rebuild": rebuild}


class Trials:
    """One change, made again and again on copies of one gallery."""

    def __init__(self, folder, change, passphrase=None):
        self.change, self.passphrase = change, passphrase
        self.path = folder / "gallery.h5"
        self.journal = beside(self.path, "journal")
        self.path.unlink(missing_ok=True)
        with Gallery.create(self.path, passphrase) as gallery:
            self.keys = gallery.protection
            add_photos(gallery, [made_up(f"person {i % 6}", i, size=20_000) for i in range(18)])
            self.start = self.path.read_bytes()
            self.states = [contents(gallery), *(contents(gallery) for _ in change(gallery))]

    def put(self, file, journal=None):
        self.path.write_bytes(file)
        self.journal.unlink(missing_ok=True)
        if journal is not None:
            self.journal.write_bytes(journal)

    def verdict(self, reported):
        """What opens, given how many commits had been reported as done."""
        try:
            with Gallery.open(self.path, True, self.keys) as gallery:
                if finish(check(gallery)) or self.journal.exists():
                    return "BAD"
                found = contents(gallery)
        except GalleryError:
            return "BAD"
        finished = reported == len(self.states) - 1
        allowed = zip(("new",) if finished else ("old", "new"), self.states[reported:])
        return next((name for name, state in allowed if state == found), "BAD")

    def kills(self, count, random):
        """Kills a process at a random moment: half of them timed from its journal's appearing."""
        duration, _ = self._run(lambda: None)
        for trial in range(count):
            share = random.random()

            def wait(trial=trial, share=share):
                deadline = time.monotonic() + duration
                while trial % 2 and not self.journal.exists() and time.monotonic() < deadline:
                    pass
                time.sleep(share * duration / (4 if trial % 2 else 1))
                return True

            _, reported = self._run(wait)
            yield self.journal.exists(), self.verdict(reported)

    def _run(self, wait_to_kill):
        self.put(self.start)
        methods = multiprocessing.get_all_start_methods()
        context = multiprocessing.get_context("forkserver" if "forkserver" in methods else "spawn")
        context.set_forkserver_preload(["canthus.gallery.check", "canthus.gallery.editing"])
        reports, sender = context.Pipe(duplex=False)
        child = context.Process(
            target=_work, args=(self.path, self.passphrase, self.change, sender)
        )
        child.start()
        sender.close()
        times = [reports.recv()]
        if wait_to_kill():
            child.kill()
        child.join()
        with suppress(EOFError):
            while True:
                times.append(reports.recv())
        return times[-1] - times[0], len(times) - 1

    def power_cuts(self, per_sync, random):
        """Cuts just before each sync, and after each commit.

        Whatever was not synced is on the disk or not, at random: each sector, each file's length,
        and the journal's name.
        """
        self.put(self.start)
        durable = {self.path: self.start, self.journal: b""}
        cuts, named, reported, real_sync = [], False, 0, os.fsync

        def cut():
            for _ in range(per_sync):
                file, journal = (_torn(durable[path], path, random) for path in durable)
                kept = (named, self.journal.exists())[random.integers(2)]
                cuts.append((file, journal if kept else None, reported))

        def sync(descriptor):
            nonlocal named
            cut()
            status = os.fstat(descriptor)
            if stat.S_ISDIR(status.st_mode):
                named = self.journal.exists()
            for path in durable:
                if path.exists() and os.path.samestat(status, path.stat()):
                    durable[path] = path.read_bytes()
            real_sync(descriptor)

        with Gallery.open(self.path, False, self.keys) as gallery, patch("os.fsync", sync):
            for _ in self.change(gallery):
                reported += 1
                cut()
        for file, journal, done in cuts:
            self.put(file, journal)
            yield journal is not None, self.verdict(done)

    def full_disks(self, count):
        ballast = self.path.with_name("ballast")
        for free in np.geomspace(4096, 1 << 20, count).astype(int):
            self.put(self.start)
            ballast.write_bytes(bytes(shutil.disk_usage(self.path).free - free))
            reported, refused = 0, False
            with Gallery.open(self.path, False, self.keys) as gallery:
                try:
                    for _ in self.change(gallery):
                        reported += 1
                except GalleryError:
                    refused = True
            verdict = self.verdict(reported)
            ballast.unlink()
            yield refused, verdict if verdict == ("old" if refused else "new") else "BAD"


def _work(path, passphrase, change, reports):
    with Gallery.open(path, passphrase=passphrase) as gallery:
        reports.send(time.monotonic())
        for _ in change(gallery):
            reports.send(time.monotonic())


def _torn(synced, path, random):
    if not path.exists():
        return synced
    written = path.read_bytes()
    size = -(-max(len(synced), len(written)) // SECTOR) * SECTOR
    old, new = (np.frombuffer(b.ljust(size, b"\0"), np.uint8) for b in (synced, written))
    reached = random.random(size // SECTOR) < random.choice([0, 0.1, 0.5, 0.9, 1])
    lengths = sorted((len(synced), len(written)))
    length = random.choice([*lengths, random.integers(*lengths, endpoint=True)])
    return np.where(reached.repeat(SECTOR), new, old)[:length].tobytes()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=240)
    parser.add_argument("--small-disk", type=Path)
    parser.add_argument("--protected", action="store_true")
    arguments = parser.parse_args()
    passphrase = "a benchmark's passphrase" if arguments.protected else None
    random, bad = np.random.default_rng(0), 0
    print(f"{'fault':10} {'change':8} trials  mid-commit  old  new  bad")
    with tempfile.TemporaryDirectory() as folder:
        for name, change in CHANGES.items():
            trials = Trials(Path(folder), change, passphrase)
            faults = {
                "kill": trials.kills(arguments.kills // len(CHANGES), random),
                "power cut": trials.power_cuts(10, random),
            }
            if arguments.small_disk:
                cramped = Trials(arguments.small_disk, change, passphrase)
                faults["full disk"] = cramped.full_disks(15)
            for fault, results in faults.items():
                midway, verdicts = zip(*results)
                count = Counter(verdicts)
                bad += count["BAD"]
                print(
                    f"{fault:10} {name:8} {len(verdicts):6} {sum(midway):11}"
                    f" {count['old']:4} {count['new']:4} {count['BAD']:4}",
                    flush=True,
                )
    raise SystemExit(bad > 0)


if __name__ == "__main__":
    main()
