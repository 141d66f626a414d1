"""The app around the engine. docs/extending.md is its map."""
