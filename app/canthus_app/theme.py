"""Colours, type and icons, in light and dark."""

from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from string import Template

from PySide6.QtCore import QObject, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPainter, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from canthus_resources import FOLDER

ICONS = FOLDER / "icons"
GAP = 8  # between related controls
MARGIN = 12  # inside a panel
TOOL_ICON = QSize(18, 18)
MID_GREY = "#7a8597"  # reads on light and on dark; the icons are drawn in it
TYPEFACE = "Inter"  # where installed; otherwise the system's own
SCHEMES = ("system", "light", "dark")


@dataclass(frozen=True)
class Colours:
    window: str  # behind the panels
    panel: str
    well: str  # behind photos and plots
    hover: str
    line: str
    outline: str  # of controls
    text: str
    muted: str
    faint: str  # disabled
    accent: str
    on_accent: str
    selection: str
    warning: str
    warning_fill: str
    error: str
    error_fill: str
    series: tuple[str, ...]  # for curves; they stay apart for colour-blind readers


LIGHT = Colours(
    window="#eceef2",
    panel="#ffffff",
    well="#f3f4f7",
    hover="#e9ecf1",
    line="#dde1e7",
    outline="#c6ccd6",
    text="#1b2230",
    muted="#5d6777",
    faint="#a2aab7",
    accent="#2760c4",
    on_accent="#ffffff",
    selection="#e3ecfb",
    warning="#8a5600",
    warning_fill="#fdf3dc",
    error="#b0271e",
    error_fill="#fceae8",
    series=("#2760c4", "#cf6a0b", "#12897a", "#a8479b", "#5d6777", "#9a8700"),
)
DARK = Colours(
    window="#131519",
    panel="#1d2026",
    well="#16181d",
    hover="#292d36",
    line="#2d313a",
    outline="#414753",
    text="#e4e7ed",
    muted="#9ba4b3",
    faint="#5e6674",
    accent="#79a8f7",
    on_accent="#0e1626",
    selection="#243450",
    warning="#ecbd62",
    warning_fill="#352c19",
    error="#f5948b",
    error_fill="#3b2222",
    series=("#79a8f7", "#f2a354", "#4cc7b6", "#dd8fd2", "#9ba4b3", "#d9c94f"),
)


class Theme(QObject):
    """The application's look. Widgets that paint read `colours`; plots also follow `changed`."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.colours = LIGHT
        self._scheme = self.sheet = ""

    def choose(self, scheme: str) -> None:
        """Apply one of SCHEMES."""
        hints = QApplication.styleHints()
        if not self._scheme:
            QApplication.setStyle("Fusion")
            if QFontDatabase.hasFamily(TYPEFACE):
                QApplication.setFont(QFont(TYPEFACE, QApplication.font().pointSize()))
            hints.colorSchemeChanged.connect(self._apply)
        self._scheme = scheme
        # This reaches title bars and native dialogs, on the platforms that allow it.
        forced = {"light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}
        hints.setColorScheme(forced.get(scheme, Qt.ColorScheme.Unknown))
        self._apply()

    def dress(self, window: QWidget) -> None:
        """Style a widget that has no parent, and with it all that it holds, dialogs included.

        With a style sheet on the application, Qt would restyle a widget once for each of its
        ancestors, both while a panel is put together and when the scheme changes. Until a
        widget is inside the window, though, its size hint and its icons are the bare style's.
        """
        window.setStyleSheet(self.sheet)

    def _apply(self) -> None:
        system_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        dark = self._scheme == "dark" or (self._scheme == "system" and system_dark)
        wanted = DARK if dark else LIGHT
        if wanted is self.colours and self.sheet:
            return
        self.colours = wanted
        QApplication.setPalette(_palette(wanted))
        sheet = Template(Path(__file__).with_name("theme.qss").read_text(encoding="utf-8"))
        self.sheet = sheet.substitute(asdict(wanted), icons=ICONS.as_posix())
        self.changed.emit()


@cache
def theme() -> Theme:
    return Theme()


def colours() -> Colours:
    return theme().colours


@cache
def icon(name: str) -> QIcon:
    """A line icon from the resources, in a grey that reads on both light and dark."""
    result = QIcon(str(ICONS / f"{name}.svg"))
    faded = result.pixmap(TOOL_ICON)  # Qt would only turn it grey, which it already is
    with QPainter(faded) as painter:
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_DestinationIn)
        painter.fillRect(faded.rect(), QColor(0, 0, 0, 90))
    result.addPixmap(faded, QIcon.Mode.Disabled)
    return result


def font(scale: float = 1.0, *, strong: bool = False) -> QFont:
    """The application's font, relative to the user's own size."""
    result = QApplication.font()
    result.setPointSizeF(result.pointSizeF() * scale)
    result.setWeight(QFont.Weight.DemiBold if strong else QFont.Weight.Normal)
    return result


def _palette(c: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(c.panel), QColor(c.panel))
    for colour, roles in (
        (c.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (c.text, (role.HighlightedText,)),
        (c.panel, (role.Base, role.ToolTipBase)),
        (c.well, (role.AlternateBase,)),
        (MID_GREY, (role.PlaceholderText,)),
        (c.selection, (role.Highlight,)),
        (c.accent, (role.Accent, role.Link)),
        (c.line, (role.Mid,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(c.faint))
    return palette
