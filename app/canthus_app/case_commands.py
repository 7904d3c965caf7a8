"""The Case menu, and the questions that come before a case is left."""

from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFileDialog, QMenu, QMessageBox

from canthus_app.frame import WindowFrame
from canthus_app.protection.asking import ask_for_protection
from canthus_app.widgets.controls import action
from canthus_app.widgets.text import confirm

if TYPE_CHECKING:
    from canthus.casework.records import Digest
    from canthus.storage.keys import Protection

SUFFIX = ".case"
_Button = QMessageBox.StandardButton


class CaseCommands(QObject):
    def __init__(self, window: WindowFrame) -> None:
        super().__init__(window)
        self._window = window
        self._case_state = case_state = window.state.case_state
        self.new = action(self, "&New case…", self._ask_to_create, "Ctrl+Alt+N")
        self.choose = action(self, "&Open a case…", self._ask_to_open, "Ctrl+Alt+O")
        self.save = action(self, "&Save as a case…", self.ask_to_save, "Ctrl+S")
        self.report = action(self, "Re&port…", self._report, "Ctrl+P")
        self.extract = action(self, "&Extract the originals…", self._extract)
        self.verify = action(self, "&Verify", self._verify)
        self.close = action(self, "&Close the case", lambda: self._leaving(case_state.close))
        show = window.show_workspace
        case_state.probe_wanted.connect(lambda n: show("Search", lambda w: w.search.resume(n)))
        case_state.review_wanted.connect(
            lambda n: show("Examine", lambda w: w.examine_state.open_review(n))
        )
        case_state.candidate_wanted.connect(
            lambda n, rank: show("Examine", lambda w: w.examine_state.open_candidate(n, rank))
        )
        case_state.examination_wanted.connect(
            lambda n: show("Examine", lambda w: w.examine_state.open_examination(n))
        )
        case_state.file_wanted.connect(self.ask_to_save)
        case_state.triage_file_wanted.connect(self._ask_to_save_triage)
        case_state.replaced.connect(lambda: case_state.path and show("Case"))
        case_state.changed.connect(self._follow)
        self._follow()

    def fill(self, menu: QMenu, protection: list[QAction]) -> None:
        menu.addActions([self.new, self.choose])
        self._case_state.recent.add_menu(menu, self.open)
        menu.addActions([self.save, self.close])
        menu.addSeparator()
        menu.addActions([self.report, self.extract, self.verify])
        menu.addSeparator()
        menu.addActions(protection)

    def open(self, path: Path) -> None:
        current = self._case_state.path
        if not (current and current.resolve() == path.resolve()):
            self._leaving(lambda: self._case_state.open(path))

    def ask_to_save(self, triaged: Collection[str] | None = None) -> bool:
        """Give the quick search a file. Returns whether it has one.

        With `triaged`, the case is for a triage of the files that have those hashes.
        """
        case_state = self._case_state
        if not case_state.path:
            case_state.settle()
            photos = self._ask_for_photos(triaged)
            if photos is not None and (path := self._ask_for_file("Save as a case", new=True)):
                save = partial(case_state.save_as, path, photos)
                self._ask_for_protection(path, save, case_state.case.needs_protection)
                case_state.settle()
        return case_state.path is not None

    def may_leave(self) -> bool:
        case_state, window = self._case_state, self._window
        case_state.settle()
        unsaved = case_state.trouble and f"Some changes could not be saved. {case_state.trouble}"
        apart = (tab.workspace.work_in_no_case() for tab in window.tabs if tab.workspace)
        lost = " ".join(filter(None, (self._unrecorded(), *apart, unsaved)))
        if lost and not confirm(window, lost, "Leave anyway, and lose that work?", "Leave"):
            return False
        if not case_state.holds_unsaved_work():
            return True
        box = QMessageBox(window, textFormat=Qt.TextFormat.PlainText)
        box.setWindowTitle("Canthus")
        box.setText(
            "Save this quick search as a case?\n\n"
            "Otherwise its notes, markers, findings and opinions are lost."
        )
        box.setStandardButtons(_Button.Save | _Button.Discard | _Button.Cancel)
        box.setDefaultButton(_Button.Save)
        answer = box.exec()
        box.deleteLater()
        return answer == _Button.Discard or (answer == _Button.Save and self.ask_to_save())

    def _ask_to_save_triage(self, triaged: Collection[str]) -> None:
        self.ask_to_save(triaged)
        self._window.show_workspace("Triage")

    def _unrecorded(self) -> str:
        losses = (tab.workspace.unrecorded_work() for tab in self._window.tabs if tab.workspace)
        return " ".join(filter(None, losses))

    def _ask_for_photos(self, triaged: Collection[str] | None) -> "list[Digest] | None":
        """Those whose work belongs in the case. None if the analyst cancels."""
        from canthus_app.case.questioned_photos_dialog import QuestionedPhotosDialog

        case_state, for_triage = self._case_state, triaged is not None
        photos = case_state.questioned_photos()
        if triaged is None:
            ticked = [key for key in photos if key == case_state.at_hand]
        else:
            pictures = (each.picture for each in case_state.case.contents.probes.values())
            own = {each.sha256 for each in pictures if each.file_sha256 in triaged}
            ticked = [key for key, each in photos.items() if each.photos & own]
        if len(ticked) == len(photos) if for_triage else len(photos) < 2:
            return list(photos)
        dialog = QuestionedPhotosDialog(
            self._window, photos, ticked, self._unrecorded(), none_allowed=for_triage
        )
        return dialog.chosen if dialog.exec() else None

    def _leaving(self, change: Callable[[], None]) -> None:
        if self.may_leave():
            change()

    def _ask_to_create(self) -> None:
        if path := self._ask_for_file("New case", new=True):
            create = partial(self._case_state.open, path, create=True)
            self._leaving(lambda: self._ask_for_protection(path, create))

    def _ask_for_protection(
        self, path: Path, then: "Callable[[Protection | None], None]", required: bool = False
    ) -> None:
        inherited = self._window.state.gallery_protection()
        ask_for_protection(self._window, path, then, inherited, required)

    def _ask_to_open(self) -> None:
        if path := self._ask_for_file("Open a case", new=False):
            self.open(path)

    def _ask_for_file(self, title: str, *, new: bool) -> Path | None:
        folder = str(self._case_state.recent.folder())
        dialog = QFileDialog(self._window, title, folder, f"Cases (*{SUFFIX});;All files (*)")
        if new:  # no offer to replace a file: a case refuses one that exists
            dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
            dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
        else:
            dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        name = dialog.selectedFiles()[0] if dialog.exec() else ""
        dialog.deleteLater()
        if name and new and not name.lower().endswith(SUFFIX):  # "2027.014" has no suffix yet
            name += SUFFIX
        return Path(name) if name else None

    def _report(self) -> None:
        self._window.show_workspace("Case", lambda workspace: workspace.details.ask_for_report())

    def _extract(self) -> None:
        self._window.show_workspace("Case", lambda workspace: workspace.details.ask_to_extract())

    def _verify(self) -> None:
        self._window.show_workspace("Case", lambda workspace: workspace.details.verify())

    def _follow(self) -> None:
        saved, begun = self._case_state.path is not None, self._case_state.begun
        self.save.setEnabled(begun and not saved)
        self.close.setEnabled(begun or saved)
        self.close.setText("&Close the case" if saved else "&Clear the quick search")
        self.report.setEnabled(begun)
        self.extract.setEnabled(begun)
        self.verify.setEnabled(saved)
