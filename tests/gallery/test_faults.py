import errno
import itertools

import numpy as np
import pytest

from canthus.errors import GalleryError
from canthus.gallery.gallery import Gallery
from canthus.storage import journal
from gallery_faults import CHANGES, Trials
from synthetic_gallery import contents


@pytest.fixture(scope="module", params=CHANGES)
def trials(request, tmp_path_factory):
    return Trials(tmp_path_factory.mktemp("faults"), CHANGES[request.param])


def test_kills(trials):
    assert "BAD" not in {verdict for _, verdict in trials.kills(2, np.random.default_rng(0))}


def test_power_cuts(trials):
    verdicts = {verdict for _, verdict in trials.power_cuts(1, np.random.default_rng(0))}
    assert verdicts == {"old", "new"}


def test_the_power_cuts_would_catch_a_missing_sync(tmp_path, monkeypatch):
    trials = Trials(tmp_path, CHANGES["erase"])
    monkeypatch.setattr(journal, "sync", lambda descriptor: None)
    assert any(verdict == "BAD" for _, verdict in trials.power_cuts(5, np.random.default_rng(0)))


@pytest.mark.parametrize("writes", [0, 4])
def test_a_full_disk_changes_nothing(trials, writes, monkeypatch):
    """So full that even undoing fails, as on a file system that copies on writing."""
    calls, write = itertools.count(), journal._write

    def write_until_full(file, offset, data):
        if next(calls) >= writes:
            raise OSError(errno.ENOSPC, "No space left on device")
        write(file, offset, data)

    trials.put(trials.start)
    with Gallery.open(trials.path) as gallery:
        with monkeypatch.context() as patch:
            patch.setattr(journal, "_write", write_until_full)
            with pytest.raises(GalleryError, match="No space left"):
                next(trials.change(gallery))
            assert contents(gallery) == trials.states[0]
        list(trials.change(gallery))
        assert contents(gallery) == trials.states[-1]
