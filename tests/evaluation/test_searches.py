import csv
import shutil

import pytest
from PIL import Image

from canthus.errors import GalleryError, InputError
from canthus.evaluation.plan import EvaluationPlan, SearchPlan
from canthus.evaluation.search_results import SET_RATES, SearchEvaluation, search_curve
from canthus.evaluation.searches import LabelledPhoto, Lead, Sampling, TrialProbe, TrialSearch
from canthus.gallery.gallery import Gallery
from canthus.media.entry import Entry
from canthus.media.photo import read_photo
from canthus.progress import finish
from canthus.workflows.demo import PEOPLE, SECOND
from canthus.workflows.enrol import enrol
from canthus.workflows.evaluate import evaluate
from canthus.workflows.evaluate_search import evaluate_search
from canthus.workflows.search import search
from canthus_app.cli.main import main

NAMES = sorted(person.name for person in PEOPLE.iterdir())
ODD = "=1+1 <b>$x^$\x1b"


def first(number):
    return PEOPLE / NAMES[number] / "neutral.jpg"


def second(number):
    return SECOND / NAMES[number] / "smiling.jpg"


def resave(source, target):
    target.parent.mkdir(parents=True, exist_ok=True)
    with Image.open(source) as image:
        image.resize((image.width * 9 // 10, image.height * 9 // 10)).save(target, quality=80)
    return target


@pytest.fixture(scope="module")
def laboratory(engine, tmp_path_factory):
    """P0 and P1 have two photos, P2 has a photo and its copy, and P3 is also enrolled as Alias."""
    folder = tmp_path_factory.mktemp("laboratory")
    entries = [Entry(first(n), f"P{n}", {"Station": ODD if n else "North"}) for n in range(5)]
    entries += [Entry(second(0), "P0"), Entry(second(1), "P1"), Entry(second(3), "Alias")]
    entries.append(Entry(resave(first(2), folder / "copy.jpg"), "P2"))
    with Gallery.create(folder / "gallery.h5") as gallery:
        finish(enrol(engine, gallery, entries))
        assert gallery.summary().photos == 9
    return folder / "gallery.h5"


def measured(engine, path, **plan):
    with Gallery.open(path, read_only=True) as gallery:
        return finish(evaluate_search(engine, gallery, SearchPlan(**plan)))


def test_a_gallery_alone_leaves_out_copies_and_shows_its_duplicate(engine, laboratory):
    before = laboratory.read_bytes()
    evaluation = measured(engine, laboratory)
    [row] = evaluation.figures("fused")
    assert (row.found.events, row.found.searches, row.found.people) == (4, 4, 2)
    assert (row.false_alarms.searches, row.false_alarms.people) == (9, 6)
    wrong = evaluation.wrong_leads("fused")
    pairs = {(each.probe.picture.subject, each.lead.picture.subject) for each in wrong}
    assert pairs == {("P3", "Alias"), ("Alias", "P3")} and row.false_alarms.events == 2
    assert [failure.status for failure in evaluation.failures] == ["left_out"] * 2
    notes = " ".join(evaluation.notes())
    assert "Too few people" in notes and "two ids" in notes
    by_station = evaluation.figures("fused", "STATION")
    assert {each.group: each.false_alarms.people for each in by_station} == {
        "North": 1,
        ODD: 4,
        "": 1,
    }
    assert len(evaluation.wrong_leads("fused", "Station", ODD)) == 1
    assert laboratory.read_bytes() == before


def test_labelled_probes_get_a_searchs_own_verdict_and_failures_are_misses(
    engine, laboratory, tmp_path
):
    for source, name in (
        (second(4), "P4/door/1.jpg"),
        (first(4), "P4/door/enrolled.jpg"),
        (first(5), "Visitor/door/1.jpg"),
    ):
        resave(source, tmp_path / name)
    (tmp_path / "P4/yard").mkdir()
    Image.new("RGB", (80, 80)).save(tmp_path / "P4/yard/dark.png")
    evaluation = measured(engine, laboratory, probes=tmp_path)
    [row] = evaluation.figures("fused")
    assert (row.found.events, row.found.searches, row.not_searched) == (1, 2, 1)
    assert (row.false_alarms.searches, row.false_alarms.people) == (3, 2)
    assert any("could not be logged" in note for note in evaluation.notes())
    by_folder = {r.group: r.found.share for r in evaluation.figures("fused", "folder")}
    assert by_folder == {f"{tmp_path.name}/*/door": 1, f"{tmp_path.name}/*/yard": 0}
    assert "no face" in evaluation.groups("fused", "condition")
    [found] = [each for each in evaluation.searches["fused"] if each.outcome == "found"]
    pixels = read_photo(tmp_path / "P4/door/1.jpg").pixels
    with Gallery.open(laboratory, read_only=True) as gallery:
        result = finish(search(engine, gallery, pixels, engine.finder.find(pixels)[0]))
    assert found.lead.score == pytest.approx(result.candidates[0].score)
    assert found.least_rate == pytest.approx(result.candidates[0].stranger_rate)


def test_a_folder_is_searched_against_each_persons_first_photo(engine, people):
    resave(people / "P0/P0_0001.jpg", people / "P0/P0_0003.jpg")
    (people / "P1/P1_0002.jpg").write_bytes(b"cut short")
    [row] = finish(evaluate(engine, EvaluationPlan(people, ("fused",)))).search.figures("fused")
    assert (row.found.events, row.found.searches) == (3, 4)
    assert (row.false_alarms.events, row.false_alarms.searches) == (0, 8)


def test_a_gallery_that_changes_or_has_one_person_is_refused(engine, laboratory, tmp_path):
    with Gallery.open(shutil.copy(laboratory, tmp_path / "copy.h5")) as gallery:
        run = evaluate_search(engine, gallery)
        next(step for step in run if step.total)
        finish(enrol(engine, gallery, [Entry(first(5), "P5")]))
        with pytest.raises(GalleryError, match="changed"):
            finish(run)
    with Gallery.create(tmp_path / "new.h5") as gallery, pytest.raises(InputError, match="two"):
        finish(evaluate_search(engine, gallery))


def test_a_sample_is_seeded_and_stated():
    one, again = (Sampling(range(5000), set(range(0, 5000, 100)), 40) for _ in range(2))
    assert one.people == again.people and one.photos(30) == again.photos(30)
    assert len(one.as_strangers) == len(one.as_enrolled) == 40
    assert "40 of 50 people for found; 40 of 5,000 people for false alarms" in one.remarks()[0]
    assert Sampling(range(9), {1}, 40).remarks() == []


def made(person, enrolled, *rows, fields=None):
    leads = [Lead(LabelledPhoto(who, who, ""), 0, rate < 0.01, rate) for who, rate in rows]
    return TrialSearch.judged(
        TrialProbe(LabelledPhoto(person, person, ""), "clean", fields or {}), enrolled, leads
    )


def test_only_a_raised_first_row_is_found_and_the_curve_passes_through_the_figures():
    searches = [
        made("a", True, ("a", 0.001)),
        made("a", True, ("a", 0.2)),
        made("a", True, ("b", 0.001), ("a", 0.002)),
        made("a", True),
        made("c", False, ("a", 0.5), ("b", 0.005)),
        made("d", False, ("a", 0.5)),
        made("e", False),
    ]
    outcomes = ["found", "missed", "wrong person", "missed", "false alarm", "no candidate"]
    assert [each.outcome for each in searches[:-1]] == outcomes
    alarms, found = search_curve(searches)
    at = abs(SET_RATES - 0.01).argmin()
    assert (alarms[at], found[at], found[-1]) == (0.5, 0.25, 0.5)


@pytest.mark.parametrize(
    ("people", "alarms", "reading"),
    [(50, 0, "too few to tell"), (400, 0, "within"), (1000, 9, "consistent"), (50, 6, "over")],
)
def test_false_alarms_are_read_against_the_set_rate(people, alarms, reading):
    fields = {"Folder": "x; X; y"}
    searches = [
        made(str(n), False, ("a", 0.001 if n < alarms else 0.5), fields=fields)
        for n in range(people)
    ]
    evaluation = SearchEvaluation(SearchPlan(), "", 9, 9, {"deep": searches}, ("Folder",))
    rows = evaluation.figures("deep", "folder (field)")
    assert [(row.group, row.against_set_rate) for row in rows] == [("x", reading), ("y", reading)]
    assert rows[0].false_alarms.searches == people
    assert ("too few searches" in " ".join(evaluation.notes())) == (reading == "too few to tell")


def test_the_command_prints_and_exports_the_same_figures(laboratory, canthus, capsys, tmp_path):
    words = ["evaluate", "--gallery", str(laboratory), "--by", "station"]
    status, [row] = canthus(*words, "--out", tmp_path / "out")
    assert (status, row["matcher"], len(row["search"]["wrong_leads"])) == (0, "fused", 2)
    assert ODD in [group["group"] for group in row["search"]["groups"]]
    with (tmp_path / "out/search-figures.csv").open(encoding="utf-8-sig") as file:
        sheet = list(csv.DictReader(file))
    assert float(sheet[0]["false_alarms_high"]) == row["search"]["false_alarms"]["high"]
    assert f"'{ODD}" in [each["group"] for each in sheet]
    assert (tmp_path / "out/search.png").exists()
    assert main(words) == 0
    printed = capsys.readouterr().out
    assert "By Station:" in printed and "Alias" in printed and "\x1b" not in printed
    with pytest.raises(SystemExit, match="2"):
        main([*words, "--by", "height"])
    assert "condition, folder, Station" in capsys.readouterr().err
