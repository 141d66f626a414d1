"""Lessons: plain text files that lead a learner through the real pages."""
