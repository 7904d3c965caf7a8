"""Which of a person's photos in a folder is their reference, the one that counts as enrolled."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path

import numpy as np

from canthus.errors import InputError
from canthus.evaluation.failure import Failure
from canthus.evaluation.protocol import Protocol
from canthus.gallery.fields import fold
from canthus.media.entry import Entry

ADVICE = (
    "Text in the photo's name, or in a folder's inside the person's own, such as custody or"
    " *_01.jpg. Without it, the photo whose name sorts first is taken."
)


@dataclass(frozen=True)
class ReferenceRule:
    folder: Path
    pattern: str  # empty: every photo matches

    def matches(self, file: Path) -> bool:
        """Whatever the case of the letters. The person's own folder is not part of the match."""
        person, *below = file.relative_to(self.folder).parts
        pattern = fold(self.pattern).replace("\\", "/").replace("[", "[[]")
        return fnmatchcase(fold("/".join(below or [person])), f"*{pattern}*")

    def first(self, entries: Sequence[Entry]) -> list[Entry]:
        """With the references first, so that none is dropped as the copy of another photo."""
        if self.pattern and not any(self.matches(each.path) for each in entries):
            raise InputError(f"No photo in {self.folder.name} matches “{self.pattern}”. {ADVICE}")
        return sorted(entries, key=lambda each: not self.matches(each.path))

    def split(self, entries: Sequence[Entry]) -> tuple[list[Entry], list[Failure]]:
        """The photos of people who have a reference, and the rest, which are left out."""
        people = {each.subject for each in entries if self.matches(each.path)}
        why = f"No photo of its person matches “{self.pattern}”, so they have no reference."
        rest = [Failure(e.path, "left_out", why) for e in entries if e.subject not in people]
        return [each for each in entries if each.subject in people], rest

    def applied(self, protocol: Protocol) -> Protocol:
        """The same pairs, with each person's reference as the first of their photos."""
        order = np.argsort([not self.matches(file) for file in protocol.photos], kind="stable")
        starts = protocol.references[protocol.person]
        order = order[np.argsort(starts[order], kind="stable")]
        photos = tuple(protocol.photos[place] for place in order.tolist())
        return replace(protocol, photos=photos, pairs=np.argsort(order)[protocol.pairs])

    def remark(self, protocol: Protocol) -> str:
        if not self.pattern:
            return "Each person's first photo stands for their enrolled one."
        chosen = (who for who, file in zip(protocol.people, protocol.photos) if self.matches(file))
        words = f"Each person's photo that matches “{self.pattern}” stands for their enrolled one."
        if several := sum(count > 1 for count in Counter(chosen).values()):
            words += f" People with several, of which the first was taken: {several:,}."
        return words
