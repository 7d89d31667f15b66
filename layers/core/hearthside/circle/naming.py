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
VOCABULARY = {name: {plain(word) for word in words} for name, words in _DATA.items() if name != "words"}
_RELATIONS = {plain(relation): {plain(word) for word in words} for relation, words in _DATA["words"].items()}
RELATION_WORDS = set().union(*_RELATIONS.values())


def _core(text: str) -> list[str]:
    words = plain_words(text)
    return [word for word in words if word not in VOCABULARY["fillers"]] or words


def _relation_words(contact: Contact) -> set[str]:
    relation = " ".join(_core(contact.relation))
    same = [words for words in _RELATIONS.values() if relation in words]
    return (_RELATIONS.get(relation) or {relation}.union(*same)) - {""}


def misspelt(said: str, meant: str) -> bool:
    # A real relation is never a slip for another: "brother" is not "mother".
    return len(said) > 3 and said not in RELATION_WORDS and OSA.distance(said, meant) <= 1 + (len(meant) > 6)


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
            if any(misspelt(phrase, word) for word in name | relation)
        ],
    )
    found = next((reading for reading in readings if reading), [])
    if len(found) == 1:
        return found[0]
    if not contacts:
        raise Refusal("contacts.none")
    names = locale.listed([contact.name for contact in found or contacts][:5], "or")
    raise Refusal("contacts.which" if found else "contacts.unknown", names=names)


def labels_of(contact: Contact) -> set[str]:
    """Every word or phrase by which a contact might be named."""
    return {*plain_words(contact.name), *_relation_words(contact)}
