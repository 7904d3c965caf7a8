"""Parts one under another, which scroll where they are too many."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QScrollArea, QWidget

from canthus_app.widgets.controls import column, holder


def scrolling(*parts: QWidget | QLayout) -> QScrollArea:
    """It shows no focus, so Tab stops at it only while there is something to scroll."""

    def follow(_least: int, most: int) -> None:
        area.setFocusPolicy(Qt.FocusPolicy.StrongFocus if most else Qt.FocusPolicy.NoFocus)

    area = QScrollArea(widgetResizable=True)
    area.verticalScrollBar().rangeChanged.connect(follow)
    follow(0, 0)
    area.setWidget(holder(column(*parts, None)))
    return area
