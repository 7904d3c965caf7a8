"""What is due for review. A review-by date erases nothing by itself."""

from dataclasses import dataclass

from canthus.gallery.browse import is_due
from canthus.gallery.gallery import Gallery
from canthus.gallery.layout import State
from canthus.storage.table import blocks


@dataclass(frozen=True)
class Due:
    subjects: int
    unsolved: int

    @property
    def message(self) -> str:
        """Empty when nothing is."""
        counts = {"subject": self.subjects, "unsolved face": self.unsolved}
        listed = [f"{n:,} {noun}{'s' * (n != 1)}" for noun, n in counts.items() if n]
        return f"Due for review: {' and '.join(listed)}." if listed else ""


def due_for_review(gallery: Gallery) -> Due:
    with gallery.reading() as layout:
        # The checksums are verified when the subjects are listed. Here they would slow the opening.
        pieces = map(layout.subjects.column.take, blocks(len(layout.subjects)))
        due = sum((is_due(p["review_by"]) & (p["state"] == State.ENROLLED)).sum() for p in pieces)
        faces = layout.unsolved.whole(layout.unsolved.faces, verify=False)
        return Due(int(due), int(is_due(faces["review_by"]).sum()))
