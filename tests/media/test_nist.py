import io
import json
from contextlib import suppress
from datetime import date

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import ImageOps

from canthus.errors import InputError
from canthus.gallery.gallery import Gallery
from canthus.media.nist import parse_transaction
from canthus.media.photo import decode_photo
from canthus_app.cli.main import main

FS, GS, RS, US = b"\x1c", b"\x1d", b"\x1e", b"\x1f"


def tagged(kind, fields, digits=3):
    body = b"".join(GS + b"%d.%0*d:%s" % (kind, digits, n, v) for n, v in fields.items()) + FS
    start = b"%d.%0*d:" % (kind, digits, 1)
    length = len(start) + len(body)
    while length != len(start) + len(str(length)) + len(body):
        length += 1
    return kind, start + b"%d" % length + body


def binary(kind, body):
    return kind, (len(body) + 4).to_bytes(4, "big") + body


def face(image, kind=b"FACE", compression=b"JPEGB", more=()):
    return tagged(
        10, {2: b"01", 3: kind, 5: b"20091029", **dict(more), 11: compression, 999: image}
    )


def transaction(*records, digits=3):
    contents = [b"1%s%d" % (US, len(records)), *(b"%d%s01" % (kind, US) for kind, _ in records)]
    header = tagged(1, {2: b"0500", 3: RS.join(contents), 9: b"TCN 7"}, digits)
    return b"".join(data for _, data in (header, *records))


# Images are rich in the separators and in what looks like the start of a record.
blobs = st.lists(st.sampled_from([FS, GS, US, b"10.001:9", b"\0", b"\xff"]), max_size=9).map(
    b"".join
)
texts = st.text(st.characters(categories=["L", "N", "P"]), min_size=1, max_size=9)
others = st.one_of(
    st.builds(binary, st.integers(3, 8), blobs),
    st.builds(face, blobs, st.sampled_from([b"TATTOO", b"SCAR"])),
    blobs.map(lambda blob: tagged(14, {2: b"01", 999: blob})),
)


@st.composite
def transactions(draw):
    fields = draw(st.dictionaries(st.integers(3, 9999), texts, max_size=4))
    images, digits = draw(st.lists(blobs, min_size=1, max_size=3)), draw(st.integers(2, 4))
    records = [tagged(2, {2: b"00", **{n: v.encode() for n, v in fields.items()}}, digits)]
    for image in images:
        records += [*draw(st.lists(others, max_size=2)), face(image)]
    return transaction(*records, digits=digits), fields, images


@given(transactions())
def test_faces_and_fields_come_back_whatever_lies_between_them(case):
    data, fields, images = case
    read = parse_transaction(data, "t.an2")
    assert [record.image for record in read.faces] == images
    assert read.fields == {"1.009": "TCN 7", **{f"2.{n:03}": text for n, text in fields.items()}}


@given(transactions(), st.integers(0))
def test_a_transaction_cut_anywhere_is_refused(case, place):
    with pytest.raises(InputError, match=r"t\.an2 cannot be read"):
        parse_transaction(case[0][: place % len(case[0])], "t.an2")


@settings(max_examples=100)
@given(transactions(), st.integers(0), st.integers(0, 3), st.binary(max_size=3))
def test_damage_never_gives_an_image_of_another_length(case, place, removed, inserted):
    data, _, images = case
    place %= len(data)
    with suppress(InputError):
        read = parse_transaction(data[:place] + inserted + data[place + removed :], "t.an2")
        assert {len(record.image) for record in read.faces} <= set(map(len, images))


def test_repeats_and_items_of_a_field_stay_readable():
    aliases = tagged(2, {2: b"00", 19: b"ASH" + US + b"AL" + RS + b"OAK" + US + b"AL", 20: b""})
    fields = parse_transaction(transaction(aliases, face(b"x")), "t").fields
    assert fields == {"1.009": "TCN 7", "2.019": "ASH, AL; OAK, AL"}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (transaction(face(b"x", b"MARK"), face(b"x", b"TATTOO")), "records show MARK, TATTOO"),
        (transaction(binary(8, b"signature")), "no Type-10 record"),
        (transaction(face(b"x")) + face(b"y")[1], "more records than"),
        (transaction(face(b"x", compression=b"NONE", more={12: b"YCC"})), "colour space YCC"),
        (transaction(face(b"x", compression=b"NONE", more={12: b"RGB"})), "size that it states"),
    ],
)
def test_a_refusal_names_its_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        decode_photo(data, "t.an2")


@pytest.mark.parametrize(("space", "channels"), [(b"SRGB", 3), (b"GRAY", 1)])
def test_an_uncompressed_face(space, channels):
    samples = np.arange(6 * channels, dtype=np.uint8).reshape(2, 3, channels)
    record = face(samples.tobytes(), compression=b"NONE", more={6: b"3", 7: b"2", 12: space})
    assert (decode_photo(transaction(record), "t.an2").pixels == samples).all()


def test_every_face_is_enrolled_as_embedded_with_its_date_and_fields(portrait, tmp_path, capsys):
    images = [io.BytesIO(), io.BytesIO()]
    portrait.save(images[0], "JPEG")
    ImageOps.mirror(portrait).save(images[1], "JPEG")
    name = tagged(2, {2: b"00", 18: "ALDER, ZOË".encode()})
    (tmp_path / "007.an2").write_bytes(transaction(name, *(face(i.getvalue()) for i in images)))
    assert main(["enroll", str(tmp_path / "g.h5"), str(tmp_path / "007.an2"), "--json"]) == 0
    rows = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [row["file"][-14:] for row in rows] == ["007.an2#page=1", "007.an2#page=2"]
    with Gallery.open(tmp_path / "g.h5") as gallery:
        (subject,) = gallery.find("007")
        assert subject.fields["2.018"] == "ALDER, ZOË"
        assert [gallery.original(i) for i in subject.photo_ids] == [i.getvalue() for i in images]
        assert gallery.photo(subject.photo_ids[0]).origin.captured == date(2009, 10, 29)
