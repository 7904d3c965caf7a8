"""Options that several commands share."""

import argparse
import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TypeAlias

from canthus.gallery.fields import fold
from canthus.gallery.ranges import split_condition
from canthus.matchers.families import DEFAULT, FAMILIES

if TYPE_CHECKING:
    from canthus.face.choice import FaceChoice

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"

FACE_ADVICE = "--face picks one of the faces that `canthus inspect` lists, and --eyes places one."


def add_command(commands: Commands, name: str, summary: str) -> argparse.ArgumentParser:
    parser = commands.add_parser(name, help=summary, description=summary)
    parser.add_argument("--json", action="store_true", help="print one JSON object a line")
    return parser


def add_face_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_mutually_exclusive_group()
    group.add_argument(
        "--face",
        type=_face_choice,
        metavar="largest|centre|N",
        help="which of several faces to use; N counts from 1, as `inspect` lists them",
    )
    group.add_argument(
        "--eyes",
        type=_eyes,
        metavar="X1,Y1,X2,Y2",
        help="place the face by hand: the two eye centres in pixels",
    )


def add_matcher_option(parser: argparse.ArgumentParser, choices: Iterable[str] = FAMILIES) -> None:
    parser.add_argument("--matcher", choices=choices, default=DEFAULT, help=f"default: {DEFAULT}")


def add_rate_option(parser: argparse.ArgumentParser, meaning: str) -> None:
    parser.add_argument(
        "--false-alarm-rate",
        type=rate,
        default=0.01,
        metavar="RATE",
        help=f"{meaning}; default: 0.01",
    )


def add_override_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--override", type=str.strip, metavar="REASON", help="go on with an unsuitable photo"
    )


def count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a whole number from 1 up, not {text!r}")
    return int(text)


def rate(text: str) -> float:
    try:
        value = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        value = math.nan
    if not 0 < value < 1:
        raise argparse.ArgumentTypeError(
            f"expected a rate between 0 and 1, such as 0.01 or 1%, not {text!r}"
        )
    return value


def _face_choice(text: str) -> "FaceChoice":
    if text == "largest":
        return "largest"
    if text in ("centre", "center"):
        return "centre"
    if text.isdecimal():
        return count(text)
    raise argparse.ArgumentTypeError(f"expected largest, centre or a number, not {text!r}")


def _eyes(text: str) -> tuple[tuple[float, float], tuple[float, float]]:
    problem = argparse.ArgumentTypeError(f"expected four numbers, X1,Y1,X2,Y2, not {text!r}")
    try:
        x1, y1, x2, y2 = map(float, text.split(","))
    except ValueError:
        raise problem from None
    if not all(map(math.isfinite, (x1, y1, x2, y2))):
        raise problem
    return (x1, y1), (x2, y2)


def add_field_option(parser: argparse.ArgumentParser, flag: str, meaning: str) -> None:
    parser.add_argument(
        flag,
        type=_condition if flag == "--where" else _field_value,
        action=_OneValueEach,
        default=[],
        metavar="FIELD=VALUE",
        help=f"{meaning}; can be repeated for other fields",
    )


class _OneValueEach(argparse.Action):
    """A second value for a field would silently take the place of the first."""

    def __call__(
        self, parser: argparse.ArgumentParser, namespace: Any, values: Any, _: object = None
    ) -> None:
        given = getattr(namespace, self.dest)
        if any(fold(name) == fold(values[0]) for name, _value in given):
            raise argparse.ArgumentError(self, f"the field {values[0]!r} is given twice")
        setattr(namespace, self.dest, [*given, values])


def _field_value(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals or not name.strip():
        raise argparse.ArgumentTypeError(f"expected FIELD=VALUE, not {text!r}")
    return name, value


def _condition(text: str) -> tuple[str, str]:
    if not (condition := split_condition(text)):
        raise argparse.ArgumentTypeError(f"expected FIELD=VALUE, not {text!r}")
    return condition
