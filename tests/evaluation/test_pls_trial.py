"""The PLS paper's experiments as options of an evaluation."""

import json
import shutil
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from canthus.errors import InputError
from canthus.evaluation.plan import EvaluationPlan
from canthus.evaluation.pls_plan import PlsPlan
from canthus.progress import finish
from canthus.workflows import evaluate as workflow
from canthus.workflows.describe_photos import describe_photos
from canthus_app.cli.main import main


@pytest.fixture(scope="module")
def described(engine):
    """Every test has its own copies of the same eight photos, which are described once."""
    paths = {}

    @cache
    def once(name):
        return finish(describe_photos(engine, [paths[name]], "centre"))[0]

    def describe(_engine, files, *_):
        paths.update({file.name: file for file in files})
        yield from ()
        return [once(file.name) for file in files]

    return describe


@pytest.fixture
def run(engine, described, monkeypatch):
    monkeypatch.setattr(workflow, "describe_photos", described)

    def run(source, *options, **named):
        plan = EvaluationPlan(source, ("pls",), pls=PlsPlan(*options, **named))
        return finish(workflow.evaluate(engine, plan))

    return run


@pytest.fixture
def halves(people):
    """Pair lists of two people each."""
    lists = people.parent / "first.txt", people.parent / "second.txt"
    for path, (a, b) in zip(lists, (("P0", "P1"), ("P2", "P3"))):
        path.write_text(f"{a} 1 2\n{b} 1 2\n{a} 1 {b} 2\n{a} 2 {b} 1\n")
    return lists


def test_votes_are_the_installed_ensembles_and_are_never_calibrated(
    run, engine, halves, monkeypatch
):
    calibrated, calibrate = [], workflow.calibrate_conditions

    def watched(version, protocol, scores, *rest):
        calibrated.append(scores)
        return calibrate(version, protocol, scores, *rest)

    monkeypatch.setattr(workflow, "calibrate_conditions", watched)
    plain, voted = run(halves[0]), run(halves[0], votes=True)
    samples = [each.sample for each in finish(workflow.describe_photos(0, voted.protocol.photos))]
    votes = [engine.votes(samples[a], samples[b].templates) for a, b in voted.protocol.pairs]
    assert voted.results[0].scores.tolist() == [each.same / each.models for each in votes]
    np.testing.assert_array_equal(calibrated[1], plain.results[0].scores)
    assert any("share of its models" in note for note in voted.remarks)


def test_one_f_m_has_a_model_for_each_other_fold(run, pair_list):
    (result,) = run(pair_list, "one-f-m", votes=True).results
    assert result.refitted
    assert set(result.scores) <= {0, 1}


def test_the_settings_agree_where_they_train_on_the_same_pairs(run, pair_list, halves):
    first, second = halves
    cross = run(str(first), "cross", str(second))
    expected = pytest.approx(cross.results[0].scores, abs=1e-3)
    assert run(first).results[0].scores != expected
    assert run(pair_list, "random").results[0].scores[:4] == expected
    assert run(first, "dev-eval", pair_list).results[0].scores == expected
    assert run(pair_list, "dev-eval", pair_list).results[0].scores[:4] == expected
    assert (
        "PLS was trained in its paper's Cross setting, on another set of photos (second.txt)."
        in cross.remarks
    )
    assert not any("Refitted" in note for note in cross.remarks)


def test_no_setting_trains_on_what_it_tests(run, people, pair_list, halves):
    for source, options, cause in (
        (halves[0], ("cross", pair_list), "4 of its photos are also tested"),
        (halves[0], ("dev-eval", halves[0]), "leaves none"),
        (halves[0], ("random",), "first.txt has no folds"),
        (people, ("one-f-m",), "people has no folds"),
        (pair_list, ("cross", Path("absent")), "absent does not exist"),
    ):
        with pytest.raises(InputError, match=cause):
            run(source, *options)


def test_the_command_trains_on_a_folder(run, people, halves, capsys):
    for person in ("P2", "P3"):
        shutil.move(people / person, people.parent / "others" / person)
    words = ["--pls-setting", "Cross", "--pls-training", str(people.parent / "others")]
    assert main(["evaluate", str(halves[0]), "--matcher", "pls", "--json", *words]) == 0
    row = json.loads(capsys.readouterr().out)
    assert row["refitted"]
    assert any("Cross setting" in note for note in row["notes"])


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--pls-setting cross", "need a folder or a pair list to train on"),
        ("--pls-training others", "the other settings take none"),
        ("--pls-votes --matcher deep", "need pls among the matchers"),
        ("--pls-votes --gallery g.h5", "do not go with --gallery"),
    ],
)
def test_options_that_do_not_go_together_are_wrong_usage(words, cause, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["evaluate", "pairs.txt", *words.split()])
    assert cause in capsys.readouterr().err
