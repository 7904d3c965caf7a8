import logging
import os
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import gallery_writers as writers
from canthus.errors import InputError
from canthus.gallery import kinds, search
from canthus.gallery.adding import add_photos, add_subject
from canthus.gallery.backup import back_up, restore
from canthus.gallery.check import check
from canthus.gallery.erasure import erase
from canthus.gallery.gallery import Gallery
from canthus.progress import finish
from canthus.storage import locks
from canthus.storage.drafts import beside
from canthus.storage.lock_holders import account
from canthus.storage.sharing import share
from synthetic_gallery import contents, made_up

as_root = pytest.mark.skipif(not writers.AS_ROOT, reason="only root can act as other accounts")


@pytest.fixture
def second(plain):
    with Gallery.open(plain.path) as gallery:
        yield gallery


def test_what_is_cached_follows_another_writer(plain, second):
    def found(gallery):
        return np.isfinite(search.scan(gallery, "deep-1", np.ones((1, 128)))[0]).tolist()

    assert found(plain) == found(second) == [True, True]
    add_photos(second, [made_up("Cy")])
    erase(plain, plain.find("Bob")[0].id)
    assert add_photos(plain, [made_up("Cy")])[0].status == "duplicate"
    assert found(plain) == found(second) == [True, False, True]
    assert plain.summary() == second.summary() and finish(check(second)) == []


def test_a_wait_names_a_writer_and_a_long_reader(plain, second, monkeypatch, caplog):
    monkeypatch.setattr(locks, "NOTICED", 0)
    monkeypatch.setattr(locks, "PATIENCE", 0.05)
    who = f"held by {account()} on .* .process {os.getpid()}., who is"
    with second.writing(), pytest.raises(locks.BusyError, match=f"{who} changing it. Try"):
        add_subject(plain, "Cy", {})
    assert caplog.record_tuples[0][:2] == ("canthus.waiting", logging.WARNING)
    assert "Waiting for lab.h5" in caplog.messages[0]
    next(checking := check(second))
    with pytest.raises(locks.BusyError, match=f"{who} checking it. Try"):
        add_subject(plain, "Cy", {})
    checking.close()
    add_subject(plain, "Cy", {})
    assert list(plain.path.parent.iterdir()) == [plain.path]


def test_reading_goes_on_while_a_change_is_prepared(plain, second):
    with plain.writing() as layout:
        layout.log.add("rebuild")
        assert second.summary().revision == len(layout.log) - 1


def test_readers_who_overlap_do_not_keep_a_writer_out(plain, second):
    stop = threading.Event()

    def read(gallery):
        while not stop.is_set():
            with gallery.reading():
                stop.wait(0.02)

    with Gallery.open(plain.path) as third, ThreadPoolExecutor(2) as pool:
        readers = [pool.submit(read, gallery) for gallery in (second, third)]
        try:
            add_subject(plain, "Cy", {})
        finally:
            stop.set()
        assert [reader.result() for reader in readers] == [None, None] and third.find("Cy")


def test_two_who_create_one_gallery_both_get_it(tmp_path):
    def create(label):
        with Gallery.open_or_create(tmp_path / "new.h5") as gallery:
            add_subject(gallery, label, {})

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(create, "abc"))
    with Gallery.open(tmp_path / "new.h5") as gallery:
        assert gallery.summary().subjects == 3


def test_two_can_drop_one_kind_of_template(plain, second):
    next(dropping := kinds.drop_kind(plain, "deep-1"))
    finish(kinds.drop_kind(second, "deep-1"))
    finish(dropping)
    assert list(plain.summary().kinds) == ["spartans-1"] and finish(check(plain)) == []


def test_a_writer_goes_on_in_a_restored_gallery(plain, second, tmp_path):
    finish(back_up(plain, tmp_path / "copy.h5"))
    add_photos(second, [made_up("Cy")])
    assert len(search.owners(second)) == 3
    finish(restore(tmp_path / "copy.h5", plain.path, replace=True))
    add_photos(second, [made_up("Di"), made_up("Ed")])
    assert [label for label, *_ in contents(plain)[0]] == ["Annabel Example", "Bob", "Di", "Ed"]
    assert contents(second) == contents(plain) and finish(check(second)) == []


def test_no_reported_enrolment_is_lost_when_another_account_is_killed():
    reported, wrong = writers.trial(4, None, np.random.default_rng(0))
    assert reported >= 5 and wrong == []


@as_root
@pytest.mark.parametrize(("shared", "user"), [(False, 61002), (True, writers.STRANGER)])
def test_only_the_group_gets_in_and_only_once_it_is_shared(shared, user):
    with writers.owned_gallery(shared=shared) as path:
        assert "Permission denied" in str(writers.run(user, writers.enrol, path, None, "x"))


@as_root
def test_side_files_that_a_killed_writer_left_private_stop_no_one():
    with writers.owned_gallery() as path:
        for role in ("lock", "journal"):
            beside(path, role).touch(0o600)
        process, pipe = writers.start(61002, writers.enrol, path, None, "x")
        pipe.send("stop")
        assert pipe.recv() == "x 0"
        process.join()
        with Gallery.open(path) as gallery:
            assert gallery.log()[-1].user != "root"


@as_root
def test_sharing_opens_no_folder_that_holds_other_files_and_outlasts_a_restore(tmp_path):
    with writers.owned_gallery(shared=False) as path, Gallery.open(path) as gallery:
        (other := path.with_name("notes.txt")).touch()
        with pytest.raises(InputError, match="not this file's alone"):
            share(gallery.file, str(writers.GROUP))
        with pytest.raises(InputError, match="There is no group"):
            share(gallery.file, "no such group")
        assert path.stat().st_mode & 0o777 == 0o600 and path.parent.stat().st_mode & 0o77 == 0
        other.unlink()
        share(gallery.file, str(writers.GROUP))
        finish(back_up(gallery, copy := tmp_path / "copy.h5"))
        finish(restore(copy, path, replace=True))
        status = path.stat()
        assert (status.st_uid, status.st_gid) == (writers.OWNER, writers.GROUP)
        assert (status.st_mode & 0o777, copy.stat().st_mode & 0o777) == (0o660, 0o600)
        share(gallery.file, None)
        assert path.stat().st_mode & 0o777 == 0o600
