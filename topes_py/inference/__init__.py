"""Learns a format from examples."""
