"""A search's candidates in the order that the examiner meets them."""

import random
from dataclasses import dataclass, field
from string import ascii_uppercase

from canthus.casework.records import Search


@dataclass(eq=False)
class Lineup:
    search: int
    order: list[int]  # ranks
    blind: bool = False  # names, ranks and scores are hidden until the decision
    chosen: set[int] = field(default_factory=set)

    @classmethod
    def of(cls, search: Search, blind: bool) -> "Lineup":
        order = [each.rank for each in search.candidates]
        if blind:
            random.SystemRandom().shuffle(order)
        return cls(search.number, order, blind)

    def letter(self, rank: int) -> str:
        """A to Z, then A2 to Z2. A number alone would read as a rank."""
        again, place = divmod(self.order.index(rank), len(ascii_uppercase))
        return ascii_uppercase[place] + (str(again + 1) if again else "")

    def drop_erased(self, search: Search) -> None:
        """Remove those whom the search no longer lists."""
        listed = {each.rank for each in search.candidates}
        self.order = [rank for rank in self.order if rank in listed]
        self.chosen &= listed
