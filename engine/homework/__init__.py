"""Homework: starter files, the answers to mark them by, and the marking."""
