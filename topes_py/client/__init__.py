"""The Python API and the `topes` command. Nothing that runs in a server imports this package."""
