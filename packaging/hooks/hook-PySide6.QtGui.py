"""PyInstaller's own hook, less the plugins for which it would bundle GTK and other libraries."""

import re

from PyInstaller.utils.hooks.qt import add_qt6_dependencies

UNUSED = re.compile(
    r"qgtk3|eglfs|qvnc|qlinuxfb|qvkkhr|qpdf|virtualkeyboard|plugins.generic"
    # These Wayland plugins are from a module whose notices the build cannot get.
    r"|libadwaita|libivi-shell|libqt-shell"
)

hiddenimports, found, datas = add_qt6_dependencies(__file__)
binaries = [(source, folder) for source, folder in found if not UNUSED.search(source)]
