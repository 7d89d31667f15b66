"""The Agent Skill, served as a prompt and through the MCP skills extension (SEP-2640)."""

from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import mcp_types as types
from mcp.server.context import HandlerResult
from mcp.server.lowlevel import Server
from mcp.shared.exceptions import MCPError

from hearthside.server.visits import Context, visit_of

EXTENSION_ID = "io.modelcontextprotocol/skills"
URI = "skill://hearthside/SKILL.md"
PROMPT = "safety_companion"
_CACHING = {"ttlMs": 3_600_000, "cacheScope": "public"}


@cache
def _text() -> str:
    # In a checkout this is a link to skills/hearthside/SKILL.md, and in a wheel a copy.
    return Path(__file__).with_name("SKILL.md").read_text("utf-8")


def _frontmatter() -> dict[str, str]:
    """Ours has one plain value on each line."""
    lines = _text().split("---\n", 2)[1].splitlines()
    return {name: value for name, _, value in (line.partition(": ") for line in lines)}


def listing() -> dict[str, Any]:
    """The skill's entry in `resources/list`."""
    about = _frontmatter()
    return {
        "uri": URI,
        "name": about["name"],
        "description": about["description"],
        "mimeType": "text/markdown",
    }


def contents() -> types.ReadResourceResult:
    file = types.TextResourceContents(uri=URI, mime_type="text/markdown", text=_text())
    return types.ReadResourceResult(contents=[file])


def _entry() -> dict[str, Any]:
    raw = _text().encode()
    file = {"uri": URI, "digest": f"sha256:{sha256(raw).hexdigest()}", "size": len(raw)}
    return {"uri": URI, "frontmatter": _frontmatter(), "resources": [file]}


def _unknown(ctx: Context) -> MCPError:
    return MCPError(types.INVALID_PARAMS, visit_of(ctx).say("errors.no_such_tool"))


async def _list_skills(ctx: Context, params: types.PaginatedRequestParams) -> HandlerResult:
    return {"resultType": "complete", "skills": [_entry()], **_CACHING}


async def _get_skill(ctx: Context, params: types.ReadResourceRequestParams) -> HandlerResult:
    if params.uri != URI:
        raise _unknown(ctx)
    return {"resultType": "complete", "skill": _entry(), **_CACHING}


async def _list_prompts(ctx: Context, params: types.PaginatedRequestParams) -> HandlerResult:
    prompt = types.Prompt(name=PROMPT, title="Safety companion", description=_frontmatter()["description"])
    return types.ListPromptsResult(prompts=[prompt])


async def _get_prompt(ctx: Context, params: types.GetPromptRequestParams) -> HandlerResult:
    if params.name != PROMPT:
        raise _unknown(ctx)
    body = types.TextContent(text=_text().split("---\n", 2)[2].strip())
    return types.GetPromptResult(messages=[types.PromptMessage(role="user", content=body)])


def register(server: Server[Any]) -> None:
    server.extensions[EXTENSION_ID] = {}
    server.add_request_handler("skills/list", types.PaginatedRequestParams, _list_skills)
    server.add_request_handler("skills/get", types.ReadResourceRequestParams, _get_skill)
    server.add_request_handler("prompts/list", types.PaginatedRequestParams, _list_prompts)
    server.add_request_handler("prompts/get", types.GetPromptRequestParams, _get_prompt)
