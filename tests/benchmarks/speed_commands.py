"""The commands' times, each from starting its process to its end."""

import itertools
from functools import partial

import speed_peer
from speed_inputs import canthus
from speed_table import race_row, seconds, timed_row, typical

CENTRE = ("--face", "centre")
PROBES = 300
PAIRS = 50


def enrolment(inputs):
    for count in (1, 100):
        _enrol(inputs, inputs.folder(count), inputs.scratch / f"{count}.h5")
    count = len(inputs.people)
    _enrol(inputs, inputs.folder(count), inputs.scratch / f"{count}.h5", targeted=True)


def enrolment_of_all(inputs):
    _enrol(inputs, inputs.photos, inputs.scratch / "all.h5", targeted=True)


def _enrol(inputs, folder, gallery, targeted=False):
    def run_peer():
        peer = speed_peer.Peer(inputs.scratch)
        return [peer.describe(photo) for photo in photos]

    photos = sorted(folder.glob("*/*"))
    theirs = seconds(run_peer)
    # The optional models come last, since later parts search the gallery that is left.
    for name, models, target in (
        ("as installed", inputs.scratch / "no models", 2),
        ("with the optional models", None, 1.3),
    ):
        gallery.unlink(missing_ok=True)
        ours = seconds(partial(canthus, models=models), "enroll", gallery, folder, *CENTRE)
        work = f"`enroll` {name}, photos: {len(photos):,} ({len(photos) / ours:.3g} a second)"
        race_row(work, ours, speed_peer.NAME, theirs, targeted and target)


def commands(inputs):
    timed_row("`canthus --help`", typical(canthus, ["--help"] * 5), most=0.2)
    gallery, among, probe = inputs.everyone, f"{len(inputs.people):,} people", inputs.probes[0]
    many = itertools.islice(itertools.cycle(inputs.probes), PROBES)
    case, new = inputs.scratch / "speed.case", inputs.scratch.joinpath
    five = next(photos[:5] for photos in inputs.people if photos[4:])
    fitting = "--name", "Timed", "--population", "LFW", "--output", new("timed.npz")
    name = inputs.people[-1][0].parent.name
    for work, words in {
        "`compare`": ("compare", probe, inputs.people[0][0], *CENTRE),
        f"`search`, one probe, {among}": ("search", gallery, probe, *CENTRE),
    }.items():
        for name, models in ("", None), (", as installed", new("no models")):
            run = partial(canthus, *words, models=models)
            timed_row(work + name, typical(lambda _, run=run: run(), range(7)), most=0.6)
    for work, words in {
        "`inspect`": ("inspect", probe),
        f"`search`, {PROBES} probes": ("search", gallery, *many, *CENTRE),
        "`search --together`, five photos": ("search", gallery, *five, *CENTRE, "--together"),
        f"`fit`, two photos of {PAIRS} people": ("fit", inputs.folder(PAIRS, each=2), *fitting),
        "`search --case`, with 10 planes": ("search", gallery, probe, *CENTRE, "--case", case),
        "`case verify`": ("case", "verify", case),
        "`case report`, as PDF": ("case", "report", case, new("report.pdf")),
        f"`evaluate`, two photos of {PAIRS} people": ("evaluate", inputs.folder(PAIRS, each=2)),
        f"`gallery list`, {among}": ("gallery", "list", gallery),
        "`gallery check`": ("gallery", "check", gallery),
        "`gallery duplicates`": ("gallery", "duplicates", gallery),
        "`gallery export`": ("gallery", "export", gallery, new("exported")),
        "`gallery backup`": ("gallery", "backup", gallery, new("backup.h5")),
        "`gallery erase`": ("gallery", "erase", new("backup.h5"), name, "--yes"),
    }.items():
        timed_row(work, seconds(canthus, *words))
