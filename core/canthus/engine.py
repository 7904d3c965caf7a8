"""The face finder, the describers and the matchers, as one machine's models allow."""

import threading
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property, lru_cache
from os import PathLike
from pathlib import Path
from typing import Self

from canthus.arrays import Floats, Pixels
from canthus.errors import InputError
from canthus.face import descriptor, detail
from canthus.face.face import Face
from canthus.face.finder import Finder
from canthus.matchers import traits
from canthus.matchers.deep import OWN, DeepDescriber, OwnDescriber
from canthus.matchers.describer import Describer, describer_of
from canthus.matchers.families import DEFAULT, PAPER_DESCRIBER, family
from canthus.matchers.matcher import Matcher
from canthus.matchers.matcher_store import (
    adopt_matcher,
    adopted_matchers,
    choose,
    lacking,
    shipped_matchers,
    unfitted_matcher,
)
from canthus.matchers.pls import Votes
from canthus.matchers.sample import Sample, Templates
from canthus.matchers.scorers import Pls
from canthus.models.catalogue import SFACE, installed, models_folder
from canthus.models.descriptor import try_out
from canthus.ratios.copies import fingerprint
from canthus.runtime.threads import Threads

# Engines share their finder, since its networks take a third of a second to load.
_finder = lru_cache(maxsize=4)(Finder)
_READER = Threads(1, "models")
_READING = threading.Lock()  # so that whoever needs a model waits for it, and does not read it too


class Engine:
    """Any thread may use it. The shipped networks load on first use.

    Args:
        models: the folder of optional models; by default the user's own.
        threads: for each network; 0 for every core.
    """

    def __init__(self, models: str | PathLike[str] | None = None, threads: int = 0) -> None:
        self.models = Path(models) if models else models_folder()
        self._threads = threads
        self._side_by_side = map if threads == 1 else Threads().map
        held = installed(self.models)
        self._second_detector = held.detector
        self.problems = list(held.problems.values())  # why an optional model is not used
        descriptor.use_threads(threads)
        self._networks: dict[str, DeepDescriber] = {OWN.name: OwnDescriber()}
        for spec in held.descriptors:
            describer = DeepDescriber(spec, threads)
            try:
                if spec.name != SFACE.name:  # whose hash shows that it will run
                    try_out(spec, describer.network)
                self._networks[spec.name] = describer
            except InputError as error:
                self.problems.append(f"The {spec.name} model is not used. {error}")
        adopted, unreadable = adopted_matchers(self.models)
        self.problems += unreadable
        self.adopted = [matcher for matcher in adopted.values() if self._can_run(matcher)]

    def start_loading(self) -> Self:
        """Has other threads load what a face needs, while the caller goes on, as with its imports.

        What cannot be loaded raises its error on first use, as it would without this.
        """
        _ = self.finder, descriptor.network(), detail.network()
        _ = [each.network for name, each in self._networks.items() if name != OWN.name]
        import canthus.matchers.spartans.describer  # noqa: F401 (only one thread should import)

        _READER.submit(lambda: (self.describers, self.matchers))
        return self

    @cached_property
    def finder(self) -> Finder:
        return _finder(self._second_detector, self._threads)

    @cached_property
    def _installed_describers(self) -> dict[str, Describer]:
        from canthus.matchers.spartans.describer import Spartans

        with _READING:
            spartans = Spartans.shipped()
        return {**self._networks, "spartans": spartans, traits.NAME: traits.TraitsDescriber()}

    @cached_property
    def describers(self) -> dict[str, Describer]:
        """Those whose templates every enrolled photo gets."""
        trained = {name: one for each in self.adopted for name, one in each.describers.items()}
        return self._installed_describers | trained

    def describer(self, name: str) -> Describer | None:
        """One of `describers`, or one whose templates are made on demand."""
        if name != PAPER_DESCRIBER:
            return self.describers.get(name)
        from canthus.matchers.spartans.describer import Spartans

        return Spartans.paper()

    def makes(self, kind: str) -> bool:
        describer = self.describer(describer_of(kind))
        return describer is not None and describer.kind == kind

    def kinds_for(self, *matchers: str) -> dict[str, str]:
        """By describer: the kinds that enrolment makes, and any more that these matchers need."""
        names = (*self.describers, *(family(name).on_demand for name in matchers))
        return {name: each.kind for name in names if (each := self.describer(name))}

    @property
    def named_kinds(self) -> dict[str, str]:
        return self.kinds_for()

    @property
    def kinds(self) -> tuple[str, ...]:
        return tuple(self.named_kinds.values())

    @property
    def laboratory_networks(self) -> list[str]:
        return [name for name in self._networks if name not in (OWN.name, SFACE.name)]

    @cached_property
    def matchers(self) -> tuple[Matcher, ...]:
        """In the order in which they are chosen: a laboratory's own before those that ship."""
        added = (unfitted_matcher(name, self.named_kinds) for name in self.laboratory_networks)
        with _READING:
            shipped = shipped_matchers()
        return (*self.adopted, *list(added)[::-1], *shipped)

    def matcher(self, name: str = DEFAULT, kinds: Mapping[str, str] | None = None) -> Matcher:
        """The strongest of that family. `kinds` limits it to templates that a gallery holds."""
        return choose(name, self.matchers, self.kinds_for(name) if kinds is None else kinds)

    def votes(self, probe: Sample, reference: Templates) -> Votes | None:
        """Those of the strongest PLS ensemble that the reference has a template for."""
        ensembles = (each.scorer for each in self.matchers if isinstance(each.scorer, Pls))
        pls = next((each for each in ensembles if each.kinds[0] in reference), None)
        return pls.votes(probe, reference) if pls else None

    def sample(self, pixels: Pixels, face: Face, *matchers: str) -> Sample:
        """All that the matchers need to know of a face. Name any that makes templates on demand."""
        kinds = self.kinds_for(*matchers)
        own, judged = kinds[OWN.name], kinds[traits.NAME]
        # The project's descriptor and the traits share one pass, and the rest are made meanwhile.
        others = self._start_templates(pixels, face, {*kinds.values()} - {own, judged})
        quality, template = traits.quality_and_traits(pixels, face)
        templates = {own: self._networks[OWN.name].describe(pixels, face), judged: template}
        copy_check = fingerprint(pixels, face)
        return Sample(templates | dict(others), quality.condition, quality, copy_check)

    def templates(
        self, pixels: Pixels, face: Face, kinds: Collection[str] | None = None
    ) -> dict[str, Floats]:
        """By kind: those that enrolment makes, or those asked for that this engine can make."""
        asked = self.kinds if kinds is None else filter(self.makes, kinds)
        return dict(self._start_templates(pixels, face, asked))

    def _start_templates(
        self, pixels: Pixels, face: Face, kinds: Iterable[str]
    ) -> Iterator[tuple[str, Floats]]:
        wanted = {k: each for k in sorted(kinds) if (each := self.describer(describer_of(k)))}
        made = self._side_by_side(lambda each: each.describe(pixels, face), wanted.values())
        return zip(wanted, made)

    def adopt(self, matcher: Matcher) -> Matcher:
        """Engines that are made from now on use it for its family. This one stays as it is."""
        if absent := self._lacks(matcher):
            raise InputError(
                f"{matcher.title} was fitted with a version of {', '.join(absent)} that this"
                " computer lacks. Install that model first, or fit it again."
            )
        return adopt_matcher(self.models, matcher)

    def _lacks(self, matcher: Matcher) -> list[str]:
        describers = self._installed_describers | dict(matcher.describers)
        return lacking(matcher, {name: each.kind for name, each in describers.items()})

    def _can_run(self, matcher: Matcher) -> bool:
        if absent := self._lacks(matcher):
            self.problems.append(
                f"The adopted matcher {matcher.name} is not used, since it was fitted with another"
                f" version of {', '.join(absent)}. Fit it again, or withdraw it."
            )
        return not absent
