"""Matchers as objects: those that ship, their files, and the choice among them."""

from dataclasses import replace

import numpy as np
import pytest

from canthus.engine import Engine
from canthus.errors import CanthusError, InputError
from canthus.matchers.families import FAMILIES
from canthus.matchers.matcher_file import Definition, load_matcher, save_matcher
from canthus.matchers.matcher_store import (
    adopt_matcher,
    shipped_matcher,
    shipped_matchers,
    withdraw_matcher,
)
from canthus.matchers.sample import FITTED_CONDITIONS
from canthus.models.catalogue import SFACE

REFIT = "The shipped matchers are stale: run resources/recipes/refit.py."


@pytest.mark.parametrize("matcher", shipped_matchers(), ids=lambda matcher: matcher.name)
def test_a_shipped_matcher_is_whole_and_fitted_for_the_shipped_models(engine, matcher):
    # SFace's kind needs its file. Any change but the file's also changes the kind of "deep".
    assert SFACE.sha256.startswith("fb143eea0783"), REFIT
    own = {name: kind for name, kind in matcher.named_kinds.items() if name != SFACE.name}
    assert own.items() <= engine.kinds_for(matcher.family).items(), REFIT
    assert set(matcher.stranger_scores) == set(FITTED_CONDITIONS) and matcher.error_rates
    assert matcher.allowance is not None
    fits = matcher.calibration.fits if matcher.calibration else ()
    assert {fit.version for fit in fits} <= {matcher.version}, REFIT
    assert bool(fits) == (matcher.family in ("fused", "deep", "pls"))


def test_a_saved_matcher_is_the_same_matcher(tmp_path):
    for matcher in shipped_matchers():
        save_matcher(matcher, tmp_path / "saved.npz")
        again = load_matcher(tmp_path / "saved.npz")
        assert (again.version, Definition.of(again)) == (matcher.version, Definition.of(matcher))


def test_the_version_follows_whatever_moves_a_score():
    fused = shipped_matcher("fused:deep")
    arrays = {**fused.scorer.arrays, "weights clean": np.array([0.5, 0.5])}
    changed = (
        replace(fused, allowance=2 * fused.allowance),
        replace(fused, scorer=replace(fused.scorer, arrays=arrays)),
    )
    assert len({fused.version, *(each.version for each in changed)}) == 3


def test_pls_votes_for_one_face_and_against_another():
    ensemble = shipped_matcher("pls:deep").scorer.ensemble
    a = np.random.default_rng(0).normal(size=ensemble.weights.shape[1])
    a /= np.linalg.norm(a)
    assert ensemble.votes(a, a).same == 300 and ensemble.votes(a, np.roll(a, 1)).same < 150


def test_a_mistyped_matcher_is_told_its_choices(engine):
    with pytest.raises(CanthusError, match=f"'fuzed'. Choose one of {', '.join(FAMILIES)}"):
        engine.matcher("fuzed")


def test_another_networks_templates_get_no_matcher(engine):
    with pytest.raises(CanthusError, match="no templates to use"):
        engine.matcher("pls", engine.named_kinds | {"deep": "deep-000000000000"})


def test_an_adopted_matcher_stands_for_its_family_until_it_is_withdrawn(tmp_path):
    ours = replace(shipped_matcher("fused:deep"), name="fused:ours")
    adopt_matcher(tmp_path, ours)
    assert Engine(tmp_path).matcher().name == "fused:ours"
    withdraw_matcher(tmp_path, "ours")
    assert Engine(tmp_path).matcher().name == "fused:deep"
    with pytest.raises(InputError, match="already"):
        adopt_matcher(tmp_path, ours)


def test_an_adopted_matcher_that_is_stale_or_damaged_is_named_and_not_used(tmp_path):
    fused = shipped_matcher("fused:deep")
    kinds = {**fused.named_kinds, "deep": "deep-000000000000"}
    adopt_matcher(
        tmp_path, replace(fused, name="fused:old", scorer=replace(fused.scorer, named_kinds=kinds))
    )
    (tmp_path / "matchers" / "torn.npz").write_bytes(b"PK")
    engine = Engine(tmp_path)
    assert engine.matcher().name == "fused:deep"
    assert "torn.npz" in engine.problems[0] and "fused:old" in engine.problems[1]


def test_there_is_a_threshold_when_all_the_leaders_are_one_person(engine):
    strangers = engine.matcher().strangers("clean")
    line = strangers.threshold(np.array([9.0]), 5000, 5000, 0.01)
    assert line == strangers.threshold(np.array([9.0]), 5, 5, 0.01) and 0 < line < 9
