"""False alarms and finds at the default rate of 1%, by gallery size, condition and group.

PYTHONPATH=resources/recipes python tests/benchmarks/open_set.py LFW VAL.csv MODELS CACHE

It also writes the rates at 1,000 enrolled into the resources, where reports quote them from.
"""

import json

import numpy as np

from canthus.matchers.threshold import RATES_FILE, RUNNERS_UP, calibration
from probe_sets import CONDITIONS, Photos, fairface, read_arguments, same_person

RATE, DRAWS = 0.01, 10
random = np.random.default_rng(1)


def first_and_second(folder, name, photos_of):
    people = {person.name: photos_of(person) for person in sorted(folder.iterdir())}
    sets = ([(p[n], who) for who, p in people.items() if len(p) > n] for n in (0, 1))
    return [
        Photos(f"{name}-{n}", [p for p, _ in rows], np.array([who for _, who in rows]))
        for n, rows in enumerate(sets)
    ]


def searches(measured, others, size, mates=None):
    """For each probe, the share of random galleries in which it raises a candidate.

    With `mates`, its own person is enrolled too, and must be the first candidate.
    """
    raised = np.zeros(len(others))
    for _ in range(DRAWS):
        drawn = others[:, random.choice(others.shape[1], size - (mates is not None), replace=False)]
        drawn = drawn if mates is None else np.column_stack([drawn, mates])
        best = -np.sort(np.partition(-drawn, RUNNERS_UP.stop)[:, : RUNNERS_UP.stop])
        above = best[:, 0] > [measured.threshold(row, size, size, RATE) for row in best]
        raised += above if mates is None else above & (mates == best[:, 0])
    return raised / DRAWS


def row(*cells):
    print(
        "| " + " | ".join(f"{c:.1%}" if isinstance(c, float) else str(c) for c in cells) + " |",
        flush=True,
    )


def on_people(cache, matcher, condition, references, probes):
    scores, own = (
        cache.scores(matcher, probes, condition, references),
        probes.labels[:, None] == references.labels,
    )
    return calibration(matcher.name, condition), np.where(own, -np.inf, scores), scores[own]


def main():
    cache, lfw, labels = read_arguments(__doc__)
    wild = first_and_second(lfw / "people", "lfw", lambda person: sorted(person.iterdir()))
    studio = first_and_second(
        lfw.parent / "london/people",
        "london",
        lambda person: [person / "neutral_front.jpg", person / "smiling_front.jpg"],
    )
    rates = {}
    row(
        "Matcher",
        "Probe",
        "Strangers: 100",
        "1,000",
        "5,000",
        "London, 65",
        "Found: 300",
        "5,000",
        "Rank-1",
    )
    for matcher in cache.matchers():
        for condition in CONDITIONS:
            measured, others, mates = on_people(cache, matcher, condition, *wild)
            alarms = [searches(measured, others, size).mean() for size in (100, 1000, 5000)]
            found = [searches(measured, others, size, mates).mean() for size in (300, 1000, 5000)]
            first = float(np.mean(mates > others.max(1)))
            in_studio = searches(*on_people(cache, matcher, condition, *studio)[:2], 66).mean()
            row(matcher.name, condition, *alarms, in_studio, found[0], found[2], first)
            rates.setdefault(matcher.name, {})[condition] = {
                "people": 1000,
                "false_alarms": round(alarms[1], 4),
                "missed": round(1 - found[1], 4),
            }
    RATES_FILE.write_text(json.dumps(rates, indent=1) + "\n")
    by_group(cache, labels)


def by_group(cache, labels):
    """FairFace shows some people several times, unmarked. Faces that recur are model-labelled."""
    strangers, enrolled = fairface(labels, 0, 1400), fairface(labels, 1400, 3600)
    sets = (strangers, enrolled)
    once = [sum(same_person(cache, one, other).sum(1) for other in sets) <= 1 for one in sets]
    everyone = [np.ones(len(one.paths), bool) for one in sets]
    print(f"\nFairFace: {sum((~kept).sum() for kept in once)} of 3,600 faces recur.")
    for matcher in (each for each in cache.matchers() if each.name.startswith("fused")):
        scores = {c: cache.scores(matcher, strangers, c, enrolled) for c in CONDITIONS}
        for title, (probes, references) in (("without", once), ("with", everyone)):
            print(f"\n{matcher.name}, {title} them: a mixed 1,000 / 100 of their own group")
            ours, theirs, columns = strangers.labels[probes], enrolled.labels[references], {}
            for condition in CONDITIONS:
                measured = calibration(matcher.name, condition)
                others = scores[condition][probes][:, references]
                mixed = searches(measured, others, 1000)
                for group in np.unique(ours):
                    own = others[ours == group][:, theirs == group]
                    alike = searches(measured, own, min(100, own.shape[1]))
                    cell = f"{100 * mixed[ours == group].mean():.1f} / {100 * alike.mean():.1f}"
                    columns.setdefault(f"{group} ({len(own)})", []).append(cell)
            for group, cells in columns.items():
                row(group, *cells)


if __name__ == "__main__":
    main()
