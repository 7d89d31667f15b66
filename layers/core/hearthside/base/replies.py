"""What a tool answers with."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from hearthside.base.cards import Card

Level = Literal["green", "yellow", "red"]
# What a reply has asked for, which a host must send before the request can be done.
Needs = Literal["medicine", "as_well", "who", "what", "when", "send_to", "done",
    "brand", "model", "model_again", "date", "lot", "serial", "looks", "feature", "company",
]  # fmt: skip
_STEERING = ("level", "urgent", "told", "needs", "countdown_seconds")


class Ticket(NamedTuple):
    """What proves a yes to one proposal. The secret never reaches a model."""

    proposal: str
    secret: str


@dataclass
class Reply:
    speech: str
    # Plain JSON values, for hosts and their models to read.
    facts: dict[str, Any] = field(default_factory=dict)
    card: Card | None = None
    # Set when the speech is a question that waits for a yes.
    ticket: Ticket | None = None
    failed: bool = False
    # The tool and arguments that did the work, when the host had sent the words to another.
    done_by: tuple[str, Mapping[str, Any]] | None = None
    # The last sentence, such as an offer. It is kept apart until no later step can have a better one.
    closing: str | None = None

    # The facts that steer what Hearthside itself does next. None means that the reply does not say.
    level: Level | None = None
    urgent: bool | None = None
    # The names of those who are being told. Empty means that nobody is.
    told: list[str] | None = None
    needs: Needs | None = None
    # How long there is to answer "Are you okay?".
    countdown_seconds: int | None = None

    def close(self) -> None:
        self.speech, self.closing = spoken(self.speech, self.closing), None

    def all_facts(self) -> dict[str, Any]:
        """Both sorts of fact, as a host is given them."""
        return self.facts | {name: value for name in _STEERING if (value := getattr(self, name)) is not None}

    def add_facts(self, facts: Mapping[str, Any]) -> "Reply":
        """Merge in another reply's `all_facts`. If both have the same fact, the other reply's value wins."""
        for name, value in facts.items():
            if name in _STEERING and value is not None:
                setattr(self, name, value)
            else:
                self.facts[name] = value
        return self


class Refusal(Exception):
    """Bad input. `key` names a sentence that gives the cause and a next step. Nothing is written."""

    def __init__(self, key: str, /, **values: object) -> None:
        super().__init__(key)
        self.key = key
        self.values = values


def spoken(*sentences: str | None) -> str:
    return " ".join(sentence for sentence in sentences if sentence)
