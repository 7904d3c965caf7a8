"""Where the bundle's programs start."""

import os
import sys


def restore_environment() -> None:
    """A program that Canthus starts, such as a PDF viewer, must not load the bundle's libraries."""
    for name in ("LD_LIBRARY_PATH", "QT_PLUGIN_PATH", "QML2_IMPORT_PATH"):
        os.environ.pop(name, None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
        os.environ["LD_LIBRARY_PATH"] = original
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # workers then find them afresh


if __name__ == "__main__":
    from canthus.workers import process

    if sys.argv[1:] == ["-P", "-m", process.__name__]:  # a worker process is this same program
        process.serve()
        sys.exit()
    if sys.platform == "linux":
        restore_environment()

    from canthus_app.cli.main import main

    sys.exit(main())
