"""Every search, and for each that counts: the faces, the outcome, and the review."""

from collections import Counter
from collections.abc import Iterator, Sequence

from canthus.casework.claims import review_claim
from canthus.casework.records import BlindReview, Exhibit, RankedCandidate, Search, moment
from canthus.triaging.people import Triage
from canthus_app.report import figures, flow, wording
from canthus_app.report import typesetting as t
from canthus_app.report.flow import Cell, Drawing, Strips
from canthus_app.report.source import ReportSource
from canthus_app.widgets.text import counted
from canthus_app.wording import share

MOST_UNREAD = 20  # files of a triage that are named
_OF_TRIAGE = (
    "Software found the faces in a batch of files, grouped them into people, and searched for each"
    " person once. It can miss a face, and can take two people for one. The case keeps a person's"
    " whole search only if it raised a candidate or an analyst took it up."
)


def searches(source: ReportSource) -> Strips:
    for triage in source.triages:
        yield from _triage(triage)
    disclosure = source.disclosure
    if len(disclosure.searches) > len(disclosure.detailed):
        yield from flow.heading("Every search")
        columns = {"Search": 60, "Time (UTC)": 212, "Of": 180, "Result": 0}
        yield from flow.table(columns, (_in_brief(source, each) for each in disclosure.searches))
        yield from flow.paragraph(
            "Each search is a further chance of a false candidate. Given below are the last search"
            " of each face in each gallery, and any that was followed up.",
            t.SMALL,
        )
    for search in disclosure.detailed:
        yield from _search(source, search)


def _triage(triage: Triage) -> Strips:
    sources, statuses = triage.sources, Counter(each.status for each in triage.people)
    unread = [each for each in sources if each.status != "read" or each.message]
    videos = sum(each.is_video for each in sources)
    stills = sum(each.status == "read" and not each.is_video for each in sources)
    people = [f"{counted(len(triage.people), 'person', 'people')} found"]
    people += [f"{statuses['unsuitable']:,} too poor to search"] * bool(statuses["unsuitable"])
    people += [f"{statuses['not_searched']:,} not searched"] * bool(statuses["not_searched"])
    people += [f"{len(triage.discarded):,} more discarded by the analyst"] * bool(triage.discarded)
    reasons = [
        f"{each.name}: " * (each.name not in each.message) + each.message
        for each in unread[:MOST_UNREAD]
    ]
    if more := len(unread[MOST_UNREAD:]):
        reasons.append(f"The triage's own table lists {more:,} more.")
    yield from flow.heading("Triage")
    yield from flow.kept(flow.paragraph(_OF_TRIAGE))
    yield from flow.facts(
        [
            ("Material", ", ".join(path.name for path in triage.material.paths)),
            ("Read", f"Videos: {videos:,}. Stills: {stills:,}."),
            ("Not read in full", "\n".join(reasons)),
            ("People", "; ".join(people)),
            ("False alarms", (triage.false_alarm_note or "No one was searched.", t.STRONG)),
        ]
    )


def _in_brief(source: ReportSource, search: Search) -> list[Cell]:
    settings, result = search.settings, [wording.outcome(search)]
    if search.ranking:
        how = search.gallery.name, wording.matcher(search.ranking.scoring)
        result.append(f"{', '.join(how)}, set rate {wording.percent(settings.false_alarm_rate)}")
    else:
        result.append(search.message)
    if search not in source.disclosure.detailed:
        result += (_person(source, search, each) for each in source.disclosure.named(search))
    if search.marking and search.marking.pins:
        result.append(f"With {counted(len(search.marking.pins), 'landmark')} moved by hand")
    result += [f"Limited to {settings.limits}"] * bool(settings.where)
    result += [f"Override: {settings.override}"] * bool(settings.override)
    time = moment(search.time).removesuffix(" UTC")
    return [str(search.number), time, source.images_of(search), "\n".join(result)]


def _search(source: ReportSource, search: Search) -> Strips:
    assert search.probe and search.marking and search.quality
    picture, named = source.contents.probes[search.probe].picture, source.disclosure.named(search)
    yield from flow.heading(f"Search {search.number}: {source.images_of(search)}")
    said = "\n".join([search.message, *search.notes])
    yield from flow.kept(flow.callout(wording.outcome(search), said))
    yield from _faces(source, search, Exhibit(picture, search.marking.face), named)
    yield from flow.facts(_facts(source, search, named))
    if search.quality.unsuitable and search.status != "unsuitable":
        reason = f"The analyst's reason: {search.settings.override}"
        caution = "The threshold and the measured error rates do not hold for such an image."
        title = "The image is unsuitable, and was searched by override"
        yield from flow.callout(title, f"{search.quality.unsuitable}\n{caution}\n{reason}")
    if search.faces:
        yield from _images(source, search)


def _faces(
    source: ReportSource, search: Search, probe: Exhibit, named: Sequence[RankedCandidate]
) -> Strips:
    case, label = source.case, source.label(probe.picture)
    across = 2 if len(named) < 2 else 3 if len(named) < 6 else 4
    height = {2: 440, 3: 390, 4: 290}[across]
    clearest = ", in its best-rated image" * bool(search.faces)
    shown = [(figures.portrait(case, probe, height), f"{label}: the questioned face{clearest}")]
    shown += [
        (figures.portrait(case, c.exhibit, height), _person(source, search, c)) for c in named
    ]
    if not named and probe.face:
        whole = figures.photo(case, probe.picture, height, overlay=figures.frame(probe.face))
        shown.append((whole, f"The whole of {label}, with the face framed"))
    return flow.captioned(shown, across)


def _person(source: ReportSource, search: Search, listed: RankedCandidate) -> str:
    exhibit = listed.exhibit
    return (
        f"{source.label(exhibit.picture)}: {exhibit.subject} ({wording.standing(search, listed)})"
    )


def _facts(
    source: ReportSource, search: Search, named: Sequence[RankedCandidate]
) -> Iterator[tuple[str, Cell]]:
    assert search.quality
    gallery, ranking = search.gallery, search.ranking
    yield "Searched on", moment(search.time)
    yield "Gallery", f"{gallery.name}, of {counted(gallery.subjects, 'person', 'people')}"
    if search.settings.where:
        people = counted(ranking.people if ranking else 0, "person", "people")
        yield "Limited to", f"{search.settings.limits} ({people})"
    yield "Image quality", " ".join(search.quality.warnings) or "The software gave no warning."
    if not (ranking and search.candidates):
        return
    yield "False alarms", wording.false_alarms(search)
    yield "Measured error rates", ranking.error_rates
    line = ranking.threshold
    for each in search.candidates:
        if each.withheld and line is not None and each.measure.score > line:
            yield f"Rank {each.rank}: no verdict", each.withheld
    ranks = {each.rank for each in named}
    if others := [each for each in search.candidates if each.rank not in ranks]:
        above = sum(each.above_threshold for each in others)
        listed = counted(len(others), "listed person was", "listed people were")
        passed = f"Of them, {above} passed the threshold" if above else "None passed the threshold"
        yield "Others", f"{listed} not put forward, and so not named or shown. {passed}."
    reviews = (_review(source, each) for each in source.disclosure.reviews_of(search))
    yield "Review of the list", "\n".join(reviews) or "None is recorded."


def _review(source: ReportSource, review: BlindReview) -> str:
    chosen = ", ".join(f"rank {rank}" for rank in sorted(review.chosen)) or "no one"
    return (
        f"On {moment(review.time)}, a list of {len(review.order)} was reviewed in shuffled order."
        f" Put forward: {chosen}.\n{review_claim(source.contents, review)}"
    )


def _images(source: ReportSource, search: Search) -> Strips:
    total, reasons = sum(each.weight for each in search.faces), []
    shown: list[tuple[Drawing, str]] = []
    for face, exhibit in zip(search.faces, source.contents.faces_of(search)):
        label = source.label(exhibit.picture)
        if face.left_out:
            part = "left out"
            reasons.append((f"{label} was left out", face.left_out))
        else:
            part = f"weight {share(face.weight / total)}"
        shown.append(
            (
                figures.portrait(source.case, exhibit, 190),
                f"{len(shown) + 1}. {label}\n{part.capitalize()}",
            )
        )
    about = (
        f"Search {search.number} took these {len(shown)} images to show one person. The weights say"
        " how much each counts in a score, and one of 0 adds nothing to the others. If one"
        " image alone gives a clearly higher score, that is used, less a charge for extra tries."
    )
    yield from flow.space(8)
    yield from flow.kept(flow.paragraph(about))
    yield from flow.captioned(shown, 6)
    yield from flow.facts(reasons)
