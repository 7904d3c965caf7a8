from dataclasses import replace

import numpy as np

from canthus.gallery.adding import add_photos
from canthus.gallery.gallery import Gallery
from canthus.gallery.records import Claim
from canthus.progress import finish
from canthus.workflows import duplicates
from synthetic_gallery import made_up


def leaning(new, towards, weight):
    vector = new.finding.templates["deep-1"] + weight * towards.finding.templates["deep-1"]
    templates = {"deep-1": vector / np.linalg.norm(vector)}
    return replace(new, finding=replace(new.finding, templates=templates))


def found(gallery):
    pairs = finish(duplicates.find_duplicates(gallery))
    return [(pair.reason, pair.first.subject, pair.second.subject) for pair in pairs]


def test_both_kinds_of_duplicate_are_found_once(gallery, monkeypatch):
    monkeypatch.setattr(duplicates, "BLOCK", 3)
    assert found(gallery) == []
    again = [leaning(made_up("Anne", take), made_up("Ann"), 2) for take in range(2)]
    add_photos(gallery, [*again, replace(made_up("Bob"), claim=Claim("Rob"))])
    assert found(gallery) == [("same_photo", "Bob", "Rob"), ("same_person", "Ann", "Anne")]


def test_two_people_of_a_group_photo_are_no_duplicates(gallery):
    other = made_up("Di")
    face = replace(other.finding.face, points=other.finding.face.points + 200)
    beside = replace(other, data=made_up("Bob").data, finding=replace(other.finding, face=face))
    add_photos(gallery, [beside])
    assert found(gallery) == []


def test_a_gallery_of_look_alikes_raises_the_bar(tmp_path):
    family = [leaning(made_up(f"n{i}"), made_up("ancestor"), 1.1) for i in range(40)]
    with Gallery.create(tmp_path / "g.h5") as gallery:
        add_photos(gallery, [*family, leaning(made_up("twin"), family[0], 5)])
        assert found(gallery) == [("same_person", "n0", "twin")]
