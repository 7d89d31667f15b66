"""The terms under which a notice is filed in the index."""

import re
from collections.abc import Iterator
from enum import StrEnum
from functools import lru_cache
from itertools import accumulate, islice

from hearthside.recalls.notice import Notice
from hearthside.recalls.scope import Scope, firm_of, heading
from hearthside.recalls.words import (
    COMPANY,
    FILLER,
    joined,
    kind_named,
    plain,
    product,
    respelled,
    rough_sound,
    widened,
    words,
    world,
)

_PROPER = re.compile(
    r"\b[a-z]?[A-Z0-9][\w'’]*(?:(?:[ -]| (?:&|and|'?n'?|on|to|of) |\. ?)[A-Z0-9][\w'’]*){0,5}"
    r"|[\"“][^\"”]{2,30}[\"”]"
)
_TITLE_VERBS = re.compile(r"\b(?:CPSC|Recall(?:s|ed)?|(?:Re-?)?announces?|Expands?)\b|[,;:()]", re.I)
NAME = r"[a-z]?[A-Z][\w'’]*(?:[ -](?:(?:&|and) )?[A-Z0-9][\w'’]*){0,3}"
_BRANDED = re.compile(rf"({NAME})[- ]brand|[\"“]({NAME})[\"”] (?:is printed|appears|logo)")
_OPENING = 600
_TRADES = frozenset(words("bikes cycles sports apparel designs"))


class Term(StrEnum):
    KIND = "k:"
    KIND_MENTIONED = "j:"
    WORD = "h:"
    WORD_MENTIONED = "w:"
    NAME = "n:"
    NAME_MENTIONED = "m:"
    FIRM_SOUND = "s:"
    CODE = "c:"
    WORLD = "f:"


# Notices that give their models as prefixes or ranges.
SPANS = "spans"


def _runs(phrases: list[str], longest: int) -> set[str]:
    """There is no brand field, so any short run of words may be the brand."""
    runs: set[str] = set()
    for said in map(words, set(phrases)):
        for start, first in enumerate(said):
            runs.update(islice(accumulate(said[start : start + longest]), first in FILLER, None))
    return runs


@lru_cache(maxsize=50_000)
def _name(run: str) -> str | None:
    usable = len(run) > 1 and not kind_named(run) and (run.isalpha() or sum(map(str.isdigit, run)) < 4)
    return respelled(run) if usable else None


def _names(phrases: list[str], longest: int) -> set[str]:
    return {name for run in _runs(phrases, longest) if (name := _name(run))}


def printed_names(notice: Notice) -> set[str]:
    """The names that could be this product's brand: in its heading, or quoted from its label."""
    return _names(
        [*heading(notice), *re.findall(r"[\"“]([^\"”]{3,30})[\"”]", notice.description[:_OPENING])], 3
    )


def firms_named(notice: Notice) -> Iterator[str]:
    """Each with and without its "Inc." or "Baby"."""
    branded = (first or second for first, second in _BRANDED.findall(plain(notice.description)))
    for name in (firm_of(notice), *branded):
        said = plain(name).removeprefix("The ").split()
        while said:
            yield " ".join(said).strip(",")
            said = said[:-1] if (COMPANY | _TRADES).issuperset(words(said[-1])) else []


def notice_terms(notice: Notice, scope: Scope) -> set[str]:
    head = [part for text in heading(notice) for part in _TITLE_VERBS.split(text)]
    body = plain(" . ".join((notice.description, *notice.captions)))
    proper = list(dict.fromkeys(_PROPER.findall(body)))
    firms = [firm.split(",")[0] for firm in notice.firms]
    head_words = words(" ".join(head))
    opening = words(body[:_OPENING])
    kinds = widened([kind for part in head for kind in product(words(part)).kinds])
    names = _names(head, 4) | _names(firms, 3)
    filed = {
        Term.KIND: kinds,
        Term.KIND_MENTIONED: widened(product(opening).kinds) - kinds,
        Term.WORLD: set(map(world, kinds)),
        Term.WORD: set(head_words) - FILLER,
        Term.WORD_MENTIONED: {*opening, *words(" ".join(proper))} - FILLER - set(head_words),
        Term.NAME: names,
        Term.NAME_MENTIONED: _names(
            [*proper, *notice.title.split(";")[1:], *re.findall(r" Sold .*", notice.title)], 3
        )
        - names,
        Term.FIRM_SOUND: {rough_sound(respelled(joined(firm))) for firm in firms_named(notice)},
        Term.CODE: set(scope.models.exact),
    }
    terms = {term + value for term, values in filed.items() for value in values}
    return terms | {SPANS} if scope.models.prefixes or scope.models.ranges else terms
