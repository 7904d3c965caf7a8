"""Hard clips for triage, each with its truth in a JSON file beside it.

python triage_clips.py make PEOPLE FOLDER [SEED]   PEOPLE has a folder of photos for each of 12+
python triage_clips.py shake CLIP OUT              the camera pans, shakes and rolls
python triage_clips.py ripple CLIP OUT             all moves, as no camera's motion explains
python triage_clips.py loop CLIP OUT SECONDS       its packets, over and over

Heads are photos that slide over a drawn scene, so these test following, grouping and speed. They
say nothing of accuracy on real footage.
"""

import json
import sys
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import av
import cv2
import numpy as np

from canthus.engine import Engine
from canthus.face.choice import choose_face
from canthus.face.frame import CropFrame
from canthus.media.photo import read_photo

WIDTH, HEIGHT, RATE = 1920, 1080, 25
SIDE, EYES = 256, 46  # pixels of a cut-out head, and between its eyes
ENCODING = {"preset": "veryfast", "crf": "28", "g": "50"}


@dataclass
class Visit:
    person: str
    path: list[tuple[float, float, float, float]]  # time, x, y, and pixels between the eyes
    photos: int = 3  # which are shown in turn

    def at(self, time):
        times, *columns = np.transpose(self.path)
        if times[0] <= time < times[-1]:
            share = (time - times[0]) / (times[-1] - times[0])
            return share, *(np.interp(time, times, column) for column in columns)
        return None


def crossings(people, random):
    """Pairs meet on one line, so that one hides the other. Every other pair turns back there."""
    for number, (one, other) in enumerate(zip(people, np.roll(people, 5))):
        start, y, size = 3.5 * number, random.uniform(300, 800), random.uniform(18, 28)
        for person, side in ((one, 1), (str(other), -1)):
            xs = 960 - 300 * side, 960, 960 + 300 * side * (-1) ** number
            yield Visit(person, [(start + 1.5 * n, x, y, size) for n, x in enumerate(xs)], 2)


def standing(people, random):
    """Four stand still from the first frame, and the rest from when they suddenly appear."""
    for number, person in enumerate(people):
        place = 150 + 130 * number, random.uniform(150, 900), (11, 14, 20, 30)[number % 4]
        yield Visit(person, [(max(number - 3, 0) * 1.3, *place), (16, *place)], 1)


def cuts(people, random):
    """One takes another's very place, as before a cash machine whose camera pauses."""
    start = 0.0
    for person in [*people, *random.permutation(people)]:
        end = start + random.integers(15, 60) / RATE
        yield Visit(str(person), [(start, 960, 500, 32), (end, 960, 500, 32)], 1)
        start = end


def glimpses(people, random):
    """Each is seen twice for 0.3 s, running."""
    for number, person in enumerate([*people, *random.permutation(people)]):
        start, x, y = 0.3 + 0.57 * number, random.uniform(200, 1500), random.uniform(150, 900)
        size = random.uniform(12, 26)
        yield Visit(str(person), [(start, x, y, size), (start + 0.3, x + 150, y, size)], 1)


def crowd(people, random):
    """Everyone mills about at once, twice."""
    for start in (0, 9):
        for person in people:
            places = random.uniform((400, 300, 14), (1500, 750, 30), (3, 3))
            yield Visit(person, [(start + 4 * n, *place) for n, place in enumerate(places)])


def heads_of(folder, engine):
    heads = []
    for path in sorted(folder.iterdir()):
        pixels = read_photo(path).pixels
        if face := choose_face(engine.finder.find(pixels), "centre", pixels):
            frame, zoom = CropFrame.of(face.camera), EYES / face.camera.scale
            move = [[zoom, 0, SIDE / 2 - zoom * frame.x], [0, zoom, SIDE / 2 - zoom * frame.y]]
            heads.append(cv2.warpAffine(pixels, np.array(move), (SIDE, SIDE), borderMode=1))
    return heads


def scene(random):
    coarse = random.integers(70, 190, (5, 8, 3), np.uint8)
    pixels = cv2.resize(coarse, (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC)
    for _ in range(150):
        corner, colour = random.integers(0, (WIDTH, HEIGHT)), random.integers(30, 220, 3).tolist()
        cv2.rectangle(pixels, corner, corner + random.integers(5, 200, 2), colour, -1)
    return cv2.GaussianBlur(pixels, (0, 0), 1)


def draw(frame, head, x, y, eyes):
    side = round(SIDE * eyes / EYES)
    rows, columns = np.ogrid[-1 : 1 : side * 1j, -1 : 1 : side * 1j]
    opacity = np.clip(8 * (1 - np.hypot(columns / 0.62, rows / 0.8)), 0, 1)[..., None]
    place = frame[round(y - side / 2) :, round(x - side / 2) :][:side, :side]
    small = cv2.resize(head, (side, side), interpolation=cv2.INTER_AREA).astype(np.float32)
    place[:] = place + opacity * (small - place)


def write(path, frames):
    with av.open(path, "w") as file:
        stream = file.add_stream("libx264", RATE, ENCODING)
        stream.codec_context.width, stream.codec_context.height = WIDTH, HEIGHT
        for frame in frames:
            file.mux(stream.encode(av.VideoFrame.from_ndarray(frame, "rgb24")))
        file.mux(stream.encode())


def filmed(visits, heads, random):
    background = scene(random)
    grainy = [cv2.add(background, random.integers(0, 7, background.shape, np.uint8)) for _ in "123"]
    shown = [random.permutation(heads[visit.person])[: visit.photos] for visit in visits]
    for number in range(round(RATE * max(visit.path[-1][0] for visit in visits))):
        frame = grainy[number % len(grainy)].copy()
        present = [(at, photos) for v, photos in zip(visits, shown) if (at := v.at(number / RATE))]
        for (share, *place), photos in sorted(present, key=lambda each: each[0][3]):
            draw(frame, photos[int(share * len(photos))], *place)
        yield frame


def make(people, folder, seed="0"):
    engine, random = Engine(), np.random.default_rng(int(seed))
    heads = {each.name: heads_of(each, engine) for each in sorted(Path(people).iterdir())[:12]}
    Path(folder).mkdir(exist_ok=True)
    for plan in (crossings, standing, cuts, glimpses, crowd):
        visits, path = list(plan(list(heads), random)), Path(folder, f"{plan.__name__}.mp4")
        write(path, filmed(visits, heads, random))
        path.with_suffix(".json").write_text(json.dumps(list(map(vars, visits))))


def frames_of(clip):
    with av.open(clip) as file:
        yield from (frame.to_ndarray(format="rgb24") for frame in file.decode(video=0))


def shake(clip, out):
    """No place moves by more than about 60 pixels, so the truth still holds."""
    random = np.random.default_rng(0)

    def moved(number, frame):
        move = cv2.getRotationMatrix2D((WIDTH / 2, HEIGHT / 2), np.sin(number / 9), 1)
        move[:, 2] += 35 * np.sin(number / np.array([14, 23])) + random.normal(0, 3, 2)
        return cv2.warpAffine(frame, move, (WIDTH, HEIGHT), borderMode=cv2.BORDER_REFLECT)

    write(out, map(moved, count(), frames_of(clip)))
    Path(out).with_suffix(".json").write_bytes(Path(clip).with_suffix(".json").read_bytes())


def ripple(clip, out):
    """Patches of light and shade race over all of it, and every part sways its own way."""
    random = np.random.default_rng(0)
    light = random.integers(0, 60, (27, 96, 1), np.uint8).repeat(3, 2)
    light = cv2.resize(light, (2 * WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC)
    y, x = np.indices((HEIGHT, WIDTH), np.float32)
    phases = np.linspace(0, 2 * np.pi, 12, endpoint=False, dtype=np.float32)
    maps = [(x + 12 * np.sin(y / 150 + p), y + 12 * np.cos(x / 200 + p)) for p in phases]

    def moved(number, frame):
        swayed = cv2.remap(frame, *maps[number % len(maps)], cv2.INTER_LINEAR, borderMode=2)
        return cv2.addWeighted(swayed, 0.9, light[:, 9 * number % WIDTH :][:, :WIDTH], 0.7, -10)

    write(out, map(moved, count(), frames_of(clip)))
    Path(out).with_suffix(".json").write_bytes(Path(clip).with_suffix(".json").read_bytes())


def loop(clip, out, seconds):
    with av.open(out, "w") as file:
        stream, offset, tick = None, 0, 0
        while offset * tick < float(seconds):
            with av.open(clip) as source:
                video = source.streams.video[0]
                stream, tick = stream or file.add_stream_from_template(video), video.time_base
                for packet in (each for each in source.demux(video) if each.size):
                    packet.pts, packet.dts = packet.pts + offset, packet.dts + offset
                    packet.stream = stream
                    file.mux(packet)
                offset += video.duration


if __name__ == "__main__":
    {"make": make, "shake": shake, "ripple": ripple, "loop": loop}[sys.argv[1]](*sys.argv[2:])
