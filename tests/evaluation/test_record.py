import hashlib
import shutil
from dataclasses import replace

import pytest
from pypdf import PdfReader

from canthus.errors import CanthusError, InputError
from canthus.evaluation.plan import EvaluationPlan
from canthus.progress import finish
from canthus.workflows import validation
from canthus.workflows.evaluate import evaluate
from canthus.workflows.self_test import Check


def text_of(path):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(path).pages).split())


@pytest.fixture
def checks(monkeypatch):
    """In place of the self-test, which is slow and has tests of its own."""

    def self_test(*_):
        yield from ()
        return results

    results = [Check("landmarks", True, 0.25, 1.5)]
    monkeypatch.setattr(validation, "self_test", self_test)
    return results


def test_the_named_photo_is_the_reference(engine, people):
    for person in ("P0", "P1", "P2"):
        (people / person / "Zone").mkdir()
        (people / person / f"{person}_0002.jpg").rename(people / person / "Zone/2.jpg")
    shutil.copy(people / "P0/Zone/2.jpg", people / "P0/A copy.jpg")
    (people / "P3").rename(people / "Zone")
    plan = EvaluationPlan(people, ("deep",), reference="zone")
    evaluation = finish(evaluate(engine, plan))
    protocol = evaluation.protocol
    assert {protocol.photos[each].name for each in protocol.references} == {"2.jpg"}
    assert [file.relative_to(people).parts[0] for file in protocol.photos] == list(protocol.people)
    assert evaluation.results[0].auc == 1
    found = [each for each in evaluation.search.searches["deep"] if each.enrolled]
    assert [each.probe.picture.file[-8:] for each in found] == ["0001.jpg"] * 3
    left_out = sorted(each.file.name for each in evaluation.failures)
    assert left_out == ["A copy.jpg", "P3_0001.jpg", "P3_0002.jpg"]
    with pytest.raises(InputError, match="No photo in people matches “custody”"):
        finish(evaluate(engine, replace(plan, reference="custody")))
    older = replace(evaluation.provenance, versions={"canthus": "0.1"})
    with pytest.raises(CanthusError, match="models have changed"):
        finish(validation.validate(engine, replace(evaluation, provenance=older)))


def test_the_record_gives_the_run_and_names_no_one(canthus, qapp, checks, people, tmp_path):
    path = tmp_path / "record.pdf"
    words = "evaluate", people, "--matcher", "deep", "--far", "5%", "--reference", "*2.jpg"
    status, [row] = canthus(*words, "--record", path)
    hashes = sorted(hashlib.sha256(file.read_bytes()).hexdigest() for file in people.glob("*/*"))
    text, found = text_of(path), row["search"]["found"]
    for wanted in (
        hashlib.sha256("\n".join([*hashes, ""]).encode()).hexdigest(),
        f"{found['share']:.1%} ({100 * found['low']:.1f} to {100 * found['high']:.1f})",
        *("4 of 4 pairs", "1 of 24 pairs", "Passed all 1", "matches “*2.jpg”", "too few searches"),
    ):
        assert wanted in text
    assert status == 0 and "P0" not in text
    assert sum(len(page.images) for page in PdfReader(path).pages) == 4
    assert canthus(*words, "--record", path) == (2, [])


def test_a_failed_self_test_is_on_the_first_page(canthus, qapp, checks, gallery, tmp_path):
    checks.append(Check("shipped files", False, message="Missing: detector"))
    path, summary = tmp_path / "record.pdf", gallery.summary()
    assert canthus("evaluate", "--gallery", gallery.path, "--sample", 2, "--record", path)[0] == 2
    assert "FAILED" in PdfReader(path).pages[0].extract_text()
    assert summary.log_hash in text_of(path) and "Missing: detector" in text_of(path)
