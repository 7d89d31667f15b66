"""The protocol's handlers for resources: the card, and a household's state."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import anyio
import mcp_types as types
from mcp.server.apps import APP_MIME_TYPE
from mcp.server.context import HandlerResult
from mcp.server.lowlevel import Server
from mcp.shared.exceptions import MCPError
from mcp.shared.subscriptions import SUBSCRIPTION_ID_META_KEY
from pydantic_core import to_json

from hearthside.base.services import Services
from hearthside.base.store import StoreUnavailable
from hearthside.base.unit import Unit, transact
from hearthside.people.grants import Caller, people_of
from hearthside.server import skill, subscriptions
from hearthside.server.assets import card_html
from hearthside.server.catalog import CARD_URI, RESOURCES
from hearthside.server.visits import Context, Visit, visit_of

T = TypeVar("T")

LISTEN_SECONDS = 600
_CARD_META = {"ui": {"csp": {}, "prefersBorder": False}}


async def _with_store(visit: Visit, use: Callable[[Services, Caller], T]) -> T:
    try:
        if visit.caller:
            return await visit.run(partial(use, visit.services, visit.caller))
    except StoreUnavailable:
        visit.services.count("StoreUnavailable")
    raise MCPError(types.INTERNAL_ERROR, visit.say("errors.unavailable"))


def _not_found(visit: Visit, uri: str) -> MCPError:
    return MCPError(types.INVALID_PARAMS, visit.say("errors.no_such_tool"), {"uri": uri})


async def _list(ctx: Context, params: types.PaginatedRequestParams) -> HandlerResult:
    shown = visit_of(ctx).shown
    listed: list[dict[str, Any]] = [
        {"uri": each.uri, "name": each.name, "description": each.description, "mimeType": "application/json"}
        for each in RESOURCES.values()
        if any(role in each.roles for role in shown)
    ]
    card = {
        "uri": CARD_URI,
        "name": "card",
        "description": "Draws any tool's card.",
        "mimeType": APP_MIME_TYPE,
    }
    fixed = [{**card, "_meta": _CARD_META}, skill.listing()]
    return types.ListResourcesResult.model_validate({"resources": [*fixed, *listed]})


async def _list_templates(ctx: Context, params: types.PaginatedRequestParams) -> HandlerResult:
    return types.ListResourceTemplatesResult(resource_templates=[])


async def _read(ctx: Context, params: types.ReadResourceRequestParams) -> HandlerResult:
    visit, found = visit_of(ctx), RESOURCES.get(params.uri)
    content: dict[str, Any] = {"uri": params.uri}
    if params.uri == CARD_URI:
        content |= {"mimeType": APP_MIME_TYPE, "text": card_html(), "_meta": _CARD_META}
        return types.ReadResourceResult.model_validate({"contents": [content]})
    if params.uri == skill.URI:
        return skill.contents()
    if not found or visit.role not in found.roles:
        raise _not_found(visit, params.uri)

    def read(services: Services, caller: Caller) -> dict[str, Any]:
        def of(unit: Unit) -> dict[str, Any]:
            return found.read(unit, caller.grant, people_of(unit, caller.grant))

        return transact(services, caller.household, of, caller.live)

    facts = await _with_store(visit, read)
    content |= {"mimeType": "application/json", "text": to_json(facts).decode()}
    return types.ReadResourceResult.model_validate({"contents": [content]})


async def _subscribe(ctx: Context, params: types.SubscribeRequestParams) -> HandlerResult:
    visit = visit_of(ctx)
    if not (uris := subscriptions.subscribable(visit.caller, [params.uri])):
        raise _not_found(visit, params.uri)
    await _with_store(visit, partial(subscriptions.changes, session=visit.session, add=uris))
    return types.EmptyResult()


async def _unsubscribe(ctx: Context, params: types.UnsubscribeRequestParams) -> HandlerResult:
    visit = visit_of(ctx)
    await _with_store(visit, partial(subscriptions.changes, session=visit.session, drop=[params.uri]))
    return types.EmptyResult()


async def _listen(ctx: Context, params: types.SubscriptionsListenRequestParams) -> HandlerResult:
    """A function ends the stream at once, with what changed since this token last listened."""
    visit = visit_of(ctx)
    meta: Any = {SUBSCRIPTION_ID_META_KEY: ctx.request_id}
    uris = subscriptions.subscribable(visit.caller, params.notifications.resource_subscriptions or [])
    look = partial(subscriptions.changes, session="", add=uris)
    # Looking before the acknowledgement means that no change after it can be missed.
    changed = await _with_store(visit, look) if uris else None
    honoured = types.SubscriptionFilter(resource_subscriptions=uris or None)
    acknowledged = types.SubscriptionsAcknowledgedNotificationParams(notifications=honoured, _meta=meta)
    await ctx.session.send_notification(
        types.SubscriptionsAcknowledgedNotification(params=acknowledged), ctx.request_id
    )
    with anyio.move_on_after(LISTEN_SECONDS):
        while changed is not None:
            for uri in changed:
                update = types.ResourceUpdatedNotificationParams(uri=uri, _meta=meta)
                await ctx.session.send_notification(
                    types.ResourceUpdatedNotification(params=update), ctx.request_id
                )
            if visit.buffered:
                break
            await anyio.sleep(0.5)
            changed = await _with_store(visit, look)
    return types.SubscriptionsListenResult(_meta=meta)


def register(server: Server[Any]) -> None:
    server.add_request_handler("resources/list", types.PaginatedRequestParams, _list)
    server.add_request_handler("resources/templates/list", types.PaginatedRequestParams, _list_templates)
    server.add_request_handler("resources/read", types.ReadResourceRequestParams, _read)
    server.add_request_handler("resources/subscribe", types.SubscribeRequestParams, _subscribe)
    server.add_request_handler("resources/unsubscribe", types.UnsubscribeRequestParams, _unsubscribe)
    server.add_request_handler("subscriptions/listen", types.SubscriptionsListenRequestParams, _listen)
