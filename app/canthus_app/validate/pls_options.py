"""The Protocol panel's rows for the experiments of PLS's paper."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QFormLayout, QWidget

from canthus.evaluation.pls_plan import PLS_SETTINGS, TRAINED_ELSEWHERE, PlsPlan
from canthus_app.widgets.controls import button, column, combo, holder, row
from canthus_app.widgets.text import ElidedLabel, plain_tip

PAIR_LISTS = "Pair lists (*.txt *.csv *.tsv);;All files (*)"
_SETTINGS = {"": ("As installed", "Refitted only for a pair list with folds")} | {
    setting: (name, f"An ensemble of the paper's size, trained on {trained_on}")
    for setting, (name, trained_on) in PLS_SETTINGS.items()
}
_SCORES = {
    False: ("Mean response", "The score of searches and comparisons"),
    True: ("Share of votes", "The paper's score: the share of models that say “same”"),
}


class PlsOptions(QObject):
    changed = Signal()

    def __init__(self, panel: QWidget, form: QFormLayout) -> None:
        """It adds its rows to the panel's `form`, so that they line up with the others."""
        super().__init__(panel)
        self._panel, self._form = panel, form
        self._training: Path | None = None
        self.setting = combo("How PLS is trained", _SETTINGS, "")
        self.setting.currentIndexChanged.connect(self._refresh)
        self.score = combo("How PLS scores a pair", _SCORES, False)
        self.score.currentIndexChanged.connect(self._refresh)
        self._training_name = ElidedLabel(role="muted")
        self.folder_button = button("Folder…", self._ask_for_folder)
        self.folder_button.setAccessibleName("Choose a folder of people to train PLS on")
        self.list_button = button("Pair list…", self._ask_for_list)
        self.list_button.setAccessibleName("Choose a pair list to train PLS on")
        buttons = row(self.folder_button, self.list_button)
        self._training_row = holder(column(self._training_name, buttons))
        form.addRow("PLS score", self.score)
        form.addRow("PLS setting", self.setting)
        form.addRow(self._training_row)
        self._refresh()

    def show_rows(self, shown: bool) -> None:
        for field in (self.score, self.setting):
            self._form.setRowVisible(field, shown)
        trained_elsewhere = self.setting.currentData() in TRAINED_ELSEWHERE
        self._form.setRowVisible(self._training_row, shown and trained_elsewhere)

    def plan(self) -> PlsPlan | None:
        """None while the setting lacks its training photos."""
        setting, votes = self.setting.currentData() or None, self.score.currentData()
        if setting not in TRAINED_ELSEWHERE:
            return PlsPlan(setting, None, votes)
        return PlsPlan(setting, self._training, votes) if self._training else None

    def train_on(self, source: Path) -> None:
        self._training = source
        self._refresh()

    def _ask_for_folder(self) -> None:
        title = "Choose a folder of people to train on"
        if name := QFileDialog.getExistingDirectory(self._panel, title):
            self.train_on(Path(name))

    def _ask_for_list(self) -> None:
        title = "Choose a pair list to train on"
        if name := QFileDialog.getOpenFileName(self._panel, title, "", PAIR_LISTS)[0]:
            self.train_on(Path(name))

    def _refresh(self) -> None:
        source = self._training
        self._training_name.setText(
            f"Trains on {source.name}" if source else "Choose the photos to train on"
        )
        self._training_name.setToolTip(plain_tip(str(source or "")))
        self.changed.emit()
