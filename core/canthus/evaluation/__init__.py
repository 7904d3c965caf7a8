"""Protocols, which say what to compare, and metrics, which say how well it went."""
