"""The pair that is being examined. Every edit is on its way to the case within a moment."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from canthus.arrays import Floats, Pixels
from canthus.casework.case import Case
from canthus.casework.checklist import CURRENT
from canthus.casework.lineup import Lineup
from canthus.casework.pictures import picture_of
from canthus.casework.records import SIDES, Examination, Exhibit, Picture, Role, field_of
from canthus.face.face import Face
from canthus.media.photo import Photo, decode
from canthus.media.tone import Tone, histogram
from canthus.workflows.case_photos import copy_known_photos
from canthus_app.delayed_save import DelayedSave
from canthus_app.examine.open_examination import OpenExamination
from canthus_app.gallery.audit_trail import AuditTrail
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
    pair_changed = Signal()  # the examination or the lineup; the photos may follow later
    sides_changed = Signal()  # the photos on show
    edited = Signal()  # also when the case has changed, or something is hidden or revealed
    turn_changed = Signal()  # another examiner's work is on show, or the known photo is uncovered
    saved = Signal()

    def __init__(self, parent: QObject, app: AppState) -> None:
        super().__init__(parent)
        self.app, self.case_state = app, app.case_state
        self.opened: OpenExamination | None = None
        self.sides: Sequence[ExaminedPhoto | None] = (None, None)
        self.lineup: Lineup | None = None
        self.rank = 0  # of the candidate who is being examined
        self.loading, self.copying = Job(self), Job(self)
        self._opened: list[OpenExamination] = []
        self._reviews: dict[int, Lineup] = {}  # undecided, by search
        self._claimed: set[int] = set()  # shared by all of `_opened`
        self._turn: tuple[object, ...] = ()
        self._copy_overtaken = False  # by a change to the gallery
        self._delayed = DelayedSave(self.case_state)
        self.case_state.replaced.connect(self._start_afresh)
        self.case_state.changed.connect(self._follow_case)
        self.case_state.refused.connect(lambda: self._tell())
        self.copying.progressed.connect(self.case_state.refresh)
        self.copying.ended.connect(self.case_state.refresh)
        self.copying.ended.connect(self._forget_erased)
        app.gallery_opened.connect(self._copy_photos)
        app.gallery_changed.connect(self._follow_gallery)

    @property
    def blind(self) -> bool:
        return bool(self.lineup and self.lineup.blind)

    @property
    def covered(self) -> bool:
        """A known photo that has no questioned one yet is covered too."""
        return self.opened.covered if self.opened else True

    @property
    def role(self) -> Role:
        return self.opened.role if self.opened else 1

    @property
    def editable(self) -> bool:
        opened = self.opened
        return bool(
            opened and not (opened.covered or opened.nothing_to_verify or self.case_state.read_only)
        )

    def unrecorded(self) -> str | None:
        if any(opened.drafts for opened in self._opened):
            return "An opinion has not been recorded."
        if any(review.chosen for review in self._reviews.values()):
            return "A blind review's decision has not been recorded."
        return None

    def open_examination(self, number: int) -> None:
        case = self.case_state.case
        examination = case.contents.examinations[number]
        if examination.search and examination.rank:
            self.step_to(examination.rank, self._lineup(examination.search))
        else:
            self._open(OpenExamination(case, examination, lambda: examination, self._claimed), None)

    def open_candidate(self, search: int, rank: int) -> None:
        """A blind list opens at its first letter, since opening at that rank would give it away."""
        lineup = self._lineup(search)
        self.step_to(lineup.order[0] if lineup.blind else rank, lineup)

    def open_review(self, search: int) -> None:
        lineup = self._reviews.setdefault(search, self.case_state.case.lineup(search, blind=True))
        self.step_to(lineup.order[0], lineup)

    def step_to(self, rank: int, lineup: Lineup) -> None:
        case, self.rank = self.case_state.case, rank
        examination = case.contents.examination_of(lineup.search, rank)
        begin = partial(case.examine_candidate, lineup.search, rank)
        self._open(OpenExamination(case, examination, begin, self._claimed), lineup)

    def decide(self, lineup: Lineup) -> None:
        """End a blind review. Nothing is revealed until the decision is in the case."""

        def reveal(_: object) -> None:
            lineup.blind = False
            self.pair_changed.emit()
            self._tell()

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
            fresh = Examination(one.exhibit, two.exhibit, CURRENT)
            self.opened = OpenExamination(case, fresh, begin, self._claimed)
            self._opened.append(self.opened)
            self._save(self.opened)
        self._announce()

    def photos(self, index: int) -> list[Exhibit]:
        """Every image of the probe, or every photo of the candidate. The scored one is first."""
        opened = self.opened
        return opened.case.contents.photos_of(opened.examination, index) if opened else []

    def show_photos(self, *exhibits: Exhibit | None) -> None:
        """One of `photos` for each side. None leaves that side as it is."""
        if opened := self.opened:
            shown = (
                side.exhibit if side else own for side, own in zip(self.sides, opened.exhibits)
            )
            self._load([wanted or now for wanted, now in zip(exhibits, shown)])

    def reader(self) -> Callable[[Picture], Photo]:
        """For a job. It spares decoding the photos on show, which may not be in the case yet."""
        case, held = self.case_state.case, {s.exhibit.picture: s.photo for s in self.sides if s}
        return lambda picture: held.get(picture) or case.photo(picture)

    def set_face(self, index: int, face: Face) -> None:
        if side := self.sides[index]:
            marked = replace(side, exhibit=replace(side.exhibit, face=face))
            self.sides = [marked if each is side else each for each in self.sides]
            self.edit(typing=False, **{SIDES[index]: marked.exhibit})
            self.sides_changed.emit()

    def edit(self, *, typing: bool = False, **changes: Any) -> None:
        if self.opened:
            self.opened.edit(**changes)
            self._delayed.hold(self.opened, partial(self._save, self.opened))
            if not typing:
                self.collect()
            self._tell()

    def edit_findings(self, *, typing: bool = False, **changes: Any) -> None:
        """The `markers`, `observations` or `notes` of the examiner who is at the window."""
        self.edit(typing=typing, **{field_of(self.role, k): v for k, v in changes.items()})

    def adjust(self, index: int, levels: Tone, rotation: float) -> None:
        """Keep how a photo is set on the screen, once its controls have come to rest."""
        if (opened := self.opened) and (side := self.sides[index]):
            setting = side.exhibit, side.photo.pixels, levels, rotation
            save = partial(opened.save_adjustment, index, *setting)
            self._delayed.hold((opened, index), partial(self.case_state.write, save))

    def record(
        self, change: Callable[[], object], done: Callable[[], object] = lambda: None
    ) -> None:
        """Ask the case for a step whose place in the log matters, and wait for it.

        No edit can then slip in before it, and nothing is shown before the log has it.
        """
        self.collect()
        self.case_state.ask(change, lambda _: done())
        self.case_state.settle()
        self.saved.emit()
        self._tell()

    def hand_over(self) -> None:
        """To a second examiner, who may also step to the other candidates."""
        self.record(self.case_state.case.hand_over)
        if self.opened:
            self._load(self.opened.exhibits)

    def show_work(self) -> None:
        """To the first examiner."""
        if self.opened:
            self.record(self.opened.show_work)

    def uncover(self) -> None:
        """Show the known photo, although the questioned one has not been analysed."""
        if opened := self.opened:
            self.record(partial(_log_known, opened), partial(opened.uncovered.add, opened.role))

    def choose_role(self, role: Role) -> None:
        if self.opened:
            self.collect()
            self.opened.chosen_role = role
            self._tell()

    def collect(self) -> None:
        self._delayed.collect()

    def clear(self) -> None:
        self.collect()
        self.loading.cancel()
        self.opened, self.lineup, self.sides = None, None, (None, None)
        self._announce()

    def _open(self, fresh: OpenExamination, lineup: Lineup | None) -> None:
        self.collect()
        opened = next((each for each in self._opened if each.stands_for(fresh.as_opened)), fresh)
        if opened is fresh:
            self._opened.append(opened)
        self.opened, self.lineup = opened, lineup
        # The probe's image stays while stepping through a list, and is not read again.
        questioned, known = opened.exhibits
        if (side := self.sides[0]) and side.exhibit in self.photos(0):
            questioned = side.exhibit
        self._load([questioned, known])
        self.sides = _kept(self.sides, [questioned, known])
        self._announce()

    def _load(self, exhibits: Sequence[Exhibit]) -> None:
        held = _kept(self.sides, exhibits)
        self.loading.start(partial(_read, self.case_state.case, held, exhibits), self._set_sides)

    def _set_sides(self, sides: Sequence[ExaminedPhoto]) -> None:
        self.collect()
        self.sides = sides
        self.sides_changed.emit()

    def _announce(self) -> None:
        if self.opened:
            self.case_state.at_hand = self.opened.exhibits[0].picture.sha256
        self.pair_changed.emit()
        self.sides_changed.emit()
        self._tell()

    def _tell(self) -> None:
        turn = self.opened, self.role, self.covered
        changed, self._turn = turn != self._turn, turn
        self.edited.emit()
        if changed:
            self.turn_changed.emit()
            self._copy_photos()
            opened, role = self.opened, self.role
            if opened and not (opened.covered or opened.examination.opinion_of(role)):
                self.case_state.write(partial(_log_known, opened, role))

    def _lineup(self, search: int) -> Lineup:
        lineup = self.case_state.case.lineup(search)
        return self._reviews.setdefault(search, lineup) if lineup.blind else lineup

    def _copy_photos(self) -> None:
        self.copying.cancel()
        opened, gallery = self.opened, self.app.gallery
        if opened and gallery and opened.as_opened.search and not opened.covered:
            pair, purpose = opened.examination, AuditTrail.of(self.app).purpose
            self.copying.start(lambda: copy_known_photos(gallery, opened.case, pair, purpose))

    def _follow_gallery(self) -> None:
        self._copy_overtaken |= self.copying.busy
        self._copy_photos()

    def _forget_erased(self) -> None:
        """A photo may have been on its way into a quick search while the gallery erased it."""
        overtaken, self._copy_overtaken = self._copy_overtaken, False
        if overtaken and self.app.gallery:
            self.case_state.forget_erased(self.app.gallery)

    def _save(self, opened: OpenExamination) -> None:
        self.case_state.write(opened.save, lambda _: self.saved.emit())

    def _start_afresh(self) -> None:
        self._opened, self._reviews, self._claimed = [], {}, set()
        self.clear()

    def _follow_case(self) -> None:
        """A quick search drops whatever was erased from the gallery."""
        self._opened = [opened for opened in self._opened if not opened.erased]
        searches = self.case_state.case.contents.searches
        shown = self.lineup and list(self.lineup.order)
        for lineup in filter(None, {*self._reviews.values(), self.lineup}):
            lineup.drop_erased(searches[lineup.search])
        if not self.opened:
            return
        if self.opened.erased:
            self.clear()
            return
        known = self.sides[1]
        if known and known.exhibit.picture not in (each.picture for each in self.photos(1)):
            self._open(self.opened, self.lineup)
        elif self.lineup and self.lineup.order != shown:
            self.pair_changed.emit()
        self._tell()


def _log_known(opened: OpenExamination, role: Role | None = None) -> None:
    """Two loose photos were added to the case by an earlier call in its queue."""
    examination = opened.examination
    if examination.checklist > 1 and (examination.search or examination.number):
        opened.case.show_known(examination, role or opened.role)


def _kept(
    sides: Sequence[ExaminedPhoto | None], exhibits: Sequence[Exhibit]
) -> list[ExaminedPhoto | None]:
    return [side if side and side.exhibit == each else None for side, each in zip(sides, exhibits)]


def _read(
    case: Case, held: Sequence[ExaminedPhoto | None], exhibits: Sequence[Exhibit]
) -> list[ExaminedPhoto]:
    return [
        side or replace(ExaminedPhoto.of(case.photo(exhibit.picture), None), exhibit=exhibit)
        for side, exhibit in zip(held, exhibits)
    ]
