import hashlib
import random
from fractions import Fraction

import av
import numpy as np
import pytest
from PIL import Image

from canthus.errors import InputError
from canthus.media import container, decoding, files
from canthus.media.photo import decode_photo, frame_photo, read_photo
from canthus.media.preparation import Preparation
from canthus.media.video import Video, clock

SEEKS = 8
B_FRAMES = {"bf": "3", "b_strategy": "0"}
OPEN_GROUPS = {**B_FRAMES, "x264-params": "open-gop=1"}


def number(pixels):
    row = pixels[len(pixels) // 2, :, 0].reshape(8, -1)
    return sum(int(np.median(bar) > 128) << bit for bit, bar in enumerate(row))


def played(path, camera=1):
    """Every frame, after checking that a sample is the same by seeking, in any order."""
    with Video(path, camera) as video:
        frames = list(video.frames())
        assert [f.until for f in frames] == [*(f.time for f in frames[1:]), video.duration]
        assert all(frame.time < frame.until for frame in frames)
        for frame in random.Random(0).sample(frames, min(len(frames), SEEKS)):
            sought = video.frame(frame.time)
            assert (sought.time, sought.notes) == (frame.time, frame.notes)
            if frame.damaged:  # how it is covered up is fixed by the address, not by playing
                frame = read_photo(f"{path}#t={frame.time}")
            assert np.array_equal(sought.pixels, frame.pixels), frame.time
    return frames


def timed(frames):
    return [(number(frame.pixels), frame.time) for frame in frames]


def join(path, *parts):
    path.write_bytes(b"".join(part.read_bytes() for part in parts))
    return path


def packets(path):
    with av.open(str(path)) as file:
        return [(packet.pos, packet.size) for packet in file.demux() if packet.size]


def zero(path, start, end):
    data = path.read_bytes()
    path.write_bytes(data[:start] + bytes(end - start) + data[end:])
    return path


@pytest.mark.parametrize(
    ("name", "codec", "options"),
    [
        ("a.mp4", "libx264", B_FRAMES),
        ("a.mp4", "libx264", {"x264-params": "intra-refresh=1", "bf": "0"}),
        ("a.mkv", "libx264", OPEN_GROUPS),
        ("a.ts", "libx264", OPEN_GROUPS),
        ("a.avi", "libx264", B_FRAMES),
        ("a.avi", "mpeg4", {"bf": "2"}),
        ("a.avi", "mjpeg", {}),
        ("a.flv", "libx264", B_FRAMES),
        ("a.wmv", "wmv2", {}),
        ("a.mpg", "mpeg2video", {"bf": "2"}),
        ("a.mpg", "libx264", B_FRAMES),
        ("a.h264", "libx264", OPEN_GROUPS),
        ("a.hevc", "libx265", {}),
        ("a.m2v", "mpeg2video", {"bf": "2"}),
    ],
)
def test_every_frame_has_its_own_time_by_playing_and_by_seeking(
    record, tmp_path, name, codec, options
):
    frames = played(record(tmp_path / name, codec, **options))
    assert timed(frames) == [(index, index / 25) for index in range(40)]
    assert not any(frame.notes for frame in frames)


def test_scrubbing_and_stepping(record, tmp_path):
    with Video(record(tmp_path / "a.mp4", rate=30)) as video:
        assert (video.duration, video.rate) == (1.333, pytest.approx(30))
        times = (0.0666, 0.066, 0.067, -1, 99)
        assert [number(video.frame(time).pixels) for time in times] == [2, 1, 2, 0, 39]
        steps = [(1.0, -1), (1.0, 2), (0.0, -1), (99.0, 1)]
        assert [number(video.step(*step).pixels) for step in steps] == [29, 32, 0, 39]
        assert timed(video.frames(1.28)) == [(38, 1.267), (39, 1.3)]


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.ts", "a.avi", "a.h264"])
def test_a_seek_reads_only_the_frames_near_it(record, tmp_path, monkeypatch, name):
    read = []

    def counting(*arguments):
        for packet in container.read_packets(*arguments):
            read.append(packet)
            yield packet

    with Video(record(tmp_path / name, frames=200)) as video:
        monkeypatch.setattr(decoding, "read_packets", counting)
        assert number(video.frame(7.0).pixels) == 175
    assert len(read) < 40


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.ts", "a.avi"])
def test_a_recorders_pause_keeps_its_length_and_is_named(record, tmp_path, name):
    stamps = [*range(15), *range(100, 115)]
    path = record(tmp_path / name, stamps=stamps, bf="0")
    assert timed(played(path)) == [(index, stamp / 25) for index, stamp in enumerate(stamps)]
    photo = read_photo(f"{path}#t=3")
    assert photo.time == 0.56
    assert photo.notes == ("The file holds no frame between 0:00.560 and 0:04.000.",)


@pytest.mark.parametrize(
    ("suffix", "offset"), [("ts", "0"), ("ts", "5000"), ("mpg", "0"), ("mkv", "0"), ("h264", "0")]
)
def test_joined_files_run_on(record, tmp_path, suffix, offset):
    options = {"frames": 20, **B_FRAMES}
    one = record(tmp_path / f"1.{suffix}", muxing={"output_ts_offset": offset}, **options)
    other = record(tmp_path / f"2.{suffix}", first=20, **options)
    frames = played(join(tmp_path / f"joined.{suffix}", one, other))
    assert timed(frames) == [(index, index / 25) for index in range(40)]
    if suffix != "h264":
        assert not frames[19].notes and "restarts at 0:00.800" in frames[20].notes[0]


def test_joined_streams_that_number_their_camera_differently_run_on(record, tmp_path):
    one = record(tmp_path / "1.ts", frames=20, bf="0")
    other = record(tmp_path / "2.ts", frames=20, first=20, muxing={"mpegts_start_pid": "400"})
    numbers = [number(f.pixels) for f in played(join(tmp_path / "joined.ts", one, other))]
    assert [n for n in numbers if n != 19] == [*range(19), *range(20, 40)]


def test_a_clip_that_was_trimmed_without_recoding_starts_where_it_says(record, tmp_path):
    frames = played(record(tmp_path / "a.mp4", stamps=range(-4, 20), **B_FRAMES))
    assert timed(frames) == [(index + 4, index / 25) for index in range(20)]
    assert not any(frame.notes for frame in frames)


def test_a_part_joined_without_its_key_frame_is_marked_until_the_next(record, tmp_path):
    one = record(tmp_path / "1.ts", frames=15, bf="0")
    other = record(tmp_path / "2.ts", frames=20, first=100, bf="0")
    other.write_bytes(other.read_bytes()[packets(other)[5][0] :])
    frames = played(join(tmp_path / "joined.ts", one, other))
    assert [frame.damaged for frame in frames] == [False] * 15 + [True] * 5 + [False] * 10
    assert timed(frames)[20] == (110, 0.8)
    alone = played(other)
    assert timed(alone)[0] == (110, 0) and "first frames cannot be decoded" in alone[0].notes[0]


@pytest.mark.parametrize("suffix", ["ts", "h264"])
def test_each_frame_keeps_its_own_size_aspect_and_rate(record, tmp_path, suffix):
    one = record(tmp_path / f"1.{suffix}", frames=10, rate=10, aspect=Fraction(2), **B_FRAMES)
    other = record(tmp_path / f"2.{suffix}", frames=10, first=10, size=(192, 64), **B_FRAMES)
    frames = played(join(tmp_path / f"joined.{suffix}", one, other))
    assert [f.pixels.shape[:2] for f in frames] == [(32, 256)] * 10 + [(64, 192)] * 10
    assert [timed(frames)[index] for index in (9, 10, 19)] == [(9, 0.9), (10, 1.0), (19, 1.36)]


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.avi"])
def test_a_title_that_is_not_utf8_does_not_matter(record, tmp_path, name):
    def entitle(stream):
        stream.container.metadata["title"] = stream.metadata["title"] = "Entrance"

    path = record(tmp_path / name, frames=3, prepare=entitle, bf="0")
    data = path.read_bytes()
    assert b"Entrance" in data
    path.write_bytes(data.replace(b"Entrance", b"Entr\xe9e \xff"))
    assert timed(played(path)) == [(0, 0), (1, 0.04), (2, 0.08)]


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.ts"])
def test_frames_after_damage_are_read_and_the_gap_is_named(record, tmp_path, name):
    path = record(
        tmp_path / name, bf="0", muxing={"a.mkv": {"cluster_time_limit": "100"}}.get(name)
    )
    places = packets(path)
    frames = played(zero(path, places[13][0], places[23][0]))
    whole = [frame for frame in frames if not frame.damaged]
    assert all(time == index / 25 for index, time in timed(whole))
    assert {index for index, _ in timed(whole)} - {11, 12} == {*range(11), *range(30, 40)}
    with pytest.raises(InputError, match=r"damaged, and has a gap from 0:00\.[45].* to 0:0[01]"):
        read_photo(f"{path}#t=0.7")
    assert read_photo(f"{path}#t=1.3").notes == ()
    after = read_photo(f"{path}#t=1.16").notes
    assert "gap from" in after[0] and "may show parts of other frames" in after[1]


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.ts", "a.avi", "a.h264"])
def test_any_damage_gives_the_same_frames_by_seeking(record, tmp_path, name):
    path, chance = record(tmp_path / name, frames=30, **OPEN_GROUPS), random.Random(0)
    data = bytearray(path.read_bytes())
    start = chance.randrange(len(data) // 5, len(data) * 4 // 5)
    data[start : start + 400] = chance.randbytes(400)
    path.write_bytes(data)
    assert len(played(path)) >= 10


def test_a_bare_stream_has_its_stated_rate_or_says_that_it_has_none(record, tmp_path):
    stated = read_photo(f"{record(tmp_path / 'a.h264', rate=10)}#t=3.9")
    assert (number(stated.pixels), stated.notes) == (39, ())
    for path in (
        record(tmp_path / "a.hevc", "libx265", rate=10, **{"x265-params": "vui-timing-info=0"}),
        record(tmp_path / "a.mjpeg", "mjpeg", rate=10),
    ):
        photo = read_photo(f"{path}#t=1")
        assert number(photo.pixels) == 25 and "states no frame rate" in photo.notes[0]


@pytest.mark.parametrize("name", ["a.mkv", "a.mp4", "a.ts"])
def test_every_camera_can_be_named(record, tmp_path, name):
    path = record(tmp_path / name, cameras=2, frames=25)
    assert timed(played(path, 2)) == [(100 + index, index / 25) for index in range(25)]
    first, second = read_photo(f"{path}#t=0.2"), read_photo(f"{path}#t=0.2&camera=2")
    assert (number(first.pixels), first.camera, number(second.pixels)) == (5, 1, 105)
    assert first.notes == ("The file holds 2 cameras, and this is camera 1.",)
    assert second.name == f"{name}#camera=2&t=0.200" and b"#camera=2&t=0.200" in second.data
    assert read_photo(tmp_path / second.name).data == second.data
    with pytest.raises(InputError, match="no camera 3: it holds 2"):
        read_photo(f"{path}#camera=3&t=0")


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("turns", range(4))
def test_the_display_matrix_turns_and_mirrors(record, tmp_path, turns, mirrored):
    def turn(stream):  # anticlockwise, and then mirrored
        stream.set_display_rotation(90 * turns, hflip=mirrored)

    def draw(_, size):
        return np.uint8(np.dstack([*np.indices(size[::-1]) * 2, np.zeros(size[::-1])]))

    options = {"frames": 1, "aspect": Fraction(2), "draw": draw}
    plain = read_photo(f"{record(tmp_path / 'a.mp4', **options)}#t=0").pixels
    photo = read_photo(f"{record(tmp_path / 'b.mp4', prepare=turn, **options)}#t=0")
    expected = np.rot90(plain, turns)[:, :: -1 if mirrored else 1]
    assert np.abs(photo.pixels - expected.astype(int)).max() <= 1


@pytest.mark.parametrize("turns", [0, 1, 2])
def test_one_field_is_taken_and_the_other_can_be_chosen_later(record, tmp_path, turns):
    def weave(stream):
        stream.set_display_rotation(90 * turns)
        stream.codec_context.pix_fmt = "yuv422p"

    def draw(_, size):
        picture = np.zeros((*size[::-1], 3), np.uint8)
        picture[::2, :, 0] = picture[1::2, :, 2] = 200
        return picture

    path = record(tmp_path / "a.mp4", frames=2, draw=draw, prepare=weave, flags="+ildct", crf="1")
    photo = read_photo(f"{path}#t=0")
    assert np.abs(photo.pixels - np.array([200, 0, 0])).max() < 8
    assert photo.notes == ("The frame is interlaced, so only its top field was taken.",)
    with Video(path) as video:
        assert np.array_equal(video.frame(0).pixels, photo.pixels)
    other = decode_photo(photo.data, photo.name, Preparation(field="bottom"))
    assert np.abs(other.pixels - np.array([0, 0, 200])).max() < 8 and other.notes == ()


@pytest.mark.parametrize("time", ["1.5", "1,5", "0:01.5", "00:00:01.480"])
def test_a_frame_is_named_by_its_time_and_records_where_it_came_from(record, tmp_path, time):
    path = record(tmp_path / "door.mp4", aspect=Fraction(10, 11))
    photo = read_photo(f"{path}#t={time}")
    assert (number(photo.pixels), photo.time, photo.name) == (37, 1.48, "door.mp4#t=1.480")
    assert f"{hashlib.sha256(path.read_bytes()).hexdigest()}#t=1.480".encode() in photo.data
    assert np.array_equal(decode_photo(photo.data, photo.name).pixels, photo.pixels)
    with Video(path) as video:
        assert frame_photo(video, 1.5).data == photo.data
        assert np.array_equal(video.frame(1.5).pixels, photo.pixels)


@pytest.mark.parametrize(
    ("name", "codec"),
    [("a.avi", "mjpeg"), ("a.hevc", "libx265"), ("a.h264", "libx264"), ("a.ts", "libx264")],
)
def test_a_video_has_no_size_limit_and_is_known_by_its_bytes(
    record, tmp_path, monkeypatch, name, codec
):
    monkeypatch.setattr(files, "MAX_BYTES", 1000)
    path = record(tmp_path / name, codec).rename(tmp_path / "Zoë 김.dat")
    assert path.stat().st_size > 1000
    assert number(read_photo(f"{path}#t=1").pixels) == 25


@pytest.mark.parametrize("sniffed", [True, False])
@pytest.mark.parametrize(
    "text",
    [
        "ffconcat version 1.0\nfile a.ts\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\na.ts\n#EXT-X-ENDLIST\n",
    ],
)
def test_a_playlist_is_refused(record, tmp_path, monkeypatch, text, sniffed):
    record(tmp_path / "a.ts")
    (tmp_path / "list.mp4").write_text(text)
    if not sniffed:  # FFmpeg itself must be unable to follow a kind of list that is not foreseen
        monkeypatch.setattr(container, "_PLAYLIST", container._VIDEO)
    with pytest.raises(InputError, match="is a playlist" if sniffed else "unsupported"):
        read_photo(tmp_path / "list.mp4#t=0.2")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("a.mp4", "is a video. Choose a frame"),
        ("a.mp4#camera=1", "is a video. Choose a frame"),
        ("a.mp4#t=1:00", r"no frame at 1:00\.000: its last is at 0:01\.560"),
        ("cut.mp4#t=0", "damaged"),
        ("empty.mp4#t=0", "is empty"),
        ("recorder.dav#t=0", "unsupported format"),
        ("codec.avi#t=0", "unsupported video codec"),
        ("absent.mp4#t=0", "does not exist"),
        ("still.png#camera=1", "is not a video"),
    ],
)
def test_a_refusal_names_its_cause(record, tmp_path, name, cause):
    (tmp_path / "cut.mp4").write_bytes(record(tmp_path / "a.mp4").read_bytes()[:500])
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "recorder.dav").write_bytes(b"ACME" + bytes(range(256)))
    known = record(tmp_path / "codec.avi", "mjpeg", frames=1).read_bytes()
    (tmp_path / "codec.avi").write_bytes(known.replace(b"MJPG", b"ACME").replace(b"\xff", b"?"))
    Image.new("L", (8, 8)).save(tmp_path / "still.png")
    with pytest.raises(InputError, match=cause):
        read_photo(tmp_path / name)


def test_clock():
    assert [clock(t) for t in (0, 59.9996, 3662.5)] == ["0:00.000", "1:00.000", "1:01:02.500"]
