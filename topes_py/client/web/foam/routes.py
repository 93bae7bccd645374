"""What a user's browser calls. The token says who the user is, and the request cannot."""

from dataclasses import dataclass
from http import HTTPStatus
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, HTTPException, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from psycopg.types.json import Jsonb
from pydantic import Field

from topes_py.client.web.foam.tokens import Tokens
from topes_py.client.web.messages import Message
from topes_py.client.web.pool import Database

DISTINGUISHING = 0.75  # The paper's threshold for filling a value in.

_BEARER = HTTPBearer(scheme_name="User", description="One user's token.", auto_error=False)
_LEARN = "SELECT topes_learn(%s, %s, %s, space => %s)"
_SUGGEST = "SELECT * FROM topes_suggest(%s, %s, %s, %s, prefix => %s, top => %s, space => %s)"


class AboutForm(Message):
    # The server's role may read other forms, such as watched tables, that its users may not.
    form: str = Field(pattern="^https?://[^/]+/", examples=["https://example.com/travel#trip"])
    space: Literal["private", "public", "hashed"] = "private"


class Submission(AboutForm):
    fields: dict[str, str]


class Question(AboutForm):
    field: str
    filled: dict[str, str] = Field(default_factory=dict)
    prefix: str = ""
    top: int = Field(default=10, ge=1, le=100)


@dataclass(frozen=True)
class Suggestion:
    value: str
    probability: float
    source: str
    distinguishing: bool


def routes(database: Database) -> APIRouter:
    router = APIRouter(tags=["FOAM"])
    tokens = Tokens(database)

    async def identify(
        given: Annotated[HTTPAuthorizationCredentials | None, Depends(_BEARER)],
    ) -> str:
        if not (given and (user := await tokens.holder(given.credentials))):
            raise HTTPException(HTTPStatus.UNAUTHORIZED, "the token is missing, wrong or revoked")
        return user

    caller = Depends(identify)

    @router.post("/submissions")
    async def report(new: Submission, request: Request, user: Annotated[str, caller]) -> None:
        """Learn from a form that the user has submitted."""
        _require_own(new.form, request)
        await database.rows(_LEARN, new.form, Jsonb(new.fields), user, new.space)

    @router.post("/suggestions")
    async def suggest(
        ask: Question, request: Request, user: Annotated[str, caller]
    ) -> list[Suggestion]:
        """Likely values for a field, the best first."""
        _require_own(ask.form, request)
        rows = await database.rows(
            _SUGGEST, ask.form, ask.field, Jsonb(ask.filled), user, ask.prefix, ask.top, ask.space
        )
        return [Suggestion(**r, distinguishing=r["probability"] >= DISTINGUISHING) for r in rows]

    @router.post("/forget")
    async def forget(user: Annotated[str, caller]) -> dict[str, int]:
        """Erase all that the user has submitted."""
        return (await database.rows("SELECT topes_forget(%s) AS submissions", user))[0]

    @router.post("/whoami")
    async def whoami(user: Annotated[str, caller]) -> dict[str, str]:
        """Whose token this is."""
        return {"user": user}

    return router


def _require_own(form: str, request: Request) -> None:
    origin = request.headers.get("origin", "")
    if origin.startswith("http") and not form.startswith(f"{origin}/"):
        raise HTTPException(HTTPStatus.FORBIDDEN, "a site may ask only about its own forms")
