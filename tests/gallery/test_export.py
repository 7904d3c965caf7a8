import csv
import io
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from canthus.errors import CanthusError
from canthus.gallery.adding import add_photos, add_subject
from canthus.gallery.browse import Query, select
from canthus.gallery.records import Claim
from canthus.media.manifest import read_manifest
from canthus.progress import finish
from canthus.storage.filenames import safe_name
from canthus.storage.spreadsheet import text_cell, typed_text
from canthus.workflows.export import export
from synthetic_gallery import made_up

HOSTILE = ["../../up", "=cmd|' /C calc'!A0", "CON", "a/b\\c:d", "<b>x</b>", "é" * 400, "..", "007"]


def test_an_export_reads_back_as_a_manifest(gallery, tmp_path):
    file = io.BytesIO()
    Image.new("L", (4, 4)).save(file, "PNG")
    fields = {"Note": "@SUM(1)", "File": "F-1", "Batch": "new"}
    claims = [Claim(label, fields) for label in HOSTILE]
    claims.append(Claim("", fields, add_subject(gallery, "007", {}).id))
    claims[-2] = Claim("7", fields)
    add_photos(gallery, [replace(made_up("x"), claim=c, data=file.getvalue()) for c in claims])
    folder, rows = tmp_path / "out", select(gallery, Query(where={"Batch": "new"}))
    assert finish(export(gallery, folder, rows)) == len(claims)
    entries = read_manifest(folder / "manifest.csv")
    assert {entry.subject for entry in entries} == {*HOSTILE, "7"}
    for entry in entries:
        assert entry.path.resolve().parents[1] == folder.resolve()
        assert entry.path.suffix == ".png" and entry.path.read_bytes() == file.getvalue()
        assert (entry.fields["Note"], entry.fields["File (field)"]) == ("@SUM(1)", "F-1")
    for sheet in folder.glob("*.csv"):
        cells = csv.reader(sheet.read_text("utf-8-sig").splitlines())
        assert not any(cell.startswith(("=", "@")) for row in cells for cell in row)
    with pytest.raises(CanthusError, match="already holds files"):
        finish(export(gallery, folder))


@given(st.text() | st.text("'=+-@ \t\r1a"))
def test_a_cell_is_never_a_formula_and_reads_back(text):
    assert not text_cell(text).lstrip().startswith(tuple("=+-@"))
    assert typed_text(text_cell(text)) == text


@given(st.text() | st.sampled_from([*HOSTILE, "nul.txt", "a.", "\udcff", "\u202egpj.exe"]))
def test_a_name_is_one_harmless_part_of_a_path(text):
    name = safe_name(text)
    assert name.isprintable() and 0 < len(name.encode()) <= 101
    assert not set(name) & set('/\\:*?"<>|') and name == name.strip(" .")
    assert name.split(".")[0].upper() not in ("CON", "NUL")
