"""Which tracks share a frame or a photo, and so cannot be of one person."""

from collections.abc import Iterable, Iterator

import numpy as np

from canthus.triaging.material import Track
from canthus.triaging.people import order_seen


def seen_together(tracks: Iterable[Track]) -> Iterator[tuple[Track, Track]]:
    """Each such pair once."""
    present: list[Track] = []
    for track in sorted(tracks, key=order_seen):
        source, start, _ = order_seen(track)
        present = [each for each in present if each.source == source and (each.end or 0) >= start]
        yield from ((other, track) for other in present if share_a_picture(other, track))
        present.append(track)


def share_a_picture(one: Track, other: Track) -> bool:
    if one.source != other.source or not len(one.times):
        return one.source == other.source
    fewer, more = sorted((one.times, other.times), key=len)
    return bool((more[np.searchsorted(more, fewer).clip(max=len(more) - 1)] == fewer).any())
