"""The candidates of the search that is being examined, and the decision of a blind review."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QImage, QPainter, QPixmap
from PySide6.QtWidgets import QCheckBox, QListView, QListWidget, QListWidgetItem

from canthus.casework.case import Case
from canthus.casework.lineup import Lineup
from canthus.casework.records import RankedCandidate
from canthus.gallery.thumbnail import make_thumbnail
from canthus.progress import Progress, Workflow
from canthus_app.case_wording import decision
from canthus_app.examine.state import ExamineState
from canthus_app.jobs import Job
from canthus_app.widgets.controls import action, button
from canthus_app.widgets.panel import Panel
from canthus_app.widgets.pictures import draw_picture
from canthus_app.widgets.text import confirm, counted, plain_tip

SIDE = 44


@dataclass(frozen=True)
class ThumbnailReady(Progress):
    rank: int = 0
    thumbnail: bytes = b""


class LineupPanel(Panel):
    def __init__(self, examine_state: ExamineState) -> None:
        super().__init__("Candidates")
        self._examine_state = examine_state
        self._shown: tuple[Lineup, list[int]] | None = None
        self._items: dict[int, QListWidgetItem] = {}
        self._job = Job(self)
        self.list = LineupList()
        self.forward = QCheckBox()
        self.decide = button("Record the decision…", self._ask_to_decide)
        self.previous = action(self, "&Previous candidate", lambda: self._step(-1), "PgUp")
        self.next = action(self, "&Next candidate", lambda: self._step(1), "PgDown")
        self.header.addWidget(self.forward)
        self.header.addWidget(self.decide)
        self.body.addWidget(self.list)
        self.list.currentRowChanged.connect(self._go)
        self.forward.clicked.connect(self._put_forward)
        self._job.progressed.connect(self._add_picture)
        examine_state.pair_changed.connect(self._follow)
        examine_state.edited.connect(self._describe)
        self._follow()

    def _follow(self) -> None:
        examine_state, lineup = self._examine_state, self._examine_state.lineup
        self.setVisible(lineup is not None)
        for each in (self.previous, self.next):
            each.setEnabled(lineup is not None)
        self.list.blockSignals(True)
        if (shown := (lineup, list(lineup.order)) if lineup else None) != self._shown:
            self._shown = shown
            self._fill(lineup)
        if lineup:
            self.list.setCurrentItem(self._items[examine_state.rank])
            self.list.scrollToItem(self._items[examine_state.rank])
        self.list.blockSignals(False)
        self._describe()

    def _fill(self, lineup: Lineup | None) -> None:
        self._job.cancel()
        self.list.clear()
        self._items = {}
        if lineup:
            self._items = {rank: QListWidgetItem(self.list) for rank in lineup.order}
            for item in self._items.values():
                item.setIcon(_icon(None))
            # In the order shown: the order in which pictures arrive would give the ranks away.
            listed = self._listed(lineup)
            case, rows = (
                self._examine_state.case_state.case,
                [listed[rank] for rank in lineup.order],
            )
            self._job.start(lambda: _thumbnails(case, rows))

    def _listed(self, lineup: Lineup) -> dict[int, RankedCandidate]:
        search = self._examine_state.case_state.case.contents.searches[lineup.search]
        return {each.rank: each for each in search.candidates}

    def _add_picture(self, progress: Progress) -> None:
        if isinstance(progress, ThumbnailReady):
            self._items[progress.rank].setIcon(_icon(QImage.fromData(progress.thumbnail)))

    def _describe(self) -> None:
        examine_state, lineup = self._examine_state, self._examine_state.lineup
        sealed = bool(examine_state.opened and examine_state.opened.sealed)
        self.forward.setVisible(examine_state.blind and not sealed)
        self.decide.setVisible(examine_state.blind and not sealed)
        self.decide.setEnabled(not examine_state.case_state.read_only)
        self.subtitle.clear()
        if not lineup:
            return
        contents, listed = examine_state.case_state.case.contents, self._listed(lineup)
        reviews = [each for each in contents.reviews.values() if each.search == lineup.search]
        chosen = lineup.chosen if lineup.blind or not reviews else reviews[-1].chosen
        for rank, item in self._items.items():
            caption = lineup.letter(rank) if lineup.blind else str(rank)
            item.setText(f"{caption} ✓" if rank in chosen and not sealed else caption)
            item.setToolTip("" if lineup.blind else plain_tip(listed[rank].exhibit.subject))
        self.forward.setText(f"Put {lineup.letter(examine_state.rank)} forward")
        self.forward.setChecked(examine_state.rank in chosen)
        if sealed:
            self.subtitle.setText("What the first examiner put forward is hidden")
        elif lineup.blind:
            seen = contents.list_seen(lineup.search)
            said = "The record will say that the list was seen first" if seen else "Blind"
            self.subtitle.setText(f"Shuffled  ·  {said}")
        else:
            side = "above" if listed[examine_state.rank].above_threshold else "not above"
            place = f"Rank {examine_state.rank} of {len(listed)}, {side} the threshold"
            self.subtitle.setText("  ·  ".join([place, *map(decision, reviews[-1:])]))

    def _step(self, step: int) -> None:
        self.list.setCurrentRow(min(max(self.list.currentRow() + step, 0), self.list.count() - 1))

    def _go(self, place: int) -> None:
        if (lineup := self._examine_state.lineup) and place >= 0:
            self._examine_state.step_to(lineup.order[place], lineup)

    def _put_forward(self) -> None:
        assert self._examine_state.lineup
        self._examine_state.lineup.chosen ^= {self._examine_state.rank}
        self._describe()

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


class LineupList(QListWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Candidates")
        self.setViewMode(QListView.ViewMode.IconMode)
        self.setMovement(QListView.Movement.Static)
        self.setWrapping(False)
        self.setIconSize(QSize(SIDE, SIDE))
        self.setGridSize(QSize(SIDE + 12, SIDE + self.fontMetrics().height() + 10))
        self.setHorizontalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedHeight(self.gridSize().height() + 10)


def _thumbnails(case: Case, rows: Sequence[RankedCandidate]) -> Workflow[None]:
    for each in rows:
        thumbnail = make_thumbnail(case.photo(each.exhibit.picture).pixels, each.exhibit.face)
        yield ThumbnailReady("Reading the candidates", rank=each.rank, thumbnail=thumbnail)


def _icon(picture: QImage | None) -> QIcon:
    square = QPixmap(2 * SIDE, 2 * SIDE)
    square.fill(QColor(0, 0, 0, 0))
    square.setDevicePixelRatio(2)
    with QPainter(square) as painter:
        draw_picture(painter, QRect(0, 0, SIDE, SIDE), picture)
    icon = QIcon(square)
    icon.addPixmap(square, QIcon.Mode.Selected)  # Qt would tint the face
    return icon
