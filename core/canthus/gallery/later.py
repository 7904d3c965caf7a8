"""What a restore keeps of a gallery as it has become since the backup was made."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from canthus.gallery import erased_files, unsolved
from canthus.gallery.holds import Hold, holds_of, renew_holds
from canthus.gallery.layout import GalleryLayout


@dataclass(frozen=True)
class LaterState:
    holds: list[Hold]
    held_unsolved: list[str]
    key: bytes
    erased: list[bytes]
    accesses: list[tuple[Any, bytes, bytes]]

    @classmethod
    def of(cls, layout: GalleryLayout) -> "LaterState":
        accesses = layout.access.stored() if layout.version > 1 else []
        held = np.flatnonzero(layout.unsolved.whole(layout.unsolved.faces)["legal_hold"]).tolist()
        ids = [unsolved.id_of(layout, row) for row in held]
        return cls(holds_of(layout), ids, *erased_files.listed(layout), accesses)

    def carry_over(self, layout: GalleryLayout) -> str:
        """Into the restored gallery. Says what is under a hold but not in the backup, if any."""
        erased_files.carry_over(layout, self.key, self.erased)
        if self.accesses:
            layout.access.continue_with(self.accesses)
        missing = [hold.subject_id for hold in renew_holds(layout, self.holds)]
        for identifier in self.held_unsolved:
            if (row := unsolved.lookup(layout, identifier)) is None:
                missing.append(identifier)
            else:
                unsolved.set_hold(layout, row, True)
        ids = ", ".join(missing[:3]) + (f" and {len(missing) - 3:,} more" if missing[3:] else "")
        return ids and f"subjects, photos or unsolved faces that are under a legal hold ({ids})"
