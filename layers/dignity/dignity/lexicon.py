"""Each language's words and limits, read from words/<language>.toml."""

import re
import tomllib
import unicodedata
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

LANGUAGES = ("en", "es", "hi", "hi-Latn")

# \w leaves out Devanagari vowel signs and combining accents, which would cut words in pieces.
WORD = re.compile(r"[\w\u0300-\u036f\u0900-\u0963][\w\u0300-\u036f\u0900-\u0963'’]*")
_FOLDS = dict.fromkeys([*range(0x300, 0x370), 0x93C]) | {ord("’"): "'", 0x901: "\u0902"}


def fold(text: str) -> str:
    """One spelling for look-ups, whatever the case, accents, nukta, apostrophes or spacing."""
    return " ".join(unicodedata.normalize("NFD", text.casefold()).translate(_FOLDS).split())


@dataclass(frozen=True, slots=True)
class Lexicon:
    """The patterns match folded text, in whole words. words/en.toml explains each."""

    max_words: int
    max_words_plain: int
    pet_names: re.Pattern[str]
    also_things: re.Pattern[str]
    topics: re.Pattern[str]
    greetings: re.Pattern[str]
    openers: re.Pattern[str]
    conjunctions: re.Pattern[str]
    reporting: re.Pattern[str]
    praise: re.Pattern[str]
    woven_praise: re.Pattern[str]
    prohibitions: re.Pattern[str]
    choices: re.Pattern[str]
    firm: re.Pattern[str]
    familiar: re.Pattern[str]


@cache
def load(language: str) -> Lexicon:
    if language not in LANGUAGES:
        raise ValueError(f"Unknown language {language!r}. Use one of: {', '.join(LANGUAGES)}.")
    data = tomllib.loads((files("dignity") / "words" / f"{language}.toml").read_text(encoding="utf-8"))
    patterns = {name: _any_of(entries) for name, entries in data["words"].items()}
    return Lexicon(data["limits"]["max_words"], data["limits"]["max_words_plain"], **patterns)


def _any_of(entries: list[str]) -> re.Pattern[str]:
    letter = r"[\w\u0900-\u0963]"
    choices = "|".join(fold(entry) for entry in entries) or "(?!)"
    return re.compile(rf"(?<!{letter})(?:{choices})(?!{letter})")
