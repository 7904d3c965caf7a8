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


# OpenVINO imports NumPy while it builds its table of types. A slow import gives the second thread
# the time to reach that table too.
TOGETHER = """
import builtins, faulthandler, threading, time
import numpy as np
from canthus.runtime.network import Network
from canthus.runtime.network_cache import without_cache
from canthus_resources import FOLDER

def slowly(*words, importing=builtins.__import__, **named):
    time.sleep(0.2)
    return importing(*words, **named)

def infer():
    both.wait()
    outputs.append(detail(np.zeros((1, 1, 32, 64), np.float32)))

faulthandler.dump_traceback_later(60, exit=True)
with without_cache():  # reading an entry would build the table
    detail = Network(FOLDER / "detail.onnx", (1, 1, 32, 64))
detail._compiled.result()
both, outputs, builtins.__import__ = threading.Barrier(2), [], slowly
threads = [threading.Thread(target=infer) for _ in range(2)]
for step in (threading.Thread.start, threading.Thread.join):
    list(map(step, threads))
print(len(outputs))
"""


def test_two_first_inferences_at_once_do_not_wait_for_each_other():
    done = subprocess.run([sys.executable, "-c", TOGETHER], capture_output=True, text=True)
    assert (done.stdout.strip(), done.stderr) == ("2", "")
