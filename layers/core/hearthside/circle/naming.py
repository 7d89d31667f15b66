"""Which contact a person means, by name or by relation."""

import tomllib
from collections.abc import Sequence
from importlib.resources import files

from rapidfuzz.distance import OSA

from hearthside.base.replies import Refusal
from hearthside.circle.contacts import Contact
from hearthside.wording import Locale
from hearthside.wording.words import plain, plain_words

_DATA = tomllib.loads((files(__package__) / "relations.toml").read_text("utf-8"))
_FILLERS = {plain(word) for word in _DATA["fillers"]}
_ASKS = {plain(word) for word in _DATA["asks_before"]}
_STRANGERS = {plain(word) for word in _DATA["strangers"]}
_GREETINGS = {plain(word) for word in _DATA["greetings"]}
_RELATIONS = {plain(relation): {plain(word) for word in words} for relation, words in _DATA["words"].items()}
_RELATION_WORDS = set().union(*_RELATIONS.values())


def _core(text: str) -> list[str]:
    words = plain_words(text)
    return [word for word in words if word not in _FILLERS] or words


def _relation_words(contact: Contact) -> set[str]:
    relation = " ".join(_core(contact.relation))
    same = [words for words in _RELATIONS.values() if relation in words]
    return (_RELATIONS.get(relation) or {relation}.union(*same)) - {""}


def _misspelt(said: str, meant: str) -> bool:
    # A real relation is never a slip for another: "brother" is not "mother".
    return len(said) > 3 and said not in _RELATION_WORDS and OSA.distance(said, meant) <= 1 + (len(meant) > 6)


def find_contact(contacts: Sequence[Contact], said: str, locale: Locale) -> Contact:
    """The one contact meant. A near miss is accepted, because every use reads the name back."""
    words = _core(said)
    phrase = " ".join(words)
    known = [(contact, set(plain_words(contact.name)), _relation_words(contact)) for contact in contacts]
    readings = (
        [contact for contact in contacts if plain(contact.name) == plain(said)],
        [contact for contact, _, relation in known if phrase in relation],
        [contact for contact, name, relation in known if words and set(words) <= name | relation],
        [
            contact
            for contact, name, relation in known
            if any(_misspelt(phrase, word) for word in name | relation)
        ],
    )
    found = next((reading for reading in readings if reading), [])
    if len(found) == 1:
        return found[0]
    if not contacts:
        raise Refusal("contacts.none")
    names = locale.listed([contact.name for contact in found or contacts][:5], "or")
    raise Refusal("contacts.which" if found else "contacts.unknown", names=names)


def pointed_to(contacts: Sequence[Contact], report: str) -> list[str]:
    """The ids of the contacts whom a report may be about. Doubt counts against telling them."""
    words = [word for word in plain_words(report) if word not in _FILLERS - {"a", "al"}]
    words = [word for before, word in zip(["", *words], words, strict=False) if before not in _ASKS]
    text = f" {' '.join(words)} "
    distinct = set(words)

    def mentioned(contact: Contact) -> bool:
        labels = {*plain_words(contact.name), *_relation_words(contact)}
        return any(f" {label} " in text or f" {label}s " in text for label in labels) or any(
            _misspelt(word, label) for label in labels if len(label) > 4 for word in distinct
        )

    return [contact.id for contact in contacts if not contact.is_responder and mentioned(contact)]


def speaks_of_a_stranger(text: str) -> bool:
    return not _STRANGERS.isdisjoint(plain_words(text))


def without_greeting(contact: Contact, message: str) -> str:
    """A message that opens with "Maya," is said to Maya and not about her."""
    opening, comma, rest = message.partition(",")
    labels = {*plain_words(contact.name), *_relation_words(contact), *_GREETINGS}
    return rest if comma and set(_core(opening)) <= labels else message
