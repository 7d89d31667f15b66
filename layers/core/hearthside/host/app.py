"""The host's own small web application, under `/host`."""

import json
import logging

import httpx2
from pydantic import ValidationError
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from hearthside.host.link import Server, SignedOut, Unreachable
from hearthside.host.turn import Said, take_turn
from hearthside.wording import Locale
from hearthside.wording.words import has_text

MAX_TURN_BYTES = 256 * 1024
MAX_CHARACTERS = 10_000


def _reply(body: dict[str, object], status: int = 200) -> Response:
    return JSONResponse(body, status, {"cache-control": "no-store"})


def _error(status: int, key: str, **values: object) -> Response:
    return _reply({"speech": Locale().say(key, **values)}, status)


def _token(request: Request) -> str:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not token.strip() or not token.isascii():
        raise SignedOut
    return token.strip()


def create_app(
    mcp_url: str, *, transport: httpx2.AsyncBaseTransport | None = None, offline: bool = False
) -> Starlette:
    """`transport` reaches a server in the same process. `offline` rules out a model and Amazon Transcribe."""
    # These log whole messages when debugging.
    for library in ("mcp", "httpx2"):
        logging.getLogger(library).setLevel(logging.WARNING)
    server = Server(mcp_url, transport or httpx2.AsyncHTTPTransport())

    async def turn(request: Request) -> Response:
        token = _token(request)
        try:
            # Half of an emoji, left by a browser that cut text short, becomes "?" and not a failure.
            body = json.dumps(await request.json(), ensure_ascii=False).encode(errors="replace")
            said = Said.model_validate_json(body)
        except (ValidationError, ValueError, RecursionError):
            return _error(400, "errors.malformed")
        if len(said.text) > MAX_CHARACTERS:
            return _error(413, "errors.too_big")
        if not has_text(said.text):
            return _error(400, "errors.missing", name="words")
        return _reply(await take_turn(server, token, said))

    async def transcribe(request: Request) -> Response:
        _token(request)
        return _error(501, "errors.no_such_tool")

    return Starlette(
        routes=[
            Route("/host/turn", turn, methods=["POST"], max_body_size=MAX_TURN_BYTES),
            Route("/host/transcribe", transcribe, methods=["POST"]),
        ],
        exception_handlers={
            SignedOut: lambda request, error: _error(401, "errors.not_signed_in"),
            Unreachable: lambda request, error: _error(503, "errors.nobody_told"),
        },
    )
