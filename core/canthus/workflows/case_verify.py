"""Checking a case's bytes against its log, and computing its results again without the gallery."""

from dataclasses import dataclass
from pathlib import Path

from canthus.casework.case import Case
from canthus.casework.replaying import replay
from canthus.engine import Engine
from canthus.progress import Progress, Workflow
from canthus.storage.damage import DamageError
from canthus.storage.keys import Passphrase
from canthus.workflows.case_recompute import Recomputation


@dataclass(frozen=True)
class Verification:
    problems: tuple[str, ...]
    unchecked: tuple[str, ...] = ()  # what this machine's models cannot compute again
    summary: str = ""
    log_hash: str = ""

    @property
    def ok(self) -> bool:
        return not self.problems

    @property
    def verdict(self) -> str:
        if self.problems:
            return "Not verified."
        return "Verified in part." if self.unchecked else "Verified."


def verify(
    engine: Engine, path: Path, noted_hash: str | None = None, passphrase: Passphrase = None
) -> Workflow[Verification]:
    """`noted_hash` is the log's last hash at some time, as from a report.

    Only such a hash shows a case that was put back to an earlier state, or wholly rewritten.
    """
    try:
        with Case.open(path, read_only=True, passphrase=passphrase) as case:
            yield from case.check_values()
            problems, replayed = yield from replay(case)
            if problems:  # scores and landmarks say nothing about other pixels than their own
                return Verification(tuple(problems), log_hash=case.contents.log_hash)
            again = Recomputation(engine, case)
            searches, comparisons = case.contents.searches, case.contents.comparisons
            for done, search in enumerate(searches.values()):
                yield Progress("Computing the searches again", done, len(searches))
                again.search(search)
            for done, comparison in enumerate(comparisons.values()):
                yield Progress("Computing the comparisons again", done, len(comparisons))
                again.comparison(comparison)
    except DamageError as error:
        return Verification((f"The case has been changed or damaged: {error.detail}.",))
    log, problems = case.contents.log, list(again.problems)
    summary = f"Every byte that the log's {len(log):,} entries cover is as it was saved."
    if noted_hash is not None:
        wanted = "".join(noted_hash.split()).lower()
        if number := next((entry.number for entry in log if entry.hash == wanted), None):
            summary += f" The given hash is that of entry {number:,}."
        else:
            problems.append(
                "The given hash is not in the log. It is mistyped or another case's, or else this"
                " file is an earlier copy or has been rewritten."
            )
    summary = " ".join(filter(None, (summary, replayed, again.summary)))
    return Verification(tuple(problems), again.unchecked, summary, log[-1].hash)
