"""Shipped data, and readers for users' files."""
