"""The parts of the bundle's build that keep it within its libraries' terms."""

import json
import shutil
import signal
import sys
import sysconfig
from importlib import import_module
from importlib.metadata import distribution
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only that bundle is checked")

PACKAGING = Path(__file__).parents[2] / "packaging"
SITE = Path(sysconfig.get_path("platlib"))
MEDIA = [
    file
    for pattern in ("av.libs/*", "cv2/*.so", "opencv*.libs/*", "pillow_heif.libs/*")
    for file in SITE.glob(pattern)
]

# The loader takes a library that is already loaded for any other of the same name.
LOAD = "import ctypes, sys; [ctypes.CDLL(file) for file in sys.argv[1:]]\n"
READ = """
import hashlib, pathlib
import av, cv2, numpy, pillow_heif
from PIL import Image
pillow_heif.register_heif_opener()
pictures = [numpy.asarray(Image.open("a.heic"))]
for name in ("libx264.mp4", "libx265.mp4"):
    pictures += [frame.to_ndarray(format="rgb24") for frame in av.open(name).decode()]
for suffix in (".png", ".jpg", ".avif"):
    pictures.append(cv2.imdecode(cv2.imencode(suffix, pictures[0])[1], cv2.IMREAD_COLOR))
print(len(pictures), hashlib.sha256(numpy.stack(pictures)).hexdigest())
print(pathlib.Path("/proc/self/maps").read_text())
"""
WRITE = """
import av, pillow_heif
from PIL import Image
picture = Image.radial_gradient("L").convert("RGB")
pillow_heif.from_pillow(picture).save("a.heic")
for codec in ("libx264", "libx265"):
    with av.open(f"{codec}.mp4", "w") as file:
        stream = file.add_stream(codec, 25, width=256, height=256)
        file.mux([*stream.encode(av.VideoFrame.from_image(picture)), *stream.encode()])
"""


@pytest.fixture(scope="module")
def packaging():
    """Imports a module of that folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(PACKAGING)
        yield import_module


@pytest.fixture(scope="module")
def replaced(packaging, tmp_path_factory):
    if not shutil.which("cc"):
        pytest.skip("the stand-ins need a C compiler")
    return packaging("stand_ins").stand_ins(MEDIA, tmp_path_factory.mktemp("stand-ins"))


def test_photos_and_video_are_read_alike_without_the_replaced_libraries(replaced, python):
    assert python("-c", WRITE).returncode == 0
    whole = python("-c", READ).stdout.splitlines()[0]
    result = python("-c", LOAD + READ, *filter(None, replaced.values()))
    assert result.returncode == 0, result.stderr
    pixels, loaded = result.stdout.split("\n", 1)
    assert pixels == whole and pixels.startswith("6 ")
    assert [name for name in replaced if f".libs/{name}" in loaded] == []


def test_a_call_to_a_replaced_library_says_so(replaced, python):
    call = "import cv2; cv2.VideoCapture('a.mp4', cv2.CAP_FFMPEG)"
    result = python("-c", LOAD + call, *filter(None, replaced.values()))
    assert result.returncode == -signal.SIGABRT
    assert "its library is left out of this bundle" in result.stderr


def test_conflicts_are_found_in_the_wheels_and_none_is_left(packaging, replaced):
    conflicts = packaging("conflicts").conflicts
    found = " ".join(conflicts(file for file in MEDIA if file.name in replaced))
    assert "holds x264" in found and "holds x265" in found
    assert list(conflicts(filter(None, (replaced.get(f.name, f) for f in MEDIA)))) == []


@pytest.mark.parametrize(
    ("text", "count"),
    [
        (b"OpenSSL 1.1.1w  11 Sep 2023", 1),
        (b"OpenSSL 1.0.2k-fips  26 Jan 2017", 1),
        (b"--prefix=/build --enable-openssl", 1),
        (b"libavcodec license: GPL version 3 or later", 1),
        (b"libavcodec license: LGPL version 3 or later", 0),
        (b"OpenSSL 3.0.15 3 Sep 2024", 0),
    ],
)
def test_a_conflict_is_found_in_a_file_of_any_name(packaging, tmp_path, text, count):
    (file := tmp_path / "libinnocent.so").write_bytes(b"\0" + text + b"\0")
    assert len(list(packaging("conflicts").conflicts([file]))) == count


@pytest.mark.parametrize(
    ("content", "version"),
    [
        (bytes.fromhex("549b4c82347785459571c79239872ad31509dcf4"), "4.8.5-44.el7"),
        (b"libquadmath.so.0.0.0-8.5.0-26.el8_10.alma.1.x86_64.debug", "8.5.0-26.el8_10.alma.1"),
    ],
)
def test_libquadmath_has_an_exact_version_or_stops_the_build(packaging, tmp_path, content, version):
    sources = packaging("native_libraries").sources
    (file := tmp_path / "libquadmath-0.so.0").write_bytes(content)
    assert next(sources([file])).startswith(f"libquadmath {version}\n")
    file.write_bytes(b"libquadmath.so.0.0.0.debug")
    with pytest.raises(SystemExit, match="its version is not recorded"):
        next(sources([file]))


def test_every_crate_in_cryptography_needs_a_notice(packaging):
    crate_list, package = packaging("inner_notices").crate_list, distribution("cryptography")
    parts = json.loads(package.read_text("sboms/cryptography-rust.cyclonedx.json"))["components"]
    notices = "".join(f"- package_name: {p['name']}\n  package_version: 0.1\n" for p in parts)
    asn1 = next(part["version"] for part in parts if part["name"] == "asn1")
    listing = crate_list(package, "abc", notices)
    assert f"\nasn1 {asn1}: BSD-3-Clause (notice from 0.1)\n" in listing
    assert "\nvcpkg " not in listing
    with pytest.raises(SystemExit, match="the crate asn1, whose notice was not found"):
        crate_list(package, "abc", notices.replace(" asn1\n", " other\n"))


QT_LIST = """
PackageName: {module}_Attribution_part
SPDXID: SPDXRef-Package-qt-3rdparty-sources-part
PackageVersion: 7
PackageLicenseConcluded: {licence} AND LicenseRef-Own
PackageCopyrightText: <text>Copyright One
Copyright: Two</text>

FileName: ./lib/libQt6{module}.so.6.12.0

LicenseID: LicenseRef-Own
ExtractedText: <text>Its own terms.</text>
"""


def test_qts_notices_are_those_of_the_bundled_modules(packaging, tmp_path):
    qt_notices = packaging("inner_notices").qt_notices
    for module, licence in ("Core", "MIT"), ("Quick", "Zlib"):
        (tmp_path / f"{module}.spdx").write_text(QT_LIST.format(module=module, licence=licence))
    notices, licences = qt_notices([Path("libQt6Core.so.6")], tmp_path.iterdir())
    assert "version 7\nMIT AND LicenseRef-Own\nCopyright One\nCopyright: Two\n" in notices
    assert "Its own terms." in notices and "Quick" not in notices
    assert licences == {"MIT"}
    with pytest.raises(SystemExit, match="do not cover libQt6Pdf"):
        qt_notices([Path("libQt6Pdf.so.6")], tmp_path.iterdir())
