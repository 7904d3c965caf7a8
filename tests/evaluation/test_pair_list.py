import random
import re
import unicodedata
from contextlib import suppress

import numpy as np
import pytest

from canthus.errors import InputError
from canthus.evaluation import pair_list
from canthus.evaluation.pair_list import read_pair_list

VIEW_2 = """\
2\t2
Ann\t1\t2
Bo\t1\t10
Ann\t1\tBo\t10
Bo\t1\tAnn\t2
Zoë\t1\t2
007\t1\t2
Zoë\t2\t007\t1
007\t2\tZoë\t1
"""
BODY = VIEW_2.split("\n", 1)[1]


def add_people(folder, form="NFC"):
    for person in ("Ann", "Bo", unicodedata.normalize(form, "Zoë"), "007"):
        (folder / person).mkdir(parents=True)
        for name in ("_0001.jpg", "_0002.JPG", "_0010.png", "_0001.txt"):
            (folder / person / f"{person}{name}").touch()
        (folder / person / f"._{person}_0001.jpg").touch()


@pytest.fixture
def read(tmp_path):
    add_people(tmp_path / "people")

    def read(text, encoding="utf-8", photos=None):
        (tmp_path / "pairs.txt").write_bytes(text.encode(encoding))
        return read_pair_list(tmp_path / "pairs.txt", photos)

    return read


def test_view_2_keeps_its_own_folds(read):
    protocol = read(VIEW_2)
    assert protocol.refit
    assert protocol.folds.tolist() == [0, 0, 0, 0, 1, 1, 1, 1]
    assert protocol.same.tolist() == [True, True, False, False] * 2
    assert [protocol.photos[i].name for i in protocol.pairs[2]] == ["Ann_0001.jpg", "Bo_0010.png"]
    assert len(protocol.photos) == 8
    assert protocol.training(0).tolist() == [False] * 4 + [True] * 4


def test_view_1_is_cut_into_even_folds_and_trains_nothing(read):
    protocol = read("20\n" + "Ann 1 2\n" * 20 + "Ann 1 Bo 1\n" * 20)
    assert not protocol.refit
    assert np.bincount(protocol.folds[protocol.same]).tolist() == [2] * 10
    assert np.bincount(protocol.folds[~protocol.same]).tolist() == [2] * 10


def test_people_shared_between_folds_are_kept_out_of_training(read):
    protocol = read(VIEW_2.replace("007\t2\tZoë", "007\t2\tAnn"))
    assert protocol.training(0).tolist() == [False] * 4 + [True] * 3 + [False]
    assert not read(VIEW_2.replace("Zoë", "Ann").replace("007", "Bo")).refit


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + VIEW_2.replace("\n", "\r\n"),
        VIEW_2.replace("\n", "\r"),
        "\n" + VIEW_2.replace("\t", "   ").replace("\n", " \n\n").rstrip(),
        VIEW_2.replace("\t", ";").replace("\n", ";;\n"),
        VIEW_2.replace("\t1", "\t0001"),
        BODY,
        "name,imagenum1,imagenum2,\n" + BODY.replace("\t", ", ").replace("Ann", '"Ann"'),
        BODY.replace("\t", ",").replace("2\n", "2.0,\n"),
        unicodedata.normalize("NFD", VIEW_2),
        VIEW_2.replace("\t", "|"),
        VIEW_2.replace("\t", " ", 3).replace("\t", ",", 2) + ";;;\n",
        "Name 1;Photo 1;Name 2;Photo 2\n" + BODY.replace("Ann\t", '"Ann" \t'),
    ],
)
def test_a_list_as_people_save_it_reads_like_the_clean_one(read, text):
    clean, saved = read(VIEW_2), read(text)
    assert (saved.photos, saved.people, saved.refit) == (clean.photos, clean.people, True)
    assert np.array_equal(saved.pairs, clean.pairs)
    assert np.array_equal(saved.folds, clean.folds)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (VIEW_2.replace("Bo\t1\t10", "Bo\tone\t10"), "line 3: expected"),
        (VIEW_2.removesuffix("007\t2\tZoë\t1\n"), "promises 4 pairs of each kind.* 4 .* 3 "),
        ("Ann Marie Lee,1\n" + BODY, "line 1: expected"),
        ("Ann 1 2\n", "has 1 and 0"),
        ("Ann 1 1\nAnn 1 Bo 1\n", "line 1: .* with itself"),
        ("Cy 1 2\nCy 1 Di 1\n", "such as Cy"),
        ("101 1\n" + "Ann 1 2\nAnn 1 Bo 1\n" * 101, "101 folds"),
        ("x" * 200_000, "line 1"),
    ],
    ids=lambda value: value[:20],
)
def test_a_faulty_list_is_refused_with_its_cause(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_other_encodings_and_huge_files_are_refused(read, monkeypatch):
    with pytest.raises(InputError, match="UTF-8"):
        read(VIEW_2, "utf-16")
    monkeypatch.setattr(pair_list, "LARGEST_FILE", 10)
    with pytest.raises(InputError, match="too large"):
        read(VIEW_2)


def test_two_photo_folders_need_a_choice(read, tmp_path):
    add_people(tmp_path / "aligned", form="NFD")
    with pytest.raises(InputError, match="aligned, people"):
        read(VIEW_2)
    photos = read(VIEW_2, photos=tmp_path / "aligned").photos
    assert all(photo.is_file() and photo.is_relative_to(tmp_path / "aligned") for photo in photos)


def test_two_files_with_one_number_need_a_choice(read, tmp_path):
    (tmp_path / "people/Ann/1.png").touch()
    with pytest.raises(InputError, match="Photo 1 of Ann could be"):
        read(VIEW_2)


def test_a_missing_photo_keeps_its_pair_and_stays_inside_the_folder(read, tmp_path):
    protocol = read("Ann 1 7\n../.. 1 Ann 1\n")
    assert [photo.exists() for photo in protocol.photos] == [False, True, False]
    assert all(photo.resolve().is_relative_to(tmp_path / "people") for photo in protocol.photos)


@pytest.mark.parametrize("text", ["name1,imagenum1,name2,imagenum2\n", "10 300\n", "\n\n"])
def test_a_list_without_pairs_says_so(tmp_path, text):
    (tmp_path / "pairs.csv").write_text(text)
    with pytest.raises(InputError, match="It lists no pairs"):
        read_pair_list(tmp_path / "pairs.csv")


def test_any_damaged_list_is_read_or_refused_in_words(tmp_path):
    add_people(tmp_path)
    chance, read = random.Random(0), 0
    pieces = [*'\t\n\r ,;"\0/0129', "", "..", "Ann", "4.0", "9" * 12, "x" * 300, "²", "\u2028"]
    for _ in range(400):
        parts = re.split(r"(\s)", chance.choice([VIEW_2, BODY]))
        for _ in range(chance.randint(1, 3)):
            start = chance.randrange(len(parts))
            parts[start : start + chance.choice([0, 1, 1, 6, 60])] = chance.choice(pieces)
        (tmp_path / "pairs.txt").write_text("".join(parts), "utf-8")
        with suppress(InputError):
            protocol = read_pair_list(tmp_path / "pairs.txt")
            assert len(protocol.pairs) == len(protocol.folds) > 0
            assert all(path.parents[1] == tmp_path for path in protocol.photos)
            read += 1
    assert 0 < read < 400
