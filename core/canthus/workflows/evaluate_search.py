"""Measure the search on a gallery, with its own photos or with a folder of labelled probes."""

import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from canthus.arrays import Floats
from canthus.engine import Engine
from canthus.errors import GalleryError, InputError
from canthus.evaluation.failure import Failure
from canthus.evaluation.plan import SearchPlan
from canthus.evaluation.search_results import SearchEvaluation
from canthus.evaluation.searches import LabelledPhoto, Lead, Sampling, TrialProbe, TrialSearch
from canthus.gallery import audit, browse
from canthus.gallery import search as index
from canthus.gallery.gallery import Gallery
from canthus.gallery.records import StoredPhoto
from canthus.matchers.traits import Traits, stored_samples
from canthus.media.entries import list_entries
from canthus.media.entry import Entry
from canthus.media.preparation import Preparation
from canthus.progress import Progress, Workflow
from canthus.ratios.copies import copies, fingerprint
from canthus.workflows.correct import stored_pixels
from canthus.workflows.describe_photos import DescribedPhoto, describe_face, describe_photos
from canthus.workflows.rebuild import make_on_demand
from canthus.workflows.search import SearchSettings, rank
from canthus.workflows.validation import provenance

# Reading its rows is most of a search's time. Those further down can only change the verdict where
# one of these is withheld, or where someone has several ids.
TOP = 2

CHANGED = "The gallery changed while it was being measured. Run it again."
NAMESAKES = "Several subjects have this label. Name the folder after the id of the one it shows."
ONLY_COPIES = "Its person is enrolled only with copies of it, so it does not count towards found."


def evaluate_search(
    engine: Engine, gallery: Gallery, plan: SearchPlan | None = None, purpose: str = ""
) -> Workflow[SearchEvaluation]:
    """Each probe is searched with its own copies left out, and again with its person left out.

    Probes from a folder are searches for someone, so the gallery's log gets one entry for them,
    with `purpose` and the people whom they led to.
    """
    yield Progress("Reading the gallery")
    plan = plan or SearchPlan()
    yield from make_on_demand(engine, gallery, *plan.matchers)
    trial = _SearchTrial(engine, gallery, plan)
    remarks = yield from _labelled_probes(trial, plan.probes) if plan.probes else _own_photos(trial)
    if not any(each.lead for each in trial.searches[plan.matchers[0]]):
        first = f" The first: {trial.failures[0].message}" if trial.failures else ""
        raise InputError(f"None of the photos could be searched with.{first}")
    summary, failures = trial.summary, tuple(trial.failures)
    said = (note for notes in trial.notes.values() for note in notes)
    remarks = [f"Models: {'; '.join(trial.models.values())}.", *dict.fromkeys(said), *remarks]
    if plan.probes:
        leads = (each.lead for searches in trial.searches.values() for each in searches)
        pictures = (lead.picture for lead in leads if lead)
        ids = (name for each in pictures for name in (each.person, each.photo_id) if name)
        remarks += filter(None, [audit.record(gallery, "validate", ids, purpose)])
    searched = gallery.path.name, summary.subjects, summary.photos
    made = provenance(engine, plan.matchers, trial.read, (summary.revision, summary.log_hash))
    return SearchEvaluation(
        plan, *searched, trial.searches, summary.fields, failures, tuple(remarks), made
    )


@dataclass(frozen=True, eq=False)
class _TrialPerson:
    """Someone enrolled, with what tells copies of each of their photos."""

    row: int
    photos: dict[int, StoredPhoto]  # by row
    fingerprints: dict[int, Floats]  # empty where they are only searched for as a stranger

    def copies_of(self, probe: DescribedPhoto) -> list[int]:
        own = probe.sample.fingerprint if probe.sample else None
        return [
            row
            for row, held in self.fingerprints.items()
            if self.photos[row].sha256 == probe.sha256 or (own is not None and copies(own, held))
        ]


class _SearchTrial:
    """The searches so far. It never holds the gallery across a yield, so others can use it."""

    def __init__(self, engine: Engine, gallery: Gallery, plan: SearchPlan) -> None:
        self.engine, self.gallery, self.plan = engine, gallery, plan
        with gallery.reading():
            self.summary, self.owners = gallery.summary(), index.owners(gallery)
            self.scope = index.scope(gallery, {})
        if self.scope.people < 2:
            raise InputError("Measuring the search needs a gallery of at least two people.")
        self.searches: dict[str, list[TrialSearch]] = {name: [] for name in plan.matchers}
        self.failures: list[Failure] = []
        self.read: list[DescribedPhoto] = []  # the probes that came from a folder
        self.models: dict[str, str] = {}
        self.notes: dict[str, list[str]] = {}  # by matcher: those that every search gave

    @contextmanager
    def unchanged(self) -> Iterator[None]:
        with self.gallery.reading():
            if self.gallery.summary() != self.summary:
                raise GalleryError(CHANGED)
            yield

    def person(self, row: int, with_copies: bool, progress: Progress) -> Workflow[_TrialPerson]:
        rows, fingerprints = np.flatnonzero(self.owners == row), {}
        with self.unchanged():
            photos = dict(zip(rows.tolist(), index.photos_at(self.gallery, rows)))
        for place, photo in photos.items() if with_copies else ():
            yield progress
            with self.unchanged():
                fingerprints[place] = fingerprint(stored_pixels(self.gallery, photo.id), photo.face)
        return _TrialPerson(row, photos, fingerprints)

    def stored(self, person: _TrialPerson, row: int) -> DescribedPhoto:
        """An enrolled photo as a probe. Until its gallery is rebuilt, it is described anew."""
        photo = person.photos[row]
        kinds = self.scope.kinds & {*self.engine.kinds_for(*self.plan.matchers).values()}
        with self.unchanged():
            held = {kind: index.templates(self.gallery, kind, np.array([row])) for kind in kinds}
            if not ((samples := stored_samples(held)) and (traits := Traits.of(held))):
                pixels = stored_pixels(self.gallery, photo.id)
                return describe_face(
                    self.engine, pixels, photo.face, 1, photo.sha256, self.plan.matchers
                )
        refusal = "A search refuses it as unsuitable." if traits.unsuitable[0] else None
        sample = replace(samples[0], fingerprint=person.fingerprints.get(row))
        return DescribedPhoto(sample, 1, photo.sha256, unsuitable=refusal)

    def search(
        self,
        probe: TrialProbe,
        seen: DescribedPhoto,
        person: _TrialPerson | None,
        as_stranger: bool,
    ) -> None:
        file, scopes = Path(probe.picture.file), {}
        if failure := seen.search_failure(file):
            self.failures.append(failure)
        if person and person.fingerprints:
            if len(copied := person.copies_of(seen)) < len(person.photos):
                scopes[True] = self.scope.without_photos(copied)
            else:
                self.failures.append(Failure(file, "left_out", ONLY_COPIES))
        if as_stranger:
            scopes[False] = self.scope.without(person.row) if person else self.scope
        for matcher, searches in self.searches.items():
            for enrolled, scope in scopes.items():
                searches.append(
                    TrialSearch.judged(probe, enrolled, self._list(matcher, seen, scope))
                )

    def _list(self, matcher: str, seen: DescribedPhoto, scope: index.Scope) -> list[Lead]:
        if not (sample := seen.searchable):
            return []
        settings = SearchSettings(matcher, false_alarm_rate=self.plan.false_alarm_rate)
        with self.unchanged():
            result = rank(self.engine, self.gallery, [sample], replace(settings, top=TOP), scope)
            aliases = result.basis and result.basis.aliases
            if aliases or any(each.withheld for each in result.candidates):
                result = rank(self.engine, self.gallery, [sample], settings, scope)
        assert result.basis
        self.models[matcher] = result.basis.probe.matcher.title
        earlier = self.notes.get(matcher, result.notes)
        self.notes[matcher] = [note for note in earlier if note in result.notes]
        return [
            Lead(
                LabelledPhoto(
                    each.subject_id, each.subject, each.photo.stored.origin.name, each.photo_id
                ),
                each.score,
                each.above_threshold,
                each.stranger_rate,
            )
            for each in result.candidates
        ]


def _own_photos(trial: _SearchTrial) -> Workflow[list[str]]:
    counts = np.bincount(trial.owners[trial.owners >= 0])
    findable = set(np.flatnonzero(counts > 1).tolist())
    sampling = Sampling(np.flatnonzero(counts).tolist(), findable, trial.plan.sample)
    for done, row in enumerate(sampling.people):
        progress = Progress("Searching", done, len(sampling.people))
        person = yield from trial.person(row, row in sampling.as_enrolled, progress)
        photos = list(person.photos.items())
        with trial.unchanged():
            subject = trial.gallery.subject(photos[0][1].subject_id)
        for place, photo in (photos[each] for each in sampling.photos(len(photos))):
            yield progress
            seen = trial.stored(person, place)
            picture = LabelledPhoto(subject.id, subject.label, photo.origin.name, photo.id)
            # Where a value came with this photo, the subject's other values are not about it.
            fields = {**subject.fields, **photo.particulars.fields}
            probe = TrialProbe(picture, seen.search_condition, fields)
            trial.search(probe, seen, person, row in sampling.as_strangers)
    own = "The probes are the gallery's own photos, which may be easier than evidence."
    return [own, *sampling.remarks()]


def _labelled_probes(trial: _SearchTrial, folder: Path) -> Workflow[list[str]]:
    people = yield from _listed(trial, folder)
    enrolled = {each for each in people if isinstance(each, int)}
    sampling = Sampling(list(people), enrolled, trial.plan.sample)
    chosen = {p: [people[p][n] for n in sampling.photos(len(people[p]))] for p in sampling.people}
    files, plan = [entry.path for each in chosen.values() for entry in each], trial.plan
    described = yield from describe_photos(
        trial.engine, files, plan.face, Preparation(aspect=plan.aspect), plan.matchers
    )
    descriptions, trial.read = dict(zip(files, described)), described
    for done, (who, entries) in enumerate(chosen.items()):
        progress, person, subject = Progress("Searching", done, len(chosen)), None, None
        if isinstance(who, int):
            person = yield from trial.person(who, who in sampling.as_enrolled, progress)
            with trial.unchanged():
                [subject] = browse.subjects_at(trial.gallery, np.array([who]))
        originals: dict[str, Path] = {}
        for entry in entries:
            yield progress
            seen = descriptions[entry.path]
            if failure := seen.left_out(entry.path, originals):
                trial.failures.append(failure)
                continue
            named = (subject.id, subject.label) if subject else (entry.subject, entry.subject)
            picture = LabelledPhoto(*named, str(entry.path))
            probe = TrialProbe(picture, seen.search_condition, subject.fields if subject else {})
            trial.search(probe, seen, person, who in sampling.as_strangers)
    count = f"Of the {len(people):,} people in {folder.name}, {len(enrolled):,} are enrolled."
    aspect = [f"Probes were read with a pixel aspect of {plan.aspect:g}."] if plan.aspect else []
    return [count, *aspect, *sampling.remarks()]


def _listed(trial: _SearchTrial, folder: Path) -> Workflow[dict[int | str, list[Entry]]]:
    """Each person's files, under their subject's row or, if they are not enrolled, their label."""
    if not os.path.isdir(folder):  # noqa: PTH112 (Path.is_dir raises for a name that is too long)
        raise InputError(f"{folder} is no folder. Probes need a sub-folder for each person.")
    yield Progress("Listing the photos")
    labelled, enrolled = defaultdict(list), set(trial.owners.tolist())
    for entry in list_entries([folder]):
        if entry.problem:
            trial.failures.append(Failure(entry.path, "left_out", entry.problem))
        else:
            labelled[entry.subject].append(entry)
    people: dict[int | str, list[Entry]] = defaultdict(list)
    for done, (label, entries) in enumerate(labelled.items()):
        yield Progress("Looking up the labels", done, len(labelled))
        with trial.unchanged():
            rows = [row for row in browse.rows_of(trial.gallery, label).tolist() if row in enrolled]
        if len(rows) > 1:
            trial.failures += [Failure(each.path, "left_out", NAMESAKES) for each in entries]
        else:
            people[rows[0] if rows else label] += entries
    return people
