import csv
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from canthus.errors import InputError
from canthus.media.photo import read_photo
from canthus.progress import finish
from canthus.triaging import editing
from canthus.triaging.browsing import companions
from canthus.triaging.company import seen_together
from canthus.triaging.fragments import with_fragments_joined
from canthus.triaging.grouping import group
from canthus.triaging.likeness import Likeness
from canthus.triaging.material import Track
from canthus.triaging.table import rows, write_table
from canthus.workflows.demo import PEOPLE
from canthus.workflows.triage_people import find_person, search_people


def files(found, person):
    return "".join(found.sources[each.source].name[0] for each in person.appearances)


def test_photos_are_grouped_but_never_two_faces_of_one_photo_nor_poor_ones(photos):
    assert [files(photos, person) for person in photos.people] == ["ab", *"bbbccde"]
    assert [person.status for person in photos.people[-3:]] == ["not_searched", *["unsuitable"] * 2]
    assert [each.person.number for each in companions(photos, 1)] == [2, 3, 4]


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 5)), min_size=1, max_size=14))
def test_a_group_is_of_one_person_and_has_one_face_of_each_photo(engine, photos, placed):
    faces = [person.tracks[-1] for person in photos.people[:4]]
    tracks = [
        replace(faces[who].in_source(photo), number=n) for n, (who, photo) in enumerate(placed)
    ]
    groups = [[placed[t.number] for t in each] for each in finish(group(Likeness(engine), tracks))]
    assert sorted(face for each in groups for face in each) == sorted(placed)
    for each in groups:
        assert len({who for who, _ in each}) == 1 and len(set(each)) == len(each)
    if len(set(placed)) == len(placed):
        assert len(groups) == len({who for who, _ in placed})


@pytest.mark.parametrize(("who", "shift", "joined"), [(3, 0, True), (3, 200, False), (2, 0, False)])
def test_a_glimpse_joins_the_path_that_it_lies_on_unless_it_is_someone_else(
    engine, entrance, who, shift, joined
):
    whole = entrance.person(3).tracks[0]
    hidden = np.arange(len(whole.times)) == 6
    host = replace(whole, times=whole.times[~hidden], boxes=whole.boxes[~hidden])
    boxes = whole.boxes[hidden] + (shift, 0, 0, 0)
    glimpse = Track(whole.times[hidden], boxes, entrance.person(who).views[:1])
    groups = with_fragments_joined(Likeness(engine), [[glimpse], [host]])
    assert groups == ([[host, glimpse]] if joined else [[glimpse], [host]])


def test_tracks_that_only_take_turns_are_not_seen_together(entrance):
    track = entrance.material.tracks[0]
    times = [0, 0.2, 2], [0.4, 0.6], [0.6, 0.8]
    one, other, third = (replace(track, times=np.array(each)) for each in times)
    assert list(seen_together([third, one, other])) == [(other, third)]


def test_each_correction_leaves_the_triage_before_it_for_an_undo(engine, gallery, photos):
    searched = finish(search_people(engine, gallery, photos))
    merged = editing.merge(searched, [5, 1])
    assert files(merged, merged.person(1)) == "abc" and merged.person(1).search is None
    parted = editing.split(merged, 1, [merged.person(1).tracks[-1].number])
    assert [files(parted, parted.person(number)) for number in (1, 9)] == ["ab", "c"]
    again = finish(search_people(engine, gallery, parted))
    assert again.person(9).lead.subject == "Demo Elm" and again.person(2) is searched.person(2)
    fewer = editing.discard(again, [2, 7])
    assert len(fewer.people) == 6 and fewer.searches == again.searches == 6
    assert editing.restore(fewer, [2, 7]).people == again.people
    assert len(searched.people) == 8 and files(searched, searched.person(1)) == "ab"


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda found: editing.merge(found, [5, 6]), "seen together in c twins.png"),
        (lambda found: editing.merge(found, [5, 5]), "two people or more"),
        (lambda found: editing.merge(found, [5, 99]), "no person 99"),
        (lambda found: editing.merge(editing.discard(found, [5]), [1, 5]), "has been discarded"),
        (lambda found: editing.split(found, 1, [t.number for t in found.person(1).tracks]), "all"),
        (lambda found: editing.split(found, 1, [99]), "some of the tracks"),
    ],
)
def test_an_impossible_correction_says_why(photos, edit, message):
    with pytest.raises(InputError, match=message):
        edit(photos)


def test_a_photo_finds_its_person_in_the_material(engine, entrance, photos):
    pixels = read_photo(PEOPLE / "Demo Holly" / "neutral.jpg").pixels
    (face,) = engine.finder.find(pixels)
    for found, wanted in ((entrance, [3]), (photos, [])):
        alike = find_person(engine, found, pixels, face)
        assert [each.person.number for each in alike if each.above_threshold] == wanted


def test_every_best_address_is_one_that_search_takes(canthus, demo, entrance, photos):
    best = [row["best"][0] for row in (*rows(entrance, "time"), *list(rows(photos, "time"))[1:4])]
    status, found = canthus("search", demo.gallery, *best, "--top", 1)
    leads = [
        r["candidates"][0]["subject"][5:] if r["status"] == "candidates" else "" for r in found
    ]
    assert (status, leads[:3]) == (0, ["Oak", "", "Holly"])
    assert sorted(leads[3:]) == ["", "Linden", "Walnut"]


def test_the_table_has_a_line_for_each_appearance_and_no_formula(engine, gallery, photos, tmp_path):
    found = finish(search_people(engine, gallery, editing.discard(photos, [8])))
    search = found.person(1).search
    lead = replace(search.candidates[0], subject="=1+1")
    first = found.person(1).searched(replace(search, candidates=(lead,)))
    write_table(replace(found, people=(first, *found.people[1:])), tmp_path / "t.csv", "time")
    with (tmp_path / "t.csv").open(encoding="utf-8-sig") as file:
        lines = list(csv.DictReader(file))
    assert [line["person"][7:] for line in lines] == [*"112345678", "", ""]
    assert [line["status"] for line in lines[-3:]] == ["discarded", "no_face", "unreadable"]
    assert lines[0]["candidate"] == "'=1+1" and lines[0]["sha256"] == found.sources[0].sha256
