"""Says across the window when work is not reaching the case."""

from canthus_app.case_state import CaseState
from canthus_app.widgets.controls import button
from canthus_app.widgets.notice import Notice


class CaseBanner(Notice):
    def __init__(self, case_state: CaseState) -> None:
        retry = button("Try again", case_state.retry)
        super().__init__(retry, closable=False)
        self._case_state, self.retry = case_state, retry
        case_state.trouble_changed.connect(self._follow)

    def _follow(self) -> None:
        case_state = self._case_state
        self.retry.setVisible(bool(case_state.trouble))
        if case_state.read_only:
            self.info(
                f"This case is read-only because {case_state.read_only}. Nothing is added to it."
            )
        else:
            self.error(
                case_state.trouble and f"Some changes are not saved yet. {case_state.trouble}"
            )
