import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from canthus.engine import Engine
from canthus.errors import InputError
from canthus.fitting import division
from canthus.fitting.held_out import HeldOutRow, HeldOutSearches
from canthus.fitting.plan import RECIPE_NAMES, FitPlan
from canthus.matchers.matcher_store import shipped_matcher
from canthus.matchers.spartans import labelled
from canthus.matchers.spartans.recipe import RECIPES
from canthus.media.entries import list_entries
from canthus.media.entry import Entry
from canthus.progress import finish
from canthus.workflows import fit as fitting
from canthus.workflows.demo import PEOPLE, SECOND

NAMING = "--name", "Custody <b>2027", "--population", "People who do not exist"


@pytest.fixture
def people(tmp_path, monkeypatch):
    """Eight of the demo's people, with the limits lowered to let so few pass."""
    monkeypatch.setattr(division, "LEAST_PEOPLE", 8)
    monkeypatch.setattr(division, "LEAST_TO_TRAIN", 8)
    monkeypatch.setattr(fitting, "LEAST_IN_A_PART", 2)
    monkeypatch.setattr(labelled, "LEAST_PEOPLE", 2)
    monkeypatch.chdir(tmp_path)
    for person in sorted(PEOPLE.iterdir())[:8]:
        shutil.copytree(person, folder := tmp_path / "people" / person.name)
        shutil.copytree(SECOND / person.name, folder, dirs_exist_ok=True)
    return tmp_path / "people"


def test_a_laboratorys_descriptor_and_spartans_join_fused(
    canthus, people, folder, write_descriptor, demo, gallery
):
    canthus("models", "add", write_descriptor())
    (people / "Demo Alder" / "notes.jpg").write_text("no photo")
    Path("small.toml").write_text("subspace = 16\nmost_filters = 10\nsize = 8\n")
    status, (row,) = canthus("fit", people, *NAMING, "--recipe", "small.toml")
    assert (status, row["matcher"], row["adopted"]) == (0, "fused:custody_b_2027", False)
    assert row["weights"]["deep"] > 0.5 > row["weights"]["lab_net"]  # a random projection
    assert row["searches"][0]["found"]["share"] == 1
    assert "Files that were not used: 1." in row["remarks"]
    assert Engine().matcher().name == "fused:deep"

    _, listed = canthus("matchers", "--adopt", row["file"])
    assert (listed[0]["matcher"], listed[0]["version"]) == (row["matcher"], row["version"])
    new, shipped = Engine().matcher().strangers("clean"), shipped_matcher("fused:deep")
    assert new.look_alikes[1] >= 0.96 * shipped.strangers("clean").look_alikes[1]

    small = gallery.path.with_name("small.h5")
    probe = demo.probes["turned"]
    canthus("enroll", small, PEOPLE / probe.subjects[0], "--subject", "Right")
    _, (found,) = canthus("search", small, probe.path, "--case", "a.case")
    assert found["status"] == "candidates" and len(found["candidates"][0]["parts"]) == 4

    assert canthus("matchers", "--withdraw", "Custody <b>2027")[1][0]["matcher"] == "fused:deep"
    assert canthus("case", "verify", "a.case")[0] == 0
    assert canthus("matchers", "--adopt", row["file"])[0] == 1  # a name is never used twice


def test_bad_input_is_refused_before_any_photo_is_read(canthus, people, folder, capsys):
    shutil.rmtree(people / "Demo Alder")
    assert canthus("fit", people, *NAMING)[0] == 1
    assert canthus("fit", "nowhere", *NAMING)[0] == 1
    Path("not.npz").write_text("no matcher")
    assert canthus("matchers", "--adopt", "not.npz")[0] == 1
    assert canthus("fit", people, *NAMING, "--output", "not.npz")[0] == 2
    assert Path("not.npz").read_text() == "no matcher"
    with pytest.raises(InputError, match="letter or a digit"):
        FitPlan(people, "../", "Anyone")


@pytest.mark.parametrize(("spared", "counts"), [(0, (0, 0)), (1, (6, 0))])
def test_too_few_usable_photos_are_counted_truly(people, engine, spared, counts):
    parts = division.divide(list_entries([people]), trains=False)
    for person in [*parts.held_out, *parts.tuning * (not spared)]:
        for entry in person[spared:]:
            Image.new("RGB", (200, 200)).save(entry.path)
    said = "{} of the 6 to fit on, and {} of the 2 held out.*For example".format(*counts)
    with pytest.raises(InputError, match=said):
        finish(fitting.fit(engine, FitPlan(people, "Few", "Anyone")))


def test_no_one_is_in_two_parts_and_each_part_has_people_to_find():
    entries = [Entry(Path(f"{n}/{m}"), f"P{n}") for n in range(200) for m in range(1 + n % 6)]
    parts = division.divide(entries, trains=True)
    each = [parts.training, parts.tuning, parts.held_out]
    names = [person[0].subject for part in each for person in part]
    assert len(names) == len(set(names)) == 200
    assert [sum(len(person) > 1 for person in part) for part in each] == [66, 50, 50]


@pytest.mark.parametrize(("lost", "gained", "fewer"), [(5, 0, True), (3, 0, False), (12, 8, False)])
def test_only_a_loss_beyond_chance_is_an_objection(lost, gained, fewer):
    hits = np.arange(lost + gained) < gained
    row = HeldOutRow("clean", HeldOutSearches(hits, None, None), HeldOutSearches(~hits, None, None))
    assert row.finds_fewer == fewer


def test_the_command_names_every_recipe():
    assert set(RECIPE_NAMES) == set(RECIPES)
