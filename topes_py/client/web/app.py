"""The server, put together."""

import secrets
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from http import HTTPStatus
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

from fastapi import Depends, FastAPI, HTTPException
from fastapi.middleware.cors import CORSMiddleware
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from fastapi.staticfiles import StaticFiles

from topes_py.client.web import gate
from topes_py.client.web.editor import routes as editor
from topes_py.client.web.foam import admin, downloads
from topes_py.client.web.foam import routes as foam
from topes_py.client.web.messages import Problem, answer_errors
from topes_py.client.web.pool import Database

_PAGES = Path(__file__).with_name("pages")
_BEARER = HTTPBearer(
    scheme_name="Editor", description="The token that topes serve prints.", auto_error=False
)


def create(
    dbname: str | None, token: str, hosts: Sequence[str] = (), sites: Sequence[str] = ()
) -> FastAPI:
    database = Database(dbname)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        async with database.pool:
            yield

    async def require_token(
        given: Annotated[HTTPAuthorizationCredentials | None, Depends(_BEARER)],
    ) -> None:
        if not (given and secrets.compare_digest(given.credentials.encode(), token.encode())):
            message = "this needs the token in the link that topes serve printed"
            raise HTTPException(HTTPStatus.UNAUTHORIZED, message)

    app = FastAPI(
        title="topes",
        version=version("topes"),
        lifespan=lifespan,
        docs_url=None,  # These two pages would load their code from elsewhere.
        redoc_url=None,
        responses={"4XX": {"model": Problem}, "503": {"model": Problem}},
    )
    answer_errors(app)
    for router in (editor.routes(database), admin.routes(database)):
        app.include_router(router, prefix="/api", dependencies=[Depends(require_token)])
    app.include_router(foam.routes(database), prefix=gate.FOAM.rstrip("/"))
    app.include_router(downloads.router)
    app.mount("/", StaticFiles(directory=_PAGES, html=True))
    app.add_middleware(
        CORSMiddleware,
        allow_origins=sites,
        allow_origin_regex=gate.PLUG_IN.pattern,
        allow_methods=["POST"],
        allow_headers=["Authorization"],
    )
    app.add_middleware(gate.Gate, hosts=hosts, sites=sites)
    return app
