"""The matchers that ship, those that a laboratory adopted, and the choice among them."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

from canthus.errors import CanthusError, InputError
from canthus.matchers import traits
from canthus.matchers.families import DEFAULT, family
from canthus.matchers.matcher import Matcher
from canthus.matchers.matcher_file import load_matcher, save_matcher
from canthus.matchers.scorers import Cosine
from canthus.ratios.naming import as_word
from canthus.storage.damage import failing_to
from canthus_resources import FOLDER

SHIPPED = FOLDER / "matchers"
SUBFOLDER = "matchers"  # of the models folder
LENDER = "deep:sface"  # whose measurements stand in for those of a laboratory's own descriptor
# What `fused` falls back on in a gallery that lacks some of its templates.
_FALLBACKS = {DEFAULT: ("deep", "spartans")}


@cache
def shipped_matchers() -> tuple[Matcher, ...]:
    """Those with SFace come first, since they are stronger wherever it is installed."""
    matchers = map(load_matcher, sorted(SHIPPED.glob("*.npz")))
    return tuple(sorted(matchers, key=lambda matcher: "sface" not in matcher.named_kinds))


def shipped_matcher(name: str) -> Matcher:
    return next(matcher for matcher in shipped_matchers() if matcher.name == name)


def file_name(matcher_name: str) -> str:
    """A name from someone else's file cannot lead out of the folder."""
    return f"{'-'.join(map(as_word, matcher_name.split(':')))}.npz"


def unfitted_matcher(describer: str, named_kinds: Mapping[str, str]) -> Matcher:
    """The cosine of a laboratory's own descriptor, with borrowed thresholds."""
    kinds = {name: named_kinds[name] for name in (describer, traits.NAME)}
    scorer = Cosine(((describer, describer),), kinds)
    naming = f"deep:{describer}", "deep", f"Deep, with {describer}"
    return Matcher(*naming, scorer, lender=shipped_matcher(LENDER))


def lacking(matcher: Matcher, named_kinds: Mapping[str, str]) -> list[str]:
    """Its describers whose templates are not among these."""
    return [name for name, kind in matcher.named_kinds.items() if named_kinds.get(name) != kind]


def choose(name: str, matchers: Iterable[Matcher], named_kinds: Mapping[str, str]) -> Matcher:
    """The first of the family that can run on these kinds of template."""
    title = family(name).title
    usable = [each for each in matchers if set(lacking(each, named_kinds)) <= {traits.NAME}]
    for wanted in (name, *_FALLBACKS.get(name, ())):
        if matcher := next((each for each in usable if each.family == wanted), None):
            return matcher if traits.NAME in named_kinds else matcher.without_traits()
    raise CanthusError(f"The {title} matcher has no templates to use. Rebuild the gallery.")


def adopted_matchers(models: Path) -> tuple[dict[Path, Matcher], list[str]]:
    """By their files, the latest first; and why any file is not used."""
    adopted, problems = {}, []
    for file in sorted((models / SUBFOLDER).glob("[!.]*.npz")):
        try:
            adopted[file] = load_matcher(file)
        except CanthusError as error:
            problems.append(f"An adopted matcher is not used. {error}")
    return dict(sorted(adopted.items(), key=lambda item: item[1].adopted, reverse=True)), problems


def require_new_name(models: Path, matcher_name: str) -> None:
    """A report must tell matchers apart by name, so none is used twice, even once withdrawn."""
    stem = file_name(matcher_name).removesuffix(".npz")
    if any((models / SUBFOLDER).glob(f"{stem}.*")) or (SHIPPED / f"{stem}.npz").exists():
        raise InputError(f"A matcher has had the name {matcher_name} already. Choose another.")


def adopt_matcher(models: Path, matcher: Matcher) -> Matcher:
    """From now on it stands for its family, in every engine that has its describers."""
    require_new_name(models, matcher.name)
    now, calibration = datetime.now(UTC).isoformat(timespec="microseconds"), matcher.calibration
    adopted = replace(
        matcher, adopted=now, calibration=calibration and replace(calibration, adopted=now)
    )
    with failing_to("write to", folder := models / SUBFOLDER):
        folder.mkdir(parents=True, exist_ok=True)
        save_matcher(adopted, folder / file_name(matcher.name))
    return adopted


def withdraw_matcher(models: Path, name: str) -> None:
    """Its file stays, under another suffix, since earlier reports rest on it."""
    for file, matcher in adopted_matchers(models)[0].items():
        if as_word(name) in (as_word(matcher.name), matcher.name.partition(":")[2]):
            with failing_to("rename", file):
                file.replace(file.with_suffix(".withdrawn"))
            return
    raise InputError(f"No adopted matcher is named {name}.")
