"""Which of a case's probes stands for a photo, or for one face in it."""

from canthus.casework.case import Case
from canthus.casework.contents import Contents
from canthus.casework.pictures import picture_of
from canthus.casework.records import Marking
from canthus.media.photo import Photo


def probe_for(case: Case, photo: Photo, marking: Marking | None = None) -> int:
    """Its number. It is added if the case has none, and marked with the face if it has no face.

    Each preparation of a photo is a probe of its own, since landmarks hold for its pixels alone.
    """
    probes = case.contents.probes_of(picture_of(photo))
    if marking is None:
        return (probes[0] if probes else case.add_probe(photo)).number
    for probe in probes:
        if probe.marking and probe.marking.face.coincides(marking.face):
            return probe.number
    unmarked = next((probe for probe in probes if not probe.marking), None) or case.add_probe(photo)
    return case.edit_probe(unmarked.number, marking=marking).number


def probe_groups(contents: Contents) -> list[list[int]]:
    """Every probe's number. Those that were last searched together are in one list."""
    last = {n: search.number for search in contents.searches.values() for n in search.probes}
    groups: dict[int, list[int]] = {}
    for number in contents.probes:
        groups.setdefault(last.get(number, -number), []).append(number)
    return list(groups.values())
