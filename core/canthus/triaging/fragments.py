"""Giving a face that was half hidden for a moment back to the person on whose path it lies.

Such a face scores too low to be grouped, and would otherwise be one more person to look through.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from canthus.arrays import Floats
from canthus.triaging.company import share_a_picture
from canthus.triaging.likeness import Likeness, mean_score
from canthus.triaging.linking import CHANCE_IN_STRIDE, LONGEST_GAP
from canthus.triaging.material import Track
from canthus.triaging.views import best_and_varied

MOST_LOOKS = 4  # of all of a fragment's tracks
_ON_PATH = 0.6  # face heights


def with_fragments_joined(likeness: Likeness, groups: Sequence[list[Track]]) -> list[list[Track]]:
    """The person must be seen just before and just after it, and the faces must not disagree."""
    looks = [sum(len(track.times) or MOST_LOOKS + 1 for track in each) for each in groups]
    short = [track for each, count in zip(groups, looks) if count <= MOST_LOOKS for track in each]
    hosts = [
        each
        for each, count in zip(groups, looks)
        if count > MOST_LOOKS and not each[0].views[0].quality.unsuitable
    ]
    claims = list(_claims(short, hosts))
    views = {host: best_and_varied(v for t in hosts[host] for v in t.views) for _, host in claims}
    scores = likeness.of_pairs([(track.views, views[host]) for track, host in claims])
    line, taken = likeness.line(1, CHANCE_IN_STRIDE), dict[int, list[Track]]()
    for track, same in groupby(zip(claims, scores), lambda each: each[0][0]):
        rivals = {host: mean_score(score) for (_, host), score in same}
        host = max(rivals, key=rivals.__getitem__)
        # One that is too poor to score goes by its place alone, if no one else could be there.
        agrees = len(rivals) == 1 if track.views[0].quality.unsuitable else rivals[host] > line
        # Two heads that overlap resemble neither, and whichever is chosen was there at that time.
        agrees |= all(view.overlapped for view in track.views)
        if agrees and not any(share_a_picture(track, each) for each in taken.get(host, ())):
            taken.setdefault(host, []).append(track)
    moved = {track for each in taken.values() for track in each}
    gained = {hosts[host][0]: tracks for host, tracks in taken.items()}
    kept = ([t for t in each if t not in moved] + gained.get(each[0], []) for each in groups)
    return list(filter(None, kept))


def _claims(short: list[Track], hosts: list[list[Track]]) -> Iterator[tuple[Track, int]]:
    """Each short track with the place of each host whose path it lies on."""
    seen: dict[int, list[Floats]] = {track.source: [] for track in short}
    for host, tracks in enumerate(hosts):
        for track in (each for each in tracks if each.source in seen):
            seen[track.source].append(np.column_stack([_path(track), [host] * len(track.times)]))
    tables = {source: np.concatenate(rows) for source, rows in seen.items() if rows}
    tables = {source: rows[np.argsort(rows[:, 0])] for source, rows in tables.items()}
    for track in (each for each in short if each.source in tables):
        table, own = tables[track.source], _path(track)
        around = own[-1, 0] - LONGEST_GAP, own[0, 0] + LONGEST_GAP
        near = table[slice(*np.searchsorted(table[:, 0], around))]
        for host in np.unique(near[:, 4]).astype(int).tolist():
            if _lies_on(own, near[near[:, 4] == host]):
                yield track, host


def _path(track: Track) -> Floats:
    """(n, 4): the time, the centre's x and y, and the height."""
    boxes = track.boxes
    return np.column_stack([track.times, boxes[:, :2] + boxes[:, 2:] / 2, boxes[:, 3]])


def _lies_on(own: Floats, path: Floats) -> bool:
    times = path[:, 0]
    if not times[0] < own[0, 0] <= own[-1, 0] < times[-1] or np.isin(own[:, 0], times).any():
        return False
    x, y, height = (np.interp(own[:, 0], times, column) for column in path.T[1:4])
    off, growth = np.hypot(own[:, 1] - x, own[:, 2] - y) / height, own[:, 3] / height
    return bool(off.max() < _ON_PATH and np.abs(np.log(growth)).max() < np.log(1.5))
