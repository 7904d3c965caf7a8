"""Blind review, from the list's side: starting one, and keeping a new list out of sight."""

from canthus_app.search.state import SearchState
from canthus_app.widgets.controls import action, button
from canthus_app.widgets.empty import EmptyState
from canthus_app.widgets.menu_buttons import menu_button, menu_of


class Blinding(EmptyState):
    """What stands in for a hidden list."""

    def __init__(self, search: SearchState) -> None:
        review = button("Review blind", lambda: self.start.trigger(), primary=True)
        reveal = button("Show the list", search.reveal)
        advice = "Its candidates come shuffled, with no names or scores until you have decided."
        super().__init__("blind", "The list is hidden", advice, review, reveal)
        self._search, self.review, self.reveal = search, review, reveal
        case_state = search.app.case_state
        self.start = action(self, "Review this list &blind", self._start, "Ctrl+B")
        self.hiding = action(
            self,
            "&Hide new lists until reviewed",
            lambda: case_state.set_blind(self.hiding.isChecked()),
        )
        self.hiding.setCheckable(True)
        self.hiding.setChecked(case_state.blind)
        menu = menu_of(self, (self.start, self.hiding))
        self.menu_button = menu_button("Blind review", menu, flat=True)
        search.recorded.connect(self._enable)
        self._enable()

    def _start(self) -> None:
        assert self._search.record
        self._search.app.case_state.review_wanted.emit(self._search.record.number)

    def _enable(self) -> None:
        record = self._search.record
        for control in (self.start, self.review):
            control.setEnabled(bool(record and record.candidates))
        if self.reveal.hasFocus():  # it came there while the other was disabled, and has no undo
            self.review.setFocus()
