"""Puts the extension into a PostgreSQL installation, and runs a private server with it."""
