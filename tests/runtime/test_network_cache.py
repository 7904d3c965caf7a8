import os
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnx
import pytest

from canthus.face import descriptor
from canthus.runtime import network, network_cache
from canthus.runtime.network import Network
from canthus.runtime.network_cache import NetworkCache, users_cache
from canthus_resources import FOLDER

unix = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes")


@pytest.fixture
def cache(tmp_path, monkeypatch):
    cache = NetworkCache(tmp_path / "cache" / "networks")
    monkeypatch.setattr(network, "users_cache", lambda: cache)
    return cache


@pytest.fixture
def compiled(monkeypatch):
    """Has an item for each time that one of this test's networks is compiled."""
    network._LOADER.submit(int).result()  # those of earlier tests
    calls, compile_ = [], network._compile
    monkeypatch.setattr(network, "_compile", lambda *given: calls.append(1) or compile_(*given))
    return calls


@pytest.fixture
def times(tmp_path):
    """Writes a network that multiplies by a number, always to one file."""

    def write(factor, **options):
        model = onnx.parser.parse_model(
            '<ir_version: 8, opset_import: ["" : 17]>'
            "times (float[1, N] x) => (float[1, N] y) { y = Mul(x, w) }"
        )
        weight = np.array([factor], np.float32)
        model.graph.initializer.append(onnx.numpy_helper.from_array(weight, "w"))
        onnx.save(model, tmp_path / "times.onnx", **options)
        return tmp_path / "times.onnx"

    return write


def of_ones(path, count=2):
    return Network(path, (1, count), exact=True)(np.ones((1, count), np.float32))[0][0].tolist()


@pytest.mark.parametrize(
    ("name", "shape", "options"),
    [
        ("detector.onnx", (1, 3, -1, -1), {}),
        (descriptor.FILE.name, (1, 3, 112, 112), {"inner": descriptor.STAGES, "threads": 1}),
        ("detail.onnx", (1, 1, 32, 64), {"exact": True}),
    ],
)
def test_a_cached_network_gives_the_very_same_outputs(cache, compiled, name, shape, options):
    sizes = [96 if size < 0 else size for size in shape]
    batch = np.random.default_rng(0).uniform(0, 255, sizes).astype(np.float32)
    first, second = (Network(FOLDER / name, shape, **options)(batch) for _ in range(2))
    assert len(compiled) == 1
    assert len(first) == len(second) and all(map(np.array_equal, first, second))


def test_an_entry_is_not_used_for_a_file_that_changed_unseen(cache, times):
    before = times(2).stat()
    assert of_ones(times(2)) == [2, 2]
    os.utime(path := times(3), ns=(before.st_atime_ns, before.st_mtime_ns))
    assert path.stat().st_size == before.st_size
    assert (of_ones(path), of_ones(path, 3)) == ([3, 3], [3, 3, 3])


@pytest.mark.parametrize(
    ("name", "value"),
    [("_CAPS", ["AVX2"]), ("openvino.__version__", "2099.1"), ("os.cpu_count", lambda: 999)],
)
def test_another_runtime_or_processor_has_its_own_entry(
    cache, compiled, times, monkeypatch, name, value
):
    of_ones(times(2))
    monkeypatch.setattr(f"canthus.runtime.network.{name}", value)
    assert (of_ones(times(2)), len(compiled)) == ([2, 2], 2)


def test_a_network_with_weights_in_another_file_is_not_cached(cache, times, tmp_path):
    for factor in (2, 3):
        (tmp_path / "weights").unlink(missing_ok=True)
        path = times(factor, save_as_external_data=True, location="weights", size_threshold=0)
        assert of_ones(path) == [factor] * 2
    assert not cache.folder.exists()


def test_a_large_network_is_not_cached(cache, times, monkeypatch):
    monkeypatch.setattr(network, "LARGEST_CACHED", 10)
    assert of_ones(times(2)) == [2, 2]
    assert not cache.folder.exists()


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:4],
        lambda data: data[:-9],
        lambda data: data + b"more",
        lambda data: bytes(len(data)),
        lambda data: data.replace(np.float32(2.5).tobytes(), np.float32(7).tobytes()),
    ],
    ids=["empty", "only its checksum", "cut short", "longer", "zeros", "another weight"],
)
def test_a_damaged_entry_is_replaced(cache, compiled, times, damage):
    of_ones(path := times(2.5))
    (entry,) = cache.folder.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert [of_ones(path), of_ones(path)] == [[2.5, 2.5]] * 2
    assert len(compiled) == 2


def test_an_entry_that_the_runtime_refuses_is_replaced(cache, compiled, times):
    of_ones(path := times(2))
    (entry,) = cache.folder.iterdir()
    cache.write(entry.stem, memoryview(bytes(1000)))
    assert ([of_ones(path), of_ones(path)], len(compiled)) == ([[2, 2]] * 2, 2)


def test_an_entry_is_void_under_another_name(cache):
    cache.write("one", memoryview(b"network"))
    assert cache.read("one").tobytes() == b"network"
    (cache.folder / "one.network").rename(cache.folder / "two.network")
    assert cache.read("two") is None


def test_a_folder_that_cannot_be_made_costs_only_time(cache, times):
    cache.folder.parent.write_text("a file")
    assert of_ones(times(2)) == [2, 2]


def test_a_write_that_fails_leaves_no_draft(cache):
    (cache.folder / "key.network").mkdir(parents=True)
    cache.write("key", memoryview(b"network"))
    assert cache.read("key") is None
    assert [file.name for file in cache.folder.iterdir()] == ["key.network"]


def test_an_account_without_a_home_has_no_cache(times, monkeypatch):
    def homeless(*_, **__):
        raise RuntimeError("could not determine the home directory")

    monkeypatch.setattr(network_cache, "user_cache_path", homeless)
    assert (users_cache(), of_ones(times(2))) == (None, [2, 2])


def test_the_tests_use_a_cache_of_their_own(private_home):
    assert users_cache().folder.is_relative_to(private_home)


@unix
def test_entries_are_private_and_one_that_others_could_change_is_not_read(cache, monkeypatch):
    cache.write("key", memoryview(b"network"))
    (entry,) = cache.folder.iterdir()
    assert [path.stat().st_mode & 0o777 for path in (cache.folder, entry)] == [0o700, 0o600]
    entry.chmod(0o660)
    assert cache.read("key") is None
    entry.chmod(0o600)
    monkeypatch.setattr(os, "getuid", lambda: entry.stat().st_uid + 1)
    assert cache.read("key") is None


def test_the_oldest_entries_and_drafts_make_room(cache, monkeypatch):
    monkeypatch.setattr(network_cache, "MOST_BYTES", 350)
    for age, key in enumerate(["draft-of-the-killed", "a", "b", "c", "d"]):
        cache.write(key, memoryview(bytes(100)))
        os.utime(cache.folder / f"{key}.network", (age, age))
    assert sorted(file.stem for file in cache.folder.iterdir()) == ["b", "c", "d"]


def test_a_reader_among_writers_gets_a_whole_entry_or_none(cache):
    networks = [bytes([number]) * 200_000 * number for number in range(1, 5)]

    def write_and_read(data):
        cache.write("key", memoryview(data))
        return cache.read("key")

    with ThreadPoolExecutor(4) as threads:
        read = [x.tobytes() for x in threads.map(write_and_read, networks * 20) if x is not None]
    assert read and set(read) <= set(networks)
    assert len(list(cache.folder.iterdir())) == 1
