"""What a card shows. The browser draws this shape and decides nothing."""

from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict


class Action(TypedDict):
    """A button. It calls `tool`, answers the result's proposal with `answer`, or opens `href`."""

    label: str
    tool: NotRequired[str]
    arguments: NotRequired[dict[str, Any]]
    answer: NotRequired[bool]
    href: NotRequired[str]
    primary: NotRequired[bool]


class Line(TypedDict):
    text: str
    detail: NotRequired[str]
    # For bars: 1 is the usual height.
    value: NotRequired[float | None]
    action: NotRequired[Action]


class Section(TypedDict):
    style: Literal["text", "bullets", "steps", "quote", "rows", "bars"]
    lines: list[Line]
    heading: NotRequired[str]


class Card(TypedDict):
    kind: str
    tone: Literal["neutral", "green", "yellow", "red"]
    title: str
    sections: list[Section]
    actions: list[Action]
    # A word or two above the title, so that the tone never rests on colour alone.
    label: NotRequired[str]
    countdown_seconds: NotRequired[int]


def lines(*texts: str) -> list[Line]:
    return [{"text": text} for text in texts]


def note(text: str, kind: str = "note") -> Card:
    """A card of one sentence."""
    return {"kind": kind, "tone": "neutral", "title": text, "sections": [], "actions": []}
