"""The separate questions in a turn, without the news and the reasons that came with them."""

import re
from collections.abc import Sequence
from itertools import dropwhile, pairwise, takewhile

from hearthside.companion.topics import COMMON, topics_of
from hearthside.language.tokens import words_of
from hearthside.language.word_lists import holds, length_at, single_words, without

# Each may cost an encoder pass while the person waits.
MOST_QUESTIONS = 3
_MARKS = re.compile(r"[,;!?।\n]|(?<=\w{4})\.")


def questions_in(text: str) -> list[str]:
    """Those that name a topic. Each runs from a question word to a mark, an aside or the next question."""
    questions = []
    for clause in _MARKS.split(text):
        words = without("searching", words_of(clause))
        opens = [at for at in range(len(words)) if length_at("question", words, at)]
        # In "the man who came", the word starts no second question.
        starts = opens[:1] + [at for at in opens[1:] if words[at - 1] in single_words("joins")]
        questions += [_before_the_aside(words[start:end]) for start, end in pairwise([*starts, len(words)])]
    return [each for each in questions if topics_of(each)][:MOST_QUESTIONS]


def _before_the_aside(words: Sequence[str]) -> str:
    """Speech has no comma in "how much is the window cleaner I need to get the money out"."""
    asides = (at for at in range(len(words)) if length_at("opens_an_aside", words, at))
    return " ".join(words[: next((at for at in asides if topics_of(" ".join(words[:at]))), None)])


def subject_of_question(question: str) -> list[str]:
    """The topics of the first thing named: the "bus" of "which bus do I take?".

    There are none if the words go on to say which one, as in "the key to the car".
    """
    words = list(dropwhile(lambda word: word in COMMON, words_of(question)))
    named = list(takewhile(lambda word: word not in COMMON, words))
    # In "the car key Leo's locked out", a word that ends in "s" and a verb after it start an aside.
    endings = tuple(single_words("no_name_ending"))
    asides = (
        at for at in range(1, len(named) - 1) if named[at][-1] == "s" and named[at + 1].endswith(endings)
    )
    named = named[: next(asides, None)]
    return [] if holds("says_which", words[len(named) : len(named) + 1]) else topics_of(" ".join(named))


def asks_for_everything(text: str) -> bool:
    """As "Seriously? What have you kept so far?" does."""
    last = next((each for each in reversed(_MARKS.split(text)) if words_of(each)), "")
    words = words_of(last)
    opens = next((at for at in range(len(words)) if length_at("question", words, at)), 0)
    is_particular = holds("asks_a_particular", words) or holds("asks_a_name", words) or questions_in(text)[1:]
    return not (is_particular or topics_of(" ".join(without("in_general", words[opens:]))))


def whose_name(question: str) -> list[str]:
    """If a name is asked for, the topics of whose it is: "beagle" in "what's the beagle at work called?"."""
    words = words_of(question)
    if not holds("asks_a_name", words):
        return []
    words = without("asks_a_name", without("question", words))
    start = next((at for at, word in enumerate(words) if word not in COMMON), len(words))
    return topics_of(" ".join(takewhile(lambda word: word not in COMMON, words[start:])))
