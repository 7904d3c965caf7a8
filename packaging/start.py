"""Install Canthus beside its source, if that has not been done, and run it.

    python3 packaging/start.py [ARGUMENT ...]     as the `canthus` command; none opens the window
    python3 packaging/start.py test [ARGUMENT ...]    the tests, with arguments for pytest

It needs only Python. On Debian and Ubuntu it also installs Qt's system libraries.
"""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
LEAST_PYTHON = (3, 11)

DEBIAN_PACKAGES = (
    "fonts-dejavu-core",
    "fonts-inter",
    "libdbus-1-3",
    "libegl1",
    "libfontconfig1",
    "libgl1",
    "libglib2.0-0",
    "libwayland-cursor0",
    "libx11-xcb1",
    "libxcb-cursor0",
    "libxcb-icccm4",
    "libxcb-image0",
    "libxcb-keysyms1",
    "libxcb-randr0",
    "libxcb-render-util0",
    "libxcb-shape0",
    "libxcb-sync1",
    "libxcb-xfixes0",
    "libxcb-xkb1",
    "libxkbcommon-x11-0",
    "libxkbcommon0",
)


def missing_packages() -> list[str]:
    fields = "${db:Status-Status} ${Package} ${Provides}\n"
    listing = subprocess.check_output(["dpkg-query", "-W", "-f", fields], text=True)
    # Newer releases rename some libraries, and list the old name as provided.
    held = {
        name
        for line in listing.splitlines()
        if line.startswith("installed ")
        for name in line.replace(",", " ").split()
    }
    venv = ("python3-venv",) if sys.base_prefix == "/usr" else ()
    return [name for name in (*DEBIAN_PACKAGES, *venv) if name not in held]


def install_system_packages() -> None:
    if sys.platform == "linux" and shutil.which("apt-get") and (missing := missing_packages()):
        print("Installing system packages:", *missing, file=sys.stderr)
        apt = [
            *(["sudo"] if os.geteuid() else []),
            "env",
            "DEBIAN_FRONTEND=noninteractive",
            "apt-get",
        ]
        run(*apt, "update", "-qq")
        run(*apt, "install", "-y", "-qq", "--no-install-recommends", *missing)


def install(extras: str) -> None:
    """Again whenever the requirements change, and after an installation that was cut short."""
    done = ENVIRONMENT / f"installed{extras}"
    wanted = hashlib.sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if done.exists() and done.read_text() == wanted:
        return
    install_system_packages()
    print(f"Installing Canthus into {ENVIRONMENT}. This takes a few minutes.", file=sys.stderr)
    run(sys.executable, "-m", "venv", str(ENVIRONMENT))
    run(str(PYTHON), "-m", "pip", "install", "--quiet", "--editable", f".{extras}")
    done.write_text(wanted)


def run(*command: str) -> None:
    try:
        subprocess.run(command, check=True, cwd=ROOT, stdout=sys.stderr)
    except (OSError, subprocess.CalledProcessError):
        sys.exit(f"Canthus is not installed, because this failed: {' '.join(command)}")


def main(words: list[str]) -> int:
    if sys.version_info < LEAST_PYTHON:
        sys.exit("Canthus needs Python {}.{} or newer.".format(*LEAST_PYTHON))
    if words[:1] == ["test"]:
        install("[test]")
        # Many tests start Python, which would compile the source each time if it keeps no bytecode.
        run(str(PYTHON), "-m", "compileall", "-q", "app", "core")
        testing = [str(PYTHON), "-m", "pytest", "-n", "2", "--dist", "worksteal", *words[1:]]
        return subprocess.call(testing, cwd=ROOT, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"})
    install("")
    command = [str(PYTHON.with_name("canthus")), *words]
    if os.name == "posix":  # so that signals reach Canthus itself
        os.execv(command[0], command)
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
