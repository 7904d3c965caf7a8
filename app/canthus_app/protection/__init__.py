"""Protecting and sharing the open gallery and case."""
