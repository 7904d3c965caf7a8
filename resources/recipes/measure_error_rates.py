"""Measure the error rates that reports quote, on LFW's first and second photos."""

from dataclasses import replace

from canthus.matchers.error_rates import ErrorRates
from fit_ratios import HANDICAPS, in_condition
from fitting import CONDITIONS, FittingData, ship
from simulated_searches import Searches

PEOPLE = 1000


def main() -> None:
    data = FittingData(__doc__)
    firsts, seconds = data.sets.reporting
    references = data.faces(firsts)
    rates: dict[str, dict[str, ErrorRates]] = {}
    for name, handicap in HANDICAPS.items():
        if handicap not in CONDITIONS or name == "turned":  # LFW has too few turned faces
            continue
        probes = data.faces(seconds, handicap)
        probes = probes[in_condition(probes, name)]
        for matcher in data.matchers():
            searches = Searches.of(matcher, probes, references)
            errors = searches.false_alarms(PEOPLE), 1 - searches.found(PEOPLE)
            measured = ErrorRates("the LFW photos", PEOPLE, *(round(each, 4) for each in errors))
            rates.setdefault(matcher.name, {})[name] = measured
    for matcher in data.matchers():
        ship(replace(matcher, error_rates=rates[matcher.name]))


if __name__ == "__main__":
    main()
