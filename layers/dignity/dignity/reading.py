"""Screens a sentence for length and reading level. Neither can be mended without rewriting it."""

import re

from dignity.findings import Finding
from dignity.lexicon import Lexicon, fold
from dignity.sentences import Sentence

_VOWELS = re.compile(r"[aeiouy]+")
_SILENT_E = re.compile(r"(?<=[^aeiouy])(?<![^aeiouyl]l)e(?=$|ly$|ful|ment|less)|(?<=[^aeiouytd])e(?=d$)")
_SILENT_PLURAL = re.compile(r"(?<=[^aeiouyscgxzh])es$")
_LONG_WORD_SYLLABLES = 3


def screen_length(sentence: Sentence, lexicon: Lexicon, plain: bool) -> list[Finding]:
    limit = lexicon.max_words_plain if plain else lexicon.max_words
    if len(sentence.words) <= limit:
        return []
    advice = f"Split it: it has {len(sentence.words)} words, and the limit is {limit}."
    return [Finding("long_sentence", str(sentence).strip(), advice)]


def screen_level(sentence: Sentence, lexicon: Lexicon, plain: bool) -> list[Finding]:
    """Flesch-Kincaid grade, for English.

    The formula swings wildly on a short sentence, so it counts only once several words are hard.
    """
    most_hard_words, top_grade = (1, 6) if plain else (2, 9)
    words = sentence.words
    # A name or a brand has no plainer form.
    counts = [
        1 if index and word.istitle() else _syllables(fold(word), lexicon) for index, word in enumerate(words)
    ]
    hard = [word for word, count in zip(words, counts, strict=True) if count >= _LONG_WORD_SYLLABLES]
    if len(hard) <= most_hard_words:
        return []
    grade = 0.39 * len(words) + 11.8 * sum(counts) / len(words) - 15.59
    if grade <= top_grade:
        return []
    return [Finding("reading_level", str(sentence).strip(), f"Use plainer words than: {', '.join(hard)}.")]


def _syllables(word: str, lexicon: Lexicon) -> int:
    count = max(1, len(_VOWELS.findall(_SILENT_PLURAL.sub("", _SILENT_E.sub("", word)))))
    if count >= _LONG_WORD_SYLLABLES and lexicon.familiar.fullmatch(
        word.removesuffix("'s").removesuffix("s")
    ):
        return _LONG_WORD_SYLLABLES - 1
    return count
