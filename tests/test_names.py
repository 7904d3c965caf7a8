import re
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_no_two_classes_share_a_name():
    homes = defaultdict(list)
    for file in (*ROOT.glob("app/**/*.py"), *ROOT.glob("core/**/*.py")):
        for name in re.findall(r"^class _?(\w+)", file.read_text("utf-8"), re.MULTILINE):
            homes[name].append(file.relative_to(ROOT).as_posix())
    assert "Case" in homes
    assert {name: files for name, files in homes.items() if files[1:]} == {}
