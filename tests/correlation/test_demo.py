import numpy as np
import pytest

from canthus.errors import CanthusError, InputError
from canthus.gallery.adding import add_subject
from canthus.gallery.erasure import erase
from canthus.gallery.gallery import Gallery
from canthus.gallery.hits import list_hits
from canthus.gallery.kinds import drop_kind
from canthus.gallery.unsolved import each_unsolved, erase_unsolved
from canthus.media.photo import read_photo
from canthus.progress import finish
from canthus.workflows import demo


@pytest.fixture
def few_people(monkeypatch, tmp_path):
    """A demo of three, in a cache of its own."""
    for label in ("Demo Alder", "Demo Aspen", "Demo Beech"):
        original = demo.PEOPLE / label / "neutral.jpg"
        (tmp_path / "people" / label).mkdir(parents=True)
        (tmp_path / "people" / label / original.name).write_bytes(original.read_bytes())
    monkeypatch.setattr(demo, "PEOPLE", tmp_path / "people")
    monkeypatch.setattr(demo, "user_cache_path", lambda *args, **kwargs: tmp_path)


def test_thirty_people_have_two_photos_each_in_two_megabytes():
    labels = {path.parent.name for path in demo.PEOPLE.glob("*/neutral.jpg")}
    assert len(labels) == 30
    assert labels == {path.parent.name for path in demo.SECOND.glob("*/smiling.jpg")}
    assert all(set(probe.subjects) <= labels for probe in demo.demo_probes().values())
    assert sum(path.stat().st_size for path in demo.PEOPLE.parent.rglob("*.*")) < 2_000_000


def test_the_probes_show_what_they_say(engine, photo):
    assert abs(photo("turned")[1].pose.yaw) > 35
    assert 0.3 < np.mean(photo("masked")[1].visible) < 0.8
    assert len(engine.finder.find(read_photo(demo.demo_probes()["group"].path).pixels)) == 4


def test_the_demo_is_made_once_and_reused_even_while_open(engine, few_people):
    path = finish(demo.open_demo(engine)).gallery
    with Gallery.open(path) as gallery:
        made = gallery.summary()
        assert (made.subjects, made.photos, made.reviews) == (3, 3, 0)
        assert finish(demo.open_demo(engine)).gallery == path
    finish(demo.open_demo(engine))
    with Gallery.open(path) as gallery:
        assert gallery.summary() == made


def test_the_stranger_is_an_unsolved_face_until_the_user_erases_it(engine, few_people):
    with Gallery.open(finish(demo.open_demo(engine)).gallery) as gallery:
        (face,) = each_unsolved(gallery)
        assert (face.reference, face.images[0].origin.name) == ("Demo 2027/001", "stranger.jpg")
        assert not list(list_hits(gallery))
        erase_unsolved(gallery, face.id)
    with Gallery.open(finish(demo.open_demo(engine)).gallery) as gallery:
        assert not list(each_unsolved(gallery))


def test_the_demo_is_mended_without_losing_what_the_user_added(engine, few_people):
    cancelled = demo.open_demo(engine)
    next(cancelled)
    cancelled.close()
    path = finish(demo.open_demo(engine)).gallery
    with Gallery.open(path) as gallery:
        add_subject(gallery, "Mine", {})
        erase(gallery, gallery.find("Demo Aspen")[0].id)
        finish(drop_kind(gallery, engine.kinds[0]))
    finish(demo.open_demo(engine))
    with Gallery.open(path) as gallery:
        assert gallery.find("Mine") and gallery.find("Demo Aspen")
        assert gallery.summary().kinds == dict.fromkeys(engine.kinds, 3)


def test_a_demo_that_cannot_enrol_its_people_says_why(engine, few_people, monkeypatch):
    def fail(*_):
        raise InputError("The model gave no usable descriptor.")

    with monkeypatch.context() as patch:
        patch.setattr(engine.describers["deep"], "describe", fail)
        with pytest.raises(CanthusError, match=r"cannot enrol Demo .* no usable descriptor"):
            finish(demo.open_demo(engine))
    with Gallery.open(finish(demo.open_demo(engine)).gallery) as gallery:
        assert gallery.summary().photos == 3
