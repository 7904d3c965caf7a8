"""SFace added as if it were a laboratory's network and fitted, beside the shipped `fused` with it.

PYTHONPATH=resources/recipes python tests/benchmarks/fit_laboratory.py DATA TABLE.csv MODELS CACHE
View 1's people are dealt into three parts, and each is held out in turn. Only the pairs of
pairsDevTest give probes, since the shipped Spartans learnt from the others.
"""

import shutil
import tempfile
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from canthus.engine import Engine
from canthus.fitting.fitter import fit_matcher
from canthus.fitting.held_out import outcomes
from canthus.fitting.labelled_faces import LabelledFaces
from canthus.fitting.plan import FitPlan
from canthus.matchers.matcher_store import shipped_matcher
from canthus.models.catalogue import SFACE
from canthus.progress import finish
from fitting import CONDITIONS, FittingData
from photo_sets import DEV_TEST_PAIRS

MANIFEST = 'size = 128\nchannels = "RGB"\nmean = 0\nstd = 1\n'
PARTS, FEW = 3, 100


def view_1_people(data, kind):
    """SFace's templates are also filed under the laboratory's kind, since they are the same."""
    sface, people = data.engine.named_kinds["sface"], defaultdict(dict)
    photos, seconds, _ = data.sets.view_1
    for each, conditions in ((photos, ["clean"]), (seconds[-DEV_TEST_PAIRS:], CONDITIONS)):
        for condition in conditions:
            faces = data.faces(each, condition)
            samples = dict(zip(faces.paths, faces.samples))
            for path in each.paths:
                if sample := samples.get(path):
                    sample = replace(
                        sample, templates=sample.templates | {kind: sample.templates[sface]}
                    )
                people[path.parent.name].setdefault(path, {})[condition] = sample
    return [list(own.values()) for own in people.values()]


def main():
    data = FittingData(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(data.engine.models / SFACE.file, Path(folder, "lab.onnx"))
        Path(folder, "lab.toml").write_text(MANIFEST)
        engine = Engine(folder)
        people = view_1_people(data, engine.named_kinds["lab"])
    people = [people[n] for n in np.random.default_rng(0).permutation(len(people))]
    counts = defaultdict(lambda: np.zeros(4))
    for part in range(PARTS):
        held_out = LabelledFaces.of(people[part::PARTS])
        others = [own for n, own in enumerate(people) if n % PARTS != part]
        everyone = LabelledFaces.of([*held_out.people, *others])
        matchers = {name: shipped_matcher(name) for name in ("fused:deep", "fused:sface")}
        for tuning in (others, [own for own in others if own[1:]][:FEW]):
            plan, faces = FitPlan(folder, "Lab", "LFW"), LabelledFaces.of(tuning)
            small = LabelledFaces(held_out.people[:20])  # its figures are not the ones reported
            fitted = finish(fit_matcher(engine, plan, faces, small, {}))
            matchers["fitted on " + ("the rest" if tuning is others else str(FEW))] = fitted.matcher
        for name, matcher in matchers.items():
            for condition in CONDITIONS:
                found = finish(outcomes(matcher, held_out, everyone.templates, condition))
                for place, share in ((0, found.found), (2, found.false_alarms)):
                    counts[name, condition][place : place + 2] += share.events, share.searches
    print(f"Found / false alarms, among {len(everyone.people):,} people:", *CONDITIONS)
    for name in matchers:
        cells = (100 * counts[name, each][::2] / counts[name, each][1::2] for each in CONDITIONS)
        print(
            f"| {name} |", " | ".join(f"{found:.1f} / {wrong:.1f}" for found, wrong in cells), "|"
        )


if __name__ == "__main__":
    main()
