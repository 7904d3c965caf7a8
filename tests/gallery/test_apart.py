"""What came with a photo goes with it, and importing again undoes no correction."""

from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from canthus.errors import InputError
from canthus.gallery import editing
from canthus.gallery.adding import add_photos, confirm_face
from canthus.gallery.check import check
from canthus.gallery.differing import FaceEvidence, clearly_differs
from canthus.gallery.erasure import erase, remove_photo, remove_photos
from canthus.gallery.records import Claim, Particulars
from canthus.media.photo import read_photo
from canthus.progress import finish
from canthus.storage.table import Column
from canthus.workflows.demo import PEOPLE
from synthetic_gallery import made_up, undecided


def claimed(new, **changes):
    return replace(new, claim=replace(new.claim, **changes))


def arrest(label, take, year, **fields):
    return claimed(made_up(label, take, Ref=f"K-{take}", **fields), review_by=date(year, 1, 1))


@pytest.fixture
def arrests(gallery):
    """The ids of Di's two photos."""
    batch = arrest("Di", 1, 2031, DOB="1990"), arrest("Di", 2, 2030, DOB="1990", Scar="chin")
    yield [outcome.photo_id for outcome in add_photos(gallery, batch)]
    assert finish(check(gallery)) == []


def shown(subject):
    return subject.fields, subject.review_by and subject.review_by.year


def test_each_photo_has_its_own_reference_and_date(gallery, who, arrests):
    assert shown(who("Di")) == ({"Ref": "K-1; K-2", "DOB": "1990", "Scar": "chin"}, 2030)
    first = gallery.photo(arrests[0]).particulars
    assert first == Particulars({"Ref": "K-1", "DOB": "1990"}, date(2031, 1, 1))


@pytest.mark.parametrize("way", ["move", "split", "remove"])
def test_they_leave_with_the_photo(gallery, who, arrests, way):
    editing.edit_subject(gallery, replace(who("Di"), fields={**who("Di").fields, "Note": "typed"}))
    if way == "move":
        editing.move_photo(gallery, arrests[1], who("Cy").id)
        assert shown(who("Cy")) == (
            {"Town": "leeds", "Ref": "K-2", "DOB": "1990", "Scar": "chin"},
            2030,
        )
    elif way == "split":
        new = editing.split(gallery, arrests[1:], "Ed")
        assert shown(new) == ({"Ref": "K-2", "DOB": "1990", "Scar": "chin"}, 2030)
    else:
        remove_photo(gallery, arrests[1])
        assert b"K-2" not in gallery.path.read_bytes()
    assert shown(who("Di")) == ({"Note": "typed", "Ref": "K-1", "DOB": "1990"}, 2031)


def test_a_value_taken_from_the_subject_goes_from_the_photos(gallery, who, arrests):
    edited = replace(who("Di"), fields={"Ref": "K-1; K-2", "DOB": "1991"})
    editing.edit_subject(gallery, replace(edited, review_by=date(2030, 6, 1)))
    assert b"1990" not in gallery.path.read_bytes()
    assert [gallery.particulars(photo) for photo in arrests] == [
        Particulars({"Ref": "K-1"}, date(2031, 1, 1)),
        Particulars({"Ref": "K-2"}, date(2030, 6, 1)),
    ]
    editing.edit_photo(gallery, arrests[0], gallery.origin(arrests[0]), Particulars({"ref": "K-9"}))
    assert shown(who("Di")) == ({"DOB": "1991", "Ref": "K-9; K-2"}, 2030)


def test_the_id_that_names_a_subject_stays_with_them(gallery, who):
    (outcome,) = add_photos(gallery, [claimed(made_up("Di", ID="7", Ref="K"), key_field="ID")])
    editing.move_photo(gallery, outcome.photo_id, who("Cy").id)
    assert (who("Di").fields, who("Cy").fields) == ({"ID": "7"}, {"Town": "leeds", "Ref": "K"})


def test_a_waiting_photo_gives_its_subject_nothing_yet(gallery, who):
    waiting = claimed(undecided("Cy", 1), fields={"Ref": "K"}, own=Particulars({"DOB": "1990"}))
    (outcome,) = add_photos(gallery, [waiting])
    assert who("Cy").fields == {"Town": "leeds"}
    editing.set_face(gallery, outcome.photo_id, made_up("Cy", 1).finding)
    assert who("Cy").fields == {"Town": "leeds", "Ref": "K", "DOB": "1990"}


def test_a_row_places_a_hold_even_on_a_duplicate_and_lifts_none(gallery, who):
    (outcome,) = add_photos(gallery, [claimed(made_up("Bob"), legal_hold=True)])
    assert outcome.status == "duplicate" and "legal hold" in outcome.message
    add_photos(gallery, [made_up("Bob", 1)])
    assert who("Bob").legal_hold


def refused_until_insisted_on(gallery, new, cause):
    before = gallery.path.read_bytes()
    (outcome,) = add_photos(gallery, [new])
    assert (
        outcome.status == "rejected" and cause in outcome.message and "--insist" in outcome.message
    )
    assert gallery.path.read_bytes() == before
    assert add_photos(gallery, [claimed(new, insist=True)])[0].status == "enrolled"
    assert add_photos(gallery, [new])[0].status == "duplicate"
    assert finish(check(gallery)) == []


def test_an_erased_person_does_not_come_back(gallery, who):
    erase(gallery, who("Ann").id)
    refused_until_insisted_on(gallery, made_up("Ann", 1), "was erased")


def test_a_removed_photo_does_not_come_back(gallery, who):
    remove_photo(gallery, who("Ann").photo_ids[0])
    refused_until_insisted_on(gallery, made_up("Ann"), "was erased")


@pytest.mark.parametrize("then", ["nothing", "erased", "renamed", "by id"])
def test_a_moved_photo_does_not_return_to_its_old_name(gallery, who, then):
    cy, new = who("Cy"), made_up("Cy")
    editing.move_photo(gallery, cy.photo_ids[0], who("Bob").id)
    if then == "erased":
        erase(gallery, cy.id)
    elif then == "renamed":
        editing.edit_subject(gallery, replace(who("Cy"), label="Cyril"))
    elif then == "by id":
        new = replace(new, claim=Claim(cy.id))
    refused_until_insisted_on(gallery, new, "moved to Bob")


def like(new, model, sign):
    """With a descriptor that is the model's, or its opposite. Its length is not one."""
    templates = {kind: 3 * sign * vector for kind, vector in model.finding.templates.items()}
    finding = replace(new.finding, templates=templates, quality=1.0)
    return replace(new, finding=finding, compare=True)


@pytest.mark.parametrize("together", [True, False])
def test_a_face_that_differs_waits_until_it_is_confirmed(gallery, who, together):
    first = like(made_up("Di"), made_up("Di"), 1)
    batch = [first, like(made_up("Di", 1, Ref="K"), first, -1), like(made_up("Di", 2), first, 1)]
    batches = [batch] if together else [[new] for new in batch]
    outcomes = [outcome for each in batches for outcome in add_photos(gallery, each)]
    assert [outcome.status for outcome in outcomes] == ["enrolled", "review", "enrolled"]
    assert "clearly differs" in outcomes[1].message and who("Di").fields == {}
    assert add_photos(gallery, [batch[1]])[0].status == "review"
    confirm_face(gallery, outcomes[1].photo_id, batch[1].finding)
    assert (len(who("Di").photo_ids), who("Di").fields) == (3, {"Ref": "K"})
    assert finish(check(gallery)) == []


def test_a_face_picked_in_review_is_compared_too(gallery):
    first = like(made_up("Di"), made_up("Di"), 1)
    _, waiting = add_photos(gallery, [first, undecided("Di", 1)])
    stranger = like(made_up("Di", 1), first, -1).finding
    with pytest.raises(InputError, match="clearly differs"):
        confirm_face(gallery, waiting.photo_id, stranger)
    assert "clearly differs" in gallery.review(waiting.photo_id).reason
    confirm_face(gallery, waiting.photo_id, stranger)
    assert np.array_equal(gallery.photo(waiting.photo_id).face.points, stranger.face.points)


@pytest.mark.parametrize(
    "act",
    [
        lambda gallery, subject: erase(gallery, subject.id),
        lambda gallery, subject: remove_photos(gallery, subject.photo_ids),
        lambda gallery, subject: editing.split(gallery, subject.photo_ids, "New"),
        lambda gallery, subject: editing.merge(gallery, gallery.find("Ann")[0].id, subject.id),
    ],
    ids=["erase", "remove", "split", "merge"],
)
def test_reads_grow_in_proportion_to_the_photos(gallery, who, monkeypatch, act):
    reads, read, counts = [], Column.read, {}
    monkeypatch.setattr(Column, "read", lambda *words: reads.append(1) or read(*words))
    for count in (20, 80):
        add_photos(gallery, [made_up(f"n{count}", i, size=9, Ref=str(i)) for i in range(count)])
        subject = who(f"n{count}")
        reads.clear()
        act(gallery, subject)
        counts[count] = len(reads)
    assert counts[80] < 5 * counts[20]
    assert finish(check(gallery)) == []


def test_a_poor_photo_neither_stops_a_true_one_nor_vouches_for_a_stranger(engine):
    face = engine.finder.find(read_photo(PEOPLE / "Demo Oak" / "neutral.jpg").pixels)[0]

    def look(quality, cosine):
        return FaceEvidence(face, quality, np.array([cosine, np.sqrt(1 - cosine**2)]))

    new, poor = look(1, 1), look(0.2, 0.1)
    assert not clearly_differs(new, []) and not clearly_differs(new, [poor])
    assert clearly_differs(new, [poor, look(1, 0.1)])
    assert not clearly_differs(new, [look(1, 0.1), look(0.2, 0.5)])
    upside_down = replace(look(0.4, -0.5), face=replace(face, points=-face.points))
    for misplaced in upside_down, look(0.1, -0.5):
        assert not clearly_differs(new, [misplaced]) and not clearly_differs(misplaced, [new])
