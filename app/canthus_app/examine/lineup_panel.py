"""The candidates of the search that is being examined, and the decision of a blind review."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox

from canthus.casework.lineup import Lineup
from canthus.casework.records import RankedCandidate
from canthus_app.case_wording import decision
from canthus_app.examine.state import ExamineState
from canthus_app.examine.thumbnails import ThumbnailList
from canthus_app.widgets.controls import action, button
from canthus_app.widgets.panel import Panel
from canthus_app.widgets.text import confirm, counted, plain_tip


class LineupPanel(Panel):
    def __init__(self, examine_state: ExamineState) -> None:
        super().__init__("Candidates")
        self._examine_state = examine_state
        self.list = ThumbnailList("Candidates")
        self.forward = QCheckBox()
        self.decide = button("Record the decision…", self._ask_to_decide)
        self.previous = action(self, "&Previous candidate", lambda: self._step(-1), "PgUp")
        self.next = action(self, "&Next candidate", lambda: self._step(1), "PgDown")
        self.header.addWidget(self.forward)
        self.header.addWidget(self.decide)
        self.body.addWidget(self.list)
        self.list.currentRowChanged.connect(self._go)
        self.forward.clicked.connect(self._put_forward)
        examine_state.pair_changed.connect(self._follow)
        examine_state.edited.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        examine_state, lineup = self._examine_state, self._examine_state.lineup
        self.setVisible(lineup is not None)
        for each in (self.previous, self.next):
            each.setEnabled(lineup is not None)
        listed = self._listed(lineup) if lineup else {}
        with QSignalBlocker(self.list):
            exhibits = [listed[rank].exhibit for rank in lineup.order] if lineup else []
            self.list.fill(examine_state.case_state.case, exhibits, examine_state.covered)
            if lineup and self.list.currentRow() != (at := lineup.order.index(examine_state.rank)):
                self.list.setCurrentRow(at)
                self.list.scrollToItem(self.list.item(at))
        self.subtitle.clear()
        if lineup:
            self._describe(lineup, listed)

    def _listed(self, lineup: Lineup) -> dict[int, RankedCandidate]:
        search = self._examine_state.case_state.case.contents.searches[lineup.search]
        return {each.rank: each for each in search.candidates}

    def _describe(self, lineup: Lineup, listed: dict[int, RankedCandidate]) -> None:
        examine_state, opened = self._examine_state, self._examine_state.opened
        contents, covered = examine_state.case_state.case.contents, examine_state.covered
        withheld = bool(opened and (opened.sealed or opened.unclaimed))
        for control in (self.forward, self.decide):
            control.setVisible(lineup.blind and not (withheld or covered))
        self.decide.setEnabled(not examine_state.case_state.read_only)
        reviews = [each for each in contents.reviews.values() if each.search == lineup.search]
        chosen = lineup.chosen if lineup.blind or not reviews else reviews[-1].chosen
        for place, rank in enumerate(lineup.order):
            item, caption = self.list.item(place), lineup.letter(rank) if lineup.blind else rank
            item.setText(f"{caption} ✓" if rank in chosen and not withheld else str(caption))
            named = not (lineup.blind or covered)
            item.setToolTip(plain_tip(listed[rank].exhibit.subject) if named else "")
        self.forward.setText(f"Put {lineup.letter(examine_state.rank)} forward")
        self.forward.setChecked(examine_state.rank in chosen)
        if withheld:
            self.subtitle.setText("What the first examiner put forward is hidden")
        elif covered:
            self.subtitle.setText("Covered until the questioned photo is analysed")
        elif lineup.blind:
            seen = contents.list_seen(lineup.search)
            said = "The record will say that the list was seen first" if seen else "Blind"
            self.subtitle.setText(f"Shuffled  ·  {said}")
        else:
            side = "above" if listed[examine_state.rank].above_threshold else "not above"
            said = f"Rank {examine_state.rank} of {len(listed)}, {side} the threshold"
            decided = (decision(contents, each) for each in reviews[-1:])
            self.subtitle.setText("  ·  ".join([said, *decided]))

    def _step(self, step: int) -> None:
        self.list.setCurrentRow(min(max(self.list.currentRow() + step, 0), self.list.count() - 1))

    def _go(self, place: int) -> None:
        if (lineup := self._examine_state.lineup) and place >= 0:
            self._examine_state.step_to(lineup.order[place], lineup)

    def _put_forward(self) -> None:
        assert self._examine_state.lineup
        self._examine_state.lineup.chosen ^= {self._examine_state.rank}
        self._follow()

    def _ask_to_decide(self) -> None:
        lineup = self._examine_state.lineup
        assert lineup
        letters = ", ".join(lineup.letter(rank) for rank in lineup.order if rank in lineup.chosen)
        question = (
            f"Put {letters or 'nobody'} forward, of {counted(len(lineup.order), 'candidate')}?"
        )
        detail = "The decision is recorded, and names, ranks and scores are then shown."
        if confirm(self, question, detail, "Record the decision"):
            self.list.setFocus()
            self._examine_state.decide(lineup)
