"""Whatever bytes stand in a journal's place, only a whole commit's are ever put into the file."""

import hashlib
import random
from io import FileIO

import pytest

from canthus.storage import journal
from canthus.storage.header import FileHeader, new_generation
from canthus.storage.pages import PAGE, Pages


@pytest.fixture
def committed(tmp_path, monkeypatch):
    """A file's bytes before and after a commit, and that commit's journal."""
    path = tmp_path / "file"
    path.write_bytes(random.Random(0).randbytes(3 * PAGE + 100))
    with FileIO(path, "r+") as disk, monkeypatch.context() as patch:
        FileHeader(b"test", new_generation()).write(disk)
        before, pages = path.read_bytes(), Pages(disk, path.stat().st_size)
        pages.seek(2 * PAGE + 5)
        pages.write(bytes(2 * PAGE))
        patch.setattr(journal, "discard", lambda _: None)
        journal.commit(disk, pages, tmp_path / "journal", new_generation())
    monkeypatch.setattr("os.fsync", lambda _: None)
    return before, path.read_bytes(), (tmp_path / "journal").read_bytes()


def recovered(folder, content, record):
    (folder / "file").write_bytes(content)
    (folder / "journal").write_bytes(record)
    with FileIO(folder / "file", "r+") as disk:
        journal.recover(disk, folder / "journal")
    assert not (folder / "journal").exists()
    return (folder / "file").read_bytes()


def mutations(record, count):
    chance = random.Random(0)
    numbers = [88 + page * (PAGE + 12) for page in range(3)]  # each page's offset and length
    for _ in range(count):
        near = chance.choice([0, 80, *numbers]) + chance.randrange(12)
        start = chance.choice([near, chance.randrange(len(record))])
        stop = start + chance.choice([0, 1, 1, 1, 8, len(record)])
        changed = record[:start] + chance.randbytes(chance.choice([0, 1, 1, 8])) + record[stop:]
        if changed != record:
            yield changed


def test_a_whole_journal_undoes_its_commit_and_a_damaged_one_nothing(committed, tmp_path):
    before, after, record = committed
    assert recovered(tmp_path, after, record) == before != after
    for damaged in mutations(record, 150):
        assert recovered(tmp_path, after, damaged) == after


def test_a_malformed_journal_with_a_right_hash_never_resizes_the_file(committed, tmp_path):
    before, after, record = committed
    for body in mutations(record[:-32], 300):
        found = recovered(tmp_path, after, body + hashlib.sha256(body).digest())
        assert found == after or len(found) == len(before)
