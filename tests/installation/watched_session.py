"""Enrols, searches, reports and opens the demo, and prints what was tried, loaded and written."""

import json
import sys
import time
from pathlib import Path

NETWORK = ("connect", "getaddrinfo", "gethostbyaddr", "gethostbyname", "sendmsg", "sendto")
WATCHED = {f"socket.{call}" for call in NETWORK}
# These have network code outside Python, where the hook would not see it, or report on their users.
CLIENTS = {"PySide6.QtNetwork", "hf_xet", "huggingface_hub", "openvino_telemetry"}


def demo():
    from PySide6.QtWidgets import QApplication

    from canthus_app.application import start

    window = start(None, demo=True)
    for _ in range(60_000):
        QApplication.processEvents()
        time.sleep(0.005)
        if (workspace := window.tabs[0].workspace) and workspace.search.listing:
            break
    ranked = bool(workspace.search.listing)
    window.state.shut_down()
    return ranked


def main():
    tried = []
    sys.addaudithook(lambda event, details: event in WATCHED and tried.append(f"{event}{details}"))
    from canthus.workflows.demo import PEOPLE, SECOND
    from canthus_app.cli.main import main as canthus

    probe = str(SECOND / "Demo Oak/smiling.jpg")
    seen = {
        "enroll": canthus(["enroll", "new.h5", str(PEOPLE / "Demo Oak/neutral.jpg")]),
        "search": canthus(["search", "new.h5", probe, "--psr", "--case", "new.case"]),
        "qt": "PySide6" in sys.modules,
        "written": [path.suffix for path in Path.home().rglob("*") if path.is_file()],
        "demo": demo(),
        "report": canthus(["case", "report", "new.case", "report.pdf"]),
        "clients": sorted(CLIENTS.intersection(sys.modules)),
        "tried": tried,
    }
    print(json.dumps(seen))


if __name__ == "__main__":
    main()
