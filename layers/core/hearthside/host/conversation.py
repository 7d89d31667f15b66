"""The conversation so far. The browser holds it, so it is small, has no secret and is never trusted."""

import json
from typing import Annotated, Any, Self

from pydantic import BaseModel, Field, StringConstraints, ValidationError

from hearthside.host.link import Call, Json
from hearthside.wording import Language

MAX_EXCHANGES = 8
MAX_KEPT = 600
MAX_FACT = 2_000

Kept = Annotated[str, StringConstraints(max_length=MAX_KEPT)]


class Exchange(BaseModel):
    said: Kept
    reply: Kept


class Topic(BaseModel):
    """The last call, which a follow-up such as "the second one" is about."""

    tool: Kept
    arguments: Json = {}
    facts: Json = {}

    @classmethod
    def of(cls, call: Call) -> Self:
        facts = {name: value for name, value in call.facts.items() if name not in ("card", "speech")}
        return cls(tool=call.tool[:MAX_KEPT], arguments=_small(call.arguments), facts=_small(facts))


def _small(values: Json) -> Json:
    return {name: value for name, value in values.items() if len(json.dumps(value)) <= MAX_FACT}


class Conversation(BaseModel):
    exchanges: Annotated[list[Exchange], Field(max_length=MAX_EXCHANGES)] = []
    topic: Topic | None = None
    language: Language = "en"

    @classmethod
    def resume(cls, state: Any) -> Self:
        """A state that cannot be read starts afresh: it must never stand between a person and help."""
        try:
            return cls.model_validate(state or {})
        except ValidationError:
            return cls()

    def remember(self, said: str, reply: str) -> None:
        latest = Exchange(said=said[:MAX_KEPT], reply=reply[:MAX_KEPT])
        self.exchanges = [*self.exchanges, latest][-MAX_EXCHANGES:]
