import pytest

from canthus import library
from canthus.errors import GalleryError
from canthus.gallery.gallery import Gallery
from canthus.progress import finish
from canthus.workflows.demo import PEOPLE
from canthus.workflows.rebuild import missing_models, needs_rebuild, rebuild

PAPER = "spartans-paper"


def test_the_papers_spartans_gets_its_templates_at_the_first_search(engine, demo, gallery):
    probe, kind = demo.probes["masked"], engine.kinds_for(PAPER)["spartans_paper"]
    assert kind not in gallery.summary().kinds
    result = library.search(gallery, probe.path, matcher=PAPER, engine=engine)
    assert result.candidates[0].subject == probe.subjects[0]
    assert result.basis.probe.matcher.name == PAPER

    library.enrol(gallery, demo.probes["stranger"].path, engine=engine)
    finish(rebuild(engine, gallery))
    summary = gallery.summary()
    assert summary.kinds[kind] == summary.photos - 1
    assert not needs_rebuild(engine, gallery) and not missing_models(engine, gallery)
    again = library.search(gallery, demo.probes["stranger"].path, matcher=PAPER, engine=engine)
    assert again.candidates[0].subject == "stranger" and again.searched == summary.subjects


def test_a_read_only_gallery_says_why_it_cannot(engine, demo):
    with (
        Gallery.open(demo.gallery, read_only=True) as gallery,
        pytest.raises(GalleryError) as error,
    ):
        library.search(gallery, demo.probes["masked"].path, matcher=PAPER, engine=engine)
    assert "Choose another matcher" in str(error.value)


def test_a_case_verifies_its_scores_from_the_photos(canthus, demo, gallery, tmp_path):
    probe, case = demo.probes["masked"], tmp_path / "a.case"
    asked = probe.path, "--matcher", PAPER
    _, (searched,) = canthus("search", gallery.path, *asked, "--top", 1, "--case", case)
    first = searched["candidates"][0]
    references = sorted((PEOPLE / first["subject"]).iterdir())
    scores = [
        canthus("compare", probe.path, each, *asked[1:])[1][0]["score"] for each in references
    ]
    assert first["score"] == pytest.approx(max(scores), abs=0.01)
    status, rows = canthus("case", "verify", case)
    assert status == 0 and "from the photos: 1" in str(rows)
