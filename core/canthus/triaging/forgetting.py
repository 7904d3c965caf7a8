"""A triage that no saved case keeps is a cache, and erasure reaches every cache."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from canthus.errors import InputError
from canthus.gallery.gallery import Gallery
from canthus.triaging.people import ListedSubject, Person, Triage


def erased_photos(triage: Triage, gallery: Gallery) -> set[str]:
    """The ids of those that a search listed, and that have gone or now bear another name."""
    searches = (person.search for person in (*triage.people, *triage.discarded))
    listed = {each.photo_id: each for search in searches if search for each in search.candidates}
    with gallery.reading():
        return {photo for photo, each in listed.items() if not _stands(gallery, each)}


def without_searches(triage: Triage, photos: Collection[str] | None = None) -> Triage:
    """Whoever had one of those photos in their list is unsearched again; with None, everyone is."""

    def affected(person: Person) -> bool:
        if not person.search:
            return False
        return photos is None or any(each.photo_id in photos for each in person.search.candidates)

    def cleared(people: Iterable[Person]) -> tuple[Person, ...]:
        return tuple(Person(p.number, p.tracks) if affected(p) else p for p in people)

    return replace(triage, people=cleared(triage.people), discarded=cleared(triage.discarded))


def _stands(gallery: Gallery, listed: ListedSubject) -> bool:
    try:
        return gallery.photo(listed.photo_id).subject == listed.subject
    except InputError:
        return False
