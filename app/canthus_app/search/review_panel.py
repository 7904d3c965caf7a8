"""The Faces panel: the probe beside the listed people, large and at one scale."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QGridLayout, QStackedWidget

from canthus.progress import Progress, Workflow
from canthus.workflows.search import Candidate, SearchResult
from canthus_app.jobs import Job
from canthus_app.search.image_strip import part_played
from canthus_app.search.review_tile import Portrait, ReviewTile
from canthus_app.search.state import SearchState
from canthus_app.theme import GAP
from canthus_app.widgets.canvas import ARROWS
from canthus_app.widgets.controls import combo, holder
from canthus_app.widgets.empty import EmptyState
from canthus_app.widgets.notice import Notice
from canthus_app.widgets.panel import Panel
from canthus_app.widgets.text import counted
from canthus_app.wording import signed, taken

COUNTS = {1: ("One at a time", ""), 2: ("Two at a time", ""), 5: ("Five at a time", "")}
ACROSS = 3

Key = int | str  # the place of one of the probe's images, or the id of a listed photo


@dataclass(frozen=True)
class PortraitRead(Progress):
    key: Key = 0
    portrait: Portrait | None = None


class ReviewPanel(Panel):
    """The arrow keys move the search's selection, and Enter examines it."""

    def __init__(self, search: SearchState) -> None:
        super().__init__("Faces")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._search = search
        self._portraits: dict[Key, Portrait] = {}
        self._first = 0  # the row of the list that the first tile shows
        self.job, self.notice = Job(self), Notice()
        self.image = QComboBox()
        self.image.setAccessibleName("The probe's image")
        self.count = combo("People shown", COUNTS, 2)
        self.probe, self.tiles = ReviewTile(), [ReviewTile() for _ in range(max(COUNTS))]
        self._grid = QGridLayout()
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(GAP)
        for place, tile in enumerate([self.probe, *self.tiles]):
            self._grid.addWidget(tile, *divmod(place, ACROSS))
        for place, tile in enumerate(self.tiles):
            tile.view.clicked.connect(partial(self._pick, place))
            tile.view.double_clicked.connect(search.examine)
        self.empty = EmptyState("face", "", "")
        self._pages = QStackedWidget()
        self._pages.addWidget(self.empty)
        self._pages.addWidget(holder(self._grid))
        self.body.addWidget(self.notice)
        self.body.addWidget(self._pages, 1)
        for choice in (self.image, self.count):
            self.header.addWidget(choice)
            choice.currentIndexChanged.connect(self._load)
            choice.activated.connect(lambda _: self.setFocus())
        self.job.progressed.connect(self._take)
        self.job.failed.connect(self.notice.error)
        search.listing_changed.connect(self._follow_listing)
        search.selection_changed.connect(self._load)
        self._follow_listing()

    def showEvent(self, event: QShowEvent) -> None:
        self._load()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        result, selected = self._result, self._search.selected or 0
        if result and (arrow := ARROWS.get(event.key())):
            row = selected + arrow.x() + arrow.y()
            self._search.select(min(max(row, 0), len(result.candidates) - 1))
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._search.examine()
        else:
            super().keyPressEvent(event)

    @property
    def _result(self) -> SearchResult | None:
        """None unless there is a list that may be seen."""
        listing = self._search.listing
        return listing.result if listing and listing.rows and not self._search.hidden else None

    def _pick(self, place: int) -> None:
        self._search.select(self._first + place)

    def _follow_listing(self) -> None:
        result = self._result
        self._portraits.clear()
        self.notice.clear()
        with QSignalBlocker(self.image):
            self.image.clear()
            if result:
                count = len(result.samples)
                self.image.addItems([f"Image {n + 1} of {count}" for n in range(count)])
                self.image.setCurrentIndex(result.leading)
        self.image.setVisible(self.image.count() > 1)
        self.subtitle.setText(_outcome(result) if result else "")
        if self._search.hidden:
            self.empty.say("The list is hidden", "Review it blind, or show it, to see its faces.")
        else:
            self.empty.say("No list yet", "A search's faces appear here, beside the probe's.")
        self._pages.setCurrentIndex(bool(result))
        self._load()

    def _load(self) -> None:
        """Holds the faces on show and those a page to either side, and reads any that it lacks."""
        result, count = self._result, self.count.currentData()
        self._first = first = (self._search.selected or 0) // count * count
        self.job.cancel()
        if result and result.planes and self.isVisible():
            image, listed = self.image.currentIndex(), result.candidates
            wanted: dict[Key, Callable[[], Portrait]] = {
                image: partial(Portrait.of, *result.planes.faces[image])
            }
            for each in (*listed[first : first + 2 * count], *listed[:first][-count:]):
                wanted[each.photo_id] = partial(_portrait, each)
            self._portraits = {k: held for k, held in self._portraits.items() if k in wanted}
            missing = {key: read for key, read in wanted.items() if key not in self._portraits}
            self.job.start(partial(_read, missing))
        self._show()

    def _take(self, progress: Progress) -> None:
        if isinstance(progress, PortraitRead) and progress.portrait:
            self._portraits[progress.key] = progress.portrait
            self._show()

    def _show(self) -> None:
        result, count = self._result, self.count.currentData()
        listed = result.candidates[self._first :][:count] if result else ()
        for place, tile in enumerate(self.tiles):
            policy = tile.sizePolicy()
            policy.setRetainSizeWhenHidden(place < count)  # so a short last page keeps the scale
            tile.setSizePolicy(policy)
            tile.setVisible(place < len(listed))
            tile.view.selected = self._first + place == self._search.selected
            if result and place < len(listed):
                each = listed[place]
                title, date = (
                    f"{each.rank}. {each.subject}",
                    taken(each.photo.stored.origin.captured),
                )
                tile.show_face(
                    self._portraits.get(each.photo_id), title, _standing(result, each), date
                )
            else:
                tile.show_face(None)
        image = self.image.currentIndex()
        self.probe.show_face(
            self._portraits.get(image), "Probe", _about_image(result, image) if result else ""
        )


def _outcome(result: SearchResult) -> str:
    if result.threshold is None:
        return "No threshold could be set, so no one is a candidate"
    found = counted(len(result.leads), "candidate") if result.leads else "No candidate"
    return f"{found} above the threshold of {signed(result.threshold, 3)}"


def _standing(result: SearchResult, listed: Candidate) -> str:
    score = signed(listed.score, 3)
    if listed.above_threshold:
        return f"Candidate: {score} is above the threshold"
    if result.threshold is None:
        return f"No candidate: {score}, with no threshold"
    if listed.score > result.threshold:
        return f"No candidate: {score}, but no verdict on this pair"
    return f"No candidate: {score} is under the threshold"


def _about_image(result: SearchResult, image: int) -> str:
    quality = result.samples[image].quality
    part = [part_played(result, image)] * bool(result.samples[1:])
    return " ".join([*part, *(quality.warnings if quality else ())])


def _portrait(listed: Candidate) -> Portrait:
    return Portrait.of(listed.photo.pixels(), listed.photo.stored.face)


def _read(wanted: Mapping[Key, Callable[[], Portrait]]) -> Workflow[None]:
    for key, read in wanted.items():
        yield PortraitRead("Reading photos", key=key, portrait=read())
