"""Fit again everything that follows from the networks, in order. Run it after any of them changes.

python resources/recipes/refit.py DATA fairface_label_train.csv MODELS CACHE [--start STEP]
"""

import argparse
import subprocess
import sys
from pathlib import Path

from fitting import add_arguments

EVERYTHING = ("data", "fairface", "models", "cache")
# Each recipe and its arguments. One reads what those before it wrote, so each has its own process.
STEPS = {
    "measure_ranges": EVERYTHING,
    "fit_causes": EVERYTHING,
    "fit_cohort": EVERYTHING,
    "make_cosine_matchers": EVERYTHING,
    "train_pls": EVERYTHING,
    "fit_fusion": EVERYTHING,
    "fit_allowances": EVERYTHING,
    "fit_thresholds": EVERYTHING,
    "fit_ratios": EVERYTHING,
    "fit_sets": EVERYTHING,
    "measure_error_rates": EVERYTHING,
    "make_correlation": ("fairface",),
    "measure_psr": ("data",),
    "make_self_test": ("models",),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    parser.add_argument(
        "--start", choices=STEPS, default=next(iter(STEPS)), help="skip those before it"
    )
    arguments, names = vars(parser.parse_args()), list(STEPS)
    for name in names[names.index(arguments["start"]) :]:
        print(f"== {name}", flush=True)
        recipe = Path(__file__).with_name(f"{name}.py")
        if subprocess.call([sys.executable, recipe, *(arguments[key] for key in STEPS[name])]):
            sys.exit(f"{name} failed. Once that is mended, go on with --start {name}.")


if __name__ == "__main__":
    main()
