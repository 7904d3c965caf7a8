"""How triage follows and groups the people of clips whose truth is known.

python triage_footage.py CLIP...   each with the JSON file that triage_clips.py writes
"""

import json
import sys
from collections import Counter
from pathlib import Path

import numpy as np

from canthus.engine import Engine
from canthus.progress import finish
from canthus.workflows.triage import triage
from triage_clips import Visit


def visit_at(visits, time, x, y):
    """The one nearest to that place, unless another is nearly as near."""
    places = ((visit.at(time + 1e-3) or visit.at(time - 1e-3), n) for n, visit in enumerate(visits))
    near = sorted((np.hypot(at[1] - x, at[2] - y) / at[3], n) for at, n in places if at)
    if not near or near[0][0] > 12:
        return -1  # no one is there
    return None if near[1:] and near[1][0] < near[0][0] + 1.5 else near[0][1]


def score(found, visits):
    seen, groups, mixed, false, poor = set(), Counter(), 0, 0, 0
    for person in found.people:
        boxes = [(t, *box) for track in person.tracks for t, box in zip(track.times, track.boxes)]
        shown = [visit_at(visits, t, x + w / 2, y + h / 2) for t, x, y, w, h in boxes]
        names = Counter(visits[n].person for n in shown if n not in (None, -1))
        seen.update(shown)
        false += set(shown) == {-1}
        poor += bool(person.poor)
        mixed += len(names) > 1
        if not person.poor:
            groups[names.most_common(1)[0][0] if names else None] += 1
    people = {visit.person for visit in visits}
    return {
        "people": len(people),
        "groups": groups.total(),
        "in one group": sum(groups[name] == 1 for name in people),
        "mixed": mixed,
        "too poor": poor,
        "no face": false,
        "visits": len(visits),
        "missed": len(set(range(len(visits))) - seen),
    }


def truth_of(clip):
    return [
        Visit(v["person"], v["path"]) for v in json.loads(clip.with_suffix(".json").read_text())
    ]


if __name__ == "__main__":
    engine = Engine()
    for clip in map(Path, sys.argv[1:]):
        print(clip.name, score(finish(triage(engine, [clip], interim=False)), truth_of(clip)))
