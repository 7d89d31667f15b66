"""On a laptop the host shares the server's process and port, and still reaches it only through `/mcp`."""

import httpx2
from fastapi import APIRouter, HTTPException
from starlette.routing import Route
from starlette.types import Receive, Scope, Send


class _Host:
    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # On AWS the host has a function of its own, and this one never loads it.
        if "aws.event" in scope:
            raise HTTPException(404)
        app = scope["app"]
        if not hasattr(app.state, "host"):
            from hearthside.host.app import create_app

            services = app.state.services
            app.state.host = create_app(
                f"{services.public_url}/mcp", transport=httpx2.ASGITransport(app), offline=services.offline
            )
        await app.state.host(scope, receive, send)


router = APIRouter(routes=[Route("/host/{path:path}", _Host(), methods=["POST"])])
