from dataclasses import replace

import pytest

from canthus.gallery import editing, erasure
from canthus.gallery.adding import add_photos, confirm_face
from canthus.gallery.conflicts import EditConflict, combined_fields
from synthetic_gallery import contents, made_up, undecided


def test_the_second_edit_of_a_subject_is_told_of_the_first(gallery, who):
    mine = who("Bob")
    editing.edit_subject(gallery, replace(who("Bob"), legal_hold=True))
    with pytest.raises(EditConflict, match=f"{gallery.log()[0].user} .*legal hold") as refusal:
        editing.edit_subject(gallery, replace(mine, label="Rob"))
    add_photos(gallery, [made_up("Bob", 1)])  # which no edit would undo
    saved = editing.edit_subject(gallery, replace(refusal.value.current, label="Rob"))
    assert (saved.label, saved.legal_hold, len(saved.photo_ids)) == ("Rob", True, 2)


def test_nothing_is_done_to_a_photo_that_has_changed(gallery, who):
    photo, bob = gallery.photo(who("Ann").photo_ids[0]), who("Bob")
    (queued,) = add_photos(gallery, [undecided("Cy", 1)])
    waiting, face = gallery.review(queued.photo_id), made_up("Other").finding
    for each in (photo, waiting):
        editing.set_face(gallery, each.id, made_up("Theirs").finding)
    before = contents(gallery)
    for change in (
        lambda: editing.edit_photo(gallery, photo.id, photo.origin, seen=[photo]),
        lambda: confirm_face(gallery, photo.id, face, [photo]),
        lambda: confirm_face(gallery, waiting.id, face, [waiting]),
        lambda: editing.move_photo(gallery, photo.id, bob.id, [photo, bob]),
        lambda: editing.split(gallery, [photo.id], "New", [photo]),
        lambda: erasure.remove_photo(gallery, waiting.id, seen=[waiting]),
    ):
        with pytest.raises(EditConflict, match="the landmarks"):
            change()
    assert contents(gallery) == before


def test_no_one_is_merged_or_erased_who_has_since_absorbed_another(gallery, who):
    ann, bob = who("Ann"), who("Bob")
    editing.merge(gallery, bob.id, who("Cy").id)
    with pytest.raises(EditConflict, match="the photos"):
        editing.merge(gallery, ann.id, bob.id, [ann, bob])
    with pytest.raises(EditConflict):
        erasure.erase(gallery, bob.id, seen=[bob])
    assert gallery.summary().subjects == 2


def test_fields_are_combined_one_by_one():
    before = {"A": "1", "B": "1", "C": "1"}
    mine, theirs = {"A": "2", "B": "1"}, {"A": "3", "B": "3", "C": "1", "D": "3"}
    assert combined_fields(before, mine, theirs) == {"A": "2", "B": "3", "D": "3"}
