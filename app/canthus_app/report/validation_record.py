"""The validation record: an evaluation's data, versions, settings, self-test, rates and plots."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from canthus.casework.records import now
from canthus.casework.reporting import require_free
from canthus.engine import Engine
from canthus.evaluation.results import Evaluation
from canthus.evaluation.search_results import SearchEvaluation
from canthus.evaluation.search_table import search_extent
from canthus.evaluation.table import extent
from canthus.evaluation.wording import percent
from canthus.progress import Progress, Workflow
from canthus.workflows.validation import Validation, validate
from canthus_app.report import flow, validation_figures
from canthus_app.report import typesetting as t
from canthus_app.report.flow import Cell, Strips
from canthus_app.report.pdf import Document, write_pdf
from canthus_app.report.wording import moment

_TITLE = "Validation record"
_CAUTION = "These figures hold only for photos like those that they were measured on."
_FAILURES = {
    "no_face": "no face found",
    "unreadable": "unreadable",
    "unsuitable": "unsuitable for a search",
    "left_out": "not counted, as copies, no photos, or of people who have no reference",
}
_LIMITS = (
    "The labels were taken as given. One person under two labels counts as an error of the"
    " software, and so do two people under one.",
    "Photos of one sitting are easier to match than evidence is. False alarms and misses both"
    " depend on the size of the gallery, and can differ between groups of people.",
    "This measures the software alone, and not the examiners or the laboratory's procedure.",
    "The record holds for these versions. Measure again after any of them changes.",
    "Whether the figures are good enough is the laboratory's decision. Neither this record nor the"
    " software claims conformance to any standard.",
)


def write_record(
    engine: Engine,
    evaluation: Evaluation | SearchEvaluation,
    far: float,
    breakdowns: Sequence[str],
    path: Path,
) -> Workflow[bool]:
    """Returns whether the self-test passed. The record is written either way, and says which."""
    require_free(path)
    validation = yield from validate(engine, evaluation)
    yield Progress("Laying out the record")
    strips = _strips(validation, far, breakdowns)
    reference = f"Measured {moment(validation.provenance.time)}"
    yield from write_pdf(Document(_TITLE, strips, reference, _CAUTION), path)
    return all(check.ok for check in validation.checks)


def _strips(validation: Validation, far: float, breakdowns: Sequence[str]) -> Strips:
    made = validation.provenance
    yield from flow.paragraph(_TITLE, t.TITLE)
    yield from flow.facts(
        [
            ("Measured", moment(made.time)),
            ("Record made", moment(now())),
            ("Software", f"Canthus {made.versions['canthus']}"),
            ("Computer", validation.computer),
            ("Self-test", (_self_test_result(validation), t.STRONG)),
        ]
    )
    yield from flow.section("Data")
    yield from flow.facts(_data(validation, far))
    yield from flow.section("Settings")
    yield from flow.facts(_settings(validation, far))
    if validation.searches:
        yield from validation_figures.searches(validation.searches, made.titles, breakdowns)
    if validation.pairs:
        yield from validation_figures.pairs(validation.pairs, made.titles, far)
    yield from flow.section("Self-test", room=0.3)
    yield from _self_test(validation)
    yield from flow.section("Versions")
    models = "\n".join(text for name, text in made.versions.items() if name != "canthus")
    matchers = [(made.titles[name], text) for name, text in made.matcher_versions.items()]
    yield from flow.facts([*matchers, ("Models", models)])
    yield from flow.section("Limits", room=0.4)
    yield from flow.numbered(_LIMITS)
    yield from flow.signatures(["Measured by (name)", "Accepted by (name)"])


def _data(validation: Validation, far: float) -> Iterator[tuple[str, Cell]]:
    pairs, searches, made = validation.pairs, validation.searches, validation.provenance
    if pairs:
        yield "Source", pairs.plan.source.resolve().name
        yield "Pairs", extent(pairs.figures(far)[0])
    if searches and made.gallery:
        probes = searches.plan.probes
        yield "Gallery", f"{searches.name}, revision {made.gallery[0]:,}"
        yield "Gallery's log hash", (made.gallery[1], t.HASH)
        yield "Probes", probes.resolve().name if probes else "The gallery's own photos"
    if searches:
        yield "Searches", search_extent(searches)
    whole = pairs or searches
    assert whole
    counts = Counter(failure.status for failure in whole.failures)
    unused = [f"{count:,} {_FAILURES[status]}" for status, count in counts.items()]
    yield "Files not used", "; ".join(unused) or "None"
    if made.files:
        yield "Digest of the photos", (made.files_digest, t.HASH)
        how = f"The SHA-256 of the {made.files:,} used photos' own SHA-256s, sorted, one a line."
        yield "", (how, t.SMALL)


def _settings(validation: Validation, far: float) -> Iterator[tuple[str, Cell]]:
    pairs, searches = validation.pairs, validation.searches
    yield "Matchers", "\n".join(validation.provenance.titles.values())
    if searches:
        yield "False alarms set to", f"{percent(searches.plan.false_alarm_rate)} of searches"
        yield "Sample", f"At most {searches.plan.sample:,} people for each figure"
    if pairs and searches:
        chosen = pairs.plan.reference
        yield "Reference photos", f"Those that match “{chosen}”" if chosen else "The first by name"
    if pairs:
        yield "False accept rate", f"{percent(far)} of pairs of different people"
    whole = pairs or searches
    if whole and validation.provenance.files:
        yield "Of several faces", "The largest" if whole.plan.face == "largest" else "The central"
        yield "Pixel aspect", f"{whole.plan.aspect:g}" if whole.plan.aspect else "As files state it"


def _self_test_result(validation: Validation) -> str:
    count, failed = len(validation.checks), sum(not check.ok for check in validation.checks)
    if failed:
        return f"FAILED {failed} of {count} checks. Do not rely on this installation."
    return f"Passed all {count} checks"


def _self_test(validation: Validation) -> Strips:
    about = (
        "As this record was made, the installation checked its own files, enrolled and searched"
        " the demonstration photos, and set its answers against known ones."
    )
    yield from flow.kept(flow.paragraph(about))
    rows: list[list[Cell]] = [
        [
            check.name,
            *(
                ("" if x is None else f"{x:.3f}", t.FIGURE)
                for x in (check.difference, check.tolerance)
            ),
            "Passed" if check.ok else (f"FAILED {check.message}", t.STRONG),
        ]
        for check in validation.checks
    ]
    yield from flow.table({"Check": 320, "Difference": -140, "Tolerance": -140, "Result": 0}, rows)
