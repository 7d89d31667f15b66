"""Which contact a person means, by name or by relation."""

import tomllib
from collections.abc import Iterable, Iterator, Sequence
from importlib.resources import files
from itertools import groupby

from rapidfuzz import process
from rapidfuzz.distance import OSA

from hearthside.base.replies import Refusal
from hearthside.language.word_lists import holds
from hearthside.people.contacts import Contact
from hearthside.people.spellings import in_the_other_script
from hearthside.wording import MOST_ALOUD, Locale
from hearthside.wording.words import plain, plain_words

_DATA = tomllib.loads((files(__package__) / "relations.toml").read_text("utf-8"))
VOCABULARY = {name: {plain(word) for word in words} for name, words in _DATA.items() if name != "words"}
_RELATIONS = {plain(relation): {plain(word) for word in words} for relation, words in _DATA["words"].items()}
RELATION_WORDS = set().union(*_RELATIONS.values())
# For each way of giving a relation, every word that may mean it.
_MEANT_BY = {
    word: _RELATIONS.get(word) or set().union(*(words for words in _RELATIONS.values() if word in words))
    for word in RELATION_WORDS
}
# A real relation or an everyday word is never a slip: neither "brother" nor "other" is "mother".
_NO_SLIP = RELATION_WORDS | VOCABULARY["everyday"]
# These get no spelling tolerance, because one letter turns "mama" into the name "Maya".
_TOO_LIKE_NAMES = {word for word in RELATION_WORDS if len(word) <= 4}


def _core(text: str) -> list[str]:
    words = plain_words(text)
    return [word for word in words if word not in VOCABULARY["fillers"]] or words


def _relations_in(words: list[str]) -> Iterator[str]:
    """Longer phrases match first, so that "eldest son" is a son but "son in law" is not.

    Reading stops at "of", because "friend of my son" is no son either.
    """
    start = 0
    while start < len(words) and words[start] not in ("of", "de"):
        size = next((size for size in (3, 2) if " ".join(words[start : start + size]) in _MEANT_BY), 1)
        yield " ".join(words[start : start + size])
        start += size


def _relation_words(contact: Contact) -> set[str]:
    words = _core(contact.relation)
    return {" ".join(words)}.union(*(_MEANT_BY.get(each, ()) for each in _relations_in(words))) - {""}


def labels_of(contact: Contact) -> set[str]:
    """Every word or phrase by which a contact might be named."""
    return {*_core(contact.name), *_relation_words(contact)}


def possible_slips(words: Sequence[str]) -> list[str]:
    return [word for word in set(words) - _NO_SLIP if len(word) > 3]


def slips_for(meant: str, among: Sequence[str]) -> list[str]:
    """Those of `possible_slips` that could be a misspelling or a mishearing of `meant`."""
    edits = 1 + (len(meant) > (7 if meant in RELATION_WORDS else 6))
    found = process.extract(meant, among, scorer=OSA.distance, score_cutoff=edits, limit=None)
    return [word for word, _, _ in found]


def respellings_of(contact: Contact, among: Iterable[str]) -> set[str]:
    """Those of the words that are a part of the contact's name in the other script."""
    name = _core(contact.name)
    return {word for word in among if any(in_the_other_script(word, part) for part in name)}


def _readings(contacts: Sequence[Contact], said: str) -> Iterator[list[Contact]]:
    """Whom the words may mean, from the surest reading to the loosest."""
    whole, words = plain(said), _core(said)
    yield [contact for contact in contacts if plain(contact.name) == whole]
    phrase = " ".join(words)
    yield [contact for contact in contacts if phrase in _relation_words(contact)]
    yield [
        contact
        for contact in contacts
        if words and set(words) <= labels_of(contact).union(plain_words(contact.relation))
    ]
    yield [
        contact
        for contact in contacts
        if words and set(words) <= labels_of(contact) | respellings_of(contact, words)
    ]
    slips = possible_slips([phrase])
    yield [
        contact
        for contact in contacts
        if any(slips_for(label, slips) for label in labels_of(contact) - _TOO_LIKE_NAMES)
    ]


def is_a_contact(contacts: Sequence[Contact], said: str) -> bool:
    return any(_readings(contacts, said))


def pronoun_for(contacts: Sequence[Contact], said: str) -> str | None:
    """ "She" or "he", if the words mean one contact whose relation shows which."""
    found = next(filter(None, _readings(contacts, said)), [])
    relations = _relation_words(found[0]) if len(found) == 1 else set()
    fitting = [each for each in ("she", "he") if relations & VOCABULARY[f"{each}_relations"]]
    return fitting[0] if len(fitting) == 1 else None


def find_contacts(contacts: Sequence[Contact], said: str, locale: Locale) -> list[Contact]:
    """One contact or several: "Anna and David", "both the kids"."""
    words = plain_words(said)
    if holds("everyone", words):
        among = [contact for contact in contacts if contact.state == "active"]
        related = [
            each for each in among if {*words, *(word.removesuffix("s") for word in words)} & labels_of(each)
        ]
        if related or (among and not RELATION_WORDS & set(words)):
            return related or among
    parts = [part for piece in said.split(",") for part in _apart(plain_words(piece))]
    if len(parts) > 1 and all(any(_readings(contacts, part)) for part in parts):
        return list(
            {each.id: each for each in (find_contact(contacts, part, locale) for part in parts)}.values()
        )
    return [find_contact(contacts, said, locale)]


def _apart(words: list[str]) -> list[str]:
    runs = groupby(words, lambda word: holds("joiner", [word]))
    return [" ".join(run) for joins, run in runs if not joins]


def find_contact(contacts: Sequence[Contact], said: str, locale: Locale) -> Contact:
    """The one contact meant. A near miss is accepted, because every use reads the name back."""
    found = next(filter(None, _readings(contacts, said)), [])
    if len(found) == 1:
        return found[0]
    if not contacts:
        raise Refusal("contacts.none")
    names = locale.listed([contact.name for contact in found or contacts][:MOST_ALOUD], "or")
    raise Refusal("contacts.which" if found else "contacts.unknown", names=names)
