"""Settling an item's brand from all that was said, since a wrong one would clear a recalled product."""

import re
from collections.abc import Iterator
from dataclasses import replace

from hearthside.home.records import Belonging
from hearthside.recalls import MATCHES, RecallIndex, check
from hearthside.recalls.item import MAX_FIELD
from hearthside.recalls.makers import describes, maker_in
from hearthside.recalls.words import FILLER, SHOPS, joined, product, words

# A capital that opens a sentence says nothing.
_PROPER = re.compile(r"(?<=[\w,] )(?!I\b)[A-Z][A-Za-z'’&-]*(?: (?!I\b)[A-Z][A-Za-z'’&-]*)*(?![\w-])")
_MOST_TRIED = 4


def proper_names(text: str) -> Iterator[str]:
    for name in _PROPER.findall(text):
        if not FILLER.issuperset(product(words(name)).rest) and joined(name) not in SHOPS:
            yield name[:MAX_FIELD]


def _name_that_fits(index: RecallIndex, item: Belonging, text: str) -> str | None:
    """Of the names in the words, the one that a recall fits best, or else the one nearest to the kind."""
    ask = None if item.brand or text.istitle() or text.isupper() else check(index, item.item).ask
    if not ask or (ask.about != "brand" and not any(map(item.name.startswith, proper_names(text)))):
        return None
    found = []
    for name in list(proper_names(text))[:_MOST_TRIED]:
        result = check(index, replace(item.item, brand=name))
        first = result.recalls[0] if result.recalls else None
        # A name from elsewhere in the sentence may be a person's, so a listed model must bear it out.
        if name in item.name or (first and first.reason in ("model", "label") and first.match != "possible"):
            vague = result.match == "possible" and first and not first.model
            rank = MATCHES.index("none" if vague else result.match)
            found.append((rank, not result.ruled_out, -item.name.find(name), name))
    return min(found)[-1] if found else None


def _without(text: str, heard: str) -> str:
    """The text less whatever part of the heard name it holds."""
    said = [re.escape(word) for word in heard.split()]
    parts = (" ".join(said[start:end]) for start in range(len(said)) for end in range(len(said), start, -1))
    pattern = "|".join(sorted(parts, key=len, reverse=True))
    return " ".join(re.sub(rf"(?<!\S)(?:{pattern})(?!\S)", "", text, flags=re.I).split())


def settle_brand(index: RecallIndex, item: Belonging, text: str, *, asked: bool = False) -> None:
    """`asked` says that the words answer a question about the brand."""
    given = item.brand or ""
    maker = maker_in(index, item.item, text, asked=asked)
    # A brand that is more than a description gives way only to a fuller or better spelt form of itself.
    doubtful = not given or (given.islower() and (asked or describes(index, given)))
    if maker and (doubtful or not set(words(given)).isdisjoint(words(maker.heard))):
        name = f"{'' if asked else _without(given, maker.heard)} {_without(item.name, maker.heard)}".strip()
        keeps_its_kind = name and product(words(name)).kinds[-1:] == product(words(item.name)).kinds[-1:]
        if keeps_its_kind and maker.name.casefold() not in item.name.casefold():
            item.name = name[:MAX_FIELD]
        item.brand = maker.name
    elif text and given.islower() and describes(index, given):
        item.brand, item.name = None, item.title[:MAX_FIELD]
    elif not given:
        item.brand = _name_that_fits(index, item, text)
