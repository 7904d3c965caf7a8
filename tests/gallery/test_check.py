import random
import re
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest

from canthus.errors import GalleryError, InputError
from canthus.gallery import editing, erasure, kinds, search
from canthus.gallery.adding import add_photos
from canthus.gallery.backup import back_up, restore
from canthus.gallery.browse import Query, SortColumn, each_subject, select
from canthus.gallery.check import check
from canthus.gallery.gallery import Gallery
from canthus.progress import finish
from synthetic_gallery import chunk_starts, contents, flip, made_up, undecided


def test_a_changed_byte_in_any_dataset_is_found(gallery, who):
    erasure.erase(gallery, who("Cy").id, "Time limit")
    assert finish(check(gallery)) == []
    starts = chunk_starts(gallery.path)
    assert len(starts) == 29
    for name, start in starts.items():
        flip(gallery.path, start + 2)
        assert finish(check(gallery)), name
        flip(gallery.path, start + 2)


def test_a_damaged_photo_is_named_and_never_handed_out(gallery, who):
    (photo,) = who("Bob").photo_ids
    flip(gallery.path, gallery.path.read_bytes().index(made_up("Bob").data) + 50)
    (problem,) = finish(check(gallery))
    assert photo in problem
    with pytest.raises(GalleryError, match="damaged"):
        gallery.original(photo)
    erasure.remove_photo(gallery, photo)
    assert finish(check(gallery)) == []


def test_an_edited_log_is_found(gallery):
    with gallery.writing() as layout:
        time, _, *rest = layout.log.table[2]
        layout.log.table[2] = (time, b"someone else", *rest)
    assert "breaks at entry 3" in finish(check(gallery))[0]


def test_a_row_that_vanished_without_a_log_entry_is_found(gallery):
    with gallery.writing() as layout:
        layout.subjects[1] = layout.subjects.blank
    problems = finish(check(gallery))
    assert {"Row 1 of the subjects disagrees with the log.", "A photo has no subject."} < {
        *problems
    }


@pytest.mark.parametrize("seed", range(2))
def test_any_history_leaves_a_sound_gallery(gallery, seed):
    chance = random.Random(seed)
    query = Query("n", sort=SortColumn.LABEL)
    for step in range(60):
        people = list(each_subject(gallery, select(gallery, Query())))
        one, other = chance.choice(people), chance.choice(people)
        photo = chance.choice([*one.photo_ids, *(item.id for item in gallery.reviews()), "none"])
        label = f"n{chance.randrange(12)}"
        new = made_up(label, step, **{f"f{step % 3}": label})
        act, *arguments = chance.choice(
            [
                (add_photos, [new, made_up(f"only {step}"), undecided(f"w{step % 4}", step)]),
                (editing.edit_subject, replace(one, label=label, fields=new.claim.fields)),
                (editing.merge, one.id, other.id),
                (editing.split, [photo], label),
                (editing.move_photo, photo, other.id),
                (editing.set_face, photo, new.finding),
                (erasure.remove_photo, photo),
                (erasure.erase, one.id),
                (lambda gallery: finish(kinds.drop_kind(gallery, "deep-1")),),
            ][: 1 if len(people) < 3 else None]
        )
        with suppress(InputError):
            act(gallery, *arguments)
        kept = select(gallery, query), search.owners(gallery), search.holding(gallery, "deep-1")
    assert finish(check(gallery)) == []
    with Gallery.open(gallery.path) as fresh:
        read = select(fresh, query), search.owners(fresh), search.holding(fresh, "deep-1")
    assert [a.tolist() for a in kept] == [a.tolist() for a in read]


def test_back_up_and_restore(gallery, who, tmp_path):
    backup, (people, templates, actions) = tmp_path / "backup.h5", contents(gallery)
    before = gallery.path.read_bytes()  # the backup is then logged in the gallery
    finish(back_up(gallery, backup))
    assert backup.read_bytes() == before
    (later,) = add_photos(gallery, [made_up("Di")])
    with Gallery.open(gallery.path) as watcher:
        assert len(search.owners(watcher)) == 5
        gallery.close()
        with pytest.raises(InputError, match="already exists"):
            finish(restore(backup, gallery.path))
        finish(restore(backup, gallery.path, replace=True))
        assert contents(watcher) == (people, templates, [*actions, "restore"])
    with Gallery.open(gallery.path) as restored:
        assert add_photos(restored, [made_up("Ed")])[0].subject_id != later.subject_id


def test_a_good_copy_is_never_replaced_by_a_bad_or_unfinished_one(gallery, tmp_path):
    backup = tmp_path / "backup.h5"
    finish(back_up(gallery, backup))
    good = backup.read_bytes()
    flip(gallery.path, good.index(b"York"))
    cancelled = back_up(gallery, backup, replace=True)
    next(cancelled)
    cancelled.close()
    with pytest.raises(GalleryError, match="damaged"):
        finish(back_up(gallery, backup, replace=True))
    assert backup.read_bytes() == good
    assert {file.name for file in tmp_path.iterdir()} == {"lab", "backup.h5"}


def test_a_backup_replaces_only_another_gallery(gallery, tmp_path):
    (tmp_path / "notes.txt").write_text("notes")
    for path, cause in (tmp_path / "notes.txt", "not a Canthus"), (gallery.path, "onto itself"):
        with pytest.raises(InputError, match=cause):
            finish(back_up(gallery, path, replace=True))


@pytest.mark.parametrize("signature", [b"OHDR", b"EAHD", b"EAIB", b"FSHD", b"FSSE"])
def test_damage_to_hdf5s_own_structures_is_named(gallery, signature):
    gallery.close()
    content = gallery.path.read_bytes()
    for found in re.finditer(signature, content):
        flip(gallery.path, found.end() + 4)
    damaged = gallery.path.read_bytes()
    with pytest.raises(GalleryError, match="damaged"), Gallery.open(gallery.path) as opened:
        assert finish(check(opened))
        add_photos(opened, [made_up("Di")])
    assert gallery.path.read_bytes() == damaged


def test_a_search_notices_rows_lost_to_zeros(gallery):
    with gallery.writing() as layout:
        layout.photos[2] = layout.photos.blank
        layout.store("deep-1").wipe(np.array([2]))
    for read in search.eligible, lambda g: search.scan(g, "deep-1", np.ones((1, 128))):
        with pytest.raises(GalleryError, match="damaged"):
            read(gallery)


@pytest.mark.parametrize("with_seals", [False, True])
def test_swapped_templates_are_found(gallery, who, with_seals):
    photos = who("Bob").photo_ids + who("Cy").photo_ids
    with gallery.writing() as layout:
        for column in layout.store("deep-1").columns[: 3 + with_seals]:
            column.write(2, column.read(2, 2)[::-1])
    assert finish(check(gallery)) == [
        f"Photo {photo}: its template of deep-1 was not made from it." for photo in photos
    ]
