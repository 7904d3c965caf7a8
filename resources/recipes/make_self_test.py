"""Record the answers that `canthus self-test` expects. Run it after any change to a shipped file.

python make_self_test.py MODELS     (the folder that holds SFace)
"""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from canthus.engine import Engine
from canthus.models.catalogue import SFACE
from canthus.workflows.self_test import ANSWERS, measure


def main() -> None:
    engine = Engine(Path(sys.argv[1]))
    if SFACE.name not in engine.describers or engine.problems:
        sys.exit(f"The folder must hold SFace and no faulty model. {' '.join(engine.problems)}")
    lines = []
    with TemporaryDirectory() as folder:
        for each in measure(engine, Path(folder)):
            values = each.values if each.tolerance is None else [round(v, 4) for v in each.values]
            lines.append(f"{json.dumps(each.name)}: {json.dumps(values, allow_nan=False)}")
    ANSWERS.write_bytes(("{\n" + ",\n".join(lines) + "\n}\n").encode())


if __name__ == "__main__":
    main()
