"""Chooses a tool for a person's words, with no model."""

import re
from typing import NamedTuple

from hearthside.host.link import Json
from hearthside.wording.words import plain


class Step(NamedTuple):
    tool: str
    arguments: Json


def yes_or_no(text: str) -> bool | None:
    words = plain(text[:200]).removesuffix(" please").removesuffix(" thanks")
    return {"yes": True, "yeah": True, "send it": True, "no": False, "cancel": False}.get(words)


def plan(text: str, source: str) -> Step:
    if source == "pasted":
        return Step("check_situation", {"text": text, "source": "pasted"})
    if source == "label":
        return Step("check_item", {"name": text[:200]})
    if found := re.match(r"(?is)(?:tell|text|message) (my \w+|\w+) (?:that )?(.+)", text):
        return Step("notify_trusted_contact", {"contact": found[1], "message": found[2]})
    if re.match(r"(?:hello|hi|good morning|whats new|check in)\b", plain(text)):
        return Step("check_in", {})
    if re.search(r"\b(?:my people|my contacts|what do you tell)\b", plain(text)):
        return Step("get_my_people", {})
    return Step("check_situation", {"text": text})
