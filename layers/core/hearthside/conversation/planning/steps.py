"""What a planner is given, and what it gives back."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any

from hearthside.accounts import suggestions
from hearthside.base.replies import Reply
from hearthside.consent.proposals import Proposal
from hearthside.conversation import open_questions
from hearthside.conversation.open_questions import LastTurn
from hearthside.language.numbers import place_in_list
from hearthside.language.own_words import message_in
from hearthside.language.reading import Reading
from hearthside.language.scheme import SpanKind
from hearthside.language.second_person import Reader
from hearthside.language.tokens import words_of
from hearthside.language.word_lists import holds, is_only
from hearthside.people.contacts import Circle
from hearthside.people.naming import pronoun_for
from hearthside.situations.records import open_situation
from hearthside.turns import Turn

MAX_SHORT = 200
_FEW_WORDS = 4
# The kinds of span that can give each argument, the likeliest first.
_GIVEN_BY: Mapping[str, tuple[SpanKind, ...]] = {
    "when": ("when",), "times": ("when",), "away": ("when",), "by": ("when",), "grace_minutes": ("when",),
    "what": ("what", "med", "new"), "address": ("address",), "name": ("item", "who"), "item": ("item",),
    "brand": ("brand",), "model": ("model",), "label": ("label",), "place": ("place",), "only": ("item",),
}  # fmt: skip


@dataclass
class Said:
    turn: Turn
    reading: Reading

    @cached_property
    def last(self) -> LastTurn:
        return open_questions.last_turn(self.turn.unit, self.turn.grant)

    @cached_property
    def reader(self) -> Reader:
        """Whoever a message in these words is for."""
        turn, named = self.turn, self.contact()
        if not named and self.last.tool == "notify_trusted_contact":
            named = self.last.arguments.get("contact")
        troubled = turn.grade.level != "green" or open_situation(turn) is not None
        pronoun = pronoun_for(turn.unit.need(Circle).contacts, named or "")
        return Reader(pronoun, troubled or any("parent" in person.kinds for person in turn.maybe))

    @property
    def whole(self) -> str:
        return self.reading.text.strip()[:MAX_SHORT].strip(" .?!¿¡।,")

    def span(self, kind: SpanKind) -> str | None:
        """All the words of a kind. A bare "it" or "that" names nothing."""
        parts = self.reading.all(kind)
        # People often name a thing once by itself and again within the request.
        whole = (
            part
            for part in parts
            if kind == "when" or not any(part != other and part in other for other in parts)
        )
        found = " ".join(whole if kind == "when" else dict.fromkeys(whole))
        return found[:MAX_SHORT] if found and not is_only("something", found) else None

    def each(self, kind: SpanKind) -> list[str]:
        return [found[:MAX_SHORT] for found in self.reading.all(kind) if not is_only("something", found)]

    def argument(self, name: str) -> str | None:
        """The words that give one of a tool's arguments."""
        if name == "message":
            return message_in(self.reading, self.reader)
        if name in ("contact", "send_to", "tell"):
            return self.named()
        return next(filter(None, map(self.span, _GIVEN_BY.get(name, ()))), None)

    def named(self) -> str | None:
        """Whoever is spoken of by a name or a relation."""
        if self.reading.act in ("amend", "no") and (known := self.contacts_wanted()):
            return known[0]
        found = [each for each in self.reading.all("who") if not is_only("someone", each)]
        return next(iter(found), None) or self.reading.first("relation")

    def contacts_wanted(self) -> list[str]:
        """In "not Maya, Jordan", only Jordan."""
        names = {tuple(words_of(each.name)): each.name for each in self.turn.unit.need(Circle).contacts}
        pairs = pairwise(["", *words_of(self.reading.text)])
        return [
            names[(word,)]
            for before, word in pairs
            if (word,) in names and not holds("leaving_out", [before])
        ]

    def contact(self) -> str | None:
        """Whoever is named or, for "her", whoever was last spoken of."""
        if named := self.named() or next(iter(self.contacts_wanted()), None):
            return named[:MAX_SHORT]
        pronoun = self.reading.all("who") or holds("telling_them", words_of(self.reading.text))
        if not pronoun and self.reading.open not in ("note", "yesno"):
            return None
        facts, arguments = self.last.facts, self.last.arguments
        return facts.get("to") or facts.get("offer", {}).get("contact") or arguments.get("contact")

    def listed(self, words: str | None) -> str | None:
        """What "the second one" means, of the things last listed. Other words come back as they are."""
        place = place_in_list(words) if words and len(words.split()) <= _FEW_WORDS else None
        listed = self.last.listed if place is not None else []
        return listed[place] if place is not None and -len(listed) <= place < len(listed) else words


@dataclass(frozen=True)
class Step:
    """A tool call or, with a `reply`, something to say in its place."""

    tool: str = ""
    arguments: Mapping[str, Any] = field(default_factory=dict)
    reply: Reply | None = None
    # The argument that `reply` asks for. The call is made once that has been given.
    wanted: str | None = None
    # `reply` asks whether the call is what they meant.
    offered: bool = False
    # It answers nothing that was asked, and leaves open whatever was.
    keeps_question: bool = False
    # The arguments before code read their times and addresses. An amendment starts from these.
    as_spoken: Mapping[str, Any] | None = None
    # Said before the tool's own reply.
    opening: str | None = None


Planner = Callable[[Said], Step | None]


def calling(tool: str, /, **arguments: Any) -> Step:
    return Step(tool, {name: value for name, value in arguments.items() if value is not None})


def saying(said: Said, key: str, /, **values: object) -> Step:
    return Step(reply=Reply(said.turn.say(f"conversation.{key}", **values)))


def asking_again(said: Said, opening: str | None = None) -> Step:
    """Read the last question back afresh, so that this reply too has a ticket for the yes."""
    last, unit = said.last, said.turn.unit
    asked = unit.get(Proposal, last.proposal) if last.proposal else None
    if asked and asked.suggested_by and asked.state == "open":
        # Another check-in would go on to the next suggestion, and the yes would be to that.
        return Step(reply=suggestions.ask(unit, asked), opening=opening)
    return Step(last.tool, last.arguments, opening=opening)


def with_spans(tool: str, fixed: Mapping[str, Any] | None = None, /, **spans: SpanKind) -> Planner:
    """The usual planner: some fixed arguments, and others that are each one kind of span."""
    return lambda said: calling(
        tool, **(fixed or {}), **{name: said.span(kind) for name, kind in spans.items()}
    )
