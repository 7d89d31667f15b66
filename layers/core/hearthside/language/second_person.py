"""Words about a message's reader, turned into words to them: "she left her scarf" is "you left your scarf".

Only English needs this. A pronoun that could mean anyone else is left as it was said.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from hearthside.base.data import read_data
from hearthside.language.tokens import Word, words_in

_DATA = read_data("language/en/own_words")
_PRONOUNS: Mapping[str, Mapping[str, str]] = _DATA["pronouns"]
_VERBS: Mapping[str, str] = _DATA["verbs"]
_WORDS = {name: frozenset(listed.split()) for name, listed in _DATA["words"].items()}
# Without its apostrophe, each of these is another word.
_NEED_AN_APOSTROPHE = ("shed", "shell", "hell")
_THIRD_PERSON = re.compile(r"(?<=ss|sh|ch)es$|(?<=\w[^s])s$")


class Reader(NamedTuple):
    """What is known of whoever gets the message."""

    # "she" or "he", if their relation or the request shows which.
    pronoun: str | None = None
    # There is a child or some trouble to tell of, so a pronoun is the reader only if it is asked or bidden.
    others_in_mind: bool = False


def pronoun_in(text: str) -> str | None:
    """The "she" of "text Jordan and ask her"."""
    return next((each for word in words_in(text) if (each := _kind(text, word)) in ("she", "he")), None)


def _kind(text: str, word: Word) -> str | None:
    if word.folded in _NEED_AN_APOSTROPHE and text[word.start : word.end].isalpha():
        return None
    return next((kind for kind, forms in _PRONOUNS.items() if word.folded in forms), None)


def _is_another(text: str, word: Word, *, opens: bool) -> bool:
    opens = opens or text[: word.start].rstrip().endswith((".", "!", "?"))
    is_name = text[word.start].isupper() and not opens and word.folded not in _WORDS["no_names"]
    return is_name or not _WORDS["others"].isdisjoint((word.folded, word.folded.removesuffix("s")))


def _after(folded: Sequence[str], at: int) -> int:
    """Where the next word is that is no adverb."""
    return next((each for each in range(at + 1, len(folded)) if folded[each] not in _WORDS["adverbs"]), -1)


def _meaning_the_reader(text: str, words: Sequence[Word], reader: Reader) -> Iterator[int]:
    folded = [*(word.folded for word in words), ""]
    if reader.others_in_mind and not _WORDS["of_a_child"].isdisjoint(folded):
        return
    pronoun, another, addressed = reader.pronoun, False, False
    for at, word in enumerate(words):
        if not (kind := _kind(text, word)):
            # A capital at the start shows no name, but "Anika rolled over" has a verb straight after it.
            names = folded[at + 1].endswith("ed") or folded[at + 1] in _VERBS
            if _is_another(text, word, opens=not (at or names)):
                another, addressed = True, False
            continue
        asked = folded[at - 1] in _WORDS["asking"] and (at <= 2 or not another)
        bidden = folded[_after(folded, at)] in _WORDS["bidding"] and "me" in folded[at:]
        if kind != (pronoun or kind) or (kind == "they" and not (asked and at == 1)):
            continue
        if (
            (asked and not another)
            or (bidden and pronoun)
            or addressed
            or not (another or reader.others_in_mind)
        ):
            pronoun, addressed = kind, True
            yield at


def _you(folded: Sequence[str], at: int, kind: str) -> str:
    word, following = folded[at], folded[_after(folded, at)]
    if word in ("shes", "hes"):
        done = following in _WORDS["participles"] or following.endswith("ed")
        return "you've" if done and following not in _WORDS["states"] else "you're"
    alone = not folded[at + 1] or folded[at + 1] in _WORDS["after_an_object"]
    if word == "her" and (alone or folded[at - 1] in _WORDS["giving"]):
        return "you"
    return "yours" if word == "his" and not folded[at + 1] else _PRONOUNS[kind][word]


def _agreeing(verb: str) -> str:
    return _VERBS.get(verb) or _THIRD_PERSON.sub("", re.sub(r"(?<=\w\w)ies$", "y", verb))


def to_the_reader(text: str, reader: Reader) -> str:
    words = words_in(text)
    folded, changes = [*(word.folded for word in words), ""], dict[int, str]()
    for at in _meaning_the_reader(text, words, reader):
        stops = text[words[at].end : words[at].end + 1] in ",.!?"
        changes[at] = _you([*folded[: at + 1], ""] if stops else folded, at, _kind(text, words[at]) or "")
        if folded[at] in ("she", "he"):
            verb = at - 1 if folded[at - 1] in _VERBS else _after(folded, at)
            if (agreeing := _agreeing(folded[verb])) != folded[verb]:
                changes[verb] = agreeing
    for at, new in sorted(changes.items(), reverse=True):
        start, end = words[at].start, words[at].end
        text = text[:start] + (new.capitalize() if text[start].isupper() else new) + text[end:]
    return text
