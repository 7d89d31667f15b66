"""Key words say which answers could fit, and the vector says whether one does."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from hearthside.answers.catalogue import INDEX, Question, SettledAnswer, catalogue
from hearthside.answers.key_words import key_words, said_in
from hearthside.language.reading import Reading, hear
from hearthside.language.tokens import words_of
from hearthside.language.word_lists import phrases

# Chosen with `python -m training.answers tune`.
CONFIDENCE = 0.35
_PLAINLY = 0.55
_MOST_QUESTIONS = 4
# A shorter question, such as "and is that bad?", only leans on the one before.
_FEWEST_WORDS = 5
_BETWEEN = re.compile(r"(\?|(?:(?:^|,|\s)\s?(?:oh|and|also|y|aur|और)(?=[\s,]))+)", re.I)


Q = TypeVar("Q", bound=Question)


def closest(
    reading: Reading, questions: Sequence[Q], index: Path, wanted: Callable[[Q], bool] = bool
) -> tuple[Q, float] | None:
    """The fitting question that is closest in meaning, and how close it is, however far that may be."""
    if reading.vector is None:
        return None
    # Imported here, so that the package loads where numpy will not.
    from hearthside.answers.index import vectors

    # No list of key words could hold every medicine's name.
    said = said_in(reading.text) | (said_in("medicine") if reading.all("med") else frozenset())
    fitting = [each for each in questions if wanted(each) and each.fits(said)]
    scored = [(each, float((vectors(index, questions)[each.id] @ reading.vector).max())) for each in fitting]
    return max(scored, key=lambda pair: pair[1], default=None)


def nearest(reading: Reading) -> tuple[SettledAnswer, float] | None:
    return closest(reading, catalogue(), INDEX)


def _near_enough(reading: Reading) -> SettledAnswer | None:
    found = nearest(reading)
    return found[0] if found and found[1] >= CONFIDENCE else None


def _questions_in(text: str) -> list[str]:
    questions, start = [], 0
    for between in _BETWEEN.finditer(text):
        before, after = words_of(text[start : between.start()]), words_of(text[between.end() :])
        opens = between[0] == "?" or not key_words("@opens_a_question").isdisjoint(after[:1])
        if opens and min(len(before), len(after)) >= _FEWEST_WORDS:
            questions.append(text[start : between.start()])
            start = between.end()
    return [*questions, text[start:]]


def find_each(reading: Reading) -> list[SettledAnswer | None]:
    """One for each question that was asked, the gravest first, and None for any that has no answer."""
    whole, questions = _near_enough(reading), _questions_in(reading.text)
    if reading.vector is None or not 1 < len(questions) <= _MOST_QUESTIONS:
        return [whole]
    found = [_near_enough(hear(question).read()) for question in questions]
    if None in found and whole not in found:
        # It may take words from both, as when only the first says that it is about a baby.
        found[found.index(None)] = whole
    distinct = {answer and answer.id: answer for answer in found}
    return sorted(distinct.values(), key=lambda answer: (not answer, not (answer and answer.is_grave)))


def find(reading: Reading) -> SettledAnswer | None:
    """None when no answer is close enough, or the model is down. Danger is the caller's to handle first."""
    return find_each(reading)[0]


def fits(answer_id: str, text: str) -> bool:
    """Whether the text has an answer's key words, for a caller that knows more than was said."""
    return any(each.id == answer_id and each.fits(said_in(text)) for each in catalogue())


def is_plainly_asked(reading: Reading) -> bool:
    """Whether the words ask something and are so near a settled question that their act does not matter."""
    words = words_of(reading.text)
    has_a_tag = any(tuple(words[-size:]) in phrases("asks_to_agree") for size in (1, 2))
    if not ("?" in reading.text or has_a_tag or key_words("@asking") & said_in(reading.text)):
        return False
    found = nearest(reading)
    return found is not None and found[1] >= _PLAINLY
