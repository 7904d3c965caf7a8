import os
import random
import unicodedata

import h5py
import numpy as np
import pytest

from canthus.casework.case import Case
from canthus.errors import GalleryError, InputError
from canthus.gallery import audit
from canthus.gallery.adding import add_photos, add_subject
from canthus.gallery.backup import back_up, restore
from canthus.gallery.check import check, check_file
from canthus.gallery.erasure import erase
from canthus.gallery.gallery import Gallery
from canthus.progress import finish
from canthus.storage import creation, journal, protecting
from canthus.storage.damage import DamageError
from canthus.storage.encrypted_pages import EncryptedPages
from canthus.storage.keys import Protection
from canthus.storage.pages import PAGE
from canthus.storage.passphrases import PassphraseError, new_recovery_key
from gallery_faults import CHANGES, Trials
from synthetic_gallery import contents, made_up

ANN, BEN = "Ann's passphrase", "Ben's passphrase"
SECRETS = b"Annabel", b"Harrogate", b"HDF\r\n", made_up("Bob").data[:16]


def opens(path, passphrase):
    try:
        Gallery.open(path, passphrase=passphrase).close()
    except PassphraseError:
        return False
    return True


@pytest.fixture
def leaks(tmp_path, monkeypatch):
    """The files that held something plain at any sync, which each one gets before it goes."""
    found, fsync = set(), os.fsync

    def look(descriptor):
        files = (file for file in tmp_path.rglob("*") if file.is_file())
        found.update(file.name for file in files if any(map(file.read_bytes().count, SECRETS)))
        fsync(descriptor)

    monkeypatch.setattr(os, "fsync", look)
    return found


def test_nothing_plain_reaches_the_disk(leaks, protected, tmp_path):
    finish(back_up(protected, tmp_path / "copy.h5"))
    erase(protected, protected.find("Bob")[0].id)
    finish(protecting.add_person(protected.file, "Ben", BEN))
    finish(restore(tmp_path / "copy.h5", protected.path, replace=True, passphrase=ANN))
    assert protected.find("Bob") and finish(check(protected)) == [] and leaks == set()
    assert b"Ben" not in protected.path.read_bytes()[PAGE : 2 * PAGE]  # among the keys


@pytest.mark.skipif(os.name != "posix", reason="an open file cannot be replaced there")
def test_protecting_makes_no_plain_copy_and_overwrites_the_old_file(plain, leaks):
    before, last = contents(plain), plain.summary()
    with plain.path.open("rb") as witness:
        finish(protecting.protect(plain.file, Protection.new(ANN)))
        assert not any(witness.read())
    assert leaks <= {"lab.h5", "lab.h5-replaced"}  # two names of the old file
    assert list(plain.path.parent.iterdir()) == [plain.path]
    assert not any(map(plain.path.read_bytes().count, SECRETS))
    assert contents(plain) == (*before[:2], [*before[2], "protect"])
    assert plain.log(last.revision - 1, 1)[0].hash == last.log_hash  # which cases have noted


def test_the_next_open_finishes_overwriting_after_a_kill(plain, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(creation, "wipe", lambda _: None)
        finish(protecting.protect(plain.file, Protection.new(ANN)))
    assert len(list(plain.path.parent.iterdir())) == 2
    assert not opens(plain.path, None) and list(plain.path.parent.iterdir()) == [plain.path]


def test_protecting_that_is_stopped_or_would_leave_a_second_name_changes_nothing(plain):
    before = plain.path.read_bytes()
    next(work := protecting.protect(plain.file, Protection.new(ANN)))
    work.close()
    assert list(plain.path.parent.iterdir()) == [plain.path]
    os.link(plain.path, plain.path.with_name("link.h5"))
    with pytest.raises(InputError, match="hard link"):
        finish(protecting.protect(plain.file, Protection.new(ANN)))
    assert plain.path.read_bytes() == before and plain.protection is None


def test_it_turns_back_into_plain_hdf5_with_its_logs_whole(protected):
    audit.record(protected, "view", [protected.find("Bob")[0].id])
    before = contents(protected)
    with Gallery.open(protected.path, passphrase=ANN) as other:
        finish(protecting.unprotect(protected.file))
        with pytest.raises(PassphraseError, match="no longer protected"):
            add_subject(other, "Cy", {})  # which would be plain without their knowing
    with h5py.File(protected.path) as file:
        assert len(file["subjects"]) == 2
    with Gallery.open(protected.path) as gallery:
        assert contents(gallery) == (*before[:2], [*before[2], "unprotect"])
        assert finish(check(gallery)) == []


def test_a_passphrase_is_not_taken_for_protection_where_there_is_none(plain):
    with pytest.raises(PassphraseError, match="is not protected"):
        Gallery.open_or_create(plain.path, ANN)


def test_each_person_has_a_passphrase_that_can_be_changed_and_revoked(protected):
    file, path, recovery = protected.file, protected.path, new_recovery_key()
    finish(protecting.add_person(file, "Ben", BEN))
    finish(protecting.set_recovery_key(file, recovery))
    finish(protecting.change_passphrase(file, "ann", "Ann's second one"))
    tried = ANN, "Ann's second one", BEN, recovery, recovery.replace("-", " "), "wrong", None
    assert [opens(path, each) for each in tried] == [False, True, True, True, True, False, False]
    with pytest.raises(InputError, match="in use here"):
        finish(protecting.revoke(file, "Ann"))
    with pytest.raises(PassphraseError, match="already opens"):
        finish(protecting.add_person(file, "Cy", BEN))
    with Gallery.open(path, passphrase=BEN) as ben, Gallery.open(path, False, recovery) as third:
        old_key = ben.file._key
        finish(protecting.revoke(file, "Ben"))
        add_subject(third, "Later", {})
        with pytest.raises(PassphraseError, match="revoked"):
            ben.find("Later")
    assert protected.find("Later") and not opens(path, BEN)
    with path.open("rb") as disk, pytest.raises(DamageError):
        EncryptedPages(disk, old_key).load()
    assert [entry.action for entry in protected.log()][-5:-1] == [
        *("add key", "recovery key", "change key", "revoke key")
    ]


def test_a_restore_lets_no_one_back_in_and_turns_nothing_plain(plain, tmp_path):
    finish(back_up(plain, tmp_path / "plain.h5"))
    finish(protecting.protect(plain.file, Protection.new(ANN).with_person("Ben", BEN)))
    finish(back_up(plain, tmp_path / "with Ben.h5"))
    finish(protecting.revoke(plain.file, "Ben"))
    audit.record(plain, "view", [plain.find("Bob")[0].id])
    for name in ("with Ben.h5", "plain.h5"):
        finish(restore(tmp_path / name, plain.path, replace=True, passphrase=ANN))
        assert [opens(plain.path, each) for each in (ANN, BEN, None)] == [True, False, False]
        assert finish(check(plain)) == []
    assert "Ben" in finish(restore(tmp_path / "with Ben.h5", tmp_path / "new.h5", passphrase=ANN))


def test_the_logs_hashes_cannot_be_made_without_their_key(protected):
    with protected.writing() as layout:
        key = layout.log.key_at(len(layout.log))
        assert len(key) == 64 and layout.access.chain.key_at(0) not in (b"", key)
        layout.log.key_at = lambda _: b""
        layout.log.add("rebuild")
    assert "chain of hashes breaks" in finish(check(protected))[0]


def pages_of(path):
    content = path.read_bytes()
    return [content[start : start + PAGE] for start in range(0, len(content), PAGE)]


def test_a_changed_swapped_repeated_or_rolled_back_page_is_noticed(protected, tmp_path):
    old = pages_of(protected.path)
    add_photos(protected, [made_up("Cy")])
    new, chance, copy = pages_of(protected.path), random.Random(0), tmp_path / "copy.h5"
    rewritten = [place for place, page in enumerate(old) if new[place] != page]
    edits = [{place: old[place]} for place in [*rewritten[:7], *chance.sample(rewritten, 3)]]
    edits.append({place: old[place] for place in rewritten[1:]})
    for place in [0, 1, 2, 6, 7, len(new) - 1, *chance.sample(range(len(new)), 3)]:
        at, other = chance.randrange(PAGE), (place + 9) % len(new)
        flipped = new[place][:at] + bytes([new[place][at] ^ 1]) + new[place][at + 1 :]
        edits += [{place: flipped}, {place: new[other], other: new[place]}]
    edits += [{9: new[8]}, {len(new) - 1: b""}, {len(new) - 1: new[-1] * 2}]
    for edit in edits:
        copy.write_bytes(b"".join(edit.get(place, page) for place, page in enumerate(new)))
        try:
            assert finish(check_file(copy, protected.protection)), list(edit)
        except GalleryError as error:
            assert "damaged" in str(error), list(edit)


def test_an_erasure_leaves_nothing_for_a_key_holder(protected, monkeypatch):
    wiped = []
    monkeypatch.setattr(journal, "overwrite", lambda file: wiped.append(file.name))
    erase(protected, protected.find("Annabel Example")[0].id)
    finish(protecting.unprotect(protected.file))
    assert wiped and not any(map(protected.path.read_bytes().count, SECRETS[:2]))


def test_a_power_cut_leaves_the_old_or_the_new_state(tmp_path):
    cuts = Trials(tmp_path, CHANGES["erase"], ANN).power_cuts(2, np.random.default_rng(0))
    assert {verdict for _, verdict in cuts} == {"old", "new"}


TYPED = "Zoë's café, 5 € ｘ"


@pytest.mark.parametrize(
    "saved",
    [
        f"{TYPED}\n".encode(),
        f"{TYPED} \r\nA second line\r\n".encode("utf-8-sig"),
        f"{TYPED}\r\n".encode("utf-16"),
        unicodedata.normalize("NFD", TYPED).replace("5 ", "5\xa0").replace("ｘ", "x").encode(),
    ],
)
def test_a_passphrase_opens_however_it_was_saved(tmp_path, passphrase_file, saved):
    Case.create(tmp_path / "a.case", TYPED).close()
    passphrase_file(saved)
    with Case.open(tmp_path / "a.case") as case:
        assert case.protection


@pytest.mark.parametrize(
    ("saved", "cause"),
    [(b"", "holds no passphrase"), ("café au lait".encode("cp1252"), "UTF-8"), (b"x", "not open")],
)
def test_an_unusable_passphrase_file_is_named(protected, passphrase_file, saved, cause):
    passphrase_file(saved)
    with pytest.raises(PassphraseError, match=cause):
        Gallery.open(protected.path)
