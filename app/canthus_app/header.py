"""The strip under the menus: the workspaces, and which gallery and case are open."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QFrame, QTabBar

from canthus_app.case.badge import CaseBadge
from canthus_app.state import AppState
from canthus_app.tabs import WORKSPACES
from canthus_app.theme import GAP, MARGIN, icon
from canthus_app.widgets.controls import row
from canthus_app.widgets.progress import JobProgress
from canthus_app.widgets.text import ElidedLabel, Label, counted, plain_tip


class WindowHeader(QFrame):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self.tabs = QTabBar(expanding=False, usesScrollButtons=False)
        self.tabs.setAccessibleName("Workspace")
        self.tabs.setIconSize(QSize(17, 17))
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for title in WORKSPACES:
            self.tabs.addTab(icon(title.lower()), title)
        self.name, self.contents = ElidedLabel(role="strong"), Label(role="muted")
        self.name.setMaximumWidth(300)
        layout = row(self.tabs, None)
        for job, waiting in ((state.opening, "Opening…"), (state.rebuilding, "Checking templates")):
            progress = JobProgress(job, waiting)
            progress.setMaximumWidth(420)
            layout.addWidget(progress, 100)
        layout.addWidget(self.name)
        layout.addWidget(self.contents)
        self.case = CaseBadge(state.case_state)
        layout.addWidget(self.case)
        layout.setContentsMargins(GAP, 0, GAP + MARGIN, 0)
        self.setLayout(layout)
        state.summary_changed.connect(self._describe)
        self._describe()

    def _describe(self) -> None:
        gallery, summary = self._state.gallery, self._state.summary
        name = "Demo gallery" if self._state.demo else gallery.path.name if gallery else ""
        self.name.setText(name)
        self.name.setToolTip(plain_tip(str(gallery.path)) if gallery else "")
        facts = [] if gallery else ["No gallery is open"]
        if summary:
            facts += counted(summary.subjects, "person", "people"), counted(summary.photos, "photo")
        if gallery and gallery.protection:
            facts.append("protected")
        if gallery and gallery.read_only:
            facts.append("read-only")
        self.contents.setText("  ·  ".join(facts))
