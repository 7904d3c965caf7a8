"""`canthus models`: the optional models."""

import argparse
import sys
from pathlib import Path

from canthus.errors import InputError
from canthus.progress import finish
from canthus_app.cli.options import Commands, add_command
from canthus_app.cli.output import ProgressLines, RowPrinter, cell


def add_parser(commands: Commands) -> None:
    parser = add_command(commands, "models", "list, install and remove optional models")
    parser.set_defaults(run=_list)
    verbs = parser.add_subparsers(title="verbs", metavar="VERB")

    def add_verb(name: str, summary: str) -> argparse.ArgumentParser:
        verb = verbs.add_parser(name, help=summary, description=summary)
        # Without a default of its own, so that `models --json list` keeps the option too.
        verb.add_argument("--json", action="store_true", default=argparse.SUPPRESS)
        return verb

    add_verb("list", "show each model, its licence and whether it is installed")

    verb = add_verb("versions", "show the version of every model in use, as reports give them")
    verb.set_defaults(run=_versions)

    verb = add_verb("install", "install YuNet and SFace from huggingface.co, or from a folder")
    verb.add_argument("names", nargs="*", metavar="NAME", help="yunet or sface; default: both")
    verb.add_argument("--from", dest="source", type=Path, metavar="FOLDER", help="do not download")
    verb.set_defaults(run=_install, refuse=verb.error)

    verb = add_verb("add", "install a laboratory's own ONNX face descriptor")
    verb.add_argument("manifest", type=Path, metavar="NAME.toml", help="with NAME.onnx beside it")
    verb.set_defaults(run=_add)

    verb = add_verb("remove", "remove a model; galleries keep its templates")
    verb.add_argument("name", metavar="NAME")
    verb.set_defaults(run=_remove)


def _table(arguments: argparse.Namespace) -> RowPrinter:
    return RowPrinter(arguments.json, model=12, status=9, licence=11, message=0)


def _list(arguments: argparse.Namespace) -> int:
    from canthus.models.catalogue import listing, models_folder

    print(cell(f"Optional models are kept in {models_folder()}"), file=sys.stderr)
    table = _table(arguments)
    for model in listing(models_folder()):
        message = model.message or f"{model.title}, {model.purpose}."
        row = {"model": model.name, "status": model.status, "licence": model.licence}
        table.print({**row, "message": message, "bytes": model.bytes})
    return 0


def _versions(arguments: argparse.Namespace) -> int:
    from canthus.casework.versions import versions
    from canthus.engine import Engine

    table = RowPrinter(arguments.json, part=12, version=0)
    for part, version in versions(Engine()).items():
        table.print({"part": part, "version": version})
    return 0


def _install(arguments: argparse.Namespace) -> int:
    from canthus.models.catalogue import PUBLISHED, listing, models_folder
    from canthus.models.install import copy_in, download

    known = {model.name: model for model in PUBLISHED}
    names = [name.lower() for name in arguments.names] or list(known)
    if unknown := [name for name in names if name not in known]:
        arguments.refuse(f"expected {' or '.join(known)}, not {unknown[0]!r}")
    folder, table, failed = models_folder(), _table(arguments), False
    present = {model.name for model in listing(folder) if model.status == "installed"}
    for model in (known[name] for name in dict.fromkeys(names)):
        print(f"{model.title}. {model.licence_summary}", file=sys.stderr)
        status, message = "installed", "Its SHA-256 is the published one."
        source = arguments.source
        try:
            if model.name not in present:
                work = copy_in(model, source, folder) if source else download(model, folder)
                finish(work, ProgressLines())
        except InputError as error:
            status, message, failed = "failed", str(error), True
        row = {"model": model.name, "status": status, "licence": model.licence}
        table.print({**row, "message": message})
    return int(failed)


def _add(arguments: argparse.Namespace) -> int:
    from canthus.models.catalogue import models_folder
    from canthus.models.install import add_descriptor

    spec = add_descriptor(arguments.manifest, models_folder())
    row = {"model": spec.name, "status": "installed", "licence": spec.licence}
    _table(arguments).print({**row, "message": f"It gives {spec.size} numbers for a face."})
    return 0


def _remove(arguments: argparse.Namespace) -> int:
    from canthus.models.catalogue import models_folder
    from canthus.models.install import remove

    remove(arguments.name, models_folder())
    RowPrinter(arguments.json, model=12, status=0).print(
        {"model": arguments.name, "status": "removed"}
    )
    return 0
