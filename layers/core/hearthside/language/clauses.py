"""Where one clause ends and the next begins."""

import re
from itertools import pairwise

from hearthside.language.tokens import words_in, words_of
from hearthside.language.word_lists import length_at

# The point of "7.30" or "2.5 mg" is no pause.
PAUSE = re.compile(r"[,;!?।]|\.(?!\d)")


def clause_places(text: str, *openers: str) -> list[tuple[int, int]]:
    """The start and end of each clause, with its closing mark.

    Speech often comes with no punctuation, so a phrase from one of the `openers` lists starts a clause too.
    """
    folded = words_of(text)
    cuts = {0, len(text), *(found.end() for found in PAUSE.finditer(text))}
    cuts |= {
        word.start
        for at, word in enumerate(words_in(text))
        if any(length_at(name, folded, at) for name in openers)
    }
    return list(pairwise(sorted(cuts)))


def clauses_in(text: str, *openers: str) -> list[str]:
    return [text[start:end] for start, end in clause_places(text, *openers)]
