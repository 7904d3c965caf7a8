import gzip
from dataclasses import replace
from pathlib import Path

import h5py
import numpy as np
import pytest

from canthus.casework.case import Case
from canthus.casework.steps import plain
from canthus.engine import Engine
from canthus.errors import GalleryError
from canthus.gallery.erasure import erase
from canthus.progress import finish
from canthus.workflows.case_verify import verify


@pytest.mark.parametrize("matcher", ["fused", "deep", "spartans", "pls"])
def test_scores_come_again_after_the_gallery_has_changed_and_gone(analyst, matcher, tmp_path):
    with Case.create(tmp_path / "a.case") as case:
        search = analyst.search(case, analyst.add(case, "masked"), matcher=matcher)
    erase(analyst.gallery, search.candidates[0].exhibit.subject_id)
    analyst.gallery.close()
    analyst.gallery.path.unlink()
    found = finish(verify(analyst.engine, case.path))
    assert (found.problems, found.unchecked) == ((), ())
    assert "kept templates: 3," in found.summary and "photos: 3," in found.summary


def test_other_models_are_said_to_be_so(worked, engine, monkeypatch):
    made, deep = Engine.makes, engine.describers["deep"].kind
    monkeypatch.setattr(Engine, "makes", lambda self, kind: kind != deep and made(self, kind))
    found = finish(verify(engine, worked))
    assert found.ok and "kept templates: 7," in found.summary and "photos" not in found.summary
    (line,) = found.unchecked
    lacking = f"this installation lacks {engine.describers['deep'].kind},"
    assert line.startswith(f"Searches 1, 2 and comparison 1: {lacking}")


def test_a_changed_byte_is_found_or_changes_nothing(worked, engine):
    def everything():
        with Case.open(worked, read_only=True) as case:
            finish(case.check_values())
            return [(step.entry, plain(step.record)) for step in case.contents.steps]

    sound, expected, random = worked.read_bytes(), everything(), np.random.default_rng(0)
    content = []
    with h5py.File(worked) as file:
        for dataset in file.values():
            start, used = dataset.id.get_chunk_info(0).byte_offset, dataset[: dataset.chunks[0]]
            content += (start + random.integers(used.nbytes, size=4)).tolist()
            last = dataset.id.get_chunk_info(dataset.id.get_num_chunks() - 1)
            content.append(last.byte_offset + last.size - 1)
    for place in [*content, *random.integers(4096, size=10), *random.integers(len(sound), size=10)]:
        changed = bytearray(sound)
        changed[place] ^= 1
        worked.write_bytes(changed)
        try:
            assert everything() == expected and place not in content
        except GalleryError as error:
            assert "damaged" in str(error)
    worked.write_bytes(sound.replace(b"Hooded lids", b"Hooded lips"))
    assert "changed or damaged" in finish(verify(engine, worked)).problems[0]


def test_a_wrong_figure_is_found_though_its_hashes_are_right(worked, engine):
    with Case.open(worked) as case:
        search = case.contents.searches[1]
        first, second, _ = search.candidates
        raised = replace(first, measure=replace(first.measure, score=first.measure.score + 0.01))
        swapped = replace(second, exhibit=first.exhibit, above_threshold=True)
        ranking = replace(
            search.ranking, candidates=(raised, swapped), threshold=0.5 + search.ranking.threshold
        )
        case.add("search", replace(search, ranking=ranking))
    problems = "\n".join(finish(verify(engine, worked)).problems)
    assert "Search 1" not in problems
    for fault in ("rank 1: the score", "rank 2: the score", "rank 2: the PSR", "wrong side"):
        assert fault in problems
    assert "Search 3: the threshold" in problems


def test_a_noted_hash_shows_an_earlier_copy(worked, engine):
    earlier = worked.read_bytes()
    with Case.open(worked) as case:
        case.edit_details(title="Later")
        noted = case.contents.log_hash
        case.edit_details(title="Later still")
    assert finish(verify(engine, worked, f" {noted[:32].upper()}\n{noted[32:]}")).ok
    worked.write_bytes(earlier)
    assert "not in the log" in finish(verify(engine, worked, noted)).problems[0]


def format_of(path):
    with h5py.File(path) as file:
        return file.attrs["format_version"]


def test_format_1_still_opens_and_verifies(engine, canthus, qapp, tmp_path):
    path = tmp_path / "format-1.case"
    path.write_bytes(gzip.decompress(Path(__file__).with_name("format-1.case.gz").read_bytes()))
    with Case.open(path) as case:
        contents = case.contents
        assert contents.details.reference == "Format 1"
        assert contents.searches[1].candidates[0].exhibit.subject == "Demo Aspen"
        assert contents.examinations[1].opinion.step == 1
        assert contents.examinations[1].markers[0].known == (130.5, 210)
        assert format_of(path) == 1  # only a change brings it to format 2
        case.edit_details(title="Still writable")
        assert case.contents.log[:-1] == contents.log
    assert format_of(path) == 2
    found = finish(verify(engine, path, contents.log_hash))
    assert found.ok and "kept templates: 3," in found.summary
    assert canthus("case", "report", path, tmp_path / "report.pdf")[0] == 0


def test_format_1_with_sface_verifies_a_frontal_and_a_turned_probe(engine, tmp_path):
    """Written by release 0.2.0 with the optional models. Never write it anew."""
    path, kept = tmp_path / "sface.case", Path(__file__).with_name("format-1-sface.case.gz")
    path.write_bytes(gzip.decompress(kept.read_bytes()))
    with Case.open(path, read_only=True) as case:
        conditions = [each.quality.condition for each in case.contents.searches.values()]
    found = finish(verify(engine, path))
    assert conditions == ["masked", "turned"]
    assert found.ok and "kept templates: 2, the furthest off by 0.0000" in found.summary
