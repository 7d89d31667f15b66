"""Finding, anywhere in someone's words, the name of a firm that has recalled their kind of product.

A recogniser writes Duraflame as "dura flame", and half a brand would clear a recalled heater. So every short
run of the words is looked up by its sound, and the notice then says whether that is a brand.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz import fuzz

from hearthside.recalls.candidates import names_alike, rows_of_its_kind
from hearthside.recalls.index import RecallIndex
from hearthside.recalls.item import MAX_FIELD, Item
from hearthside.recalls.notice import Notice
from hearthside.recalls.prose import sentences
from hearthside.recalls.query import read_query
from hearthside.recalls.scope import heading
from hearthside.recalls.terms import NAME, Term, firms_named
from hearthside.recalls.words import (
    COLOURS,
    COMPANY,
    FILLER,
    SHOPS,
    TALK,
    VARIANTS,
    joined,
    plain,
    product,
    respelled,
    rough_sound,
    words,
)

_LONGEST = 4
_MOST_WORDS = 80
_NOTICES_READ = 3
# A word that this many notices use in passing describes things.
_COMMON = 8
_ROUGHLY_ALIKE = 55
_WORD = re.compile(r"(?:\b[A-Za-z][ -]){2,}[A-Za-z]\b|[\w&][\w'’&]*")
_CAPITALISED = re.compile(rf"(?<![\w-])(?!This |The ){NAME}")
_TITLE_VERBS = re.compile(r"\b(?:Recall(?:s|ed)?(?: by)?|(?:Re-?)?[Aa]nnounces?|Expands?)\b")
_INTRODUCED = re.compile(r"\b(?:an?|from|by|says|called|brand(?: is)?|marca|de) $", re.I)
_NOT_THEIRS = re.compile(r"\b(?:not|n['’]t|unlike|than|like) (?:an? |the )?$", re.I)
_AFTER_A_NAME = re.compile(r"[\w,] [A-Z]\w+ $")
_NO_NAMES = TALK | COMPANY | COLOURS | VARIANTS


class Maker(NamedTuple):
    heard: str
    # As its notice prints it or, where it only sounds like that, as it was heard.
    name: str


class _Match(NamedTuple):
    exact: bool
    of_a_firm: bool
    maker: Maker


def _rank(match: _Match) -> tuple[int, ...]:
    """All of a firm's name is its brand, but what follows another brand is the product's own name."""
    length = len(match.maker.heard)
    return match.exact, match.of_a_firm, length if match.of_a_firm else -length


def describes(index: RecallIndex, said: str) -> bool:
    """Whether the words only say what a thing is like, as "plaid fleece" does."""

    def is_common(word: str) -> bool:
        mentions = len(index.rows([Term.WORD_MENTIONED + word]))
        return mentions >= _COMMON and mentions > len(index.rows([Term.WORD + word]))

    return all(word in _NO_NAMES or word.isdigit() or is_common(word) for word in product(words(said)).rest)


def _sound(name: str) -> str:
    spelt = all(len(part) == 1 for part in name.split())
    return respelled(joined(name.replace(" ", "") if spelt else name))


def _openings(index: RecallIndex, notice: Notice) -> Iterator[str]:
    """The first words of a product's name may be its brand, unless they only describe it."""
    parts = [part for text in heading(notice) for part in _TITLE_VERBS.split(plain(text))]
    opening = plain("".join(sentences(notice.description)[:1]))
    names = [name for part in (*parts, opening) for name in _CAPITALISED.findall(part)[:1]]
    prose = f"{notice.description} {notice.hazard.text}"
    for said in map(str.split, names):
        for end in range(1, len(said) + 1):
            name = " ".join(said[:end])
            if not (re.search(rf"\b{re.escape(name.lower())}\b", prose) or describes(index, name)):
                yield name


def _runs(text: str) -> Iterator[tuple[int, int]]:
    found = list(_WORD.finditer(text))[:_MOST_WORDS]
    for at, first in enumerate(found):
        for last in found[at : at + _LONGEST]:
            run = text[first.start() : last.end()]
            if re.search(r"[,.;?!]\s", run):
                break
            if "and" not in (first[0], last[0]):
                yield first.start(), last.end()


def _could_be_a_brand(run: str, before: str, item: Item) -> bool:
    said = words(run)
    # Beside another brand, a shop is only where it was bought.
    a_shop = "".join(said) in SHOPS and joined(item.brand or "-") not in "".join(said)
    # The "sleep" of "sleep sack" opens many a heading.
    of_the_kind = set(name := words(item.name)) - set(product(name).rest)
    no_name = (_NO_NAMES | of_the_kind).issuperset(product(said).rest) or len(run) < 3 or said == name
    return not (a_shop or no_name or _NOT_THEIRS.search(before))


def _notices(index: RecallIndex, name: str, among: set[int] | None) -> Iterator[Notice]:
    for term in (Term.NAME, Term.NAME_MENTIONED):
        rows = index.rows([term + name])
        yield from map(index.notice, sorted(rows if among is None else rows & among)[-_NOTICES_READ:])


def _printed(index: RecallIndex, name: str, its_kind: set[int], *, any_kind: bool) -> tuple[str, bool] | None:
    """How a notice prints the brand that has this sound, and whether it is given as a firm's name."""
    notices = list(_notices(index, name, its_kind))
    for notice in notices or (_notices(index, name, None) if any_kind else ()):
        if firm := next((each for each in firms_named(notice) if _sound(each) == name), None):
            return firm, True
    openings = (each for notice in notices for each in _openings(index, notice))
    return next(((each, False) for each in openings if _sound(each) == name), None)


def _roughly(index: RecallIndex, brand: str, its_kind: set[int]) -> Maker | None:
    """A recogniser gives no capital to a brand that it did not know, and writes Woom as "womb"."""
    sound = _sound(brand)
    if not brand.islower() or len(sound) < 4 or index.rows([Term.NAME + sound]) & its_kind:
        return None
    rows = sorted(index.rows([Term.FIRM_SOUND + rough_sound(sound)]) & its_kind)[-_NOTICES_READ:]
    for firm in (firm for row in rows for firm in firms_named(index.notice(row))):
        if (
            rough_sound(_sound(firm)) == rough_sound(sound)
            and fuzz.ratio(_sound(firm), sound) > _ROUGHLY_ALIKE
        ):
            return Maker(brand, firm)
    return None


def _matches(
    index: RecallIndex, run: str, its_kind: set[int], *, garbled: bool, any_kind: bool
) -> Iterator[_Match]:
    sound = _sound(run)
    for name in dict.fromkeys([sound, *(names_alike(index, sound) if garbled else ())]):
        exact = name == sound
        if found := _printed(index, name, its_kind, any_kind=any_kind and exact):
            yield _Match(exact, found[1], Maker(run, found[0] if exact else run))


def _is_borne_out(match: _Match, before: str, *, marked: bool) -> bool:
    """A wrong brand clears a product, and "Convertible" opens a heading just as a brand does."""
    heard, name = match.maker
    if match.of_a_firm:
        return marked or match.exact or " " in heard
    split = match.exact and heard.count(" ") > name.count(" ")
    return (marked or split) and not _AFTER_A_NAME.search(before)


def _firm_opening(index: RecallIndex, item: Item) -> Maker | None:
    """Several words that open a name and are a firm's, as "black and decker" is, whatever it recalled."""
    said = item.name.split()
    for end in range(min(len(said) - 1, _LONGEST), 1, -1):
        run = " ".join(said[:end])
        may_be = _could_be_a_brand(run, "", item) and not (product(words(run)).kinds or describes(index, run))
        if may_be and (printed := _printed(index, _sound(run), set(), any_kind=True)):
            return Maker(run, printed[0])
    return None


def maker_in(index: RecallIndex, item: Item, text: str, *, asked: bool = False) -> Maker | None:
    """`asked` says that the words answer a question about the brand, so any of them may be it."""
    # What was taken for the brand may hold the kind, too.
    title, text = f"{item.brand or ''} {item.name}", plain(text)
    kind = item.name if product(words(item.name)).kinds else title[-MAX_FIELD:]
    its_kind = rows_of_its_kind(index, read_query(Item(kind)))
    named, brand = set(words(title)), set(words(item.brand or ""))
    found: list[_Match] = []
    taken = range(0)
    for start, end in _runs(text):
        run, before, said = text[start:end], text[:start], words(text[start:end])
        capital = run[0].isupper() and before.strip()[-1:] not in ".?!"
        marked = asked or capital or not brand.isdisjoint(said)
        in_the_name = named & {*(set(said) - FILLER), *words(text[end:])[:1]}
        # The summer of "we got it last summer" is not Summer Infant.
        placed = marked or in_the_name or _INTRODUCED.search(before)
        if start in taken or not placed or not _could_be_a_brand(run, before, item):
            continue
        garbled = (asked or named.issuperset(said)) and TALK.isdisjoint(said) and not product(said).kinds
        # "Rite Aid" is one name, whatever they recalled.
        whole = " " in run and (run.istitle() or (bool(brand) and brand.issubset(said)))
        for match in _matches(index, run, its_kind, garbled=garbled, any_kind=whole):
            if _is_borne_out(match, before, marked=marked):
                found.append(match)
                taken = range(start + 1, end) if match.exact else taken
    if found:
        return max(found, key=_rank).maker
    return _roughly(index, item.brand, its_kind) if item.brand else _firm_opening(index, item)
