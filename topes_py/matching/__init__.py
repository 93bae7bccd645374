"""Scores values against a format, and says why a score is below 1."""
