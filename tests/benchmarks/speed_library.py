"""The library's times, warm."""

from functools import partial
from itertools import starmap

import numpy as np

import canthus
import speed_peer
from canthus.correlation.pairs import planes_against
from canthus.engine import Engine
from canthus.face.masm import refit
from canthus.face.quality import assess
from canthus.gallery import search as index
from canthus.gallery.gallery import Gallery
from canthus.matchers.pairs import score_pairs
from canthus.media.photo import decode_photo, read_photo
from canthus.progress import finish
from canthus.storage.table import blocks
from canthus.synthesis.model import build_model
from canthus.synthesis.render import render
from canthus.workflows.compare import compare
from canthus.workflows.correlate import inspect_correlation
from canthus.workflows.locate import Located, locate
from canthus.workflows.ranking import SHORTLIST
from canthus.workflows.search import SearchSettings, search
from gallery_scale import SCANNED
from speed_table import race_row, row, timed_row, typical, verdict
from synthetic_gallery import unit_vectors

PROBES = 100
TOP = 50
SCENES = {"80 px": (80, 80), "2 megapixels": (1640, 1220), "12 megapixels": (4000, 3000)}
LARGEST_SCENE = (8660, 5774)  # the peer would need several gigabytes for it


def _ranked(engine, gallery, path, top=20):
    found = locate(engine, path, "centre")
    assert isinstance(found, Located), found
    return finish(search(engine, gallery, *found.pair, SearchSettings(top=top, override="timing")))


def probes(inputs):
    engine, peer, paths = Engine(), speed_peer.Peer(inputs.scratch), inputs.probes[:PROBES]

    def race(work, gallery, paths, wanted=None, used=engine):
        held = index.templates(
            gallery, engine.named_kinds["sface"], np.flatnonzero(index.eligible(gallery))
        )
        ours = typical(partial(_ranked, used, gallery), paths)
        theirs = typical(lambda path: np.argsort(held @ peer.describe(path))[-20:], paths)
        race_row(work, ours, speed_peer.NAME, theirs, wanted)

    with Gallery.open(inputs.gallery(10), read_only=True) as gallery:
        race("One probe from file to list, 10 people", gallery, paths)
    with Gallery.open(inputs.everyone, read_only=True) as gallery:
        race(f"The same, {len(inputs.people):,} people", gallery, paths, wanted=1)
        race("The same, as installed", gallery, paths, 1, Engine(inputs.scratch / "no models"))
        with Gallery.open(inputs.everyone) as logged:
            ours = typical(partial(canthus.search, logged, face="centre", engine=engine), paths)
            timed_row("The same by `canthus.search`, with its entry in the log", ours)
        five = next(photos[:5] for photos in inputs.people if photos[4:])
        together = partial(canthus.search, gallery, face="centre", engine=engine)
        timed_row("`canthus.search`, five photos as one probe", typical(together, [five] * 3))
        for name, size in SCENES.items():
            race(f"The same, a probe of {name}", gallery, [inputs.scene(*size)] * 3)
        ours = typical(partial(_ranked, engine, gallery), [inputs.scene(*LARGEST_SCENE)] * 3)
        timed_row("The same, a probe of 50 megapixels", ours)


def steps(inputs):
    engine, paths = Engine(), inputs.probes[:20]
    faces = [locate(engine, path, "centre").pair for path in paths]
    timed_row("Reading a photo", typical(read_photo, paths))
    for work, step in {
        "Finding its faces": lambda pixels, _: engine.finder.find(pixels),
        "Refitting to a pinned point": lambda p, face: refit(p, face, {4: face.points[4] + 3}),
        "Assessing quality": assess,
        **{f"The `{name}` template": d.describe for name, d in engine.describers.items()},
        "Building and rendering a 3D face": lambda *face: render(build_model(*face), 30),
        "Comparing two faces": lambda *face: finish(compare(engine, face, faces[-1])),
        "The inspector's planes": lambda *face: finish(inspect_correlation(*face, *faces[-1])),
    }.items():
        timed_row(work, typical(lambda face, step=step: step(*face), faces[:10]))
    samples = [engine.sample(*face) for face in faces] * (6000 // len(faces))
    fused = engine.matcher("fused")
    pairs = typical(lambda others: score_pairs(fused, samples, others), [samples[::-1]])
    timed_row(f"Scoring {len(samples):,} pairs", pairs)

    with Gallery.open(inputs.everyone, read_only=True) as gallery:
        listed = _ranked(engine, gallery, paths[0], TOP).candidates

        def planes(probe):
            photos = (gallery.photo(candidate.photo_id) for candidate in listed)
            references = ((decode_photo(gallery.original(p.id), "").pixels, p.face) for p in photos)
            return list(starmap(planes_against(*probe), references))

        work = f"Planes and PSR for {len(listed)} candidates, from the gallery's file"
        timed_row(work, typical(planes, faces[:3]), most=0.5)


def scan(inputs):
    import faiss

    kind = SCANNED[0]
    with Gallery.open(inputs.largest, read_only=True) as gallery, gallery.reading():
        live, flat = np.flatnonzero(index.eligible(gallery)), faiss.IndexFlatIP(128)
        for block in blocks(len(live)):
            flat.add(index.templates(gallery, kind, live[block]))

        def ours(query):
            """As a search does it: scan the codes, then score a shortlist exactly."""
            rows = index.highest(index.scan(gallery, kind, query[None])[0], TOP + SHORTLIST)
            return rows[np.argsort(-index.templates(gallery, kind, rows) @ query)[:TOP]]

        def theirs(query):
            return live[flat.search(query[None], TOP)[1][0]]

        queries = unit_vectors(np.random.default_rng(1), 40, 128)
        work = f"The top {TOP} of {len(live):,} templates"
        race_row(work, typical(ours, queries), "FAISS flat", typical(theirs, queries), wanted=2)
        same = sum(set(ours(query)) == set(theirs(query)) for query in queries)
        agreed = verdict("all", same == len(queries))
        row(f"Queries with the same {TOP} as FAISS", f"{same} of {len(queries)}", target=agreed)
