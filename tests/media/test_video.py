import hashlib
import struct

import cv2
import numpy as np
import pytest

from canthus.errors import InputError
from canthus.media import files
from canthus.media.photo import decode_photo, frame_photo, read_photo
from canthus.media.video import Video, clock

FRAMES, RATE = 60, 25


def record(path, codec="mp4v"):
    """Each frame shows its number in six red bars."""
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*codec), RATE, (96, 32))
    for index in range(FRAMES):
        frame = np.zeros((32, 96, 3), np.uint8)
        frame[..., 2] = np.repeat([255 * (index >> bit & 1) for bit in range(6)], 16)
        writer.write(frame)
    writer.release()
    return path


def number(pixels):
    return sum(int(pixels[16, 16 * bit + 8, 0] > 128) << bit for bit in range(6))


@pytest.mark.parametrize(
    ("name", "codec"), [("a.mp4", "mp4v"), ("a.avi", "MJPG"), ("a.mkv", "mp4v"), ("a.ts", "mp4v")]
)
def test_scrubbing_in_any_order_gives_the_frame_on_screen_with_its_time(tmp_path, name, codec):
    with Video(record(tmp_path / name, codec)) as video:
        assert video.duration == pytest.approx(FRAMES / RATE, abs=0.1)
        for index in (59, 0, 31, 30, 2, 58, 13):
            frame = video.frame((index + 0.5) / RATE)
            assert (number(frame.pixels), frame.time) == (index, pytest.approx(index / RATE))
        steps = [(1.0, -1), (1.0, 2), (0.0, -1), (99.0, 1)]
        assert [number(video.step(*step).pixels) for step in steps] == [24, 27, 0, 59]


def test_frames_are_found_by_their_timestamps_where_a_recorder_paused(tmp_path):
    """The last ten frames of this MP4 are made to last a second each."""
    data = bytearray(record(tmp_path / "a.mp4").read_bytes())
    table = data.rindex(b"stts")
    (tick,) = struct.unpack_from(">I", data, table + 16)
    data[table + 8 : table + 20] = struct.pack(">5I", 2, 50, tick, 10, tick * RATE)
    for box in (b"moov", b"trak", b"mdia", b"minf", b"stbl", b"stts"):
        start = data.rindex(box, 0, table + 4) - 4
        struct.pack_into(">I", data, start, struct.unpack_from(">I", data, start)[0] + 8)
    (tmp_path / "paused.mp4").write_bytes(data.replace(b"edts", b"free"))
    with Video(tmp_path / "paused.mp4") as video:
        frames = [video.frame(seconds) for seconds in (7.5, 1.0, 11.0, 2.9)]
    assert [(number(f.pixels), round(f.time, 3)) for f in frames] == [
        (55, 7.0),
        (25, 1.0),
        (59, 11.0),
        (50, 2.0),
    ]


@pytest.mark.parametrize("time", ["1.5", "1,5", "0:01.5", "00:00:01.480"])
def test_a_frame_is_named_by_its_time_and_records_where_it_came_from(tmp_path, time):
    path = record(tmp_path / "door.mp4")
    photo = read_photo(f"{path}#t={time}")
    assert (number(photo.pixels), photo.time, photo.name) == (37, 1.48, "door.mp4#t=1.480")
    assert f"{hashlib.sha256(path.read_bytes()).hexdigest()}#t=1.480".encode() in photo.data
    assert np.array_equal(decode_photo(photo.data, photo.name).pixels, photo.pixels)
    with Video(path) as video:
        assert frame_photo(video, 1.5).data == photo.data


def test_a_video_has_no_size_limit_and_is_known_by_its_bytes(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 3000)
    path = record(tmp_path / "a.avi", "MJPG").rename(tmp_path / "Zoë 김.dat")
    assert path.stat().st_size > 3000
    assert number(read_photo(f"{path}#t=1").pixels) == 25


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("a.mp4", "is a video. Choose a frame"),
        ("a.mp4#t=1:00", r"no frame at 1:00\.000: its last is at 0:02\.360"),
        ("cut.mp4#t=0", "damaged"),
        ("absent.mp4#t=0", "does not exist"),
    ],
)
def test_a_refusal_names_its_cause(tmp_path, name, cause):
    (tmp_path / "cut.mp4").write_bytes(record(tmp_path / "a.mp4").read_bytes()[:500])
    with pytest.raises(InputError, match=cause):
        read_photo(tmp_path / name)


def test_clock():
    assert [clock(t) for t in (0, 59.9996, 3662.5)] == ["0:00.000", "1:00.000", "1:01:02.500"]
