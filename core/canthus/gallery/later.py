"""What a restore keeps of a gallery as it has become since the backup was made."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from canthus.gallery import erased_files, unsolved
from canthus.gallery.audit import explain_change
from canthus.gallery.holds import Hold, holds_of, renew_holds
from canthus.gallery.layout import GalleryLayout
from canthus.gallery.naming import name_key
from canthus.gallery.subjects import SubjectText


@dataclass(frozen=True)
class LaterState:
    holds: list[Hold]
    held_unsolved: list[str]
    key: bytes
    erased: list[bytes]
    accesses: list[tuple[Any, bytes, bytes]]
    lost_names: set[str]  # the `name_key`s of those added since, whom no erasure could then reach

    @classmethod
    def of(cls, layout: GalleryLayout, backed_up: int) -> "LaterState":
        """`backed_up` is how many rows of subjects the backup has."""
        accesses = layout.access.stored() if layout.version > 1 else []
        held = np.flatnonzero(layout.unsolved.whole(layout.unsolved.faces)["legal_hold"]).tolist()
        ids = [unsolved.id_of(layout, row) for row in held]
        rows = np.arange(backed_up, len(layout.subjects))
        texts = filter(None, layout.text.take(layout.subjects.take(rows)["text"]))
        names = {name_key(name) for text in texts for name in SubjectText.decode(text).names}
        return cls(holds_of(layout), ids, *erased_files.listed(layout), accesses, names)

    def carry_over(self, layout: GalleryLayout) -> str:
        """Into the restored gallery. Says what is under a hold but not in the backup, if any."""
        erased_files.carry_over(layout, self.key, self.erased)
        if self.accesses:
            layout.access.continue_with(self.accesses)
            explain_change(layout, whole_names=self.lost_names)
        missing = [hold.subject_id for hold in renew_holds(layout, self.holds)]
        for identifier in self.held_unsolved:
            if (row := unsolved.lookup(layout, identifier)) is None:
                missing.append(identifier)
            else:
                unsolved.set_hold(layout, row, True)
        ids = ", ".join(missing[:3]) + (f" and {len(missing) - 3:,} more" if missing[3:] else "")
        return ids and f"subjects, photos or unsolved faces that are under a legal hold ({ids})"
