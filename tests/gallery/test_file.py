import errno
import os
import shutil
import signal
import sys
from concurrent.futures import ThreadPoolExecutor

import h5py
import numpy as np
import portalocker
import pytest

from canthus.errors import GalleryError
from canthus.gallery import search
from canthus.gallery.adding import add_photos
from canthus.gallery.backup import back_up, restore
from canthus.gallery.gallery import Gallery
from canthus.progress import finish
from canthus.storage import access, journal
from canthus.storage.drafts import beside
from canthus.storage.pages import Pages
from synthetic_gallery import contents, made_up


def refused(path, cause):
    before = path.read_bytes()
    with pytest.raises(GalleryError, match=cause):
        Gallery.open_or_create(path)
    assert path.read_bytes() == before
    assert [file.name for file in path.parent.iterdir()] == [path.name]


@pytest.fixture
def closed(gallery):
    gallery.close()
    return gallery.path


@pytest.fixture
def interrupted(gallery, monkeypatch):
    """The contents before a commit that stopped halfway through its pages."""
    before, write = contents(gallery), journal._write

    def stop_at_the_tail(file, offset, data):
        if offset == gallery.path.stat().st_size:
            raise KeyboardInterrupt
        write(file, offset, data)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(journal, "_write", stop_at_the_tail)
        patch.setattr(journal, "recover", lambda *_: None)
        add_photos(gallery, [made_up("Di")])
    gallery.close()
    return before


def test_it_is_plain_hdf5(gallery):
    with h5py.File(gallery.path) as file:
        assert file.attrs["format_version"] == 2
        start, length, _ = file["photos"][2]["original"]
        assert file["images"][start : start + length].tobytes() == made_up("Bob").data


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
def test_files_are_for_their_owner_only(gallery, interrupted):
    def modes():
        return {f.name: f.stat().st_mode & 0o777 for f in gallery.path.parent.iterdir()}

    assert modes() == {"gallery.h5": 0o600, "gallery.h5-journal": 0o600}
    with Gallery.open(gallery.path):
        assert modes() == {"gallery.h5": 0o600}
    with Gallery.open(gallery.path) as opened, opened.writing():
        assert len(modes()) == 3 and set(modes().values()) == {0o600}


@pytest.mark.parametrize("content", [b"", b"subject,file\n", None])
def test_a_foreign_file_is_named_and_left(tmp_path, content):
    path = tmp_path / "other.h5"
    if content is None:
        h5py.File(path, "w").close()
    else:
        path.write_bytes(content)
    refused(path, "not a Canthus gallery")


def test_a_newer_file_is_named_and_left(closed):
    with h5py.File(closed, "r+") as file:
        file.attrs["format_version"] = 3
    refused(closed, "format 3, from a newer Canthus")


@pytest.mark.parametrize("kept", [100, 600, 50_000, -1])
def test_a_cut_file_is_named_and_left(closed, kept):
    closed.write_bytes(closed.read_bytes()[:kept])
    refused(closed, "damaged")


def test_creating_never_overwrites(closed):
    before = closed.read_bytes()
    with pytest.raises(GalleryError, match="already exists"):
        Gallery.create(closed)
    assert closed.read_bytes() == before


def test_missing_places_are_named(tmp_path):
    with pytest.raises(GalleryError, match="There is no gallery"):
        Gallery.open(tmp_path / "none.h5")
    with pytest.raises(GalleryError, match="is a folder"):
        Gallery.open_or_create(tmp_path)
    with pytest.raises(GalleryError, match="folder does not exist"):
        Gallery.create(tmp_path / "none" / "g.h5")


def test_a_read_only_folder_shows_the_last_committed_state(gallery, interrupted, monkeypatch):
    def denied(*_):
        raise PermissionError(errno.EROFS, "Read-only file system")

    before = gallery.path.read_bytes()
    creating = (access.windows, "create") if sys.platform == "win32" else (access, "private")
    monkeypatch.setattr(*creating, denied)
    monkeypatch.setattr(journal, "recover", denied)
    with Gallery.open(gallery.path) as opened:
        assert "folder cannot be written to" in opened.read_only
        assert contents(opened) == interrupted
    assert gallery.path.read_bytes() == before


def test_a_share_that_cannot_lock_is_read_only(closed, monkeypatch):
    def unsupported(*_):
        raise portalocker.LockException

    monkeypatch.setattr(portalocker, "lock", unsupported)
    with Gallery.open(closed) as gallery:
        assert "cannot lock" in gallery.read_only
        assert gallery.summary().subjects == 3
    with pytest.raises(GalleryError, match="cannot lock"):
        Gallery.create(closed.with_name("new.h5"))
    assert os.listdir(closed.parent) == [closed.name]  # noqa: PTH208


def test_a_journal_is_never_applied_to_another_file(gallery, interrupted, tmp_path):
    with Gallery.create(tmp_path / "other.h5") as other:
        add_photos(other, [made_up(name) for name in "abcdefgh"])
    shutil.copy(other.path, gallery.path)
    Gallery.open(gallery.path).close()
    assert gallery.path.read_bytes() == other.path.read_bytes()


def test_a_file_parted_from_its_journal_is_named(gallery, interrupted):
    beside(gallery.path, "journal").unlink()
    refused(gallery.path, "gallery.h5-journal is missing")


def test_a_removed_file_takes_no_enrolments(gallery):
    gallery.path.unlink()
    with pytest.raises(GalleryError, match="There is no gallery"):
        add_photos(gallery, [made_up("Di")])


def test_threads_and_instances_see_whole_states(gallery):
    def read(reader):
        for _ in range(20):
            with reader.reading():
                scores = search.scan(reader, "deep-1", np.ones((1, 128)))
                assert np.isfinite(scores).sum() == reader.summary().photos

    with Gallery.open(gallery.path) as second, ThreadPoolExecutor(4) as pool:
        jobs = [pool.submit(read, reader) for reader in (gallery, second)]
        jobs += [pool.submit(add_photos, gallery, [made_up(f"n{i}")]) for i in range(10)]
        for job in jobs:
            job.result()
    assert gallery.summary().subjects == 13


def test_an_interrupt_inside_hdf5_cancels_the_change(gallery, monkeypatch, request):
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell can ignore it
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, inherited))
    before, write = gallery.path.read_bytes(), Pages.write

    def interrupted_write(pages, buffer):
        signal.raise_signal(signal.SIGINT)
        return write(pages, buffer)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Pages, "write", interrupted_write)
        add_photos(gallery, [made_up("Di")])
    assert gallery.path.read_bytes() == before


@pytest.mark.skipif(sys.platform == "win32", reason="links and limits on names differ")
@pytest.mark.parametrize("name", ["loop.h5", "x" * 300, "/"], ids=["loop", "long", "root"])
def test_a_path_that_leads_nowhere_is_named(closed, tmp_path, name):
    (tmp_path / "loop.h5").symlink_to("loop.h5")
    path = tmp_path / name
    for attempt in Gallery.open, Gallery.open_or_create, lambda p: finish(restore(p, closed, True)):
        with pytest.raises(GalleryError, match=f"{path}[ .:]"):
            attempt(path)


def test_a_folder_is_no_name_for_a_backup(gallery, tmp_path):
    with pytest.raises(GalleryError, match="it is a folder"):
        finish(back_up(gallery, tmp_path))
