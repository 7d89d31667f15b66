"""Finding the memories that a question is about: by its words or, if they do not settle it, its meaning."""

from collections.abc import Sequence
from operator import mul
from typing import NamedTuple

from hearthside.companion.confidences import sayable
from hearthside.companion.meanings import fetch, index, likeness, vector_of
from hearthside.companion.memory import EVERYTHING, Book, Memory, filed_under, recall
from hearthside.companion.questions import subject_of_question, whose_name
from hearthside.companion.rapport import PAUSE
from hearthside.companion.topics import topics_of, widened
from hearthside.language.tokens import words_of
from hearthside.language.word_lists import holds
from hearthside.turns import Turn

# What having all of the question's topics adds to the likeness of two vectors.
_WORDS_ADD = 0.15
# How alike unrelated sentences seem varies with the weights, so the best must also stand out from the rest.
# benchmarks/companion.py measures what these find, and what they wrongly offer.
_NEAR, _STANDS_OUT = 0.46, 0.06
_REST_IS_NEAR = 0.3
_MOST_BY_WORDS = 20


class Recollection(NamedTuple):
    memories: list[Memory]
    # They have every topic of the question. Otherwise they are only the nearest, and are said to be.
    exact: bool


def _share(memory: Memory, topics: Sequence[str]) -> float:
    return sum(not widened(topic).isdisjoint(memory.topics) for topic in topics) / len(topics)


def find(turn: Turn, book: Book, about: str) -> Recollection:
    unit, topics = turn.unit, topics_of(about)
    if not topics:
        return Recollection(
            _just_named(turn, book) if holds("asks_a_name", words_of(about)) else [], exact=False
        )
    fetch(unit, book, [each for topic in topics for each in widened(topic)])
    by_words = sayable(turn, recall(unit, book, topics))
    # The model's span may have left out the words that ask for a name.
    whose = whose_name(about) or [each for each in whose_name(turn.words) if each in topics]
    named = [memory for memory in by_words if whose and memory.name and _share(memory, whose) == 1]
    if named:
        return Recollection([each for each in named if not each.day] or named, _share(named[0], topics) == 1)
    if by_words and _share(by_words[0], topics) == 1:
        # When the dog sees the vet says nothing of what the dog is called.
        return Recollection([memory for memory in by_words if not (whose and memory.day)], exact=True)
    nearest = _by_meaning(turn, book, about, by_words[:_MOST_BY_WORDS])
    return Recollection(nearest or ([] if whose else about_its_subject(turn, book, about)), exact=False)


def about_its_subject(turn: Turn, book: Book, question: str) -> list[Memory]:
    """The fact about whatever a question first names, if there is only one."""
    subject = subject_of_question(question)
    held = sayable(turn, recall(turn.unit, book, subject)) if subject else []
    having = [memory for memory in held if _share(memory, subject) == 1 and not (memory.name or memory.day)]
    return having if len(having) == 1 else []


def _just_named(turn: Turn, book: Book) -> list[Memory]:
    """For "what's his name again?", which can only mean someone from this conversation."""
    lately = [each for each in book.at_hand() if each.name and turn.unit.now - each.kept < PAUSE]
    return sayable(turn, lately[-1:])


def _by_meaning(turn: Turn, book: Book, about: str, by_words: list[Memory]) -> list[Memory]:
    known, topics = [*by_words, *sayable(turn, filed_under(turn.unit, book, [EVERYTHING]))], topics_of(about)
    if not (known and (question := vector_of(about))):
        return []
    vectors = index(turn.unit, book, by_words)
    scored = [
        (likeness(vectors[memory.id], question) + _WORDS_ADD * _share(memory, topics), memory)
        for memory in known
        if memory.id in vectors
    ]
    score, best = max(scored, key=lambda each: each[0], default=(0, known[0]))
    rival = max((each for each, other in scored if set(other.topics).isdisjoint(best.topics)), default=0)
    return [best] if score >= max(_NEAR, rival + _STANDS_OUT) and _answers_the_rest(best, about) else []


def _answers_the_rest(memory: Memory, about: str) -> bool:
    """A shared word makes "the car key" seem like "the spare key", so the other words must be alike too."""
    shared = set(topics_of(about)).intersection(memory.topics)
    if not shared:
        return True
    asked, held = (
        " ".join(word for word in words_of(text) if set(topics_of(word)).intersection(topics) - shared)
        for text, topics in ((about, topics_of(about)), (memory.text, memory.topics))
    )
    first, second = (vector_of(asked), vector_of(held)) if asked and held else (None, None)
    return bool(first and second and sum(map(mul, first, second)) >= _REST_IS_NEAR)
