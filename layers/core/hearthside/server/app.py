"""The web application, the same under uvicorn and behind Mangum."""

import logging
import sys
from collections.abc import Sequence
from importlib import import_module
from pkgutil import iter_modules
from typing import cast
from urllib.parse import urlsplit

from fastapi import FastAPI, Request
from mcp.server.transport_security import TransportSecurityMiddleware, TransportSecuritySettings
from starlette.requests import ClientDisconnect
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from hearthside.base.replies import Refusal
from hearthside.base.services import Services
from hearthside.base.store import StoreUnavailable
from hearthside.safety import grading
from hearthside.server import pages
from hearthside.server.endpoint import MAX_BODY_BYTES, Endpoint
from hearthside.server.web import browser_locale
from hearthside.wording import Locale


class _KnownHosts:
    """Refuses a foreign Host or Origin on every route, so that no other site can reach a laptop's server."""

    def __init__(self, app: ASGIApp, hosts: list[str], origins: list[str]) -> None:
        self._app = app
        self._checks = TransportSecurityMiddleware(
            TransportSecuritySettings(allowed_hosts=hosts, allowed_origins=origins)
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = await self._checks.validate_request(Request(scope)) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send)


def _store_down(request: Request, error: Exception) -> Response:
    return PlainTextResponse(Locale().say("errors.unavailable"), 503, {"retry-after": "5"})


async def _refused(request: Request, error: Exception) -> Response:
    refusal = cast(Refusal, error)
    return JSONResponse({"speech": (await browser_locale(request)).say(refusal.key, **refusal.values)}, 400)


def create_app(
    services: Services, other_hosts: Sequence[str] = (), other_origins: Sequence[str] = ()
) -> FastAPI:
    # The SDK logs every request's start and stop, and whole messages when debugging.
    logging.getLogger("mcp").setLevel(logging.WARNING)
    grading.warm()
    app = FastAPI(
        openapi_url=None,
        # The endpoint counts for itself, so that its refusal can be spoken.
        routes=[Route("/mcp", Endpoint(services), max_body_size=sys.maxsize)],
        # A route that takes an upload states its own limit.
        max_body_size=MAX_BODY_BYTES * 2,
        # Its records would hold addresses with secrets in them, and people's words.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.services = services
    for module in iter_modules(pages.__path__, f"{pages.__name__}."):
        if router := getattr(import_module(module.name), "router", None):
            app.include_router(router)
    app.add_exception_handler(StoreUnavailable, _store_down)
    app.add_exception_handler(Refusal, _refused)
    app.add_exception_handler(ClientDisconnect, lambda request, error: Response(status_code=400))
    hosts = [urlsplit(services.public_url).netloc, *other_hosts]
    app.add_middleware(_KnownHosts, hosts=hosts, origins=[services.public_url, *other_origins])
    return app
