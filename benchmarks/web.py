"""Times the editor's preview on columns of 1M rows, and suggestions under load."""

import argparse
import asyncio
import json
import random
import statistics
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import Any
from urllib.parse import urlsplit

import psycopg

from benchmarks.columns import KINDS
from benchmarks.measuring import Connection, Served, load, serving
from topes_py.server.conda import NEWEST_MAJOR
from topes_py.server.sandbox import sandbox

ROWS = 1_000_000
CLIENTS = 50
SUBMISSIONS = 5_000
QUESTIONS = 3_000
EDITS = 15
FORM = "https://example.com/travel#0"

Post = Callable[..., Awaitable[Any]]


@asynccontextmanager
async def client(port: int | None, token: str) -> AsyncIterator[Post]:
    """Bare HTTP, since a library would take much of the processor that the server is timed on."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)

    async def post(route: str, **fields: object) -> Any:
        body = json.dumps(fields)
        writer.write(
            f"POST /api/{route} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\n"
            f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
        )
        head = await reader.readuntil(b"\r\n\r\n")
        answer = await reader.readexactly(int(head.split(b"content-length:")[1].split()[0]))
        if not head.startswith(b"HTTP/1.1 200"):
            raise RuntimeError(answer)
        return json.loads(answer)

    try:
        yield post
    finally:
        writer.close()


async def timed(request: Awaitable[Any]) -> float:
    start = time.perf_counter()
    await request
    return (time.perf_counter() - start) * 1000


async def time_editor(post: Post) -> str:
    """Opening the column, an edit that changes no verdict, and one that makes most rows fail."""
    start = time.perf_counter()
    drawn = await post("samples", source={"table": "t", "column": "v"})
    line = f"{time.perf_counter() - start:7.1f}"
    for action, text in (("rename", "head"), ("add part", "")):
        draft = {key: drawn[key] for key in ("english", "sample")}
        draft |= {"edit": {"action": action}, "text": text}
        rows = sum((await post("preview", **draft))["preview"]["rows"].values())
        times = [await timed(post("preview", **draft)) for _ in range(EDITS)]
        line += f" | {statistics.median(times):6.0f} {max(times):5.0f} {rows:6}"
    return line


def trip(rng: random.Random, user: int) -> dict[str, str]:
    city = int(rng.paretovariate(1)) % 200
    own = {field: f"{field} {user}" for field in ("name", "street", "phone", "office", "manager")}
    free = {field: str(rng.randrange(30)) for field in ("days", "project", "purpose")}
    return {**own, "city": f"city {city}", "state": f"state {city % 40}", **free}


async def time_questions(port: int | None, token: str, user: int, count: int) -> list[float]:
    """Each is about one field of a new trip, given the fields before it."""
    rng, times = random.Random(user), []
    async with client(port, token) as post:
        for _ in range(count):
            *before, (field, _) = list(trip(rng, user).items())[: rng.randint(1, 10)]
            ask = {"form": FORM, "field": field, "filled": dict(before), "space": "public"}
            times.append(await timed(post("foam/suggestions", **ask)))
    return times


async def time_suggestions(connection: Connection, port: int | None, token: str) -> None:
    rng = random.Random(0)
    for user in rng.choices(range(CLIENTS), k=SUBMISSIONS):
        fields = json.dumps(trip(rng, user))
        connection.execute("SELECT topes_learn(%s, %s, %s)", [FORM, fields, str(user)])
    connection.execute("VACUUM ANALYZE")
    async with client(port, token) as post:
        tokens = [(await post("users", user=str(user)))["token"] for user in range(CLIENTS)]
    alone = await time_questions(port, tokens[0], 0, QUESTIONS // 3)
    cuts = statistics.quantiles(alone, n=20)
    print(f"1 client: median {cuts[9]:.1f} ms, p95 {cuts[18]:.1f} ms")
    crowd = (time_questions(port, t, n, QUESTIONS // CLIENTS) for n, t in enumerate(tokens))
    rate = QUESTIONS / await timed(asyncio.gather(*crowd)) * 1000
    print(f"{CLIENTS} clients: {rate:.0f} suggestions a second, with no errors")


async def measure(connection: Connection, web: Served, names: list[str]) -> None:
    port, token = urlsplit(web.url).port, web.token
    await time_suggestions(connection, port, token)
    print(f"{'':10} {'open':>7} | {'harmless edit, ms':^19} | {'breaking edit, ms':^19}")
    print(f"{'':10} {'s':>7}" + " | median   max   rows" * 2)
    for kind in (kind for kind in KINDS if kind.name in names):
        load(connection, kind.values(ROWS, bad_share=0.01))
        async with client(port, token) as post:
            print(f"{kind.name:10} {await time_editor(post)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pg", type=int, default=NEWEST_MAJOR)
    parser.add_argument("--columns", nargs="*", default=[kind.name for kind in KINDS])
    options = parser.parse_args()
    with (
        sandbox(options.pg) as server,
        psycopg.connect(server.dsn, autocommit=True) as connection,
        serving(server.dsn) as web,
    ):
        asyncio.run(measure(connection, web, options.columns))


if __name__ == "__main__":
    main()
