"""Measure the PSRs that a PSR is read against: of one person, of random people, of best strangers.

python measure_psr.py DATA

DATA holds the folders lfw and london.
"""

import json
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from canthus.arrays import Floats
from canthus.correlation.distributions import FILE, Pair, pair_condition
from canthus.correlation.filters import correlate
from canthus.correlation.map_correlator import MapCorrelator
from canthus.correlation.pairs import DEFAULTS
from canthus.engine import Engine
from canthus.evaluation.conditions import DEGRADATIONS
from canthus.evaluation.metrics import auc
from canthus.evaluation.pair_list import read_pair_list
from canthus.face.choice import choose_face
from canthus.face.quality import assess
from canthus.media.photo import read_photo

BINS = 40
ENROLLED = 2000
DRAWN = 4  # random strangers for each probe
POOREST = 0.01  # the share of measured faces under the certainty that a pair must have
SOURCES = {
    "clean": "LFW View 1",
    "masked": "LFW View 1 with masked probes",
    "eyes": "LFW View 1 with eyes-only probes",
    "small": "LFW View 1 with small probes",
    "turned": "London studio portraits, with three-quarter probes of the same sitting",
    "profile": "London studio portraits, with profiles of the same sitting as probes",
    "studio": "London studio portraits, smiling against neutral at the same sitting",
}
CORRELATOR = MapCorrelator(DEFAULTS)

Trial = tuple[str, str, Pair, Pair]  # the condition that is meant, the person, reference, probe


@dataclass(frozen=True)
class Enrolled:
    people: list[str]
    vectors: Floats
    maps: list[Floats]


def central(engine: Engine, path: Path) -> Pair | None:
    pixels = read_photo(path).pixels
    face = choose_face(engine.finder.find(pixels), "centre", pixels)
    return (pixels, face) if face else None


def enrol(engine: Engine, data: Path) -> Enrolled:
    """London's people and then those of View 1, one photo each."""
    paths = sorted(data.glob("london/people/*/neutral_front.jpg"))
    for part in ("Test", "Train"):
        paths += read_pair_list(data / "lfw" / f"pairsDev{part}.txt").photos
    rows: dict[str, tuple[Floats, Floats]] = {}
    for path in paths:
        wanted = len(rows) < ENROLLED and path.parent.name not in rows
        if wanted and (photo := central(engine, path)):
            vector = engine.describers["deep"].describe(*photo)
            rows[path.parent.name] = vector, CORRELATOR.maps(*photo)
    vectors, maps = zip(*rows.values())
    return Enrolled(list(rows), np.array(vectors), list(maps))


def lfw_trials(engine: Engine, pair_list: Path) -> Iterator[Trial]:
    protocol = read_pair_list(pair_list)
    for first, second in protocol.pairs[protocol.same].tolist():
        reference, probe = (central(engine, protocol.photos[i]) for i in (first, second))
        if reference and probe:
            person = protocol.photos[first].parent.name
            yield "clean", person, reference, probe
            for name, degrade in DEGRADATIONS.items():
                pixels = degrade(*probe, np.random.default_rng(second))
                if face := choose_face(engine.finder.find(pixels), "centre", pixels):
                    yield name, person, reference, (pixels, face)


def london_trials(engine: Engine, people: Path) -> Iterator[Trial]:
    patterns = {"studio": "smiling_front", "turned": "*_3quarter", "profile": "*_profile"}
    for folder in sorted(people.iterdir()):
        reference = central(engine, folder / "neutral_front.jpg")
        for name, pattern in patterns.items():
            for path in sorted(folder.glob(f"{pattern}.jpg")):
                if reference and (probe := central(engine, path)):
                    yield name, folder.name, reference, probe


def search(engine: Engine, enrolled: Enrolled, trial: Trial, drawn: list[int]) -> list[float]:
    """Both faces' certainties, then the PSRs of the person, the best stranger and those drawn."""
    _, person, reference, probe = trial
    cosines = enrolled.vectors @ engine.describers["deep"].describe(*probe)
    best = int(np.where(np.array(enrolled.people) == person, -1, cosines).argmax())
    spectrum = CORRELATOR.probe(*probe)
    maps = CORRELATOR.maps(*reference), *(enrolled.maps[row] for row in (best, *drawn))
    psrs = [correlate(CORRELATOR.design(each), spectrum).psr for each in maps]
    return [assess(*reference).certainty, assess(*probe).certainty, *psrs]


def summary(name: str, searches: Floats, among: int) -> dict[str, Any]:
    same, best, random = searches[:, 2], searches[:, 3], searches[:, 4:].ravel()
    edges = np.linspace(0, 10 * np.ceil(np.quantile(same, 0.9) / 10), BINS + 1)
    figures = np.median(same), *np.quantile(random, (0.5, 0.99)), *np.quantile(best, (0.5, 0.95))
    print(f"| {name} | {len(same)} | {auc(same, random):.3f} |", *(f"{x:.1f} |" for x in figures))
    counts = {
        kind: np.histogram(psrs.clip(0, edges[-1]), edges)[0].tolist()
        for kind, psrs in (("same", same), ("random", random), ("best", best))
    }
    least = np.quantile(searches[:, :2], POOREST, axis=0).round(2).tolist()
    return {
        "source": SOURCES[name],
        "among": among,
        "least_certainties": least,
        "edges": edges.tolist(),
        **counts,
    }


def refit(data: Path) -> None:
    """Write the histograms. FairFace is not read, since its people need not be strangers."""
    engine, random = Engine(threads=1), np.random.default_rng(0)
    enrolled = enrol(engine, data)
    searches: dict[str, list[list[float]]] = defaultdict(list)
    in_london = np.array([(data / "london/people" / name).exists() for name in enrolled.people])
    for trials, alike in (
        (london_trials(engine, data / "london/people"), in_london),
        (lfw_trials(engine, data / "lfw/pairsDevTest.txt"), ~in_london),
    ):
        for trial in trials:
            name, person, reference, probe = trial
            if pair_condition(assess(*reference), assess(*probe)) == name:
                strangers = np.flatnonzero(alike & (np.array(enrolled.people) != person))
                drawn = random.choice(strangers, DRAWN, replace=False).tolist()
                searches[name].append(search(engine, enrolled, trial, drawn))
    print("| Condition | Searches | AUC | Same: median | Random: median, 99% | Best: median, 95% |")
    among = len(enrolled.people)
    shipped = {name: summary(name, np.array(searches[name]), among) for name in SOURCES}
    FILE.write_text(json.dumps(shipped) + "\n")


if __name__ == "__main__":
    refit(Path(sys.argv[1]))
