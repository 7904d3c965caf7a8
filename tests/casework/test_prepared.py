from dataclasses import replace

import h5py
import pytest
from PIL import Image
from pypdf import PdfReader

from canthus.casework.case import Case
from canthus.casework.probes import probe_for
from canthus.casework.records import Marking
from canthus.gallery.erasure import erase
from canthus.media.photo import read_photo
from canthus.media.preparation import Preparation
from canthus.media.tone import Tone
from canthus.progress import finish
from canthus.workflows.case_verify import verify
from canthus.workflows.demo import PEOPLE, SECOND

ALDER = SECOND / "Demo Alder" / "smiling.jpg"
MENDING = "--aspect", 2, "--rotate", -90, "--mirror"


@pytest.fixture
def spoilt(tmp_path):
    """Mirrored, on its side and of half width, with no tag."""
    turned = Image.open(ALDER).transpose(Image.FLIP_LEFT_RIGHT).transpose(Image.ROTATE_270)
    turned.resize((turned.width // 2, turned.height)).save(tmp_path / "spoilt.png")
    return tmp_path / "spoilt.png"


def text_of(path):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(path).pages).split())


def test_a_prepared_search_is_kept_replayed_and_reported(canthus, demo, spoilt, qapp, tmp_path):
    path, search = tmp_path / "a.case", ("search", demo.gallery, spoilt, "--top", 1)
    steps = *MENDING, "--crop", "4,6,300,380", "--smooth", 0.5, "--levels", "5,250", "--grey"
    canthus(*search, "--case", path)
    status, (row,) = canthus(*search, *steps, "--case", path)
    assert (status, row["candidates"][0]["subject"]) == (0, "Demo Alder")
    assert len(row["preparation"]) == 7 and [row] == canthus(*search, *steps)[1]
    with Case.open(path) as case:
        plain, prepared = (probe.picture for probe in case.contents.probes.values())
        assert plain.sha256 == prepared.sha256 and not plain.preparation
        assert case.photo(prepared).data == spoilt.read_bytes()
        assert case.photo(prepared).pixels.shape == (380, 300, 3)
    with h5py.File(path) as file:
        assert file.attrs["format_version"] == 2
    _, (found,) = canthus("case", "verify", path)
    assert found["ok"] and "replayed from the originals: 1." in found["summary"]
    canthus("case", "report", path, tmp_path / "a.pdf", "--probe", 2)
    text = text_of(tmp_path / "a.pdf")
    assert all(step in text for step in row["preparation"]) and "Probe 1, not prepared" in text


def test_every_command_says_how_the_file_was_read(canthus, demo, qapp, tmp_path):
    tagged, image, case = tmp_path / "tagged.png", Image.open(ALDER), tmp_path / "a.case"
    image.resize((image.width // 2, image.height)).save(tagged, dpi=(100, 200))
    (note,) = read_photo(tagged).notes
    search = "search", demo.gallery, tagged, "--top", 1
    for words in (search, (*search, "--case", case), (*search, "--face", 2), ("inspect", tagged)):
        assert canthus(*words)[1][0]["reading_notes"] == [note]
    assert canthus("compare", ALDER, tagged)[1][0]["reading_notes"] == {"a": [], "b": [note]}
    canthus("case", "report", case, tmp_path / "a.pdf")
    assert note in text_of(tmp_path / "a.pdf")


def test_compare_prepares_each_side_by_its_own_options(canthus, spoilt):
    known = PEOPLE / "Demo Alder" / "neutral.jpg"
    _, (first,) = canthus("compare", spoilt, known, *MENDING)
    _, (second,) = canthus("compare", known, spoilt, "--b-aspect=2", "--b-rotate=-90", "--b-mirror")
    assert first["score"] == pytest.approx(second["score"], abs=1e-3)
    assert first["preparation"]["a"] == second["preparation"]["b"] != first["preparation"]["b"]
    _, (row,) = canthus("inspect", spoilt, *MENDING)
    _, (sound,) = canthus("inspect", ALDER)
    assert row["faces"][0]["box"] == pytest.approx(sound["faces"][0]["box"], abs=6)


def test_evaluate_reads_every_photo_with_the_aspect(canthus, tmp_path):
    for number, name in enumerate(("Alder", "Alder", "Aspen", "Aspen")):
        (folder := tmp_path / name).mkdir(exist_ok=True)
        image = Image.open(PEOPLE / f"Demo {name}" / "neutral.jpg")
        image.resize((image.width // 4 + number, image.height)).save(folder / f"{number}.png")
    _, (row,) = canthus("evaluate", tmp_path, "--matcher", "deep", "--aspect", 4)
    assert not row["failures"] and row["auc"] == 1
    assert "Every photo was read with a pixel aspect of 4." in row["notes"]


@pytest.mark.parametrize(
    "option", ["--aspect=0", "--aspect=nan", "--aspect=1/0", "--levels=9,3", "--crop=1,2,3"]
)
def test_a_bad_step_is_wrong_usage_and_makes_no_case(canthus, demo, option, tmp_path):
    with pytest.raises(SystemExit, match="2"):
        canthus("search", demo.gallery, ALDER, option, "--case", tmp_path / "a.case")
    assert not (tmp_path / "a.case").exists()


def test_a_list_stays_seen_under_any_preparation_and_only_for_its_face(analyst, demo):
    case, path = Case(), demo.probes["group"].path

    def probes(preparation):
        photo = read_photo(path, preparation)
        faces = sorted(analyst.engine.finder.find(photo.pixels), key=lambda face: face.box[0])
        return [
            case.contents.probes[n] for n in [probe_for(case, photo, Marking(f)) for f in faces]
        ]

    def seen(preparation):
        return [case.contents.face_seen(p.picture, p.marking.face) for p in probes(preparation)]

    probe_for(case, read_photo(path, Preparation(mirror=True)))  # which the next must not take
    first = probes(Preparation())[0]
    assert not first.picture.preparation
    case.show_list(analyst.search(case, first, top=1).number)
    assert seen(Preparation(smoothing=1)) == [True, False, False, False]
    assert seen(Preparation(aspect=1.2, rotation=8, mirror=True)) == [False, False, False, True]


@pytest.mark.parametrize("lost", [{"mirror": False}, {"levels": Tone()}, {"crop": (0, 0, 999, 9)}])
def test_verify_finds_a_preparation_that_does_not_give_its_picture(engine, lost, tmp_path):
    photo = read_photo(ALDER, Preparation(mirror=True, levels=Tone(20, 230)))
    with Case.create(tmp_path / "a.case") as case:
        picture = case.add_probe(photo).picture
        assert finish(verify(engine, case.path)).ok
        case.edit_probe(1, picture=replace(picture, preparation=replace(photo.preparation, **lost)))
    (problem,) = finish(verify(engine, case.path)).problems
    assert problem.startswith("Probe 1: the preparation")


def adjust(case, rank, of_known, levels):
    pair = case.contents.examination_of(1, rank)
    pixels = case.photo((pair.known if of_known else pair.questioned).picture).pixels
    return case.add_adjustment(pair, of_known, pixels, levels, 0)


def test_changes_of_levels_are_replayed_and_reported_and_name_no_one(
    worked, engine, canthus, qapp, tmp_path
):
    with Case.open(worked) as case:
        made = [adjust(case, *each) for each in ((2, False, Tone(11)), (3, True, Tone(22)))]
        other = case.contents.searches[1].candidates[2].exhibit.subject
        assert case.contents.adjustments_of(case.contents.examinations[1]) == made[:1]
    assert "Examine replayed: 2." in finish(verify(engine, worked)).summary
    canthus("case", "report", worked, tmp_path / "a.pdf")
    text = text_of(tmp_path / "a.pdf")
    assert "Q1 The levels were set to black at 11" in text and other not in text
    assert "Rank 3 of search 1 The levels were set to black at 22" in text
    with Case.open(worked) as case:
        case.add("adjust photo", replace(made[0], levels=Tone(40)))
    assert finish(verify(engine, worked)).problems[0].startswith("Adjustment 3")


def test_a_quick_search_keeps_adjustments_with_their_photo_until_an_erasure(analyst, tmp_path):
    case = Case()
    search = analyst.search(case, probe := analyst.add(case, "masked"), top=2)
    other = analyst.add(case, "stranger")
    kept, _ = adjust(case, 1, True, Tone(5)), adjust(case, 2, True, Tone(6))
    erase(analyst.gallery, search.candidates[1].exhibit.subject_id)
    case.forget_erased(analyst.gallery)
    for each, expected in ((probe, [kept]), (other, [])):
        with case.save_part_as(tmp_path / f"{each.number}.case", [each.picture.sha256]) as part:
            assert list(part.contents.adjustments.values()) == expected
