"""The steps from each earlier format of a case to the next."""

from contextlib import closing
from pathlib import Path

from canthus.casework.layout import FORMAT, CaseLayout
from canthus.casework.steps import read_steps
from canthus.storage.file import JournalledFile
from canthus.storage.keys import Protection
from canthus.storage.migration import Migration


def _to_format_2(layout: CaseLayout) -> None:
    layout.set_version(2)


def _history(path: Path, protection: Protection | None) -> list[str]:
    """No migration may change it, so that every hash that was noted of the case still holds."""
    with (
        closing(JournalledFile(path, FORMAT, read_only=True, passphrase=protection)) as file,
        file.reading() as layout,
    ):
        return [f"Its log would end with {read_steps(layout)[-1].entry}."]


MIGRATION = Migration([_to_format_2], _history)
