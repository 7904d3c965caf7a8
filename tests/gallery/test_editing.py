from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from canthus.errors import InputError
from canthus.gallery import editing, erasure, search
from canthus.gallery.records import Origin
from synthetic_gallery import made_up


def test_a_rename_keeps_the_id(gallery, who):
    edited = replace(who("Ann"), label="Anne", fields={"Height": "170"}, review_by=date(2030, 1, 2))
    assert editing.edit_subject(gallery, edited) == edited == who("Anne")
    assert gallery.find("Ann") == []


def test_a_merge_loses_nothing(gallery, who):
    ann = editing.edit_subject(gallery, replace(who("Ann"), review_by=date(2031, 1, 1)))
    bob = replace(who("Bob"), review_by=date(2030, 1, 1), legal_hold=True)
    editing.edit_subject(gallery, bob)
    merged = editing.merge(gallery, ann.id, bob.id)
    assert merged == replace(
        ann,
        fields={"Town": "Leeds; York", "Case": "9; 10", "Also known as": "Bob"},
        review_by=bob.review_by,
        legal_hold=True,
        photo_ids=ann.photo_ids + bob.photo_ids,
    )
    with pytest.raises(InputError, match="merged or erased"):
        gallery.subject(bob.id)
    with pytest.raises(InputError, match="themselves"):
        editing.merge(gallery, ann.id, ann.id)


def test_split_and_move(gallery, who):
    kept, wrong = who("Ann").photo_ids
    other = editing.split(gallery, [wrong], "Ann")
    assert [s.photo_ids for s in gallery.find("Ann")] == [(kept,), (wrong,)]
    editing.move_photo(gallery, wrong, who("Cy").id)
    assert gallery.photo(wrong).subject == "Cy"
    assert gallery.subject(other.id).photo_ids == ()
    with pytest.raises(InputError, match="single subject"):
        editing.split(gallery, [kept, wrong], "Di")


def test_a_hold_cannot_be_slipped(gallery, who):
    ann = editing.edit_subject(gallery, replace(who("Ann"), legal_hold=True))
    for attempt in (
        lambda: erasure.erase(gallery, ann.id),
        lambda: erasure.remove_photo(gallery, ann.photo_ids[0]),
        lambda: editing.move_photo(gallery, ann.photo_ids[0], who("Bob").id),
    ):
        with pytest.raises(InputError, match="legal hold"):
            attempt()
    assert editing.split(gallery, ann.photo_ids[:1], "Di").legal_hold


def test_a_correction_leaves_no_template_of_the_old_points(gallery, who):
    analysis = made_up("again", kinds={"deep-1": 128}).finding
    editing.set_face(gallery, who("Bob").photo_ids[0], analysis)
    assert np.array_equal(search.templates(gallery, "deep-1", [2])[0], analysis.templates["deep-1"])
    assert search.holding(gallery, "spartans-1").tolist() == [True, True, False, True]


def test_the_log_says_what_happened_by_id_alone(gallery, who):
    bob, start = who("Bob"), gallery.summary().revision
    editing.edit_photo(gallery, bob.photo_ids[0], Origin("b.jpg", "Bob's aunt"))
    editing.edit_subject(gallery, replace(bob, legal_hold=True))
    editing.edit_subject(gallery, replace(who("Bob"), legal_hold=False))
    editing.edit_subject(gallery, who("Bob"))
    erasure.erase(gallery, bob.id)
    entries = gallery.log(start)
    assert [(entry.action, entry.ids) for entry in entries] == [
        ("edit photo", bob.photo_ids),
        ("place hold", (bob.id,)),
        ("lift hold", (bob.id,)),
        ("remove photo", (*bob.photo_ids, bob.id)),
        ("erase", (bob.id,)),
    ]
    summary = gallery.summary()
    assert (summary.revision, summary.log_hash) == (entries[-1].number, entries[-1].hash)


@pytest.mark.parametrize("name", ["", "s0-00000000", "s999999999-00000000", "p0-00000000", "Ann"])
def test_an_id_fits_only_its_own(gallery, name):
    for look_up in gallery.subject, gallery.photo, gallery.original:
        with pytest.raises(InputError, match="has the id"):
            look_up(name)


def test_a_split_that_undoes_a_merge_takes_the_name_back(gallery, who):
    editing.edit_subject(gallery, replace(who("Bob"), label="Robert Quill"))
    photos = who("Robert Quill").photo_ids
    for label in "Cy", "Robert Quill":
        editing.merge(gallery, who("Ann").id, who(label).id)
    erasure.erase(gallery, editing.split(gallery, photos, "Robert Quill").id)
    assert who("Ann").fields[editing.ALIASES] == "Cy"
    assert b"Robert Quill" not in gallery.path.read_bytes()
