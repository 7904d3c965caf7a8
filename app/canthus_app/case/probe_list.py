"""Ticking the probes that a document or an extraction covers."""

from canthus.casework.contents import Contents
from canthus.casework.probes import probe_groups
from canthus_app.case_wording import set_title
from canthus_app.widgets.tick_list import TickList


class ProbeList(TickList[tuple[int, ...]]):
    """Images that were searched together have one line, since any of them brings the others."""

    def __init__(self, contents: Contents) -> None:
        titles = {tuple(each): set_title(contents, each) for each in probe_groups(contents)}
        super().__init__("Probes", titles, titles)

    @property
    def offers_choice(self) -> bool:
        return self.list.count() > 1

    def numbers(self) -> list[int] | None:
        """None stands for the whole case."""
        ticked = self.ticked()
        return None if len(ticked) == self.list.count() else [n for each in ticked for n in each]
