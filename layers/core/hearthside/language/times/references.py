"""Which moments, past or to come, "this morning" or "the 8 o'clock one" can mean."""

import re
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from typing import NamedTuple

from hearthside.language.times.clock import (
    DAY_MINUTES,
    MEAL_PARTS,
    PART,
    Symbols,
    TimeOfDay,
    Unclear,
    read_clocks,
)
from hearthside.language.times.days import NEAR, NamedDays, read_dates
from hearthside.language.times.resolving import SPAN, take_minutes
from hearthside.language.times.symbols import MAX_CHARACTERS, to_symbols
from hearthside.language.tokens import words_in
from hearthside.wording import Language
from hearthside.wording.words import plain_words

# Hindi has one word for yesterday and tomorrow, and one for the days beyond them.
_EITHER_WAY = frozenset(plain_words("kal parson parso कल परसों परसो"))
_A_DAY = re.compile(
    rf"(?:today|(?:day before )?yesterday|tomorrow|(?:plural |last )?w\d)(?: (?:{PART}))?|last every night"
)
_LONGEST_TURN = 400


@dataclass
class TimeReference:
    """What is left empty rules nothing out."""

    days: set[date] = field(default_factory=set)
    clocks: list[TimeOfDay] = field(default_factory=list)
    parts: list[str] = field(default_factory=list)
    understood: bool = True
    # "Tonight's" is one turn of a routine, while "the Monday one" may be the whole of it.
    one_turn: bool = False

    def take_evening_for_night(self) -> None:
        """An evening's tablet is among what is taken "at night", and a night's among the evening's."""
        self.parts += [{"night": "evening", "evening": "night"}.get(part, part) for part in self.parts]

    def fits(self, moment: datetime, slack: int = 0) -> bool:
        """`moment` is on the person's clock, and may be `slack` minutes from a time that was named."""
        at = TimeOfDay(moment.hour, moment.minute, True)
        near = (
            (at.minutes - clock.minutes + slack) % (DAY_MINUTES if clock.settled else 720) <= 2 * slack
            for clock in self.clocks
        )
        # What is taken at one in the morning belongs to "last night".
        eve = timedelta(days="night" in self.parts and moment.hour < 12)
        return (
            self.understood
            and (not self.days or moment.date() - eve in self.days)
            and (not self.clocks or any(near))
            and (not self.parts or any(map(at.fits, self.parts)))
        )

    def singles_out(self, moment: datetime) -> bool:
        """Whether the words fit this half of the day alone. "Tonight" does, and "at 8" does not."""
        return self.fits(moment) and not self.fits(moment.replace(hour=(moment.hour + 12) % 24))


def refers_to(said: str, now: datetime, language: Language) -> TimeReference:
    """`now` is on the person's clock."""
    line = Symbols(to_symbols(said[:MAX_CHARACTERS], language))
    # "Ten minutes ago" says when it was taken, and not which one.
    line.take(f"{SPAN} (?:ago|before)|ago {SPAN}")
    # Nor is "the evening one" at one o'clock.
    line.rewrite(r"(?!at )(\S+) 1$", r"\1")
    either_way = not _EITHER_WAY.isdisjoint(plain_words(said[:MAX_CHARACTERS]))
    one_turn = bool(
        line.find("today|tomorrow|overmorrow|1 times") and not line.find("every|plural|from|until")
    )
    # "With breakfast" points at the morning.
    for meal, part in MEAL_PARTS.items() if not line.find(PART) else ():
        line.rewrite(meal, part)
    try:
        days = _days(line, now.date(), either_way=either_way)
        pointer = TimeReference(days, *read_clocks(line), one_turn=one_turn)
    except Unclear:
        return TimeReference(understood=False)
    # In the small hours, "tonight" began yesterday.
    if "night" in pointer.parts and now.hour < 4 and now.date() in days:
        days.add(now.date() - timedelta(days=1))
    return pointer


class DayNamed(NamedTuple):
    said: str
    day: date


def days_named(text: str, now: datetime, language: Language) -> list[DayNamed]:
    """Each "Monday", "last night" or "this morning" among other words, if it has come by today."""
    words = [re.sub(r"['’]s$", "", text[word.start : word.end]) for word in words_in(text[:_LONGEST_TURN])]
    found, at = [], 0
    while at < len(words):
        phrases = (" ".join(words[at : at + size]) for size in range(min(3, len(words) - at), 0, -1))
        said = next((each for each in phrases if _A_DAY.fullmatch(to_symbols(each, language))), "")
        days = refers_to(said, now, language).days if said else ()
        if past := [day for day in days if day <= now.date()]:
            found.append(DayNamed(said, max(past)))
        at += len(said.split()) or 1
    return found


def last_moment(said: str, now: datetime, language: Language) -> datetime | None:
    """When something was done, from "an hour ago" or "at two". None if the words allow no one moment.

    "This morning", said in the morning, is taken as now.
    """
    if ago := take_minutes(Symbols(to_symbols(said[:MAX_CHARACTERS], language)), f"{SPAN} (?:ago|before)"):
        return now - timedelta(minutes=ago)
    pointer = refers_to(said, now, language)
    minutes = (now.replace(second=0, microsecond=0) - timedelta(minutes=back) for back in range(DAY_MINUTES))
    return next(filter(pointer.fits, minutes if pointer.clocks else [now]), None)


def _days(line: Symbols, today: date, *, either_way: bool) -> set[date]:
    # The last word of "last night's" was read as "nights".
    line.rewrite("last every night", "yesterday night")
    line.rewrite("(?:day )?before yesterday", "2 day ago")
    line.rewrite(r"ago (\d+ (?:day|week))", r"\1 ago")
    ago = line.take_all(r"(\d{1,3}) (day|week) (?:ago|before)")
    steps = {-int(found[1]) * (7 if found[2] == "week" else 1) for found in ago}
    near = {NEAR[found[0]] for found in line.take_all("|".join(NEAR))}
    steps |= near | {-step for step in near if either_way}
    for found in line.take_all(r"(last )?w(\d)"):
        ahead = (int(found[2]) - today.weekday()) % 7
        steps |= {ahead - 7} if found[1] else {ahead, ahead - 7 if ahead else 0}
    if line.find(r"m\d+|th|\d+[-/]\S+"):
        # Dates are read forwards, so those that have been are read as from a long and a short month ago.
        for back, rest in ((31, Symbols(line.text)), (27, Symbols(line.text)), (0, line)):
            read_dates(rest, today - timedelta(days=back), named := NamedDays())
            steps |= {(day - today).days for day in (*named.dates, named.or_date) if day}
    return {today + timedelta(days=step) for step in steps}
