"""Which products some words describe.

The model's spans often cut a name in pieces, and a piece that is looked up alone may be cleared when the
whole is recalled. So the spans only say where to look, and the recalls vocabulary says what is one product.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise, takewhile
from typing import NamedTuple

from hearthside.conversation.planning.steps import MAX_SHORT
from hearthside.home.brands import proper_names
from hearthside.home.vocabulary import WORDS
from hearthside.language.reading import Reading
from hearthside.language.scheme import SpanKind
from hearthside.language.tokens import words_in, words_of
from hearthside.language.word_lists import holds, is_only, length_at
from hearthside.recalls.bans import BAN_WORDS
from hearthside.recalls.dates import DATE
from hearthside.recalls.label import marks_in
from hearthside.recalls.spoken import spelt_out
from hearthside.recalls.words import (
    COMPANY,
    FDA_BRANDS,
    FDA_GOODS,
    FILLER,
    joined,
    kind_named,
    product,
    related,
    words,
)

_LONGEST_KIND = 6
_MOST_BEFORE_A_NAME = 4
_PAUSE = re.compile(r"[,.;:!?।](?:\s|$)|\n")
_TOKEN = re.compile(r"[^\s,.;:!?।]+(?:[.,][^\s,.;:!?।]+)*")
_CAPITALS = re.compile(r"(?: (?!I\b)[A-Z][a-z]\w*)+")
_CODE = re.compile(r"(?=\S*[A-Z])(?=\S*\d\S*\d)[a-z]?[A-Z\d-]{4,}")
_WHEN = re.compile(rf"\b(?:in|since|from|around|en|desde) (?:like )?{DATE}", re.I)
_CALLED_A_CODE = re.compile(r"\b(?:model|sku|item|style|article|says|reads)(?: number)?(?: is)?,? $", re.I)
_KEEPS_ITS_END = re.compile(r"\b(?:in\W+one|(?:ride|clip|hook)\W+on)$", re.I)
_A_CLAUSE = re.compile(r"(?<=\S) (?:that|which|who|we|i|she|he|made|manufactured)\b.*|['’]s$", re.I)
_WHOSE = re.compile(r"\b(?:[Mm]y|[Oo]ur|[Hh]is|[Hh]er|[Tt]heir) [a-z]+['’]s$")
_WHERE_IT_IS = re.compile(WORDS["requests"]["where_it_is"], re.X)
_HOLDS_GOODS = re.compile(WORDS["requests"]["holds_goods"], re.I)
_ASIDES = frozenset(words_of(WORDS["asides"]))
_BEING = frozenset(words_of(WORDS["being"]))


class _Place(NamedTuple):
    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def gap(self, other: "_Place") -> int:
        """Below zero where they overlap."""
        return max(self.start - other.end, other.start - self.end)

    def spanning(self, other: "_Place") -> "_Place":
        return _Place(min(self.start, other.start), max(self.end, other.end))


@dataclass
class _Product:
    place: _Place
    # What was said of it elsewhere: the "padded" of "some cute padded ones".
    also: list[str] = field(default_factory=list)


def _is_chatter(said: str) -> bool:
    """A capital may make a name of any word, as in Safety First."""
    spoken = words_of(said)
    small = _ASIDES.issuperset(spoken) or _BEING.issuperset(spoken) or is_only("opens_a_name", said)
    return small and (said.islower() or said == "I")


def _trails(said: str) -> bool:
    return _is_chatter(said) or (said.islower() and is_only("in_no_name", said))


def _trimmed(text: str, tokens: list[_Place]) -> list[_Place]:
    while tokens and _trails(tokens[-1].of(text)) and not _KEEPS_ITS_END.search(text[: tokens[-1].end]):
        tokens = tokens[:-1]
    while tokens and is_only("opens_a_name", tokens[0].of(text)):
        tokens = tokens[1:]
    return [tokens[0].spanning(tokens[-1])] if tokens else []


def _has_a_name(text: str, place: _Place) -> bool:
    said = place.of(text)
    return not (said[1:] if _opens_a_sentence(text, place) else said).islower()


def _pieces(text: str, place: _Place) -> list[_Place]:
    """A name runs across neither a pause nor an "is", and does not end in chatter."""
    runs: list[list[_Place]] = [[]]
    for found in _TOKEN.finditer(text, place.start, place.end):
        token = _Place(*found.span())
        being = not _BEING.isdisjoint(words_of(found[0]))
        if being or (runs[-1] and _PAUSE.search(text[runs[-1][-1].end : token.start])):
            runs.append([])
        runs[-1] += [] if being else [token]
    pieces = [piece for run in runs for piece in _trimmed(text, run)]
    named = [piece for piece in pieces[1:] if _kinds(piece.of(text)) or _has_a_name(text, piece)]
    return pieces[:1] + named


def _places(reading: Reading, *kinds: SpanKind) -> list[_Place]:
    found = []
    for kind in kinds:
        for start, said in zip(reading.places.get(kind, ()), reading.all(kind), strict=True):
            place = _Place(start, start + len(said))
            if not is_only("something", said):
                found += _pieces(reading.text, place) if kind == "item" else [place]
    return sorted(found)


def says_what_it_is(text: str) -> bool:
    """ "The dresser is a Malm" describes a thing, where "is the dresser recalled" asks about one."""
    spoken = words_of(text)
    return any(
        word in _BEING and length_at("opens_a_name", spoken, at + 1)
        for at, word in enumerate(spoken[:-1])
        if at
    )


def bare_name(text: str) -> str:
    """The "Malm" of "yes, I think it's the Malm one"."""
    tokens = _tokens(text)
    # In Hindi the "is" comes last.
    being = [at for at, token in enumerate(tokens[:-1]) if not _BEING.isdisjoint(words_of(token.of(text)))]
    tokens = tokens[being[0] + 1 :] if being else tokens
    while tokens and any(is_only(name, tokens[0].of(text)) for name in ("assent", "padding", "something")):
        tokens = tokens[1:]
    name = "".join(place.of(text) for place in _trimmed(text, tokens))
    return "" if is_only("assent", text) or is_only("something", name) else name


def line_apart(said: str) -> dict[str, str]:
    """Split a known product line, such as "IKEA Malm", into its brand and model."""
    line = product(words(said)).line
    if line and said.casefold().startswith(f"{line.brand.casefold()} "):
        return {"brand": said[: len(line.brand)], "model": said[len(line.brand) + 1 :]}
    return {"model": said}


def _kinds(said: str) -> tuple[str, ...]:
    return product(words(said)).kinds


def _is_a_kind(said: str) -> bool:
    """Whether the words name a kind, or a line such as "Rock n Play", with nothing to spare."""
    each = said.split()
    if is_only("joiner", each[0]) or is_only("joiner", each[-1]):
        return False
    whole = product(words(said)).line
    shorter = (product(words(" ".join(part))).line for part in (each[1:], each[:-1]))
    return bool(kind_named(joined(said)) or (whole and whole not in shorter))


def _kind_places(text: str) -> Iterator[_Place]:
    """From the end and longest first, as the recalls vocabulary reads a name."""
    found = words_in(text)
    end = len(found)
    while end:
        runs = (
            (at, _Place(found[at].start, found[end - 1].end))
            for at in range(max(0, end - _LONGEST_KIND), end)
        )
        named = (
            (at, run) for at, run in runs if not _PAUSE.search(run.of(text)) and _is_a_kind(run.of(text))
        )
        end, place = next(named, (end - 1, None))
        if place:
            yield place


def _tokens(text: str) -> list[_Place]:
    return [_Place(*found.span()) for found in _TOKEN.finditer(text)]


def _touching(text: str, places: list[_Place]) -> list[_Place]:
    """Places with only a space or a hyphen between them are one."""
    whole: list[_Place] = []
    for place in sorted(places):
        if whole and not text[whole[-1].end : place.start].strip(" -"):
            whole[-1] = whole[-1].spanning(place)
        else:
            whole.append(place)
    return whole


def _codes(reading: Reading) -> list[_Place]:
    """Each model whole, since half of one rules out the very recall that lists it."""
    text, labels = reading.text, _places(reading, "label")
    tokens = _tokens(text)

    def spelt(place: _Place) -> bool:
        said = place.of(text)
        return bool(re.search(r"\d", said)) or is_only("spelling", said)

    found = _places(reading, "model") + [
        place for place in _places(reading, "address") if "@" not in text and spelt(place)
    ]
    names = [*labels, *_places(reading, "item")]
    found += [
        token
        for token in tokens
        if _CODE.fullmatch(token.of(text)) and all(token.gap(name) >= 0 for name in names)
    ]
    found += [
        run
        for run in map(_Place._make, spelt_out(text))
        if _CALLED_A_CODE.search(text[: run.start]) or any(run.gap(place) < 0 for place in found)
        if all(run.gap(name) >= 0 for name in (*names, *_places(reading, "brand")))
    ]
    beside = [
        token
        for token in tokens
        if spelt(token) and all(token.gap(name) >= 0 for name in _places(reading, "item", "brand"))
    ]
    runs = [run for run in _touching(text, found + beside) if any(run.gap(place) < 0 for place in found)]
    others = [_Place(*span) for span in (*marks_in(text), *(when.span() for when in _WHEN.finditer(text)))]
    return [part for run in runs for part in _outside(text, run, others)]


def _outside(text: str, place: _Place, others: list[_Place]) -> list[_Place]:
    """What is left of a model without the date or the lot that was said beside it."""
    if all(place.gap(other) >= 0 for other in others):
        return [place]
    left = (token for token in _tokens(text) if token.gap(place) < 0)
    return _touching(text, [token for token in left if all(token.gap(other) >= 0 for other in others)])


def model_in(reading: Reading) -> str | None:
    return " ".join(code.of(reading.text) for code in _codes(reading))[:MAX_SHORT] or None


def label_in(reading: Reading) -> str | None:
    """The date made, the lot and the serial, each with the words that say which it is."""
    marks = [reading.text[start:end] for start, end in marks_in(reading.text)]
    codes = _codes(reading)
    marked = [place for place in _places(reading, "label") if all(place.gap(code) >= 0 for code in codes)]
    return (", ".join(marks) or " ".join(place.of(reading.text) for place in marked))[:MAX_SHORT] or None


def _with_its_opening(text: str, place: _Place, taken: list[_Place]) -> _Place:
    """Back to the "a" or "her" that opens the name, or else over the words in capitals before it."""
    before = [token for token in _tokens(text) if token.start < place.start]
    capitals = reached = place
    for token in reversed(before[-_MOST_BEFORE_A_NAME - 1 :]):
        said = token.of(text)
        if _PAUSE.search(text[token.end : reached.start]) or any(token.gap(other) < 0 for other in taken):
            break
        capital = said[0].isupper() and said != "I" and not _opens_a_sentence(text, token)
        if not capital and is_only("opens_a_name", said):
            return reached
        if not capital and (holds("in_no_name", words_of(said)) or not _BEING.isdisjoint(words_of(said))):
            break
        if capital and capitals == reached:
            capitals = capitals.spanning(token)
        reached = reached.spanning(token)
    return capitals


def _opens_a_sentence(text: str, token: _Place) -> bool:
    return text[: token.start].rstrip(" ¿¡")[-1:] in ".!?\n"


def _phrases(reading: Reading, codes: list[_Place]) -> list[_Place]:
    text, named = reading.text, _places(reading, "item")
    elsewhere = _places(reading, "room", "label")
    brands = [brand for brand in _brands(reading) if all(brand.gap(code) >= 0 for code in codes)]
    kinds = sorted(kind for kind in _kind_places(text) if all(kind.gap(other) >= 0 for other in elsewhere))
    near = [kind for kind in kinds if any(kind.gap(place) <= 1 for place in named + brands)]
    # With no product marked, the cupboard of "a jar of Jif in the cupboard" is only where it is kept.
    unmarked = [kind for kind in kinds if not _HOLDS_GOODS.search(text[: kind.start])]
    cores = (named + near) or unmarked[:1]
    found = [run for run in _touching(text, cores + brands) if any(run.gap(core) < 0 for core in cores)]
    # A model in words, such as "Breeze", may stand in the middle of the name.
    numbered = [code for code in codes if re.search(r"\d", code.of(text)) or len(codes) == 1]
    taken = [*elsewhere, *numbered, *_places(reading, "source")]
    return _touching(text, [_with_its_opening(text, place, taken) for place in found])


def _is_another(text: str, last: _Place, place: _Place) -> bool:
    between, said = words_of(text[last.end : place.start]), place.of(text)
    old, new = _kinds(last.of(text)), _kinds(said)
    if between[:1] and between[0] in _BEING and not holds("joiner", between):
        return False
    clause = words_of(_PAUSE.split(text[last.start : place.start])[-1])
    if not new and said.islower() and holds("belongs_to", clause):
        # The crank of "the one with the lights and the crank".
        return False
    if holds("joiner", between[-3:]) and length_at("opens_a_name", between, len(between) - 1):
        return True
    if not (old and new) or (between and length_at("belongs_to", between, 0)):
        return False
    if between[1:] and not (holds("joiner", between) or _PAUSE.search(text[last.end : place.start])):
        # The crib of "the monitor over the crib" only says where it is.
        return False
    return holds("joiner", between) or new[-1] not in {*old, *related(old)} or between == []


def _worth_keeping(text: str, place: _Place) -> list[str]:
    """Of a phrase apart from the name, only what may identify the product. The rest would be said aloud."""
    said = place.of(text)
    each = said.split()
    # Where no name has a capital, a word or two may be one.
    short = len(each) <= 2 and not (holds("in_no_name", words_of(said)) or any(proper_names(text)))
    if short or product(words(said)).line or kind_named(joined(said)):
        return each
    return [word for word in each if not word.islower() or BAN_WORDS.intersection(words(word))]


def _is_half_a_brand(text: str, last: _Place, place: _Place, brands: list[_Place]) -> bool:
    """The "Lovey" of "Lovey and Grink pajamas"."""
    joins = is_only("joiner", text[last.end : place.start])
    return joins and last in brands and any(brand.start == place.start for brand in brands)


def _grouped(text: str, phrases: list[_Place], brands: list[_Place]) -> list[_Product]:
    found: list[_Product] = []
    for place in phrases:
        if found and _is_half_a_brand(text, found[-1].place, place, brands):
            found[-1].place = found[-1].place.spanning(place)
            continue
        if not found or _is_another(text, found[-1].place, place):
            found.append(_Product(place))
            continue
        last = found[-1]
        whole, known = last.place.spanning(place), set(words(last.place.of(text)))
        between = words_of(text[last.place.end : place.start])
        if known <= set(words(place.of(text))):
            last.place = place
        elif not _PAUSE.search(whole.of(text)) and len(between) <= 2 and _BEING.isdisjoint(between):
            last.place = whole
        elif _kinds(place.of(text)) and not _kinds(last.place.of(text)):
            last.also += _worth_keeping(text, last.place)
            last.place = place
        else:
            last.also += [word for word in _worth_keeping(text, place) if not known.issuperset(words(word))]
    return found


def _is_plainly_a_brand(text: str, brand: _Place, name: _Place) -> bool:
    """A wrong brand clears a product, whereas one that is left in the name is still looked for."""
    if _WHOSE.search(text[: brand.end]):
        return False
    said = brand.of(text).split()
    at_an_end = brand.start <= name.start or brand.end >= name.end
    in_a_kind = any(
        brand.gap(kind) < 0 and (kind.end > brand.end or kind.start < brand.start)
        for kind in _kind_places(text)
    )
    # The "baby" of "baby brezza" is part of a firm's name.
    plain = [word for word in said if word.islower() and FILLER.issuperset(words(word))]
    describes = len(said) > 1 and (plain == said or not COMPANY.issuperset(words(" ".join(plain))))
    holds_the_kind = kind_named(joined(said[-1])) and _kinds(name.of(text)) == _kinds(brand.of(text))
    describes = describes or bool(kind_named(joined(brand.of(text))) or holds_the_kind)
    return at_an_end and not (in_a_kind or describes or (brand.start <= name.start and brand.end >= name.end))


def _bare(name: str) -> str:
    """Without the talk around it, as in "naps in the Nova swing that we were given"."""
    clause = _A_CLAUSE.search(name)
    if clause and _kinds(name[: clause.start()]) and not BAN_WORDS.intersection(words(clause[0])):
        name = name[: clause.start()]
    each = name.split()
    for at in range(len(each) - 1, 0, -1):
        before, after = " ".join(each[:at]), " ".join(each[at + 1 :])
        if is_only("opens_a_name", each[at]) and before.islower() and _kinds(after) and not _kinds(before):
            return after if after[0].isupper() else name
    return name


def _described(text: str, found: _Product, brands: list[_Place], codes: list[_Place]) -> dict[str, str]:
    place, item = found.place, {}
    if any(name in place.of(text) for name in proper_names(text)):
        # Beside a name in capitals, the "bamboo" of "the bamboo one" is no brand, and would clear it.
        brands = [brand for brand in brands if not brand.of(text).islower() or brand.gap(place) < 0]
    if brands and all(map(_is_chatter, text[place.start : brands[0].start].split())):
        place = _Place(max(place.start, brands[0].start), place.end) if brands[0].end < place.end else place
    # The "Blossom" of "it's a Graco Blossom", which the model may leave unmarked.
    lines = [_CAPITALS.match(text, brand.end) for brand in brands if brand.start >= place.end]
    also = [*found.also, *(line[0].strip() for line in lines if line)]
    if len(brands) == 1 and _is_plainly_a_brand(text, brands[0], place):
        brand = brands[0]
        item["brand"] = brand.of(text)
        if brand.gap(place) < 0:
            first = brand.start <= place.start
            place = _Place(brand.end, place.end) if first else _Place(place.start, brand.start)
        brands = []
    outside = [brand.of(text) for brand in brands if brand.gap(place) >= 0]
    if models := [code.of(text) for code in codes if code.start < place.start or code.end > place.end]:
        item["model"] = " ".join(models)
    elif "brand" in (apart := line_apart(item.get("brand", ""))):
        item |= apart
    name = _bare(_WHERE_IT_IS.sub("", place.of(text)).strip(" -"))
    elsewhere = " ".join([*outside, *item.values()]).split()
    also = [word for word in dict.fromkeys(" ".join(also).split()) if word not in elsewhere]
    item["name"] = " ".join([*outside, *also, name])
    return item


def _with_its_side(item: dict[str, str], found: _Product, after: str) -> dict[str, str]:
    """Few people know the name of a drop-side crib, so they say what it does."""
    said = words_of(after)
    if _kinds(item["name"]) != ("crib",) or not holds("side_drops", said):
        return item
    name = item["name"].replace(" ".join(found.also), "", 1).strip()
    return {**item, "name": name if holds("denies_next", said) else f"drop-side {name}"}


def fda_goods_in(text: str) -> str | None:
    """A food or the like, which the model may not mark since it is no kind of product that we check."""
    named = [token for token in _tokens(text) if (FDA_GOODS | FDA_BRANDS).intersection(words(token.of(text)))]
    return _touching(text, named)[0].of(text)[:MAX_SHORT] if named else None


def name_in(text: str, brand: str | None) -> str | None:
    """A brand and the words after it, where the model marked no product: "Boar's Head liverwurst"."""
    if not (name := brand or next(proper_names(text), None)):
        return None
    after = _PAUSE.split(text.partition(name)[2])[0].split()[:2]
    return " ".join([name, *takewhile(_may_be_in_a_name, after)])[:MAX_SHORT]


def _may_be_in_a_name(word: str) -> bool:
    talk = holds("in_no_name", words_of(word)) or is_only("small", word) or _is_chatter(word)
    return word.isalpha() and not (talk or FILLER.issuperset(words(word)))


def _brands(reading: Reading) -> list[_Place]:
    """A name that the model marks as a thing of its own, just before a product, is that product's brand."""
    text = reading.text
    return _places(reading, "brand") or [
        name
        for name, thing in pairwise(_places(reading, "item"))
        if name.gap(thing) == 1 and _has_a_name(text, name) and not _kinds(name.of(text))
    ]


def products_in(reading: Reading) -> list[dict[str, str]]:
    """Each product's name, with the brand and the model that were said nearest to it."""
    text, codes = reading.text, _codes(reading)
    brands = [brand for brand in _brands(reading) if all(brand.gap(code) >= 0 for code in codes)]
    found = _grouped(text, _phrases(reading, codes), brands)

    def its(each: _Product, places: list[_Place]) -> list[_Place]:
        return [place for place in places if min(found, key=lambda one: one.place.gap(place)) is each]

    items = []
    for each, end in zip(found, [*(one.place.start for one in found[1:]), None], strict=False):
        item = _described(text, each, _touching(text, its(each, brands)), its(each, codes))
        item = _with_its_side(item, each, text[each.place.end : end])
        items.append({part: said[:MAX_SHORT] for part, said in item.items()})
    return items
