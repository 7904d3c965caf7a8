"""The rules on what may be shown, through the library and the commands."""

import hashlib
from dataclasses import replace

import pytest
from PIL import Image

from canthus.casework.amendments import amendments, disagreements, outdated, resolution_holds
from canthus.casework.case import Case
from canthus.casework.claims import analysis_claim, opinions_given, review_claim
from canthus.casework.overview import HIDDEN, overview
from canthus.casework.probes import probe_for
from canthus.casework.records import Mark, Marker, Marking, Observation, Opinion, Resolution
from canthus.casework.reporting import charting
from canthus.errors import InputError
from canthus.media.entries import list_entries
from canthus.media.photo import read_photo
from canthus.progress import finish
from canthus.workflows.case_compare import record_comparison, score_examination
from canthus.workflows.case_photos import copy_known_photos
from canthus.workflows.case_search import record_search
from canthus.workflows.case_verify import verify
from canthus.workflows.compare import UnsuitableError
from canthus.workflows.demo import PEOPLE, SECOND
from canthus.workflows.enrol import enrol
from canthus.workflows.search import SearchSettings, search_together

PHOTOS = SECOND / "Demo Alder" / "smiling.jpg", PEOPLE / "Demo Alder" / "neutral.jpg"
HIDDEN_SEARCH = 2  # of the worked case


@pytest.fixture
def case(tmp_path):
    """One examination of two photos, with the first examiner's opinion."""
    with Case.create(tmp_path / "pair.case") as case:
        examination = case.examine_photos(*map(read_photo, PHOTOS))
        case.analyse(examination, 1, "First", "limited", ["nose"], "Private analysis")
        case.show_known(examination, 1)
        case.edit_examination(1, observations={"nose/tip": Observation("similar", "Private note")})
        case.give_opinion(1, 1, Opinion(2, "First"))
        yield case


def examined(case):
    return case.contents.examinations[1]


def independence(case):
    case.give_opinion(1, 2, Opinion(0, "Second", independent=True))
    claim = opinions_given(case.contents, examined(case))[-1].independent
    assert examined(case).second_opinion.independent == claim.holds
    return claim


@pytest.mark.parametrize(
    ("words", "how"),
    [
        (["show"], "by a command"),
        (["report", "list.csv"], "in a candidate list"),
        (["extract", "originals"], "among the extracted originals"),
        (["show", "--keep-hidden"], None),
        (["log"], None),
    ],
)
def test_a_command_that_shows_a_hidden_list_ends_its_blindness(
    canthus, worked, monkeypatch, words, how
):
    monkeypatch.chdir(worked.parent)
    status, rows = canthus("case", words[0], worked, *words[1:])
    assert status == 0
    with Case.open(worked) as case:
        assert case.lineup(HIDDEN_SEARCH).blind == (how is None)
        review = case.add_review(HIDDEN_SEARCH, (2, 1, 3), ())
        claim = review_claim(case.contents, review)
        score = case.contents.searches[HIDDEN_SEARCH].candidates[0].measure.score
    assert claim.holds == (how is None) and (how or "no earlier showing") in claim.detail
    assert (str(score) in str(rows)) == (words == ["show"])


def test_a_read_only_case_keeps_hidden_what_it_cannot_log(worked, case):
    with Case.open(worked, read_only=True) as locked, pytest.raises(InputError, match="cannot log"):
        locked.show_list(HIDDEN_SEARCH)
    case.hand_over()
    with Case.open(case.path, read_only=True) as locked:
        rows, note = overview(locked)
        assert "Private" not in str(rows) and HIDDEN in str(rows) and "stay hidden" in note
        with pytest.raises(InputError, match="cannot log"):
            locked.show_work(examined(locked))
    assert independence(case).holds


def test_work_that_was_shown_between_two_hand_overs_was_not_hidden(case):
    case.hand_over()
    with pytest.raises(InputError, match="sealed"):
        case.edit_examination(1, notes="An afterthought")
    case.show_work(examined(case))
    case.hand_over()
    assert [each.action for each in case.contents.log[-3:]] == ["hand over", "unseal", "hand over"]
    claim = independence(case)
    assert not claim.holds and "shown in the window" in claim.detail


def test_without_a_hand_over_a_second_opinion_is_not_independent(case):
    assert "was not sealed" in independence(case).detail


def test_reopening_before_the_hand_over_is_stated_and_keeps_the_independence(case):
    case.show_work(examined(case))
    case.hand_over()
    claim = independence(case)
    assert claim.holds and "reopened in the window" in claim.detail


@pytest.mark.parametrize(("verb", "holds"), [("show", False), ("extract", True)])
def test_a_command_shows_sealed_work_but_the_originals_do_not(canthus, case, tmp_path, verb, holds):
    case.hand_over()
    _, rows = canthus("case", verb, case.path, *[tmp_path / "out"] * (verb == "extract"))
    assert ("Private note" not in str(rows)) == holds == independence(case).holds
    case.analyse(examined(case), 2, "Second", "limited")
    assert not analysis_claim(case.contents, examined(case), 2).holds


@pytest.mark.parametrize("role", [1, 2])
def test_only_the_first_examiners_chart_ends_the_independence(case, tmp_path, role):
    case.hand_over()
    with charting(case, 1, role, tmp_path / "chart.pdf"):
        pass
    assert independence(case).holds == (role == 2)


def test_a_hand_over_covers_every_pair_of_that_face(case):
    other = case.examine_photos(*map(read_photo, (PHOTOS[0], PEOPLE / "Demo Oak" / "neutral.jpg")))
    unrelated = case.examine_photos(*map(read_photo, reversed(PHOTOS)))
    case.hand_over()
    assert [case.contents.role_at(each) for each in (other, unrelated)] == [2, 1]
    with pytest.raises(InputError, match="another examiner"):
        case.analyse(other, 2, " FIRST", "limited")


def test_an_analysis_is_made_once_and_its_order_is_read_from_the_log(case):
    assert analysis_claim(case.contents, examined(case), 1).short == "Analysed first"
    with pytest.raises(InputError, match="already analysed"):
        case.analyse(examined(case), 1, "First", "suitable")
    case.hand_over()
    assert case.contents.known_covered(examined(case), 2)
    case.show_known(examined(case), 2)
    case.analyse(examined(case), 2, "Second", "limited")
    assert analysis_claim(case.contents, examined(case), 2).short == "Not analysed first"


def test_a_change_after_both_opinions_is_listed_and_asks_for_them_again(case):
    case.hand_over()
    case.edit_examination(1, second_observations={"nose/tip": Observation("different")})
    independence(case)
    assert [each.item for each in disagreements(examined(case))] == ["Nose: tip"]
    resolution = Resolution(0, "Manager", "The pose hides the tip")
    case.resolve(1, resolution)
    assert resolution_holds(case.contents, examined(case))

    case.edit_examination(1, observations={"nose/tip": Observation("not visible")})
    (change,) = amendments(case.contents, examined(case))
    assert (change.item, change.before) == ("Nose: tip", "similar: Private note")
    assert change.step.user in str(change) and change.step.moment in str(change)
    assert outdated(case.contents, examined(case)) == [1, 2]
    assert not resolution_holds(case.contents, examined(case))
    with pytest.raises(InputError, match="Give the opinions again"):
        case.resolve(1, resolution)
    for role in (1, 2):
        case.give_opinion(1, role, examined(case).opinion_of(role))
    assert not outdated(case.contents, examined(case))
    assert not opinions_given(case.contents, examined(case))[-1].independent.holds


def test_a_marker_must_be_on_one_of_the_examinations_photos(case):
    with pytest.raises(InputError, match="no photo of this examination"):
        case.edit_examination(1, markers=(Marker(1).with_mark(1, Mark(((1, 2),), "0" * 64)),))


def test_an_unsuitable_pair_is_scored_only_with_a_reason(engine, tiny, canthus):
    photos, case = [read_photo(tiny), read_photo(PHOTOS[1])], Case()
    pair = case.examine_photos(*photos, [engine.finder.find(each.pixels)[0] for each in photos])
    with pytest.raises(UnsuitableError):
        finish(score_examination(engine, case, pair))
    assert canthus("compare", tiny, PHOTOS[1])[0] != 0
    scored = finish(score_examination(engine, case, replace(pair, override="Nothing better")))
    assert (scored.override, scored.ratio) == ("Nothing better", None)


def test_the_originals_come_back_byte_for_byte_under_the_reports_rule(
    canthus, worked, demo, tmp_path
):
    _, rows = canthus("case", "extract", worked, tmp_path / "some", "--probe", 1)
    wanted = demo.probes["masked"].path, PEOPLE / "Demo Aspen" / "neutral.jpg"
    written = [tmp_path / each["file"] for each in rows]
    assert [each.read_bytes() for each in written] == [each.read_bytes() for each in wanted]
    sums = [f"{hashlib.sha256(each.read_bytes()).hexdigest()} *{each.name}" for each in written]
    assert (tmp_path / "some" / "SHA256SUMS").read_text().splitlines() == sums
    _, rows = canthus("case", "extract", worked, tmp_path / "all", "--probe", 1, "--name-others")
    assert len(rows) == 4
    assert canthus("case", "extract", worked, tmp_path / "some")[0] != 0
    assert len(list((tmp_path / "some").iterdir())) == 3


def test_the_request_the_exhibits_and_the_examiners_are_set_by_command(canthus, case):
    canthus("case", "edit", case.path, "--request", "Who is it?", "--same-proposition", "He is.")
    canthus("case", "exhibit", case.path, "smiling.jpg", "--label", "EX/1", "--continuity", "Post")
    canthus("case", "examiner", case.path, "first", "--qualifications", "Trained")
    case.refresh()
    contents, sha256 = case.contents, examined(case).questioned.picture.sha256
    assert (contents.details.request, contents.details.propositions[0]) == ("Who is it?", "He is.")
    assert contents.continuity_of(sha256).label == "EX/1"
    assert contents.examiner("First").qualifications == "Trained"


def test_a_set_is_examined_with_every_photo_and_verifies(engine, gallery, demo, tmp_path):
    finish(enrol(engine, gallery, [e for e in list_entries([SECOND]) if "Sequoia" in str(e.path)]))
    Image.open(demo.probes["turned"].path).reduce(2).save(tmp_path / "turned.png")
    Image.open(SECOND / "Demo Sequoia" / "smiling.jpg").reduce(5).save(tmp_path / "small.png")
    with Case.create(tmp_path / "set.case") as case:
        photos = [read_photo(tmp_path / name) for name in ("turned.png", "small.png")]
        markings = [Marking(engine.finder.find(each.pixels)[0]) for each in photos]
        probes = [(probe_for(case, *each), each[1]) for each in zip(photos, markings)]
        faces = [(photo.pixels, each.face) for photo, each in zip(photos, markings)]
        result = finish(search_together(engine, gallery, faces, SearchSettings(top=1)))
        search = record_search(engine, case, probes, result)
        pair = case.examine_candidate(search.number, 1)
        for _ in range(2):
            finish(copy_known_photos(gallery, case, pair))
        questioned, known = (case.contents.photos_of(pair, side) for side in (0, 1))
        assert len(questioned) == len(known) == 2 and len(case.contents.known_photos) == 1
        scored = finish(score_examination(engine, case, pair))
        kept = record_comparison(engine, case, pair.number, scored)
        assert [each.probe for each in kept.faces if each.weight] == [1, 2]
        assert scored.score == pytest.approx(search.candidates[0].measure.score, abs=0.35)
    found = finish(verify(engine, case.path))
    assert found.verdict == "Verified.", found.problems
