"""Asking for passphrases at a terminal."""

import getpass
import sys
from collections.abc import Iterator
from pathlib import Path

from canthus.storage import passphrases
from canthus.storage.passphrases import PassphraseError
from canthus_app.cli.output import cell


class TerminalPrompt:
    """What was typed for one of a command's files is tried on the next before asking again."""

    def __init__(self) -> None:
        self._typed: list[str] = []

    def __call__(self, path: Path) -> Iterator[str]:
        yield from self._typed
        if _at_terminal():
            self._typed.append(_ask(f"Passphrase or recovery key for {cell(path.name)}: "))
            yield self._typed[-1]


def new_passphrase(file: Path | None, otherwise: str) -> str:
    """From that file, or else typed twice. `otherwise` says how to give one without a terminal."""
    if file:
        return passphrases.read_passphrase(file)
    if not _at_terminal():
        raise PassphraseError(f"A new passphrase is needed. Name a file that holds it {otherwise}.")
    passphrases.require_fit(passphrase := _ask("New passphrase: "))
    if passphrases.normalised(_ask("Once more: ")) != passphrases.normalised(passphrase):
        raise PassphraseError("The two passphrases differ. Nothing was changed.")
    return passphrase


def _at_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def _ask(prompt: str) -> str:
    try:
        return getpass.getpass(prompt)
    except EOFError:
        raise PassphraseError("No passphrase was given.") from None
