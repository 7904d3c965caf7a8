"""The case file: what was searched, examined and concluded, with its log."""
