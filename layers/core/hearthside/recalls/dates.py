"""Dates of manufacture, in a notice and on a label."""

import re
from datetime import UTC, date, datetime, timedelta

from dateutil import parser

from hearthside.recalls.codes import MONTH
from hearthside.recalls.spoken import NUMBER_WORD, as_heard

Span = tuple[date, date]

# A date code such as 1903 is no year.
_YEAR = r"(?:19[5-9]|20[0-3])\d"
DATE = (
    rf"(?:{MONTH}\.?,? (?:\d\d?(?:st|nd|rd|th)?,? )?(?:of )?{_YEAR}"
    rf"|\d\d?(?:st|nd|rd|th)? (?:of )?{MONTH},? {_YEAR}"
    rf"|{_YEAR}[-/.]\d\d?(?:[-/.]\d\d?)?|\d\d?[-/]\d\d?[-/](?:{_YEAR}|\d\d)|\d\d?[-/]{_YEAR}|{_YEAR})(?![\w/])"
)
_DATE = re.compile(rf"(?<![\w/.-]){DATE}", re.I)
_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth
fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"""
_DAYS = {word: day for day, word in enumerate(_ORDINALS.split(), 1)} | {"thirtieth": 30}
_DAY = re.compile(rf"\b(?:(twenty|thirty)[ -])?({'|'.join(_DAYS)})\b")
_UNIT = r"(?:one|two|three|four|five|six|seven|eight|nine)\b"
_TWO_FIGURES = (
    rf"(?:(?:oh|zero)[ -]{_UNIT}|(?=\w+ty\b){NUMBER_WORD}(?:[ -]{_UNIT})?|(?!{_UNIT}){NUMBER_WORD}\b)"
)
_SPOKEN_YEAR = re.compile(
    rf"\b(?:(?:nineteen|twenty)[ -]{_TWO_FIGURES}|two thousand(?:(?: and)? (?:{_TWO_FIGURES}|{_UNIT}))?"
    rf"|two (?:oh|zero) (?:oh|zero|one|two) {NUMBER_WORD}\b)(?![ -]{NUMBER_WORD}\b)"
)
_SPOKEN_NUMBER = re.compile(rf"\b(?:{_TWO_FIGURES}|{_UNIT})")
_SPACED = re.compile(rf"(?<![\w/] \d)\b(?:\d\d? \d\d?|0\d|1[0-2]) {_YEAR}\b")
_DATE_WORD = rf"(?:{MONTH}|{NUMBER_WORD}|{'|'.join(_DAYS)}|\d{{1,4}}(?:st|nd|rd|th)?)\b"
_DATE_GAP = r"(?: (?:of|the|and|to|slash|dash)|(?<!\d{4}),(?= \d{4}\b))?[ /.-]"
# Words that may be a date or two, which `date_said` then decides.
DATE_ALOUD = rf"{_DATE_WORD}(?:{_DATE_GAP}{_DATE_WORD}){{,12}}"
_MONTH_AND_YEAR = re.compile(r"(?<![\w/.-])(\d\d?)/([0-3]\d)(?![\w/])")
_FROM_TO = re.compile(rf"\bbetween {DATE} and {DATE}|{DATE} (?:to|through) {DATE}")
_NUMERIC = re.compile(r"\d\d?[-/]\d\d?[-/]\d+")
_WINDOW = re.compile(
    rf"(?<![\w/])(?:(?P<first>{DATE}|{MONTH}(?: \d\d?)?)\)?,? ?"
    rf"(?:through|thru|to|until|and|-) ?(?P<last>{DATE})"
    rf"|(?:before|prior to|through) (?P<before>{DATE})"
    rf"|(?P<earlier>{DATE}),? (?:or|and) (?:earlier|before|prior)"
    rf"|(?:after|since) (?P<after>{DATE})|(?P<only>{DATE}))",
    re.I,
)


def span(text: str, year: int = 2000, *, day_first: bool = False) -> Span | None:
    """The first and last day that a date could mean: "May 2014" is all of May."""
    try:
        first = parser.parse(text, default=datetime(year, 1, 1, tzinfo=UTC), dayfirst=day_first)
        last = parser.parse(text, default=datetime(year, 12, 31, tzinfo=UTC), dayfirst=day_first)
    except (ValueError, OverflowError):
        return None
    return first.date(), last.date()


def _in_figures(text: str) -> str:
    """ "March fifteenth twenty twelve" as "march 15th 2012", and "oh three slash oh nine" as "03/09"."""
    text = _DAY.sub(lambda day: f"{int(as_heard(day[1] or '0')[0]) + _DAYS[day[2]]}th", text.lower())
    for number in (_SPOKEN_YEAR, _SPOKEN_NUMBER):
        text = number.sub(lambda said: "".join(as_heard(said[0])), text)
    text = re.sub(r" the(?= \d)", "", re.sub(r"(?<=\d) (?:slash|dash) (?=\d)", "/", text))
    after_a_month = re.search(rf"\b{MONTH} \d", text)
    return text if after_a_month else _SPACED.sub(lambda said: said[0].replace(" ", "/"), text)


def _short_dates(text: str) -> list[Span]:
    """03/09 is March 2009, or else September 2003."""
    if len(found := _MONTH_AND_YEAR.findall(text)) != 1:
        return []
    orders = [(month, year) for month, year in (found[0], found[0][::-1]) if 0 < int(month) < 13]
    return [meant for month, year in orders if len(year) == 2 and (meant := span(f"20{year}-{month}"))]


def date_said(text: str) -> list[Span]:
    """Each meaning of the one date in an answer, the American first: 03/06/2022 is March 6 or June 3.

    Two dates, such as made and expires, settle nothing unless they are the ends of a range.
    """
    found = _DATE.findall(text := _in_figures(text))
    if len(found) == 2 and (ends := _FROM_TO.search(text)):
        return windows(ends[0])
    if len(found) != 1:
        return [] if found else _short_dates(text)
    orders = (False, True) if _NUMERIC.fullmatch(found[0]) else (False,)
    return [meant for day_first in orders if (meant := span(found[0], day_first=day_first))]


def date_codes(text: str) -> list[str]:
    """A month that is said aloud may be printed as a code: JUL24, or 202407."""
    short = re.search(rf"\b({MONTH}) (?:of )?(?:20)?(\d\d)\b(?!,? \d)", _in_figures(text))
    month = short and span(f"{short[1]} 20{short[2]}")
    return [f"{short[1][:3]}{short[2]}", f"{month[0]:%Y%m}"] if short and month else []


def _window(found: re.Match[str]) -> Span | None:
    end = span(found["last"] or found["before"] or found["earlier"] or found["after"] or found["only"])
    if end is None:
        return None
    if found["first"]:
        start = span(found["first"], end[1].year)
        return (start[0], end[1]) if start and start[0] <= end[1] else None
    if found["before"] and not found[0].lower().startswith("through"):
        return date.min, end[0] - timedelta(days=1)
    if found["after"]:
        return end[0], date.max
    return end if found["only"] else (date.min, end[1])


def windows(sentence: str) -> list[Span]:
    return [window for found in _WINDOW.finditer(sentence) if (window := _window(found))]
