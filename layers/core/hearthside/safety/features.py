"""What the models read. Training and grading share this, so the two cannot drift apart."""

import re
from collections.abc import Sequence
from itertools import pairwise
from zlib import crc32

from hearthside.safety.normalise import words_of

BUCKETS = 2**17
_LINK_PATH = re.compile(r"(?<=[a-z])/[\w%?=&#./~+-]+(?<=[\w/])", re.IGNORECASE)
_LINK_START = re.compile(r"https?://(?:www\.)?|www\.", re.IGNORECASE)
_STRETCHED = re.compile(r"(\D)\1{2,}")
_LONGEST_WORD = 30
# Short numbers carry meaning (a fever of 104, 911). Longer ones are codes and phone numbers.
_LONGEST_NUMBER = 3


def model_words(text: str) -> list[str]:
    """The words without case or punctuation, since speech has neither, and without links' random tails."""
    pieces = (
        _LINK_START.sub("link ", _LINK_PATH.sub(" link", piece) if "." in piece.rpartition("/")[0] else piece)
        for piece in text.split()
    )
    return [
        "1000" if word.isdigit() and len(word) > _LONGEST_NUMBER else word[:_LONGEST_WORD]
        for word in words_of(_STRETCHED.sub(r"\1\1", " ".join(pieces).lower()))
    ]


def ngrams(words: Sequence[str]) -> list[int]:
    """Buckets for each word, pair of words and run of letters. Letters see through bad spelling."""
    pairs = (_bucket(f"{first} {second}") for first, second in pairwise(words))
    return list({*pairs, *(bucket for word in words for bucket in _within(word))})


def _within(word: str) -> tuple[int, ...]:
    marked = f"<{word}>"
    runs = (marked[at : at + size] for size in (3, 4, 5) for at in range(len(marked) - size + 1))
    return tuple(map(_bucket, (marked, *runs)))


def _bucket(feature: str) -> int:
    return crc32(feature.encode()) % BUCKETS
