"""Buttons, actions and rows, made the same way everywhere."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence, QMouseEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QHBoxLayout,
    QLayout,
    QMenu,
    QPushButton,
    QSlider,
    QStyle,
    QStyleOptionSlider,
    QTabBar,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from canthus_app import theme

Value = TypeVar("Value")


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
    result.setIconSize(theme.TOOL_ICON)
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if with_text:
        result.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return result


def choice_menu(
    parent: QWidget,
    title: str,
    choices: Mapping[str, Value],
    current: Value,
    chosen: Callable[[Value], object],
) -> QMenu:
    """A menu with a tick at one of its items."""
    menu = QMenu(title, parent)
    group = QActionGroup(menu)
    for text, value in choices.items():
        item = group.addAction(action(menu, text, partial(chosen, value)))
        item.setCheckable(True)
        item.setChecked(value == current)
    menu.addActions(group.actions())
    return menu


def combo(name: str, choices: Mapping[Value, tuple[str, str]], current: Value) -> QComboBox:
    """A drop-down list of value: (caption, tooltip). `currentData` gives the value."""
    result = QComboBox()
    result.setAccessibleName(name)
    result.setToolTip(name)
    for index, (value, (caption, tip)) in enumerate(choices.items()):
        result.addItem(caption, value)
        result.setItemData(index, tip, Qt.ItemDataRole.ToolTipRole)
    result.setCurrentIndex(list(choices).index(current))
    return result


class Slider(QSlider):
    """A click takes the handle there. Qt's own would only move it a page towards it."""

    def __init__(self, name: str, steps: int) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setAccessibleName(name)
        self.setMaximum(steps)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        option, x = QStyleOptionSlider(), round(event.position().x())
        self.initStyleOption(option)
        handle = self.style().subControlRect(
            QStyle.ComplexControl.CC_Slider, option, QStyle.SubControl.SC_SliderHandle, self
        )
        if event.button() == Qt.MouseButton.LeftButton and not handle.left() <= x <= handle.right():
            along, span = x - handle.width() // 2, self.width() - handle.width()
            self.setValue(QStyle.sliderValueFromPosition(0, self.maximum(), along, span))
        super().mousePressEvent(event)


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
