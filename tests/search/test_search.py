from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from canthus.errors import InputError
from canthus.gallery.adding import add_photos
from canthus.gallery.editing import edit_subject
from canthus.gallery.erasure import erase
from canthus.gallery.kinds import drop_kind
from canthus.gallery.records import Claim, NewPhoto, Origin
from canthus.matchers import error_rates
from canthus.matchers.frequency import frequency
from canthus.matchers.matcher_store import shipped_matcher
from canthus.media.photo import read_photo
from canthus.progress import finish
from canthus.workflows.analysis import analyse
from canthus.workflows.compare import compare
from canthus.workflows.demo import PEOPLE, SECOND
from canthus.workflows.ranking import ALIASES, NO_TRAITS
from canthus.workflows.rebuild import rebuild
from canthus.workflows.search import SearchSettings, search


def seen(engine, path):
    pixels = read_photo(path).pixels
    return pixels, engine.finder.find(pixels)[0]


@pytest.fixture(scope="module")
def oak(engine):
    return seen(engine, SECOND / "Demo Oak/smiling.jpg")


@pytest.fixture
def ranked(engine, gallery, oak):
    return lambda **settings: finish(search(engine, gallery, *oak, SearchSettings(**settings)))


def add_copies(engine, gallery, face, labels):
    found = analyse(engine, *face)
    add_photos(
        gallery,
        [
            NewPhoto(Claim(label), b"%d" % n, Origin("copy"), found)
            for n, label in enumerate(labels)
        ],
    )


@pytest.mark.parametrize("matcher", ["fused", "deep", "spartans", "pls"])
def test_a_search_scores_as_a_comparison_does(engine, ranked, oak, matcher):
    first, *rest = (result := ranked(matcher=matcher, top=100)).candidates
    assert (first.subject, result.searched, len(rest)) == ("Demo Oak", 30, 29)
    assert [c.score for c in result.candidates] == sorted(
        (c.score for c in result.candidates), reverse=True
    )
    pair = finish(compare(engine, oak, seen(engine, PEOPLE / "Demo Oak/neutral.jpg"), matcher))
    assert first.score == pytest.approx(pair.score, rel=0.03)  # a pair takes both directions
    assert first.parts == pytest.approx(pair.parts, abs=1e-3)
    assert first.votes == pair.votes


def test_the_threshold_ignores_the_length_of_the_list_and_rises_with_caution(ranked):
    assert ranked(top=1).threshold == pytest.approx(ranked(top=30).threshold)
    assert (
        ranked(false_alarm_rate=0.1).threshold
        < ranked().threshold
        < ranked(false_alarm_rate=0.001).threshold
    )


def test_someone_with_many_photos_takes_one_row(engine, gallery, ranked, oak):
    add_copies(engine, gallery, oak, ["Demo Oak"] * 150)
    result = ranked(top=10)
    assert len({c.subject for c in result.candidates}) == 10
    assert [c.subject for c in result.candidates if c.above_threshold] == ["Demo Oak"]


def test_one_person_under_a_few_ids_is_found_under_each(engine, gallery, ranked, oak):
    add_copies(engine, gallery, oak, ["Alias 1", "Alias 2"])
    assert sum(c.above_threshold for c in ranked().candidates) == 3


@pytest.mark.parametrize("ids", [12, 150])
def test_one_person_under_many_ids_does_not_hide(engine, gallery, ranked, oak, ids):
    alone = ranked().threshold
    add_copies(engine, gallery, oak, [f"Alias {n}" for n in range(ids)])
    result = ranked(top=200)
    assert sum(c.above_threshold for c in result.candidates) == ids + 1
    assert result.threshold == pytest.approx(alone)
    assert result.notes == (ALIASES.format(count=ids),)


def test_a_rows_stranger_rate_is_the_rate_at_which_it_would_just_pass(ranked):
    rows = ranked(top=30).candidates
    rates = [row.stranger_rate for row in rows]
    assert rates == sorted(rates) and rates[0] < 0.001 and rates[-1] > 0.5
    near = next(row for row in rows if 0.01 < row.stranger_rate < 0.99)
    line = ranked(false_alarm_rate=near.stranger_rate).threshold
    assert line == pytest.approx(near.score, abs=0.05)


@pytest.mark.parametrize(
    ("rate", "words"),
    [
        (None, "unknown"),
        (0.9, "over 1 in 2"),
        (0.26, "1 in 3"),
        (0.021, "1 in 40"),
        (1e-5, "under 1 in 1,000"),
    ],
)
def test_a_stranger_rate_is_never_rounded_to_a_rarer_one(rate, words):
    assert frequency(rate) == words


def test_a_gallery_without_traits_is_searched_warily_until_it_is_rebuilt(engine, gallery, ranked):
    before = ranked()
    finish(drop_kind(gallery, engine.named_kinds["traits"]))
    wary = ranked()
    assert wary.notes == (NO_TRAITS,) and wary.basis.error_rates == error_rates.NONE
    assert wary.candidates[0].above_threshold and wary.candidates[0].subject == "Demo Oak"
    assert finish(rebuild(engine, gallery)).photos == 30
    assert ranked().candidates[0].score == pytest.approx(before.candidates[0].score, abs=0.01)


def test_after_an_erasure_there_is_no_candidate(gallery, ranked):
    erase(gallery, gallery.find("Demo Oak")[0].id)
    result = ranked(top=100)
    assert (result.status, len(result.candidates)) == ("no_candidate", 29)
    assert "excludes no one" in result.message


def test_fields_limit_who_is_searched(gallery, ranked):
    for label in ("Demo Elm", "Demo Fir"):
        edit_subject(gallery, replace(gallery.find(label)[0], fields={"site": "north"}))
    result = ranked(where={"site": "North"})
    assert {c.subject for c in result.candidates} == {"Demo Elm", "Demo Fir"}
    assert (result.status, result.searched) == ("no_candidate", 2)
    assert ranked(where={"site": "south"}).candidates == ()


def test_a_gallery_that_lacks_a_kind_is_searched_with_the_rest_and_says_so(engine, gallery, ranked):
    finish(drop_kind(gallery, engine.named_kinds["spartans"]))
    result = ranked()
    assert (result.candidates[0].subject, result.basis.probe.matcher.name) == (
        "Demo Oak",
        "deep:deep",
    )
    assert "without spartans" in result.notes[0]


@pytest.mark.parametrize("wrong", [{"top": 0}, {"false_alarm_rate": 0}, {"false_alarm_rate": 1}])
def test_senseless_settings_are_refused(ranked, wrong):
    with pytest.raises(InputError):
        ranked(**wrong)


@pytest.mark.parametrize("people", [5, 100, 3000])
@pytest.mark.parametrize("likeness", [0, 1.5])
def test_strangers_keep_to_the_rate_even_among_look_alikes(people, likeness):
    measured = shipped_matcher("fused:deep").strangers("clean")
    scores = np.random.default_rng(0).normal(likeness * (people > 5), 1, (1500, people))
    best = -np.sort(-scores)
    assert np.mean([row[0] > measured.threshold(row, people, people, 0.01) for row in best]) < 0.015


def test_the_manuals_example_runs(capsys, demo):
    page = Path(__file__).parents[2] / "docs/library.md"
    exec(page.read_text(encoding="utf-8").split("```python")[2].split("```")[0], {})
    assert capsys.readouterr().out == f"candidates {list(demo.probes['masked'].subjects)}\n"


def test_reports_quote_no_other_conditions_error_rates(engine, gallery, demo):
    def quoted(name):
        pixels = read_photo(demo.probes[name].path).pixels
        found = finish(search(engine, gallery, pixels, engine.finder.find(pixels)[0]))
        return found.basis.error_rates

    assert "of strangers raised" in quoted("masked") and quoted("turned") == error_rates.NONE
