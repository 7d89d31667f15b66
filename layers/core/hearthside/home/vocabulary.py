"""The words that people use about a home, in every language at once."""

import tomllib
from importlib.resources import files
from typing import Any

from hearthside.base.once import once_a_request
from hearthside.medicines.known import is_known
from hearthside.recalls.words import kind_named, product, words
from hearthside.wording import Locale
from hearthside.wording.words import plain, plain_words


def data(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("data", f"{name}.toml").read_text(encoding="utf-8"))


WORDS = data("words")
_ARTICLES = frozenset(plain_words(WORDS["articles"]))
_SMALL = frozenset(words(WORDS["articles"] + " " + WORDS["small"]))
_PRONOUNS = frozenset(plain_words(WORDS["pronouns"]))
_ROOMS: dict[str, str] = {
    plain(phrase): room for room, said in WORDS["rooms"].items() for phrase in said.split(",")
}
_NOT_YET = frozenset(plain_words(WORDS["not_yet"]))
_LOOSE = frozenset(WORDS["loose_kinds"])
ROOMS = frozenset(WORDS["rooms"])


def without_article(name: str) -> str:
    """ "My crib" is kept as "crib", so that it can be said back as "the crib"."""
    first, _, rest = " ".join(name.split()).partition(" ")
    return rest if plain(first) in _ARTICLES and plain(rest) else f"{first} {rest}".strip()


def is_pronoun(said: str) -> bool:
    return _PRONOUNS.issuperset(plain_words(said))


def names_a_medicine(said: str) -> bool:
    """By its last long word, since an iron is no supplement and an insulin cooler no medicine."""
    named = [word for word in plain_words(said) if word.isalpha() and word not in ("mg", "mcg", "ml")]
    return any(len(word) > 4 and is_known(word) for word in named[-1:])


def room_of(said: str) -> str:
    """One of `ROOMS`, or else the household's own name for it."""
    spoken = f" {plain(said)} "
    known = [phrase for phrase in _ROOMS if f" {phrase} " in spoken]
    # "Guest bedroom" is not the bedroom.
    if known and not telling(spoken.replace(f" {(phrase := max(known, key=len))} ", " ")):
        return _ROOMS[phrase]
    return without_article(said).lower()


def room_in(said: str) -> str | None:
    """The room that the words name, if it is one of `ROOMS`."""
    return room if (room := room_of(said)) in ROOMS else None


@once_a_request
def telling(said: str) -> frozenset[str]:
    """The words that tell one thing from another. Synonyms such as cot and crib come out the same."""
    found = product(each := words(said))
    loose = [WORDS["same_thing"].get(word, word) for word in each if kind_named(word) in _LOOSE]
    return frozenset((*found.kinds, *found.rest, *loose)) - _SMALL


def is_denied(said: str) -> bool:
    return not _NOT_YET.isdisjoint(plain_words(said))


def some(locale: Locale, names: list[str], most: int = 3) -> str:
    """A list short enough to say: "a, b, c and 4 more"."""
    rest = len(names) - most
    return locale.listed(names[:most] + ([locale.say("home.more", count=rest)] if rest > 0 else []))
