"""The pair that is being examined. Every edit is on its way to the case within a moment."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from canthus.arrays import Floats, Pixels
from canthus.casework.case import Case
from canthus.casework.checklist import CURRENT
from canthus.casework.lineup import Lineup
from canthus.casework.pictures import picture_of
from canthus.casework.records import Examination, Exhibit
from canthus.face.face import Face
from canthus.matchers.families import DEFAULT
from canthus.media.photo import Photo, decode
from canthus.media.tone import Tone, histogram
from canthus_app.delayed_save import DelayedSave
from canthus_app.examine.open_examination import SIDES, OpenExamination
from canthus_app.jobs import Job
from canthus_app.state import AppState


@dataclass(frozen=True, eq=False)
class ExaminedPhoto:
    photo: Photo
    exhibit: Exhibit
    histogram: Floats
    unprepared: Pixels

    @classmethod
    def of(cls, photo: Photo, face: Face | None) -> "ExaminedPhoto":
        unprepared = (decode(photo) if photo.preparation else photo).pixels
        return cls(photo, Exhibit(picture_of(photo), face), histogram(photo.pixels), unprepared)


class ExamineState(QObject):
    pair_changed = Signal()  # the sheet or the lineup; the photos may follow later
    sides_changed = Signal()
    edited = Signal()  # also when something is hidden or revealed
    saved = Signal()

    def __init__(self, parent: QObject, app: AppState) -> None:
        super().__init__(parent)
        self.app, self.case_state = app, app.case_state
        self.opened: OpenExamination | None = None
        self.sides: Sequence[ExaminedPhoto | None] = (None, None)
        self.lineup: Lineup | None = None
        self.rank = 0  # of the candidate who is being examined
        self.loading = Job(self)
        self._opened: list[OpenExamination] = []
        self._reviews: dict[int, Lineup] = {}  # undecided, by search
        self._delayed = DelayedSave(self.case_state)
        self.case_state.replaced.connect(self._start_afresh)
        self.case_state.changed.connect(self._drop_erased)

    @property
    def blind(self) -> bool:
        return bool(self.lineup and self.lineup.blind)

    @property
    def matcher(self) -> str:
        """The one that made the list, so that a candidate's score is on the list's scale."""
        return self.matcher_of(self.lineup.search if self.lineup else None)

    @property
    def editable(self) -> bool:
        return bool(self.opened and not self.opened.sealed and not self.case_state.read_only)

    def matcher_of(self, search: int | None) -> str:
        return (
            self.case_state.case.contents.searches[search].settings.matcher if search else DEFAULT
        )

    def unrecorded(self) -> str | None:
        if any(opened.drafts for opened in self._opened):
            return "An opinion has not been recorded."
        if any(review.chosen for review in self._reviews.values()):
            return "A blind review's decision has not been recorded."
        return None

    def open_examination(self, number: int) -> None:
        examination = self.case_state.case.contents.examinations[number]
        if examination.search and examination.rank:
            self.open_candidate(examination.search, examination.rank)
        else:
            self._open(
                OpenExamination(self.case_state.case, examination, lambda: examination), None
            )

    def open_candidate(self, search: int, rank: int) -> None:
        contents = self.case_state.case.contents
        if contents.list_seen(search):
            self.step_to(rank, Lineup.of(contents.searches[search], blind=False))
        else:
            self.step_to(rank, self._review_of(search))

    def open_review(self, search: int) -> None:
        lineup = self._review_of(search)
        self.step_to(lineup.order[0], lineup)

    def step_to(self, rank: int, lineup: Lineup) -> None:
        case, self.rank = self.case_state.case, rank
        examination = case.contents.examination_of(lineup.search, rank)
        begin = partial(case.examine_candidate, lineup.search, rank)
        self._open(OpenExamination(case, examination, begin), lineup)

    def decide(self, lineup: Lineup) -> None:
        """End a blind review. Nothing is revealed until the decision is in the case."""

        def reveal(_: object) -> None:
            lineup.blind = False
            self.pair_changed.emit()
            self.edited.emit()

        self.collect()
        if self._reviews.pop(lineup.search, None):
            decision = lineup.search, list(lineup.order), sorted(lineup.chosen)
            self.case_state.write(partial(self.case_state.case.add_review, *decision), reveal)

    def put(self, index: int, side: ExaminedPhoto) -> None:
        """A photo of the examiner's own. With one on the other side, that is a new examination."""
        other = self.sides[1 - index]
        if other and other.exhibit.photo_id:  # outside its search, an erasure could not reach it
            other = None
        one, two = (other, side) if index else (side, other)
        self.clear()
        self.sides = one, two
        if one and two:
            case, faces = self.case_state.case, (one.exhibit.face, two.exhibit.face)
            begin = partial(case.examine_photos, one.photo, two.photo, faces)
            self.opened = OpenExamination(
                case, Examination(one.exhibit, two.exhibit, CURRENT), begin
            )
            self._opened.append(self.opened)
            self._save(self.opened)
        self._announce()

    def set_face(self, index: int, face: Face) -> None:
        if side := self.sides[index]:
            marked = replace(side, exhibit=replace(side.exhibit, face=face))
            self.sides = [marked if each is side else each for each in self.sides]
            self.edit(typing=False, **{SIDES[index]: marked.exhibit})
            self.sides_changed.emit()

    def edit(self, *, typing: bool = False, **changes: Any) -> None:
        if self.opened:
            self.opened.examination = self.opened.with_changes(**changes)
            self._delayed.hold(self.opened, partial(self._save, self.opened))
            if not typing:
                self.collect()
            self.edited.emit()

    def adjust(self, index: int, levels: Tone, rotation: float) -> None:
        """Keep how a photo is set on the screen, once its controls have come to rest."""
        if (opened := self.opened) and (side := self.sides[index]):
            save = partial(opened.save_adjustment, index, side.photo.pixels, levels, rotation)
            self._delayed.hold((opened, index), partial(self.case_state.write, save))

    def hand_over(self) -> None:
        """To a second examiner, who may also step to the other candidates."""
        self.case_state.settle()
        for opened in self._opened:
            opened.seal()
        self.case_state.write(self.case_state.case.hand_over)
        self.case_state.settle()
        self.edited.emit()

    def unseal(self) -> None:
        if self.opened:
            self.opened.sealed = False
            self.case_state.write(partial(self.opened.case.show_work, self.opened.examination))
            self.edited.emit()

    def collect(self) -> None:
        self._delayed.collect()

    def clear(self) -> None:
        self.collect()
        self.loading.cancel()
        self.opened, self.lineup, self.sides = None, None, (None, None)
        self._announce()

    def _review_of(self, search: int) -> Lineup:
        shuffled = Lineup.of(self.case_state.case.contents.searches[search], blind=True)
        return self._reviews.setdefault(search, shuffled)

    def _open(self, fresh: OpenExamination, lineup: Lineup | None) -> None:
        self.collect()
        opened = next((each for each in self._opened if each.stands_for(fresh.examination)), fresh)
        if opened is fresh:
            self._opened.append(opened)
        self.opened, self.lineup = opened, lineup
        # A photo that stays, such as the probe while stepping through a list, is not read again.
        self.sides = [
            side if side and side.exhibit == exhibit else None
            for side, exhibit in zip(self.sides, opened.exhibits)
        ]
        self.loading.start(
            partial(_read, opened.case, self.sides, opened.exhibits), self._set_sides
        )
        self._announce()

    def _set_sides(self, sides: Sequence[ExaminedPhoto]) -> None:
        self.sides = sides
        self.sides_changed.emit()

    def _announce(self) -> None:
        if self.opened:
            self.case_state.at_hand = self.opened.exhibits[0].picture.sha256
        self.pair_changed.emit()
        self.sides_changed.emit()
        self.edited.emit()

    def _save(self, opened: OpenExamination) -> None:
        self.case_state.write(opened.save, lambda _: self.saved.emit())

    def _start_afresh(self) -> None:
        self._opened, self._reviews = [], {}
        self.clear()

    def _drop_erased(self) -> None:
        self._opened = [opened for opened in self._opened if not opened.erased]
        searches = self.case_state.case.contents.searches
        shown = self.lineup and list(self.lineup.order)
        for lineup in filter(None, {*self._reviews.values(), self.lineup}):
            lineup.drop_erased(searches[lineup.search])
        if self.opened and self.opened.erased:
            self.clear()
        elif self.lineup and self.lineup.order != shown:
            self.pair_changed.emit()


def _read(
    case: Case, held: Sequence[ExaminedPhoto | None], exhibits: Sequence[Exhibit]
) -> list[ExaminedPhoto]:
    return [
        side or replace(ExaminedPhoto.of(case.photo(exhibit.picture), None), exhibit=exhibit)
        for side, exhibit in zip(held, exhibits)
    ]
