"""The code in browser/, as a plug-in and as one script. It is public, so it needs no token."""

import io
import json
import zipfile

from fastapi import APIRouter, Response

from topes_py.server.install import SECRETS, SOURCES

BROWSER = SOURCES / "browser"
_SCRIPT = (*json.loads((BROWSER / "filler.json").read_bytes()), "client.js", "embed.js")

router = APIRouter(include_in_schema=False)


@router.get("/foam.js")
def script() -> Response:
    secrets = f"const SECRET_LIST = {json.dumps(json.loads(SECRETS.read_bytes()))};"
    code = "\n".join([secrets, *((BROWSER / name).read_text("utf-8") for name in _SCRIPT)])
    return Response(f'(() => {{\n"use strict";\n{code}}})();\n', media_type="text/javascript")


@router.get("/plug-in.zip")
def plug_in() -> Response:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", strict_timestamps=False) as archive:
        for file in sorted(BROWSER.iterdir()):
            archive.write(file, file.name)
    return Response(buffer.getvalue(), media_type="application/zip")
