"""Fitting a matcher to the laboratory's own photos, reading its figures, and adopting it."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QCheckBox, QFileDialog, QLineEdit, QWidget

from canthus.errors import InputError
from canthus.fitting.plan import FitPlan
from canthus.progress import Workflow
from canthus.ratios.naming import LONGEST_NAME, LONGEST_POPULATION, as_word
from canthus_app.jobs import Job
from canthus_app.state import AppState
from canthus_app.validate.cell_table import CellTable
from canthus_app.widgets.controls import button, column, combo, holder, row
from canthus_app.widgets.progress import JobProgress
from canthus_app.widgets.prompt import Prompt, form
from canthus_app.widgets.saving import ask_to_save
from canthus_app.widgets.text import Label, confirm, plain_tip

if TYPE_CHECKING:
    from canthus.fitting.result import FitResult

ABOUT = (
    "Canthus fits weights, thresholds and likelihood ratios to your own labelled photos. Every"
    " descriptor that you have added under Models joins the fused matcher. Three people in ten are"
    " held out, to measure the result. Nothing changes until you adopt it."
)
CAUTION = (
    "Use photos that are like your cases, taken on different days. Photos of one sitting give"
    " ratios that are too strong."
)
FROM_FILE = "file"
RECIPES = {
    "": ("Do not train one", "Keep the Spartans that is built in."),
    "default": ("Train the default recipe", "The recipe of the Spartans that is built in."),
    "paper": ("Train every stage of the paper", "LapAOFS, CoMax, Walsh codes and the hinge."),
    "literal": ("Train the paper word for word", "With none of the changes that improve it."),
    FROM_FILE: ("Train a recipe from a file…", "A TOML file that names what differs."),
}
MOST_FAILURES = 20  # in the tooltip


class FitDialog(Prompt):
    """It is not modal, since a fit can take many minutes."""

    def __init__(self, parent: QWidget, state: AppState, photos: Path | None = None) -> None:
        super().__init__(parent, "Fit a matcher", "Fit")
        self._state, self._recipe_file = state, ""
        self.fitted: FitResult | None = None
        self.job, self._adopting = Job(self), Job(self)
        self.photos = QLineEdit(str(photos or ""))
        self.photos.setPlaceholderText("A folder with a sub-folder for each person, or a manifest")
        self.name = QLineEdit(maxLength=LONGEST_NAME, placeholderText="Custody photos 2027")
        self.population = QLineEdit(maxLength=LONGEST_POPULATION)
        self.population.setPlaceholderText("Men of 18 to 60, photographed on different days")
        self.recipe = combo("Spartans", RECIPES, "")
        self.alone = QCheckBox("Use it by itself, as the Spartans matcher")
        fields = form(
            ("Photos", holder(row(self.photos, button("Choose…", self._ask_for_folder)))),
            ("Name", self.name),
            ("Who is in the photos", self.population),
            ("Spartans", holder(row(self.recipe, self.alone, None))),
        )
        fields.setContentsMargins(0, 0, 0, 0)
        self._form = holder(fields)
        self.table, self.summary = CellTable("Figures on the people held out"), Label(wrap=True)
        self._figures = holder(column(self.table, self.summary))
        self._caution = Label(CAUTION, "caption", wrap=True)
        for part in (Label(ABOUT, wrap=True), self._form, self._caution, self._figures):
            self.body.addWidget(part)
        self.body.addWidget(JobProgress(self.job))
        self.body.addStretch()
        self.save_button = button("Save as a file…", self._save)
        self.save_button.setAutoDefault(False)
        self.buttons.addButton(self.save_button, self.buttons.ButtonRole.ActionRole)
        self.setMinimumWidth(820)
        for field in (self.photos, self.name, self.population):
            field.textChanged.connect(lambda: self._show(None))
        self.alone.toggled.connect(lambda: self._show(None))
        self.recipe.currentIndexChanged.connect(self._choose_recipe)
        for job in (self.job, self._adopting):
            job.failed.connect(self.notice.error)
            job.busy_changed.connect(self._refresh)
        self._show(None)

    def go_on(self) -> None:
        if fitted := self.fitted:
            self._adopting.start(lambda: self._state.engine().adopt(fitted.matcher), self._adopted)
            return
        recipe = self.recipe.currentData()
        training = self._recipe_file if recipe == FROM_FILE else recipe
        naming = self.name.text(), self.population.text()
        try:
            if not (photos := self.photos.text().strip().strip('"')):
                raise InputError("Choose the photos first.")
            plan = FitPlan(photos, *naming, training, bool(training) and self.alone.isChecked())
        except InputError as error:
            self.notice.error(str(error))
            return
        self.notice.clear()
        self.job.start(lambda: self._fit(plan), self._show)

    def reject(self) -> None:
        lost = self.job.busy or (self.fitted and not self.fitted.objections)
        detail = "It has not been adopted. Fitting it again takes as long."
        if self._adopting.busy or (
            lost and not confirm(self, "Discard this fit?", detail, "Discard")
        ):
            return
        self.job.cancel()
        super().reject()

    def _fit(self, plan: FitPlan) -> Workflow["FitResult"]:
        from canthus.workflows.fit import fit

        return fit(self._state.engine(), plan)

    def _show(self, fitted: "FitResult | None") -> None:
        self.fitted = fitted
        self.notice.clear()
        if fitted:
            self.table.show_rows(fitted.table)
            self.summary.setText("\n".join(fitted.sentences))
            unused = (f"{each.file}: {each.message}" for each in fitted.failures[:MOST_FAILURES])
            self.summary.setToolTip(plain_tip("\n".join(unused)))
            self.notice.warning(" ".join(fitted.objections))
        self._figures.setVisible(bool(fitted))
        self.save_button.setVisible(bool(fitted))
        self._refresh()
        self.fit()

    def _refresh(self) -> None:
        idle = not (self.job.busy or self._adopting.busy)
        # A change discards the fit, so a stray key must not reach the form after a good one.
        self._form.setEnabled(idle and not (self.fitted and not self.fitted.objections))
        self.alone.setEnabled(bool(self.recipe.currentData()))
        self.proceed.setText("Adopt" if self.fitted else "Fit")
        self.proceed.setEnabled(idle and not (self.fitted and self.fitted.objections))

    def _ask_for_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self, "Choose a folder of people"):
            self.photos.setText(name)

    def _choose_recipe(self) -> None:
        if self.recipe.currentData() == FROM_FILE:
            self._recipe_file, _ = QFileDialog.getOpenFileName(
                self, "Choose a recipe", "", "*.toml"
            )
            if not self._recipe_file:
                self.recipe.setCurrentIndex(0)
        self._show(None)

    def _save(self) -> None:
        from canthus.matchers.matcher_file import save_matcher

        if fitted := self.fitted:
            name = f"{as_word(self.name.text())}.npz"
            ask_to_save(self, name, self.notice, lambda path: save_matcher(fitted.matcher, path))

    def _adopted(self, _: object) -> None:
        self._state.reload_engine()
        self.accept()
