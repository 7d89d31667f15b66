"""An item taken apart into what can be looked up."""

import re
from dataclasses import dataclass
from itertools import pairwise

from hearthside.recalls.codes import find_codes
from hearthside.recalls.item import Item
from hearthside.recalls.spoken import as_heard, fold, readings
from hearthside.recalls.words import (
    COMPANY,
    FILLER,
    HEARD_AS,
    NOT_KNOWN,
    joined,
    plain,
    product,
    related,
    respelled,
    words,
)

_MAX_WORDS = 12
_MAX_CODE = 40
_AFTERTHOUGHT = re.compile(r"\b(?:with|for|from|in the|that|which)\b", re.I)


@dataclass(frozen=True)
class Query:
    # The main kind first: "stroller toy" is a toy, "crib with changer" a crib.
    kinds: tuple[str, ...]
    # Telling words of the name, such as "breeze", and every word said.
    words: tuple[str, ...]
    said: frozenset[str]
    # Respelled: the brand as given, then without "Furniture" or "Baby".
    brands: tuple[str, ...]
    # Its first words, for a brand given with its line, as in "Graco Modes".
    brand_starts: tuple[str, ...]
    # Runs of the name that may be a brand, as in "Graco stroller".
    guesses: tuple[str, ...]
    codes: tuple[str, ...]
    # False where the model is a name such as "Breeze", which rules out no numbered model.
    numbered: bool
    model_named: bool

    @property
    def kind(self) -> str | None:
        return self.kinds[0] if self.kinds else None

    @property
    def same_kinds(self) -> list[str]:
        """A "lounger pillow" is as much one as the other."""
        akin = related(self.kinds[:1])
        return [kind for kind in self.kinds if kind == self.kind or kind in akin]

    @property
    def pairs(self) -> dict[str, str]:
        """Each telling word joined to a neighbour, since "Lite Rider" may be printed "LiteRider"."""
        return {word: respelled(a + b) for a, b in pairwise(self.words) for word in (a, b)}


def _brands(brand: str) -> list[str]:
    names = []
    # "Hills dale" is one word, with no plural in it.
    spellings = [brand, re.sub(r"(?<=s)\W+", "", brand), HEARD_AS.get(joined(brand), "")]
    for part in dict.fromkeys([*spellings, *re.split(r"\bby\b|[/,(]", brand, flags=re.I)[:3]]):
        said = [word for word in words(part) if word != "the"] if joined(part) not in NOT_KNOWN else []
        names += [joined(part), "".join(said)] if said else []
        while len(said) > 1 and said[-1] in COMPANY:
            said.pop()
            names += ["".join(said)] if not FILLER.issuperset(said) else []
    return [respelled(name) for name in dict.fromkeys(names)]


def _guesses(said: list[str], telling: list[str]) -> list[str]:
    """A brand comes before the kind, so runs start at one of the first telling words."""
    runs = [
        said[start:end]
        for start in range(min(len(said), 4))
        for end in range(start + 1, min(start + 3, len(said)) + 1)
        if not set(said[start:end]).isdisjoint(telling) and not product(said[end - 1 : end]).kinds
    ]
    return [respelled("".join(run)) for run in runs if len("".join(run)) > 2]


def _main_kind_first(name: str, kinds: tuple[str, ...]) -> tuple[str, ...]:
    main = product(words(_AFTERTHOUGHT.split(name)[0])).kinds[-1:]
    return tuple(dict.fromkeys((*main, *kinds)))


def _model_style(model: str) -> tuple[bool, bool]:
    """Whether it holds a name ("SnugRide 35"), and whether a code ("SR-35", "three five")."""
    heard = as_heard(model)
    named = any(len(piece) > 3 and piece.isalpha() for piece in heard)
    return named, sum(map(str.isdigit, "".join(heard))) > (2 if named else 0)


def read_query(item: Item) -> Query:
    model = "" if joined(item.model or "") in NOT_KNOWN else item.model or ""
    codes = readings(model)
    named, numbered = _model_style(model)
    if not numbered:
        in_name = tuple(fold(code.text) for code in find_codes(plain(item.name))[0] if len(code.text) > 3)
        codes, numbered = (*in_name[:3], *codes), any(re.search(r"[2-9]", code) for code in in_name)
    said = words(item.name)[:_MAX_WORDS]
    line_words = words(model)[:4] if named and (" " in model.strip() or not numbered) else []
    described = product([*line_words, *said])
    brand = item.brand or ""
    line = described.line or product(words(brand)).line
    brands = _brands(brand) + (_brands(line.brand) if line else [])
    of_brand = words(brand) if brands else []
    starts = [of_brand[:end] for end in (1, 2) if end < len(of_brand) and len("".join(of_brand[:end])) > 3]
    telling = [word for word in dict.fromkeys(described.rest) if word not in FILLER and word not in of_brand]
    kinds = _main_kind_first(item.name, described.kinds) + ((line.kind,) if line else ())
    everything = [*words(brand), *line_words, *said, *described.rest]
    return Query(
        kinds=tuple(dict.fromkeys(kinds)),
        words=tuple(telling),
        said=frozenset((*everything, *map("".join, pairwise(everything)))),
        brands=tuple(dict.fromkeys(brands)),
        brand_starts=tuple(respelled("".join(start)) for start in starts if not FILLER.issuperset(start)),
        guesses=tuple(dict.fromkeys(_guesses(said, telling))),
        codes=tuple(code for code in codes if len(code) <= _MAX_CODE),
        numbered=numbered,
        model_named=not set(line_words).isdisjoint(telling),
    )
