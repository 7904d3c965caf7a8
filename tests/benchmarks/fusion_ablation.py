"""Rank-1 on LFW View 1 when `fused` goes without some templates, with its weights refitted.

PYTHONPATH=resources/recipes python tests/benchmarks/fusion_ablation.py DATA TRAIN.csv MODELS CACHE
"""

import numpy as np

from canthus.matchers.fusion import fit_weights
from canthus.matchers.sample import Sample
from fit_fusion import RIVALS
from fitting import CONDITIONS, FittingData
from photo_sets import DEV_TEST_PAIRS

KEPT = {
    "Everything": lambda term: True,
    "SFace alone": lambda term: term == ("sface", "sface"),
    "No Spartans": lambda term: "spartans" not in term,
    "No own descriptor for references": lambda term: term[1] != "deep",
}


def rank_1(scores, mates, strangers):
    """`scores` is (probes, references, terms)."""
    own, fitted = scores[np.arange(len(mates)), mates], np.s_[-DEV_TEST_PAIRS:]
    ease = np.where(strangers[fitted], -scores[fitted] @ own[fitted].mean(0), np.inf)
    rivals = np.take_along_axis(scores[fitted], np.argsort(ease)[:, :RIVALS, None], 1)
    weights = fit_weights(own[fitted], rivals)
    return np.mean(own @ weights > np.where(strangers, scores @ weights, -np.inf).max(1))


def main():
    data = FittingData(__doc__)
    photos, seconds, places = data.sets.view_1
    references, fusion = data.faces(photos), data.engine.matcher().scorer
    for condition in CONDITIONS:
        probes, held = data.faces(seconds, condition), references.templates
        strangers = probes.labels[:, None] != references.labels
        mates = np.searchsorted(references.rows, places[probes.rows])
        samples = [Sample(each.templates, condition) for each in probes.samples]
        scores = {term: fusion.term_scores(term, samples, held) for term in fusion.terms}
        for name, keep in KEPT.items():
            kept = np.stack([scores[term] for term in scores if keep(term)], -1)
            print(f"| {condition} | {name} | {rank_1(kept, mates, strangers):.1%} |")


if __name__ == "__main__":
    main()
