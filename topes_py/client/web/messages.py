"""What requests must look like, and how errors are answered."""

from collections.abc import Mapping
from http import HTTPStatus

import psycopg
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ConfigDict
from starlette.exceptions import HTTPException

from topes_py.client.catalog import Conflict
from topes_py.client.web.editor.samples import Expired
from topes_py.errors import TopesError
from topes_py.model.quoting import escape

_STATUSES: Mapping[type[BaseException], int] = {
    Conflict: HTTPStatus.CONFLICT,
    Expired: HTTPStatus.GONE,
    psycopg.errors.InsufficientPrivilege: HTTPStatus.FORBIDDEN,
}
_SHUTDOWN = ("08", "57P")  # The classes of SQLSTATE for a connection that is lost or refused.


class Message(BaseModel):
    # Without a limit on its length, Pydantic would let in a string that is not Unicode.
    model_config = ConfigDict(extra="forbid", frozen=True, str_min_length=0)


class Problem(BaseModel):
    """The body of every error."""

    message: str
    detail: str | None = None
    hint: str | None = None


def refusal(
    status: int, message: str, hint: str | None = None, detail: str | None = None
) -> JSONResponse:
    problem = Problem(message=message, detail=detail, hint=hint)
    headers = {"WWW-Authenticate": "Bearer"} if status == HTTPStatus.UNAUTHORIZED else None
    return JSONResponse(problem.model_dump(), status, headers)


def answer_errors(app: FastAPI) -> None:
    for kind in (TopesError, psycopg.Error, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _answer)


async def _answer(request: Request, error: Exception) -> JSONResponse:
    cause = error.__cause__ if isinstance(error.__cause__, psycopg.Error) else error
    status = _STATUSES.get(type(cause), HTTPStatus.BAD_REQUEST)
    match cause:
        case psycopg.OperationalError() if (cause.sqlstate or "08").startswith(_SHUTDOWN):
            hint = "Try again when it is back; this server reconnects by itself."
            return refusal(HTTPStatus.SERVICE_UNAVAILABLE, "the database is unavailable", hint)
        case psycopg.Error(diag=said):
            message = said.message_primary or str(cause)
            return refusal(status, message, said.message_hint, said.message_detail)
        case TopesError():
            return refusal(status, cause.message, cause.hint, cause.detail)
        case RequestValidationError():
            fault = cause.errors()[0]
            message = escape(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}")
            return refusal(HTTPStatus.UNPROCESSABLE_ENTITY, message, "See /openapi.json.")
        case HTTPException():
            return refusal(cause.status_code, cause.detail)
    raise error
