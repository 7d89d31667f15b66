"""Whom a report of harm points to. Doubt counts against telling them, but not against someone asked for."""

import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile, pairwise, takewhile

from hearthside.circle.contacts import Contact
from hearthside.circle.naming import RELATION_WORDS, VOCABULARY, labels_of, misspelt
from hearthside.wording.words import plain_words

_STOP = "."
_CLAUSE = re.compile(r"[.,;:!?\n।]+")


def _words(text: str) -> list[str]:
    return [word for clause in _CLAUSE.split(text) for word in (*plain_words(clause), _STOP)]


def _mentions(contact: Contact, words: list[str]) -> Iterator[tuple[list[str], list[str]]]:
    """The few words before and after each mention, nearest first."""
    distinct = set(words)
    for label in labels_of(contact):
        *opening, last = label.split()
        forms = {last, f"{last}s"} | {word for word in distinct if len(last) > 4 and misspelt(word, last)}
        for end in (at for at, word in enumerate(words) if word in forms):
            start = end - len(opening)
            if start >= 0 and words[start:end] == opening:
                yield words[max(0, start - 6) : start][::-1], words[end + 1 : end + 7]


def _is_asked_for(contact: Contact, before: list[str], after: list[str]) -> bool:
    """As in "get Anna", "tell my daughter that…", "Anna, help" or "Anna, he hit me"."""
    own, fillers = labels_of(contact), VOCABULARY["fillers"]
    lead = list(
        dropwhile(lambda word: word in fillers or word in own or word in VOCABULARY["greetings"], before)
    )
    rest = [word for word in after if word not in fillers and word not in own]
    following = next((word for word in rest if word != _STOP), _STOP)
    gender = {name for name in ("he", "she") if own & VOCABULARY[f"{name}_relations"]}
    if any(following in VOCABULARY[name] for name in gender):
        return False
    if lead and lead[0] in VOCABULARY["asks_before"]:
        # Not "don't tell my son", nor "he took my phone David said".
        refused = not VOCABULARY["negations"].isdisjoint(takewhile(lambda word: word != _STOP, lead[1:4]))
        a_noun = lead[1:2] and lead[1] in VOCABULARY["owners"]
        ends = not rest or rest[0] == _STOP or rest[0] in VOCABULARY["after_an_ask"] | RELATION_WORDS
        return ends and not refused and not a_noun
    addressed = (
        not lead and after[:1] == [_STOP] and before == [w for w in before if w not in VOCABULARY["owners"]]
    )
    called = following in VOCABULARY["asks_after"] and VOCABULARY["negations"].isdisjoint(after[:4])
    return called or (addressed and following in VOCABULARY["after_an_ask"] | RELATION_WORDS and bool(gender))


def pointed_to(contacts: Sequence[Contact], report: str) -> list[str]:
    """The ids of the contacts who are mentioned other than as someone to fetch."""
    words = _words(report)
    return [
        contact.id
        for contact in contacts
        if not contact.is_responder
        and not all(_is_asked_for(contact, *near) for near in _mentions(contact, words))
    ]


def did_harm(contacts: Sequence[Contact], report: str) -> list[str]:
    """The ids of those who are said outright to have done it, as in "my son pushed me and I fell"."""

    def harms(after: list[str]) -> bool:
        own_clause = takewhile(
            lambda word: word != _STOP and word not in VOCABULARY["new_subject"], after[:4]
        )
        return not VOCABULARY["harms"].isdisjoint(own_clause)

    words = _words(report)
    return [contact.id for contact in contacts if any(harms(after) for _, after in _mentions(contact, words))]


def speaks_of_a_stranger(text: str) -> bool:
    """A call for someone to help speaks of nobody."""
    words = _words(text)
    return any(
        word in VOCABULARY["strangers"]
        and following not in VOCABULARY["asks_after"] | VOCABULARY["asks_before"] | {"please"}
        for word, following in pairwise(words)
    )
