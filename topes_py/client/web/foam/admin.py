"""What the holder of the editor's token sees of FOAM: the mappings, and who has a token."""

from http import HTTPStatus
from typing import Any

from fastapi import APIRouter, HTTPException
from pydantic import Field

from topes_py.client.web.foam.tokens import Tokens
from topes_py.client.web.messages import Message
from topes_py.client.web.pool import Database
from topes_py.model.quoting import excerpt

_MAPPINGS = """
    SELECT * FROM topes.mappings
    WHERE strpos(lower(concat_ws(' ', form, field, other_form, other_field)), lower(%s)) > 0
    ORDER BY probability DESC, form, field, other_form, other_field LIMIT 200
"""


class Person(Message):
    user: str = Field(min_length=1, max_length=200)


def routes(database: Database) -> APIRouter:
    router = APIRouter(tags=["Managing FOAM"])
    tokens = Tokens(database)

    @router.get("/mappings")
    async def list_mappings(search: str = "") -> list[dict[str, Any]]:
        """The 200 most probable mappings whose names hold the text."""
        return await database.rows(_MAPPINGS, search)

    @router.post("/mappings")
    async def find_mappings() -> None:
        """Look for new mappings now."""
        await database.rows("SELECT topes_map()")

    @router.get("/users")
    async def list_users() -> list[dict[str, Any]]:
        """The users who have a token."""
        return await tokens.holders()

    @router.post("/users")
    async def issue_token(person: Person) -> dict[str, str]:
        """Make a user's token, which cannot be read again."""
        if not (token := await tokens.issue(person.user)):
            message = f"{excerpt(person.user)} has a token, which must be revoked first"
            raise HTTPException(HTTPStatus.CONFLICT, message)
        return {"user": person.user, "token": token}

    @router.delete("/users")
    async def revoke_token(person: Person) -> None:
        """End a user's token. What they have submitted stays."""
        if not await tokens.revoke(person.user):
            raise HTTPException(HTTPStatus.NOT_FOUND, f"{excerpt(person.user)} has no token")

    return router
