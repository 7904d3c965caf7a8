"""Make the demo's clip, in which the demo's own photos cross a drawn hall.

python make_demo_clip.py
"""

from dataclasses import dataclass
from pathlib import Path

import av
import cv2
import numpy as np

from canthus.arrays import Pixels
from canthus.media.photo import read_photo
from canthus.workflows.demo import CLIP, CLIP_SUBJECTS, SECOND, demo_probes

WIDTH, HEIGHT, RATE, SECONDS = 854, 480, 25, 12
HORIZON = 300


@dataclass(frozen=True)
class Walk:
    photo: Path
    start: float  # seconds
    end: float
    columns: tuple[int, int]  # at the start and at the end
    sizes: tuple[float, float]  # of the photo
    coat: tuple[int, int, int]


def walks() -> list[Walk]:
    """The first subject comes with the stranger, and later again. The second passes alone."""
    first, second = (SECOND / label / "smiling.jpg" for label in CLIP_SUBJECTS)
    return [
        Walk(first, 0.4, 4.4, (330, -40), (0.24, 0.5), (52, 66, 96)),
        Walk(demo_probes()["stranger"].path, 1.0, 5.4, (480, 900), (0.24, 0.52), (96, 58, 52)),
        Walk(second, 5.6, 8.8, (420, 890), (0.24, 0.48), (58, 88, 70)),
        Walk(first, 8.2, 11.8, (-30, 400), (0.46, 0.27), (52, 66, 96)),
    ]


def hall(random: np.random.Generator) -> Pixels:
    pixels = np.empty((HEIGHT, WIDTH, 3), np.uint8)
    pixels[:HORIZON], pixels[HORIZON:] = (186, 182, 172), (120, 116, 112)
    for step in range(-8, 9):
        ends = (WIDTH // 2 + 60 * step, HORIZON), (WIDTH // 2 + 150 * step, HEIGHT)
        cv2.line(pixels, *ends, (102, 99, 96), 1, cv2.LINE_AA)
    cv2.rectangle(pixels, (310, 60), (544, HORIZON), (70, 74, 80), -1)
    for left in (320, 432):
        cv2.rectangle(pixels, (left, 70), (left + 102, HORIZON - 10), (168, 190, 204), -1)
    for left in (50, 160, 630, 730):
        colour = random.integers(90, 200, 3).tolist()
        cv2.rectangle(pixels, (left, 110), (left + 70, 205), colour, -1)
    return np.asarray(cv2.GaussianBlur(pixels, (0, 0), 1.2), np.uint8)


def figure(walk: Walk) -> Pixels:
    """(height, width, 4): the head, cut from the studio's backdrop, above a plain coat."""
    photo = read_photo(walk.photo).pixels
    height, width = photo.shape[:2]
    labels = np.zeros((height, width), np.uint8)
    cv2.ellipse(labels, (width // 2, 215), (172, 215), 0, 0, 360, cv2.GC_PR_BGD, -1)
    cv2.ellipse(labels, (width // 2, 215), (115, 170), 0, 0, 360, cv2.GC_PR_FGD, -1)
    cv2.ellipse(labels, (width // 2, 230), (75, 125), 0, 0, 360, cv2.GC_FGD, -1)
    cv2.setRNGSeed(0)
    models = np.zeros((1, 65)), np.zeros((1, 65))
    cv2.grabCut(photo, labels, (0, 0, 1, 1), *models, 3, cv2.GC_INIT_WITH_MASK)
    whole = np.zeros((1700, 2 * width, 4), np.uint8)
    whole[..., :3] = walk.coat
    cv2.ellipse(whole, (width, 540), (290, 180), 0, 180, 360, (*walk.coat, 255), -1)
    cv2.rectangle(whole, (width - 290, 540), (width + 290, 1700), (*walk.coat, 255), -1)
    head = labels % 2 == 1
    whole[:height, width // 2 : width // 2 + width][head] = np.insert(photo[head], 3, 255, 1)
    return whole


def draw(frame: Pixels, person: Pixels, walk: Walk, share: float) -> None:
    size, column = (np.interp(share, (0, 1), ends) for ends in (walk.sizes, walk.columns))
    small = cv2.resize(person, None, None, size, size, cv2.INTER_AREA)
    shift = column - small.shape[1] / 2, 150 - 160 * size + 4 * np.sin(30 * share)
    layer = cv2.warpAffine(small, np.column_stack([np.eye(2), shift]), (WIDTH, HEIGHT))
    opacity = layer[..., 3:] / 255 * min(1, 12 * share, 12 * (1 - share))
    frame[:] = frame + opacity * (layer[..., :3].astype(np.float32) - frame)


def main() -> None:
    background = hall(np.random.default_rng(0))
    people = [(figure(walk), walk) for walk in walks()]
    with av.open(CLIP, "w") as file:
        file.metadata["comment"] = "Composites of no real person. See CREDIT.txt."
        stream = file.add_stream("libx264", RATE, {"crf": "25", "g": "50", "threads": "1"})
        stream.codec_context.width, stream.codec_context.height = WIDTH, HEIGHT
        for number in range(SECONDS * RATE):
            frame = background.copy()
            for person, walk in people:
                if 0 <= (share := (number / RATE - walk.start) / (walk.end - walk.start)) < 1:
                    draw(frame, person, walk, share)
            file.mux(stream.encode(av.VideoFrame.from_ndarray(frame, "rgb24")))
        file.mux(stream.encode())


if __name__ == "__main__":
    main()
