"""The search on screen. Whatever changes clears all that followed from it, at once."""

from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from canthus.casework.records import Marking, Search
from canthus.engine import Engine
from canthus.face.face import Face
from canthus.face.quality import Quality, assess
from canthus.media.photo import Photo
from canthus.media.preparation import Preparation
from canthus.progress import Progress, Workflow
from canthus.workflows.case_search import record_search
from canthus.workflows.search import SearchSettings
from canthus_app.jobs import Job
from canthus_app.search import loading
from canthus_app.search.loading import CandidateListing, LoadedPhoto, Measured, Reference
from canthus_app.state import AppState


class SearchState(QObject):
    """probe -> face -> quality and listing -> PSRs and the selected reference."""

    picture_wanted = Signal(Path)  # of a file that holds several
    probe_changed = Signal()
    face_changed = Signal()
    quality_changed = Signal()
    settings_changed = Signal()
    listing_changed = Signal()
    recorded = Signal()
    psr_measured = Signal(int)  # the row
    selection_changed = Signal()
    reference_changed = Signal()

    def __init__(self, parent: QObject, app: AppState) -> None:
        super().__init__(parent)
        self.app = app
        self.probe: LoadedPhoto | None = None
        self.marking: Marking | None = None
        self.quality: Quality | None = None
        self.settings = SearchSettings()
        self.listing: CandidateListing | None = None
        self.hidden = False  # the listing, for a blind review
        self.record: Search | None = None  # the listing in the case, a moment after it is shown
        self.psr: list[float] = []  # of the first rows; the others are on their way
        self.selected: int | None = None
        self.reference: Reference | None = None
        self.reading, self.assessing, self.searching = Job(self), Job(self), Job(self)
        self.measuring, self.fetching = Job(self), Job(self)
        self._followed: str | None = None  # the subject to select again after a rerun
        self._in_sight = False  # so nothing is searched before every panel is there to follow it
        self._due = False
        self.measuring.progressed.connect(self._add_psr)
        app.gallery_opened.connect(lambda: self.adjust(where={}))
        app.gallery_changed.connect(self.rerun)
        app.engine_changed.connect(self.rerun)
        app.rebuilding.ended.connect(self._run_if_due)
        self.reading.ended.connect(app.case_state.refresh)
        app.case_state.replaced.connect(self.close_probe)
        app.case_state.changed.connect(self._reveal_if_seen)

    @property
    def face(self) -> Face | None:
        return self.marking.face if self.marking else None

    @property
    def number(self) -> int | None:
        return self.probe.number if self.probe else None

    def resume(self, number: int) -> None:
        """Go to one of the case's probes."""
        app, case = self.app, self.app.case_state.case
        self.reading.start(lambda: loading.kept_probe(app.engine(), case, number), self._set_probe)

    def open_probe(self, path: Path) -> None:
        self._read(lambda engine: loading.read_probe(engine, path))

    def use_photo(self, photo: Photo) -> None:
        self._read(lambda engine: loading.find_faces(engine, photo))

    def paste_probe(self, image: QImage) -> None:
        self._read(lambda engine: loading.pasted_probe(engine, image))

    def prepare(self, preparation: Preparation) -> None:
        """Start again from the probe's original. The case keeps the probe as it was, too."""
        app, case, probe, face = self.app, self.app.case_state.case, self.probe, self.face
        if probe and preparation != probe.photo.preparation:
            self.reading.start(
                lambda: loading.prepared_probe(app.engine(), case, probe, face, preparation),
                self._set_probe,
            )

    def close_probe(self) -> None:
        self.reading.cancel()
        self._set_probe(None)

    def mark(self, marking: Marking | None, *, corrected: bool = False) -> None:
        """`corrected` says that it is still the same person."""
        face = marking.face if marking else None
        if face is self.face:
            return
        self.marking, case = marking, self.app.case_state.case
        if marking and (number := self.number):
            self.app.case_state.write(lambda: case.edit_probe(number, marking=marking))
        if not corrected:
            self._followed = None
            self._take_up_settings()
        self.assessing.cancel()
        self._set_quality(None)
        if face and (probe := self.probe):
            self.assessing.start(lambda: assess(probe.photo.pixels, face), self._set_quality)
        self.rerun()
        self.face_changed.emit()

    def adjust(self, **changes: Any) -> None:
        """Change fields of the settings, and search again."""
        self.settings = replace(self.settings, **changes)
        self.settings_changed.emit()
        self.rerun()

    def set_in_sight(self, in_sight: bool) -> None:
        """Out of sight a search is cleared but not rerun, so it cannot slow an import."""
        self._in_sight = in_sight
        self._run_if_due()

    def rerun(self) -> None:
        self._due = True
        self.searching.cancel()
        self._set_listing(None)
        self._run_if_due()

    def reveal(self) -> None:
        """Show the list, which the case notes: no later review of it is blind."""
        self.hidden = False
        self._record()
        self._show_listing()

    def examine(self) -> None:
        if self.record and self.listing and self.selected is not None:
            rank = self.listing.rows[self.selected].candidate.rank
            self.app.case_state.candidate_wanted.emit(self.record.number, rank)

    def select(self, index: int | None) -> None:
        if index == self.selected:
            return
        self.selected = index
        self.fetching.cancel()
        self._set_reference(None)
        if index is not None and self.listing:
            row = self.listing.rows[index]
            self._followed = row.candidate.subject_id
            self.fetching.start(lambda: loading.read_reference(row), self._set_reference)
        self.selection_changed.emit()

    def _read(self, work: Callable[[Engine], Workflow[LoadedPhoto | Path]]) -> None:
        case = self.app.case_state.case
        self.reading.start(lambda: loading.filed(case, work(self.app.engine())), self._set_probe)

    def _take_up_settings(self) -> None:
        """A face that was searched before has its settings again. Another has no override."""
        self.settings, face = replace(self.settings, override=None), self.face
        for each in self.app.case_state.case.contents.searches_of(self.number):
            if face and each.marking and each.marking.face.coincides(face):
                self.settings = SearchSettings(**asdict(each.settings))
        self.settings_changed.emit()

    def _set_probe(self, probe: LoadedPhoto | Path | None) -> None:
        if isinstance(probe, Path):
            self.picture_wanted.emit(probe)
            return
        self.probe = probe
        if probe:
            self.app.case_state.at_hand = probe.sha256
        self.mark(None)
        self.probe_changed.emit()

    def _set_quality(self, quality: Quality | None) -> None:
        self.quality = quality
        self.quality_changed.emit()

    def _run_if_due(self) -> None:
        app, settings = self.app, self.settings
        gallery, probe, face = app.gallery, self.probe, self.face
        if self._due and self._in_sight and gallery and probe and face and not app.rebuilding.busy:
            self._due = False
            pixels = probe.photo.pixels
            self.searching.start(
                lambda: loading.list_candidates(app.engine(), gallery, [(pixels, face)], settings),
                self._set_listing,
            )

    def _set_listing(self, listing: CandidateListing | None) -> None:
        self.measuring.cancel()
        self.select(None)
        self.listing, self.record, self.psr = listing, None, []
        self.hidden = bool(
            listing and listing.rows and self.app.case_state.blind and not self._seen()
        )
        self.recorded.emit()
        self._record()
        self._show_listing()

    def _reveal_if_seen(self) -> None:
        if self.hidden and self._seen():
            self.reveal()

    def _seen(self) -> bool:
        probe, face, contents = self.probe, self.face, self.app.case_state.case.contents
        return bool(probe and face and contents.face_seen(probe.picture, face))

    def _record(self) -> None:
        case, listing, number, marking = (
            self.app.case_state.case,
            self.listing,
            self.number,
            self.marking,
        )
        known, shown = self.record, not self.hidden
        if not (listing and number and marking):
            return

        def work() -> Search:
            record = known or record_search(
                self.app.engine(), case, [(number, marking)], listing.result
            )
            if shown:
                case.show_list(record.number)
            return record

        def done(record: Search) -> None:
            if listing is self.listing:
                self.record = record
                self.recorded.emit()

        self.app.case_state.write(work, done)

    def _show_listing(self) -> None:
        self.listing_changed.emit()
        listing = self.listing
        if self.hidden or not (listing and listing.rows):
            return
        rows = listing.rows
        self.measuring.start(lambda: loading.measure_psr(listing.result, 0))
        subjects = [row.candidate.subject_id for row in rows]
        if self._followed in subjects:
            self.select(subjects.index(self._followed))
        else:
            self.select(0)
            if not rows[0].candidate.above_threshold:  # the next search need not follow them
                self._followed = None

    def _add_psr(self, progress: Progress) -> None:
        if isinstance(progress, Measured):
            self.psr.append(progress.psr)
            self.psr_measured.emit(progress.done - 1)

    def _set_reference(self, reference: Reference | None) -> None:
        self.reference = reference
        self.reference_changed.emit()
