"""A case, and the rules for changing it and for showing what it holds."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from canthus.arrays import Pixels
from canthus.casework.amendments import RESOLVE, outdated
from canthus.casework.checklist import CURRENT, checklist, require_another
from canthus.casework.claims import blindness, independence, opinion_action
from canthus.casework.contents import Contents
from canthus.casework.lineup import Lineup
from canthus.casework.pictures import cell_means, picture_of
from canthus.casework.records import (
    ROLES,
    SUITABILITIES,
    Adjustment,
    BlindReview,
    Continuity,
    Details,
    Examination,
    Examiner,
    Exhibit,
    HandOver,
    Opinion,
    PhotoAnalysis,
    Picture,
    Probe,
    Report,
    Resolution,
    Role,
    Search,
    Showing,
    Suitability,
    field_of,
)
from canthus.casework.reveals import (
    ACTIONS,
    known_showing,
    must_be_logged,
    reveals,
    triage_reveals,
    work_action,
)
from canthus.casework.steps import Attachments
from canthus.casework.store import CaseStore
from canthus.errors import InputError
from canthus.face.face import Face
from canthus.media.photo import Photo
from canthus.media.tone import Tone


class Case(CaseStore):
    """Call `reveal`, or one of the `show` methods, before showing anything that was hidden.

    Reading `contents` logs nothing. A read-only case refuses a reveal that it would have to log.
    """

    def edit_details(self, **changes: str) -> Details:
        with self.changing():
            return self._edit("edit details", self.contents.details, changes)

    def set_continuity(self, sha256: str, **changes: str) -> Continuity:
        """The `label` and `account` of the received file with that hash."""
        with self.changing():
            if kept := self.contents.continuity_of(sha256):
                return self._edit("continuity", kept, changes)
            fields: dict[str, Any] = changes
            return self.add("continuity", Continuity(sha256, **fields))

    def set_qualifications(self, name: str, qualifications: str) -> Examiner:
        if not name.strip():
            raise InputError("Qualifications need the examiner's name.")
        with self.changing():
            if kept := self.contents.examiner(name):
                return self._edit("qualifications", kept, {"qualifications": qualifications})
            return self.add("qualifications", Examiner(name.strip(), qualifications))

    def add_probe(self, photo: Photo) -> Probe:
        return self.add("add probe", Probe(picture_of(photo)), Attachments.of(photo.data))

    def edit_probe(self, number: int, **changes: Any) -> Probe:
        with self.changing():
            action = "mark face" if "marking" in changes else "edit probe"
            return self._edit(action, self.contents.get(Probe, number), changes)

    def must_hide(self, picture: Picture, face: Face, wanted: bool) -> bool:
        """Whether a new list for that face stays hidden. `wanted` is the analyst's own choice."""
        probes = (each.picture.sha256 for each in self.contents.probes.values())
        unloggable = bool(self.read_only) and picture.sha256 in probes
        return (wanted or unloggable) and not self.contents.face_seen(picture, face)

    def reveal(
        self, through: str, searches: Iterable[int] = (), examinations: Iterable[int] = ()
    ) -> list[Showing]:
        """Log that those lists and examinations are shown. Returns what had been hidden."""
        with self.changing():
            return self._show(reveals(self.contents, through, searches, examinations))

    def show_list(self, search: int, through: str = "window") -> None:
        """After this no review of any of its faces is blind."""
        self.reveal(through, [search])

    def show_triage(self, files: Collection[str]) -> None:
        """Log that a triage's names are shown, for every face in the files with those hashes."""
        with self.changing():
            self._show(triage_reveals(self.contents, "triage", files))

    def show_known(self, examination: Examination, role: Role) -> None:
        """After this that examiner's analysis cannot come first. It need not be begun."""
        with self.changing():
            if not self.contents.known_shown(examination, role):
                self._show([known_showing(examination, role, "window")])

    @contextmanager
    def exporting(
        self,
        report: Report,
        searches: Iterable[int] = (),
        examinations: Iterable[int] = (),
        files: Collection[str] = (),
    ) -> Iterator[Contents]:
        """A saved case's contents to export. The export and its reveals are logged if it succeeds.

        `files` are those of a triage. Other changes to the case wait for the block.
        """
        with self.changing():
            shown = [*reveals(self.contents, report.form, searches, examinations)]
            shown += triage_reveals(self.contents, report.form, files)
            if self.read_only:
                self._show(shown)
                yield self.contents
            else:
                logged = ((ACTIONS[each.what], each) for each in shown)
                with self._adding(*logged, ("report", report)) as contents:
                    yield contents

    def lineup(self, search: int, blind: bool = False) -> Lineup:
        """Shuffled and lettered if `blind` asks for it, and always while the list is hidden."""
        found = self.contents.get(Search, search)
        return Lineup.of(found, blind or self.contents.list_hidden(search))

    def add_review(self, search: int, order: Sequence[int], chosen: Sequence[int]) -> BlindReview:
        """Record the decision on a `lineup`, after which the list counts as seen."""
        with self.changing():
            ranks = [each.rank for each in self.contents.get(Search, search).candidates]
            if not ranks:
                raise InputError(f"Search {search} listed no one to review.")
            if sorted(order) != ranks or not set(chosen) <= set(ranks):
                raise InputError(f"A review covers each rank of search {search}, and no other.")
            seen = self.contents.list_seen(search)
            return self.add("review list", BlindReview(search, tuple(order), tuple(chosen), seen))

    def examine_candidate(self, search: int, rank: int) -> Examination:
        """The examination of that face and that photo, begun now unless there is one."""
        with self.changing():
            examination = self.contents.examination_of(search, rank)
            return examination if examination.number else self.add("examine", examination)

    def examine_photos(
        self, questioned: Photo, known: Photo, faces: Sequence[Face | None] = (None, None)
    ) -> Examination:
        one, other = Exhibit(picture_of(questioned), faces[0]), Exhibit(picture_of(known), faces[1])
        originals = Attachments.of(questioned.data, known.data)
        return self.add("examine", Examination(one, other, CURRENT), originals)

    def analyse(
        self,
        examination: Examination,
        role: Role,
        examiner: str,
        suitability: Suitability,
        visible: Sequence[str] = (),
        notes: str = "",
    ) -> PhotoAnalysis:
        """Of its questioned photo, once for each examiner. The examination need not be begun."""
        checklist(examination.checklist).require_keys(visible)
        if not examiner.strip() or suitability not in SUITABILITIES:
            raise InputError("An analysis needs the examiner's name and the photo's suitability.")
        with self.changing():
            if done := self.contents.analysis_of(examination, role):
                raise InputError(f"{done.examiner} has already analysed this photo.")
            if role == 2:
                require_another(
                    examiner, examination.opinion, self.contents.analysis_of(examination, 1)
                )
            found = suitability, tuple(visible), examination.checklist, notes
            record = PhotoAnalysis(examination.questioned, role, examiner.strip(), *found)
            return self.add("analyse", record)

    def edit_examination(self, number: int, **changes: Any) -> Examination:
        """Change findings, faces or the override. `opinion=` is as `give_opinion`."""
        with self.changing():
            before = self.contents.get(Examination, number)
            opinions = {role: changes.pop(field_of(role, "opinion"), None) for role in ROLES}
            given = {r: o for r, o in opinions.items() if o and o != before.opinion_of(r)}
            after = replace(before, **changes)
            checklist(after.checklist).require_fitting(after)
            if after.findings(1) != before.findings(1):
                self._require_unsealed(number)
            self._require_own_photos(after)
            after = self._edit("edit examination", before, changes)
            for role, opinion in given.items():
                after = self.give_opinion(number, role, opinion)
            return after

    def give_opinion(self, number: int, role: Role, opinion: Opinion) -> Examination:
        """Also to revise one, or to confirm it after a change. The second one ends the sealing."""
        with self.changing():
            before = self.contents.get(Examination, number)
            if role == 1:
                self._require_unsealed(number)
            elif not before.opinion:
                raise InputError("A second opinion needs a first one.")
            blind = blindness(self.contents, before.search)
            apart = independence(self.contents, number, role)
            flagged = replace(opinion, blind=blind.holds, independent=bool(apart and apart.holds))
            changes: dict[str, Any] = {field_of(role, "opinion"): flagged}
            return self._save_checked(opinion_action(role), replace(before, **changes))

    def hand_over(self, number: int | None = None) -> None:
        """Seal that examination for a second examiner, or else every one with just one opinion."""
        with self.changing():
            if number and not self.contents.get(Examination, number).opinion:
                raise InputError("Record the first opinion before handing over.")
            for each in list(self.contents.examinations.values()):
                waiting = each.opinion and not each.second_opinion and number in (None, each.number)
                if waiting and not self.contents.sealed(each.number):
                    self.add("hand over", HandOver(each.number))

    def show_work(self, examination: Examination) -> list[int]:
        """Give the first examiner their work back, on every candidate for that questioned face.

        If it had been handed over, no second opinion on it is independent after this. Returns the
        numbers of the examinations that may now be shown.
        """
        with self.changing():
            contents = self.contents
            waiting = contents.unverified_with(examination)
            if self.read_only and contents.role_at(examination) == 2:
                raise self._cannot_log()
            for each in () if self.read_only else waiting:
                if action := work_action(contents, each):
                    self.add(action, Showing(None, "work", "window", each.number))
            return [each.number for each in waiting]

    def resolve(self, number: int, resolution: Resolution) -> Examination:
        with self.changing():
            before = self.contents.get(Examination, number)
            if outdated(self.contents, before):
                raise InputError("The findings have changed. Give the opinions again first.")
            return self._save_checked(RESOLVE, replace(before, resolution=resolution))

    def add_adjustment(
        self, pair: Examination, of_known: bool, pixels: Pixels, levels: Tone, rotation: float
    ) -> Adjustment:
        """`pixels` are that side's before the levels. A candidate's `pair` need not be begun."""
        exhibit = pair.known if of_known else pair.questioned
        record = Adjustment(
            exhibit.picture,
            pair.questioned.picture.sha256,
            levels,
            rotation,
            cell_means(levels.apply(pixels)),
            pair.search,
            pair.rank if of_known else None,
            exhibit.photo_id,
        )
        return self.add("adjust photo", record)

    def _save_checked(self, action: str, examination: Examination) -> Examination:
        checklist(examination.checklist).require_fitting(examination)
        return self._save(action, examination, {})

    def _require_own_photos(self, examination: Examination) -> None:
        for side in (0, 1):
            own = {"", *(e.picture.sha256 for e in self.contents.photos_of(examination, side))}
            for marker in (*examination.markers, *examination.second_markers):
                if (mark := marker.mark(side)) and mark.photo not in own:
                    raise InputError(f"Marker {marker.number} is on no photo of this examination.")

    def _require_unsealed(self, number: int) -> None:
        if self.contents.sealed(number):
            raise InputError(
                f"Examination {number} is handed over, so the first examiner's work is sealed."
            )

    def _show(self, showings: Iterable[Showing]) -> list[Showing]:
        if not self.read_only:
            return [self.add(ACTIONS[each.what], each) for each in list(showings)]
        if any(must_be_logged(self.contents, each) for each in showings):
            raise self._cannot_log()
        return []

    def _cannot_log(self) -> InputError:
        return InputError(
            "That would show something that is hidden for a blind or independent judgement. The"
            f" case cannot log this, because {self.read_only}. Open it for writing."
        )
