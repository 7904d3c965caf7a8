"""ANSI/NIST-ITL transactions in the traditional encoding: Type-10 faces and Type-2 fields."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from canthus.errors import InputError

SUFFIXES = (".an2", ".an2k", ".eft", ".ebts", ".nist", ".nst")

# The standard's separators: of records, fields, a field's repeats and a repeat's items.
_FS, _GS, _RS, _US = b"\x1c", b"\x1d", b"\x1e", b"\x1f"
_BINARY_TYPES = range(3, 9)  # these start with their length as four bytes, and have no tags
_DATA = 999  # the field that runs to the record's end, whatever bytes it holds
_TAG = re.compile(rb"(\d{1,2})\.(\d{1,9}):")
_LENGTH = re.compile(rb"(\d{1,2})\.0{0,8}1:(\d{1,12})[\x1c\x1d]")

_Record = dict[int, bytes]


@dataclass(frozen=True)
class FaceRecord:
    image: bytes  # an image file
    captured: date | None


@dataclass(frozen=True)
class Transaction:
    fields: dict[
        str, str
    ]  # by tag, such as "2.018". Each agency gives Type-2 tags its own meaning.
    faces: tuple[FaceRecord, ...]


def is_transaction(data: bytes) -> bool:
    start = _LENGTH.match(data)
    return start is not None and int(start[1]) == 1


def parse_transaction(data: bytes, name: str) -> Transaction:
    """Raises `InputError` for a damaged transaction, and for one that holds no face."""
    try:
        (_, header), *records = _records(data)
        images = [record for kind, record in records if kind == 10]
        faces = tuple(_face(image) for image in images if _image_type(image) == "FACE")
        fields = _fields(header, [record for kind, record in records if kind == 2])
    except ValueError as error:
        raise InputError(f"{name} cannot be read as an ANSI/NIST transaction: {error}.") from None
    if not faces:
        others = ", ".join(sorted({_image_type(image) for image in images}))
        found = f"its Type-10 records show {others}" if images else "it has no Type-10 record"
        raise InputError(f"{name} is an ANSI/NIST transaction without a face photo: {found}.")
    return Transaction(fields, faces)


def _records(data: bytes) -> Iterator[tuple[int, _Record]]:
    """Every record by its stated length, in the order of the table of contents (field 1.003)."""
    position = _record_end(data, 0, 1)
    header = _tagged(data[:position], 1)
    yield 1, header
    kinds = [entry.split(_US)[0].strip() for entry in header.get(3, b"").split(_RS)]
    if not all(kind.isdigit() and len(kind) < 4 for kind in kinds):
        raise ValueError("its table of contents is damaged")
    for kind in map(int, kinds[1:]):
        start, position = position, _record_end(data, position, kind)
        if kind in (2, 10):
            yield kind, _tagged(data[start:position], kind)
    if data[position:].strip(b"\0\r\n \x1a\x1c"):
        raise ValueError("it holds more records than its table of contents lists")


def _record_end(data: bytes, start: int, kind: int) -> int:
    if kind in _BINARY_TYPES:
        end = start + max(int.from_bytes(data[start : start + 4], "big"), 4)
    elif (stated := _LENGTH.match(data, start)) and int(stated[1]) == kind:
        end = max(start + int(stated[2]), stated.end())
    else:
        raise ValueError(f"its Type-{kind} record is missing or damaged")
    if end > len(data):
        raise ValueError(f"it is cut short in a Type-{kind} record")
    if kind not in _BINARY_TYPES and data[end - 1 : end] != _FS:
        raise ValueError(f"a Type-{kind} record does not have the length that it states")
    return end


def _tagged(record: bytes, kind: int) -> _Record:
    fields: _Record = {}
    position, last = 0, len(record) - 1
    while position < last:
        tag = _TAG.match(record, position)
        if not tag or int(tag[1]) != kind:
            raise ValueError(f"a Type-{kind} record has a damaged field")
        number = int(tag[2])
        end = last if (kind, number) == (10, _DATA) else record.find(_GS, tag.end())
        end = last if end < 0 else end
        fields[number], position = record[tag.end() : end], end + 1
    return fields


def _fields(header: _Record, descriptions: list[_Record]) -> dict[str, str]:
    values: dict[str, list[bytes]] = {"1.009": [header.get(9, b"")]}  # the control number
    for record in descriptions:
        for number, value in record.items():
            if number > 2:  # 1 and 2 are the record's length and index
                values.setdefault(f"2.{number:03}", []).append(value)
    texts = {tag: _text(_RS.join(repeats)) for tag, repeats in values.items()}
    return {tag: text for tag, text in texts.items() if text}


def _text(value: bytes) -> str:
    repeats = (b", ".join(filter(None, repeat.split(_US))) for repeat in value.split(_RS))
    return b"; ".join(filter(None, repeats)).decode(errors="backslashreplace").strip()


def _image_type(record: _Record) -> str:
    return _text(record.get(3, b"")).upper() or "no stated type"


def _face(record: _Record) -> FaceRecord:
    image = record.get(_DATA, b"")
    if _text(record.get(11, b"")).upper() == "NONE":
        image = _uncompressed(record, image)
    try:
        return FaceRecord(image, date.fromisoformat(_text(record.get(5, b""))))
    except ValueError:
        return FaceRecord(image, None)


def _uncompressed(record: _Record, samples: bytes) -> bytes:
    """Bare samples, with a PGM or PPM header put before them."""
    width, height = (int(v) if (v := record.get(n, b"")).isdigit() else 0 for n in (6, 7))
    space = _text(record.get(12, b"")).upper()
    if space not in ("GRAY", "RGB", "SRGB"):
        raise ValueError(f"its face is uncompressed in the colour space {space or 'unknown'}")
    magic, channels = (b"P5", 1) if space == "GRAY" else (b"P6", 3)
    if len(samples) != width * height * channels:
        raise ValueError("its uncompressed face does not have the size that it states")
    return b"%s %d %d 255\n" % (magic, width, height) + samples
