import shutil
from dataclasses import replace

import pytest

from canthus.gallery.adding import add_photos
from canthus.gallery.gallery import Gallery
from canthus.gallery.kinds import drop_kind
from canthus.gallery.records import Claim, NewPhoto, Origin
from canthus.media.photo import read_photo
from canthus.progress import finish
from canthus.workflows import duplicates
from canthus.workflows.analysis import analyse
from canthus.workflows.demo import PEOPLE, SECOND, demo_probes


@pytest.fixture
def gallery(demo, tmp_path):
    with Gallery.open(shutil.copy(demo.gallery, tmp_path / "copy.h5")) as copy:
        yield copy


def each_face(engine, path, label):
    photo = read_photo(path)
    found = (analyse(engine, photo.pixels, face) for face in engine.finder.find(photo.pixels))
    return [NewPhoto(Claim(label), photo.data, Origin(path.name), each) for each in found]


def found(engine, gallery):
    pairs = finish(duplicates.find_duplicates(engine, gallery))
    return [(pair.reason, pair.first.subject, pair.second.subject) for pair in pairs]


@pytest.mark.parametrize("rebuilt", [True, False])
def test_both_kinds_of_duplicate_are_found_once(engine, gallery, monkeypatch, rebuilt):
    monkeypatch.setattr(duplicates, "BLOCK", 7)
    assert found(engine, gallery) == []
    add_photos(gallery, each_face(engine, SECOND / "Demo Oak/smiling.jpg", "Oak again"))
    add_photos(gallery, each_face(engine, PEOPLE / "Demo Elm/neutral.jpg", "Elm again"))
    if not rebuilt:
        finish(drop_kind(gallery, engine.named_kinds["traits"]))
    assert found(engine, gallery) == [
        ("same_photo", "Demo Elm", "Elm again"),
        ("same_person", "Demo Oak", "Oak again"),
    ]


def test_two_people_of_a_group_photo_are_no_duplicates(engine, tmp_path):
    faces = each_face(engine, demo_probes()["group"].path, "")
    with Gallery.create(tmp_path / "g.h5") as gallery:
        add_photos(gallery, [replace(new, claim=Claim(f"n{n}")) for n, new in enumerate(faces)])
        assert gallery.summary().subjects == 4 and found(engine, gallery) == []
