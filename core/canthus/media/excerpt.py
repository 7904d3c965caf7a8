"""One picture of a file, as a lossless PNG that says where it came from and how it is to be shown.

It holds the recorded pixels, with both fields and unstretched, so that an analyst who chooses
another field or aspect later needs nothing else.
"""

import io
import re
from dataclasses import replace
from typing import Any

from PIL import Image, PngImagePlugin

from canthus.media.display import Field, RecordedPicture, as_fraction

_METRES_AN_INCH = 0.0254


def encode(recorded: RecordedPicture, source_sha256: str, place: str) -> bytes:
    text = PngImagePlugin.PngInfo()
    text.add_text("Source", f"sha256:{source_sha256}#{place}")
    if (recorded.orientation, recorded.field) != (1, "both"):
        text.add_text("Lines", f"orientation={recorded.orientation} field={recorded.field}")
    options: dict[str, Any] = {}
    if recorded.aspect != 1:
        aspect = as_fraction(recorded.aspect)
        scale = (4000 // aspect.denominator) * _METRES_AN_INCH  # about 100 pixels an inch
        options["dpi"] = aspect.denominator * scale, aspect.numerator * scale
    file = io.BytesIO()
    Image.fromarray(recorded.pixels).save(file, "PNG", pnginfo=text, compress_level=3, **options)
    return file.getvalue()


def source_sha256(image: Image.Image) -> str:
    """The hash of the file that an excerpt was cut from. It is empty for any other image."""
    found = re.match(r"sha256:([0-9a-f]{64})#", str(image.info.get("Source")))
    return found[1] if found else ""


def with_lines(recorded: RecordedPicture, image: Image.Image) -> RecordedPicture:
    """With what an excerpt says of how its lines were recorded."""
    found = re.fullmatch(r"orientation=([1-8]) field=(top|both)", str(image.info.get("Lines")))
    if not found:
        return recorded
    field: Field = "top" if found[2] == "top" else "both"
    return replace(recorded, orientation=int(found[1]), field=field)
