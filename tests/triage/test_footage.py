import pickle

import numpy as np
import pytest
from PIL import Image

from canthus.evaluation.handicaps import HANDICAPS
from canthus.media.playback import Playback
from canthus.progress import finish
from canthus.triaging.browsing import companions, sorted_people
from canthus.triaging.changes import change, shrunk
from canthus.triaging.scanning import scan_portable
from canthus.workflows import triage_files
from canthus.workflows.demo import CLIP_SUBJECTS
from canthus.workflows.triage import TriageProgress, TriageSettings, triage
from canthus.workflows.triage_people import search_people


def spans(found):
    return [[(each.start, each.end) for each in person.appearances] for person in found.people]


def test_the_demo_clip_shows_three_people_of_whom_two_are_found(engine, entrance, gallery):
    walks = [[(0.4, 4.4), (8.2, 11.8)], [(1.0, 5.4)], [(5.6, 8.8)]]
    for seen, true in zip(spans(entrance), walks, strict=True):
        assert np.allclose(seen, true, atol=0.8)
    found = finish(search_people(engine, gallery, entrance))
    oak, holly = CLIP_SUBJECTS
    assert [person.lead and person.lead.subject for person in found.people] == [oak, None, holly]
    assert found.expected_false_alarms == pytest.approx(0.03)
    assert "3 people were searched, and 2 raised" in found.false_alarm_note
    assert found.false_alarm_note.endswith("any false alarm is at most about 3%.")
    orders = {"lead": 2, "frequency": 3, "time": 3}
    assert {order: sorted_people(found, order)[-1].number for order in orders} == orders
    assert [line.split()[0] for line in repr(found).splitlines()[2:5]] == ["1", "3", "2"]
    assert oak in repr(found) and oak in repr(found.person(1))


def test_companions_share_frames(entrance):
    (stranger,) = companions(entrance, 2)
    assert (stranger.person.number, stranger.together) == (1, 1) and 2 < stranger.seconds < 3.5


def test_a_box_follows_its_face_and_goes_with_it(entrance):
    track = entrance.person(3).tracks[0]
    lefts = [track.box_at(seconds)[0] for seconds in (6.4, 6.5, 6.6, 8)]
    assert lefts == sorted(set(lefts)) and track.box_at(3) is None


def test_someone_who_takes_anothers_very_place_is_someone_else(run, film, head, tmp_path):
    frames = [[(head(name), 100)] for name in ("Oak", "Pine", "Oak") for _ in range(12)]
    found = run(film(tmp_path / "cuts.mp4", frames))
    assert spans(found) == [[(0, 2.2), (4.8, 7)], [(2.4, 4.6)]]


def test_faces_that_get_no_scores_are_followed_and_kept_apart(engine, run, film, head, tmp_path):
    """Two drawings are never scored, and a piece ends after ten seconds at the latest."""

    def drawn(name):
        pixels = np.asarray(head(name))
        random, (face,) = np.random.default_rng(0), engine.finder.find(pixels)
        return Image.fromarray(HANDICAPS["drawn"](pixels, face, random))

    frames = [[(drawn("Oak"), 100)]] * 60 + [[(drawn("Pine"), 100)]] * 10
    found = run(film(tmp_path / "drawn.mp4", frames))
    assert all("drawing" in each.tracks[0].views[0].quality.causes for each in found.people)
    assert spans(found) == [[(0, 11.8)], [(12, 13.8)]]


def test_people_who_cross_and_turn_back_are_not_exchanged(run, film, head, tmp_path):
    steps = [*range(0, 111, 22), *range(88, -1, -22)]
    frames = [[(head("Elm"), x), (head("Fir"), 220 - x)] for x in steps]
    left, right = run(film(tmp_path / "meet.mp4", frames)).people
    for person, side in ((left, -1), (right, 1)):
        boxes = np.concatenate([track.boxes for track in person.tracks])
        assert len(boxes) >= 7 and (side * (boxes[:, 0] + boxes[:, 2] / 2 - 160) > -15).all()


def test_someone_who_stands_still_is_one_track_with_one_view(
    engine, film, head, tmp_path, monkeypatch
):
    monkeypatch.setattr(triage_files, "STRETCH", 2)
    monkeypatch.setattr("canthus.workflows.triage.SHOW_EVERY", 0)
    monkeypatch.setattr("canthus.workflows.triage._SHOWING_SHARE", 1e9)
    reports, path = [], film(tmp_path / "still.mp4", [[(head("Oak"), 50)]] * 30)
    (person,) = finish(triage(engine, [path]), reports.append).people
    (track,) = person.tracks
    assert (track.start, track.end, len(track.times), len(track.views)) == (0, 5.8, 30, 1)
    so_far = [each.triage for each in reports if isinstance(each, TriageProgress)]
    assert [(spans(each)[0][0][1], each.complete) for each in so_far] == [
        *((end, False) for end in (1.8, 3.8, 5.8)),
        (5.8, True),
    ]


def test_a_shaking_camera_changes_only_what_moves_by_itself():
    coarse = Image.fromarray(np.random.default_rng(0).integers(0, 255, (30, 45, 3), np.uint8))
    scene = np.array(coarse.resize((900, 600), Image.Resampling.NEAREST))
    before, after = scene[20:500, 20:820].copy(), scene[28:508, 8:808].copy()
    after[200:260, 400:460] = 0
    changed = change(shrunk(before), shrunk(after))
    assert np.allclose(changed.motion[:, 2], (12, -8), atol=1)
    assert changed.cells[13:16, 26:28].any() and changed.cells.mean() < 0.03


def test_a_pan_finds_someone_who_stands_still(run, film, head, tmp_path):
    coarse = Image.fromarray(np.random.default_rng(0).integers(60, 200, (12, 60, 3), np.uint8))
    scene = coarse.resize((1200, 240), Image.Resampling.NEAREST)
    scene.paste(head("Oak"), (660, 50))
    path = film(tmp_path / "pan.mp4", [[(scene, -24 * n)] for n in range(12)], (640, 240))
    assert len(run(path).people) == 1


def test_a_squashed_recording_is_stretched_as_asked(canthus, demo, film, head, tmp_path):
    wide = head("Oak", 108)
    frames = [[(wide.resize((54, wide.height)), 20), (head("Fir").resize((50, 125)), 100)]] * 2
    path = film(tmp_path / "half.mp4", frames, (160, 144))
    _, rows = canthus("triage", path, "--aspect", 2, "--gallery", demo.gallery, "--sort", "time")
    assert [row["status"] for row in rows] == ["candidates"] * 2
    _, again = canthus("search", demo.gallery, *(row["best"][0] for row in rows), "--aspect", 2)
    for each in (rows, again):
        assert [row["candidates"][0]["subject"] for row in each] == ["Demo Oak", "Demo Fir"]
    with pytest.raises(Exception, match="aspect"):
        TriageSettings(aspect=40)


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.ts", "a.h264", "a.avi"])
def test_a_stretch_travels_without_its_file(film, tmp_path, name, monkeypatch):
    monkeypatch.setattr("canthus.media.decoding._MOST_B_FRAMES", 4)
    noise = np.random.default_rng(0).integers(0, 255, (200, 48, 96, 3), np.uint8)
    frames = ([(Image.fromarray(each), 0)] for each in noise)
    path = film(tmp_path / name, frames, (96, 64), crf="5", preset="ultrafast", bf="2")
    playback = Playback(path, 1)
    span = playback.stretches(2)[10]
    wanted = [(frame.time, frame.pixels.tobytes()) for frame in playback.glimpses(*span, 0.4)]
    sent = pickle.loads(pickle.dumps(playback.portable(*span)))
    path.unlink()
    assert [(frame.time, frame.pixels.tobytes()) for frame in sent.glimpses(*span, 0.4)] == wanted
    assert len(wanted) == 5 and not sent.blocks.lacked


def test_a_stretch_that_lacks_bytes_gives_no_result_rather_than_part(engine, film, tmp_path):
    sent = Playback(film(tmp_path / "a.mp4", [[]] * 3), 1).portable(0, 0.6)
    sent.blocks.blocks.clear()
    assert scan_portable(sent, 0, 0.6, None, engine) is None


def test_a_cluster_finds_the_same_people(engine, run, film, head, tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr("canthus.workers.cluster._matching_engine", lambda *_: engine)
    monkeypatch.setattr(triage_files, "STRETCH", 1)
    clip = film(tmp_path / "a.mp4", [[(head("Oak"), 50)]] * 10)
    head("Oak", 200).save(tmp_path / "b.png")
    portable = Playback.portable

    def short_of_bytes_at_first(playback, start, end):
        sent = portable(playback, start, end)
        sent.blocks.blocks = sent.blocks.blocks if start else {}
        return sent

    monkeypatch.setattr(Playback, "portable", short_of_bytes_at_first)
    with distributed.LocalCluster(
        host="127.0.0.1",
        protocol="tcp",
        processes=False,
        n_workers=1,
        threads_per_worker=1,
        dashboard_address="127.0.0.1:0",
        local_directory=tmp_path,
    ) as cluster:
        found = run(clip, tmp_path / "b.png", scheduler=cluster.scheduler_address)
    assert spans(found) == [[(0, 1.8), (None, None)]]
