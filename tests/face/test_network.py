import subprocess
import sys

DROPPING = """
import gc, signal
from canthus.network import Network
from canthus_resources import FOLDER

caught = []
signal.signal(signal.SIGINT, lambda *_: caught.append(True))
networks = [Network(FOLDER / "detail.onnx", (1, 1, 32, 64)) for _ in range(3)]
while networks:
    del networks[0]
    gc.collect()
    signal.raise_signal(signal.SIGINT)
print(len(caught))
"""


def test_ctrl_c_is_safe_after_networks_are_dropped_in_any_order():
    done = subprocess.run([sys.executable, "-c", DROPPING], capture_output=True, text=True)
    assert (done.returncode, done.stdout.strip()) == (0, "3")
