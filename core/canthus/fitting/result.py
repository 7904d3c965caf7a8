"""A fitted matcher and what was measured of it, in the same words for every interface."""

from collections.abc import Mapping
from dataclasses import dataclass

from canthus.evaluation.failure import Failure
from canthus.evaluation.search_table import INTERVAL, with_interval
from canthus.evaluation.table import Cell
from canthus.fitting.held_out import HeldOutRow
from canthus.matchers.matcher import Matcher
from canthus.ratios.fitting import LEAST_PEOPLE

PROBES = {
    "clean": "As they are",
    "masked": "Drawn mask",
    "eyes": "Eyes only",
    "small": "Small face",
}


@dataclass(frozen=True, eq=False, repr=False)
class FitResult:
    matcher: Matcher
    in_use: Matcher  # the one that it would replace
    rows: tuple[HeldOutRow, ...]
    held_out: int  # people
    enrolled: int  # people, in the searches for those
    weights: Mapping[str, float]  # of each describer, for clean probes
    failures: tuple[Failure, ...] = ()
    remarks: tuple[str, ...] = ()

    @property
    def objections(self) -> list[str]:
        """Why it should not be adopted."""
        faults = {
            "It finds clearly fewer people than the matcher in use": "finds_fewer",
            "Its false alarms are clearly over the 1% that was set": "too_many_alarms",
        }
        return [
            f"{fault} ({', '.join(probes).lower()})."
            for fault, test in faults.items()
            if (probes := [PROBES[row.condition] for row in self.rows if getattr(row, test)])
        ]

    @property
    def table(self) -> list[list[Cell]]:
        found = f"Their own person came first and was raised as a candidate. {INTERVAL}"
        alarms = f"Searches with their own person left out that raised a candidate. {INTERVAL}"
        same = f"The same for the matcher in use: {self.in_use.title}."
        return [
            [
                Cell("Probes", PROBES[row.condition], "All but the first kind are simulated."),
                Cell("Found (new)", with_interval(row.new.found), found),
                Cell("Found (in use)", with_interval(row.in_use.found), same),
                Cell("False alarms (new)", with_interval(row.new.false_alarms), alarms),
                Cell("False alarms (in use)", with_interval(row.in_use.false_alarms), same),
            ]
            for row in self.rows
        ]

    @property
    def sentences(self) -> list[str]:
        """All that goes with the table, but for the objections."""
        weights = ", ".join(f"{name} {weight:.0%}" for name, weight in self.weights.items())
        calibration = self.matcher.calibration
        covered = "; ".join(fit.conditions for fit in calibration.fits) if calibration else ""
        return [
            f"Measured on {self.held_out:,} people who took no part in fitting, searched among"
            f" {self.enrolled:,} with false alarms set to 1%."
            f" The matcher in use is {self.in_use.title}.",
            *[f"Weights for clean probes: {weights}."] * bool(weights),
            f"It gives likelihood ratios for these pairs alone: {covered}."
            if covered
            else "It gives no likelihood ratios: those need more photos, of at least"
            f" {LEAST_PEOPLE} of the people that it is tuned on.",
            *self.remarks,
        ]

    def __repr__(self) -> str:
        rows = [[cell.heading for cell in self.table[0]]]
        rows += [[cell.text for cell in cells] for cells in self.table]
        widths = [max(map(len, column)) for column in zip(*rows)]
        lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
        return "\n".join([self.matcher.title, *lines, *self.sentences, *self.objections])
