import subprocess
import sys

DROPPING = """
import gc, signal
from canthus.runtime.network import Network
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


LATE = """
import threading
from canthus.engine import Engine
from canthus.media.photo import read_photo
from canthus.workflows.demo import demo_probes

def describe():
    threading.main_thread().join()
    print(len(engine.templates(pixels, engine.finder.find(pixels)[0])))

engine, pixels = Engine(), read_photo(demo_probes()["masked"].path).pixels
engine.describers
threading.Thread(target=describe).start()
"""


def test_a_thread_can_use_the_engine_after_the_main_one_has_ended():
    done = subprocess.run([sys.executable, "-c", LATE], capture_output=True, text=True)
    assert (done.stdout.strip(), done.stderr) == ("3", "")
