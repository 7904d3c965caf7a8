import shutil

import pytest

from canthus.workflows.demo import PEOPLE, SECOND


@pytest.fixture
def people(tmp_path):
    """Four of the demo's people, as P0 to P3, with two photos each in LFW's layout."""
    for number, person in enumerate(sorted(PEOPLE.iterdir())[:4]):
        folder = tmp_path / "people" / f"P{number}"
        folder.mkdir(parents=True)
        shutil.copy(person / "neutral.jpg", folder / f"P{number}_0001.jpg")
        shutil.copy(SECOND / person.name / "smiling.jpg", folder / f"P{number}_0002.jpg")
    return tmp_path / "people"


@pytest.fixture
def pair_list(people):
    """Two folds that share no person."""
    path = people.parent / "pairs.txt"
    fold = "P{0} 1 2\nP{1} 1 2\nP{0} 1 P{1} 2\nP{0} 2 P{1} 1\n"
    path.write_text("2 2\n" + fold.format(0, 1) + fold.format(2, 3))
    return path
