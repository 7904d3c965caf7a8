"""Do several accounts that write to one gallery lose anything when some of them are killed?

python tests/benchmarks/gallery_writers.py [--kills 100] [--protected]

One process enrols without pause. Beside it, another is started and killed again and again. As root,
each has an account of its own, and they share only a group.
"""

import argparse
import itertools
import multiprocessing
import os
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np

from canthus.gallery.adding import add_photos
from canthus.gallery.check import check
from canthus.gallery.gallery import Gallery
from canthus.progress import finish
from canthus.storage.drafts import beside
from canthus.storage.sharing import share
from synthetic_gallery import made_up

GROUP, OWNER, COLLEAGUES, STRANGER = 61000, 61001, (61002, 61003), 61009
AS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0


def start(user, work, *arguments):
    """A process of that account that runs `work(*arguments, pipe)`, and the pipe's other end."""
    methods = multiprocessing.get_all_start_methods()
    context = multiprocessing.get_context("forkserver" if "forkserver" in methods else "spawn")
    context.set_forkserver_preload(["canthus.gallery.check", "canthus.gallery.editing"])
    near, far = context.Pipe()
    process = context.Process(target=_as, args=(user, work, (*arguments, far)), daemon=True)
    process.start()
    far.close()
    return process, near


def _as(user, work, arguments):
    if AS_ROOT:
        os.setgroups([] if user == STRANGER else [GROUP])
        os.setgid(user)
        os.setuid(user)
        os.umask(0o077)
    try:
        work(*arguments)
    except Exception as error:
        arguments[-1].send(error)


def run(user, work, *arguments):
    process, pipe = start(user, work, *arguments)
    answer = pipe.recv()
    process.join()
    return answer


def create(path, passphrase, shared, pipe):
    with Gallery.create(path, passphrase) as gallery:
        pipe.send(share(gallery.file, str(GROUP)) if shared and AS_ROOT else "")


def enrol(path, passphrase, prefix, pipe):
    """Reports each label once it is on the disk, until it is told to stop."""
    with Gallery.open(path, passphrase=passphrase) as gallery:
        for number in itertools.count():
            add_photos(gallery, [made_up(f"{prefix} {number}", size=30_000)])
            pipe.send(f"{prefix} {number}")
            if pipe.poll():
                return


@contextmanager
def owned_gallery(passphrase=None, shared=True):
    with tempfile.TemporaryDirectory() as folder:
        if AS_ROOT:
            os.chown(folder, OWNER, OWNER)
        path = Path(folder, "lab.h5")
        assert isinstance(answer := run(OWNER, create, path, passphrase, shared), str), answer
        yield path


def trial(kills, passphrase, random):
    """Returns how many enrolments were reported, and all that went wrong."""
    with owned_gallery(passphrase) as path:
        steady, steady_pipe = start(OWNER, enrol, path, passphrase, "steady")
        reports = [steady_pipe.recv()]
        for kill in range(kills):
            victim, pipe = start(COLLEAGUES[kill % 2], enrol, path, passphrase, f"killed {kill}")
            reports.append(pipe.recv())
            deadline = time.monotonic() + 1
            while not _is_committing(path, COLLEAGUES[kill % 2]) and time.monotonic() < deadline:
                time.sleep(0.0002)
            time.sleep(random.choice([0, 0.002, 0.02]) * random.random())
            victim.kill()
            victim.join()
            reports += _rest(pipe)
            while steady_pipe.poll() and steady.is_alive():
                reports.append(steady_pipe.recv())
        steady_pipe.send("stop")
        steady.join()
        reports += _rest(steady_pipe)
        with Gallery.open(path, passphrase=passphrase) as gallery:
            wrong = [r for r in reports if not (isinstance(r, str) and len(gallery.find(r)) == 1)]
            wrong += finish(check(gallery))
        return len(reports), wrong + [file.name for file in path.parent.iterdir() if file != path]


def _is_committing(path, user):
    with suppress(FileNotFoundError):
        return beside(path, "journal").stat().st_uid == user or not AS_ROOT
    return False


def _rest(pipe):
    reports = []
    with suppress(EOFError, ConnectionError):
        while True:
            reports.append(pipe.recv())
    return reports


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--protected", action="store_true")
    arguments = parser.parse_args()
    passphrase = "a benchmark's passphrase" if arguments.protected else None
    count, wrong = trial(arguments.kills, passphrase, np.random.default_rng(0))
    print(f"{arguments.kills} kills, {count} enrolments reported, {len(wrong)} problems", *wrong)
    raise SystemExit(bool(wrong))


if __name__ == "__main__":
    main()
