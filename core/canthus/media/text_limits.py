"""The most characters in a subject's label or a field's name, and in a field's value."""

LONGEST_LABEL = 500
LONGEST_VALUE = 100_000
