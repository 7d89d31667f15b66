"""How strong a medicine is, as in "amlodipine, five milligrams". It is kept as part of the name."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from hearthside.language.numbers import in_digits
from hearthside.language.times.symbols import listed_words, to_symbols
from hearthside.language.tokens import words_of
from hearthside.language.word_lists import holds, single_words
from hearthside.wording import LANGUAGES

_NUMBER = r"\d+(?:[.,/]\d+)?"
_LAST_HOUR = 12
# The work grows with the square of the count of numbers, and a strength is never told at such length.
_MOST_READ = 400
# In the time grammar's symbols, what makes the number beside it a time, a date or a count.
_OPENS_A_TIME = re.compile(r"at|until|for|in|every|past|m\d+|\d.*")
_ENDS_A_TIME = re.compile(r"minute|hour|day|week|month|year|times|th|past|am|pm|oclock|m\d+|\d.*")


@cache
def _strength() -> re.Pattern[str]:
    units = "|".join(sorted(single_words("strength_unit"), key=len, reverse=True))
    return re.compile(rf"(?i)(?<![\d.,/])\d+(?:[.,/]\d+)? ?(?:{units})(?!\w)")


def _in_digits(text: str) -> str:
    text = re.sub(rf"(?i)(?<=\d) (?:{'|'.join(single_words('decimal_point'))}) (?=\d)", ".", in_digits(text))
    return re.sub(rf"(?i)(?<=\d) (?:{'|'.join(listed_words('and_a_half'))})", ".5", text)


def strengths_in(text: str) -> list[str]:
    """In digits. One that is denied, or may be only the end of a longer number, is left out."""
    text = _in_digits(text)
    return [
        found[0]
        for found in _strength().finditer(text)
        if not any(
            word.isdecimal() or holds("leaving_out", [word]) or holds("decimal_point", [word])
            for word in words_of(re.split(r"[,;.]", text[: found.start()])[-1])[-1:]
        )
    ]


def without_strength(name: str) -> str:
    """Without the bare number of "atorvastatin 20" too."""
    return " ".join(re.sub(r" [\d.]+$", "", _strength().sub("", in_digits(name)).strip(" ,")).split()) or name


def with_strength(name: str, strength: str) -> str:
    """A bare number takes the unit of the strength that it replaces."""
    old = _strength().search(name)
    unit = re.sub(_NUMBER, "", old[0]) if old and re.fullmatch(_NUMBER, strength) else ""
    return f"{without_strength(name)} {strength}{unit}"


def strength_of(name: str) -> str | None:
    found = _strength().search(name := _in_digits(name)) or re.search(rf"(?<!\S){_NUMBER}$", name)
    return found[0] if found else None


def amount_of(name: str) -> str | None:
    """The number of a name's strength, by which two are compared."""
    found = re.match(_NUMBER, strength_of(name) or "")
    return found[0].replace(",", "") if found else None


def amounts_denied(text: str) -> list[str]:
    """The 500 of "750 now, not 500"."""
    return [number for before, number, _ in _bare_numbers(text) if holds("in_place_of", before[-2:])]


def strengths_told(text: str, names: Sequence[str], *, anywhere: bool = False) -> list[str]:
    """With a bare number that is no hour, if it follows one of `names` or stands for a pill: "the 750".

    Words that are known to speak of a change may have it `anywhere`.
    """
    ends, denied = {word for name in names for word in words_of(name)[-1:]}, amounts_denied(text)
    # Beside "not 20", a 10 is no hour either.
    may_be_an_hour = all(map(_is_an_hour, denied))
    return strengths_in(text) or [
        number
        for before, number, after in _bare_numbers(text)
        if number not in denied
        and not (may_be_an_hour and _is_an_hour(number))
        and (anywhere or not ends.isdisjoint(before[-1:]) or holds("article", before[-1:]))
        and not holds("several_pills", after[:1])
    ]


def _is_an_hour(number: str) -> bool:
    return number.isdecimal() and len(number) <= 2 and int(number) <= _LAST_HOUR


def _bare_numbers(text: str) -> Iterator[tuple[list[str], str, list[str]]]:
    """Each number that nothing beside it makes a time, with the words of its clause on each side."""
    for clause in re.split(r"[,;!?.](?!\d)", _in_digits(text[:_MOST_READ])):
        for found in re.finditer(r"(?<![\w.,:/$])\d+(?:\.\d|,\d{3}|\.[27]5)?(?![\w.,:/])", clause):
            before, after = words_of(clause[: found.start()]), words_of(clause[found.end() :])
            if not (_is_beside(_OPENS_A_TIME, before[-1:]) or _is_beside(_ENDS_A_TIME, after[:1])):
                yield before, found[0], after


def _is_beside(symbols: re.Pattern[str], words: list[str]) -> bool:
    return any(symbols.fullmatch(to_symbols(word, language)) for word in words for language in LANGUAGES)
