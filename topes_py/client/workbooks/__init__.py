"""Spreadsheets: cells as they are shown, and a copy with the outliers marked."""
