"""Who is found and how many strangers are named, at the default rate of 1%.

    PYTHONPATH=resources/recipes python tests/benchmarks/open_set.py DATA TRAIN.csv MODELS CACHE

FairFace's fairface_label_val.csv must lie beside TRAIN.csv. Each cell is `fused` as installed /
with SFace. Set TABLES to some of lfw, ranks, shared, groups, real and causes to print only those.
"""

import os
from dataclasses import replace

import numpy as np

from canthus.evaluation.handicaps import FITTED, HANDICAPS, LEFT_OUT
from canthus.face.causes import CAUSES
from canthus.matchers.allowance import unmeasured
from canthus.matchers.calibration_store import shipped
from canthus.ratios.conditions import face_conditions, pair_conditions
from canthus.ratios.ratio import find_fit
from fitting import CONDITIONS, Faces, FittingData, different
from photo_sets import YOUNG, Photos, fairface
from simulated_searches import Searches


def row(name, *columns):
    cells = (" / ".join(f"{100 * x:.1f}" for x in np.atleast_1d(c)) for c in columns)
    print("|", " | ".join([name, *cells]), "|", flush=True)


def joined(one, other):
    parts = (np.concatenate(x) for x in ((one.rows, other.rows), (one.labels, other.labels)))
    both = Faces(one.engine, one.entries + other.entries, *parts, one.paths + other.paths, 0)
    vars(both)["samples"] = one.samples + other.samples
    return both


def lfw(data, matchers):
    print("| Probe | Rank-1 | Found: 300 | 5,000 | Strangers: 16 | 100 | 1,000 | 5,000 |")
    firsts, seconds = data.sets.reporting
    references = data.faces(firsts)
    for condition in CONDITIONS:
        probes = data.faces(seconds, condition)
        trials = [Searches.of(matcher, probes, references) for matcher in matchers]
        found = ([each.found(size) for each in trials] for size in (300, 5000))
        alarms = ([each.false_alarms(size) for each in trials] for size in (16, 100, 1000, 5000))
        row(condition, [each.rank_1() for each in trials], *found, *alarms)


def ranks(data, matchers):
    firsts, seconds = data.sets.reporting
    references, probes = data.faces(firsts), [data.faces(seconds, c) for c in CONDITIONS]
    named = {"no allowance": replace(matchers[0], allowance=None)} | {
        m.name: m for m in data.matchers()
    }
    for name, matcher in named.items():
        row(name, *(Searches.of(matcher, each, references).rank_1() for each in probes))


def shared_sets(data):
    seconds, val = data.sets.reporting[1], data.sets.table.with_name("fairface_label_val.csv")
    for name in HANDICAPS:
        use = "fitted" if name in FITTED else "left out" if name in LEFT_OUT else "unlisted"
        yield f"{name} ({use})", data.faces(seconds[::16][:100], name)
    yield "real: children", data.faces(fairface(val, YOUNG)[:300])
    adults = data.faces(fairface(val)[:3000])
    yield "real: dark glasses", adults[adults.traits.belief("covered eyes") > 0.5]
    yield "real: London profiles", data.faces(data.sets.london("neutral*profile.jpg", 1))
    for name, pattern in {
        "frontal mugshots": "mugshots/*/front.jpg",
        "profile mugshots": "mugshots/*/profile_?.jpg",
        "mugshots from above": "mugshots/*/front_above.jpg",
        "CCTV": "cctv/*/*.jpg",
    }.items():
        yield f"real: FRMDB {name}", data.faces(frmdb(data, pattern))


def frmdb(data, pattern):
    return Photos.of_people(sorted((data.sets.data / "frmdb").glob(pattern)))


def shared_alarms(searches, alike, size, others):
    """With `size` other people of the probe's own kind, who are the first `alike` references."""
    random, raised = np.random.default_rng(size), []
    labels = searches.references.labels
    for probe in np.resize(np.arange(len(searches.probes)), 1000):
        rows = random.permutation(np.flatnonzero(~searches.own[probe]))
        kin = rows[rows < alike]
        if "fair_face" not in searches.probes.paths[0].parts:  # one photo of each
            kin = kin[np.sort(np.unique(labels[kin], return_index=True)[1])]
        enrolled = np.concatenate([kin[:size], rows[rows >= alike][:others]])
        raised.append(len(searches.raised(probe, enrolled)) > 0)
    return np.mean(raised)


def high_ratios(searches, alike):
    """The share of the strangers' pairs with a likelihood ratio of 10 or more."""
    faces, scores = searches.probes, searches.scores[:, :alike]
    names = np.array(["" if q.unsuitable else face_conditions(q) for q in faces.qualities])
    high, version = np.zeros(scores.shape, bool), searches.matcher.version
    for a in set(names) - {""}:
        for b in set(names) - {""}:
            if fit := find_fit(version, pair_conditions(a, b), [shipped()]):
                high |= np.outer(names == a, names == b) & (fit[1].curve(scores) >= 1)
    high &= unmeasured(faces.traits, faces.traits) == 0
    return high[~searches.own[:, :alike]].mean()


def shared(data, matchers):
    print("| Both faces | 3 alone | 12 alone | 3 in 500 | 12 in 500 | Ratio of 10 | No verdict |")
    ordinary = data.faces(data.sets.reporting[0][::11])
    for name, faces in shared_sets(data):
        references, trials = joined(faces, ordinary), []
        own = np.hstack([~different(faces, faces), faces.labels[:, None] == ordinary.labels])
        trials = [Searches.of(matcher, faces, references, own) for matcher in matchers]
        alarms = (
            [shared_alarms(each, len(faces), size, others) for each in trials]
            for others in (0, 500)
            for size in (3, 12)
        )
        outside = np.mean(unmeasured(faces.traits, faces.traits) > 0)
        row(name, *alarms, [high_ratios(each, len(faces)) for each in trials], outside)


def groups(data, matchers):
    adults = data.faces(fairface(data.sets.table.with_name("fairface_label_val.csv"))[:3000])
    names, columns = np.unique(adults.labels), []
    for matcher in matchers:
        sets = (adults[adults.labels == name] for name in names)
        pairs = [matcher.score(x.samples, x.templates)[np.triu_indices(len(x), 1)] for x in sets]
        lines = np.quantile(np.concatenate(pairs), np.linspace(0.998, 0.9997, 100))
        rates = np.array([[np.mean(each > line) for each in pairs] for line in lines])
        rates = rates[np.abs(rates.mean(1) - 0.001).argmin()]
        columns.append(rates / rates.mean())
    print("| Group | Pairs | False matches over the mean, at one pair in 1,000 |")
    for name, each, ratios in zip(names, pairs, np.transpose(columns)):
        print(f"| {name} | {len(each):,} |", " / ".join(f"{x:.1f}" for x in ratios), "|")


def real(data, matchers):
    print("| Probe | Face found | Rank-1 | Found | Strangers |")
    mugshots = data.faces(frmdb(data, "mugshots/*/front.jpg"))
    london = data.faces(data.sets.london("neutral_front.jpg", 1))
    references = joined(joined(mugshots, london), data.faces(data.sets.reporting[0]))
    for name, photos in {
        "FRMDB CCTV": frmdb(data, "cctv/*/*.jpg"),
        "FRMDB profiles": frmdb(data, "mugshots/*/profile_?.jpg"),
        "FRMDB profiles from above": frmdb(data, "mugshots/*/profile_?_above.jpg"),
        "FRMDB three-quarter views": frmdb(data, "mugshots/*/3quarter_?.jpg"),
        "London profiles": data.sets.london("*profile.jpg", 1),
    }.items():
        probes, size = data.faces(photos), len(references)
        # The two sets number their people alike.
        same_set = [("frmdb" in x.parts) == name.startswith("FRMDB") for x in references.paths]
        own = (probes.labels[:, None] == references.labels) & same_set
        trials = [Searches.of(matcher, probes, references, own) for matcher in matchers]
        figures = [(x.rank_1(), x.found(size), x.false_alarms(size)) for x in trials]
        row(f"{name} ({probes.tried})", len(probes) / probes.tried, *np.transpose(figures))


def causes(data, _):
    print("| Photos | Unsuitable |", " | ".join(CAUSES), "|")
    for name, faces in (("LFW", data.faces(data.sets.reporting[1])), *shared_sets(data)):
        named = [[cause in each.causes for cause in CAUSES] for each in faces.qualities]
        row(name, faces.traits.unsuitable.mean(), *np.mean(named, 0))


def main():
    data = FittingData(__doc__)
    matchers = [each for each in data.matchers() if each.name.startswith("fused")]
    for table in (lfw, ranks, shared, groups, real, causes):
        if table.__name__ in os.environ.get("TABLES", table.__name__):
            table(data, matchers)
            print()


if __name__ == "__main__":
    main()
