"""Spreading the engine's work over this computer's cores, or over a cluster."""
