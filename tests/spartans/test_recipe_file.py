from dataclasses import replace

import pytest

from canthus.errors import InputError
from canthus.matchers.spartans.recipe import EVERY_STAGE, Recipe
from canthus.matchers.spartans.recipe_file import read_recipe
from canthus.matchers.spartans.walsh import Pattern


def read(tmp_path, text):
    (tmp_path / "ours.toml").write_bytes(text.encode())
    return read_recipe(str(tmp_path / "ours.toml"))


def test_a_file_changes_only_what_it_names(tmp_path):
    assert read(tmp_path, "\ufeff# As Notepad saves it\r\nsize = 64\r\n") == Recipe(size=64)
    text = """
    start = "paper"
    selected = "none"
    sigma = 2
    [features]
    extras = []
    patterns = [{size = 5, pivot = 2}, {dilation = 3}]
    """
    features = replace(
        EVERY_STAGE.features, extras=(), patterns=(Pattern(5, 2), Pattern(dilation=3))
    )
    assert read(tmp_path, text) == replace(EVERY_STAGE, features=features, selected=None, sigma=2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("size = ", "not valid TOML"),
        ("sise = 3", "“sise” is not a key. The keys are start, features, selected"),
        ("[features]\nsize = 64", "“features.size” is not a key"),
        ('start = "best"', 'must be "default", "paper" or "literal", not \'best\''),
        ('size = "none"', "“size” must be a whole number from 8 to 2000, not"),
        ("size = 64.5", "whole number"),
        ("subspace = true", 'whole number from 8 to 2000, or "none"'),
        ("sigma = nan", "a number from 0.3 to 10"),
        ("reduced_support = 1", "must be true or false"),
        ("features = 3", "must be a table"),
        ('features.extras = "colour"', "must be a list"),
        ("features.patterns = []", "a list of 1 to 12"),
        ("features.patterns = [{size = 4}]", "“features.patterns.size” must be 3, 5 or 7"),
        ("features.patterns = [{pivot = 9}]", "from 0 to 8, not 9"),
        ('start = "paper"\nfeatures.patterns = [{size = 7, pivot = 24}]', "from 0 to 8, not 24"),
    ],
)
def test_a_mistake_is_named_with_what_was_expected(tmp_path, text, message):
    with pytest.raises(InputError, match=rf"^ours\.toml.*{message}"):
        read(tmp_path, text)
