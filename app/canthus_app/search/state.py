"""The search on screen. Whatever changes clears all that followed from it, at once."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from canthus.casework.probes import probe_groups
from canthus.casework.records import Marking, Search
from canthus.engine import Engine
from canthus.face.face import Face
from canthus.face.quality import Quality, assess
from canthus.media.photo import Photo
from canthus.media.preparation import Preparation
from canthus.progress import Progress, Workflow
from canthus.workflows.case_search import record_search
from canthus.workflows.search import SearchSettings
from canthus_app.gallery.audit_trail import AuditTrail
from canthus_app.jobs import Job
from canthus_app.search import loading, set_loading
from canthus_app.search.loading import CandidateListing, LoadedPhoto, Measured, Reference
from canthus_app.search.set_loading import LoadedSet, SetImage
from canthus_app.state import AppState

_UNLOGGED = "The list stays hidden, because a read-only case cannot log that it was shown."


class SearchState(QObject):
    """probe -> face -> quality and listing -> PSRs and the selected reference.

    Where several images are searched together, `probe` and `marking` are those of the one on show.
    """

    picture_wanted = Signal(Path)  # of a file that holds several
    images_changed = Signal()
    images_remarked = Signal(list)  # on files that were not added, and faces that were chosen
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
        self.images: Sequence[SetImage] = ()  # none, or at least two
        self.shown = 0  # the place of the image on show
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
        self._turning = False  # to another image, while the panels catch up with its face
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
        """Go to one of the case's probes, with the other images that it was last searched with."""
        app, case = self.app, self.app.case_state.case
        searches = reversed(list(case.contents.searches.values()))
        last = next((each for each in searches if number in each.probes), None)
        if last and [number] not in probe_groups(case.contents):
            self._read_set(lambda engine: set_loading.kept_set(engine, case, last, number))
        else:
            self.reading.start(lambda: loading.kept_probe(app.engine(), case, number), self._open)

    def open_together(self, faces: Sequence[tuple[Photo, Face]]) -> None:
        """Search with several faces of one person, as one probe."""
        case = self.app.case_state.case
        self._read_set(lambda engine: set_loading.given_set(engine, case, faces))

    def add_images(self, added: Sequence[Path | Photo]) -> None:
        """More images of the person whose face is chosen, or the first ones of a new probe."""
        case, before = self.app.case_state.case, self.images
        if not before and self.probe and self.marking:
            before = [SetImage.of(self.probe, self.marking)]
        self._read_set(lambda engine: set_loading.extended_set(engine, case, before, added))

    def remove_image(self) -> None:
        """Take out the one on show. The case keeps it as a probe of its own."""
        rest = [image for place, image in enumerate(self.images) if place != self.shown]
        if rest:
            self._set_images(LoadedSet(rest, min(self.shown, len(rest) - 1)))

    def show_image(self, place: int) -> None:
        """Turn the landmarks, poses and planes to another image. The list stays as it is."""
        if place != self.shown and 0 <= place < len(self.images):
            self._show_image(self.images[place], place)
            self._measure()
            self.reference_changed.emit()
            self._run_if_due()

    def faces(self) -> list[tuple[LoadedPhoto, Marking]]:
        """All that are searched with."""
        if self.images:
            return [(image.loaded, image.marking) for image in self.images]
        return [(self.probe, self.marking)] if self.probe and self.marking else []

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
        self._open(None)

    def mark(self, marking: Marking | None, *, corrected: bool = False) -> None:
        """`corrected` says that it is still the same person."""
        face = marking.face if marking else None
        if face is self.face or self._turning:
            return
        if self.images and self.probe and marking:
            changed = SetImage.of(self.probe, marking)
            self.images = [changed if n == self.shown else x for n, x in enumerate(self.images)]
            self.images_changed.emit()
        self.marking, case = marking, self.app.case_state.case
        if marking and (number := self.number):
            self.app.case_state.write(lambda: case.edit_probe(number, marking=marking))
        if not corrected:
            self._followed = None
            self._take_up_settings()
        self._assess()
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
        if self._must_hide(wanted=False):
            self.app.case_state.refused.emit(_UNLOGGED)
            return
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
        self.reading.start(lambda: loading.filed(case, work(self.app.engine())), self._open)

    def _read_set(self, work: Callable[[Engine], Workflow[LoadedSet]]) -> None:
        self.reading.start(lambda: work(self.app.engine()), self._set_images)

    def _set_images(self, loaded: LoadedSet) -> None:
        self.searching.cancel()
        self._set_listing(None)
        self.images = loaded.images if loaded.images[1:] else ()
        self._show_image(loaded.images[loaded.shown], loaded.shown if self.images else 0)
        self._take_up_settings()
        self.images_changed.emit()
        self.images_remarked.emit(list(loaded.remarks))
        self.rerun()

    def _show_image(self, image: SetImage, place: int) -> None:
        self.probe, self.marking, self.shown = image.loaded, image.marking, place
        self.app.case_state.at_hand = image.loaded.sha256
        self._assess()
        self._turning = True
        self.probe_changed.emit()
        self._turning = False
        self.face_changed.emit()

    def _assess(self) -> None:
        self.assessing.cancel()
        self._set_quality(None)
        if (face := self.face) and (probe := self.probe):
            self.assessing.start(lambda: assess(probe.photo.pixels, face), self._set_quality)

    def _take_up_settings(self) -> None:
        """A face that was searched before has its settings again. Another has no override."""
        self.settings, face = replace(self.settings, override=None), self.face
        for each in self.app.case_state.case.contents.searches_of(self.number):
            if face and each.marking and each.marking.face.coincides(face):
                self.settings = SearchSettings(**asdict(each.settings))
        self.settings_changed.emit()

    def _open(self, probe: LoadedPhoto | Path | None) -> None:
        if isinstance(probe, Path):
            self.picture_wanted.emit(probe)
            return
        self.images, self.shown = (), 0
        self.images_changed.emit()
        self._set_probe(probe)

    def _set_probe(self, probe: LoadedPhoto | None) -> None:
        self.probe = probe
        if probe:
            self.app.case_state.at_hand = probe.sha256
        self.mark(None)
        self.probe_changed.emit()

    def _set_quality(self, quality: Quality | None) -> None:
        self.quality = quality
        self.quality_changed.emit()

    def _run_if_due(self) -> None:
        app, gallery = self.app, self.app.gallery
        if self._due and self._in_sight and gallery and self.face and not app.rebuilding.busy:
            self._due = False
            settings = self.settings.logged(AuditTrail.of(app).reason, app.case_state.case)
            faces = [(loaded.photo.pixels, marking.face) for loaded, marking in self.faces()]
            self.searching.start(
                lambda: loading.list_candidates(app.engine(), gallery, faces, settings),
                self._set_listing,
            )

    def _set_listing(self, listing: CandidateListing | None) -> None:
        self.measuring.cancel()
        self.select(None)
        self.listing, self.record, self.psr = listing, None, []
        self.hidden = bool(listing and listing.rows) and self._must_hide(self.app.case_state.blind)
        self.recorded.emit()
        self._record()
        self._show_listing()

    def _reveal_if_seen(self) -> None:
        if self.hidden and self._seen():
            self.reveal()

    def _must_hide(self, wanted: bool) -> bool:
        case, faces = self.app.case_state.case, self.faces()
        hiding = (case.must_hide(photo.picture, each.face, wanted) for photo, each in faces)
        return any(hiding) and not self._seen()

    def _seen(self) -> bool:
        contents = self.app.case_state.case.contents
        return any(contents.face_seen(photo.picture, each.face) for photo, each in self.faces())

    def _record(self) -> None:
        case, listing, faces = self.app.case_state.case, self.listing, self.faces()
        probes = [(photo.number, marking) for photo, marking in faces if photo.number]
        known, shown = self.record, not self.hidden
        if not (listing and probes and len(probes) == len(faces)):
            return

        def work() -> Search:
            record = known or record_search(self.app.engine(), case, probes, listing.result)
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
        self._measure()
        subjects = [row.candidate.subject_id for row in rows]
        if self._followed in subjects:
            self.select(subjects.index(self._followed))
        else:
            self.select(0)
            if not rows[0].candidate.above_threshold:  # the next search need not follow them
                self._followed = None

    def _measure(self) -> None:
        self.psr, listing, shown = [], self.listing, self.shown
        if listing and listing.rows and not self.hidden:
            self.measuring.start(lambda: loading.measure_psr(listing.result, shown))

    def _add_psr(self, progress: Progress) -> None:
        if isinstance(progress, Measured):
            self.psr.append(progress.psr)
            self.psr_measured.emit(progress.done - 1)

    def _set_reference(self, reference: Reference | None) -> None:
        self.reference = reference
        self.reference_changed.emit()
