"""Fit the fusion: its normalizations on unlabelled training photos, its weights on LFW View 1."""

from dataclasses import replace

import numpy as np

from canthus.arrays import Floats
from canthus.matchers.fusion import (
    TRUST,
    Fusion,
    Term,
    fit_weights,
    hardest_rivals,
    term_key,
    weights_key,
)
from canthus.matchers.sample import Sample
from canthus.matchers.standard_score import StandardScore
from fitting import CONDITIONS, Faces, FittingData, ship
from photo_sets import DEV_TEST_PAIRS

ADULTS = 1400
OWN: tuple[Term, ...] = (("deep", "deep"), ("spartans", "spartans"))
# The project's descriptor learnt from SFace, so its probes can also meet SFace's references.
WITH_SFACE: tuple[Term, ...] = (("sface", "sface"), ("deep", "sface"), *OWN)


def normalization(clean: Faces, degraded: Faces, term: Term) -> StandardScore:
    probes = degraded[np.isin(degraded.rows, clean.rows)]
    references = clean[np.isin(clean.rows, degraded.rows)]
    vectors = probes.vectors(term[0]), references.vectors(term[1])
    if "spartans" in term:  # which learnt from LFW's training people
        unseen = np.array(["fair_face" in path.parts for path in probes.paths])
        return StandardScore.plain(vectors[0][unseen], vectors[1][unseen])
    return StandardScore.fit(*vectors, TRUST)


def main() -> None:
    data = FittingData(__doc__)
    unlabelled = data.sets.train_people + data.sets.adults[:ADULTS]
    photos, seconds, mates = data.sets.view_1
    references, clean, kinds = data.faces(photos), data.faces(unlabelled), data.engine.named_kinds
    held = {kinds[model]: references.vectors(model) for model in ("deep", "sface", "spartans")}
    arrays: dict[tuple[Term, ...], dict[str, Floats]] = {OWN: {}, WITH_SFACE: {}}
    arrays[WITH_SFACE][weights_key("turned")] = np.eye(4)[0]  # other terms only dilute profiles
    for condition in CONDITIONS:
        degraded = data.faces(unlabelled, condition)
        normalized = {term: normalization(clean, degraded, term) for term in WITH_SFACE}
        probes = data.faces(seconds[-DEV_TEST_PAIRS:], condition)
        columns = np.searchsorted(references.rows, mates[-DEV_TEST_PAIRS:][probes.rows])
        samples = [Sample(entry.templates, condition) for entry in probes.entries]
        strangers = probes.labels[:, None] != references.labels
        for terms, learnt in arrays.items():
            for term in terms:
                learnt |= normalized[term].arrays(term_key(term, condition))
            fusion = Fusion(terms, kinds, learnt)
            scores = np.stack([fusion.term_scores(term, samples, held) for term in terms], -1)
            weights = fit_weights(*hardest_rivals(scores, columns, strangers))
            learnt[weights_key(condition)] = weights
            print(terms[0][0], condition, "weights", weights.round(2))
    for terms, learnt in arrays.items():
        matcher = data.new_matcher("fused", Fusion, terms)
        rounded = {key: values.astype(np.float16) for key, values in learnt.items()}
        ship(replace(matcher, scorer=replace(matcher.scorer, arrays=rounded)))


if __name__ == "__main__":
    main()
