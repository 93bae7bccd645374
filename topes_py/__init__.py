"""Infer, describe and check the formats of text.

>>> import topes_py
>>> topes_py.parse("5 digits").explain("9801")
'Part 1 has 4 digits; it must have 5.'
"""

# Every connection to a server imports this module, so the public names load on first use. Even
# `typing` is left out.
TYPE_CHECKING = False

__all__ = ["Format", "Outlier", "TopesError", "builtin", "infer", "load", "parse"]

if TYPE_CHECKING:
    from topes_py.client.api import Format, builtin, infer, load, parse
    from topes_py.client.bulk import Outlier
    from topes_py.errors import TopesError
else:

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from topes_py.client import api

        return getattr(api, name)

    def __dir__():
        return __all__
