"""A case's figures computed again: from its templates, and where the models allow, its photos."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import groupby
from typing import cast

import numpy as np

from canthus.casework.case import Case
from canthus.casework.records import (
    Assessment,
    Comparison,
    Digest,
    Exhibit,
    Measure,
    ProbeFace,
    Ranking,
    Search,
)
from canthus.casework.scoring import kept_matcher
from canthus.casework.versions import versions
from canthus.correlation.pairs import planes_against
from canthus.correlation.plane import Plane
from canthus.engine import Engine
from canthus.face.quality import Condition
from canthus.matchers.families import FAMILIES
from canthus.matchers.matcher import Matcher
from canthus.matchers.pairs import score_pairs
from canthus.matchers.probe_set import ProbeSet
from canthus.matchers.sample import Sample, stack
from canthus.matchers.traits import is_traits
from canthus.ratios.curve import Curve

FROM_TEMPLATES = 0.001
PSR_TOLERANCE = 1.0


class Recomputation:
    def __init__(self, engine: Engine, case: Case) -> None:
        self.problems: list[str] = []
        self._skipped: defaultdict[str, list[Search | Comparison]] = defaultdict(list)  # by why
        self._engine, self._case = engine, case
        self._errors: dict[str, list[float]] = {"kept templates": [], "photos": []}
        self._tolerances: dict[str, set[float]] = {source: set() for source in self._errors}
        self._photo = lru_cache(maxsize=2)(case.photo)

    @property
    def unchecked(self) -> tuple[str, ...]:
        return tuple(f"{_names(records)}: {why}" for why, records in self._skipped.items())

    @property
    def summary(self) -> str:
        sentences = [
            f"Scores computed again from the {source}: {len(errors):,}, the furthest off by"
            f" {max(errors):.4f} (tolerance {' or '.join(map(str, sorted(tolerances)))})."
            for (source, errors), tolerances in zip(self._errors.items(), self._tolerances.values())
            if errors
        ]
        return " ".join(sentences) or "It holds no score."

    def search(self, search: Search) -> None:
        ranking, name = search.ranking, f"Search {search.number}"
        if not (ranking and search.probe and search.marking and search.quality):
            return
        matcher, probes = kept_matcher(self._case, ranking.scoring), self._case.contents.probes
        only = ProbeFace(search.probe, search.marking, search.quality, ranking.templates, 1)
        faces = search.faces or (only,)
        rows = [(f"{name}, rank {c.rank}", c.exhibit, c.measure) for c in ranking.candidates]
        for source in self._sources(search, matcher):
            probe = self._probe(source, matcher, faces)
            for where, exhibit, measure in rows:
                held = self._sample(source, exhibit, measure.templates, search.quality)
                again = float(probe.scores(stack([held], matcher.kinds))[0])
                self._score(where, source, matcher, measure.score, again)
        self._planes(search, Exhibit(probes[search.probe].picture, search.marking.face), rows)
        self._threshold(name, search, ranking, probe)

    def comparison(self, comparison: Comparison) -> None:
        name, measure = f"Comparison {comparison.number}", comparison.measure
        matcher = kept_matcher(self._case, comparison.scoring)
        exhibits = comparison.questioned, comparison.known
        kept = comparison.templates, measure.templates
        for source in self._sources(comparison, matcher):
            one, other = (
                self._sample(source, *side) for side in zip(exhibits, kept, comparison.qualities)
            )
            if sum(each.weight > 0 for each in comparison.faces) > 1:
                probe = self._probe(source, matcher, comparison.faces)
                again = float(probe.scores(stack([other], matcher.kinds))[0])
            else:
                again = float(score_pairs(matcher, [one], [other])[0])
            self._score(name, source, matcher, measure.score, again)
        if ratio := comparison.ratio:
            (log10_lr,) = Curve(*ratio.curve)(np.array([measure.score])).tolist()
            what = f"{name}: the log10 likelihood ratio"
            self._expect(what, ratio.log10_lr, log10_lr, FROM_TEMPLATES, "kept calibration")
        self._planes(comparison, exhibits[0], [(name, exhibits[1], measure)])

    def _sources(self, record: Search | Comparison, matcher: Matcher) -> list[str]:
        held = record.ranking.templates if isinstance(record, Search) and record.ranking else {}
        needed = dict.fromkeys([*matcher.kinds, *filter(is_traits, held)])
        if absent := [kind for kind in needed if not self._engine.makes(kind)]:
            self._skipped[
                f"this installation lacks {', '.join(absent)}, so the scores were computed from the"
                " kept templates only, and not from the photos."
            ].append(record)
            return ["kept templates"]
        return list(self._errors)

    def _probe(self, source: str, matcher: Matcher, faces: Sequence[ProbeFace]) -> ProbeSet:
        samples = []
        for each in faces:
            exhibit = Exhibit(self._case.contents.probes[each.probe].picture, each.marking.face)
            samples.append(self._sample(source, exhibit, each.templates, each.quality))
        weights = np.array([each.weight for each in faces], np.float32)
        return ProbeSet(matcher, tuple(samples), weights)

    def _sample(
        self, source: str, exhibit: Exhibit, kept: Mapping[str, Digest], quality: Assessment
    ) -> Sample:
        condition = cast(Condition, quality.condition)
        if source == "photos" and exhibit.face:
            pixels = self._photo(exhibit.picture).pixels
            return Sample(self._engine.templates(pixels, exhibit.face, kept), condition)
        return Sample(self._case.arrays(kept), condition)

    def _score(self, where: str, source: str, matcher: Matcher, kept: float, again: float) -> None:
        tolerance = FAMILIES[matcher.family].tolerance if source == "photos" else FROM_TEMPLATES
        self._errors[source].append(abs(again - kept))
        self._tolerances[source].add(tolerance)
        self._expect(f"{where}: the score", kept, again, tolerance, source)

    def _planes(
        self,
        record: Search | Comparison,
        probe: Exhibit,
        rows: Sequence[tuple[str, Exhibit, Measure]],
    ) -> None:
        for where, _, measure in rows:
            again = Plane(self._case.array(measure.plane)).psr
            self._expect(f"{where}: the PSR", measure.psr, again, FROM_TEMPLATES, "kept plane")
        if probe.face and self._has(record, "correlation", "the planes were"):
            plane_of = planes_against(self._photo(probe.picture).pixels, probe.face)
            for where, exhibit, measure in rows:
                assert exhibit.face
                again = plane_of(self._photo(exhibit.picture).pixels, exhibit.face).psr
                self._expect(f"{where}: the PSR", measure.psr, again, PSR_TOLERANCE, "photos")

    def _threshold(self, name: str, search: Search, ranking: Ranking, probe: ProbeSet) -> None:
        line = ranking.threshold
        for listed in ranking.candidates:
            passes = line is not None and listed.measure.score > line and not listed.withheld
            if listed.above_threshold != passes:
                self.problems.append(
                    f"{name}, rank {listed.rank}: it is on the wrong side of the threshold."
                )
        if line is None:
            return
        if not (measured := probe.strangers()):
            why = "the threshold rests on measurements that the case does not keep."
            self._skipped[why].append(search)
            return
        size = ranking.people - ranking.aliases, ranking.photos - ranking.aliases
        rate = search.settings.false_alarm_rate
        again = float(measured.threshold(np.array(ranking.best), *size, rate))
        self._expect(f"{name}: the threshold", line, again, FROM_TEMPLATES, "kept scores")

    def _has(self, record: Search | Comparison, model: str, what: str) -> bool:
        used, here = record.versions[model], versions(self._engine)[model]
        if used != here:
            why = f"{what} made with {used} and not computed again: this installation has {here}."
            self._skipped[why].append(record)
        return used == here

    def _expect(self, what: str, kept: float, again: float, tolerance: float, source: str) -> None:
        if not abs(again - kept) <= tolerance:
            self.problems.append(f"{what} is {kept:.4f}, but {again:.4f} from the {source}.")


def _names(records: Sequence[Search | Comparison]) -> str:
    """As "Searches 1 to 40, 42 and comparison 1"."""
    names = []
    for kind, plural in ((Search, "searches"), (Comparison, "comparisons")):
        numbers = [record.number for record in records if isinstance(record, kind)]
        runs = []
        for _, run in groupby(enumerate(numbers), lambda placed: placed[1] - placed[0]):
            texts = [str(number) for _, number in run]
            runs += [f"{texts[0]} to {texts[-1]}"] if len(texts) > 2 else texts
        if runs:
            names.append(f"{plural if numbers[1:] else kind.__name__} {', '.join(runs)}")
    return " and ".join(names).capitalize()
