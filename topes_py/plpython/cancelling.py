"""Notices a cancel, a timeout or a shutdown while Python is at work inside the server.

The server's signal handlers only set flags, which it looks at when it next has control. Running a
query would give it control, but PL/Python starts a subtransaction for each. Before PostgreSQL 17
that is an error in a parallel plan, and one that corrupts the interpreter. So Python runs no query
at all: it reads the flags, and returns early for the server to act on them.
"""

from ctypes import CDLL, c_int

from topes_py.errors import TopesError

_SERVER = CDLL(None)  # The program that this interpreter is embedded in.
# They are declared in PostgreSQL's miscadmin.h. The last came with version 17.
_FLAGS = [
    c_int.in_dll(_SERVER, name)
    for name in ("QueryCancelPending", "ProcDiePending", "TransactionTimeoutPending")
    if hasattr(_SERVER, name)
]


class Cancelled(TopesError):
    sqlstate = "57014"  # query_canceled


def stop_if_asked() -> None:
    if any(flag.value for flag in _FLAGS):
        raise Cancelled("the work was cancelled", hint="Try again with fewer values.")
