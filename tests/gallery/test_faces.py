"""The verbs that need the engine, and the gallery of format 1 that every release must open."""

import gzip
import hashlib
import json
from datetime import date
from pathlib import Path

import numpy as np
import pytest

from canthus.gallery import search
from canthus.gallery.check import check
from canthus.gallery.erasure import erase
from canthus.gallery.gallery import Gallery
from canthus.gallery.records import Origin
from canthus.progress import finish
from canthus_app.cli.main import main


@pytest.fixture
def format_1(tmp_path):
    """Written by the first release, from small copies of the demo's photos. Never write it anew."""
    path = tmp_path / "format-1.h5"
    path.write_bytes(gzip.decompress(Path(__file__).with_name("format-1.h5.gz").read_bytes()))
    return path


@pytest.fixture
def command(format_1, engine, capsys, monkeypatch):
    monkeypatch.setattr("canthus.engine.Engine", lambda: engine)

    def command(verb, *words, status=0):
        assert main(["gallery", verb, str(format_1), *words, "--json"]) == status
        return [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    return command


def test_format_1_opens_whole(format_1):
    with Gallery.open(format_1) as gallery:
        assert finish(check(gallery)) == []
        summary = gallery.summary()
        assert (summary.subjects, summary.photos, summary.reviews) == (2, 3, 1)
        assert summary.log_hash.startswith("09c766be272c3683")
        (alder,) = gallery.find("Demo Ålder")
        assert alder.fields == {"Ref": "007; 008", "Also known as": "Demo Alias"}
        assert (alder.review_by, alder.legal_hold) == (date(2040, 1, 31), True)
        photo = gallery.photo(alder.photo_ids[0])
        assert photo.origin == Origin("neutral.jpg", "Demo", date(2020, 2, 29))
        assert hashlib.sha256(gallery.original(photo.id)).hexdigest() == photo.sha256
        (scores,) = search.scan(gallery, "deep-format1", np.array([[0.6, 0.8, 0, 0]]))
        assert np.allclose(scores, [0.6, 0.8, 0, -np.inf, -np.inf])
        erase(gallery, gallery.find("Demo Birch")[0].id)
        assert finish(check(gallery)) == []


def test_format_1_rebuilds_for_the_present_models(command, engine):
    assert command("rebuild") == [{"rebuilt": 3, "problems": []}]
    assert command("info")[0]["kinds"] == dict.fromkeys(engine.kinds, 3)


def test_a_review_needs_a_choice(command):
    (item,) = command("reviews")
    assert len(item["faces"]) == 2
    command("resolve", item["photo"], status=1)
    (photo,) = command("resolve", item["photo"], "--face", "2")
    assert np.allclose(photo["eyes"], item["faces"][1]["eyes"], atol=0.02)
    assert command("reviews") == []
    assert command("list")[-1]["subject"] == item["subject"]


def test_correcting_landmarks(command, format_1, engine):
    (photo,) = command("show", "Demo Birch")[0]["enrolled"]
    x, y = np.add(photo["landmarks"][38], 2)
    (pinned,) = command("correct", photo["photo"], "--pin", f"38={x},{y}")
    assert np.allclose(pinned["landmarks"][38], (x, y), atol=0.02)
    eyes = ",".join(map(str, np.ravel(photo["eyes"])))
    (placed,) = command("correct", photo["photo"], "--eyes", eyes)
    assert np.allclose(placed["eyes"], photo["eyes"], atol=2)
    assert command("info")[0]["kinds"] == {"deep-format1": 2} | dict.fromkeys(engine.kinds, 1)
