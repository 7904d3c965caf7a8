import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import canthus
from canthus.media.photo import read_photo
from canthus.workflows.demo import PEOPLE


def test_importing_loads_nothing_heavy():
    script = "import canthus, sys; print(sorted({'numpy', 'h5py', 'PySide6'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


def test_the_four_calls_stay_calls_once_every_workflow_is_imported():
    import canthus.workflows.triage

    assert all(map(callable, (canthus.enrol, canthus.search, canthus.compare, canthus.triage)))
    with pytest.raises(AttributeError):
        _ = canthus.serach


def test_paths_as_text_and_arrays_give_one_result(demo, gallery, engine):
    probe = demo.probes["masked"]
    pixels = read_photo(probe.path).pixels
    by_path = canthus.search(str(gallery.path), str(probe.path), engine=engine)
    assert [each.subject for each in by_path.leads] == list(probe.subjects)
    for array in (pixels, pixels / 255, pixels.astype(np.uint16) * 257):
        assert canthus.search(gallery, array, engine=engine).candidates == by_path.candidates
    assert probe.subjects[0] in repr(by_path) and "never an identification" in repr(by_path)
    assert by_path.plane(by_path.leads[0]).psr > 0
    assert gallery.summary().subjects  # a gallery that the caller opened stays open


def test_a_list_is_one_probe_and_a_file_without_a_face_is_named(demo, gallery, engine):
    (person,) = demo.probes["masked"].subjects
    photos = [
        np.zeros((80, 80), np.uint8),
        demo.probes["masked"].path,
        PEOPLE / person / "neutral.jpg",
    ]
    result = canthus.search(gallery, photos, engine=engine)
    assert len(result.samples) == 2 and result.leads[0].subject == person
    assert "No face was found in Array 1" in repr(result)


def test_enrol_gives_every_file_a_row(demo, tmp_path, engine):
    folder, path = next(PEOPLE.iterdir()), str(tmp_path / "new.h5")
    (broken := tmp_path / "broken.jpg").write_text("no photo")
    done = canthus.enrol(path, [str(folder / "neutral.jpg"), broken], subject="A", engine=engine)
    assert done.counts == {"enrolled": 1, "rejected": 1} and "broken.jpg" in repr(done)
    pixels = read_photo(demo.probes["stranger"].path).pixels
    with pytest.raises(canthus.CanthusError, match="Give `subject`"):
        canthus.enrol(path, pixels, engine=engine)
    assert canthus.enrol(path, pixels, subject="B", engine=engine).counts == {"enrolled": 1}
    assert canthus.search(path, pixels, engine=engine).candidates[0].subject == "B"


def test_a_manifest_takes_no_subject(tmp_path, engine):
    with pytest.raises(canthus.CanthusError, match="names its own subjects"):
        canthus.enrol(tmp_path / "new.h5", "people.CSV", subject="A", engine=engine)
    assert not (tmp_path / "new.h5").exists()


def test_compare_prints_its_ratio(demo, engine):
    probe = demo.probes["masked"]
    result = canthus.compare(str(probe.path), PEOPLE / probe.subjects[0] / "neutral.jpg")
    assert result.ratio.log10_lr > 0 and "Likelihood ratio" in repr(result)


def test_triage_takes_one_path(demo, gallery, engine):
    group = demo.probes["group"]
    found = canthus.triage(str(group.path), gallery, engine=engine)
    assert {person.lead.subject for person in found.people if person.lead} == set(group.subjects)


@pytest.mark.parametrize(
    ("probe", "options", "words"),
    [
        ("masked", {"matcher": "fuzed"}, "No matcher is named 'fuzed'"),
        ("masked", {"face": "biggest"}, "largest"),
        ("group", {}, "several faces"),
        ("missing.jpg", {}, "missing.jpg"),
        (np.zeros((3, 50, 50), np.uint8), {}, "shape"),
        (np.full((50, 50), 200.0), {}, "from 0 to 1"),
        (None, {}, "Expected a path"),
        ([], {}, "from 1 to"),
    ],
)
def test_bad_input_gets_a_plain_error(demo, gallery, engine, probe, options, words):
    if isinstance(probe, str) and probe in demo.probes:
        probe = demo.probes[probe].path
    with pytest.raises(canthus.CanthusError, match=words):
        canthus.search(gallery, probe, engine=engine, **options)


def test_searching_a_gallery_that_is_not_there_creates_none(demo, tmp_path, engine):
    with pytest.raises(canthus.CanthusError):
        canthus.search(tmp_path / "typo.h5", demo.probes["masked"].path, engine=engine)
    assert not list(tmp_path.iterdir())


def test_the_manuals_first_example_runs(demo, tmp_path, monkeypatch, capsys):
    probe = demo.probes["masked"]
    monkeypatch.chdir(tmp_path)
    shutil.copytree(PEOPLE / probe.subjects[0], Path("references", "Known"))
    for name in ("probe.jpg", "entrance.mp4"):  # a file is read by its bytes
        shutil.copy(probe.path, name)
    shutil.copy("references/Known/neutral.jpg", "known.jpg")
    page = (Path(__file__).parents[1] / "docs/library.md").read_text(encoding="utf-8")
    exec(page.split("```python")[1].split("```")[0], {})
    printed = capsys.readouterr().out
    assert printed.startswith("1 enrolled\nCandidates.") and "Likelihood ratio" in printed
