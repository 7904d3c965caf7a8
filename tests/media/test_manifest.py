import unicodedata
from datetime import date

import openpyxl
import pytest

from canthus.media.entries import list_entries

CLEAN = """file,subject,captured,source,case
photos/a.jpg,007,2024-03-31,Custody,K 1
photos/b.jpg,1E5,2023-02-01,,NA
photos/Zoë.jpg,NA,,,0012
"""
EXPECTED = [
    ("photos/a.jpg", "007", date(2024, 3, 31), "Custody", {"case": "K 1"}, None),
    ("photos/b.jpg", "1E5", date(2023, 2, 1), "", {"case": "NA"}, None),
    ("photos/Zoë.jpg", "NA", None, "", {"case": "0012"}, None),
]
FORMS = {
    "clean": CLEAN,
    "byte-order mark": "\ufeff" + CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", " , "),
    "Windows lines": CLEAN.replace("\n", "\r\n"),
    "title": 'sep=,\nCustody photos; "March, 2024\n,,,,\n' + CLEAN,
    "wrapped heading": CLEAN.replace("captured", '"capture\ndate"').replace(
        "file,", '"file\nname",'
    ),
    "blank rows": CLEAN.replace("\n", "\n\n,,,,\n"),
    "header's case": CLEAN.replace("file,subject,captured", 'File,"SUBJECT",Capture_Date'),
    "paths' case": CLEAN.replace("photos/a.jpg", "PHOTOS/A.JPG"),
    "backslashes": CLEAN.replace("photos/", ".\\photos\\"),
    "split accents": unicodedata.normalize("NFD", CLEAN),
    "repeated header": CLEAN + CLEAN.splitlines()[0],
    "day first": CLEAN.replace("2024-03-31", "31/03/2024").replace("2023-02-01", "01/02/2023"),
    "month first": CLEAN.replace("2024-03-31", "3/31/2024").replace("2023-02-01", "2/1/2023"),
}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "photos").mkdir()
    for name, *_ in EXPECTED:
        (tmp_path / name).touch()
    return tmp_path


def from_text(folder, text, day_first=None):
    (folder / "m.csv").write_bytes(text.encode())
    return list_entries([folder / "m.csv"], day_first)


def assert_expected(folder, entries):
    for entry, (name, *said) in zip(entries, EXPECTED, strict=True):
        assert entry.path.samefile(folder / name)
        assert [entry.subject, entry.captured, entry.source, entry.fields, entry.problem] == said


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_clean_files_entries(folder, form):
    assert_expected(folder, from_text(folder, FORMS[form]))


def test_a_workbook_is_read_as_it_shows_on_every_sheet_with_a_header(folder):
    book = openpyxl.Workbook()
    book.active.append(["Notes about this delivery"])
    header = ["File", "Subject", "Captured", "Source", "case"]
    first, second = book.create_sheet(), book.create_sheet()
    for row in (["Custody"], [], header, ["photos\\a.jpg", 7, date(2024, 3, 31), "Custody", "K 1"]):
        first.append(row)
    first["B4"].number_format = "000"
    second.append(header)
    second.append(["photos/b.jpg", "1E5", "1 Feb 2023", None, "NA"])
    second.append(["photos/Zoë.jpg", "NA", None, None, "0012"])
    book.save(folder / "m.xlsx")
    assert_expected(folder, list_entries([folder / "m.xlsx"]))


def test_an_id_that_excel_has_changed_is_refused(folder):
    book = openpyxl.Workbook()
    for subject in ("subject", 100000, date(2024, 3, 1), 1234567890123450000, 42.0):
        book.active.append(["file" if subject == "subject" else "photos/a.jpg", subject])
    book.active["B2"].number_format = "0.00E+00"
    book.save(folder / "m.xlsx")
    *changed, plain = list_entries([folder / "m.xlsx"])
    assert ["Format its column as text" in entry.problem for entry in changed] == [True] * 3
    assert (plain.subject, plain.problem) == ("42", None)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("photos/a.jpg,Ash,01/02/2024", "line 3: The date “01/02/2024” is ambiguous"),
        ("photos/a.jpg,Ash,spring", "line 3: “spring” is not a date"),
        ("photos/a.jpg,Ash, Al,2024-01-01", "line 3: The row has 4 cells and the header 3"),
        ("photos/a.jpg", "line 3: The row names no subject"),
        (",Ash", "line 3: The row names no file"),
    ],
)
def test_a_bad_row_is_named_and_the_rest_are_kept(folder, row, cause):
    good = "photos/b.jpg,Oak"
    before, bad, after = from_text(folder, f"file,subject,captured\n{good}\n{row}\n{good}")
    assert cause in bad.problem
    assert before.problem is after.problem is None


def test_the_order_of_dates_can_be_given(folder):
    (entry,) = from_text(folder, "file,subject,date\na.jpg,Ash,01/02/2024", day_first=False)
    assert (entry.captured, entry.fields) == (date(2024, 1, 2), {"date": "01/02/2024"})


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("m.csv", b"photo,person\na.jpg,Ash", "no header row"),
        ("m.csv", b"file,subject\n", "lists no files"),
        ("m.csv", b"file,subject,Subject\na,b,c", "more than one column"),
        ("m.csv", b'file,subject\na.jpg,"Ash\nb.jpg,Oak\n', "line 2: check the quotation marks"),
        ("m.csv", "file,subject\na.jpg,Zoë".encode("cp1252"), "not UTF-8"),
        ("m.xlsx", b"file,subject", "no Excel workbook"),
        ("m.xls", b"anything", "Use .xlsx"),
    ],
)
def test_what_is_no_manifest_is_refused_whole(folder, name, data, cause):
    (folder / name).write_bytes(data)
    (entry,) = list_entries([folder / name])
    assert name in entry.problem and cause in entry.problem


def test_a_page_of_a_file_is_found_like_the_file(folder):
    (entry,) = from_text(folder, "file,subject\nphotos\\a.jpg#page=2,Ash")
    assert entry.path == folder / "photos" / "a.jpg#page=2"
