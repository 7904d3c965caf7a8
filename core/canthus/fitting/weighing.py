"""Adding a laboratory's describers to a fusion: their normalizations, and every term's weight."""

from collections.abc import Mapping, Sequence

import numpy as np

from canthus.arrays import Floats
from canthus.face.quality import Condition
from canthus.fitting.labelled_faces import LabelledFaces
from canthus.matchers.deep import OWN
from canthus.matchers.fusion import TRUST, Fusion, Term, hardest_rivals, term_key, weights_key
from canthus.matchers.fusion import fit_weights as best_weights
from canthus.matchers.sample import FITTED_CONDITIONS, Sample, stack
from canthus.matchers.standard_score import StandardScore
from canthus.progress import Progress, Workflow

MOST_PROBES = 1000
LONGEST_WHITENED = 1024  # a longer descriptor's normalization would take too much room
SAME_SPACE = 0.3  # the mean cosine between two networks' descriptors of one photo
HALF_TRUSTED = 100  # with so many probes, the weights of the shipped terms move half of the way
LEAST_PHOTOS = 4  # that still show a face after a handicap, to normalize for it
LEAST_FOR_PROFILES = 0.25  # of the weight, for public networks to take turned probes alone


def extended(
    base: Fusion, added: Mapping[str, str], trained: bool, faces: LabelledFaces
) -> Workflow[Fusion]:
    """`added` gives each new describer's kind. With `trained`, the last of them is a Spartans."""
    kinds = {**base.named_kinds, **added}
    networks = list(added)[: len(added) - trained]
    new: list[Term] = [(name, name) for name in added]
    new += [(OWN.name, n) for n in networks if _same_space(faces, kinds[OWN.name], kinds[n])]
    terms, arrays = (*base.terms, *new), dict(base.arrays)
    for done, condition in enumerate(FITTED_CONDITIONS):
        yield Progress("Weighing the descriptors", done, len(FITTED_CONDITIONS))
        before, after = faces.before_and_after(condition)
        if len(after) < LEAST_PHOTOS:
            before, after = faces.before_and_after("clean")
        for term in new:
            probes, references = _rows(after, kinds[term[0]]), _rows(before, kinds[term[1]])
            standard = _standard(probes, references, whiten=term[1] in networks)
            arrays |= _rounded(standard.arrays(term_key(term, condition)))
        weights = _weights(Fusion(terms, kinds, arrays), len(base.terms), faces, condition)
        arrays |= _rounded({weights_key(condition): weights})
    arrays.pop(weights_key("turned"), None)
    # The shipped describers only dilute a strong public network on profiles.
    public = np.array([a == b and a in ("sface", *networks) for a, b in terms])
    if (own := arrays[weights_key("clean")] * public).sum() >= LEAST_FOR_PROFILES:
        arrays |= _rounded({weights_key("turned"): own / own.sum()})
    return Fusion(terms, kinds, arrays)


def shares(fusion: Fusion, condition: Condition) -> dict[str, float]:
    """The weight that rests on each describer's templates of the references."""
    totals = dict.fromkeys((name for _, name in fusion.terms), 0.0)
    for (_, name), weight in zip(fusion.terms, fusion.arrays[weights_key(condition)].tolist()):
        totals[name] += weight
    return totals


def _rows(samples: Sequence[Sample], kind: str) -> Floats:
    return stack(samples, [kind])[kind]


def _same_space(faces: LabelledFaces, own: str, other: str) -> bool:
    """A network of the lineage that taught the project's own can meet that one's probes."""
    a, b = faces.templates[own], faces.templates[other]
    return a.shape == b.shape and float(np.mean((a * b).sum(1))) > SAME_SPACE


def _standard(probes: Floats, references: Floats, whiten: bool) -> StandardScore:
    count, size = probes.shape
    if not whiten or size > LONGEST_WHITENED:
        return StandardScore.centred(probes, references)
    doubt = size / (size + count)  # few photos cannot show how so many dimensions vary together
    return StandardScore.fit(probes, references, TRUST * (1 - doubt) ** 4, doubt)


def _weights(fusion: Fusion, shipped: int, faces: LabelledFaces, condition: Condition) -> Floats:
    """Between the best weights for every term, and the best that keep the shipped proportions."""
    probes = faces.probes(condition, MOST_PROBES)
    samples = [Sample(each.templates, condition) for each in probes.samples]
    known = fusion.arrays[weights_key(condition)]
    tied = np.eye(len(fusion.terms))[:, shipped - 1 :]
    tied[:shipped, 0] = known
    if not samples:
        return tied[:, 0]
    scores = np.stack([fusion.term_scores(t, samples, faces.templates) for t in fusion.terms], -1)
    mates, rivals = hardest_rivals(scores, probes.people)
    trust = len(samples) / (len(samples) + HALF_TRUSTED)
    free, held = best_weights(mates, rivals), tied @ best_weights(mates @ tied, rivals @ tied)
    return np.asarray(trust * free + (1 - trust) * held)


def _rounded(arrays: Mapping[str, Floats]) -> dict[str, Floats]:
    """To the half precision of the file, so that the matcher that is measured is the one saved."""
    return {key: values.astype(np.float16).astype(np.float32) for key, values in arrays.items()}
