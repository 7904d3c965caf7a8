import getpass
import io

import pytest

from canthus.casework.case import Case
from canthus.errors import InputError

ANN, BEN = "Ann's passphrase", "Ben's passphrase"


@pytest.mark.parametrize("noun", ["gallery", "case"])
def test_a_files_keys_from_first_to_last(canthus, plain, tmp_path, passphrase_file, noun):
    path, read = (plain.path, "list") if noun == "gallery" else (tmp_path / "a.case", "show")
    Case.create(tmp_path / "a.case").close()
    (tmp_path / "ben.txt").write_text(BEN)
    before = path.read_bytes()
    assert canthus(noun, "protect", path)[0] == 2
    passphrase_file("short")
    assert canthus(noun, "protect", path)[0] == 2 and path.read_bytes() == before
    passphrase_file(ANN)
    status, (row,) = canthus(noun, "protect", path, "--name", "Ann")
    assert (status, row["status"]) == (0, "protected") and "data is gone" in row["message"]
    assert canthus(noun, "protect", path)[1][0]["status"] == "unchanged"
    new = "--new-passphrase-file", tmp_path / "ben.txt"
    assert canthus(noun, "add-key", path, "Ben", *new)[0] == 0
    assert [key["name"] for key in canthus(noun, "keys", path)[1]] == ["Ann", "Recovery key", "Ben"]
    passphrase_file(row["recovery_key"])
    assert canthus(noun, "revoke-key", path, "Nobody")[0] == 1
    assert canthus(noun, "revoke-key", path, "Ann")[0] == 0
    passphrase_file(ANN)
    assert canthus(noun, read, path) == (2, [])
    passphrase_file(BEN)
    assert canthus(noun, "check" if noun == "gallery" else "verify", path)[0] == 0
    assert canthus(noun, "unprotect", path, "--yes")[0] == 0
    passphrase_file("none is needed")
    assert canthus(noun, read, path)[0] == 0


@pytest.mark.parametrize(("noun", "read"), [("gallery", "list"), ("case", "show")])
def test_a_file_is_protected_from_its_start(canthus, tmp_path, passphrase_file, noun, read):
    path = tmp_path / "new"
    assert canthus(noun, "create", path, "--protect")[0] == 2 and not path.exists()
    passphrase_file(ANN)
    status, (row,) = canthus(noun, "create", path, "--protect")
    assert status == 0 and b"HDF" not in path.read_bytes()[:1024]
    passphrase_file(BEN)
    assert canthus(noun, read, path) == (2, [])
    passphrase_file(row["recovery_key"])
    assert canthus(noun, read, path)[0] == 0


def test_a_terminal_is_asked_once_for_all_of_a_commands_files(
    canthus, protected, tmp_path, monkeypatch
):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    asked = []
    monkeypatch.setattr("sys.stdin", Terminal())
    monkeypatch.setattr(getpass, "getpass", lambda prompt: asked.append(prompt) or ANN)
    assert canthus("gallery", "backup", protected.path, tmp_path / "copy.h5")[0] == 0
    replace = "--from", tmp_path / "copy.h5", "--replace"
    assert canthus("gallery", "restore", protected.path, *replace)[0] == 0
    assert len(asked) == 2 and "safe.h5" in asked[0]


def test_no_plain_case_gets_a_protected_gallerys_photos(
    canthus, engine, gallery, demo, tmp_path, passphrase_file
):
    passphrase_file(ANN)
    assert canthus("gallery", "protect", gallery.path)[0] == 0
    old, new, probe = tmp_path / "old.case", tmp_path / "new.case", demo.probes["masked"].path
    Case.create(old).close()
    before = old.read_bytes()
    assert canthus("search", gallery.path, probe, "--case", old) == (1, [])
    assert old.read_bytes() == before
    assert canthus("search", gallery.path, probe, "--top", 1, "--case", new)[0] == 0
    with Case.open(new, passphrase=ANN) as case:
        (search,) = case.contents.searches.values()
    name = search.candidates[0].exhibit.subject.encode()
    assert name not in new.read_bytes()
    with Case.open(old) as case, pytest.raises(InputError, match="is not protected"):
        case.add("search", search)
    (quick := Case()).add("search", search)
    with pytest.raises(InputError, match="Protect the case too"):
        quick.save_as(tmp_path / "quick.case")
    assert name not in old.read_bytes() and not (tmp_path / "quick.case").exists()
