"""How triage follows and groups the people of clips whose truth is known.

python triage_footage.py [--gallery FILE] CLIP...

Each clip has a JSON file beside it, from triage_clips.py or from the shared footage.py. In the
gallery, a person's label is that of their folder.
"""

import argparse
import json
from collections import Counter
from contextlib import nullcontext
from pathlib import Path

import numpy as np

from canthus.engine import Engine
from canthus.gallery.gallery import Gallery
from canthus.progress import finish
from canthus.workflows.triage import triage
from triage_clips import Visit


def visit_at(visits, time, x, y):
    """The one nearest to that place, unless another is nearly as near."""
    places = ((visit.at(time + 1e-3) or visit.at(time - 1e-3), n) for n, visit in enumerate(visits))
    near = sorted(
        (np.hypot(at[1] - x, np.nan_to_num(at[2] - y)) / at[3], n) for at, n in places if at
    )
    if not near or near[0][0] > 12:
        return -1  # no one is there
    return None if near[1:] and near[1][0] < near[0][0] + 1.5 else near[0][1]


def score(found, visits):
    seen, groups, mixed, false, poor = set(), Counter(), 0, 0, 0
    leads = set()
    for person in found.people:
        boxes = [(t, *box) for track in person.tracks for t, box in zip(track.times, track.boxes)]
        shown = [visit_at(visits, t, x + w / 2, y + h / 2) for t, x, y, w, h in boxes]
        names = Counter(visits[n].person for n in shown if n not in (None, -1))
        seen.update(shown)
        false += set(shown) == {-1}
        poor += bool(person.poor)
        mixed += len(names) > 1
        if person.lead:
            leads.add((person.lead.subject, person.lead.subject in names))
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
        "found": sum(right for _, right in leads),
        "wrong leads": sum(not right for _, right in leads),
    }


def truth_of(clip):
    visits = json.loads(clip.with_suffix(".json").read_text())
    return [Visit(v["person"], v.get("path") or crossing(v, n)) for n, v in enumerate(visits)]


def crossing(visit, number):
    """The path that footage.py gives a visit. Its row is not stated."""
    first, last = (1438, 496) if number % 2 else (438, 1496)
    return [(visit["start"], first, np.nan, 14), (visit["end"], last, np.nan, 32)]


if __name__ == "__main__":
    parser, engine = argparse.ArgumentParser(), Engine()
    parser.add_argument("--gallery")
    parser.add_argument("clips", type=Path, nargs="+")
    given = parser.parse_args()
    with Gallery.open(given.gallery) if given.gallery else nullcontext() as gallery:
        for clip in given.clips:
            found = finish(triage(engine, [clip], gallery, interim=False))
            print(clip.name, score(found, truth_of(clip)), flush=True)
