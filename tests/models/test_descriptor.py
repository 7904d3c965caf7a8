import onnx
import pytest

from canthus.engine import Engine
from canthus.errors import InputError
from canthus.models.catalogue import installed, listing
from canthus.models.descriptor import DescriptorSpec
from canthus.models.install import add_descriptor, remove


def test_a_laboratorys_descriptor_is_installed_once_and_removed(write_descriptor, folder):
    spec = add_descriptor(write_descriptor(), folder)
    network = folder / "lab_net.onnx"
    assert spec == DescriptorSpec(
        "lab_net", network, 12, side=32, channels="BGR", mean=(127.5,) * 3, std=(50, 60, 70)
    )
    assert installed(folder).descriptors == (spec,)
    with pytest.raises(InputError, match="installed already"):
        add_descriptor(write_descriptor(seed=1), folder)
    remove(listing(folder)[-1].name, folder)
    assert list(folder.iterdir()) == []


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("size = 12", "size = 512", "gives 12 numbers, but its manifest says 512"),
        ("size = 12", 'size = "12"', "size must be a whole number"),
        ("side = 32", "sied = 32", "sied is none of"),
        ("mean = 127.5\n", "", "lacks mean"),
        ("mean = 127.5", "mean = 127,5", "no valid manifest"),
        ("BGR", "grey", "channels must be"),
        ("[50, 60, 70]", "[50, 60]", "one number or a list of three"),
        ("[50, 60, 70]", "0", "above 0"),
        ("side", 'sha256 = "00"\nside', "corrupt"),
    ],
)
def test_a_wrong_manifest_is_refused(write_descriptor, folder, old, new, cause):
    manifest = write_descriptor()
    manifest.write_bytes(
        manifest.read_bytes().replace(b"\r", b"").replace(old.encode(), new.encode())
    )
    with pytest.raises(InputError, match=cause):
        add_descriptor(manifest, folder)
    assert not folder.exists()


def test_what_is_no_network_is_refused(write_descriptor, folder):
    manifest = write_descriptor()
    manifest.with_suffix(".onnx").write_text("version https://git-lfs.github.com/spec/v1")
    with pytest.raises(InputError, match="no ONNX network"):
        add_descriptor(manifest, folder)


def test_a_built_in_matchers_name_cannot_be_taken(write_descriptor, folder):
    with pytest.raises(InputError, match="Rename deep"):
        add_descriptor(write_descriptor("deep"), folder)


def test_a_broken_descriptor_is_listed_with_its_cause_and_can_be_removed(write_descriptor, folder):
    add_descriptor(write_descriptor(), folder).path.unlink()
    row = listing(folder)[-1]
    assert (row.status, installed(folder).descriptors) == ("unusable", ())
    assert "lab_net.onnx does not exist" in row.message
    remove(row.name, folder)
    assert list(folder.iterdir()) == []


def test_a_network_that_no_longer_runs_is_not_listed_as_installed(write_descriptor, folder):
    spec = add_descriptor(write_descriptor().with_suffix(".onnx"), folder)
    assert listing(folder)[-1].status == "installed"
    spec.path.write_bytes(b"overwritten")
    row = listing(folder)[-1]
    assert row.status == "unusable" and "lab_net.onnx is no ONNX network" in row.message


def test_a_network_that_is_listed_as_unusable_is_not_used(write_descriptor, folder):
    spec = add_descriptor(write_descriptor(), folder)
    model = onnx.load(spec.path)
    weights = model.graph.initializer[0]
    weights.raw_data = bytes(len(weights.raw_data))
    onnx.save(model, spec.path)
    engine, row = Engine(folder), listing(folder)[-1]
    assert row.status == "unusable" and spec.name not in engine.describers
    assert engine.problems == [f"The lab_net model is not used. {row.message}"]
