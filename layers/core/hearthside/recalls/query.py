"""An item taken apart into what can be looked up."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from hearthside.recalls.codes import MONTH, find_codes, is_rating, is_trade_name
from hearthside.recalls.item import Item
from hearthside.recalls.spoken import as_heard, fold, readings
from hearthside.recalls.words import (
    ALSO_FOODS,
    COLOURS,
    COMPANY,
    FDA_BRANDS,
    FDA_FORMS,
    FDA_GOODS,
    FILLER,
    HEARD_AS,
    VARIANTS,
    is_unknown,
    joined,
    kind_misspelt,
    plain,
    product,
    related,
    respelled,
    words,
)

_MAX_WORDS = 12
_MAX_CODE = 40
_AFTERTHOUGHT = re.compile(r"\b(?:with|for|from|by|in the|that|which)\b", re.I)
_DENIED = re.compile(
    r"\b(?:no|not(?: sure (?:if|whether)(?: it\W?s| it is| it has)?)?|non|without|sin"
    r"|(?:is|was|are|do|does|did|has|have)n['’]?t)\W(?:(?:have|got|an?|the) ){,2}"
    # A crib with no drop-side repair kit has a drop side.
    r"(?:drop\W?(?:down\W?)?(?:side|rail)s?|inclined?)\b(?! (?:repair|kit|fix|immobili[sz]er))",
    re.I,
)
_CONVERTIBLE = re.compile(r"(?<![\w-])(?:\d|two|three|four|five|six)\W?in\W?(?:1|one)(?![\w-])", re.I)
_COLOUR_ENDINGS = sorted(map(fold, COLOURS), key=len, reverse=True)
_SET_APART = re.compile(r"(.*\d.*?)[-/_ ]+(?:([a-z]{2,4})|\d{3})", re.I)
_PRETEND = frozenset({"play", "pretend", "wooden", "plastic", "rubber", "felt", "squishy"})
_MODEL_YEAR = re.compile(r"199\d|20[0-3]\d")
_YEAR_APART = re.compile(rf"[\s,]+(?:{MONTH} )?(?:{_MODEL_YEAR.pattern})\W*$", re.I)
_UP_TO_MODEL = re.compile(r".*\bmodel\b(?: number| no)?(?: is)?\W*", re.I)


@dataclass(frozen=True)
class Query:
    # The main kind first: "stroller toy" is a toy, "crib with changer" a crib.
    kinds: tuple[str, ...]
    # Telling words of the name, such as "breeze", and every word said.
    words: tuple[str, ...]
    said: frozenset[str]
    # Respelled: the brand as given, then without "Furniture" or "Baby".
    brands: tuple[str, ...]
    brand_words: tuple[str, ...]
    # Its first words, for a brand given with its line, as in "Graco Modes".
    brand_starts: tuple[str, ...]
    # Runs of the name that may be a brand, as in "Graco stroller".
    guesses: tuple[str, ...]
    codes: tuple[str, ...]
    # The model without what may be its colour code.
    bases: tuple[str, ...]
    # False where the model is a name such as "Breeze", which rules out no numbered model.
    numbered: bool
    # Short, or found in the name, so it rules out only the models that look like it.
    doubtful: bool
    model_named: bool
    # A food, a medicine or a cosmetic.
    fda: bool
    may_be_fda: bool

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
        said = [word for word in words(part) if word != "the"] if not is_unknown(part) else []
        names += [joined(part), "".join(said)] if said else []
        while len(said) > 1 and said[-1] in COMPANY:
            said.pop()
            names += ["".join(said)] if not FILLER.issuperset(said) else []
    # Notices print brands in Latin letters, so one in another script would rule them all out.
    return [respelled(name) for name in dict.fromkeys(names) if name.isascii()]


def _guesses(said: list[str], telling: list[str]) -> list[str]:
    """A brand comes before the kind, so runs start at one of the first telling words."""
    runs = [
        said[start:end]
        for start in range(min(len(said), 4))
        for end in range(start + 1, min(start + 3, len(said)) + 1)
        if not set(said[start:end]).isdisjoint(telling) and not product(said[end - 1 : end]).kinds
    ]
    return [respelled("".join(run)) for run in runs if len("".join(run)) > 2]


def is_plainly_a_product(name: str) -> bool:
    """Whether the name ends in a kind that no food, medicine or cosmetic goes by."""
    said = _name_words(_AFTERTHOUGHT.split(name)[0])
    whole = product(said)
    ends_in_it = whole.line or not whole.rest or whole.rest[-1] != said[-1]
    return bool(whole.kinds and ends_in_it) and whole.kinds[-1] not in ALSO_FOODS


def _is_the_fdas(name: str, brand: str) -> bool:
    said = words(_AFTERTHOUGHT.split(name)[0])
    if FDA_BRANDS & {*said, *words(brand)} and not is_plainly_a_product(name):
        return True
    # A bottle of aspirin is a medicine, but a formula bottle is not, and nor is play food.
    a_product = set(product(said).kinds) - ALSO_FOODS or product(said[-1:]).kinds
    if a_product or _PRETEND.intersection(said):
        return False
    # A Spanish name begins with what the thing is: "leche en polvo".
    head = {*said[-1:], "".join(said[-2:]), *(said[:1] if {"de", "en", "para"} & {*said} else ())}
    return bool(FDA_GOODS & head or (FDA_FORMS & head and FDA_GOODS.intersection(said[-2:])))


def _bases(model: str, codes: tuple[str, ...]) -> tuple[str, ...]:
    bases = [code.removesuffix(end) for code in codes[:2] for end in _COLOUR_ENDINGS if code.endswith(end)]
    apart = _SET_APART.fullmatch(model.strip())
    if apart and (apart[2] or "").lower() not in VARIANTS:
        bases += readings(apart[1])[:1]
    return tuple(base for base in dict.fromkeys(bases) if len(base) > 3 and base not in codes)


def _name_words(name: str) -> list[str]:
    said = words(name)[:_MAX_WORDS]
    return said if product(said).kinds else [kind_misspelt(word) or word for word in said]


def _main_kind_first(name: str, kinds: tuple[str, ...]) -> tuple[str, ...]:
    main = product(words(_AFTERTHOUGHT.split(name)[0])).kinds[-1:] if len(kinds) > 1 else ()
    return tuple(dict.fromkeys((*main, *kinds)))


class _Model(NamedTuple):
    codes: tuple[str, ...] = ()
    # The words of a model that has a name, such as "SnugRide 35".
    line_words: tuple[str, ...] = ()
    numbered: bool = False
    doubtful: bool = False


def _model_given(model: str, brand: str) -> _Model:
    model = _CONVERTIBLE.sub(" ", model).strip()
    if is_unknown(model) or (is_trade_name(model) and joined(model) == joined(brand)):
        return _Model()
    heard = as_heard(model)
    named = any(len(piece) > 3 and piece.isalpha() for piece in heard)
    named |= not model.isupper() and any(is_trade_name(piece.upper()) for piece in heard)
    digits = "".join(filter(str.isdigit, "".join(heard)))
    year = _MODEL_YEAR.fullmatch(digits) and all(piece.isdigit() or piece in FILLER for piece in heard)
    numbered = len(digits) > (2 if named or "".join(heard).isdigit() else 0) and not year
    line_words = words(model)[:4] if named and (" " in model or not numbered) else []
    return _Model(readings(model), tuple(line_words), numbered, len(digits) < 3 or is_rating(model))


def _is_a_name(word: str, named: list[str]) -> bool:
    in_capitals = len(word) > 2 and word.istitle() and word.lower() not in VARIANTS
    return word.isalpha() and as_heard(word) == [word.lower()] and (in_capitals or joined(word) in named)


def _bare(model: str, named: list[str]) -> str:
    """The model without a year after it or the product's name before it, as in "GE ADEL50LZ 2020"."""
    parts = _UP_TO_MODEL.sub("", model).split()
    while len(parts) > 1 and _is_a_name(parts[0].strip(","), named):
        parts.pop(0)
    bare = " ".join(parts)
    for shorter in (_YEAR_APART.sub("", bare), bare):
        if len(shorter) > 4 and re.search(r"\d\S*\d", "".join(as_heard(shorter))):
            return shorter
    return model


def _model(name: str, model: str, brand: str) -> _Model:
    given = _model_given(model, brand) if model else _Model()
    if (bare := _bare(model, words(f"{brand} {name}"))) != model:
        alone = _model_given(bare, brand)
        # What was left out may be part of the model after all, so that reading is kept too.
        given = alone._replace(
            codes=tuple(dict.fromkeys((*alone.codes, *given.codes))), line_words=given.line_words
        )
    if given.numbered or not re.search(r"\d|[A-Z]{2}", name):
        return given
    found = [code.text for code in find_codes(plain(name))[0] if len(code.text) > 3]
    # Typed without capitals, "gdi44" is still a model.
    found = [code.upper() if code.islower() else code for code in found]
    in_name = [fold(code) for code in found if not is_trade_name(code) and not is_rating(code)]
    numbered = any(re.search(r"[2-9]", code) for code in in_name)
    return _Model((*in_name[:3], *given.codes), given.line_words, numbered, doubtful=True)


def read_query(item: Item) -> Query:
    # "A crib with no drop side" must not be looked up under "drop side".
    name, brand = _DENIED.sub(" ", item.name), item.brand or ""
    codes, line_words, numbered, doubtful = _model(name, item.model or "", brand)
    codes = tuple(code for code in codes if len(code) <= _MAX_CODE)
    said = _name_words(name)
    described = product([*line_words, *said])
    line = described.line or product(words(brand)).line
    brands = (_brands(brand) if brand else []) + (_brands(line.brand) if line else [])
    of_brand = words(brand) if brands else []
    starts = [of_brand[:end] for end in (1, 2) if end < len(of_brand) and len("".join(of_brand[:end])) > 3]
    telling = [word for word in dict.fromkeys(described.rest) if word not in FILLER and word not in of_brand]
    kinds = _main_kind_first(name, described.kinds) + ((line.kind,) if line else ())
    everything = [*words(brand), *line_words, *said, *described.rest]
    # Outside the vocabulary, the last of several words says what the thing is, so it is not the brand.
    head = {respelled(word) for word in said[1:][-1:] if not kinds} | set(map(respelled, FDA_GOODS & {*said}))
    return Query(
        kinds=tuple(dict.fromkeys(kinds)),
        words=tuple(telling),
        said=frozenset((*everything, *map("".join, pairwise(everything)))),
        brands=tuple(dict.fromkeys(brands)),
        brand_words=tuple(of_brand),
        brand_starts=tuple(respelled("".join(start)) for start in starts if not FILLER.issuperset(start)),
        guesses=tuple(guess for guess in dict.fromkeys(_guesses(said, telling)) if guess not in head),
        codes=codes,
        bases=_bases(item.model or "", codes),
        numbered=numbered and bool(codes),
        doubtful=doubtful,
        model_named=not set(line_words).isdisjoint(telling),
        fda=item.is_medicine or _is_the_fdas(name, brand),
        may_be_fda=not is_plainly_a_product(name),
    )
