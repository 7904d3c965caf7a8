"""`canthus gallery`: everything that the Gallery workspace can do."""

from canthus_app.cli import (
    gallery_edit,
    gallery_faces,
    gallery_file,
    gallery_log,
    gallery_read,
    protection,
)
from canthus_app.cli.options import Commands


def add_parser(commands: Commands) -> None:
    summary = "list, edit, erase, check, export and back up a gallery"
    parser = commands.add_parser("gallery", help=summary, description=summary)
    verbs = parser.add_subparsers(title="verbs", metavar="VERB", required=True)
    for module in (
        gallery_read,
        gallery_log,
        gallery_edit,
        gallery_faces,
        gallery_file,
        protection,
    ):
        module.add_verbs(verbs)
