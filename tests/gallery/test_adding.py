import hashlib
from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from canthus.errors import InputError
from canthus.gallery import adding, editing, erasure
from canthus.gallery.adding import add_photos, add_subject, already_held
from canthus.gallery.browse import Query, select
from canthus.gallery.gallery import Gallery
from canthus.gallery.records import Claim, Origin
from synthetic_gallery import made_up, undecided


def statuses(gallery, *batch):
    return [outcome.status for outcome in add_photos(gallery, batch)]


def test_everything_comes_back_as_it_went_in(gallery):
    origin = Origin("clip\udcff.mp4", "Door 2", date(2024, 2, 29), page=2, seconds=1.5)
    new = replace(made_up("007", Note="=1+1\n\0«x»"), origin=origin)
    (outcome,) = add_photos(gallery, [new])
    with Gallery.open(gallery.path, read_only=True) as again:
        photo = again.photo(outcome.photo_id)
        assert (photo.subject, photo.origin, photo.quality) == ("007", origin, 0.5)
        assert photo.sha256 == hashlib.sha256(new.data).hexdigest()
        assert np.array_equal(photo.face.points, new.finding.face.points)
        assert again.original(photo.id) == new.data
        assert again.thumbnail(photo.id) == new.finding.thumbnail
        assert again.subject(outcome.subject_id).fields == new.claim.fields


def test_the_same_bytes_for_the_same_subject_are_a_duplicate(gallery):
    elsewhere = replace(made_up("Ann"), claim=Claim("Bob"))
    assert statuses(gallery, made_up("Di"), made_up("Di"), made_up("Ann"), elsewhere) == [
        *("enrolled", "duplicate", "duplicate", "enrolled")
    ]


def test_importing_again_changes_no_byte(gallery):
    add_photos(gallery, [undecided("Di")])
    before = gallery.path.read_bytes()
    assert statuses(gallery, made_up("Ann"), undecided("Di")) == ["duplicate", "review"]
    assert gallery.path.read_bytes() == before


def test_importing_again_undoes_no_rename_or_merge(gallery, who):
    editing.edit_subject(gallery, replace(who("Ann"), label="Anne"))
    editing.merge(gallery, who("Bob").id, who("Cy").id)
    assert statuses(gallery, made_up("Ann"), made_up("Cy")) == ["duplicate"] * 2


def test_already_held_foretells_the_outcome(gallery):
    def held(new):
        return already_held(gallery, new.claim, hashlib.sha256(new.data).hexdigest())

    assert held(made_up("Ann")).status == "duplicate"
    assert held(made_up("Ann", 5)) is None


def test_a_label_has_one_spelling(gallery):
    add_photos(gallery, [made_up("Zoe\u0308"), made_up(" Zo\u00eb ")])
    assert [len(s.photo_ids) for s in gallery.find("Zoe\u0308")] == [2]


def test_namesakes_stay_apart(gallery):
    other = add_subject(gallery, "Ann", {})
    (refused,) = add_photos(gallery, [made_up("Ann", 2)])
    assert refused.status == "rejected" and other.id in refused.message
    by_id = replace(made_up("Ann", 2), claim=Claim("", subject_id=other.id))
    id_as_label = replace(made_up("Ann", 3), claim=Claim(other.id))
    assert {o.subject_id for o in add_photos(gallery, [by_id, id_as_label])} == {other.id}


def test_a_key_field_tells_namesakes_apart(gallery):
    batch = [
        replace(made_up("Di", take), claim=Claim("Di", {"Ref": ref}, key_field="Ref"))
        for take, ref in enumerate(["007", "7", "007"])
    ]
    first, second, third = (outcome.subject_id for outcome in add_photos(gallery, batch))
    assert first == third != second


def test_values_that_disagree_are_both_kept(gallery, who):
    add_photos(gallery, [made_up("Bob", 1, town="Hull", CASE="10", Empty=" ")])
    assert who("Bob").fields == {"Town": "York; Hull", "Case": "10"}


def test_a_bad_label_refuses_only_its_own_photo(gallery):
    batch = made_up(" "), made_up("x" * 501), made_up("Di")
    assert statuses(gallery, *batch) == ["rejected", "rejected", "enrolled"]


def test_a_failed_batch_leaves_nothing(gallery):
    bad = made_up("Ed")
    bad.finding.templates["deep-1"][0] = np.nan
    before = gallery.path.read_bytes()
    with pytest.raises(InputError, match="not all numbers"):
        add_photos(gallery, [made_up("Di"), bad])
    assert gallery.path.read_bytes() == before
    assert gallery.find("Di") == []


def test_a_review_is_enrolled_under_its_id(gallery, who):
    (waiting,) = add_photos(gallery, [undecided("Di")])
    (item,) = gallery.reviews()
    assert (item.id, item.subject, len(item.faces)) == (waiting.photo_id, "Di", 2)
    assert len(select(gallery, Query())) == gallery.summary().subjects == 3
    editing.set_face(gallery, item.id, made_up("Di").finding)
    assert (who("Di").photo_ids, gallery.reviews()) == ((item.id,), [])
    assert len(select(gallery, Query())) == gallery.summary().subjects == 4


def test_labels_and_hashes_that_share_a_bucket_stay_apart(tmp_path, monkeypatch):
    monkeypatch.setattr("canthus.storage.hash_index.BUCKETS", 1)
    with Gallery.create(tmp_path / "g.h5") as gallery:
        ids = [o.subject_id for o in adding.add_photos(gallery, [made_up(c) for c in "abcd"])]
        erasure.erase(gallery, ids[1])
        erasure.erase(gallery, ids[3])
        assert [[s.id for s in gallery.find(c)] for c in "abcd"] == [[ids[0]], [], [ids[2]], []]
        assert statuses(gallery, made_up("a"), made_up("b"), made_up("b", 1)) == [
            *("duplicate", "rejected", "enrolled")
        ]
