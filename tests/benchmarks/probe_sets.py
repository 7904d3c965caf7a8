"""Several stills searched together: who is found, false alarms, and who is left out.

PYTHONPATH=resources/recipes python tests/benchmarks/probe_sets.py DATA TABLE.csv MODELS CACHE
Each cell is as installed / with SFace. The LFW people are those who are not in View 1.
"""

import numpy as np

from canthus.matchers.probe_set import SOMEONE_ELSE, ProbeSet
from canthus.matchers.verdict import judge_scores
from fit_sets import sets_of
from fitting import CONDITIONS, FittingData
from open_set import frmdb, joined, row
from simulated_searches import RATE

DRAWS = 20  # galleries for each stranger's search
SIZE = 1000  # people in each


def measure(matcher, people, references):
    """Rank-1 and found among everyone; then false alarms of the set, and of its faces singly."""
    random, owners = np.random.default_rng(0), np.unique(references.labels, return_inverse=True)[1]

    def judged(probe, scores):
        return judge_scores(probe, scores, references.templates, owners, RATE)

    def alarms(probe, own, draws):
        scores = probe.scores(references.templates)
        for _ in range(draws):
            held = ~own & (random.random(len(own)) < SIZE / len(own))
            yield judged(probe, np.where(held, scores, -np.inf))[1].above.any()

    first, found, together, singly = [], [], [], []
    for label, samples in people.items():
        probe, own = ProbeSet.of(matcher, samples), references.labels == label
        rows, verdict = judged(probe, probe.scores(references.templates))
        first.append(own[rows[0]])
        found.append(own[rows[0]] and verdict.above[0])
        together += alarms(probe, own, DRAWS)
        for sample in samples:
            singly += alarms(ProbeSet.of(matcher, [sample]), own, DRAWS // 4)
    return [np.mean(each) for each in (first, found, together, singly)]


def left_out(matcher, people):
    """The share of true faces that are left out, and of other people's that are added to a set."""
    sets = list(people.values())
    own = [list(ProbeSet.of(matcher, each).left_out.values()).count(SOMEONE_ELSE) for each in sets]
    caught = [
        len(each) in ProbeSet.of(matcher, [*each, ProbeSet.of(matcher, other).lead]).left_out
        for each, other in zip(sets, [*sets[1:], sets[0]])
    ]
    return sum(own) / sum(map(len, sets)), np.mean(caught)


def main():
    data = FittingData(__doc__)
    matchers = [each for each in data.matchers() if each.family == "fused"]
    lfw, stills = data.faces(data.sets.reporting[0]), data.faces(frmdb(data, "cctv/*/*.jpg"))
    trials = {
        f"FRMDB CCTV, {name}": (stills, joined(data.faces(frmdb(data, pattern)), lfw))
        for name, pattern in (
            ("one mugshot", "mugshots/*/front.jpg"),
            ("every mugshot", "mugshots/*/*.jpg"),
        )
    }
    others = data.sets.several(in_view_1=False, people=300)[1]
    trials |= {f"LFW, {each}": (data.faces(others, each), lfw) for each in CONDITIONS}
    print("| Sets | Rank-1 | Found | False alarms | Of one face | Left out: own | Another's |")
    for name, (faces, references) in trials.items():
        people = sets_of(faces)
        figures = np.transpose([measure(each, people, references) for each in matchers])
        row(f"{name} ({len(people)})", *figures, *left_out(matchers[0], people))


if __name__ == "__main__":
    main()
