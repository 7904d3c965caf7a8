import shutil
from dataclasses import dataclass

import pytest

from canthus.casework.case import Case
from canthus.casework.records import Marker, Marking, Observation, Opinion
from canthus.engine import Engine
from canthus.gallery.gallery import Gallery
from canthus.media.photo import read_photo
from canthus.progress import finish
from canthus.workflows.case_compare import record_comparison
from canthus.workflows.case_search import record_search
from canthus.workflows.compare import compare
from canthus.workflows.demo import demo_probes
from canthus.workflows.search import SearchSettings, search


@dataclass
class Analyst:
    """Works a case as the window does."""

    engine: Engine
    gallery: Gallery

    def add(self, case, name):
        photo = read_photo(demo_probes()[name].path)
        face = self.engine.finder.find(photo.pixels)[0]
        return case.edit_probe(case.add_probe(photo).number, marking=Marking(face))

    def search(self, case, probe, **settings):
        pair = case.photo(probe.picture).pixels, probe.marking.face
        chosen = SearchSettings(**{"top": 3, **settings})
        result = finish(search(self.engine, self.gallery, *pair, chosen))
        return record_search(self.engine, case, [(probe.number, probe.marking)], result)

    def examine(self, case, search, rank):
        examination = case.examine_candidate(search.number, rank)
        sides = examination.questioned, examination.known
        pairs = [(case.photo(side.picture).pixels, side.face) for side in sides]
        comparison = finish(compare(self.engine, *pairs))
        record_comparison(self.engine, case, examination.number, comparison)
        number = examination.number
        case.edit_examination(
            number,
            markers=(Marker(1, (120, 200), (130.5, 210), "Outer corner of the eye"),),
            observations={"eyes": Observation("similar", "Hooded lids")},
        )
        case.give_opinion(number, 1, Opinion(1, "First Examiner", "Little is visible"))
        case.hand_over(number)
        return case.give_opinion(number, 2, Opinion(0, "Second Examiner"))


@pytest.fixture
def analyst(engine, gallery):
    return Analyst(engine, gallery)


@pytest.fixture(scope="session")
def worked_once(engine, demo, tmp_path_factory):
    path = tmp_path_factory.mktemp("worked") / "worked.case"
    with Gallery.open(demo.gallery, read_only=True) as gallery, Case.create(path) as case:
        analyst = Analyst(engine, gallery)
        case.edit_details(reference="2027/014", analyst="First Examiner")
        search = analyst.search(case, analyst.add(case, "masked"))
        case.add_review(search.number, (3, 1, 2), (1,))
        analyst.examine(case, search, 1)
        analyst.search(case, analyst.add(case, "stranger"))
    return path


@pytest.fixture
def worked(worked_once, tmp_path):
    """The path of a case: a lead that was examined, and a stranger."""
    return shutil.copy(worked_once, tmp_path / "worked.case")
