"""Finding a subject's name in free text, such as a typed reason or the path of a file."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache

HIDDEN = "[name]"
LONGEST_NAME = 6  # words
SHORTEST_WORD = 3  # letters; initials and particles such as "de" identify no one by themselves
SHORTEST_NUMBER = 6  # digits; a label such as 12 is no name, and case references are full of them

_WORD = re.compile(rf"{re.escape(HIDDEN)}|[^\W\d_]+|\d+")
_ACCENT = re.compile("[\u0300-\u036f]")


def name_key(name: str) -> str:
    """The same for "Ann Éxample", "EXAMPLE, Ann" and "ann_example". Empty for what is no name."""
    return _key(_words(name))


def name_keys_in(text: str) -> set[str]:
    """The `name_key` of each run of words in a text."""
    return {key for _, key in _runs(_words(text))}


def hide_names(text: str, keys: Collection[str] = (), names: Iterable[str] = ()) -> str:
    """Replace the whole names that have those `name_key`s, and any single word of `names`."""
    text, names = unicodedata.normalize("NFC", text), tuple(names)
    words, own = _words(text), set(map(name_key, names))
    hidden = {i for run, key in _runs(words) if key in keys or key in own for i in run}
    for name in names:
        hidden |= {i for i, word in enumerate(words) if _part_of(name).fullmatch(word)}
    places = iter(range(len(words)))
    text = _WORD.sub(lambda found: HIDDEN if next(places) in hidden else found[0], text)
    return re.sub(rf"({re.escape(HIDDEN)})([ _,.'’-]*\1)+", HIDDEN, text) if hidden else text


def dropped_words(before: Iterable[str], after: Iterable[str]) -> str:
    """The words of some names that others no longer have."""
    kept = {word for name in after for word in _words(name)}
    return " ".join(word for name in before for word in _words(name) if word not in kept)


def _words(text: str) -> list[str]:
    """In one letter case, and without accents."""
    found = _WORD.findall(unicodedata.normalize("NFC", text))
    return [_ACCENT.sub("", unicodedata.normalize("NFKD", word.casefold())) for word in found]


def _key(words: list[str]) -> str:
    joined = "".join(words)
    return "" if joined.isdecimal() and len(joined) < SHORTEST_NUMBER else " ".join(sorted(words))


def _runs(words: list[str]) -> Iterator[tuple[range, str]]:
    for start in range(len(words)):
        for stop in range(start + 1, min(start + LONGEST_NAME, len(words)) + 1):
            if key := _key(words[start:stop]):
                yield range(start, stop), key


@lru_cache(4096)
def _part_of(name: str) -> re.Pattern[str]:
    """Matches a word of the name, also as in "annexample", "aexample" or "examples"."""
    words = _words(name)
    any_word = f"(?:{'|'.join(map(re.escape, words))})"
    forms = [f"{any_word}{{2,}}"] if any(map(str.isalpha, words)) and words[1:] else []
    for word in words:
        exact = re.escape(word)
        if word.isdecimal():
            forms += [exact] * (len(word) >= SHORTEST_NUMBER)
        elif word.upper() == word.lower():  # scripts without letter case may use no spaces either
            forms += [f".*{exact}.*"] * (len(word) > 1)
        elif len(word) >= SHORTEST_WORD:
            forms.append(f".?{exact}.?" if len(word) > SHORTEST_WORD + 1 else exact)
    return re.compile(rf"(?!\d{{1,{SHORTEST_NUMBER - 1}}}$)(?:{'|'.join(forms) or '(?!)'})")
