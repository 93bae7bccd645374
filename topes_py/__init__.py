"""Infer, describe and check the formats of text."""
