"""Says across the window when work is not reaching the case."""

from canthus_app.case.desk import Desk
from canthus_app.widgets.controls import button
from canthus_app.widgets.notice import Notice


class CaseBanner(Notice):
    def __init__(self, desk: Desk) -> None:
        retry = button("Try again", desk.retry)
        super().__init__(retry, closable=False)
        self._desk, self.retry = desk, retry
        desk.trouble_changed.connect(self._follow)

    def _follow(self) -> None:
        desk = self._desk
        self.retry.setVisible(bool(desk.trouble))
        if desk.read_only:
            self.info(f"This case is read-only because {desk.read_only}. Nothing is added to it.")
        else:
            self.error(desk.trouble and f"Some changes are not saved yet. {desk.trouble}")
