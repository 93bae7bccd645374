"""Each user's token. It is random and long, so a fast hash is enough to keep it from readers."""

import hashlib
import secrets
from typing import Any

from topes_py.client.web.pool import Database


class Tokens:
    def __init__(self, database: Database) -> None:
        self._rows = database.rows

    async def issue(self, user: str) -> str | None:
        """A token for the user, unless they have one."""
        token = secrets.token_urlsafe()
        query = """INSERT INTO topes.tokens (user_id, hash) VALUES (%s, %s)
                   ON CONFLICT DO NOTHING RETURNING true"""
        return token if await self._rows(query, user, _hash(token)) else None

    async def revoke(self, user: str) -> bool:
        return bool(
            await self._rows("DELETE FROM topes.tokens WHERE user_id = %s RETURNING true", user)
        )

    async def holder(self, token: str) -> str | None:
        found = await self._rows("SELECT user_id FROM topes.tokens WHERE hash = %s", _hash(token))
        return found[0]["user_id"] if found else None

    async def holders(self) -> list[dict[str, Any]]:
        return await self._rows("SELECT user_id AS user, created_at FROM topes.tokens ORDER BY 1")


def _hash(token: str) -> bytes:
    return hashlib.sha256(token.encode()).digest()
