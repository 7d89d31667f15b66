"""The catalog as an MCP server."""

from dataclasses import replace
from functools import cache, partial
from importlib.metadata import version
from typing import Any

import mcp_types as types
from mcp.server.apps import EXTENSION_ID
from mcp.server.context import CallNext, HandlerResult
from mcp.server.lowlevel import Server
from mcp.shared.exceptions import MCPError
from mcp_types.version import MODERN_PROTOCOL_VERSIONS
from pydantic import ValidationError
from pydantic_core import to_json

from hearthside import features
from hearthside.base.replies import Reply, Ticket
from hearthside.conversation.calls import Tool, texts
from hearthside.conversation.confirming import answer_elicitation
from hearthside.conversation.turn import read_call, run_call
from hearthside.language.reading import sounds_urgent
from hearthside.people.access import Role
from hearthside.server import other_side, resources, skill
from hearthside.server.catalog import CARD_URI, TOOLS
from hearthside.server.visits import Context, visit_of
from hearthside.turns import HostAbilities

INSTRUCTIONS = (
    "Hearthside keeps a household safe without taking over. Pass the person's words verbatim. "
    "Say each result's `speech`, and never soften a warning, call anything safe, or say that help is "
    "coming. Never say yes for them."
)
TICKET_KEY = "hearthside/ticket"
HEARD_KEY = "hearthside/heard"
HOLDS_TICKET_KEY = "hearthside/holdsTicket"
PLANS_KEY = "hearthside/plans"
GUESSES_WHO_KEY = "hearthside/guessesWho"
SHOWS_NOTE_KEY = "hearthside/showsNote"
DONE_BY_KEY = "hearthside/doneBy"
# The first revision whose hosts come back for a result after its stream has ended. An earlier host could
# be asked and say yes, but would then wait in vain, and report a failure for a message that went.
POLLS_FROM = "2025-11-25"
_QUESTION = "confirm"
_STEER_AN_ALERT = ("answer_are_you_okay", "respond_to_incident", "raise_concern")


class Asking(Exception):
    """An older revision's call must stop here to send `elicitation/create`."""

    def __init__(self, ticket: Ticket, params: dict[str, Any]) -> None:
        self.ticket, self.params = ticket, params


def tool_result(reply: Reply) -> dict[str, Any]:
    """Some hosts show their model only `content`, so it has the facts too. Only `_meta` has the secret."""
    stated = reply.all_facts()
    facts = {"speech": reply.speech, **stated}
    result: dict[str, Any] = {
        "resultType": "complete",
        "content": [{"type": "text", "text": reply.speech}],
        "structuredContent": {**facts, "card": reply.card} if reply.card else facts,
        "isError": reply.failed,
        # Alexa+ looks for the card here as well as on the tool.
        "_meta": {"ui": {"resourceUri": CARD_URI}},
    }
    if stated:
        result["content"].append({"type": "text", "text": to_json(stated).decode()})
    if reply.done_by:
        result["_meta"][DONE_BY_KEY] = {"tool": reply.done_by[0], "arguments": reply.done_by[1]}
    if reply.ticket:
        result["_meta"][TICKET_KEY] = reply.ticket._asdict()
    return result


def said_yes(answer: object) -> bool:
    """Only an accepted form whose one box is true. Decline, cancel and anything odd are a no."""
    if (
        not isinstance(answer, dict)
        or answer.get("action") != "accept"
        or not isinstance(answer.get("content"), dict)
    ):
        return False
    return answer["content"].get(_QUESTION) is True


def read_ticket(text: str) -> Ticket:
    proposal, _, secret = text[:200].partition(".")
    return Ticket(proposal, secret)


@cache
def _listing(roles: tuple[Role, ...]) -> list[dict[str, Any]]:
    return [
        {
            "name": tool.name,
            "title": tool.title,
            "description": other_side.described(tool) if roles[1:] else tool.description,
            "inputSchema": tool.arguments.model_json_schema(),
            "annotations": {"readOnlyHint": tool.read_only, "destructiveHint": False, "openWorldHint": False},
            "_meta": {
                "ui": {"resourceUri": CARD_URI, "visibility": ["app"] if tool.app_only else ["model", "app"]}
            },
        }
        for tool in TOOLS.values()
        if any(role in tool.roles for role in roles)
    ]


async def _list_tools(ctx: Context, params: types.PaginatedRequestParams) -> HandlerResult:
    return types.ListToolsResult.model_validate({"tools": _listing(visit_of(ctx).shown)})


def host_of(declared: types.ClientCapabilities | None, revision: str) -> HostAbilities:
    asks = declared.elicitation if declared else None
    # A bare `elicitation` means forms. A host that can only open an address cannot ask our question.
    elicits = asks is not None and (asks.form is not None or asks.url is None) and revision >= POLLS_FROM
    return HostAbilities(
        elicits=elicits, screen=bool(declared and EXTENSION_ID in (declared.extensions or {}))
    )


def _goes_first(tool: Tool, arguments: dict[str, Any], utterance: object) -> bool:
    said = "\n".join(texts([utterance, *map(arguments.get, (*tool.words, *tool.labels))]))
    return tool.name in _STEER_AN_ALERT or (bool(said) and sounds_urgent(said))


async def _call_tool(ctx: Context, params: types.CallToolRequestParams) -> HandlerResult:
    visit, tool = visit_of(ctx), TOOLS.get(params.name)
    meta = params.meta or {}
    host = replace(
        host_of(ctx.session.client_capabilities, ctx.protocol_version),
        holds_ticket=meta.get(HOLDS_TICKET_KEY) is True,
        guesses_who=meta.get(GUESSES_WHO_KEY) is True,
        shows_note=note if isinstance(note := meta.get(SHOWS_NOTE_KEY), str) else None,
        plans=meta.get(PLANS_KEY) is True,
    )
    # With the store down nobody's role is known, and no tool runs.
    not_theirs = visit.caller if tool and visit.role not in tool.roles else None
    if not tool or (not_theirs and not not_theirs.grant.linking):
        raise MCPError(types.INVALID_PARAMS, visit.say("errors.no_such_tool"))

    arguments, utterance = params.arguments or {}, meta.get(HEARD_KEY)
    read = partial(read_call, TOOLS, tool.name, arguments, host, utterance)
    urgent = visit.buffered or _goes_first(tool, arguments, utterance)
    has_words = utterance or any(map(arguments.get, tool.words))
    already_read = await visit.run(read, "model") if has_words and not urgent else None

    def run() -> Reply:
        call = already_read or read()
        if not_theirs:
            return other_side.answer(visit.services, not_theirs, call)
        if params.request_state and visit.caller:
            answer = ((ctx.params or {}).get("inputResponses") or {}).get(_QUESTION)
            ticket = read_ticket(params.request_state)
            answered = answer_elicitation(visit.services, visit.caller, ticket, said_yes(answer), call)
            # A stale ticket must not swallow an emergency in the words that came with it.
            if not (answered.failed and call.grade.urgent):
                return answered
        return run_call(visit.services, visit.caller, call)

    urgent = urgent or bool(already_read and already_read.grade.urgent)
    reply = await visit.run(run, "urgent" if urgent else "ordinary")
    if not (reply.ticket and host.elicits):
        return tool_result(reply)
    box = {"type": "boolean", "title": visit.say("common.yes")}
    question = {
        "message": reply.speech,
        "requestedSchema": {"type": "object", "properties": {_QUESTION: box}, "required": [_QUESTION]},
    }
    if ctx.protocol_version not in MODERN_PROTOCOL_VERSIONS:
        raise Asking(reply.ticket, question)
    return {
        "resultType": "input_required",
        "inputRequests": {
            _QUESTION: {"method": "elicitation/create", "params": {"mode": "form", **question}}
        },
        "requestState": ".".join(reply.ticket),
    }


async def _speakable(ctx: Context, call_next: CallNext) -> HandlerResult:
    try:
        result = await call_next(ctx)
    except ValidationError:
        raise MCPError(types.INVALID_PARAMS, visit_of(ctx).say("errors.malformed")) from None
    if ctx.method == "initialize" and isinstance(result, dict):
        # The SDK drops extensions from the older handshake, though hosts of those revisions read them.
        result["capabilities"]["extensions"] = server().extensions
    return result


_LISTINGS: dict[tuple[tuple[Role, ...], str], HandlerResult] = {}


async def _listed_once(ctx: Context, call_next: CallNext) -> HandlerResult:
    """The SDK checks and reshapes every schema on each listing, which never changes."""
    if ctx.method != "tools/list" or (ctx.params or {}).keys() - {"_meta"}:
        return await call_next(ctx)
    key = (visit_of(ctx).shown, ctx.protocol_version)
    if key not in _LISTINGS:
        _LISTINGS[key] = await call_next(ctx)
    return _LISTINGS[key]


@cache
def server() -> Server[Any]:
    features.load()
    features.import_all("hearthside.server.tools")
    built: Server[Any] = Server(
        "hearthside",
        title="Hearthside",
        version=version("hearthside"),
        instructions=INSTRUCTIONS,
        # No argument is mirrored in a header, so there is no schema to check headers against.
        get_tool_input_schema=lambda name: None,
    )
    built.extensions[EXTENSION_ID] = {}
    built.middleware = [_speakable, _listed_once]
    built.add_request_handler("tools/list", types.PaginatedRequestParams, _list_tools)
    built.add_request_handler("tools/call", types.CallToolRequestParams, _call_tool)
    resources.register(built)
    skill.register(built)
    return built
