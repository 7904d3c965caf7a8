"""Checking an installation: the demo is enrolled and searched, and the answers are known."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from canthus.engine import Engine
from canthus.errors import CanthusError
from canthus.gallery.check import check
from canthus.gallery.gallery import Gallery
from canthus.media.entries import list_entries
from canthus.media.photo import read_photo
from canthus.models.catalogue import SFACE
from canthus.progress import Progress, Workflow, finish
from canthus.workflows.compare import compare
from canthus.workflows.demo import PEOPLE, demo_probes
from canthus.workflows.enrol import enrol
from canthus.workflows.locate import Located, Refusal, locate
from canthus.workflows.search import SearchSettings, search
from canthus_resources import FOLDER

ANSWERS = FOLDER / "self_test.json"

# Processors round the networks' sums differently, which moves the landmarks and all that follows.
# These are about twice the gap between processors with and without bfloat16, or more.
PIXELS = 1.5
SCORES = {"fused": 0.6, "deep": 0.05, "spartans": 0.05, "pls": 0.07}
PSR = 5.0
LOG10_LR = 0.3


@dataclass(frozen=True)
class Measurement:
    name: str
    values: list[Any]
    tolerance: float | None = None  # None for words, which must be the same


@dataclass(frozen=True)
class Check:
    name: str
    ok: bool
    difference: float | None = None  # the largest
    tolerance: float | None = None
    message: str = ""


def self_test(installed: Engine, folder: Path) -> Workflow[list[Check]]:
    """Writes only in `folder`, which must be empty. `installed` supplies the optional models."""
    known, checks = json.loads(ANSWERS.read_bytes()), []
    for measured in measure(installed, folder):
        yield Progress(f"Checking {measured.name}")
        checks.append(judge(measured, known[measured.name]))
        if not checks[0].ok:  # a damaged model would only fail less clearly
            break
    return checks


def judge(measured: Measurement, known: list[Any]) -> Check:
    name, values, tolerance = measured.name, measured.values, measured.tolerance
    if tolerance is None:
        faults = [f"Unexpected: {value}" for value in values if value not in known]
        faults += [f"Missing: {value}" for value in known if value not in values]
        return Check(name, not faults, message="; ".join(faults))
    numbers = np.array(values, float)  # None becomes NaN
    if len(values) != len(known) or not np.isfinite(numbers).all():
        return Check(name, False, None, tolerance, f"Expected {len(known)} finite numbers.")
    difference = float(np.abs(numbers - known).max())
    return Check(name, difference <= tolerance, difference, tolerance)


def measure(installed: Engine, folder: Path) -> Iterator[Measurement]:
    yield Measurement("shipped files", list(_digests()))
    engine = Engine(folder / "no models")
    group = engine.finder.find(read_photo(demo_probes()["group"].path).pixels)
    eyes = sorted(face.eyes.ravel().tolist() for face in group)
    yield Measurement("group: eyes", np.ravel(eyes).tolist(), PIXELS)
    with Gallery.create(folder / "gallery.h5") as gallery:
        counts = finish(enrol(engine, gallery, list_entries([PEOPLE])))
        outcome = [f"{count} {status}" for status, count in counts.items()]
        yield Measurement("enrolment", outcome + finish(check(gallery)))
        for name in ("turned", "masked", "stranger"):
            yield from _searches(engine, gallery, name)
    yield from _comparisons(engine, installed)


def _digests() -> Iterator[str]:
    for file in sorted(FOLDER.rglob("*")):
        if file.suffix in (".onnx", ".npz", ".npy", ".json", ".jpg") and file != ANSWERS:
            digest = hashlib.sha256(file.read_bytes()).hexdigest()
            yield f"{file.relative_to(FOLDER).as_posix()} {digest[:16]}"


def _searches(engine: Engine, gallery: Gallery, name: str) -> Iterator[Measurement]:
    probe = _located(engine, demo_probes()[name].path)
    yield Measurement(f"{name}: landmarks", probe.face.points.ravel().tolist(), PIXELS)
    for matcher, tolerance in SCORES.items():
        settings = SearchSettings(matcher, top=gallery.summary().subjects)
        result = finish(search(engine, gallery, *probe.pair, settings))
        people = sorted(result.candidates, key=lambda candidate: candidate.subject)
        scores = [result.threshold, *(person.score for person in people)]
        yield Measurement(f"{name}: {matcher} scores", scores, tolerance)
        if matcher == SearchSettings().matcher:
            yield Measurement(f"{name}: leads", [p.subject for p in people if p.above_threshold])


def _comparisons(engine: Engine, installed: Engine) -> Iterator[Measurement]:
    probes = demo_probes()
    probe = _located(engine, probes["masked"].path).pair
    people = (*probes["masked"].subjects, *probes["turned"].subjects)  # the same, and another
    references = [_located(engine, PEOPLE / person / "neutral.jpg").pair for person in people]
    found = [finish(compare(engine, probe, reference)) for reference in references]
    yield Measurement("pairs: PSR", [each.psr for each in found], PSR)
    ratios = [each.ratio and each.ratio.log10_lr for each in found]
    yield Measurement("pairs: log10 LR", ratios, LOG10_LR)
    yield Measurement("optional models", installed.problems)
    if sface := installed.describers.get(SFACE.name):
        template = sface.describe(*probe)
        scores = [float(template @ sface.describe(*reference)) for reference in references]
        yield Measurement("pairs: SFace scores", scores, SCORES["deep"])


def _located(engine: Engine, path: Path) -> Located:
    found = locate(engine, path)
    if isinstance(found, Refusal):
        raise CanthusError(f"The self-test failed. {found.message}")
    return found
