"""An evaluation's figures as text, the same in the window and on the command line."""

from dataclasses import dataclass

from canthus.evaluation.results import Figures, percent, title

ABSENT = "-"


@dataclass(frozen=True)
class Cell:
    heading: str
    text: str
    meaning: str


def cells(row: Figures) -> list[Cell]:
    accuracy = _rate(row.accuracy)
    if row.standard_error is not None:
        accuracy += f" ± {100 * row.standard_error:.2f}"
    return [
        Cell("Matcher", title(row.matcher), "The matcher that scored the pairs"),
        Cell(
            "Accuracy",
            accuracy,
            f"Right decisions, with the standard error over {row.folds} folds. "
            "Each fold is decided at the best threshold of the others.",
        ),
        Cell(
            "AUC",
            f"{row.auc:.4f}",
            "Area under the ROC curve: how often a same-person pair outscores a different-person "
            "pair",
        ),
        Cell(
            "EER",
            _rate(row.eer),
            "Equal error rate: where false accepts and false rejects are equally frequent",
        ),
        Cell(
            f"VR at {percent(row.far)} FAR",
            _rate(row.vr),
            "Verification rate: the same-person pairs accepted at this false accept rate",
        ),
        Cell(
            "Threshold",
            ABSENT if row.threshold is None else f"{row.threshold:.3f}",
            "The score that gives this verification rate. It is for one comparison, not a search.",
        ),
        Cell(
            "Rank-1",
            _rate(row.rank_1),
            f"The share of {row.probes:,} probes whose own person comes first among {row.people:,}",
        ),
        Cell(
            "No face",
            _rate(row.failure_to_detect),
            "Failures to detect, as a share of the photos. Their pairs count as errors.",
        ),
    ]


def extent(row: Figures) -> str:
    """What the figures were measured on."""
    return (
        f"{row.photos:,} photos of {row.people:,} people; {row.same_pairs:,} same-person and "
        f"{row.different_pairs:,} different-person pairs"
    )


def _rate(share: float | None) -> str:
    return ABSENT if share is None else f"{share:.2%}"
