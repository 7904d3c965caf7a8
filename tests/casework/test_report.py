import csv
import hashlib
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import cv2
import numpy as np
import pytest
from pypdf import PdfReader

from canthus.casework.candidate_list import write_candidates
from canthus.casework.case import Case
from canthus.casework.checklist import checklist
from canthus.casework.disclosure import ReportOptions
from canthus.casework.records import Mark, Marker, Observation, Opinion, Resolution
from canthus.errors import CanthusError, InputError
from canthus.gallery.editing import edit_subject
from canthus.media.photo import read_photo
from canthus.progress import finish
from canthus.ratios.ratio import IN_WORDS
from canthus.storage.spreadsheet import typed_text
from canthus.workflows.demo import demo_probes
from canthus_app.report import flow, typesetting, wording
from canthus_app.report.chart_sheet import write_chart
from canthus_app.report.evidential import write_report


def pages_of(path):
    return [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]


@pytest.fixture
def report(qapp, tmp_path):
    def report(case, **options):
        workflow = write_report(case, tmp_path / "report.pdf", ReportOptions(**options))
        with ThreadPoolExecutor(1) as worker:
            worker.submit(finish, workflow).result()
        return pages_of(tmp_path / "report.pdf")

    return report


@pytest.fixture
def listing(tmp_path):
    def listing(case, **options):
        write_candidates(case, tmp_path / "list.csv", ReportOptions(**options))
        with (tmp_path / "list.csv").open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    return listing


def test_it_holds_the_whole_case_and_every_page_says_what_it_is(worked, report):
    with Case.open(worked) as case:
        case.edit_examination(1, opinion=Opinion(2, "First Examiner"))
        pages, contents = report(case), case.contents
    for number, page in enumerate(pages, 1):
        assert "investigative lead and not an identification" in page
        assert contents.log_hash in page and f"Page {number} of {len(pages)}" in page
    search, text = contents.searches[1], " ".join(pages)
    ratio = contents.comparisons[1].ratio
    for wanted in (
        *(probe.picture.sha256 for probe in contents.probes.values()),
        *(f"{each.measure.score:.3f}" for each in search.candidates),
        *(component.name for component in checklist().components),
        *search.quality.warnings,
        *search.ranking.scoring.kinds.values(),
        search.ranking.error_rates,
        *(words for name, words in ratio.facts if name != IN_WORDS),
        search.candidates[0].exhibit.subject,
        f"Threshold {search.ranking.threshold:.3f}",
        *("30 people", "Photo date", "Corrections", "Correlation planes", "Likelihood ratio"),
        *("Hooded lids", "Outer corner of the eye", "Strong support for the same person"),
        *(
            "An earlier opinion was changed",
            "opinions differ",
            "Put forward: rank 1",
            "excludes no one",
            "Limits",
        ),
    ):
        assert wanted in text
    assert contents.log[-1].action == "report" and "Not named" not in text
    annex = next(n for n, page in enumerate(pages) if "Annex A. The searches" in page and n)
    assert f"Annex A. The searches in detail {annex + 1}" in pages[0]
    assert not re.search("support", " ".join(pages[annex:]), re.IGNORECASE)
    assert not re.search("likelihood ratio|PSR", " ".join(pages[:annex]), re.IGNORECASE)


def test_others_are_unnamed_unless_asked_for(worked, report, listing, tmp_path):
    def pictures():
        return sum(len(page.images) for page in PdfReader(tmp_path / "report.pdf").pages)

    with Case.open(worked) as case:
        lead, *rest = [c.exhibit for s in case.contents.searches.values() for c in s.candidates]
        others = [each for each in rest if each.subject_id != lead.subject_id]
        hidden, few = f"{report(case)} {listing(case)}", pictures()
        shown = f"{report(case, name_others=True)} {listing(case, name_others=True)}"
    assert lead.subject in hidden and pictures() > few + len(others)
    for each in others:
        for clue in (each.subject, each.subject_id, each.photo_id, each.picture.sha256):
            assert clue not in hidden and clue in shown


def test_one_probe_can_be_reported_alone(worked, report, listing):
    with Case.open(worked) as case:
        text, rows = " ".join(report(case, probes=[2])), listing(case, probes=[2])
        with pytest.raises(InputError, match="no probe 9"):
            report(case, probes=[9])
    assert "stranger.jpg" in text and "masked.jpg" not in text and "Hooded" not in text
    assert [(row["probe"], row["rank"], row["status"]) for row in rows] == [
        ("2", rank, "no_candidate") for rank in "123"
    ]


def test_a_dispute_is_told_as_the_log_has_it(worked, report):
    with Case.open(worked) as case:
        case.edit_details(request="Find this person", same_proposition="It is the driver.")
        case.set_continuity(case.contents.probes[1].picture.sha256, label="AB/1", account="By hand")
        case.set_qualifications("second  examiner", "Ten years")
        case.edit_examination(1, second_observations={"eyes": Observation("different", "Lids")})
        assert "Examination 1: No opinion stands" in report(case, probes=[1])[0]
        case.give_opinion(1, 1, Opinion(1, "First Examiner"))
        case.give_opinion(1, 2, Opinion(0, "Second Examiner"))
        case.resolve(1, Resolution(0, "A Lead", "The lids are unclear"))
        first, *rest = report(case, probes=[1])
    assert "Examination 1: Inconclusive" in first
    assert (
        "(not blind, independent), and later “Inconclusive” (not blind, not independent)" in first
    )
    for wanted in (
        *("Find this person", "It is the driver.", "AB/1", "By hand", "Ten years"),
        *("Eyes The examiners differ", "not assessed different: Lids", "The lids are unclear"),
        *("The propositions were reworded", "No analysis", "A Lead Resolution, examination 1"),
    ):
        assert wanted in " ".join(rest)


def test_a_chart_names_no_one_and_has_one_examiners_marks(worked, qapp, tmp_path):
    shapes = {"arrow": (150, 220), "outline": (9000, -50), "region": (120, 200)}
    markers = [
        Marker(number, note=f"The {shape}", shape=shape).with_mark(0, Mark(((120, 200), end), ""))
        for number, (shape, end) in enumerate(shapes.items(), 1)
    ]
    with Case.open(worked) as case:
        examination = case.edit_examination(1, second_markers=tuple(markers))
        finish(write_chart(case, examination, 2, tmp_path / "chart.pdf"))
    text = " ".join(pages_of(tmp_path / "chart.pdf"))
    assert all(f"The {shape}" in text for shape in shapes) and "Region 3" in text
    assert all(each.picture.sha256 in text for each in examination.exhibits)
    assert examination.known.subject not in text and "Outer corner" not in text


def test_labels_that_follow_on_are_given_by_their_ends():
    assert wording.listed(["Q1", "Q2", "Q3", "Q5", "Q6", "Q7.1"]) == "Q1 to Q3, Q5, Q6 and Q7.1"
    assert (wording.listed(["K1"]), wording.listed([])) == ("K1", "")


def test_users_text_stays_text_and_none_is_lost(analyst, report, listing, tmp_path):
    name = '=1+1 <b>Bold</b> &amp; <img src="x">'
    (subject,) = analyst.gallery.find("Demo Aspen")
    edit_subject(analyst.gallery, replace(subject, label=name))
    words = [f"word{number}." for number in range(1500)]
    with Case.create(tmp_path / "a.case") as case:
        case.examine_candidate(analyst.search(case, analyst.add(case, "masked")).number, 1)
        note = Observation("different", " ".join(words))
        case.edit_examination(1, observations={"ears": note}, notes="¤" * 900 + "\0\udcff")
        text, rows = " ".join(report(case)), listing(case)
    assert name in text and all(word in text for word in words)
    assert text.count("¤") == 900 and "[U+0000][U+DCFF]" in text.replace(" ", "")
    assert rows[0]["subject"].startswith("'") and typed_text(rows[0]["subject"]) == name


def test_a_table_repeats_its_titles_and_no_page_overflows(qapp):
    rows = [[str(number), "long " * 40 * (number % 9)] for number in range(40)]
    strips = list(flow.table({"A": 100, "B": 0}, rows))
    pages = flow.paginate(strips, 600)
    assert all(page[0] is strips[0] for page in pages) and len(pages) > 5
    assert max(sum(strip.height for strip in page if strip.draw) for page in pages) <= 600
    assert [strip for page in pages for strip in page[1:]] == strips[1:]


def test_a_report_needs_a_saved_case_and_never_replaces_one(worked, report):
    with pytest.raises(InputError, match="Save the case first"):
        report(Case())
    with Case.open(worked) as case, pytest.raises(InputError, match="is a case or a gallery"):
        write_candidates(case, worked, ReportOptions())


def test_a_cancelled_report_leaves_no_file(worked, qapp, tmp_path):
    with Case.open(worked) as case:
        workflow = write_report(case, tmp_path / "report.pdf", ReportOptions())
        while next(workflow).done < 2:
            pass
        workflow.close()
    assert [path.name for path in tmp_path.iterdir()] == ["worked.case"]


def test_the_command_needs_no_display(worked, tmp_path):
    unset = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in unset}
    start = "import sys; from canthus_app.cli.main import main; sys.exit(main())"
    words = ["case", "report", worked, tmp_path / "report.pdf"]
    subprocess.run([sys.executable, "-c", start, *words], env=environment, check=True)
    assert "Facial search report" in pages_of(tmp_path / "report.pdf")[0]


def test_a_video_frame_is_reported_with_its_time_and_the_videos_hash(report, tmp_path):
    film = cv2.VideoWriter(tmp_path / "door.avi", cv2.VideoWriter.fourcc(*"MJPG"), 5, (64, 48))
    for level in range(10):
        film.write(np.full((48, 64, 3), 20 * level, np.uint8))
    film.release()
    with Case.create(tmp_path / "a.case") as case:
        case.add_probe(read_photo(f"{tmp_path / 'door.avi'}#t=1.2"))
        text = " ".join(report(case))
    assert hashlib.sha256((tmp_path / "door.avi").read_bytes()).hexdigest() in text
    assert "Q1, at 0:01.200" in text


def test_any_two_photos_give_a_comparison_report(report, tmp_path):
    one, other = (read_photo(demo_probes()[name].path) for name in ("turned", "group"))
    with Case.create(tmp_path / "a.case") as case:
        case.examine_photos(one, other)
        case.edit_examination(1, markers=(Marker(1, (5, 5)),), opinion=Opinion(-2, "A"))
        case.edit_examination(1, notes="An afterthought")
        text = " ".join(report(case))
    for wanted in (
        one.sha256,
        other.sha256,
        "Not placed",
        "Not blind",
        "No opinion stands",
        "An afterthought",
    ):
        assert wanted in text
    assert "Facial comparison report" in text and "investigative" not in text


def test_a_wide_font_breaks_no_heading_or_figure_of_a_table(qapp):
    columns = {"Candidate": 10, "Person": 0, "PSR": -10}
    header, line, _ = flow.table(columns, [["No", "Someone", "10.177"]])
    assert header.height == typesetting.COLUMN.leading + 12
    assert line.height == typesetting.BODY.leading + 12


def test_scores_that_were_measured_again_are_all_reported(worked, report):
    with Case.open(worked) as case:
        first = case.contents.comparisons[1]
        assert "Measured before" not in " ".join(report(case))
        case.add("compare", replace(first, measure=replace(first.measure, score=1.234)))
        text = " ".join(report(case))
    assert "Score 1.234" in text
    assert f"score {first.measure.score:.3f}, ratio {first.ratio.facts[0][1]}" in text


@pytest.mark.parametrize("fault", ["full disk", "cancelled", "not logged"])
def test_a_report_is_logged_exactly_if_it_was_made(worked, qapp, tmp_path, monkeypatch, fault):
    def full(*_):
        raise OSError(28, "No space left on device")

    before, path = worked.read_bytes(), tmp_path / "report.pdf"
    with Case.open(worked) as case:
        contents, work = case.contents, write_report(case, path, ReportOptions(probes=[2]))
        if fault == "cancelled":
            next(work), next(work), work.close()
        else:
            broken = "drafts.sync" if fault == "full disk" else "journal.commit"
            monkeypatch.setattr(f"canthus.storage.{broken}", full)
            with pytest.raises(CanthusError, match="No space left"):
                finish(work)
        assert case.contents is contents
    assert worked.read_bytes() == before and not list(tmp_path.glob("report*"))
