"""The probe: its photo, its faces and landmarks, and how good it is."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QStackedWidget

from canthus.casework.probes import probe_for
from canthus.casework.records import Marking
from canthus_app.search.image_strip import ImageStrip
from canthus_app.search.preparing import Preparing
from canthus_app.search.probe_queue import ProbeQueue
from canthus_app.search.queueing import Queueing
from canthus_app.search.state import SearchState
from canthus_app.widgets.controls import action, button, column, holder, tool_button
from canthus_app.widgets.empty import EmptyState
from canthus_app.widgets.face_editor import FaceEditor, Marked
from canthus_app.widgets.facts import Facts
from canthus_app.widgets.frame_dialog import choose_frame
from canthus_app.widgets.menu_buttons import menu_button
from canthus_app.widgets.notice import Notice
from canthus_app.widgets.opening import ask_for_photos
from canthus_app.widgets.panel import Panel
from canthus_app.widgets.progress import JobProgress
from canthus_app.widgets.scrolling import scrolling
from canthus_app.wording import place_in_file

LEAST_PHOTO = 160  # pixels
MOST_FACTS = 9  # lines in sight


class ProbePanel(Panel):
    def __init__(self, search: SearchState) -> None:
        super().__init__("Probe")
        self._search = search
        self._found: object = None  # the chosen face, before any correction
        self._earlier: Marking | None = None  # as the case had it when the probe was opened
        self.editor = FaceEditor(search.app)
        self.facts, self.notice, self.cautions = Facts(), Notice(), Notice(closable=False)
        self.preparing = Preparing(self, search)
        self.queue, self.queueing = ProbeQueue(self, search), Queueing(self, search.app.case_state)
        self.queue_faces = action(self, "&Queue every face", self._queue_faces)
        self.queue_faces.setEnabled(False)
        self.strip = ImageStrip(search)
        self.refused = Notice()  # files left out of the queue, which outlasts the next probe
        self.demo_probes = QMenu(self)
        self._demo_button = menu_button("Demo probes", self.demo_probes, flat=True)
        self.header.addWidget(self._demo_button)
        self.header.addWidget(self.preparing.prepare_button)
        opening = action(self, "Open a probe…", self.ask_for_probe, icon="folder")
        self.header.addWidget(tool_button(self.strip.add))
        self.header.addWidget(tool_button(opening))
        self.open_button = button("Open a probe…", self.ask_for_probe, primary=True)
        advice = "Drop a photo or a video here, or paste a picture. Several photos make a queue."
        self._pages = QStackedWidget()
        self._pages.addWidget(EmptyState("photo", "No probe yet", advice, self.open_button))
        facts = scrolling(self.facts)  # which give way to the photo in a short window
        facts.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        facts.setMaximumHeight(MOST_FACTS * (self.fontMetrics().lineSpacing() + 3))
        self.editor.view.setMinimumHeight(LEAST_PHOTO)
        filled = column(self.editor, facts, self.cautions, self.preparing, spacing=10)
        filled.setStretch(0, 1)
        filled.setStretch(1, 1)
        self._pages.addWidget(holder(filled))
        progress = JobProgress(search.reading), JobProgress(self.queueing.job)
        parts = column(self.queue, self.strip, self.refused, self.notice, self._pages, *progress)
        parts.setStretchFactor(self._pages, 1)
        self.body.addLayout(parts)
        self.queueing.queued.connect(self._start_queue)
        self.queueing.job.failed.connect(self.refused.error)
        search.picture_wanted.connect(self._choose_picture)
        search.probe_changed.connect(self._show_probe)
        search.images_remarked.connect(lambda remarks: self._start_queue([], remarks))
        search.quality_changed.connect(self._describe)
        search.reading.failed.connect(self.notice.error)
        search.assessing.failed.connect(self.cautions.error)
        search.app.gallery_opened.connect(self._follow_demo)
        self.editor.face_changed.connect(self._use_face)
        self._follow_demo()

    def ask_for_probe(self) -> None:
        if paths := ask_for_photos(self, "Open probes", several=True):
            self.open_probes(paths)

    def open_probes(self, paths: list[Path]) -> None:
        self.open_probe(paths[0]) if len(paths) == 1 else self.queueing.add_files(paths)

    def open_probe(self, path: Path) -> None:
        self.notice.clear()
        self._search.open_probe(path)

    def offer_aspect(self, factor: float | None) -> None:
        """Offer to make the face, as it is on screen, that many times as wide for its height.

        None withdraws the offer, as does another probe or face.
        """
        self.preparing.offer_aspect(factor)

    def _follow_demo(self) -> None:
        demo = self._search.app.demo
        self._demo_button.setVisible(demo is not None)
        self.demo_probes.clear()
        for probe in demo.probes.values() if demo else ():
            opening = partial(self.open_probe, probe.path)
            self.demo_probes.addAction(action(self.demo_probes, probe.title, opening))
        case_state = self._search.app.case_state
        if demo and not (case_state.begun or case_state.path or self._search.reading.busy):
            self.open_probe(demo.probes["turned"].path)

    def _start_queue(self, numbers: list[int], problems: list[str]) -> None:
        more = [f"{len(problems) - 3} more files were left out."] if len(problems) > 3 else []
        self.refused.warning("\n".join([*problems[:3], *more]))
        if numbers:
            self._search.resume(numbers[0])

    def _queue_faces(self) -> None:
        search, probe = self._search, self._search.probe
        assert probe
        case, photo, faces = search.app.case_state.case, probe.photo, probe.faces
        search.app.case_state.write(
            lambda: [probe_for(case, photo, Marking(face, among=len(faces))) for face in faces],
            lambda numbers: None if search.face else search.resume(numbers[0]),
        )

    def _choose_picture(self, path: Path) -> None:
        app = self._search.app
        if photo := choose_frame(self, path, app, lambda: app.triage_wanted.emit([path])):
            self._search.use_photo(photo)

    def _show_probe(self) -> None:
        probe = self._search.probe
        self.notice.clear()
        self._pages.setCurrentIndex(1 if probe else 0)
        self.subtitle.setText(probe.photo.name if probe else "")
        self.queue_faces.setEnabled(bool(probe and probe.number and len(probe.faces) > 1))
        kept = self._search.app.case_state.case.contents.probes.get(self._search.number or 0)
        self._earlier = was = self._search.marking or (kept.marking if kept else None)
        earlier = Marked(was.found or was.face, was.face, was.pins) if was else None
        if probe:
            self.editor.resume(probe.photo.pixels, earlier, probe.faces)
        else:
            self.editor.clear()
        self._describe()

    def _use_face(self) -> None:
        chosen = self.editor.marking.chosen
        before, self._found = self._found, chosen.found if chosen else None
        marking = self._marking(chosen) if chosen else None
        self._search.mark(marking, corrected=self._found is before)

    def _marking(self, chosen: Marked) -> Marking:
        faces, was = self._search.probe.faces if self._search.probe else (), self._earlier
        if was and chosen.found is (was.found or was.face):
            placed, among = was.placed, was.among
        else:
            placed, among = chosen.found not in faces, len(faces)
        return Marking(
            chosen.face, chosen.found if chosen.pins else None, chosen.pins, placed, among
        )

    def _describe(self) -> None:
        probe, face, quality = self._search.probe, self._search.face, self._search.quality
        if face and not quality:
            return  # it is moments away, and the photo must not change size during a correction
        facts = list(quality.facts) if face and quality else []
        if probe:
            photo = probe.photo
            height, width = photo.pixels.shape[:2]
            facts.append(("Size", f"{width:,} × {height:,} px"))
            facts += place_in_file(photo.page, photo.time)
            facts.append(("SHA-256", probe.sha256))
        self.facts.state(facts)
        self.cautions.warning("\n".join(quality.warnings) if quality else "")
        self.offer_aspect(quality.aspect if quality else None)
