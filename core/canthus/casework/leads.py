"""Whom a search gives an investigator to follow up."""

from dataclasses import dataclass

from canthus.casework.conclusion import Conclusion, conclusion
from canthus.casework.contents import Contents
from canthus.casework.disclosure import Disclosure, ReportOptions
from canthus.casework.records import RankedCandidate, Search
from canthus.errors import InputError


@dataclass(frozen=True)
class SheetLead:
    listed: RankedCandidate
    chosen: bool  # in a review of the list
    conclusions: tuple[Conclusion, ...]  # of each examination of this person

    @property
    def set_aside(self) -> bool:
        """Whether every examination that came to a conclusion points to different people."""
        steps = [each.step for each in self.conclusions if each.step is not None]
        return bool(steps) and max(steps) < 0


def leads_of(disclosure: Disclosure, search: Search) -> list[SheetLead]:
    """Of those whom a report names, anyone whom the threshold, a reviewer or an examiner favoured.

    Having been looked at in an examination does not by itself make someone a lead.
    """
    contents, chosen, found = disclosure.contents, disclosure.chosen(search), []
    for listed in disclosure.named(search):
        person = listed.exhibit.subject_id
        examined = (e for e in disclosure.examinations_of(search) if e.known.subject_id == person)
        lead = SheetLead(listed, person in chosen, tuple(conclusion(contents, e) for e in examined))
        supported = any((each.step or 0) > 0 for each in lead.conclusions)
        if listed.above_threshold or lead.chosen or supported:
            found.append(lead)
    return found


def sheet_searches(contents: Contents) -> list[Search]:
    """Those of which a lead sheet is offered: each face's last in each gallery."""
    return Disclosure(contents, ReportOptions()).current


def sheet_options(contents: Contents, search: Search) -> ReportOptions:
    """A sheet draws on all work on that face, so that it never names someone since set aside."""
    related = Disclosure(contents, ReportOptions()).related(search)
    return ReportOptions({number for each in related for number in each.probes})


def sheet_search(contents: Contents, number: int | None = None) -> Search:
    """That search, or the only one on offer."""
    if number is not None:
        if not (search := contents.get(Search, number)).marking:
            raise InputError(f"Search {number} had no face to search for. {search.message}")
        return search
    if not (searches := sheet_searches(contents)):
        raise InputError("A lead sheet is of a search, and no face in this case was searched for.")
    if searches[1:]:
        listed = (f"{s.number} ({contents.faces_of(s)[0].picture.name})" for s in searches)
        raise InputError(f"A lead sheet is of one search. Choose among: {', '.join(listed)}.")
    return searches[0]
