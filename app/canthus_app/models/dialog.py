"""The Models dialog: installing YuNet and SFace, and a laboratory's own descriptors."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QDialog, QFileDialog, QWidget

from canthus.errors import InputError
from canthus.models.catalogue import (
    OWN_MODELS_TERMS,
    ModelStatus,
    PublishedModel,
    listing,
    models_folder,
)
from canthus.models.install import add_descriptor, copy_in, download, remove
from canthus.progress import Workflow
from canthus_app.jobs import Job
from canthus_app.models.model_row import ModelRow
from canthus_app.state import AppState
from canthus_app.theme import MARGIN
from canthus_app.widgets.controls import button, column, row
from canthus_app.widgets.notice import Notice
from canthus_app.widgets.progress import JobProgress
from canthus_app.widgets.scrolling import scrolling
from canthus_app.widgets.text import ElidedLabel, Label, confirm

_INTRODUCTION = (
    "Canthus works without these, and is more accurate with them. A download from huggingface.co"
    " sends nothing about your galleries, and every file is checked against its SHA-256."
    " An open gallery then makes the new templates from its originals."
)


class ModelsDialog(QDialog):
    def __init__(self, state: AppState, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Models")
        self.resize(700, 520)
        self._state, self._folder = state, models_folder()
        self._usable: set[str] | None = None
        self._closing = False
        self.rows: list[ModelRow] = []
        self.job, self._listing, self.notice = Job(self), Job(self), Notice()
        self.download = button("Download and install", self._download, primary=True)
        self.from_folder = button("Install from a folder…", self._copy)
        self.add_own = button("Add your own descriptor…", self._add_own)
        self.add_own.setToolTip("Choose the manifest, NAME.toml, that lies beside NAME.onnx.")
        self.close_button = button("Close", self.reject)
        self.progress = JobProgress(self.job)
        self._list = column()
        self._lay_out()
        for job in (self.job, self._listing):
            job.failed.connect(self.notice.error)
            job.busy_changed.connect(self._allow)
        self.job.cancelled.connect(lambda: self.notice.info("Stopped. No partial file was kept."))
        self.job.ended.connect(self._read)
        self._listing.ended.connect(self._close_if_asked)
        self._read()

    def reject(self) -> None:
        """Wait for work to stop, since what it had installed by then must still be taken up."""
        if self.job.busy or self._listing.busy:
            self._closing = True
            self.progress.cancel_button.click()
        else:
            super().reject()

    def _close_if_asked(self) -> None:
        if self._closing:
            self.reject()

    def _lay_out(self) -> None:
        buttons = self.add_own, self.from_folder, self.download, self.close_button
        for each in buttons:
            each.setAutoDefault(False)
        layout = column(
            Label("Optional models", "heading"),
            Label(_INTRODUCTION, "muted", wrap=True),
            scrolling(self._list),
            Label(OWN_MODELS_TERMS, "caption", wrap=True),
            ElidedLabel(f"Kept in {self._folder}", "caption"),
            self.notice,
            self.progress,
            row(buttons[0], None, *buttons[1:]),
            spacing=MARGIN,
        )
        layout.setContentsMargins(20, 16, 20, 16)
        self.setLayout(layout)
        self.close_button.setFocus()

    def _read(self) -> None:
        folder = self._folder
        self._listing.start(lambda: listing(folder), self._show)

    def _show(self, models: list[ModelStatus]) -> None:
        while self.rows:
            self.rows.pop().deleteLater()
        for model in models:
            self.rows.append(ModelRow(model, self._remove))
            self._list.addWidget(self.rows[-1])
        before, self._usable = self._usable, {m.name for m in models if m.status == "installed"}
        if before is not None and before != self._usable:
            self._state.reload_engine()
        self._allow()

    def _missing(self) -> list[PublishedModel]:
        models = (each.model for each in self.rows)
        return [each.published for each in models if each.published and each.status != "installed"]

    def _allow(self) -> None:
        idle = not (self.job.busy or self._listing.busy)
        for each in (self.download, self.from_folder):
            each.setEnabled(idle and bool(self._missing()))
        for each in (self.add_own, *(each.remove for each in self.rows)):
            each.setEnabled(idle)

    def _download(self) -> None:
        folder = self._folder
        self._install(lambda model: download(model, folder))

    def _copy(self) -> None:
        if source := QFileDialog.getExistingDirectory(self, "The folder that holds the models"):
            folder = self._folder
            self._install(lambda model: copy_in(model, Path(source), folder))

    def _install(self, fetch: Callable[[PublishedModel], Workflow[None]]) -> None:
        models = self._missing()
        self._start(lambda: _each(models, fetch))

    def _add_own(self) -> None:
        title, folder = "The descriptor's manifest", self._folder
        name, _ = QFileDialog.getOpenFileName(self, title, "", "Manifests (*.toml)")
        if name:
            self._start(lambda: f"Installed {add_descriptor(Path(name), folder).name}.")

    def _remove(self, model: ModelStatus) -> None:
        folder = self._folder

        def work() -> str:
            remove(model.name, folder)
            return f"Removed {model.title}."

        detail = "Searches will do without it. Galleries keep any templates that it made."
        if confirm(self, f"Remove {model.title}?", detail, "Remove"):
            self._start(work)

    def _start(self, work: Callable[[], str | Workflow[str]]) -> None:
        self.notice.clear()
        self.job.start(work, lambda said: self.notice.info(str(said)))


def _each(
    models: list[PublishedModel], fetch: Callable[[PublishedModel], Workflow[None]]
) -> Workflow[str]:
    """One model's failure does not stop the next."""
    problems = []
    for model in models:
        try:
            yield from fetch(model)
        except InputError as error:
            problems.append(str(error))
    if problems:
        raise InputError("\n".join(problems))
    return f"Installed {' and '.join(model.title for model in models)}."
