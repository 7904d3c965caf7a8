"""Naming a run's calibration, so that comparisons take their ratios from it."""

from PySide6.QtWidgets import QLineEdit, QWidget

from canthus.evaluation.results import Evaluation
from canthus.matchers import calibration_store
from canthus.ratios.calibration import Calibration, scope
from canthus.ratios.naming import LONGEST_NAME, LONGEST_POPULATION
from canthus_app.jobs import Job
from canthus_app.state import AppState
from canthus_app.widgets.prompt import Prompt, form
from canthus_app.widgets.text import Label


class AdoptDialog(Prompt):
    def __init__(self, parent: QWidget, state: AppState, evaluation: Evaluation) -> None:
        super().__init__(parent, "Adopt this calibration", "Adopt")
        self._state, self._fits = state, evaluation.adoptable
        self._job = Job(self)
        self._job.failed.connect(self.notice.error)
        self.name = QLineEdit(maxLength=LONGEST_NAME)
        self.name.setPlaceholderText("Custody photos 2027")
        self.population = QLineEdit(maxLength=LONGEST_POPULATION)
        self.population.setPlaceholderText("Men of 18 to 60, photographed on different days")
        effect = (
            "Comparisons will take their likelihood ratios from it, for these matchers and "
            f"conditions: {scope(self._fits, evaluation.titles)}. Reports print both lines below."
        )
        caution = (
            "Adopt it only if these photos are like your cases. Photos of one sitting, or of "
            "people who look nothing alike, give ratios that are too strong. Few people give "
            "narrow limits: the Tippett page sets it beside the calibration in use."
        )
        self.body.addWidget(Label(effect, wrap=True))
        self.body.addLayout(form(("Name", self.name), ("Who is in the photos", self.population)))
        self.body.addWidget(Label(caution, "caption", wrap=True))
        self.setMinimumWidth(560)
        self.name.setFocus()

    def go_on(self) -> None:
        if self._job.busy:
            return
        naming = self.name.text(), self.population.text()
        self._job.start(
            lambda: calibration_store.adopt(self._state.engine().models, *naming, self._fits),
            self._adopted,
        )

    def reject(self) -> None:
        if not self._job.busy:  # or it would be adopted with nothing to show for it
            super().reject()

    def _adopted(self, _: Calibration) -> None:
        self._state.calibrations_changed.emit()
        self.accept()
