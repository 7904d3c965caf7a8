"""Buttons, actions and rows, made the same way everywhere."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QBoxLayout,
    QHBoxLayout,
    QLayout,
    QPushButton,
    QTabBar,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from canthus_app import theme


def button(text: str, pressed: Callable[[], object], *, primary: bool = False) -> QPushButton:
    result = QPushButton(text)
    result.setProperty("primary", primary)
    result.clicked.connect(lambda: pressed())
    return result


def action(
    parent: QObject,
    text: str,
    triggered: Callable[[], object],
    shortcut: QKeySequence.StandardKey | str = "",
    icon: str = "",
) -> QAction:
    result = QAction(text, parent, iconVisibleInMenu=False)
    if isinstance(shortcut, str):
        result.setShortcut(QKeySequence(shortcut))
    else:
        result.setShortcuts(shortcut)
    if icon:
        result.setIcon(theme.icon(icon))
    if keys := result.shortcut().toString(QKeySequence.SequenceFormat.NativeText):
        result.setToolTip(f"{result.toolTip()} ({keys})")
    result.triggered.connect(lambda: triggered())
    return result


def tool_button(does: QAction, *, with_text: bool = False) -> QToolButton:
    result = QToolButton()
    result.setDefaultAction(does)
    result.setIconSize(QSize(18, 18))
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if with_text:
        result.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return result


class Segments(QTabBar):
    """A choice among a few, all in sight."""

    def __init__(self, name: str, *choices: str) -> None:
        super().__init__(expanding=False, usesScrollButtons=False)
        self.setAccessibleName(name)
        self.setElideMode(Qt.TextElideMode.ElideNone)
        for choice in choices:
            self.addTab(choice)


def row(*items: QWidget | QLayout | None, spacing: int = theme.GAP) -> QBoxLayout:
    """Items side by side, with no margin. None takes up the slack."""
    return _fill(QHBoxLayout(), items, spacing)


def column(*items: QWidget | QLayout | None, spacing: int = theme.GAP) -> QBoxLayout:
    return _fill(QVBoxLayout(), items, spacing)


def holder(layout: QLayout) -> QWidget:
    """A layout as a widget, to hide or stack it."""
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def _fill(
    layout: QBoxLayout, items: tuple[QWidget | QLayout | None, ...], spacing: int
) -> QBoxLayout:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
    return layout
