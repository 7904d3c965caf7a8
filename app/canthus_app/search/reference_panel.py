"""The selected candidate: their photo, their record, and what each matcher made of the pair."""

from pathlib import PureWindowsPath

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget

from canthus_app.search.loading import Reference
from canthus_app.search.state import SearchState
from canthus_app.widgets.controls import button, column, holder, row
from canthus_app.widgets.empty import EmptyState
from canthus_app.widgets.face_view import FacePhotoView
from canthus_app.widgets.facts import Facts
from canthus_app.widgets.notice import Notice
from canthus_app.widgets.panel import Panel
from canthus_app.widgets.score_facts import score_facts
from canthus_app.widgets.scrolling import scrolling
from canthus_app.wording import place_in_file


class ReferencePanel(Panel):
    def __init__(self, search: SearchState) -> None:
        super().__init__("Reference")
        self._search = search
        self.view = FacePhotoView("The candidate's photo")
        self.view.set_marked(False)
        self.facts, self.notice = Facts("PLS votes "), Notice()
        details = scrolling(self.facts)
        details.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        filled = row(self.view, details, spacing=12)
        filled.setStretch(0, 1)
        filled.setStretch(1, 1)
        self._pages = QStackedWidget()
        advice = "Select a row above to see the photo and each matcher's score."
        self._pages.addWidget(EmptyState("face", "Nobody is selected", advice))
        self._pages.addWidget(holder(filled))
        self.body.addLayout(column(self.notice, self._pages))
        self.examine = button("Examine", search.examine, primary=True)
        self.header.addWidget(self.examine)
        for signal in (search.selection_changed, search.recorded):
            signal.connect(self._offer)
        self._offer()
        search.reference_changed.connect(self._show)
        search.fetching.failed.connect(self.notice.error)

    def _offer(self) -> None:
        self.examine.setVisible(self._search.selected is not None)
        self.examine.setEnabled(self._search.record is not None)

    def _show(self) -> None:
        reference = self._search.reference
        self.notice.warning((reference and reference.row.candidate.withheld) or "")
        self._pages.setCurrentIndex(0 if self._search.selected is None else 1)
        self.subtitle.setText(reference.subject.label if reference else "")
        self.view.set_photo(reference.pixels if reference else None)
        face = reference.row.photo.face if reference else None
        self.view.set_faces([face] if face else [], face)
        self.view.show_face()
        self.facts.state(
            *((score_facts(reference.row.candidate), _record(reference)) if reference else ())
        )


def _record(reference: Reference) -> list[tuple[str, str]]:
    origin, subject = reference.row.photo.origin, reference.subject
    facts = [
        ("Taken", origin.captured.isoformat() if origin.captured else ""),
        ("Source", origin.source),
        ("File", PureWindowsPath(origin.name).name),  # which knows both kinds of slash
        *place_in_file(origin.page, origin.seconds),
        ("Pixel aspect", f"Set to {origin.aspect:g}" if origin.aspect else ""),
        ("Photos", str(len(subject.photo_ids))),
        ("Id", subject.id),
        *subject.fields.items(),
    ]
    return [(name, value) for name, value in facts if value]
