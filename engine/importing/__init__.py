"""Bringing in a model that was trained elsewhere, to look inside it."""
