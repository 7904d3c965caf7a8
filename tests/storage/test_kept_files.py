"""Files that each format's own code made, with every feature used, must open whole for good.

Each archive also holds what that code printed about its files. Never make one anew.
"""

import json
import tarfile
from pathlib import Path

import pytest

from canthus.casework.case import Case
from canthus.gallery.gallery import Gallery
from canthus.storage import file

PASSPHRASE = "a kept file's passphrase"
MAY_CHANGE = {"about", "due", "message"}  # wording, and what depends on today's date


@pytest.fixture(params=["format-1", "format-2"])
def kept(request, tmp_path, monkeypatch, passphrase_file):
    with tarfile.open(Path(__file__).with_name(f"{request.param}.tar.xz")) as archive:
        for member in archive:
            (tmp_path / member.name).write_bytes(archive.extractfile(member).read())
    monkeypatch.chdir(tmp_path)
    passphrase_file(PASSPHRASE)


def require_within(old, new, where):
    """Objects may gain keys."""
    if isinstance(old, dict):
        for key in old.keys() - MAY_CHANGE:
            require_within(old[key], new[key], f"{where} {key}")
    elif isinstance(old, list):
        assert len(old) == len(new), where
        for index, pair in enumerate(zip(old, new)):
            require_within(*pair, f"{where} {index}")
    else:
        assert new == (pytest.approx(old, abs=1e-3) if isinstance(old, float) else old), where


def require_whole(canthus):
    for words, old in json.loads(Path("shown.json").read_text(encoding="utf-8")):
        status, new = canthus(*words)
        assert status == 0, words
        require_within(old, new[: len(old)] if words[1] == "log" else new, " ".join(words))
    assert canthus("gallery", "check", "lab.h5")[0] == 0


def test_read_only_files_open_whole_and_stay_as_they_are(kept, canthus, monkeypatch, demo):
    monkeypatch.setattr(file, "writable", lambda _: False)  # root can write whatever the mode
    before = {each: each.read_bytes() for each in Path().iterdir()}
    require_whole(canthus)
    assert canthus("case", "verify", "lab.case")[0] == 0
    assert {each: each.read_bytes() for each in Path().iterdir()} == before
    status, (found,) = canthus("search", "lab.h5", demo.probes["masked"].path)
    assert status == 0 and found["candidates"][0]["subject"] == "Demo Aspen"


def test_they_come_whole_through_migration_and_protection(kept, canthus):
    for noun, name, kind in ("gallery", "lab.h5", Gallery), ("case", "lab.case", Case):
        assert canthus(noun, "protect", name)[0] == 0
        with kind.open(name) as opened:
            assert opened.protection and opened.file.version == opened.file.format.version
        assert b"Demo Aspen" not in Path(name).read_bytes()
    require_whole(canthus)
    assert canthus("case", "verify", "lab.case")[0] == 0


@pytest.mark.parametrize("kept", ["format-2-protected"], indirect=True)
def test_protected_files_open_whole_and_turn_back(kept, canthus):
    """These are nearly empty, since their pages do not compress."""
    require_whole(canthus)
    assert canthus("case", "verify", "lab.case")[0] == 0
    for noun, name in ("gallery", "lab.h5"), ("case", "lab.case"):
        assert b"Demo Aspen" not in Path(name).read_bytes()
        assert canthus(noun, "unprotect", name, "--yes")[0] == 0
        assert b"Demo Aspen" in Path(name).read_bytes()
