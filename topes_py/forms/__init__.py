"""Suggesting values for forms, and matching the fields of forms and tables. No I/O."""
