"""The files that a case received as evidence, and the people who examined them."""

from pathlib import PureWindowsPath

from canthus.casework.contents import Contents
from canthus.casework.records import ROLES, Examiner, Picture, same_name
from canthus.errors import InputError


def received_files(contents: Contents) -> dict[str, Picture]:
    """A picture from each, by the file's hash. A candidate whose list is hidden is left out."""
    pictures = [each.picture for each in contents.probes.values()]
    for examination in contents.examinations.values():
        pictures.append(examination.questioned.picture)
        if not contents.list_hidden(examination.search):
            pictures += (each.picture for each in contents.photos_of(examination, 1))
    return {each.file_sha256: each for each in pictures}


def file_name(picture: Picture) -> str:
    """Of the file as it was received: without its folders, and without a frame's time or a page."""
    name = PureWindowsPath(picture.name).name
    return name.rpartition("#")[0] or name if picture.whole_sha256 else name


def find_file(contents: Contents, name_or_hash: str) -> str:
    """The hash of the received file with that name, or whose hash starts so."""
    found = [
        sha256
        for sha256, picture in received_files(contents).items()
        if name_or_hash in (picture.name, file_name(picture))
        or (len(name_or_hash) >= 8 and sha256.startswith(name_or_hash.lower()))
    ]
    if len(found) != 1:
        several = f"Several files are named {name_or_hash}. Give one's hash: {', '.join(found)}."
        raise InputError(several if found else f"The case has no file {name_or_hash}.")
    return found[0]


def examiner_names(contents: Contents) -> list[str]:
    """Everyone who is named as the analyst, in an analysis or opinion, or with qualifications."""
    opinions = (e.opinion_of(role) for e in contents.examinations.values() for role in ROLES)
    names: list[str] = []
    for name in (
        *(each.name for each in contents.latest(Examiner).values()),
        contents.details.analyst,
        *(each.examiner for each in contents.analyses.values()),
        *(each.examiner for each in opinions if each),
    ):
        if name.strip() and not any(same_name(name, each) for each in names):
            names.append(name)
    return names
