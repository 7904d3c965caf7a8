"""Parts one under another, which scroll where they are too many."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QScrollArea, QWidget

from canthus_app.widgets.controls import column, holder


def scrolling(*parts: QWidget | QLayout) -> QScrollArea:
    return _area(column(*parts, None))


def scrolling_column(layout: QLayout) -> QScrollArea:
    """For a column of panels, which fills the height and never scrolls sideways."""
    area = _area(layout)
    if content := area.widget():
        content.setAutoFillBackground(False)  # the window shows between the panels
    area.setMinimumWidth(layout.minimumSize().width() + area.verticalScrollBar().sizeHint().width())
    return area


def _area(layout: QLayout) -> QScrollArea:
    """It shows no focus, so Tab stops at it only while there is something to scroll."""

    def follow(_least: int, most: int) -> None:
        area.setFocusPolicy(Qt.FocusPolicy.StrongFocus if most else Qt.FocusPolicy.NoFocus)

    area = QScrollArea(widgetResizable=True)
    area.verticalScrollBar().rangeChanged.connect(follow)
    follow(0, 0)
    area.setWidget(holder(layout))
    return area
