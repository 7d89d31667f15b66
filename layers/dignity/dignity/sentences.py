"""Cuts text into sentences and clauses, losing no character and looking inside no quotation."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from dignity.lexicon import WORD, fold

# Bounded, so that a run of unclosed quotation marks takes linear time.
_QUOTATION = re.compile(
    r'"[^"]{1,600}+"|“[^“”]{1,600}+”|«[^«»]{1,600}+»'
    r"|(?<![^\s(:])['‘](?:[^'‘’]|(?<=\w)['’](?=\w)){1,600}+['’]"
)
_TITLES = "".join(rf"(?<!\b{title})" for title in ("Mr", "Mrs", "Ms", "Dr", "Dra", "Sr", "Sra", "St"))
_END = re.compile(rf"(?<![.!?…]){_TITLES}[.!?…]++[\"”»'’)]?(?:\s++|\Z)|[।॥]++\s*+|\n\s*+")
_BREAK = re.compile(r"(?:[,;:](?!\d)|(?<!\d)[,;:—–]|(?<= )--?(?= ))\s*+")


@dataclass(frozen=True, slots=True)
class Clause:
    before: str
    """The comma, colon or dash that leads to it, with its spaces."""
    text: str
    key: str
    """The text folded for look-ups, with any quotation blanked."""


@dataclass(frozen=True, slots=True)
class Sentence:
    opening: str
    clauses: tuple[Clause, ...]
    ending: str
    words: tuple[str, ...]
    """A quotation counts as one word: it is someone else's speech, and is not ours to judge."""

    @property
    def key(self) -> str:
        return ", ".join(clause.key for clause in self.clauses)

    def __str__(self) -> str:
        return self.opening + "".join(clause.before + clause.text for clause in self.clauses) + self.ending


def split(text: str) -> Iterator[Sentence]:
    shadow = _QUOTATION.sub(_blank, text)
    start = 0
    for end in _END.finditer(shadow):
        yield _sentence(text[start : end.start()], shadow[start : end.start()], text[end.start() : end.end()])
        start = end.end()
    if start < len(text):
        yield _sentence(text[start:], shadow[start:], "")


def unwrap(text: str) -> str:
    """A reply wrapped whole in quotation marks is still the speaker's own, so they come off."""
    return text.strip()[1:-1] if _QUOTATION.fullmatch(text.strip()) else text


def _blank(quotation: re.Match[str]) -> str:
    """Same length, so offsets hold. A closing full stop stays, as it ends the outer sentence too."""
    quoted = quotation[0]
    kept = quoted[-2:] if quoted[-2] in ".!?" else ""
    return kept.rjust(len(quoted), "_")


def _sentence(text: str, shadow: str, ending: str) -> Sentence:
    opening = text[: len(text) - len(text.lstrip().lstrip("¡¿"))]
    clauses = []
    previous = start = len(opening)
    for cut, resume in [*(mark.span() for mark in _BREAK.finditer(shadow)), (len(text), len(text))]:
        stop = start + len(text[start:cut].rstrip())
        clauses.append(Clause(text[previous:start], text[start:stop], fold(shadow[start:stop])))
        previous, start = stop, resume
    return Sentence(opening, tuple(clauses), text[previous:] + ending, tuple(WORD.findall(shadow)))
