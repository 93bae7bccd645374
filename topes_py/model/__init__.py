"""What a format is. Everything else stands on this package, which does no I/O."""
