"""The empty window."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLabel, QLayout, QWidget

from canthus_app import gallery_files
from canthus_app.case_commands import CaseCommands
from canthus_app.state import AppState
from canthus_app.theme import font, icon
from canthus_app.widgets.controls import button, column, holder, row
from canthus_app.widgets.text import Label, plain_caption, plain_tip

SHOWN_RECENT = 4


class Welcome(QFrame):
    def __init__(
        self, state: AppState, open_probe: Callable[[], None], cases: CaseCommands
    ) -> None:
        super().__init__()
        mark = QLabel()
        mark.setPixmap(icon("canthus").pixmap(72, 72))
        name = Label("Canthus")
        name.setFont(font(2.3, strong=True))
        purpose = Label("Forensic face comparison, on this computer alone.", "muted")
        purpose.setFont(font(1.15))
        self.demo = button("Open the demo", state.open_demo, primary=True)
        self.probe = button("Open a probe…", open_probe)
        create = button("New gallery…", lambda: gallery_files.ask_to_create(state, self))
        choose = button("Open a gallery…", lambda: gallery_files.ask_to_open(state, self))
        self.open_case = button("Open a case…", cases.choose.trigger)
        case_buttons = self.open_case, button("New case…", cases.new.trigger)
        cards = row(
            None,
            WelcomeCard(
                "search", "Try it", "Search a gallery of people who do not exist.", self.demo
            ),
            WelcomeCard(
                "gallery", "Use your gallery", "One file holds your references.", choose, create
            ),
            WelcomeCard(
                "photo", "Look at a photo", "Or drop or paste one anywhere here.", self.probe
            ),
            WelcomeCard("case", "Work a case", "One file keeps all that you do.", *case_buttons),
            None,
            spacing=12,
        )
        caution = Label("A search gives a lead, never an identification.", "muted")
        layout = column(None, mark, name, purpose, spacing=6)
        layout.addSpacing(26)
        layout.addLayout(cards)
        layout.addSpacing(10)
        layout.addWidget(holder(self._recent(state)))
        layout.addStretch(1)
        layout.addWidget(caution)
        layout.setContentsMargins(0, 0, 0, 20)
        for label in (mark, name, purpose, caution):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(layout)

    @staticmethod
    def _recent(state: AppState) -> QLayout:
        paths = state.recent.paths()[:SHOWN_RECENT]
        links = [
            button(plain_caption(path.name), partial(state.open_gallery, path)) for path in paths
        ]
        for link, path in zip(links, paths):
            link.setFlat(True)
            link.setMaximumWidth(200)
            link.setToolTip(plain_tip(str(path)))
        return row(None, Label("Recent" if paths else "", "muted"), *links, None, spacing=4)


class WelcomeCard(QFrame):
    def __init__(self, picture: str, title: str, text: str, *buttons: QWidget) -> None:
        super().__init__()
        self.setFixedWidth(28 * self.fontMetrics().averageCharWidth() + 50)
        mark = QLabel()
        mark.setPixmap(icon(picture).pixmap(24, 24))
        layout = column(mark, Label(title, "heading"), Label(text, "muted", wrap=True), spacing=6)
        layout.addSpacing(8)
        layout.addStretch()
        for each in buttons:
            layout.addWidget(each)
        layout.setContentsMargins(18, 18, 18, 18)
        self.setLayout(layout)
