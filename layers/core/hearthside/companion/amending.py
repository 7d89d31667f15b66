"""Reading a correction as a small change to a memory, so that the rest of it is not lost."""

import re
from collections.abc import Iterator
from itertools import pairwise, permutations

from hearthside.companion import follow_ups
from hearthside.companion.memory import Memory
from hearthside.companion.sentences import Sentence
from hearthside.companion.topics import COMMON, topics_of
from hearthside.language import drafts
from hearthside.language.times import find_day
from hearthside.language.tokens import fold, words_in
from hearthside.language.word_lists import holds, single_words, without
from hearthside.turns import Turn
from hearthside.wording import Language


def amend(turn: Turn, found: list[Memory], text: str) -> list[tuple[Memory, Memory]]:
    """Each memory that the words change, with what it becomes."""
    return _new_day(turn, found, text) or _new_word(turn, found, text)


def amend_a_part(turn: Turn, found: list[Memory], text: str) -> list[tuple[Memory, Memory]]:
    """A new place or number. The words do not name the old one, so only one memory may be in question."""
    if len(found) != 1 or (old := found[0]).what:
        return []
    new = with_a_part_changed(old.text, text, turn.locale.language)
    return [(old, Memory(text=new, topics=topics_of(new), kept=turn.unit.now, name=old.name))] if new else []


def with_a_part_changed(old: str, text: str, language: Language) -> str | None:
    bare = " ".join(
        text[word.start : word.end] for word in words_in(text) if not holds("beside_a_change", [word.folded])
    )
    return _in_a_new_place(Sentence(old, language), Sentence(text, language)) or drafts.like_for_like(
        old, bare
    )


def _in_a_new_place(held: Sentence, said: Sentence) -> str | None:
    """For "I've moved it, it's in the drawer now"."""
    was, now = (next((hit for hit in each.openers if hit.label == "where"), None) for each in (held, said))
    if not (was and now) or said.lists.place_first or holds("adds", held.words[was.start :]):
        return None
    if any(holds("time_word", each.words[hit.end : hit.end + 2]) for each, hit in ((held, was), (said, now))):
        # "On Fridays" is no place.
        return None
    named = topics_of(" ".join(without("beside_a_change", said.words[: now.start])))
    if set(named) - set(topics_of(held.text)) or holds("not", said.words[now.start :]):
        return None
    place = without("right_now", [said.as_written(at) for at in range(now.start, len(said.words))])
    words = words_in(held.text)
    return held.text[: words[was.start].start] + " ".join(place) + held.text[words[-1].end :]


def _sides(text: str) -> list[str]:
    """Split a correction at its commas and at words such as "not"."""
    denials = [word for word in words_in(text) if word.folded in single_words("not")]
    edges = [0, *(edge for word in denials for edge in (word.start, word.end)), len(text)]
    return [part for start, end in list(pairwise(edges))[::2] for part in text[start:end].split(",")]


def _new_day(turn: Turn, found: list[Memory], text: str) -> list[tuple[Memory, Memory]]:
    old = next((memory for memory in found if memory.what), None)
    today = turn.person.local(turn.unit.now).date()
    # "Sunday, not Saturday" names both days, and the one already kept is the wrong one.
    days = [find_day(part, today, turn.locale.language) for part in (*_sides(text), text)]
    day = next((day for day in days if day and old and day != old.day), None)
    if not (old and old.what and day):
        return []
    return [(old, follow_ups.event(turn.unit, turn.locale, old.what, day, old.weight, old.name))]


def _swaps(sentence: Sentence, found: list[Memory]) -> Iterator[tuple[str, str]]:
    """Pairs of a word that may be wrong and the word to put in its place."""
    told = [at for at, word in enumerate(sentence.words) if word not in COMMON]
    # The "no" that opens a correction sets no two words against each other.
    opens = sentence.is_listed("plain_no", 0)
    denial = next((at for at in range(opens, len(sentence.words)) if sentence.is_listed("not", at)), None)
    if denial is not None:
        # "Football, not cricket", "not cricket but football", and in Hindi "cricket nahin, football".
        near = [at for at in told if at < denial][-1:] + [at for at in told if at > denial][:2]
        yield from permutations([sentence.written[at] for at in near[:2]], 2)
    name = next((memory.name for memory in found if memory.name), None)
    if name and (naming := sentence.naming()) and (after := [at for at in told if at >= naming[0].end]):
        yield name, sentence.written[after[0]]


def _new_word(turn: Turn, found: list[Memory], text: str) -> list[tuple[Memory, Memory]]:
    for wrong, right in _swaps(Sentence(text, turn.locale.language), found):
        holding = [memory for memory in found if fold(wrong) in _words_in(turn, memory)]
        if holding and not any(fold(right) in _words_in(turn, memory) for memory in holding):
            return [(memory, _swapped(memory, wrong, right)) for memory in holding[:20]]
    return []


def _words_in(turn: Turn, memory: Memory) -> list[str]:
    return Sentence(memory.text, turn.locale.language).words


def _swapped(memory: Memory, wrong: str, right: str) -> Memory:
    def swap(text: str) -> str:
        word = rf"(?<!\w){re.escape(wrong)}(?!\w)"
        return re.sub(
            word, lambda old: right.title() if old[0].istitle() else right.lower(), text, flags=re.I
        )

    text, what = swap(memory.text), memory.what and swap(memory.what)
    fields = {"text": text, "what": what, "name": memory.name and swap(memory.name)}
    return memory.model_copy(update={**fields, "topics": topics_of(what or text)})
