"""Comparing short things that people say, such as names, whatever their case, accents or punctuation."""

import re
import unicodedata

# Devanagari vowel signs are marks and not letters, so \w alone would split its words.
_WORD = re.compile(r"[^\W_](?:[^\W_]|[\u0900-\u0963])*")
_ACCENTS_AND_APOSTROPHES = re.compile(r"[\u0300-\u036f\u093c\u200b-\u200d'’ʼ`]")


def plain_words(text: str) -> list[str]:
    return _WORD.findall(_ACCENTS_AND_APOSTROPHES.sub("", unicodedata.normalize("NFKD", text)).casefold())


def plain(text: str) -> str:
    return " ".join(plain_words(text))


def has_text(text: str) -> bool:
    """Spaces and invisible characters alone are no text."""
    return any(letter.isprintable() and not letter.isspace() for letter in text)
