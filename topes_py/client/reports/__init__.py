"""The profile of a source, for a terminal or as a page."""
