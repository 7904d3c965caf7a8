import io
import os
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from canthus.errors import InputError
from canthus.media import archive
from canthus.media.files import open_file, read_file
from canthus.triaging.listing import list_files
from canthus.workflows.demo import CLIP, PEOPLE

OAK = (PEOPLE / "Demo Oak" / "neutral.jpg").read_bytes()


def zipped(members, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as packed:
        for name, data in members.items():
            packed.writestr(name, data)
    return file.getvalue()


def written(path, data):
    path.write_bytes(data)
    return path


def test_each_bad_file_gets_its_row_and_stops_nothing(canthus, tmp_path):
    bad = {
        "cut.jpg": (OAK[:4000], "cut short"),
        "cut.mp4": (CLIP.read_bytes()[:3000], "damaged"),
        "cut.zip": (zipped({"a.jpg": OAK})[:-30], "damaged"),
        "empty.mp4": (b"", "empty"),
        "list.mp4": (b"#EXTM3U\nother.ts\n", "playlist"),
    }
    for name, (data, _) in bad.items():
        written(tmp_path / name, data)
    odd = written(
        tmp_path / os.fsdecode(b"oak \xe9.jpg" if os.name == "posix" else b"oak.jpg"), OAK
    )
    case = tmp_path / "job.case"
    for _ in range(2):  # the second time, the folder also holds the case
        status, (person, *others) = canthus("triage", tmp_path, tmp_path / "z.jpg", "--case", case)
        assert (status, person["status"], person["best"]) == (1, "not_searched", [str(odd)])
        (seen,) = person["appearances"]
        assert (seen["file"], seen["start"], seen["end"]) == (str(odd), None, None)
        reasons = [*(reason for _, reason in bad.values()), "does not exist"]
        for row, reason in zip(others, reasons, strict=True):
            assert row["status"] == "unreadable" and reason in row["message"]


def test_archives_are_read_in_place_whatever_their_names_say(run, film, head, tmp_path):
    clip = film(tmp_path / "clip.mp4", [[(head("Oak"), 50)]] * 3).read_bytes()
    inner = zipped({"DCIM/clip.mp4": clip})
    (place := tmp_path / "in").mkdir()
    found = run(written(place / "a.zip", zipped({"../../oak.jpg": OAK, "/old.zip": inner})))
    names = [each.path.relative_to(place).as_posix() for each in found.sources]
    assert names == ["a.zip/__/__/oak.jpg", "a.zip/old.zip/DCIM/clip.mp4"]
    assert [len(person.appearances) for person in found.people] == [2]
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["a.zip", "clip.mp4", "in"]


def test_archives_nest_only_so_deep(tmp_path):
    data = b"x"
    for level in range(archive.MOST_NESTING + 1):
        data = zipped({"inner.zip": data, f"{level}.txt": b"y"})
    *others, deepest = list_files([written(tmp_path / "a.zip", data)])
    assert [each.name for each in others] == ["3.txt", "2.txt", "1.txt"]
    assert deepest.status == "unreadable" and "limit is 3" in deepest.message


def test_an_archive_may_not_unpack_to_more_than_its_limit_even_in_parts(tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "ALWAYS_ALLOWED", 100_000)
    (whole,) = list_files([written(tmp_path / "a.zip", zipped({"a": bytes(200_000)}))])
    assert "would unpack to 200,000 bytes" in whole.message
    part = zipped({"a": bytes(60_000)})
    one, other = list_files([written(tmp_path / "b.zip", zipped({"1.zip": part, "2.zip": part}))])
    assert one.status == "reading" and "would pass the limit" in other.message
    monkeypatch.setattr(archive, "MOST_MEMBERS", 2)
    (many,) = list_files([written(tmp_path / "c.zip", zipped(dict.fromkeys("abc", b"x")))])
    assert "holds 3 files" in many.message


def test_a_member_that_is_damaged_or_locked_says_so(tmp_path):
    data = zipped({"a.jpg": OAK}, zipfile.ZIP_STORED)
    damaged, locked = bytearray(data), bytearray(data)
    damaged[2000] ^= 1
    locked[data.rindex(b"PK\x01\x02") + 8] |= 1
    for name, changed, message in (("a.zip", damaged, "damaged"), ("b.zip", locked, "password")):
        with pytest.raises(InputError, match=message):
            read_file(written(tmp_path / name, changed) / "a.jpg")


@given(st.lists(st.tuples(st.integers(0, len(OAK) + 9), st.integers(0, 20_000)), max_size=6))
def test_a_packed_member_can_be_read_from_anywhere(tmp_path_factory, reads):
    path = written(tmp_path_factory.mktemp("zip") / "a.zip", zipped({"a.jpg": OAK}))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(archive, "_RESTART_EVERY", 5000)
        with open_file(path / "a.jpg") as file:
            for start, count in reads:
                file.seek(start)
                assert file.read(count) == OAK[start : start + count]


def test_a_file_that_is_named_twice_is_read_once(phone):
    assert len(list(list_files([phone, phone / "a cherry.jpg", phone / ".." / phone.name]))) == 7
