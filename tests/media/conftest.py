import av
import numpy as np
import pytest
from PIL import Image

from canthus.workflows.demo import SECOND


@pytest.fixture(scope="session")
def portrait():
    return Image.open(SECOND / "Demo Alder" / "smiling.jpg").convert("RGB")


@pytest.fixture(scope="session")
def record():
    """Writes a video whose frames show their numbers, from `first` on, in eight red bars."""

    def write(
        path,
        codec="libx264",
        *,
        frames=40,
        first=0,
        rate=25,
        size=(128, 32),
        stamps=None,
        cameras=1,
        aspect=None,
        draw=bars,
        prepare=lambda stream: None,
        muxing=None,
        **options,
    ):
        options = {"g": "10"} | options
        if codec not in ("libx265", "mjpeg"):
            options.setdefault("sc_threshold", "0" if codec == "libx264" else "1000000000")
        if codec == "libx265":
            options["x265-params"] = "log-level=none:pools=none:" + options.get("x265-params", "")
        with av.open(str(path), "w", options=muxing) as container:
            streams = [container.add_stream(codec, rate, options) for _ in range(cameras)]
            for stream in streams:
                stream.codec_context.width, stream.codec_context.height = size
                stream.codec_context.pix_fmt = "yuvj420p" if codec == "mjpeg" else "yuv420p"
                stream.codec_context.thread_count = 1
                if aspect:
                    stream.codec_context.sample_aspect_ratio = aspect
                prepare(stream)
            for index, stamp in enumerate(stamps or range(frames)):
                for camera, stream in enumerate(streams):
                    frame = av.VideoFrame.from_ndarray(draw(first + 100 * camera + index, size))
                    frame.pts = stamp
                    container.mux(stream.encode(frame))
            for stream in streams:
                container.mux(stream.encode())
        return path

    return write


def bars(number, size):
    """The green is a drifting texture, which makes every frame build on its neighbours."""
    width, height = size
    picture = np.zeros((height, width, 3), np.uint8)
    picture[..., 0] = np.repeat([255 * (number >> bit & 1) for bit in range(8)], width // 8)
    picture[..., 1] = np.roll(np.random.default_rng(0).integers(0, 90, (height, width)), number, 1)
    return picture
