import hashlib
import io
import os
import struct
import zlib
from contextlib import suppress
from datetime import date

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image, ImageCms, ImageFile, ImageOps

from canthus.errors import InputError
from canthus.media import srgb
from canthus.media.photo import decode_photo, photo_paths, read_photo

PICTURE = np.random.default_rng(0).integers(0, 256, (12, 16, 3), np.uint8)


def saved(image, format, **options):
    file = io.BytesIO()
    image.save(file, format, **options)
    return file.getvalue()


def png_that_claims(width, height):
    data = bytearray(saved(Image.new("L", (1, 1)), "PNG"))
    data[16:24] = struct.pack(">II", width, height)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    return bytes(data)


@pytest.mark.parametrize("size", [(16_001, 16_000), (100_000, 100_000)])
def test_too_many_pixels_are_refused_before_decoding(size, monkeypatch):
    data = png_that_claims(*size)
    monkeypatch.setattr(ImageFile.ImageFile, "load", lambda _: pytest.fail("it was decoded"))
    with pytest.raises(InputError, match=r"big\.png is too large.*256 megapixels"):
        decode_photo(data, "big.png")


def test_exactly_the_limit_is_not_too_large():
    with pytest.raises(InputError, match="cut short"):
        decode_photo(png_that_claims(16_000, 16_000), "big.png")


def test_too_many_bytes_are_refused_before_reading(tmp_path):
    with (tmp_path / "big.tif").open("wb") as file:
        file.truncate(1_000_000_001)
    with pytest.raises(InputError, match=r"big\.tif is too large.*1 GB"):
        read_photo(tmp_path / "big.tif")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("absent.jpg", "absent.jpg does not exist"),
        ("nul\0.jpg", "does not exist"),
        ("", "is a folder"),
        ("letter.jpg", "is a PDF"),
        ("notes.txt", "not an image"),
        ("one.png#page=2", "has no page 2: it holds 1"),
        ("one.png#page=0", "names no page or time"),
        ("one.png#t=3", "is not a video"),
    ],
)
def test_a_refusal_names_its_cause(tmp_path, name, cause):
    (tmp_path / "letter.jpg").write_bytes(b"%PDF-1.7")
    (tmp_path / "notes.txt").write_text("Seen at noon.")
    Image.fromarray(PICTURE).save(tmp_path / "one.png")
    with pytest.raises(InputError, match=cause):
        read_photo(tmp_path / name)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="no named pipes")
def test_a_pipe_is_refused_and_not_waited_for(tmp_path):
    os.mkfifo(tmp_path / "pipe.jpg")
    with pytest.raises(InputError, match="not an ordinary file"):
        read_photo(tmp_path / "pipe.jpg")


def test_a_file_whose_name_looks_like_an_address_is_taken_whole(tmp_path):
    Image.fromarray(PICTURE).save(tmp_path / "a#page=2", "PNG")
    assert np.array_equal(read_photo(tmp_path / "a#page=2").pixels, PICTURE)


@pytest.mark.parametrize("suffix", [".png", ".tif"])
@pytest.mark.parametrize("white", [1023, 4095, 65535])
def test_deep_colour_is_scaled_by_the_bits_in_use(suffix, white):
    samples = (PICTURE[..., ::-1] / 255 * white).round().astype(np.uint16)
    data = cv2.imencode(suffix, samples)[1].tobytes()
    assert np.array_equal(decode_photo(data, "scan").pixels, PICTURE)


@pytest.mark.parametrize("white", [1, 255])
def test_floating_point_grey_is_scaled(white):
    data = saved(Image.fromarray(np.float32(PICTURE[..., 0] / 255 * white)), "TIFF")
    assert np.array_equal(decode_photo(data, "scan").pixels[..., 1], PICTURE[..., 0])


def test_what_is_transparent_is_not_seen():
    image = Image.fromarray(PICTURE).convert("RGBA")
    image.putpixel((0, 0), (9, 9, 9, 0))
    pixels = decode_photo(saved(image, "PNG"), "cut-out").pixels
    assert pixels[0, 0].tolist() == [128, 128, 128]
    assert np.array_equal(pixels[1:], PICTURE[1:])


def test_a_colour_profile_is_applied_and_a_damaged_one_ignored():
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = profile.replace(b"rXYZ", b"____").replace(b"bXYZ", b"rXYZ").replace(b"____", b"bXYZ")
    swapped = swapped.replace("sRGB".encode("utf-16-be"), "sBGR".encode("utf-16-be"))
    for icc, expected in ((swapped, PICTURE[..., ::-1]), (b"damaged", PICTURE)):
        data = saved(Image.fromarray(PICTURE), "PNG", icc_profile=icc)
        assert np.abs(decode_photo(data, "a").pixels - expected.astype(int)).max() <= 1


@pytest.mark.parametrize("orientation", range(1, 9))
def test_bands_of_rows_join_up_in_every_orientation(orientation, monkeypatch):
    monkeypatch.setattr(srgb, "BAND", 5 * PICTURE.shape[1])
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    data = saved(Image.fromarray(PICTURE), "PNG", exif=exif)
    upright = ImageOps.exif_transpose(Image.open(io.BytesIO(data)))
    assert np.array_equal(decode_photo(data, "a").pixels, upright)


@pytest.mark.parametrize("channels", [0, slice(None)])
def test_every_band_of_a_deep_photo_has_the_scale_of_the_whole(channels, monkeypatch):
    monkeypatch.setattr(srgb, "BAND", 1)
    samples = PICTURE[..., channels].astype(np.uint16)
    samples[5, 5] = 4095
    pixels = decode_photo(cv2.imencode(".png", samples)[1].tobytes(), "scan").pixels
    assert np.array_equal(pixels[..., ::-1][..., channels], np.rint(samples / 4095 * 255))


@pytest.mark.parametrize("format", ["PNG", "TIFF", "WEBP"])
def test_orientation_is_applied_once_in_any_format(format):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    data = saved(Image.fromarray(np.rot90(PICTURE)), format, exif=exif, lossless=True)
    assert np.array_equal(decode_photo(data, "a").pixels, PICTURE)


@pytest.mark.parametrize(
    ("stamp", "day"), [("2021:07:04 10:00:00", date(2021, 7, 4)), ("0000:00:00 00:00:00", None)]
)
def test_the_capture_date_is_the_cameras(stamp, day):
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = stamp
    assert decode_photo(saved(Image.fromarray(PICTURE), "JPEG", exif=exif), "a").captured == day


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP"])
@pytest.mark.parametrize("exif", [b"Exif\0\0MM\0*\0", b"Exif\0\0not a directory"])
def test_damaged_metadata_does_not_cost_the_picture(format, exif):
    data = saved(Image.fromarray(PICTURE), format, exif=exif)
    assert decode_photo(data, "a").pixels.shape == PICTURE.shape


def test_no_page_of_several_is_taken_unasked_and_each_can_be_named(tmp_path):
    pages, scan = [PICTURE, 255 - PICTURE[:8]], tmp_path / "scan.tif"
    Image.fromarray(pages[0]).save(scan, save_all=True, append_images=[Image.fromarray(pages[1])])
    with pytest.raises(InputError, match=r"holds 2 pages.*scan\.tif#page=2"):
        read_photo(scan)
    for number, (path, page) in enumerate(zip(photo_paths(scan), pages, strict=True), 1):
        photo = read_photo(path)
        assert (photo.name, photo.page) == (f"scan.tif#page={number}", number)
        assert np.array_equal(photo.pixels, page)
        assert np.array_equal(decode_photo(photo.data, photo.name).pixels, page)
        assert hashlib.sha256(scan.read_bytes()).hexdigest().encode() in photo.data


@pytest.mark.parametrize("format", ["TIFF", "MPO"])
def test_a_preview_is_no_page(format):
    preview = Image.fromarray(PICTURE[::4, ::4])
    preview.encoderinfo = {"tiffinfo": {ExifTags.Base.NewSubfileType: 1}}
    data = saved(Image.fromarray(PICTURE), format, save_all=True, append_images=[preview])
    photo = decode_photo(data, "a")
    assert (photo.pixels.shape, photo.data) == (PICTURE.shape, data)


@pytest.mark.parametrize("format", ["JPEG", "PNG", "BMP", "GIF", "TIFF", "WEBP", "JPEG2000", "PPM"])
def test_half_a_file_is_refused_in_any_format(portrait, format):
    data = saved(portrait.reduce(4), format)
    with pytest.raises(InputError, match="half is damaged or cut short"):
        decode_photo(data[: len(data) // 2], "half")


@given(st.sampled_from(["JPEG", "PNG", "GIF", "TIFF", "WEBP"]), st.integers(0), st.integers(1, 255))
def test_a_damaged_byte_gives_pixels_or_a_refusal(format, place, change):
    data = bytearray(saved(Image.fromarray(PICTURE), format))
    data[place % len(data)] ^= change
    with suppress(InputError):
        pixels = decode_photo(bytes(data), "a").pixels
        assert (pixels.dtype, pixels.shape[2]) == (np.uint8, 3)
