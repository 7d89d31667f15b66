"""What a tool answers with."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from hearthside.base.cards import Card


class Ticket(NamedTuple):
    """What proves a yes to one proposal. The secret never reaches a model."""

    proposal: str
    secret: str


@dataclass
class Reply:
    speech: str
    # Plain JSON values, which hosts and their models read.
    facts: dict[str, Any] = field(default_factory=dict)
    card: Card | None = None
    # Set when the speech is a question that waits for a yes.
    ticket: Ticket | None = None
    failed: bool = False


class Refusal(Exception):
    """Bad input. `key` names a sentence that gives the cause and a next step. Nothing is written."""

    def __init__(self, key: str, /, **values: object) -> None:
        super().__init__(key)
        self.key = key
        self.values = values


def spoken(*sentences: str | None) -> str:
    return " ".join(sentence for sentence in sentences if sentence)
