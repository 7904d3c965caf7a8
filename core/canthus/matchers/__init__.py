"""Turning faces into templates, and templates into scores."""
