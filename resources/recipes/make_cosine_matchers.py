"""Start the matchers that learn nothing of their own. Later recipes add their thresholds."""

from canthus.matchers.families import PAPER_DESCRIBER
from canthus.matchers.scorers import Cosine, SpartansMetric
from fitting import FittingData, ship


def main() -> None:
    data = FittingData(__doc__)
    for describer in ("deep", "sface"):
        ship(data.new_matcher("deep", Cosine, ((describer, describer),)))
    for family, describer in (("spartans", "spartans"), ("spartans-paper", PAPER_DESCRIBER)):
        ship(data.new_matcher(family, SpartansMetric, ((describer, describer),)))


if __name__ == "__main__":
    main()
