import shutil

import av
import numpy as np
import pytest
from PIL import Image

from canthus.progress import finish
from canthus.workflows.demo import CLIP, PEOPLE, SECOND, demo_probes
from canthus.workflows.triage import triage


@pytest.fixture(scope="session")
def run(engine):
    return lambda *paths, **options: finish(triage(engine, paths, interim=False, **options))


@pytest.fixture(scope="session")
def entrance(run):
    """Demo Oak with the stranger, Demo Holly, and Demo Oak again."""
    return run(CLIP)


@pytest.fixture(scope="session")
def head():
    def of(name, width=100):
        photo = Image.open(SECOND / f"Demo {name}" / "smiling.jpg").convert("RGB")
        return photo.resize((width, width * photo.height // photo.width), Image.Resampling.LANCZOS)

    return of


@pytest.fixture(scope="session")
def film():
    """Writes five frames a second. Each frame is a list of (picture, x) on a plain scene."""

    def write(path, frames, size=(320, 144), codec="libx264", **options):
        with av.open(str(path), "w") as file:
            stream = file.add_stream(codec, 5, {"g": "5", "threads": "1"} | options)
            stream.codec_context.width, stream.codec_context.height = size
            for pictures in frames:
                frame = Image.new("RGB", size, (150, 140, 130))
                for picture, x in pictures:
                    frame.paste(picture, (x, 8))
                file.mux(stream.encode(av.VideoFrame.from_ndarray(np.asarray(frame), "rgb24")))
            file.mux(stream.encode())
        return path

    return write


@pytest.fixture(scope="session")
def phone(tmp_path_factory, head):
    """Demo Cherry alone and in a group, Demo Elm beside a copy of themself, and two tiny faces."""
    folder = tmp_path_factory.mktemp("phone")
    shutil.copy(PEOPLE / "Demo Cherry" / "neutral.jpg", folder / "a cherry.jpg")
    shutil.copy(demo_probes()["group"].path, folder / "b group.jpg")
    twins = Image.new("RGB", (400, 250))
    for x in (0, 200):
        twins.paste(head("Elm", 200), (x, 0))
    twins.save(folder / "c twins.png")
    for name in ("d tiny.png", "e tiny.png"):
        head("Yew", 36).save(folder / name)
    Image.new("RGB", (64, 64), "white").save(folder / "f wall.png")
    (folder / "g notes.txt").write_text("Not a photo")
    return folder


@pytest.fixture(scope="session")
def photos(run, phone):
    return run(phone)
