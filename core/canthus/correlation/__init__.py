"""Correlation filters designed from synthesized poses, their planes and the PSR."""
