import json
from dataclasses import replace

import numpy as np
import pytest

from canthus.engine import Engine
from canthus.face.face import Face
from canthus.gallery.gallery import Gallery
from canthus.gallery.search import photos_at, templates
from canthus.matchers.verdict import LEAST_TO_BORROW
from canthus.media.entries import list_entries
from canthus.media.photo import read_photo
from canthus.models.install import add_descriptor, remove
from canthus.progress import finish
from canthus.workers import batches
from canthus.workflows.demo import PEOPLE
from canthus.workflows.enrol import enrol
from canthus.workflows.rebuild import missing_models, needs_rebuild, rebuild
from canthus_app.cli.main import main


@pytest.fixture
def entries():
    return list_entries([PEOPLE])[:4]


@pytest.fixture
def gallery(engine, entries, tmp_path):
    with Gallery.create(tmp_path / "g.h5") as gallery:
        finish(enrol(engine, gallery, entries[:3]))
        yield gallery


@pytest.fixture
def richer(write_descriptor, folder):
    add_descriptor(write_descriptor(), folder)
    return Engine(folder)


def test_a_rebuild_resumes_and_uses_the_stored_landmarks(
    engine, richer, gallery, entries, monkeypatch
):
    pixels = read_photo(entries[3].path).pixels
    corrected = Face(engine.finder.find(pixels)[0].points + 9)
    finish(enrol(engine, gallery, [replace(entries[3], face=corrected)]))
    assert (needs_rebuild(engine, gallery), needs_rebuild(richer, gallery)) == (0, 4)

    monkeypatch.setattr(batches, "MOST_ITEMS", 1)
    workflow = rebuild(richer, gallery)
    next(progress for progress in workflow if progress.done)
    workflow.close()
    assert finish(rebuild(richer, gallery)).photos == 3
    assert gallery.summary().kinds == dict.fromkeys(richer.kinds, 4)

    (stored,) = photos_at(gallery, np.array([3]))
    assert np.allclose(stored.face.points, corrected.points, atol=1e-3)
    for kind, expected in richer.templates(pixels, corrected).items():
        assert templates(gallery, kind, np.array([3]))[0] @ expected > 0.999


def test_enrolling_with_other_models_leaves_every_photo_with_every_kind(richer, gallery, entries):
    finish(enrol(richer, gallery, entries[3:]))
    assert gallery.summary().kinds == dict.fromkeys(richer.kinds, 4)


def test_an_absent_models_templates_are_kept_and_completed_later(engine, richer, gallery, entries):
    finish(rebuild(richer, gallery))
    finish(enrol(engine, gallery, entries[3:]))
    assert (missing_models(engine, gallery), missing_models(richer, gallery)) == (["lab_net"], [])
    assert finish(rebuild(richer, gallery)).photos == 1


def test_a_damaged_original_is_reported_and_the_rest_are_rebuilt(richer, gallery, entries):
    gallery.close()
    scan = entries[1].path.read_bytes()[3000:3032]
    gallery.path.write_bytes(gallery.path.read_bytes().replace(scan, bytes(32)))
    with Gallery.open(gallery.path) as damaged:
        result = finish(rebuild(richer, damaged))
    (problem,) = result.problems
    assert result.photos == 2 and f"{entries[1].subject}: Its original is damaged" in problem


def test_a_new_version_replaces_the_old(richer, gallery, write_descriptor, folder, capsys):
    finish(rebuild(richer, gallery))
    gallery.close()
    remove("lab_net", folder)
    assert main(["models", "add", str(write_descriptor(seed=1))]) == 0
    assert main(["gallery", "rebuild", str(gallery.path), "--json"]) == 0
    assert json.loads(capsys.readouterr().out.splitlines()[-1])["rebuilt"] == 3
    newer = Engine(folder).kinds
    with Gallery.open(gallery.path) as reopened:
        assert newer != richer.kinds and reopened.summary().kinds == dict.fromkeys(newer, 3)


def test_a_laboratorys_descriptor_searches_with_a_threshold_where_it_can_have_one(
    richer, gallery, entries, canthus
):
    words = "search", gallery.path, entries[0].path, "--matcher", "deep"
    finish(rebuild(richer, gallery))
    (few,) = canthus(*words)[1]
    assert few["threshold"] is None and "Without a threshold" in few["message"]
    finish(enrol(richer, gallery, list_entries([PEOPLE])[:LEAST_TO_BORROW]))
    (many,) = canthus(*words)[1]
    first = many["candidates"][0]
    assert (first["subject"], first["score"]) == (entries[0].subject, pytest.approx(1, abs=1e-3))
    assert first["above_threshold"] is (first["score"] > many["threshold"])
