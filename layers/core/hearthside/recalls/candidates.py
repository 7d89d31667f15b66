"""Pick out of the index the few notices worth grading against an item."""

import string
from enum import IntEnum
from itertools import compress
from typing import NamedTuple

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from hearthside.recalls.index import RecallIndex
from hearthside.recalls.query import Query
from hearthside.recalls.terms import SPANS, Term, printed_names
from hearthside.recalls.words import (
    COMPANY,
    FILLER,
    SHOPS,
    WORLDS,
    related,
    respelled,
    sounds_like,
    widened,
    words,
    world,
)

# A word in a larger share of headings than this describes a product; it does not name a line.
_RARE_SHARE = 0.0015
# With so few notices for a brand, a product called by another word is probably one of them.
_SMALL_BRAND = 3
_MAX_GRADED = 80
_CODE_CHARACTERS = string.digits + string.ascii_uppercase


class Brand(IntEnum):
    OTHER = 0
    NOT_GIVEN = 1
    GUESSED = 2
    SOUNDS_LIKE = 3
    MENTIONED = 4
    SAME = 5


class Fit(IntEnum):
    OTHER_WORLD = -1
    OTHER_KIND = 0
    UNKNOWN = 1
    RELATED = 2
    SAME = 3


class Candidate(NamedTuple):
    row: int
    brand: Brand
    fit: Fit
    # The share of the item's telling words that the notice has, and whether one of them is a rare name.
    overlap: float
    named: bool
    # Of the same kind, or one that people call by the same name.
    close: bool
    # The item's words that few notices have in their heading.
    rare: frozenset[str]


def names_alike(index: RecallIndex, name: str) -> list[str]:
    near = process.extract(name, index.names_near(name), scorer=fuzz.ratio, score_cutoff=70, limit=20)
    return [other for other, _, _ in near if sounds_like(name, other)]


def _brand_rows(index: RecallIndex, query: Query) -> dict[int, Brand]:
    if not query.brands:
        return dict.fromkeys(index.rows(Term.NAME + name for name in query.guesses), Brand.GUESSED)

    def mentions(names: list[str]) -> set[int]:
        return index.rows(Term.NAME_MENTIONED + name for name in names)

    def headings(names: list[str]) -> set[int]:
        return index.rows(Term.NAME + name for name in names)

    given = list(query.brands)
    alike = [other for name in given for other in names_alike(index, name)]
    same = headings(given)
    begun = set() if same else headings(list(query.brand_starts))
    return (
        dict.fromkeys(headings(alike) | mentions(alike) | begun, Brand.SOUNDS_LIKE)
        | dict.fromkeys(mentions(given), Brand.MENTIONED)
        | dict.fromkeys(same, Brand.SAME)
    )


class _Product:
    """The rows that agree with the item's name, by degree."""

    def __init__(self, index: RecallIndex, query: Query) -> None:
        kinds, pairs = query.kinds, query.pairs
        self.headed = [
            index.rows([Term.WORD + word, Term.NAME + respelled(word), Term.NAME + pairs.get(word, "")])
            for word in query.words
        ]
        self.mentioned = [
            index.rows([Term.WORD_MENTIONED + word, Term.NAME_MENTIONED + pairs.get(word, "")])
            for word in query.words
        ]
        few = max(3, len(index) * _RARE_SHARE)
        rare = [
            len(rows) <= few and len(word) > 2 for word, rows in zip(query.words, self.headed, strict=True)
        ]
        self.rare = frozenset(compress(query.words, rare))
        self.named = set().union(*compress(self.headed, rare))
        self._index, self._kinds = index, kinds
        if kinds:
            self.same = index.rows(Term.KIND + kind for kind in query.same_kinds)
            akin = index.rows(Term.KIND + kind for kind in related(kinds) | widened(kinds))
            mentioned = index.rows(Term.KIND_MENTIONED + kind for kind in widened(kinds))
            self.related = akin | mentioned
            # A rattle is a toy, but most toys are not rattles.
            self.close = akin & mentioned if "toy" in related(kinds) and "toy" not in kinds else akin
        else:
            # Outside the vocabulary, the last word says what the thing is.
            self.same = set().union(*self.headed[-1:])
            self.related = set().union(*self.headed, *self.mentioned[-1:])
            self.close = set()

    def fit(self, row: int) -> Fit:
        if row in self.same:
            return Fit.SAME
        if row in self.related:
            return Fit.RELATED
        worlds = {name for name in WORLDS if self._kinds and self._index.is_filed(row, Term.WORLD + name)}
        if not worlds:
            return Fit.UNKNOWN
        return Fit.OTHER_WORLD if worlds.isdisjoint(map(world, self._kinds)) else Fit.OTHER_KIND

    def overlap(self, row: int) -> float:
        pairs = zip(self.headed, self.mentioned, strict=True)
        return sum(1 if row in head else 0.8 * (row in body) for head, body in pairs) / max(
            len(self.headed), 1
        )


def rows_of_its_kind(index: RecallIndex, query: Query) -> set[int]:
    product = _Product(index, query)
    return product.same | (product.close if query.kinds else product.related)


def _one_off(code: str) -> list[str]:
    if not 4 < len(code) < 16:
        return []
    return [
        code[:at] + other + code[at + 1 :]
        for at in range(len(code))
        for other in (string.digits if code[at].isdigit() else _CODE_CHARACTERS)
    ]


def _misheard(index: RecallIndex, brand: str, rows: set[int]) -> dict[int, Brand]:
    """Where the model and the kind both match, a rougher likeness of brand will do."""
    return {
        row: Brand.SOUNDS_LIKE
        for row in sorted(rows)[-3:]
        if process.extractOne(
            brand, printed_names(index.notice(row)), scorer=OSA.normalized_similarity, score_cutoff=0.69
        )
    }


def _worded_otherwise(index: RecallIndex, query: Query, rows: set[int]) -> dict[int, Brand]:
    """Beside a listed model, part of the brand will do, or its initials, or a shop in its place."""
    said, found = query.brand_words, {}
    parts = {word for word in said if len(word) > 3} - FILLER - COMPANY
    initials = "".join(word[0] for word in said) if len(said) > 1 else None
    for row in sorted(rows)[-3:]:
        notice = index.notice(row)
        named = words(" ".join((notice.title, *notice.products, *notice.firms)))
        text = f"{notice.description} {notice.remedy.text} {notice.contact}"
        capitals = words(" ".join(word for word in text.split() if not word.islower()))
        spelt_out = len(said) == 1 and len(said[0]) > 1 and said[0] in _initials(named, len(said[0]))
        if spelt_out or initials in named or not parts.isdisjoint((*named, *capitals)):
            found[row] = Brand.SOUNDS_LIKE
        elif "".join(said) in SHOPS:
            found[row] = Brand.NOT_GIVEN
    return found


def _initials(said: list[str], length: int) -> set[str]:
    return {"".join(word[0] for word in said[start : start + length]) for start in range(2)}


def find_candidates(index: RecallIndex, query: Query) -> list[Candidate]:
    brands = _brand_rows(index, query)
    product = _Product(index, query)
    by_code = index.rows(Term.CODE + code for code in (*query.codes, *query.bases))
    agreeing = product.same | product.related | product.named
    spanning = index.rows([SPANS]) if query.codes else set()
    own = {row for row, brand in brands.items() if brand >= Brand.MENTIONED}
    wanted = (brands.keys() & agreeing) | (own & spanning)
    # The brand may be written so that no name is read from it, while another notice does mention it.
    if own.isdisjoint(product.same):
        wanted |= product.named & product.same
    if query.brands and by_code and by_code.isdisjoint(brands):
        brands |= _worded_otherwise(index, query, by_code & agreeing)
        brands |= _misheard(index, query.brands[0], by_code & product.same)
    if len(own) <= _SMALL_BRAND or not (query.kinds or query.words):
        wanted |= {row for row in own if brands[row] == Brand.SAME}
    if not query.brands:
        if query.numbered and not by_code:
            by_code = product.same & index.rows(Term.CODE + code for code in _one_off(query.codes[0]))
        by_code |= spanning & product.same
        whole_name = product.same if query.kinds else product.same.intersection(*product.headed)
        wanted |= set(sorted(whole_name)[-_MAX_GRADED // 4 :])
    absent = Brand.OTHER if query.brands else Brand.NOT_GIVEN
    found = [
        Candidate(
            row,
            brands.get(row, absent),
            product.fit(row),
            product.overlap(row),
            row in product.named,
            row in product.same or row in product.close,
            product.rare,
        )
        for row in wanted | by_code
    ]
    found.sort(key=lambda one: (one.row in by_code, one.brand, one.fit, one.overlap, one.row), reverse=True)
    # Prefixes and ranges cannot be looked up, so none of them may be cut.
    # Nor may a common number, such as 12, crowd out the brand's own notices.
    kept = spanning | (own & product.same if by_code else set())
    return found[:_MAX_GRADED] + [one for one in found[_MAX_GRADED:] if one.row in kept]
