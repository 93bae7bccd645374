"""Compiles a format to SQL that settles most values without the matcher."""
