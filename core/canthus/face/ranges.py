"""How large the shipped networks' inner tensors get, which lets them compute in 8 bits."""

import json

from canthus.errors import loading
from canthus_resources import FOLDER

FILE = FOLDER / "ranges.json"


def shipped_ranges(network: str) -> dict[str, float]:
    """By tensor. Empty for a network that computes in floating point."""
    with loading(FILE):
        ranges: dict[str, float] = json.loads(FILE.read_bytes()).get(network, {})
    return ranges
