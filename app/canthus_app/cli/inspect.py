"""`canthus inspect`: the faces in each photo, with their landmarks, pose and quality."""

import argparse
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from canthus_app.cli import options, preparing
from canthus_app.cli.output import RowPrinter, print_notes

if TYPE_CHECKING:
    from canthus.arrays import Pixels
    from canthus.engine import Engine
    from canthus.face.face import Face


def add_parser(commands: options.Commands) -> None:
    parser = options.add_command(commands, "inspect", "list the faces in each photo")
    parser.add_argument("images", type=Path, nargs="+", metavar="IMAGE")
    options.add_face_options(parser)
    preparing.add_options(parser, "preparing each photo")
    parser.set_defaults(run=run, refuse=parser.error)


def run(arguments: argparse.Namespace) -> int:
    from canthus.engine import Engine
    from canthus.media.photo import photo_paths

    engine, refused = Engine(), False
    print_notes(engine.problems)
    table = RowPrinter(arguments.json, image=32, face=4, box=22, yaw=4, pitch=5, roll=4, message=0)
    for path in (page for file in arguments.images for page in photo_paths(file)):
        row: dict[str, Any] = {"image": str(path), **_inspect(engine, path, arguments)}
        preparing.print_reading(path, (*row["reading_notes"], *row["preparation"]))
        refused |= not row["faces"]
        if arguments.json or not row["faces"]:
            table.print(row)
            continue
        for number, face in enumerate(row["faces"], 1):
            angles = {name: round(face[name]) for name in ("yaw", "pitch", "roll")}
            box, quality = ",".join(f"{value:.0f}" for value in face["box"]), face["quality"]
            message = " ".join([quality["unsuitable"] or "", *quality["warnings"]]).strip()
            table.print(row | angles | {"face": number, "box": box, "message": message})
    return int(refused)


def _inspect(engine: "Engine", path: Path, arguments: argparse.Namespace) -> dict[str, Any]:
    from canthus.workflows.locate import Refusal, locate

    wanted = arguments.eyes or arguments.face
    preparation = preparing.preparation(arguments)
    located = locate(engine, path, wanted or "largest", preparation)
    reading = {"reading_notes": located.reading_notes, "preparation": preparation.steps()}
    if isinstance(located, Refusal):
        return asdict(located) | {"faces": []} | reading
    faces = [located.face] if wanted else located.found
    described = [_describe(located.photo.pixels, face) for face in faces]
    return {"status": "ok", "message": "", "faces": described} | reading


def _describe(pixels: "Pixels", face: "Face") -> dict[str, Any]:
    from canthus.face.quality import assess

    return {
        "box": [round(value, 2) for value in face.box],
        "eyes": sorted(face.eyes.astype(float).round(2).tolist()),
        "landmarks": face.points.astype(float).round(2).tolist(),
        "visible": face.in_view.tolist(),
        **{name: round(angle, 1) for name, angle in asdict(face.pose).items()},
        "confidence": face.confidence,
        "quality": asdict(assess(pixels, face)),
    }
