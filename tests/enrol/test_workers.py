import pickle
import socket
import subprocess
import sys
from operator import attrgetter
from pathlib import Path, PureWindowsPath

import numpy as np
import psutil
import pytest

from canthus.errors import CanthusError, InputError
from canthus.gallery.gallery import Gallery
from canthus.gallery.search import photos_at, templates
from canthus.workers import batches, groups, tasks
from canthus.workers.cores import Cores
from canthus.workers.tasks import Task, run_tasks

COUNT = 10


@pytest.fixture(scope="module")
def reference(people, rows_of, tmp_path_factory):
    with Gallery.create(tmp_path_factory.mktemp("reference") / "g.h5") as gallery:
        assert {row.status for row in rows_of(gallery, people[:COUNT])} == {"enrolled"}
        yield gallery


def assert_same(gallery, reference):
    assert gallery.summary().kinds == reference.summary().kinds
    rows = np.arange(COUNT)
    for ours, theirs in zip(photos_at(gallery, rows), photos_at(reference, rows)):
        assert (ours.subject, ours.sha256) == (theirs.subject, theirs.sha256)
        assert np.allclose(ours.face.points, theirs.face.points, atol=0.2)
    for kind in reference.summary().kinds:
        cosines = (templates(gallery, kind, rows) * templates(reference, kind, rows)).sum(1)
        assert cosines.min() > 0.999


def test_processes_give_the_same_gallery_and_end_with_the_job(
    gallery, reference, people, rows_of, monkeypatch
):
    monkeypatch.setattr(groups, "MOST_ITEMS", 3)
    monkeypatch.setattr(tasks, "TASKS_PER_PROCESS", 1)
    monkeypatch.setattr(tasks, "core_count", lambda: 2)
    before = psutil.Process().children()
    assert len(list(rows_of(gallery, people[:COUNT]))) == COUNT
    assert psutil.Process().children() == before
    assert_same(gallery, reference)


UNGUARDED = """
import os, pathlib
from canthus.workers.cores import Cores

def noisy(engine):
    print("noise", flush=True)
    return "answer"

print("begun", flush=True)
pool = Cores(pathlib.Path("no models"), 1)
print(pool.submit(noisy).result(), flush=True)
os._exit(0)
"""


def test_a_script_needs_no_guard_and_its_workers_die_with_it(tmp_path):
    (tmp_path / "script.py").write_text(UNGUARDED)
    (seized := tmp_path / "seized").mkdir()
    (seized / "numpy.py").write_text("raise SystemExit('this is no module')")
    # It returns only once the worker, too, has let go of the standard error.
    command = [sys.executable, tmp_path / "script.py"]
    ended = subprocess.run(command, cwd=seized, capture_output=True, text=True, timeout=120)
    assert (ended.stdout, ended.stderr) == ("begun\nanswer\n", "")


def test_a_call_that_ends_its_process_fails_alone(engine):
    pool = Cores(engine.models, 1)
    fatal, after = pool.submit(sys.exit), pool.submit(attrgetter("models"))
    assert isinstance(fatal.result(), InputError) and after.result() == engine.models
    pool.close()


def test_a_group_that_ends_its_process_is_tried_part_by_part(engine, monkeypatch):
    monkeypatch.setattr(tasks, "_open_pool", lambda *_: Cores(engine.models, 1))
    fine = attrgetter("models")
    group = Task("group", sys.exit, parts=(Task("a", fine), Task("b", "known"), Task("c", fine)))
    results = list(filter(None, run_tasks(engine, [group, Task("d", fine)], 2)))
    assert results == list(zip("abcd", [engine.models, "known", engine.models, engine.models]))


def test_only_small_photos_are_grouped(monkeypatch):
    monkeypatch.setattr(groups, "MOST_ITEMS", 3)
    monkeypatch.setattr(groups, "MOST_MEMORY", 10)
    found = groups.in_groups([1, 1, 1, 4, 6, 1, 50, 2], int)
    assert list(found) == [[1, 1, 1], [4, 6], [1], [50], [2]]


def test_files_that_are_slow_to_open_do_not_wait_for_each_other(monkeypatch):
    drawn = []
    monkeypatch.setattr(groups, "monotonic", lambda: sum(drawn))
    files = (drawn.append(seconds) or seconds for seconds in (1, 2, 0, 0, 3, 0))
    assert list(groups.in_groups(files, lambda _: 0)) == [[1], [2], [0, 0, 3], [0]]


def test_tasks_are_drawn_only_as_memory_allows(engine):
    drawn = []

    def big_tasks():
        for number in range(10):
            drawn.append(number)
            yield Task(number, lambda _: "done", tasks.MEMORY_PER_WORKER // 2)

    results = filter(None, run_tasks(engine, big_tasks(), 10))
    ahead = {number: len(drawn) - number for number, _ in results}
    assert list(ahead) == list(range(10)) and max(ahead.values()) <= 2


def test_a_cluster_that_loses_a_worker_gives_the_same_gallery(
    gallery, reference, people, rows_of, monkeypatch, tmp_path
):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr(batches, "MOST_ITEMS", 1)
    monkeypatch.setattr(groups, "MOST_ITEMS", 1)
    monkeypatch.setattr(tasks, "QUEUED_PER_WORKER", 2)  # so that work is left when one dies
    with distributed.LocalCluster(
        host="127.0.0.1",
        n_workers=2,
        threads_per_worker=1,
        dashboard_address="127.0.0.1:0",
        local_directory=tmp_path,
    ) as cluster:
        rows = rows_of(gallery, people[:COUNT], scheduler=cluster.scheduler_address)
        first = next(rows)
        victim = cluster.workers[0].process.process
        cluster.sync(victim.kill)
        assert [row.status for row in (first, *rows)] == ["enrolled"] * COUNT
        assert not victim.is_alive()
    assert_same(gallery, reference)


def test_what_a_worker_could_spill_is_encrypted(engine, monkeypatch):
    pytest.importorskip("distributed")
    from canthus.workers import cluster

    monkeypatch.setattr(cluster, "_matching_engine", lambda *_: engine)
    key = cluster.Fernet.generate_key()
    kept = cluster._run(cluster._portable((repr, engine.models, ("a test's",))), key)
    assert b"Engine" not in kept and b"Engine" in cluster.Fernet(key).decrypt(kept)


def test_no_path_of_one_system_travels_to_another():
    pytest.importorskip("distributed")
    from canthus.workers.cluster import _portable

    sent = _portable({"models": PureWindowsPath(r"C:\Users\Ann"), "photo": Path("a.jpg")})
    assert b"WindowsPath" not in sent and b"PosixPath" not in sent
    assert pickle.loads(sent) == {"models": Path("C:/Users/Ann"), "photo": Path("a.jpg")}


def test_a_worker_with_other_models_is_refused(engine):
    pytest.importorskip("distributed")
    from canthus.workers.cluster import _matching_engine

    with pytest.raises(CanthusError, match="same release and optional models"):
        _matching_engine(engine.models, ("Canthus 0", "sface-0"))


def test_a_scheduler_that_does_not_answer_is_named(gallery, people, rows_of, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("canthus.workers.cluster.TIMEOUT", 0.2)
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unanswered.getsockname()[1]}"
        with pytest.raises(CanthusError, match=f"{address} does not answer"):
            next(rows_of(gallery, people, scheduler=address))


def test_a_face_that_a_model_refuses_leaves_its_group_as_it_would_be(
    engine, gallery, reference, people, rows_of, monkeypatch
):
    own, third = engine.describers["deep"], photos_at(reference, np.array([2]))[0].face
    describe = own.describe

    def refusing(pixels, face):
        if np.allclose(face.points, third.points, atol=0.01):
            raise InputError("No usable descriptor.")
        return describe(pixels, face)

    monkeypatch.setattr(own, "describe", refusing)
    statuses = [row.status for row in rows_of(gallery, people[:4])]
    assert statuses == ["enrolled", "enrolled", "rejected", "enrolled"]
    for kind in engine.kinds:
        together = templates(reference, kind, np.array([0, 1, 3]))
        np.testing.assert_allclose(templates(gallery, kind, np.arange(3)), together, atol=1e-4)
