"""The exact version and source of each GPL or LGPL library that a wheel brought into the bundle.

Most are asked for their own version, since a wheel does not say it.
"""

import ctypes
import hashlib
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import TypeAlias

Reader: TypeAlias = Callable[[Path], str]


def library_name(file: Path) -> str:
    """`libx264-3d1f6fe9.so.165` and `libx264-165-5c5b9e42.dll` are both `x264`."""
    return re.split(r"[-.]", file.name.removeprefix("lib"))[0]


def _called(function: str) -> Reader:
    def read(file: Path) -> str:
        call = ctypes.CDLL(str(file))[function]
        call.restype = ctypes.c_char_p
        return str(call(None).decode())

    return read


def _variable(name: str) -> Reader:
    def read(file: Path) -> str:
        text = ctypes.c_char_p.in_dll(ctypes.CDLL(str(file)), name).value or b""
        return text.decode().splitlines()[0].split()[-1]

    return read


def _packed(name: str, parts: int = 3) -> Reader:
    """A number with one byte for each part of the version."""
    return lambda file: ".".join(
        map(str, ctypes.c_int.in_dll(ctypes.CDLL(str(file)), name).value.to_bytes(parts))
    )


def _found(pattern: bytes) -> Reader:
    """Text in the file itself."""
    return lambda file: m[1].decode() if (m := re.search(pattern, file.read_bytes())) else ""


def _nettle(file: Path) -> str:
    library = ctypes.CDLL(str(file))
    return f"{library.nettle_version_major()}.{library.nettle_version_minor()}"


def _x264(file: Path) -> str:
    """It states only its interface's number. PyAV's recipe names the commit."""
    return f"build {re.findall(_BUILD, file.name)[0]}"


def _quadmath(file: Path) -> str:
    """The version of the distribution's package from which a wheel copied it."""
    content = file.read_bytes()
    if debug_link := re.search(rb"so[.0-9]*-(\d[\w.-]+)\.\w+\.debug", content):
        return debug_link[1].decode()
    for build_id, known in _QUADMATH_BUILDS.items():
        if bytes.fromhex(build_id) in content:
            return known
    sys.exit(f"{file.name} is in the bundle, but its version is not recorded.")


def _pyside(_: Path) -> str:
    return version("shiboken6")


_BUILD = r"[-.](\d{3})\b"
_HUB = "https://github.com"
_GNU, _QT = "https://ftp.gnu.org/gnu", "https://download.qt.io/official_releases"
_LGPL_2, _LGPL_3, _GPL = "LGPL 2.1 or later", "LGPL 3", "GPL 2 or later"
# By GNU build ID, the copies that state no version. NumPy and SciPy took this one from CentOS 7 by
# way of the wheel scipy-openblas64 0.3.31.188.0, whose list of components gives the version.
_QUADMATH_BUILDS = {"549b4c82347785459571c79239872ad31509dcf4": "4.8.5-44.el7"}
_GCC = "the source package gcc of that version, in CentOS (el7) or AlmaLinux (el8)"

# By `library_name`: the project, its licence, its source, and how its version is read.
COPYLEFT: dict[str, tuple[str, str, str, Reader]] = {
    "Qt6Core": ("Qt", _LGPL_3, f"{_QT}/qt/", _called("qVersion")),
    "pyside6": ("PySide6", _LGPL_3, f"{_QT}/QtForPython/", _pyside),
    "shiboken6": ("Shiboken6", _LGPL_3, f"{_QT}/QtForPython/", _pyside),
    "avutil": ("FFmpeg", "", "https://ffmpeg.org/releases/", _called("av_version_info")),
    "avcodec": ("LAME", _LGPL_2, f"{_HUB}/basswood-io/lamer", _found(rb"LAME(\d[\w.]+)\0")),
    "x264": ("x264", _GPL, "https://code.videolan.org/videolan/x264", _x264),
    "x265": ("x265", _GPL, f"{_HUB}/Multicorewareinc/x265", _variable("x265_version_str")),
    "heif": ("libheif", _LGPL_3, f"{_HUB}/strukturag/libheif", _called("heif_get_version")),
    "de265": ("libde265", _LGPL_3, f"{_HUB}/strukturag/libde265", _called("de265_get_version")),
    "gnutls": ("GnuTLS", _LGPL_2, "https://www.gnutls.org/", _called("gnutls_check_version")),
    "nettle": ("Nettle and Hogweed", _LGPL_3, f"{_GNU}/nettle/", _nettle),
    "gmp": ("GMP", _LGPL_3, f"{_GNU}/gmp/", _variable("__gmp_version")),
    "tasn1": ("Libtasn1", _LGPL_2, f"{_GNU}/libtasn1/", _called("asn1_check_version")),
    "unistring": (
        "libunistring",
        _LGPL_3,
        f"{_GNU}/libunistring/",
        _packed("_libunistring_version"),
    ),
    "iconv": ("libiconv", _LGPL_2, f"{_GNU}/libiconv/", _packed("_libiconv_version", 2)),
    "fribidi": ("FriBidi", _LGPL_2, f"{_HUB}/fribidi/fribidi", _variable("fribidi_version_info")),
    "asound": (
        "alsa-lib",
        _LGPL_2,
        "https://www.alsa-project.org/",
        _called("snd_asoundlib_version"),
    ),
    "quadmath": ("libquadmath", _LGPL_2, _GCC, _quadmath),
}

# PyAV's wheel has no licence file for its libraries. Each must be above, have a file in
# licences/libraries, or be one of these.
_ACCOUNTED_FOR = {
    *("avdevice", "avfilter", "avformat", "swresample", "swscale"),  # FFmpeg
    *("hogweed", "sharpyuv", "webpmux"),  # parts of Nettle and of libwebp
    *("unibreak", "z"),  # the zlib licence asks for no notice with a binary
    *("freetype", "gcc_s_seh", "stdc++", "winpthread"),  # in Pillow's and pillow-heif's notices
}


def sources(files: Iterable[Path]) -> Iterator[str]:
    """A paragraph for each library. `files` are those that came from wheels."""
    for package in ("av", "cv2", "pillow_heif", "PySide6.QtCore"):
        import_module(package)  # which lets Windows find what each library depends on
    for file in sorted(f for f in files if {".so", ".dll", ".dylib"} & set(f.suffixes)):
        name = library_name(file)
        if file.parent.name == "av.libs":
            notice = Path(__file__).with_name("licences") / "libraries" / f"{name}.txt"
            if not (name in COPYLEFT or notice.exists() or name in _ACCOUNTED_FOR):
                sys.exit(f"{file.name} is in the bundle, but its licence is not recorded.")
            if recipe := name == "avfilter" and _found(rb"commit: ([\w.-]+)")(file):
                url = f"{_HUB}/PyAV-Org/pyav-ffmpeg"
                yield _paragraph("PyAV's recipe and patches", recipe, "", url, file)
        if name in COPYLEFT:
            project, licence, source, read = COPYLEFT[name]
            if found := read(file):  # OpenCV's FFmpeg has no LAME
                licence = licence or _called("avutil_license")(file)  # it depends on the build
                yield _paragraph(project, found, licence, source, file)


def _paragraph(name: str, version: str, licence: str, source: str, file: Path) -> str:
    digest = hashlib.sha256(file.read_bytes()).hexdigest()
    lines = (
        f"{name} {version}",
        licence,
        source,
        f"{file.parent.name}/{file.name}",
        f"SHA-256 {digest}",
    )
    return "\n    ".join(filter(None, lines)) + "\n"
