from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from canthus.errors import InputError
from canthus.evaluation import protocol as protocols


def labelled(counts):
    people = [f"p{person}" for person, count in enumerate(counts) for _ in range(count)]
    photos = [Path(person, f"{number:06}.jpg") for number, person in enumerate(people)]
    return protocols.labelled_protocol(photos, people)


@given(st.lists(st.integers(1, 4), min_size=2, max_size=30).filter(lambda counts: max(counts) > 1))
def test_a_small_folder_gives_every_pair_once_in_folds_that_share_no_person(counts):
    protocol = labelled(counts)
    assert sorted(map(tuple, protocol.pairs)) == list(combinations(range(sum(counts)), 2))
    assert [photo.parent.name for photo in protocol.photos] == list(protocol.people)
    seen = set()
    for fold in range(protocol.fold_count):
        assert set(protocol.same[protocol.folds == fold]) == {True, False}
        people = set(protocol.person[protocol.pairs[protocol.folds == fold]].ravel())
        assert not people & seen
        seen |= people
    assert len(protocol.references) == len(counts)
    assert len(protocol.probes) == sum(counts) - len(counts)


def test_a_large_folder_is_sampled_evenly_and_repeatably():
    protocol = labelled([3000] + [4] * 2999)
    assert protocol.fold_count == 10
    assert np.sum(~protocol.same) == 2 * protocols.DIFFERENT_PAIRS
    assert np.bincount(protocol.person[protocol.pairs[protocol.same, 0]]).max() == 10
    assert len(np.unique(protocol.pairs, axis=0)) == len(protocol.pairs)
    assert np.array_equal(protocol.pairs, labelled([3000] + [4] * 2999).pairs)


@pytest.mark.parametrize("counts", [[], [5], [1, 1, 1]])
def test_too_few_photos_are_refused(counts):
    with pytest.raises(InputError, match="at least two people"):
        labelled(counts)
