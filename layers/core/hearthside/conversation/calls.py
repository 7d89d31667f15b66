"""What a host sent with a tool call: the person's words, gathered, and the arguments, checked."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pydantic import BaseModel, ValidationError

from hearthside.base.records import digest
from hearthside.base.replies import Refusal, Reply
from hearthside.language.grades import Grade, Source
from hearthside.language.labels import says_more
from hearthside.language.reading import Heard, ends_of
from hearthside.people.access import Role
from hearthside.turns import HostAbilities

# More than any tool accepts. A longer list is refused without being read.
MAX_LABELS = 100
# After a fault, no feature runs again: any of them may have been its cause.
FAULT = Refusal("errors.fault")


@dataclass(frozen=True)
class Tool:
    """`server.catalog.tool` declares one, and explains these."""

    name: str
    title: str
    description: str
    run: Callable[..., Reply]
    arguments: type[BaseModel]
    roles: Sequence[Role]
    words: Sequence[str]
    labels: Sequence[str]
    despite_danger: bool
    hears: bool
    anyone_may_speak: bool
    read_only: bool
    app_only: bool


@dataclass(frozen=True)
class Call:
    tool: Tool
    raw: Mapping[str, Any]
    host: HostAbilities
    words: str
    source: Source
    # The words' grade with nothing open, which is all there is when the store is down.
    grade: Grade
    # All that was said, if the call has that and not only parts such as a product's name.
    heard: Heard | None
    # The grade of those parts.
    beside: Grade
    # The tools that the words may turn out to be meant for.
    others: Mapping[str, Tool]
    # These words raised a doubt, and the person has since answered it.
    doubt_settled: bool = False

    @property
    def fingerprint(self) -> str:
        return digest(json.dumps([self.tool.name, self.raw], sort_keys=True))


def words_in(tool: Tool, raw: Mapping[str, Any]) -> str:
    said = [text for name in tool.words for text in texts(raw.get(name))]
    said += [text for name in tool.labels for text in texts(raw.get(name))[:MAX_LABELS] if says_more(text)]
    return "\n".join(said)


def texts(value: object) -> list[str]:
    if isinstance(value, str):
        # Words past the limit are refused, but a danger at their start or end still counts.
        return [ends_of(value).encode(errors="replace").decode()]
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return [text for item in inner for text in texts(item)]


def checked_arguments(call: Call) -> dict[str, Any]:
    # Hosts send null for an argument that they mean to leave out.
    given = {name: value for name, value in call.raw.items() if value is not None}
    try:
        checked = call.tool.arguments.model_validate(given)
    except ValidationError as invalid:
        error, fields = invalid.errors()[0], call.tool.arguments.model_fields
        argument = str(error["loc"][0])
        # Some send "" instead. Where a tool accepts that, it has a meaning of its own.
        if given.get(argument) == "" and not fields[argument].is_required():
            return checked_arguments(replace(call, raw={**given, argument: None}))
        name = argument.replace("_", " ")
        if error["type"] in ("missing", "string_too_short", "too_short"):
            raise Refusal("errors.missing", name=name) from None
        if error["type"] in ("string_too_long", "too_long"):
            key = "errors.too_long" if error["type"] == "string_too_long" else "errors.too_many"
            raise Refusal(key, name=name, limit=f"{error['ctx']['max_length']:,}") from None
        raise Refusal("errors.unreadable", name=name) from None
    return {name: value for name, value in checked if name != "who"}
