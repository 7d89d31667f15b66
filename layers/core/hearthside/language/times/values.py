"""A time that is wanted as a plain value and not as a schedule. None means that it must be asked for."""

import re
from datetime import date, time, timedelta
from typing import cast

from dateutil.relativedelta import relativedelta

from hearthside.language.times.clock import Symbols, Unclear, read_clocks
from hearthside.language.times.days import NamedDays, read_dates, read_days
from hearthside.language.times.resolving import SPAN, take_minutes
from hearthside.language.times.schedule import Period, periods
from hearthside.language.times.symbols import MAX_CHARACTERS, to_symbols
from hearthside.wording import Language


def _line(said: str, language: Language) -> Symbols:
    return Symbols(to_symbols(said[:MAX_CHARACTERS], language))


def read_minutes(said: str, language: Language) -> int | None:
    """A length of time: "ten minutes", "for half an hour"."""
    return take_minutes(_line(said, language), SPAN)


def read_clock_times(said: str, language: Language) -> list[time] | None:
    """Every time of day that is named, in order, or None if one could be morning or evening."""
    line = _line(said, language)
    often = line.take(r"(\d+) times")
    if line.find(r"(?:every|in) \d+ (?:hour|minute)|unread|zone|or"):
        return None
    try:
        clocks, parts = read_clocks(line)
    except Unclear:
        return None
    times = sorted({clock.time for clock in clocks})
    whole = (
        not parts and all(clock.settled for clock in clocks) and (not often or int(often[1]) == len(times))
    )
    return times if times and whole else None


def read_weekdays(said: str, language: Language) -> list[int] | None:
    """The days of each week that are named, from 0 for Monday, or all seven if none is.

    None if the words need more than one set of weekdays and times, as "every other day" does.
    """
    line = _line(said, language)
    if line.find(
        r"(?:w\d|weekend)(?: \S+)* and (?:at )?\d\S*(?: \S+)* (?:w\d|weekend)|w\d at \d.* and .*w\d"
    ):
        return None
    line.rewrite(r"(?<!plural )(?<!every )weekend", "plural w5 w6")
    line.text += " repeating" if line.find(r"w\d") else ""
    try:
        days = read_days(line, date(2001, 1, 1), repeats=False)
    except Unclear:
        return None
    plain = days.every in (None, "day", "week") and days.interval == 1 and not days.cycle
    return (days.weekdays or list(range(7))) if plain and not line.find("except") else None


def read_days_off(said: str, today: date, language: Language) -> tuple[date, date] | None:
    """The first and last day of a pause. "Through Friday" takes Friday in, and "until Friday" does not."""
    line, last = _line(said, language), read_last_day(said, today, language)
    if not last:
        return None
    # Two days that are named together are the first and the last.
    line.rewrite(
        r"^(?:for )?(w\d|today|tomorrow)(?: night| evening)? and (w\d|tomorrow)(?: night)?$", r"\1 to \2"
    )
    length = line.find(r"\d+ (?:day|week|month)|for (?:week|month)(?! m\d)")
    opening = line.find(r"^(.+) (?:to|until)") or line.find(r"from ((?:(?!for )\S+ ?)+)(?<! )")
    try:
        first = _one_day(Symbols(opening[1]), today) if opening else None
    except Unclear:
        return None
    if length or (line.find("until") and not line.find("last day|today|weekend")):
        last -= timedelta(days=1)
    elif not first and not line.find("to|until|last day"):
        # A day, a weekend, a week or a month that is named alone is the whole pause.
        days = 1 if line.find("weekend") else 6 if line.find("week") else 0
        first = (
            last.replace(day=1)
            if line.find(r"(?:for|whole) (?:month )?m\d+")
            else last - timedelta(days=days)
        )
    first = max(today, first or today)
    return (first, last) if first <= last else None


def read_last_day(said: str, today: date, language: Language) -> date | None:
    """The day on which a stay or a pause ends: "until the twenty first", "for a couple of days"."""
    line = _line(said, language)
    # Of "two or three days", the longer.
    line.rewrite(r"\d+ (?:or |to )?(\d+ (?:day|week|month))", r"\1")
    try:
        # After a comma comes the answer to a question, unless it only finishes a date.
        first, _, answer = line.text.rpartition(" , ")
        answered = first and not re.search(r"\bfrom\b", line.text) and _last_day(Symbols(answer), today)
        day = answered or _last_day(line, today)
    except Unclear:
        return None
    return day if day and day >= today else None


def _last_day(line: Symbols, today: date) -> date | None:
    if line.find(r"holiday|unread|or|ago|\d+ th week|after next"):
        return None
    line.rewrite("^next week$", "whole next week")
    line.rewrite(r"(\d+ th) day(?= m\d+)", r"\1")
    line.rewrite(r"^(\d+)( th)? (?:to|until) (\d+(?: th)? m\d+)", r"until \3")
    if (both := line.find(r"^(.*\S) (?:to|until) (.+)")) and (start := _one_day(Symbols(both[1]), today)):
        # "From Sunday to the following Friday" is the first Friday after that Sunday.
        rest = Symbols(both[2])
        rest.rewrite(r"next (w\d)", r"\1")
        return _one_day(rest, start if rest.find(r"w\d") else today)
    if length := line.take(
        r"(?:(?:for|in|next) )*(\d{1,3}) (day|week|month)(?: later)?|for (week|month)(?! m\d)"
    ):
        step = periods(cast(Period, length[2] or length[3]), int(length[1] or 1))
        more = line.take(r"and (\d) day")
        return (_one_day(line, today) or today) + step + timedelta(days=int(more[1]) if more else 0)
    # A day that only begins the stay does not say when it ends.
    return None if line.find("from") else _one_day(line, today)


def _one_day(line: Symbols, today: date) -> date | None:
    if found := line.take(r"last day (?:month )?m(\d+)|(?:for|whole) (?:month )?m(\d+)(?! \d)"):
        return today + relativedelta(months=(int(found[1] or found[2]) - today.month) % 12, day=31)
    if not line.find(r"w\d") and (week := line.take(r"(?:whole|for|last day) (this |next )?week|this week")):
        return today + relativedelta(weekday=6, weeks=week[1] == "next ")
    line.rewrite("weekend", "w6")
    weeks = bool(line.find(r"w\d week") and line.take("week"))
    days = NamedDays()
    read_dates(line, today, days)
    if not days.dates or line.find(r"m(?![35]\b)\d+|week|month"):
        return None
    # Of two readings the earlier, since check-ins and reminders should come back too soon and not too late.
    day = min(days.or_date or date.max, days.dates[-1])
    return day + timedelta(weeks=weeks + (day == today and days.rolls == relativedelta(weeks=1)))
