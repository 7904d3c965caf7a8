"""Measure the same-person and different-person PSRs that the inspector shows a PSR against.

python measure_psr.py LONDON/people LFW/pairsDevTrain.txt LFW/pairsDevTest.txt
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from canthus.correlation.correlator import Correlator
from canthus.correlation.distributions import FILE
from canthus.correlation.filters import correlate
from canthus.engine import Engine
from canthus.evaluation.conditions import DEGRADATIONS
from canthus.evaluation.metrics import auc
from canthus.evaluation.pair_list import read_pair_list
from canthus.face.choice import choose_face
from canthus.workflows.correlate import DEFAULTS
from canthus.workflows.locate import Located, locate

BINS = 40
SOURCES = {
    "clean": "LFW View 1",
    "masked": "LFW View 1 with masked probes",
    "eyes": "LFW View 1 with eyes-only probes",
    "small": "LFW View 1 with small probes",
    "turned": "London studio portraits, with three-quarter probes of the same sitting",
    "studio": "London studio portraits, neutral against smiling at the same sitting",
}
LONDON_PROBES = {"turned": "smiling_*_3quarter.jpg", "studio": "smiling_front.jpg"}
CORRELATOR = Correlator(DEFAULTS)

Measured = Iterator[tuple[str, bool, float]]  # condition, same person, PSR


def on_lfw(engine: Engine, pair_list: Path, random: np.random.Generator) -> Measured:
    protocol = read_pair_list(pair_list)
    for pair, same in zip(protocol.pairs, protocol.same):
        reference, probe = (locate(engine, protocol.photos[i], "centre") for i in pair)
        if not (isinstance(reference, Located) and isinstance(probe, Located)):
            continue
        designed = CORRELATOR.filter(CORRELATOR.model(*reference.pair))
        yield "clean", same, correlate(designed, CORRELATOR.probe(*probe.pair)).psr
        for name, degrade in DEGRADATIONS.items():
            pixels = degrade(*probe.pair, random)
            if face := choose_face(engine.finder.find(pixels), "centre", pixels):
                yield name, same, correlate(designed, CORRELATOR.probe(pixels, face)).psr


def on_london(engine: Engine, people: Path) -> Measured:
    def found(pattern: str) -> Iterator[tuple[str, Located]]:
        for path in sorted(people.glob(f"*/{pattern}")):
            if isinstance(located := locate(engine, path, "largest"), Located):
                yield path.parent.name, located

    designs = {
        person: CORRELATOR.filter(CORRELATOR.model(*located.pair))
        for person, located in found("neutral_front.jpg")
    }
    for name, pattern in LONDON_PROBES.items():
        for person, located in found(pattern):
            probe = CORRELATOR.probe(*located.pair)
            for other, designed in designs.items():
                yield name, person == other, correlate(designed, probe).psr


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("london", type=Path)
    parser.add_argument("lists", type=Path, nargs="+")
    arguments = parser.parse_args()
    engine, random = Engine(threads=1), np.random.default_rng(0)
    sets = [on_lfw(engine, path, random) for path in arguments.lists]
    psrs = defaultdict(list)
    for measured in (on_london(engine, arguments.london), *sets):
        for name, same_person, psr in measured:
            psrs[name, bool(same_person)].append(psr)
    shipped = {}
    print("| Condition | AUC | Same: median | Different: median | Different: 99% |")
    for name, source in SOURCES.items():
        same, different = np.array(psrs[name, True]), np.array(psrs[name, False])
        edges = np.linspace(0, 10 * np.ceil(np.quantile(same, 0.97) / 10), BINS + 1)
        shipped[name] = {
            "source": f"{source}: {len(same):,} and {len(different):,} pairs",
            "edges": edges.tolist(),
            "same": np.histogram(same.clip(0, edges[-1]), edges)[0].tolist(),
            "different": np.histogram(different.clip(0, edges[-1]), edges)[0].tolist(),
        }
        figures = np.median(same), *np.quantile(different, (0.5, 0.99))
        print(f"| {name} | {auc(same, different):.3f} |", *(f"{x:.1f} |" for x in figures))
    FILE.write_text(json.dumps(shipped) + "\n")


if __name__ == "__main__":
    main()
