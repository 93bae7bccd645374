"""Formats as text: English for people, and XML for other programs."""
