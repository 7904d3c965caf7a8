import numpy as np
import pytest

from canthus.evaluation.conditions import DEGRADATIONS
from canthus.matchers.fusion import fit_weights
from canthus.matchers.matcher_store import shipped_matcher
from canthus.matchers.sample import Sample, stack
from canthus.matchers.standard_score import StandardScore
from canthus.matchers.traits import TraitsDescriber
from canthus.media.photo import read_photo
from canthus.workflows.demo import PEOPLE, SECOND


def test_weights_go_to_the_term_that_separates():
    random = np.random.default_rng(0)
    mates, rivals = random.normal((4, 0, -2), 1, (300, 3)), random.normal(0, 1, (300, 50, 3))
    assert fit_weights(mates, rivals) == pytest.approx([1, 0, 0], abs=0.08)


def test_strangers_get_standard_scores_whatever_the_condition_does_to_probes():
    random = np.random.default_rng(0)
    references = random.normal(0.1, 0.1, (3000, 32))
    probes = references * np.linspace(0.1, 1, 32) + 0.5 + random.normal(0, 0.02, (3000, 32))
    standard = StandardScore.fit(probes[:2000], references[:2000], 0.5)
    strangers = standard(probes[2000:2900], references[2900:])
    assert np.abs(strangers.mean(0)).max() < 0.2
    assert strangers.std(0) == pytest.approx(1, abs=0.12)


def test_probes_in_different_conditions_score_together_as_they_do_alone():
    random, fusion = np.random.default_rng(0), shipped_matcher("fused:sface")
    sizes = dict.fromkeys(fusion.kinds, 128) | {fusion.named_kinds["traits"]: TraitsDescriber.size}
    samples = [
        Sample({k: random.normal(0, 0.09, size) for k, size in sizes.items()}, c)
        for c in ("clean", "eyes", "turned", "eyes")
    ]
    references = stack(samples, fusion.kinds)
    alone = np.vstack([fusion.score([sample], references) for sample in samples])
    assert fusion.name == "fused:sface"
    assert np.allclose(fusion.score(samples, references), alone, atol=1e-4)


@pytest.mark.parametrize("condition", DEGRADATIONS)
def test_hard_probes_find_their_people(engine, condition):
    def sample(pixels):
        return engine.sample(pixels, engine.finder.find(pixels)[0])

    random, probes = np.random.default_rng(0), []
    for path in sorted(SECOND.glob("*/*"))[:10]:
        pixels = read_photo(path).pixels
        probes.append(
            sample(DEGRADATIONS[condition](pixels, engine.finder.find(pixels)[0], random))
        )
    references = [sample(read_photo(path).pixels) for path in sorted(PEOPLE.glob("*/*"))[:10]]
    assert {probe.condition for probe in probes} == {condition}
    fused = engine.matcher("fused")
    assert fused.score(probes, stack(references, fused.kinds)).argmax(1).tolist() == list(range(10))
