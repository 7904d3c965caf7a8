"""Several faces of one person as one probe."""

import numpy as np
import pytest

from canthus.casework.case import Case
from canthus.errors import InputError
from canthus.evaluation.conditions import DEGRADATIONS
from canthus.matchers.probe_set import MOST_FACES, SOMEONE_ELSE, ProbeSet
from canthus.matchers.sample import stack
from canthus.media.photo import read_photo
from canthus.progress import finish
from canthus.workflows.case_verify import verify
from canthus.workflows.compare import compare_together
from canthus.workflows.demo import PEOPLE, SECOND
from canthus.workflows.search import search_together

OAK, ALDER = "Demo Oak", "Demo Alder"


@pytest.fixture(scope="module")
def faces(engine):
    def found(pixels):
        return pixels, engine.finder.find(pixels)[0]

    random, smiling = (
        np.random.default_rng(0),
        found(read_photo(SECOND / OAK / "smiling.jpg").pixels),
    )
    hard = {name: found(harm(*smiling, random)) for name, harm in DEGRADATIONS.items()}
    noise = random.integers(-1, 2, hard["masked"][0].shape)
    again = found((hard["masked"][0] + noise).clip(0, 255).astype(np.uint8))
    known = {name: found(read_photo(PEOPLE / name / "neutral.jpg").pixels) for name in (OAK, ALDER)}
    return hard | known | {"smiling": smiling, "masked again": again}


@pytest.fixture(scope="module")
def samples(engine, faces):
    return {name: engine.sample(*pair) for name, pair in faces.items()}


def score(matcher, samples, *names):
    probe = ProbeSet.of(matcher, [samples[name] for name in names])
    return probe, probe.scores(stack([samples[OAK]], matcher.kinds))[0]


@pytest.mark.parametrize("name", ["fused", "deep", "pls", "spartans"])
def test_the_same_frame_again_is_no_fresh_evidence(engine, samples, name):
    matcher = engine.matcher(name)
    (once, alone), (often, repeated) = (score(matcher, samples, *["masked"] * n) for n in (1, 6))
    assert repeated == pytest.approx(alone, abs=1e-5) and not often.left_out
    assert (often.strangers(), often.conditions) == (once.strangers(), once.conditions)


def test_the_next_frame_is_none_either(engine, samples):
    assert len(score(engine.matcher(), samples, "masked", "masked again")[0].used) == 1


def test_order_does_not_matter_and_the_clearest_face_leads(engine, samples):
    names = "eyes", "smiling", "small", "masked"
    (probe, one), (_, other) = (score(engine.matcher(), samples, *x) for x in (names, names[::-1]))
    assert one == pytest.approx(other, abs=1e-4) and probe.lead is samples["smiling"]
    assert one >= score(engine.matcher(), samples, "smiling")[1] - 0.31


def test_someone_else_is_left_out_and_changes_nothing(engine, samples):
    probe, mixed = score(engine.matcher(), samples, ALDER, "masked", "small")
    assert probe.left_out == {0: SOMEONE_ELSE}
    assert mixed == score(engine.matcher(), samples, "masked", "small")[1]


def test_a_set_has_its_own_threshold_and_calibration(engine, faces, samples):
    hard = [faces["masked"], faces["small"]]
    result = finish(compare_together(engine, hard, faces[OAK]))
    assert result.conditions.startswith("several faces, at best") and result.ratio.log10_lr > 1
    assert result.ratio.fit.conditions == result.conditions
    single = result.probe.matcher.strangers(result.probe.lead.condition)
    rise = result.probe.strangers().floor(1, 0.01) - single.floor(1, 0.01)
    assert rise == pytest.approx(single.set_margin)


def test_too_many_images_are_refused_at_once(engine, gallery, faces):
    with pytest.raises(InputError, match=f"from 1 to {MOST_FACES}"):
        next(search_together(engine, gallery, [faces[OAK]] * (MOST_FACES + 1)))


def test_the_command_accounts_for_every_file_and_its_case_verifies(
    canthus, engine, gallery, demo, tmp_path
):
    (person,), torn, path = (
        demo.probes["masked"].subjects,
        tmp_path / "torn.jpg",
        tmp_path / "a.case",
    )
    torn.write_bytes(b"\xff\xd8")
    files = [demo.probes["masked"].path, torn, SECOND / person / "smiling.jpg"]
    files.append(demo.probes["stranger"].path)
    status, (row,) = canthus(
        "search", gallery.path, *files, "--together", "--top", 2, "--case", path
    )
    assert (status, row["probes"]) == (0, list(map(str, files)))
    assert row["left_out"] == [str(torn), str(files[3])] and row["why_left_out"][1] == SOMEONE_ELSE
    assert row["candidates"][0]["subject"] == person and row["candidates"][0]["above_threshold"]
    assert sum(each["share"] for each in row["contributions"]) == pytest.approx(1)
    with Case.open(path, read_only=True) as case:
        refused, searched = case.contents.searches.values()
    assert refused.status == "unreadable" and len(searched.faces) == 3
    checked = finish(verify(engine, path))
    assert (checked.problems, checked.unchecked) == ((), ())
