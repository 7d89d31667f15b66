"""Turning a stretch of someone's words into an argument: a name, a clock time, a date, a choice."""

import re
from collections.abc import Callable
from datetime import UTC, date, datetime, timedelta
from typing import Any

from dateutil import parser
from dateutil.relativedelta import relativedelta

from hearthside.host.link import Json
from hearthside.host.phrases import Words, data, every

MAX_SHORT = 200
MAX_LISTED = 10
MAX_LABEL = 4_000
_CLOCK = (
    r"(?:<past:half past|quarter past|quarter to|sadhe|साढे> )?<hour:\d\d?>(?: ?<minute:[0-5]\d>)?"
    r"(?: <half:y media>)?(?: ?<suffix:[ap] ?m>)?"
)


def convert(kind: str, value: Any, known: Json, home: Json) -> Any:
    """None when the words hold no such value."""
    text = str(value)
    if kind == "last_day":
        return _last_day(text, home)
    if kind == "pick":
        return pick(value, known["text"])
    if kind == "next_page":
        return (_number(str(value.get("page"))) or 1) + 1
    return _CONVERTERS[kind](text) if kind in _CONVERTERS else _choice(kind, text)


def _choice(kind: str, text: str) -> Any:
    words = Words(text)
    return next((name for name, said in data("words")["choices"][kind].items() if words.find(said)), None)


def _short(text: str) -> str | None:
    return text[:MAX_SHORT].strip(" .?!¿¡।,") or None


def _bare(text: str) -> str | None:
    """Without the politeness after it."""
    found = Words(text).find("<core>$")
    return _short(found.slots["core"]) if found else None


def _name(text: str) -> str | None:
    name = re.sub(r"['’]s$", "", _bare(text) or "")
    return (name.title() if name.islower() else name) or None


def _list(text: str) -> list[str] | None:
    """ "A crib, a swing and two gates" as three things. A "pack and play" stays one."""
    parts = re.split(r"(?i),| (?:and|y|aur|और) (?!play|glide|lock|decker|doug)", text[: MAX_SHORT * 5])
    bare = (re.sub(r"(?i)^(?:(?:and|an?|the|our|my|some|una?|el|la) )+", "", part.strip()) for part in parts)
    return list(filter(None, map(_short, bare)))[:MAX_LISTED] or None


def capitalised(text: str) -> str | None:
    """The first name that a capital letter marks out in the middle of a sentence."""
    found = re.search(r"(?<=[a-z,] )(?!Alexa|Hearthside|\w+day)[A-Z][a-z]+", text[:500])
    return found[0] if found else None


def _in_digits(text: str) -> str:
    numbers = data("words")["numbers"]
    words = " ".join(str(numbers.get(word, word)) for word in Words(text).folded.split())
    return re.sub(r"\b([2-5])0 ([1-9])\b", r"\1\2", words)


def _times(text: str) -> list[str] | None:
    """Every clock time named, or None if one could be morning or evening."""
    words = re.sub(r"\b(?:noon|midday|mediodia)\b", "12 pm", _in_digits(text))
    times: list[str] = []
    for part in re.split(r" (?:and|y(?! media)|aur|और) ", words):
        for found in every(_CLOCK, part):
            hour = int(found["hour"])
            half_of_day = _choice("half_of_day", found["suffix"] or part)
            half_of_day = half_of_day or (_choice("half_of_day", words) if not times else None)
            if hour > 23 or not (half_of_day or hour > 12 or found["hour"].startswith("0")):
                return None
            hour = hour % 12 + 12 * (half_of_day == "pm" or hour > 12)
            past = {"quarter past": 15, "quarter to": -15}.get(found["past"], 30)
            minutes = hour * 60 + (past if found["past"] or found["half"] else int(found["minute"] or 0))
            times.append(f"{minutes // 60 % 24:02d}:{minutes % 60:02d}")
    return times or None


def _minutes(text: str) -> int | None:
    words = _in_digits(text)
    if Words(text).find("{half_hour}"):
        return 90 if "and" in words.split() else 30
    found = next(every(r"(?:<count:\d{1,4}|an?> (?:more )?)?(?:<hours:{hours}>|{minutes})", words), None)
    if not found or not (found["count"] or found["hours"]):
        return None
    return (int(found["count"]) if (found["count"] or "").isdigit() else 1) * (60 if found["hours"] else 1)


def _number(text: str) -> int | None:
    found = re.search(r"\b\d{1,3}\b", _in_digits(text))
    return int(found[0]) if found else None


def _last_day(text: str, home: Json) -> str | None:
    people = home.get("people")
    today = date.fromisoformat(people[0]["local_time"][:10]) if people else datetime.now(UTC).date()
    calendar = data("words")["calendar"]
    words = " ".join(calendar.get(word, word) for word in _in_digits(text).split())
    if span := re.search(r"\b(\d{1,2}|an?|the|next|this) (day|night|week|fortnight|month)s?\b", words):
        count = int(span[1]) if span[1].isdigit() else 1
        days = {"day": 1, "night": 1, "week": 7, "fortnight": 14, "month": 30}[span[2]]
        return str(today + timedelta(days=count * days))
    if near := re.search(r"\b(today|tonight|tomorrow)\b", words):
        return str(today + timedelta(days=near[1] == "tomorrow"))
    try:
        day = parser.parse(
            words, fuzzy=True, ignoretz=True, default=datetime.combine(today, datetime.min.time())
        ).date()
    except (ValueError, OverflowError):
        return None
    if day < today:
        day += (
            relativedelta(years=1)
            if any(map(parser.parserinfo().month, words.split()))
            else relativedelta(months=1)
        )
    return str(day)


def offered(question: str) -> list[str]:
    """The options in "Who do you mean: Anna or David?"."""
    listed = re.search(r"(?:: |you mean (?!:))([^:]+)\?$", question)
    return re.split(r", | (?:or|o|ya|या) ", listed[1]) if listed else []


def pick(options: Any, text: str) -> Any:
    """The option that "the second one" or "the last" means."""
    place = _choice("place", text)
    if not isinstance(options, list) or place is None or not -len(options) <= int(place) < len(options):
        return None
    return options[int(place)]


def _email(text: str) -> str | None:
    spoken = text[:500] if "@" in text else re.sub(r"(?i) at (?=\S+(?: dot |\.)\w)", "@", text[:500])
    found = re.search(r"(?<!\S)[\w.+-]+@[\w-]+(?:\.[\w-]+)+", re.sub(r"(?i) dot ", ".", spoken))
    return found[0] if found else None


def _phone(text: str) -> str | None:
    found = re.search(r"[+(]?\d[\d ().-]{5,20}\d", text[:500])
    dictated = re.search(r"(?:\b\d ){6,14}\d\b", _in_digits(text).replace(" oh ", " 0 "))
    return found[0] if found else dictated[0].replace(" ", "") if dictated else None


_CONVERTERS: dict[str, Callable[[str], Any]] = {
    "short": _short,
    "bare": _bare,
    "label": lambda text: text[:MAX_LABEL],
    "list": _list,
    "name": _name,
    "times": _times,
    "minutes": _minutes,
    "email": _email,
    "phone": _phone,
}
