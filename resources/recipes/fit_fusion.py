"""Fit the fusion: its normalizations on unlabelled training photos, its weights on LFW View 1."""

import numpy as np

from canthus.arrays import Floats
from canthus.face.quality import Condition
from canthus.matchers.fusion import FILE, RECIPES, Fusion, Term, fit_weights, term_key
from canthus.matchers.standard_score import StandardScore
from probe_sets import (
    CONDITIONS,
    Cache,
    Photos,
    read_arguments,
    train_people,
    training_faces,
    view_1,
)

TRUST = 0.5  # chosen on View 1
RIVALS = 60
DEV_TEST_PAIRS = 500  # Spartans' metric has seen the others, and would earn too much weight on them


def normalization(
    cache: Cache, sets: list[Photos], term: Term, condition: Condition
) -> StandardScore:
    plain = "spartans" in term
    sets = sets[-1:] if plain else sets
    probes = np.vstack([cache.templates(photos, condition, term[0]) for photos in sets])
    references = np.vstack([cache.templates(photos, "clean", term[1]) for photos in sets])
    found = probes.any(1) & references.any(1)
    if plain:
        return StandardScore.plain(probes[found], references[found])
    return StandardScore.fit(probes[found], references[found], TRUST)


def main() -> None:
    cache, lfw, labels = read_arguments(__doc__)
    unlabelled = [train_people(lfw), training_faces(labels)[0]]
    references, probes, mates = view_1(lfw)
    mates = mates[-DEV_TEST_PAIRS:]
    strangers = probes.labels[-DEV_TEST_PAIRS:, None] != references.labels
    held = cache.stacked(references)
    arrays: dict[str, Floats] = {}
    for condition in CONDITIONS:
        for term in {term for terms in RECIPES.values() for term in terms}:
            arrays |= normalization(cache, unlabelled, term, condition).arrays(
                term_key(term, condition)
            )
        samples = cache.samples(probes, condition)[-DEV_TEST_PAIRS:]
        for name, terms in RECIPES.items():
            fusion = Fusion(name, terms, cache.engine.named_kinds, arrays)
            scores = np.stack([fusion.term_scores(term, samples, held) for term in terms], -1)
            own = scores[np.arange(len(mates)), mates]
            hardest = np.argsort(np.where(strangers, -scores @ own.mean(0), np.inf))[:, :RIVALS]
            rivals = np.take_along_axis(scores, hardest[..., None], 1)
            arrays[f"{name} {condition}"] = weights = fit_weights(own, rivals)
            trials = np.vstack([np.eye(len(terms)), weights])
            first = [
                np.mean(own @ w > np.where(strangers, scores @ w, -np.inf).max(1)) for w in trials
            ]
            print(name, condition, "weights", weights.round(2), "rank-1", np.round(first, 3))
    np.savez_compressed(
        FILE, allow_pickle=False, **{key: arrays[key].astype(np.float16) for key in sorted(arrays)}
    )


if __name__ == "__main__":
    main()
