"""A pair's likelihood ratio with all that it rests on, or why there is none."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QWidget

from canthus.ratios.scale import SCALE
from canthus.workflows.compare import ComparisonResult
from canthus_app.theme import MARGIN
from canthus_app.widgets.controls import column, holder
from canthus_app.widgets.distributions import PairDistributions
from canthus_app.widgets.facts import Facts
from canthus_app.widgets.text import Label

HEADLINE = 3  # of a ratio's facts: its figure, its words and its meaning


class RatioView(QWidget):
    """It is tall: put it in something that scrolls."""

    def __init__(self) -> None:
        super().__init__()
        self.figure, self.words = Label(role="heading", wrap=True), Label(role="strong", wrap=True)
        self.meaning, self.caution = _paragraph(""), Label(role="warning", wrap=True)
        self.distributions = PairDistributions()
        self._facts = QFormLayout(horizontalSpacing=MARGIN, verticalSpacing=3)
        self._facts.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        scale = Facts()
        scale.state(SCALE)
        title = Label(
            "How a ratio is put into words. Examiners use another scale.", "strong", wrap=True
        )
        self._basis = holder(column(self._facts, column(title, scale, spacing=4), spacing=MARGIN))
        top = column(self.figure, self.words, self.meaning, self.caution, spacing=2)
        self.setLayout(column(top, self.distributions, self._basis, spacing=MARGIN))

    def display(self, comparison: ComparisonResult | None, caution: str = "") -> None:
        """The `caution` stands under the ratio, if there is one."""
        ratio, notes = (comparison.ratio, comparison.notes) if comparison else (None, ())
        self.distributions.display(comparison)
        self._basis.setVisible(ratio is not None)
        self.words.setVisible(ratio is not None)
        self.figure.setText(f"Likelihood ratio {ratio.figure}" if ratio else "No likelihood ratio")
        self.words.setText(f"The score alone gives {ratio.verbal.lower()}" if ratio else "")
        self.meaning.setText(" ".join([ratio.meaning, *notes] if ratio else notes))
        self.caution.setText(caution)
        self.caution.setVisible(bool(ratio and caution))
        self._state(ratio.facts[HEADLINE:] if ratio else ())

    def _state(self, facts: Sequence[tuple[str, str]]) -> None:
        while self._facts.rowCount():
            self._facts.removeRow(0)
        for name, value in facts:
            label = Label(name, "muted")
            label.setAlignment(Qt.AlignmentFlag.AlignTop)
            self._facts.addRow(label, _paragraph(value))


def _paragraph(text: str) -> Label:
    label = Label(text, wrap=True)
    label.setAlignment(Qt.AlignmentFlag.AlignTop)
    return label
