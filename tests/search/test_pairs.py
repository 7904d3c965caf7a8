import numpy as np
import pytest

from canthus.face.quality import CONDITIONS
from canthus.matchers import sample
from canthus.matchers.pairs import score_pairs
from canthus.matchers.sample import Sample, stack
from synthetic_gallery import unit_vectors


@pytest.mark.parametrize("matcher", ["fused", "deep", "pls", "spartans"])
def test_pairs_scored_in_blocks_have_the_poorer_face_as_their_probe(engine, matcher, monkeypatch):
    monkeypatch.setattr(sample, "PAIRS_AT_ONCE", 4)
    random = np.random.default_rng(0)

    def made_up(condition):
        templates = {d.kind: unit_vectors(random, d.size) for d in engine.describers.values()}
        return Sample(templates, CONDITIONS[condition])

    ranks = np.indices((len(CONDITIONS),) * 2).reshape(2, -1)
    a, b = ([made_up(condition) for condition in side] for side in ranks)
    scorer = engine.matcher(matcher)
    forth, back = (scorer.score(p, stack(r, scorer.kinds)).diagonal() for p, r in ((a, b), (b, a)))
    share = (np.sign(ranks[0] - ranks[1]) + 1) / 2
    scores = score_pairs(scorer, a, b)
    assert np.allclose(scores, share * forth + (1 - share) * back, atol=1e-4)
    assert np.array_equal(scores, score_pairs(scorer, b, a))
