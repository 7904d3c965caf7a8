"""Buttons that open a menu."""

from collections.abc import Iterable

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from canthus_app.widgets.controls import action, tool_button


def menu_of(parent: QWidget, items: Iterable[QAction | None], title: str = "") -> QMenu:
    """None is a separator."""
    menu = QMenu(title, parent)
    for item in items:
        menu.addAction(item) if item else menu.addSeparator()
    return menu


def more_button(menu: QMenu) -> QToolButton:
    result = tool_button(action(menu, f"More: {menu.title().replace('&', '')}", str, icon="more"))
    result.setMenu(menu)
    result.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return result
