"""Model numbers as people say and type them."""

import re
from itertools import islice, product

from hearthside.recalls.words import plain

_MAX_READINGS = 16


def _counted(names: str, start: int, step: int = 1) -> dict[str, int]:
    return {name: start + step * place for place, name in enumerate(names.split())}


_UNITS = (
    _counted("zero one two three four five six seven eight nine", 0)
    | _counted("cero uno dos tres cuatro cinco seis siete ocho nueve", 0)
    | _counted("shunya ek do teen char paanch chhah saat aath nau", 0)
    | _counted(plain("शून्य एक दो तीन चार पांच छह सात आठ नौ"), 0)
    | {"oh": 0, "nought": 0, "niner": 9}
)
_TEENS = _counted("ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen", 10)
_TENS = _counted("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
_NUMBERS = _UNITS | _TEENS | _TENS
_SCALES = {"thousand": 1000, "hundred": 100}
_REPEATS = {"double": 2, "triple": 3}
_ALPHABET = """alpha bravo charlie delta echo foxtrot golf hotel india juliet kilo lima mike november
oscar papa quebec romeo sierra tango uniform victor whiskey xray yankee zulu bee be dee gee jay kay pee pea
tee tea vee zee zed"""
# Each of these may also be just what it spells, so both readings are kept.
_SOUNDS = {word: word[0] for word in _ALPHABET.split()} | {
    "ay": "a", "see": "c", "sea": "c", "cee": "c", "ef": "f", "eff": "f", "aitch": "h", "eye": "i", "el": "l",
    "ell": "l", "em": "m", "en": "n", "cue": "q", "queue": "q", "are": "r", "ar": "r", "ess": "s", "you": "u",
    "ex": "x", "why": "y", "won": "1", "to": "2", "too": "2", "for": "4", "ate": "8",
}  # fmt: skip
_PUNCTUATION = frozenset(
    {"dash", "hyphen", "minus", "dot", "point", "period", "slash", "space", "underscore", "guion", "punto"}
    | {"capital", "letter", "lowercase", "uppercase", "um", "uh", "then", "and"}
)
_LEAD_IN = re.compile(
    r"^(?:\W*(?:the|it'?s|it|says|is|i think|model|modelo|style|item|sku|upc|barcode|part"
    r"|serial|lot|batch|date|code|number|numero|num|no|m/n|s/n|p/n)(?![\w-]))+"
    r"|^(?:model|sku|upc|lot)(?=\d)"
)
_AS_IN = re.compile(r"\b([a-z]) (?:as in|like) [a-z]+")
_TOKEN = re.compile(r"[a-z0-9\u0900-\u097f]+")
NUMBER_WORD = "(?:{})".format("|".join(["oh", *list(_UNITS)[:10], *_TEENS, *_TENS, *_SCALES]))
_SPELT_PIECE = (
    rf"(?<![\w'’])(?:{NUMBER_WORD}|double|triple|dash|hyphen|slash|underscore|dot|(?-i:[A-Z]{{2,5}})|[a-z]"
    r"|[a-z]{,12}\d\w{,30})(?![\w'’])"
)
# Letters and numbers with nothing else between them, as in "F H one oh seven A".
SPELT = rf"{_SPELT_PIECE}(?:[ ./-]{_SPELT_PIECE}){{,30}}"
_SPELT = re.compile(SPELT, re.I)
_STRAY_WORDS = re.compile(r"(?:(?:a|I) (?!\w\b))?(?P<code>.*?)(?: (?:a|I|i))?")
_LOOK_ALIKES = str.maketrans("OI", "01")
_NOT_CODE = re.compile(r"[^A-Z0-9]")


def fold(code: str) -> str:
    """One form for a code, whatever its spacing. Labels do not tell O from 0, or I from 1."""
    folded = _NOT_CODE.sub("", code.upper()).translate(_LOOK_ALIKES)
    # A UPC is also printed as an EAN, with a zero in front.
    return folded.lstrip("0").zfill(12) if len(folded) > 10 and folded.isdigit() else folded


def _below_hundred(tokens: list[str], at: int) -> tuple[int, int]:
    value = _NUMBERS[tokens[at]]
    if tokens[at] in _TENS and at + 1 < len(tokens) and _UNITS.get(tokens[at + 1]):
        return value + _UNITS[tokens[at + 1]], at + 2
    return value, at + 1


def _number(tokens: list[str], at: int) -> tuple[list[str], int]:
    """The readings of the number at `at`: "twenty one" is 21, or 20 and then 1."""
    value, end = _below_hundred(tokens, at)
    apart = f"{_TENS[tokens[at]]}{value % 10}" if end - at == 2 else str(value)
    total = 0
    for name, scale in _SCALES.items():
        if tokens[end : end + 1] == [name]:
            total, value, end = total + value * scale, 0, end + 1
            apart = str(total)
            if end < len(tokens) and _NUMBERS.get(tokens[end]):
                value, end = _below_hundred(tokens, end)
                apart += str(value)
    return [str(total + value), apart], end


def _pieces(tokens: list[str]) -> list[list[str]]:
    pieces: list[list[str]] = []
    at = 0
    while at < len(tokens):
        token, following = tokens[at], "".join(tokens[at + 1 : at + 2])
        at += 1
        if token in _NUMBERS:
            options, at = _number(tokens, at - 1)
        elif token in _REPEATS and following:
            once = str(_NUMBERS.get(following, _SOUNDS.get(following, following)))
            options = [once * _REPEATS[token], *(["w"] if once == "u" else [])]
            at += 1
        elif token in _SCALES:
            options = [str(_SCALES[token])[1:], str(_SCALES[token])]
        else:
            options = [] if token in _PUNCTUATION else [_SOUNDS.get(token, token), token]
        if options:
            pieces.append(list(dict.fromkeys(options)))
    return pieces


def _tidied(said: str) -> str:
    text = _LEAD_IN.sub("", _AS_IN.sub(r"\1", plain(said).lower().replace("’", "'")))
    text = re.sub(r"\d", lambda digit: str(int(digit[0])), text)
    text = re.sub(r"\ba (?=hundred|thousand)", "one ", text)
    return re.sub(r"\b(hundred|thousand) and\b", r"\1", text)


def as_heard(said: str) -> list[str]:
    """The likeliest reading, piece by piece, with ordinary words left as they are."""
    return [options[0] for options in _pieces(_TOKEN.findall(_tidied(said)))]


def readings(said: str) -> tuple[str, ...]:
    """Every folded code that these words could be, the likeliest first."""
    text = _tidied(said)
    tokens = _TOKEN.findall(text)
    found = ["".join(choice) for choice in islice(product(*_pieces(tokens)), _MAX_READINGS)]
    found += ["".join(tokens), plain(said)] if not any(token in _NUMBERS for token in tokens) else []
    # "Table2Table 1969721, gray": a code among ordinary words.
    ordinary = [token for token in tokens if re.search(r"[a-z]{4}", token) and token not in _NUMBERS]
    if set(ordinary) - _PUNCTUATION - _SOUNDS.keys() or re.search(r"[,(;]", text):
        found += [part for part in re.split(r"[\s,;()]+", text) if len(part) > 3 and re.search(r"\d", part)]
    return tuple(dict.fromkeys(code for code in map(fold, found) if code))[: _MAX_READINGS + 4]


def spelt_out(text: str) -> list[tuple[int, int]]:
    """Where a sentence spells out a code, without the "a" before it or the "I" of "I think"."""
    places = []
    for run in _SPELT.finditer(text):
        bare = _STRAY_WORDS.fullmatch(text, *run.span())
        # Nothing follows it, so a last "a" is a letter.
        last = not text[run.end() :].strip(" .?!")
        start, end = bare.span("code") if bare else run.span()
        heard = "".join(as_heard(text[start:end]))
        if len(heard) > 2 and re.search(r"\d", heard):
            places.append((start, run.end() if last else end))
    return places
