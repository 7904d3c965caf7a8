"""Plain text, broken into lines. No markup is ever read. Lengths are in half points."""

import unicodedata
from dataclasses import dataclass
from functools import cache

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QTextLayout, QTextOption

from canthus_app.theme import LIGHT, TYPEFACE

RESOLUTION = 144  # half points in an inch
INK, MUTED, RULE, TINT = "#14181f", "#4d5666", "#c6ccd6", LIGHT.well

_SANS = (TYPEFACE, "Segoe UI", "Helvetica Neue", "Liberation Sans", "DejaVu Sans")
_MONO = ("DejaVu Sans Mono", "Consolas", "Menlo", "Liberation Mono")
_OVERRIDES = "\u202d\u202e"  # they reverse the text, and can make a name read as another


@dataclass(frozen=True)
class Style:
    size: int = 18
    leading: int = 26
    strong: bool = False
    colour: str = INK
    mono: bool = False
    right: bool = False
    most: int = 0  # lines that a cell may take; 0 for as many as it needs

    @property
    def font(self) -> QFont:
        font = QFont(list(_MONO if self.mono else _SANS))
        font.setStyleHint(QFont.StyleHint.Monospace if self.mono else QFont.StyleHint.SansSerif)
        font.setPixelSize(self.size)
        font.setWeight(QFont.Weight.DemiBold if self.strong else QFont.Weight.Normal)
        font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        # Substituted glyphs would not come out as their characters when copied or searched for.
        for feature in ("calt", "liga"):
            font.setFeature(QFont.Tag(feature), 0)
        return font

    def width(self, text: str) -> float:
        return QFontMetricsF(self.font).horizontalAdvance(text)


BODY = Style()
STRONG = Style(strong=True)
LABEL = Style(colour=MUTED)
FIGURE = Style(right=True)
HASH = Style(16, mono=True)
SMALL = Style(16, 23, colour=MUTED)
SMALL_FIGURE = Style(16, 23, colour=MUTED, right=True)
COLUMN = Style(16, 23, strong=True, colour=MUTED)
TITLE = Style(40, 52, strong=True)
SECTION = Style(28, 38, strong=True)
HEADING = Style(20, 28, strong=True)


class Lines:
    """Text wrapped to a width, inside a word where that is too long.

    With `most`, it is cut to so many lines, and an ellipsis shows that it was.
    """

    def __init__(self, text: str, style: Style, width: float, most: int = 0) -> None:
        self.style = style
        self._wrap(text, width)
        while most and len(self) > most:
            last = self._layout.lineAt(most - 1)
            text = text[: min(len(text), last.textStart() + last.textLength()) - 1].rstrip()
            self._wrap(f"{text}…", width)

    def _wrap(self, text: str, width: float) -> None:
        style = self.style
        lines = text.replace("\t", " ").splitlines()
        text = "\u2028".join("".join(map(_printed, line)) for line in lines)
        side = Qt.AlignmentFlag.AlignRight if style.right else Qt.AlignmentFlag.AlignLeft
        option = QTextOption(side | Qt.AlignmentFlag.AlignAbsolute)
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        option.setUseDesignMetrics(True)
        self._layout = QTextLayout(text, style.font)
        self._layout.setTextOption(option)
        self._layout.setCacheEnabled(True)
        self._layout.beginLayout()
        while (line := self._layout.createLine()).isValid():
            line.setLineWidth(width)
        self._layout.endLayout()

    def __len__(self) -> int:
        return self._layout.lineCount()

    @property
    def height(self) -> int:
        return len(self) * self.style.leading

    def draw(
        self, painter: QPainter, x: float, y: float, first: int = 0, stop: int | None = None
    ) -> None:
        painter.setPen(QColor(self.style.colour))
        for place, index in enumerate(range(len(self))[first:stop]):
            line, baseline = self._layout.lineAt(index), (place + 0.74) * self.style.leading
            line.draw(painter, QPointF(x, y + baseline - line.ascent()))


@cache
def _printed(character: str) -> str:
    """The character, or its code where it would vanish or no installed font has it."""
    category = unicodedata.category(character)
    if category not in ("Cc", "Cs") and character not in _OVERRIDES:
        layout = QTextLayout(character, BODY.font)
        layout.beginLayout()
        layout.createLine()
        layout.endLayout()
        if category == "Cf" or all(all(run.glyphIndexes()) for run in layout.glyphRuns()):
            return character
    return f"[U+{ord(character):04X}]"
