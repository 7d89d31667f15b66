"""Checking a request's bearer token, as the MCP SDK's resource server does it."""

from typing import Any

from anyio import to_thread
from mcp.server.auth.middleware.bearer_auth import BearerAuthBackend
from mcp.server.auth.provider import AccessToken
from pydantic import AnyHttpUrl
from starlette.requests import Request

from hearthside.accounts.clients import is_discovery_token
from hearthside.accounts.grants import authenticate
from hearthside.base.services import Services


class Verified(AccessToken):
    # None for a discovery token, which names no household.
    caller: Any = None


class Bearer:
    def __init__(self, services: Services) -> None:
        self._services, self._resource = services, f"{services.public_url}/mcp"
        self._backend = BearerAuthBackend(self, resource_server_url=AnyHttpUrl(self._resource))

    async def check(self, request: Request) -> Verified | None:
        checked = await self._backend.authenticate(request)
        token = checked[1].access_token if checked else None
        return token if isinstance(token, Verified) else None

    async def verify_token(self, token: str) -> Verified | None:
        return await to_thread.run_sync(self._verify, token.strip())

    def _verify(self, token: str) -> Verified | None:
        caller = authenticate(self._services, token)
        if not caller and not is_discovery_token(self._services, token):
            return None
        # A paired device's token is for whichever address this server has.
        link = caller.grant.linking if caller else None
        resource, client = (link.resource, link.client) if link else (self._resource, "")
        return Verified(token=token, client_id=client, scopes=[], resource=resource, caller=caller)
