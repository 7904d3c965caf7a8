"""The probe: its photo, its faces and landmarks, and how good it is."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QMenu, QPushButton, QStackedWidget

from canthus.media.photo import SUFFIXES
from canthus_app.search.state import SearchState
from canthus_app.search.wording import degrees, place_in_file
from canthus_app.widgets.controls import action, button, column, holder, tool_button
from canthus_app.widgets.empty import EmptyState
from canthus_app.widgets.face_editor import FaceEditor
from canthus_app.widgets.facts import Facts
from canthus_app.widgets.frame_dialog import choose_frame
from canthus_app.widgets.notice import Notice
from canthus_app.widgets.panel import Panel
from canthus_app.widgets.progress import JobProgress


class ProbePanel(Panel):
    def __init__(self, search: SearchState) -> None:
        super().__init__("Probe")
        self._search = search
        self._folder = Path.home()
        self._found: object = None  # the chosen face, before any correction
        self.editor = FaceEditor(search.app)
        self.facts, self.notice, self.cautions = (
            Facts(),
            Notice(),
            Notice(closable=False),
        )
        self.demo_probes = QMenu(self)
        self._demo_button = QPushButton("Demo probes", flat=True)
        self._demo_button.setMenu(self.demo_probes)
        self.header.addWidget(self._demo_button)
        opening = action(self, "Open a probe…", self.ask_for_probe, icon="folder")
        self.header.addWidget(tool_button(opening))
        self.open_button = button("Open a probe…", self.ask_for_probe, primary=True)
        advice = "Drop a photo or a video here, or paste a picture."
        self._pages = QStackedWidget()
        self._pages.addWidget(EmptyState("photo", "No probe yet", advice, self.open_button))
        filled = column(self.editor, self.facts, self.cautions, spacing=10)
        filled.setStretch(0, 1)
        self._pages.addWidget(holder(filled))
        self.body.addLayout(column(self.notice, self._pages, JobProgress(search.reading)))
        search.picture_wanted.connect(self._choose_picture)
        search.probe_changed.connect(self._show_probe)
        search.quality_changed.connect(self._describe)
        search.reading.failed.connect(self.notice.error)
        search.assessing.failed.connect(self.cautions.error)
        search.app.gallery_opened.connect(self._follow_demo)
        self.editor.face_changed.connect(self._use_face)
        self._follow_demo()

    def ask_for_probe(self) -> None:
        patterns = " ".join(f"*{suffix} *{suffix.upper()}" for suffix in SUFFIXES)
        name, _ = QFileDialog.getOpenFileName(
            self,
            "Open a probe",
            str(self._folder),
            f"Photos and videos ({patterns});;All files (*)",
            options=QFileDialog.Option.HideNameFilterDetails,
        )
        if name:
            self._folder = Path(name).parent
            self.open_probe(Path(name))

    def open_probe(self, path: Path) -> None:
        self.notice.clear()
        self._search.open_probe(path)

    def _follow_demo(self) -> None:
        demo = self._search.app.demo
        self._demo_button.setVisible(demo is not None)
        self.demo_probes.clear()
        for probe in demo.probes.values() if demo else ():
            opening = partial(self.open_probe, probe.path)
            self.demo_probes.addAction(action(self.demo_probes, probe.title, opening))
        if demo and not self._search.probe and not self._search.reading.busy:
            self.open_probe(demo.probes["turned"].path)

    def _choose_picture(self, path: Path) -> None:
        if photo := choose_frame(self, path):
            self._search.use_photo(photo)

    def _show_probe(self) -> None:
        probe = self._search.probe
        self.notice.clear()
        self._pages.setCurrentIndex(1 if probe else 0)
        self.subtitle.setText(probe.photo.name if probe else "")
        self.editor.edit(probe.photo.pixels if probe else None, probe.faces if probe else ())
        self._describe()

    def _use_face(self) -> None:
        chosen = self.editor.marking.chosen
        before, self._found = self._found, chosen.found if chosen else None
        self._search.set_face(self.editor.face, corrected=self._found is before)

    def _describe(self) -> None:
        probe, face, quality = self._search.probe, self._search.face, self._search.quality
        if face and not quality:
            return  # it is moments away, and the photo must not change size during a correction
        facts = []
        if face and quality:
            pose = face.pose
            facts += [
                ("Quality", f"{quality.score:.2f} out of 1"),
                ("Between the eyes", f"{quality.eye_distance:,.0f} px"),
                ("Yaw, pitch, roll", ",  ".join(map(degrees, (pose.yaw, pose.pitch, pose.roll)))),
                ("Covered", ", ".join(quality.covered).capitalize() or "Nothing"),
            ]
        if probe:
            photo = probe.photo
            height, width = photo.pixels.shape[:2]
            facts.append(("Size", f"{width:,} × {height:,} px"))
            facts += place_in_file(photo.page, photo.time)
            facts.append(("SHA-256", probe.sha256))
        self.facts.state(facts)
        self.cautions.warning("\n".join(quality.warnings) if quality else "")
