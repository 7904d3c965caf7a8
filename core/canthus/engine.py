"""The face finder and the describers, as one machine's models allow."""

from collections.abc import Collection
from functools import cached_property
from pathlib import Path

from canthus.arrays import Floats, Pixels
from canthus.errors import InputError
from canthus.face import descriptor
from canthus.face.face import Face
from canthus.face.finder import Finder
from canthus.matchers.deep import OWN, DeepDescriber, OwnDescriber
from canthus.matchers.describer import Describer
from canthus.models.catalogue import SFACE, installed, models_folder
from canthus.models.descriptor import try_out
from canthus.runtime.threads import Threads


class Engine:
    """Any thread may use it. The shipped networks load on first use.

    Args:
        models: the folder of optional models; by default the user's own.
        threads: for each network; 0 for every core.
    """

    def __init__(self, models: Path | None = None, threads: int = 0) -> None:
        self.models = models or models_folder()
        self._threads = threads
        self._side_by_side = map if threads == 1 else Threads().map
        held = installed(self.models)
        self._second_detector = held.detector
        self.problems = list(held.problems.values())  # why an optional model is not used
        descriptor.use_threads(threads)
        self._networks: dict[str, Describer] = {OWN.name: OwnDescriber()}
        for spec in held.descriptors:
            describer = DeepDescriber(spec, threads)
            try:
                if spec.name != SFACE.name:  # whose hash shows that it will run
                    try_out(spec, describer.network)
                self._networks[spec.name] = describer
            except InputError as error:
                self.problems.append(f"The {spec.name} model is not used. {error}")

    @cached_property
    def finder(self) -> Finder:
        return Finder(self._second_detector, self._threads)

    @cached_property
    def describers(self) -> dict[str, Describer]:
        from canthus.matchers import traits
        from canthus.matchers.spartans.describer import Spartans

        others: dict[str, Describer] = {
            "spartans": Spartans.shipped(),
            traits.NAME: traits.TraitsDescriber(),
        }
        return self._networks | others

    @property
    def named_kinds(self) -> dict[str, str]:
        return {name: describer.kind for name, describer in self.describers.items()}

    @property
    def kinds(self) -> tuple[str, ...]:
        return tuple(self.named_kinds.values())

    def templates(
        self, pixels: Pixels, face: Face, kinds: Collection[str] | None = None
    ) -> dict[str, Floats]:
        """By kind: every one, or only those asked for."""
        wanted = {d.kind: d for d in self.describers.values() if kinds is None or d.kind in kinds}
        made = self._side_by_side(lambda each: each.describe(pixels, face), wanted.values())
        return dict(zip(wanted, made))
