"""Buttons that open a menu."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QPushButton, QToolButton, QWidget

from canthus_app.widgets.controls import action, tool_button


def menu_of(parent: QWidget, items: Iterable[QAction | None], title: str = "") -> QMenu:
    menu = QMenu(title, parent)
    add_items(menu, items)
    return menu


def add_items(menu: QMenu, items: Iterable[QAction | None]) -> None:
    """None is a separator."""
    for item in items:
        menu.addAction(item) if item else menu.addSeparator()


def menu_button(text: str, menu: QMenu, *, flat: bool = False) -> QPushButton:
    result = QPushButton(text, flat=flat)
    result.setProperty("dropping", True)
    _attach(menu, result)
    return result


def icon_menu_button(menu: QMenu, tip: str, icon: str) -> QToolButton:
    result = tool_button(action(menu, tip, lambda: None, icon=icon))
    result.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    _attach(menu, result)
    return result


def more_button(menu: QMenu) -> QToolButton:
    return icon_menu_button(menu, f"More: {menu.title().replace('&', '')}", "more")


def _attach(menu: QMenu, button: QPushButton | QToolButton) -> None:
    button.setMenu(menu)
    # The menu takes the mouse, so the button would never learn that it has left, and stay lit.
    menu.aboutToHide.connect(lambda: button.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False))
