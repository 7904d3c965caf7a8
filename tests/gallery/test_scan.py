from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from canthus.errors import GalleryError, InputError
from canthus.gallery import editing, erasure, kinds, search
from canthus.gallery.adding import add_photos
from canthus.gallery.browse import Query, SortColumn, field_values, select, subjects_at
from canthus.gallery.gallery import Gallery
from canthus.progress import finish
from synthetic_gallery import made_up, undecided, unit_vectors


@pytest.mark.parametrize("most_held", [0, 1000])
def test_a_scan_agrees_with_the_exact_templates(gallery, most_held, monkeypatch):
    monkeypatch.setattr(search, "MOST_HELD", most_held)
    monkeypatch.setattr(search, "SCAN_BLOCK", 3 * 128)
    queries = unit_vectors(np.random.default_rng(0), 5, 128)
    exact = search.templates(gallery, "deep-1", np.array([3, 0, 1, 2, 0]))
    assert np.array_equal(exact[0], made_up("Cy").finding.templates["deep-1"])
    scores = search.scan(gallery, "deep-1", queries)
    assert np.allclose(scores[:, [3, 0, 1, 2, 0]], queries @ exact.T, atol=0.003)


@pytest.mark.parametrize(("most_held", "per_thread"), [(0, 10_000), (10_000, 10_000), (10_000, 1)])
def test_the_compiled_scan_agrees_with_the_plain_one(gallery, most_held, per_thread, monkeypatch):
    monkeypatch.setattr("canthus.gallery.scan_loop.PER_THREAD", per_thread)
    query = unit_vectors(np.random.default_rng(0), 1, 450)
    plain = search.scan(gallery, "spartans-1", query)
    monkeypatch.setattr(search, "MOST_HELD", most_held)
    monkeypatch.setattr(search, "LEAST_COMPILED", 0)
    assert np.allclose(search.scan(gallery, "spartans-1", query), plain, atol=1e-6)


@pytest.mark.parametrize("count", [1, 50, 400, 10_000])
def test_the_highest_scores_are_those_that_a_sort_gives(count):
    scores = np.random.default_rng(0).permutation(20_000).astype(np.float32)
    scores[::2] = -np.inf
    assert np.array_equal(search.highest(scores, count), np.sort(np.argsort(-scores)[:count]))


@pytest.mark.parametrize("another_instance", [False, True])
def test_a_search_s_scope_follows_changes(gallery, who, another_instance):
    def covered(**where):
        scope = search.scope(reader, where)
        return scope.people, scope.photos, scope.left_out.tolist(), sorted(scope.kinds)

    with Gallery.open(gallery.path) as second:
        reader = second if another_instance else gallery
        assert covered() == (3, 4, [], ["deep-1", "spartans-1"])
        assert covered(Town="Leeds")[:3] == (2, 3, [2])
        erasure.erase(gallery, who("Ann").id)
        add_photos(gallery, [made_up("Di", kinds={"deep-1": 128})])
        assert covered() == (3, 3, [0, 1], ["deep-1"])
        assert covered(Town="Leeds") == (1, 1, [0, 1, 2, 4], ["deep-1", "spartans-1"])


@pytest.mark.parametrize("another_instance", [False, True])
def test_a_scan_follows_changes(gallery, who, another_instance):
    query = made_up("Di").finding.templates["deep-1"][None]
    with Gallery.open(gallery.path) as second:
        reader = second if another_instance else gallery
        assert search.scan(reader, "deep-1", query).shape == (1, 4)
        assert search.owners(reader).tolist() == [0, 0, 1, 2]
        add_photos(gallery, [made_up("Di"), undecided("Ed")])
        erasure.erase(gallery, who("Bob").id)
        editing.merge(gallery, who("Ann").id, who("Cy").id)
        (scores,) = search.scan(reader, "deep-1", query)
        assert scores.argmax() == 4 and scores[2] == scores[5] == -np.inf
        assert search.owners(reader).tolist() == [0, 0, -1, 0, 3, -1]


def test_a_half_finished_rebuild_shows(gallery):
    photos = search.photos_at(gallery, kinds.lacking(gallery, ["lab/new-2"]))
    assert not search.holding(gallery, "lab/new-2").any()
    kinds.put_templates(gallery, [(photos[1], {"lab/new-2": np.ones(4) / 2})])
    assert kinds.lacking(gallery, ["deep-1", "lab/new-2"]).tolist() == [0, 2, 3]
    scores = search.scan(gallery, "lab/new-2", np.ones((1, 4)) / 2)
    assert np.allclose(scores, [[-np.inf, 1, -np.inf, -np.inf]])
    with pytest.raises(GalleryError, match="Rebuild"):
        search.templates(gallery, "lab/new-2", np.array([0, 1]))


def test_a_rebuild_skips_what_changed_meanwhile(gallery, who):
    photos = search.photos_at(gallery, np.arange(4))
    erasure.erase(gallery, who("Bob").id)
    editing.set_face(gallery, photos[0].id, made_up("corrected").finding)
    kinds.put_templates(gallery, [(photo, {"new": np.ones(4)}) for photo in photos])
    assert search.holding(gallery, "new").tolist() == [False, True, False, True]
    finish(kinds.drop_kind(gallery, "deep-1"))
    assert gallery.summary().kinds == {"spartans-1": 3, "new": 2}


def test_a_search_can_be_limited_by_whole_values(gallery):
    add_photos(gallery, [made_up("Bob", 1, Town="Leeds"), made_up("Di", Town="Leeds East")])
    assert search.eligible(gallery, {"town": "LEEDS"}).tolist() == [True] * 5 + [False]
    assert search.eligible(gallery, {"Town": "York", "Case": "10"}).nonzero()[0].tolist() == [2, 4]
    with pytest.raises(InputError, match="fields: Town, Case"):
        search.eligible(gallery, {"Twon": "York"})


@pytest.mark.parametrize(
    ("query", "labels"),
    [
        (Query(), "Ann Bob Cy Ábe"),
        (Query(sort=SortColumn.LABEL), "Ábe Ann Bob Cy"),
        (Query(sort="Case"), "Ann Bob Cy Ábe"),
        (Query(sort="Case", descending=True), "Bob Ann Ábe Cy"),
        (Query(sort=SortColumn.PHOTOS), "Bob Cy Ábe Ann"),
        (Query(sort=SortColumn.REVIEW_BY), "Cy Bob Ann Ábe"),
        (Query("LEE a"), "Ann"),
        (Query("\udcff"), "Ábe"),
        (Query("town"), ""),
        (Query(where={"Town": "leeds"}), "Ann Cy"),
        (Query(due=True), "Cy"),
        (Query(held=True), "Bob"),
    ],
)
@pytest.mark.parametrize("most_copied", [0, 10])
def test_filtering_and_sorting(gallery, who, query, labels, most_copied, monkeypatch):
    monkeypatch.setattr("canthus.gallery.browse.MOST_COPIED", most_copied)
    select(gallery, query)
    add_photos(gallery, [made_up("Ábe", Note="\udcff"), undecided("Ed")])
    editing.edit_subject(gallery, replace(who("Bob"), review_by=date(2999, 1, 1), legal_hold=True))
    editing.edit_subject(gallery, replace(who("Cy"), review_by=date.today()))
    assert [s.label for s in subjects_at(gallery, select(gallery, query))] == labels.split()


def test_only_a_whole_id_is_a_filter(gallery, who):
    assert select(gallery, Query(who("Bob").id)).tolist() == [1]
    assert select(gallery, Query(who("Bob").id[:5])).tolist() == []


def test_a_page_shows_who_has_gone_since(gallery, who):
    rows = select(gallery, Query())
    erasure.erase(gallery, who("Bob").id)
    assert subjects_at(gallery, rows) == [who("Ann"), None, who("Cy")]
    assert field_values(gallery, "Case") == ["9"]


def test_an_empty_gallery(tmp_path):
    with Gallery.create(tmp_path / "g.h5") as gallery:
        assert len(select(gallery, Query("a", sort=SortColumn.LABEL))) == 0
        assert search.scan(gallery, "deep-1", np.ones((1, 128))).shape == (1, 0)
        assert len(search.owners(gallery)) == len(kinds.lacking(gallery, ["deep-1"])) == 0


def test_exact_templates_are_held_only_once_that_repays_and_stay_the_same(gallery):
    add_photos(gallery, [made_up(f"Person {number}") for number in range(40)])
    rows, held, found = np.array([30, 2, 7]), [], []
    for _ in range(5):
        found.append(search.templates(gallery, "deep-1", rows))
        held.append(("vectors.column", "deep-1") in gallery.column_cache._columns)
    assert (held[0], held[-1]) == (False, True)
    assert all(np.array_equal(each, found[0]) for each in found)


def test_originals_come_in_the_order_asked_and_only_by_a_living_id(gallery):
    ids = [gallery.find(name)[0].photo_ids[0] for name in ("Cy", "Bob", "Cy")]
    assert gallery.originals(ids) == [made_up(name).data for name in ("Cy", "Bob", "Cy")]
    assert gallery.originals([]) == []
    for wrong in ("", f"s{ids[0][1:]}", f"p9999{ids[0][2:]}", f"p0{ids[0][2:]}", "p9-00000000"):
        with pytest.raises(InputError, match="No photo has the id"):
            gallery.originals([ids[1], wrong])


def test_a_gallery_that_outgrows_the_limits_is_no_longer_held_in_memory(gallery, monkeypatch):
    def held_after_a_search():
        query = search.templates(gallery, "spartans-1", np.array([0]))
        assert search.scan(gallery, "spartans-1", query).argmax() == 0
        return sum(cached.values.nbytes for cached in gallery.column_cache._columns.values())

    for limit in ("MOST_HELD", "MOST_EXACT"):
        monkeypatch.setattr(search, limit, 10 * 450)
    assert held_after_a_search() > 1_000_000
    add_photos(gallery, [made_up(f"Person {number}", size=10) for number in range(1100)])
    assert held_after_a_search() < 100_000
