"""Where a passphrase comes from, and the one form in which it is turned into a key."""

import json
import os
import re
import secrets
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import TypeAlias

from canthus.errors import GalleryError

VARIABLE = "CANTHUS_PASSPHRASE_FILE"
SHORTEST = 8  # characters
NO_WAY_BACK = "Without a passphrase or a recovery key, the data is gone: no one can bring it back."
RECOVERY_ADVICE = (
    "It opens the file as a passphrase does, and is shown only now."
    " Keep it on paper, away from this computer."
)
_MOST_READ = 1 << 16  # bytes of a passphrase's file
_GROUPS, _DIGITS = 8, 6  # of a recovery key, which so has 159 bits

Asker: TypeAlias = Callable[[Path], Iterable[str]]  # each passphrase to try on that file

_asker: ContextVar[Asker | None] = ContextVar("asker", default=None)


class PassphraseError(GalleryError):
    """A passphrase is missing, wrong or unfit."""


def normalised(passphrase: str) -> str:
    """The same text however a keyboard, an editor or the clipboard has encoded or padded it."""
    text = unicodedata.normalize("NFKC", passphrase).strip().lstrip("\ufeff").strip()
    digits = re.sub(r"[\s\-\u2010-\u2015]", "", text)
    return digits if re.fullmatch(f"[0-9]{{{_GROUPS * _DIGITS}}}", digits) else text


def require_fit(passphrase: str) -> None:
    if len(normalised(passphrase)) < SHORTEST:
        raise PassphraseError(
            f"A passphrase needs at least {SHORTEST} characters. Five random words make a good one."
        )


def new_recovery_key() -> str:
    """Digits only, so that none can be mistaken for another on paper."""
    return "-".join(f"{secrets.randbelow(10**_DIGITS):0{_DIGITS}}" for _ in range(_GROUPS))


def read_passphrase(file: Path) -> str:
    """The first line, in UTF-8 or in the UTF-16 that PowerShell writes."""
    try:
        with file.open("rb") as opened:
            data = opened.read(_MOST_READ)
        line = re.split("[\r\n]", data.decode(json.detect_encoding(data)))[0]
    except OSError as error:
        raise PassphraseError(
            f"The passphrase's file {file} cannot be read: {error.strerror}."
        ) from error
    except UnicodeError:
        raise PassphraseError(f"The passphrase's file {file} must be saved as UTF-8.") from None
    if not normalised(line):
        raise PassphraseError(f"The first line of {file} holds no passphrase.")
    return line


def from_environment() -> str | None:
    file = os.environ.get(VARIABLE)
    return read_passphrase(Path(file)) if file else None


def offered_for(path: Path) -> Iterable[str]:
    """The passphrases to try on a file for which the caller gave none."""
    if passphrase := from_environment():
        return [passphrase]
    ask = _asker.get()
    return ask(path) if ask else []


@contextmanager
def asking(ask: Asker) -> Iterator[None]:
    """Inside the block, `ask` is the last resort for this thread's protected files."""
    token = _asker.set(ask)
    try:
        yield
    finally:
        _asker.reset(token)
