"""Bringing a file of an earlier format to the present one. It is done to a copy."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Generic

from canthus.errors import GalleryError
from canthus.storage.file_format import Contents
from canthus.storage.keys import Protection

if TYPE_CHECKING:
    from canthus.storage.file import JournalledFile


@dataclass(frozen=True)
class Migration(Generic[Contents]):
    """A new format adds one step to its kind's list.

    Attributes:
        steps: the first takes format 1 to format 2, and so on. Each sets the version that it makes.
        findings: what an inspection of the file says. The steps must give it nothing new to say.
    """

    steps: Sequence[Callable[[Contents], None]]
    findings: Callable[[Path, Protection | None], Collection[str]]

    def run(self, copy: "JournalledFile[Contents]") -> None:
        if not (steps := self.steps[copy.version - 1 :]):
            return
        # Damage that was there before must not bar the change that removes it.
        before = self.findings(copy.path, copy.protection)
        for step in steps:
            with copy.writing() as contents:
                step(contents)
        if new := [f for f in self.findings(copy.path, copy.protection) if f not in before]:
            raise GalleryError(
                f"The {copy.format.noun} could not be brought to format {copy.format.version},"
                f" and was left as it is. {new[0]}"
            )
