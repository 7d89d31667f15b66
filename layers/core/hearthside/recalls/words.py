"""Everyday words for products and brands, reduced so that a notice and a person agree."""

import re
import tomllib
import unicodedata
from collections.abc import Sequence
from importlib.resources import files
from typing import NamedTuple

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

_VOCABULARY = tomllib.loads(files(__package__).joinpath("vocabulary.toml").read_text(encoding="utf-8"))
_WORD = re.compile(r"[a-z]+|[0-9]+|[\u0900-\u097f]+")
_UNSAID = re.compile(r"[\u0300-\u036f\u200b-\u200f\u00ad\ufeff]")
_POSSESSIVE = re.compile(r"['’]s\b")
_SMALL_NUMBERS = "one two three four five six seven eight nine ten eleven twelve"
_SAME = {word: str(value) for value, word in enumerate(_SMALL_NUMBERS.split(), 1)} | {"ii": "2", "first": "1"}
_JOINERS = frozenset({"and", "n", "st", "tm"})


def plain(text: str) -> str:
    """Without accents, trade marks, invisible characters or look-alike dashes."""
    if text.isascii():
        return text
    text = re.sub(r"[‐-―−]", "-", re.sub(r"[™®©℠]", " ", text))
    return _UNSAID.sub("", unicodedata.normalize("NFKD", text))


def _singular(word: str) -> str:
    if len(word) > 4 and word.endswith("ies"):
        return word[:-3] + "y"
    if word.endswith(("sses", "ches", "shes", "xes")):
        return word[:-2]
    if len(word) > 3 and word.endswith("s") and not word.endswith("ss"):
        return word[:-1]
    return _SAME.get(word, word[:-2] + "y" if len(word) > 4 and word.endswith("ie") else word)


def words(text: str) -> list[str]:
    text = plain(text).lower()
    found = _WORD.findall(_POSSESSIVE.sub("s", text) if "'" in text or "’" in text else text)
    return [
        _singular(word) if word[-1] in "se" else _SAME.get(word, word)
        for word in found
        if word not in _JOINERS
    ]


def joined(text: str) -> str:
    return "".join(words(text))


class ProductLine(NamedTuple):
    name: str
    brand: str
    kind: str


FILLER = frozenset(words(_VOCABULARY["filler"]))
COMPANY = frozenset(words(_VOCABULARY["company"]))
HEARD_AS = {joined(heard): brand for heard, brand in _VOCABULARY["heard_as"].items()}
SHOPS = frozenset(words(_VOCABULARY["shops"]))
COLOURS = frozenset(_VOCABULARY["colours"].split())
VARIANTS = frozenset(words(_VOCABULARY["variants"]))
FDA_GOODS = frozenset(words(_VOCABULARY["fda_goods"]))
FDA_BRANDS = frozenset(words(_VOCABULARY["fda_brands"]))
FDA_FORMS = frozenset(words(_VOCABULARY["fda_forms"]))
ALSO_FOODS = frozenset(_VOCABULARY["also_foods"].split())
_UNKNOWN = frozenset(words(_VOCABULARY["unknown"]))
_BESIDE_UNKNOWN = _UNKNOWN.union(words(_VOCABULARY["beside_unknown"]))
# These make up a sentence, and no name.
TALK = _BESIDE_UNKNOWN | FILLER
_KINDS = {joined(phrase): kind for kind, said in _VOCABULARY["kinds"].items() for phrase in said.split(",")}
_LINES = {
    joined(phrase): ProductLine(line["name"], line["brand"], line["kind"])
    for line in _VOCABULARY["lines"]
    for phrase in (line["name"], *line.get("heard", line["name"]).split(","))
}
WORLDS = ("other", "appliance")
_APPLIANCES = frozenset(_VOCABULARY["appliances"].split())
_LONGEST_PHRASE = 5
_ENDINGS = frozenset(phrase[start:] for phrase in (*_KINDS, *_LINES) for start in range(len(phrase)))
_RELATED = {
    kind: frozenset(other for family in _VOCABULARY["families"] if kind in family for other in family)
    for kind in _VOCABULARY["kinds"]
}


def is_unknown(text: str) -> bool:
    """Whether an answer only says that there is none: "n/a", "I don't know", "no sé"."""
    said = words(re.sub(r"n['’]t\b", " not", text, flags=re.I))
    if said in ([], ["a"]):
        return True
    return not _UNKNOWN.isdisjoint(said) and _BESIDE_UNKNOWN.issuperset(said) and not re.search(r"\d", text)


class Product(NamedTuple):
    """A product's name taken apart. `kinds` are in the order said; `rest` is every other word."""

    kinds: tuple[str, ...]
    rest: tuple[str, ...]
    line: ProductLine | None


def product(said: Sequence[str]) -> Product:
    """Read from the end, longest phrase first: a "crib mattress" is no crib, nor is a "baby bed rail"."""
    kinds: list[str] = []
    rest: list[str] = []
    line, end = None, len(said)
    while end:
        start, phrase, longest = end - 1, "", None
        for at in range(end - 1, max(0, end - _LONGEST_PHRASE) - 1, -1):
            if (phrase := said[at] + phrase) not in _ENDINGS:
                break
            if phrase in _KINDS or phrase in _LINES:
                start, longest = at, phrase
        if longest is None:
            rest.append(said[start])
        elif longest in _KINDS:
            kinds.append(_KINDS[longest])
        else:
            line = _LINES[longest]
            kinds.append(line.kind)
            rest += reversed(words(line.name))
        end = start
    return Product(tuple(reversed(kinds)), tuple(reversed(rest)), line)


def world(kind: str) -> str:
    """A match of brand and model survives a loose name for the thing, but not a toaster called a crib."""
    return WORLDS[kind in _APPLIANCES]


def kind_named(phrase: str) -> str | None:
    return _KINDS.get(phrase)


def widened(kinds: Sequence[str]) -> set[str]:
    return {*kinds, *(_VOCABULARY["wider"].get(kind, kind) for kind in kinds)}


def narrower(kind: str | None) -> list[str]:
    return [narrow for narrow, wide in _VOCABULARY["wider"].items() if wide == kind]


def related(kinds: Sequence[str]) -> set[str]:
    return {other for kind in kinds for other in _RELATED[kind]}


_SPELLINGS = {
    "eye": "i", "sch": "s", "sh": "s", "ph": "f", "ck": "k", "ght": "t", "qu": "kw", "oo": "u", "ee": "i",
    "ay": "a", "ey": "i", "ow": "o", "wh": "w", "ch": "k", "ce": "se", "ci": "si", "cy": "si",
    "c": "k", "q": "k", "x": "ks", "z": "s", "y": "i",
}  # fmt: skip
_SPELLING = re.compile("|".join(_SPELLINGS))
_DOUBLED = re.compile(r"([a-z])(?=\1)")
# R, H and W come and go with the accent: "Upper Baby" for UPPAbaby.
_VOWELS = str.maketrans("", "", "aeiouhwr")
_UNVOICED = str.maketrans("bdgv", "ptkf")


def respelled(name: str) -> str:
    """One spelling for names that sound alike: Grayco and Graco, Noona and Nuna."""
    return _DOUBLED.sub("", _SPELLING.sub(lambda found: _SPELLINGS[found[0]], name))


_BY_SOUND = {respelled(phrase): phrase for phrase in _KINDS if len(phrase) > 5}
# A shorter word that is one letter from a kind is often another thing: a rocket is no rocker.
_LONG_KINDS = [phrase for phrase in _KINDS if len(phrase) > 7]


def kind_misspelt(word: str) -> str | None:
    """The vocabulary's spelling of "stroler" or "basinette"."""
    if len(word) < 6:
        return None
    near = process.extractOne(word, _LONG_KINDS, scorer=OSA.distance, score_cutoff=1)
    return _BY_SOUND.get(respelled(word)) or (near[0] if near and near[0][0] == word[0] else None)


def _consonants(name: str) -> str:
    return name.translate(_VOWELS)


def sound_group(name: str) -> str:
    """Respelled names are only ever compared within a group, which makes the group a look-up key."""
    return _consonants(name)[:3]


def rough_sound(name: str) -> str:
    """The consonants of a respelled name, without the differences that a recogniser most often misses."""
    return name[:1].translate(_UNVOICED) + _consonants(re.sub(r"mb$", "m", name[1:])).translate(_UNVOICED)


def sounds_like(heard: str, name: str) -> bool:
    shortest = min(len(heard), len(name))
    if shortest < 4:
        return False
    if OSA.distance(heard, name) <= (1 if shortest < 9 else 2):
        return True
    return shortest >= 5 and _consonants(heard) == _consonants(name) and fuzz.ratio(heard, name) >= 70
