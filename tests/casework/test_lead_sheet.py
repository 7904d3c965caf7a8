from dataclasses import replace

import pytest
from pypdf import PdfReader

from canthus.casework.case import Case
from canthus.casework.conclusion import conclusion
from canthus.casework.disclosure import Disclosure, ReportOptions
from canthus.casework.leads import sheet_search
from canthus.casework.records import Observation, Opinion, ProbeFace, Resolution
from canthus.progress import finish
from canthus.workflows.demo import PEOPLE, SECOND
from canthus.workflows.triage import triage
from canthus_app.report.evidential import write_report
from canthus_app.report.lead_sheet import write_lead_sheet


def text_of(path):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(path).pages).split())


@pytest.fixture
def sheet(qapp, tmp_path):
    def sheet(case, search):
        finish(write_lead_sheet(case, tmp_path / "lead.pdf", search))
        assert len(PdfReader(tmp_path / "lead.pdf").pages) == 1
        return text_of(tmp_path / "lead.pdf")

    return sheet


def as_set(case, search, probes):
    """The search again, as if those probes had been searched together. The first is left out."""
    faces = (
        ProbeFace(number, case.contents.probes[number].marking, search.quality, {}, 1)
        for number in probes
    )
    first, *rest = faces
    faces = (replace(first, weight=0, left_out="It shows someone else."), *rest)
    return case.add("search", replace(search, faces=faces))


def test_the_command_asks_which_search_and_names_only_the_lead(worked, canthus, qapp, tmp_path):
    path = tmp_path / "lead.pdf"
    assert canthus("case", "lead", worked, path) == (1, []) and not path.exists()
    _, (row,) = canthus("case", "lead", worked, path, "--search", 1)
    with Case.open(worked) as case:
        lead, *others = (each.exhibit.subject for each in case.contents.searches[1].candidates)
        assert case.contents.steps[-1].record.form == "lead" and case.contents.list_hidden(2)
    text = text_of(path)
    assert row["log_hash"] in text and not any(name in text for name in others)
    for wanted in (f"Lead 1: {lead}", "The examiners do not agree", "order (blind)", "1%"):
        assert wanted in text


def test_no_candidate_gives_no_lead_and_counts_as_seen(worked, sheet):
    with Case.open(worked) as case:
        text = sheet(case, 2)
        assert not case.contents.list_hidden(2)
        case.examine_candidate(2, 1)
        assert "Demo" not in sheet(case, 2)
    assert "No lead" in text and "excludes no one" in text and "Demo" not in text


def test_someone_set_aside_is_no_lead_of_any_search_with_that_face(worked, sheet):
    with Case.open(worked) as case:
        case.resolve(1, Resolution(-1, "A Lead", "The ears differ"))
        search = as_set(case, replace(case.contents.searches[1], probe=2), [2, 2, 1])
        text = sheet(case, search.number)
        assert sheet_search(case.contents) == search
        without = as_set(case, replace(case.contents.searches[1], probe=2), [1, 2])
        assert not Disclosure(case.contents, ReportOptions()).examinations_of(without)
    assert "No lead" in text and "Lead 1" not in text
    assert f"different person: {search.candidates[0].exhibit.subject}" in text


def test_it_is_one_page_whatever_it_holds(worked, sheet):
    long = "Wide words WWW\n" * 300
    with Case.open(worked) as case:
        case.edit_details(reference=long, title=long, requested_by=long)
        case.edit_examination(1, notes="Changed")
        first = case.contents.searches[1]
        each = first.candidates[0]
        listed = (
            replace(each, rank=n, exhibit=replace(each.exhibit, subject=long)) for n in range(1, 9)
        )
        crowded = replace(
            first,
            ranking=replace(first.ranking, candidates=tuple(listed), error_rates="Rates. " * 45),
            quality=replace(first.quality, warnings=("A warning of the usual length, or so.",) * 6),
            settings=replace(first.settings, where={"region": long}),
        )
        text = sheet(case, as_set(case, crowded, [2, *[1] * 30]).number)
    for wanted in ("8 leads", "further leads", "31 images", "with 1 left out", "Issued by", "…"):
        assert wanted in text


def test_a_report_of_any_image_of_a_set_has_the_whole_set(worked, qapp, tmp_path):
    with Case.open(worked) as case:
        search = as_set(case, case.contents.searches[1], [2, 1])
        disclosure = Disclosure(case.contents, options := ReportOptions([2]))
        finish(write_report(case, tmp_path / "a.pdf", options))
    assert disclosure.detailed == [case.contents.searches[2], search] and disclosure.probes[1:]
    assert "Q2 was left out It shows someone else." in text_of(tmp_path / "a.pdf")


def test_a_triage_gives_its_expected_false_alarms(engine, gallery, sheet, tmp_path):
    (tmp_path / "bad.jpg").write_text("No picture")
    paths = [SECOND / "Demo Oak", PEOPLE / "Demo Holly", tmp_path / "bad.jpg"]
    with Case.create(tmp_path / "a.case") as case:
        note = finish(triage(engine, paths, gallery, case)).false_alarm_note
        finish(write_report(case, tmp_path / "a.pdf", ReportOptions()))
        assert "about 2%" in note and note in sheet(case, 1)
    assert note in text_of(tmp_path / "a.pdf") and "bad.jpg" in text_of(tmp_path / "a.pdf")


def test_a_conclusion_stands_only_on_the_present_findings_and_opinions(worked):
    def found():
        return conclusion(case.contents, case.contents.examinations[1])

    with Case.open(worked) as case:
        assert found().step is None and "No resolution" in found().standing
        case.resolve(1, Resolution(None, "A Lead", "Neither gave way"))
        assert found().step is None and "could not resolve" in found().standing
        case.give_opinion(1, 2, Opinion(1, "Second Examiner"))
        assert found().step == 1 and "An earlier opinion was changed" in found().standing
        case.edit_examination(1, observations={"ears": Observation("different")})
        assert (found().step, found().short) == (None, "No opinion stands")
