import shutil

import numpy as np
import pytest
from PIL import Image

from canthus.errors import InputError
from canthus.evaluation import trial
from canthus.evaluation.plan import EvaluationPlan
from canthus.matchers.scorers import Pls
from canthus.progress import finish
from canthus.workflows import describe_photos
from canthus.workflows.evaluate import evaluate


def run(engine, source, *matchers):
    return finish(evaluate(engine, EvaluationPlan(source, matchers or ("deep",))))


def test_every_matcher_is_measured_from_one_reading_of_each_photo(engine, people, monkeypatch):
    read, reader = [], describe_photos.read_photo
    monkeypatch.setattr(
        describe_photos,
        "read_photo",
        lambda f, *how, **more: read.append(f) or reader(f, *how, **more),
    )
    evaluation = run(engine, people, "fused", "deep", "spartans", "pls")
    assert sorted(read) == sorted(people.glob("*/*"))
    assert evaluation.failures == ()
    for row in evaluation.figures(0.05):
        assert (row.same_pairs, row.different_pairs, row.folds) == (4, 24, 2)
        assert row.auc > 0.95 and row.rank_1 == 1 and not row.refitted


def test_failed_photos_stay_in_the_count_and_stray_files_do_not(engine, people, monkeypatch):
    monkeypatch.setattr(trial, "PAIR_BLOCK", 4)
    monkeypatch.setattr(trial, "RANK_BLOCK", 1)
    Image.new("RGB", (90, 90), "grey").save(people / "P0/P0_0001.jpg")  # a reference
    (people / "P1/P1_0002.jpg").write_bytes(b"cut short")  # a probe
    shutil.copy(people / "P2/P2_0001.jpg", people / "P2/copy.jpg")
    (people / "P3/notes.txt").write_text("Taken in May")
    (people / "P3/.DS_Store").write_text("x")
    evaluation = run(engine, people)
    assert {failure.file.name: failure.status for failure in evaluation.failures} == {
        "P0_0001.jpg": "no_face",
        "P1_0002.jpg": "unreadable",
        "copy.jpg": "left_out",
        "notes.txt": "left_out",
        ".DS_Store": "left_out",
    }
    [row] = evaluation.figures(0.05)
    assert (row.photos, row.same_pairs, row.different_pairs) == (8, 4, 24)
    assert (row.failure_to_detect, row.vr, row.rank_1) == (1 / 8, 0.5, 0.5)
    assert row.auc == pytest.approx(2 / 4 * 13 / 24)
    assert np.isnan(evaluation.results[0].scores).sum() == 13


def test_a_far_below_what_the_pairs_can_show_gives_no_figure(engine, people):
    evaluation = run(engine, people)
    [row] = evaluation.figures(0.01)
    assert row.vr is None and row.threshold is None
    assert "at least 100 different-person pairs" in " ".join(evaluation.notes(0.01))


def test_a_list_with_folds_refits_pls_on_the_other_folds(engine, pair_list, monkeypatch):
    sizes, refit = [], Pls.refitted
    monkeypatch.setattr(
        Pls, "refitted", lambda *given: sizes.append(len(given[2])) or refit(*given)
    )
    evaluation = run(engine, pair_list, "deep", "pls")
    assert sizes == [4, 4]
    assert [row.refitted for row in evaluation.figures(0.5)] == [False, True]
    refitted = evaluation.results[1].scores
    assert refitted[evaluation.protocol.same].min() > refitted[~evaluation.protocol.same].max()
    pair_list.write_text("4\n" + pair_list.read_text().split("\n", 1)[1])
    shipped = run(engine, pair_list, "pls").results[0]
    assert not shipped.refitted and not np.allclose(shipped.scores, refitted)


def test_closing_the_workflow_stops_it(engine, people):
    workflow = evaluate(engine, EvaluationPlan(people, ("deep",)))
    assert next(each for each in workflow if each.done).total == 8
    workflow.close()
    assert next(workflow, None) is None


def test_sources_that_give_nothing_are_refused(engine, people):
    with pytest.raises(InputError, match="sub-folder of their own"):
        run(engine, people / "P0")
    with pytest.raises(InputError, match="is one photo"):
        run(engine, people / "P0/P0_0001.jpg")
    with pytest.raises(InputError, match="does not exist"):
        run(engine, people / "absent.txt")
    for photo in people.glob("*/*"):
        photo.write_bytes(b"")
    with pytest.raises(InputError, match="None of the 8 photos"):
        run(engine, people)
