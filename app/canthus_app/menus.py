"""The menu bar."""

from collections.abc import Callable
from functools import partial
from importlib.metadata import version

from PySide6.QtCore import QUrl
from PySide6.QtGui import QAction, QDesktopServices, QKeySequence
from PySide6.QtWidgets import QMenu, QMessageBox

from canthus_app import gallery_files
from canthus_app.case_commands import CaseCommands
from canthus_app.frame import WindowFrame
from canthus_app.log import log_file
from canthus_app.protection.commands import ProtectionCommands
from canthus_app.theme import SCHEMES
from canthus_app.widgets.controls import action, choice_menu

_Key = QKeySequence.StandardKey
# What the menus cannot show.
_KEYS = (
    ("Photos", "Scroll, + or − to zoom. Drag or arrows to pan. Double-click or 0 for the whole."),
    ("Landmarks", "Page Up or Down picks one, arrows move it, Delete frees it, Esc lets go."),
    ("Eyes", "Click each one, or pan it under the ring and press Space."),
    ("Views", "Drag or arrows to turn. Double-click or Home to turn back."),
    ("Plane", "Point or use the arrows to read a value. Home goes to the peak."),
    ("Markers", "Click or drag to place one. Drag it to move it. Right-click removes it."),
    ("", "Or pan each point under the cross and press Space. Enter ends an outline."),
    ("Checklist", "S, D or N sets a finding and moves on. Enter opens its note, Right its parts."),
    ("Levels", "Up or down picks black, middle or white. Left or right moves it."),
    ("Video", "K plays and pauses. Comma and full stop step one frame."),
    ("Timeline", "Click or use the arrows to move. Ctrl and scroll, + or − to zoom."),
)


def add_menus(
    window: WindowFrame,
    cases: CaseCommands,
    protection: ProtectionCommands,
    paste: Callable[[], None],
) -> dict[str, QMenu]:
    """Returns each workspace's menu, by title, empty until it is made. Case's is always there."""
    bar = window.menuBar()
    _fill_file(bar.addMenu("&File"), window, protection)
    _fill_edit(bar.addMenu("&Edit"), window, paste)
    _fill_view(bar.addMenu("&View"), window)
    cases.fill(bar.addMenu("&Case"), protection.for_case)
    titles = [tab.title for tab in window.tabs if tab.title != "Case"]
    of_workspace = {title: bar.addMenu(_caption(title)) for title in titles}
    tools = bar.addMenu("&Tools")
    tools.addAction(action(window, "&Models…", window.show_models))
    tools.addAction(action(window, "&Laboratory's name and logo…", partial(_laboratory, window)))
    help_menu = bar.addMenu("&Help")
    help_menu.addAction(
        action(window, "&Keys and mouse", partial(_keys, window), _Key.HelpContents)
    )
    help_menu.addAction(action(window, "Open the &demo", window.leaving(window.state.open_demo)))
    help_menu.addAction(action(window, "Show the &log file", partial(_show_log, window)))
    help_menu.addAction(action(window, "&About Canthus", partial(_about, window)))
    return of_workspace


def _caption(title: str) -> str:
    """Edit, View and Tools have their own letters, which even a hidden menu would take."""
    return {"Examine": "E&xamine", "Validate": "Va&lidate", "Triage": "Tr&iage"}.get(
        title, f"&{title}"
    )


def _fill_file(menu: QMenu, window: WindowFrame, protection: ProtectionCommands) -> None:
    state, leaving = window.state, window.leaving
    menu.addAction(action(window, "Open &probes…", window.ask_for_probe, _Key.Open))
    menu.addSeparator()
    create = leaving(partial(gallery_files.ask_to_create, state, window))
    choose = leaving(partial(gallery_files.ask_to_open, state, window))
    menu.addAction(action(window, "&New gallery…", create, _Key.New))
    menu.addAction(action(window, "&Open a gallery…", choose, "Ctrl+Shift+O"))
    state.recent.add_menu(menu, lambda path: leaving(partial(state.open_gallery, path))())
    close = action(window, "&Close the gallery", leaving(state.close_gallery), _Key.Close)
    reason = action(window, "State a reason for the &log…", partial(_state_reason, window))
    for each in (close, reason):
        each.setEnabled(False)
        state.gallery_opened.connect(lambda each=each: each.setEnabled(state.gallery is not None))
        menu.addAction(each)
    menu.addSeparator()
    menu.addActions(protection.for_gallery)
    menu.addSeparator()
    quit_action = action(window, "&Quit", window.close, "Ctrl+Q")
    quit_action.setMenuRole(QAction.MenuRole.QuitRole)
    menu.addAction(quit_action)


def _state_reason(window: WindowFrame) -> None:
    from canthus_app.gallery.reason_dialog import ReasonDialog

    ReasonDialog(window.state, window).open()


def _fill_edit(menu: QMenu, window: WindowFrame, paste: Callable[[], None]) -> None:
    undo = window.undo_group.createUndoAction(window, "&Undo")
    redo = window.undo_group.createRedoAction(window, "&Redo")
    undo.setShortcuts(_Key.Undo)
    redo.setShortcuts(_Key.Redo)
    menu.addActions([undo, redo])
    menu.addSeparator()
    menu.addAction(action(window, "&Paste a photo", paste, _Key.Paste))


def _fill_view(menu: QMenu, window: WindowFrame) -> None:
    for index, tab in enumerate(window.tabs):
        show = partial(window.header.tabs.setCurrentIndex, index)
        menu.addAction(action(window, _caption(tab.title), show, f"Ctrl+{index + 1}"))
    menu.addSeparator()
    schemes = dict(zip(("Follow the &system", "&Light", "&Dark"), SCHEMES))
    menu.addMenu(choice_menu(menu, "&Appearance", schemes, window.scheme(), window.set_scheme))
    menu.addAction(action(window, "&Full screen", window.toggle_full_screen, _Key.FullScreen))


def _laboratory(window: WindowFrame) -> None:
    from canthus_app.report.laboratory_dialog import LaboratoryDialog

    LaboratoryDialog(window).open()


def _keys(window: WindowFrame) -> None:
    rows = "".join(f"<tr><td><b>{place}</b></td><td>{keys}</td></tr>" for place, keys in _KEYS)
    box = QMessageBox(window, text=f'<table cellpadding="5">{rows}</table>')
    box.setWindowTitle("Keys and mouse")
    box.finished.connect(box.deleteLater)
    box.open()


def _show_log(window: WindowFrame) -> None:
    if not log_file().exists():
        window.notice.info("Nothing unexpected has happened, so there is no log yet.")
    elif not QDesktopServices.openUrl(QUrl.fromLocalFile(log_file())):
        window.notice.info(f"The log is {log_file()}")


def _about(window: WindowFrame) -> None:
    QMessageBox.about(
        window,
        "About Canthus",
        f"<h3>Canthus {version('canthus')}</h3>"
        "<p>A workstation for forensic face comparison.</p>"
        "<p>A search gives a lead, never an identification.</p>"
        "<p>The demo's people are composites of the Face Research Lab London Set "
        "(DeBruine and Jones, 2017, CC BY 4.0).</p>",
    )
