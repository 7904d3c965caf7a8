"""What every maker of templates offers."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path

from canthus.arrays import Floats, Pixels
from canthus.face.face import Face


class Describer(ABC):
    """Turns a face into a unit vector. The dot product of two of them is their similarity."""

    kind: str  # name and version, from `template_kind`. Only templates of one kind can be compared.
    size: int

    @abstractmethod
    def describe(self, pixels: Pixels, face: Face) -> Floats:
        """(size,) float32."""

    def describe_all(self, faces: Sequence[tuple[Pixels, Face]]) -> list[Floats]:
        """The same for several, which some describers make sooner together."""
        return [self.describe(*each) for each in faces]


def template_kind(name: str, revision: int | str, *files: Path) -> str:
    """`name-digest`, which changes with the recipe's revision and with any of its model files."""
    digest = hashlib.sha256(str(revision).encode())
    for file in files:
        with file.open("rb") as opened:
            hashlib.file_digest(opened, lambda: digest)
    return f"{name}-{digest.hexdigest()[:12]}"


def describer_of(kind: str) -> str:
    """The name in a kind of template."""
    return kind.rpartition("-")[0]
