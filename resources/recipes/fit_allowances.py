"""Fit each matcher's allowance, so that strangers of every kind reach a high score equally seldom.

It is a regression on the top half percent of their scores. The allowance that two photos of one
person get counts against it, which puts the weight on what only strangers share.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from canthus.arrays import Floats
from canthus.evaluation.conditions import DEGRADATIONS
from canthus.evaluation.handicaps import FITTED, UNLISTED
from canthus.matchers import allowance
from canthus.matchers.traits import Traits
from fitting import (
    CONDITIONS,
    TEACHING_CHILDREN,
    TEACHING_PEOPLE,
    Faces,
    FittingData,
    different,
    ship,
)

TAIL = 0.005
MATES = 2  # the weight of true pairs' allowance. Chosen on View 1: less costs rank-1.
PAIRS, LEAST_PAIRS = 7000, 500  # of each kind
SOFTNESS, RIDGE = 0.1, 0.002


def alike_sets(data: FittingData) -> Iterator[tuple[str, Faces, Faces]]:
    """Probes and references that share a handicap, a group or a studio; and some that do not."""
    people, adults = data.sets.train_people[TEACHING_PEOPLE:], data.other_adults
    clean = data.faces(people)
    yield "clean", clean, clean
    for handicap in (*FITTED, *UNLISTED):
        faces = data.faces(people[::3][:100], handicap)
        yield handicap, faces, faces
        if handicap in (*DEGRADATIONS, "noisy", "drawn", "security_camera"):
            yield f"{handicap} against clean", faces, clean
    shared = {group: adults[adults.labels == group] for group in np.unique(adults.labels)}
    shared["children"] = data.faces(data.sets.children[TEACHING_CHILDREN : TEACHING_CHILDREN + 200])
    shared["turned"] = adults[adults.traits.turn > 0.4]
    shared["real dark glasses"] = adults[adults.traits.belief("covered eyes") > 0.5]
    for view in ("front", "3quarter", "profile"):
        shared[f"studio {view}"] = data.faces(data.sets.london(f"*{view}.jpg", 0))
    yield from ((name, faces, faces) for name, faces in shared.items())


def stacked_terms(probes: Traits, references: Traits) -> Floats:
    return np.stack(list(allowance.terms(probes, references)), -1)


def mates_terms(data: FittingData) -> Floats:
    """Each term's mean on View 1's true pairs, over its mean on the same photos paired wrongly."""
    photos, seconds, mates = data.sets.view_1
    references, excess = data.faces(photos), []
    for condition in CONDITIONS:
        probes = data.faces(seconds, condition)
        own = references.traits.values[np.searchsorted(references.rows, mates[probes.rows])]
        for start in range(0, len(own), 100):
            block = slice(start, start + 100)
            terms = stacked_terms(Traits(probes.traits.values[block]), Traits(own[block]))
            excess.append(terms.diagonal().mean(1) - terms.mean((0, 1)))
    return np.asarray(np.mean(excess, 0))


def fit_weights(scores: list[Floats], terms: list[Floats], mates: Floats) -> Floats:
    """Scores (P,) in deviations, and terms (P, T), for each kind of pair."""
    share = np.concatenate([np.full(len(each), 1 / len(each)) for each in scores]) / len(scores)
    values, design = np.concatenate(scores), np.vstack(terms)
    design = np.column_stack([design, np.ones(len(values))])
    cost = share @ design + MATES * np.append(mates, 0)
    high = values > 1.2  # the others never reach the tail
    values, design, share = values[high], design[high], share[high] / TAIL

    def loss(weights: Floats) -> tuple[float, Floats]:
        over, ridge = (values - design @ weights) / SOFTNESS, RIDGE * np.append(weights[:-1], 0)
        total = SOFTNESS * share @ np.logaddexp(0, over) + (cost + ridge) @ weights
        return float(total), cost + 2 * ridge - design.T @ (share * expit(over))

    start, bounds = np.append(np.zeros(len(mates)), 3), [(0, None)] * len(mates) + [(None, None)]
    return np.asarray(minimize(loss, start, jac=True, bounds=bounds).x[:-1])


def main() -> None:
    data, random, kinds = FittingData(__doc__), np.random.default_rng(0), []
    for _, probes, references in alike_sets(data):
        # Pairs of an unknown kind count too, for the sake of those that would just pass as known.
        usable = np.outer(~probes.traits.unsuitable, ~references.traits.unsuitable)
        pairs = random.permutation(np.flatnonzero(different(probes, references) & usable))[:PAIRS]
        if len(pairs) >= LEAST_PAIRS:
            terms = stacked_terms(probes.traits, references.traits)
            kinds.append((probes, references, pairs, terms.reshape(-1, terms.shape[-1])[pairs]))
    mates = mates_terms(data)
    for matcher in data.matchers():
        scores = [
            matcher.scorer.score(p.samples, r.templates).ravel()[pairs] for p, r, pairs, _ in kinds
        ]
        mean, deviation = scores[0].mean(), scores[0].std()
        standard = [(each - mean) / deviation for each in scores]
        weights = fit_weights(standard, [terms for *_, terms in kinds], mates)
        ship(replace(matcher, allowance=(weights * deviation).round(4).astype(np.float32)))
        print(matcher.name, weights.round(2).tolist())


if __name__ == "__main__":
    main()
