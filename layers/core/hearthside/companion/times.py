"""Times as people say them. What could mean two things is asked about, never guessed."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta
from itertools import groupby
from typing import Any
from zoneinfo import ZoneInfo

from dateutil.relativedelta import relativedelta, weekday

from hearthside.companion.times_clock import DAY_MINUTES, PART, Clock, Line, Unclear, read_clocks
from hearthside.companion.times_days import Days, read_dates, read_days
from hearthside.companion.times_schedule import Schedule, at_time, instant
from hearthside.companion.times_symbols import to_symbols
from hearthside.wording import Language, Locale

__all__ = ["Question", "Schedule", "find_day", "points_at", "read_change", "read_minutes", "read_time"]

MAX_CHARACTERS = 200
MAX_TIMES = 8
MIN_GAP_MINUTES = 15
MAX_AHEAD = timedelta(days=10 * 366)
# Before this hour, "tomorrow" may mean after sleeping or the day after that.
_SMALL_HOURS = 4

_SPAN = r"(?:(\d{1,4}) hour(?: (?:and )?(\d{1,4}) minute)?|(\d{1,4}) minute)"
# Symbols that change a time's meaning. If no rule took one, the reading cannot be trusted.
_UNREAD = (
    r"every|except|zone|or|ago|weekend|minus|tak|chhodkar|saade|sava|paune|bajne|bajkar"
    r"|(?:next|last) (?:week|month|year)|\d+ (?:minute|hour|day|week|month|year)|\d+[./]\S+"
)


@dataclass(frozen=True)
class Question:
    """What to ask. Read the first words again with a comma and the answer after them."""

    about: str
    speech: str
    # Answers to offer, where there are only two.
    choices: tuple[str, ...] = ()


def read_time(
    said: str, now: datetime, zone: ZoneInfo, language: Language, *, usual: time | None = None
) -> Schedule | Question:
    """A schedule with at least one moment still to come, or the question to ask.

    `usual` is the time of day to take when only days are named, for things that need no exact time.
    """
    try:
        if len(said) > MAX_CHARACTERS:
            raise Unclear("too_long", limit=MAX_CHARACTERS)
        schedule = _read(Line(to_symbols(said, language)), now.astimezone(zone), zone, usual)
        first = schedule.first(now, zone)
        if not first or first - now > MAX_AHEAD:
            raise Unclear("too_far" if first else "passed")
    except Unclear as unclear:
        return _question(unclear, Locale(language=language))
    return schedule


def read_change(
    said: str, old: Schedule, now: datetime, zone: ZoneInfo, language: Language, meant: Collection[time] = ()
) -> Schedule | Question:
    """A new time for something. "To 9 a.m." keeps its days, and "to Friday" keeps its time.

    `meant` says which of the old times of day are being changed, if not all.
    """
    usual = old.at.astimezone(zone).time() if old.at else old.times[0] if len(old.times) == 1 else None
    line = Line(to_symbols(said[:MAX_CHARACTERS], language))
    if line.find(
        r"every|plural|today|tomorrow|overmorrow|[wm]\d+|th|hour|day|week|month|later|in|\d+[-/]\S+"
    ):
        new = read_time(said, now, zone, language, usual=None if line.find(PART) else usual)
        if isinstance(new, Schedule) and old.repeats and not new.repeats:
            return _question(Unclear("just_once"), Locale(language=language))
        return new
    new = read_time(f"{said}, {Locale(language=language).say('times.every.day')}", now, zone, language)
    if isinstance(new, Question):
        return new
    if old.every_minutes:
        return old.model_copy(update={"at": new.first(now, zone)})
    kept = {at for at in old.times if meant and at not in meant}
    if len(new.times) < len(old.times) - len(kept):
        return _question(Unclear("each_time"), Locale(language=language))
    changed = old.model_copy(update={"times": tuple(sorted({*kept, *new.times})), "at": None})
    return changed if changed.first(now, zone) else read_time(said, now, zone, language)


def find_day(sentence: str, today: date, language: Language) -> date | None:
    """The day, today or later, that a sentence looks forward to: "his match is on Saturday"."""
    line = Line(to_symbols(sentence, language))
    if line.find("every|plural|ago") or (line.find("was") and not line.find(r"will|next w\d")):
        return None
    line.rewrite("weekend", "w5" if today.weekday() < 6 else "w6")
    line.take("yesterday")
    days = Days()
    try:
        read_dates(line, today, days)
    except Unclear:
        return None
    # Of two readings the later, since asking how something went before it happened is worse than late.
    return max((day for day in (*days.dates, days.or_date) if day and day >= today), default=None)


def read_minutes(said: str, language: Language) -> int | None:
    """A length of time: "ten minutes", "for half an hour"."""
    found = Line(to_symbols(said[:MAX_CHARACTERS], language)).find(_SPAN)
    return _minutes(*found.groups()) if found else None


def points_at(said: str, now: datetime, language: Language) -> Callable[[datetime], bool]:
    """A test of which moments, past or to come, "this morning" or "the 8 o'clock one" can mean.

    `now` and the moments are on the person's clock.
    """
    line, today = Line(to_symbols(said[:MAX_CHARACTERS], language)), now.date()
    # Hindi has one word for yesterday and tomorrow.
    near = {"yesterday": (-1,), "today": (0,), "tomorrow": (-1, 1)}
    days = {today + timedelta(days=step) for word in line.take_all("|".join(near)) for step in near[word[0]]}
    days |= {today + relativedelta(weekday=weekday(int(day[1]), -1)) for day in line.take_all(r"w(\d)")}
    try:
        clocks, parts = read_clocks(line)
    except Unclear:
        return lambda _: False

    def fits(moment: datetime) -> bool:
        at = Clock(moment.hour, moment.minute, True)
        same = (
            (at.minutes - clock.minutes) % (DAY_MINUTES if clock.settled else 720) == 0 for clock in clocks
        )
        return (not days or moment.date() in days) and (not clocks or any(same)) and all(map(at.fits, parts))

    return fits


def _minutes(hours: str | None, *minutes: str | None) -> int:
    return int(hours or 0) * 60 + sum(int(each or 0) for each in minutes)


def _question(unclear: Unclear, locale: Locale) -> Question:
    values: dict[str, Any] = unclear.values
    options: list[str] = []
    choices: list[str] = []
    if unclear.about == "half_of_day":
        both = [values["at"].replace(hour=values["at"].hour % 12 + half) for half in (0, 12)]
        options, choices = (
            [at_time(locale, at) for at in both],
            [locale.say(f"times.{m}") for m in ("am", "pm")],
        )
    elif unclear.about == "which_day":
        options = choices = [locale.day(day) for day in values["days"]]
    elif unclear.about == "time_in":
        values = {"part": locale.say(f"times.part.{values['part']}")}
    speech = locale.say(f"times.ask.{unclear.about}", options=locale.listed(options, "or"), **values)
    return Question(unclear.about, speech, tuple(choices))


def _take_minutes(line: Line, pattern: str) -> int | None:
    found = line.take(pattern)
    return _minutes(*found.groups()) if found else None


def _read(line: Line, now: datetime, zone: ZoneInfo, usual: time | None) -> Schedule:
    line.rewrite(r"every (other )?hour", "every 2 hour" if line.find("every other hour") else "every 1 hour")
    line.rewrite("every minute", "every 1 minute")
    line.rewrite(r"(?<!\d )hour before", "1 hour before")
    line.rewrite(rf"^(?:for )?({_SPAN})$|(?:for )?({_SPAN}) later", r"in \1\5")
    gap = _take_minutes(line, f"every {_SPAN}")
    wait = _take_minutes(line, f"(?:in|after) (?:in )?{_SPAN}")
    early = _take_minutes(line, f"{_SPAN} before") or 0
    # "At 3 for two hours" says how long something lasts.
    if gap is None:
        line.take(f"for {_SPAN}")
    count = line.take(r"(\d+) times(?= every day)")
    late_night = now.hour < _SMALL_HOURS and line.find("tomorrow") and not line.find(r"[mw]\d+")
    mixed = _days_and_times_alternate(line)
    days = read_days(line, now.date(), repeats=gap is not None)
    window = _take_window(line) if gap else None
    line.rewrite(r"\d+ times", "~")
    clocks, parts = read_clocks(line)
    line.rewrite(r"\d+ minute past|minus|\d+:\d\d hour|at \d+ hour", "~")
    if line.find(_UNREAD):
        raise Unclear("zone" if line.find("zone") else "unread")
    if mixed and len(clocks) > 1:
        raise Unclear("one_at_a_time")
    if late_night:
        raise Unclear("which_day", days=[now.date(), now.date() + timedelta(days=1)])
    if days.or_date:
        raise Unclear("which_day", days=sorted([days.or_date, days.dates[0]]))
    if gap is not None or wait is not None:
        return _counted(gap, wait, window or clocks, days, now, zone)
    if usual and not clocks and (days.dates or days.every):
        clocks, parts = [_usual_clock(usual, parts)], []
    minutes = [each - early for each in _settle(clocks, parts, days, now)]
    if count and int(count[1]) != len(minutes):
        raise Unclear("each_time")
    return _on_the_clock(minutes, days, now, zone)


def _usual_clock(usual: time, parts: list[str]) -> Clock:
    hour = {"afternoon": 15, "late_day": 17, "evening": 18, "night": 20}.get(parts[0]) if parts else None
    return Clock(hour, 0, True) if hour else Clock(usual.hour, usual.minute, True)


def _days_and_times_alternate(line: Line) -> bool:
    """As in "Monday at 9 and Thursday at 5", which is two schedules."""
    found = re.findall(r"\b(?:([wm]\d+|today|tomorrow)|am|pm|oclock|noon|at|\d+:\d\d)\b", line.text)
    return len(list(groupby(found, bool))) > 3


def _take_window(line: Line) -> list[Clock] | None:
    """The two ends of "every two hours from 8 a.m. to 8 p.m."."""
    if not line.find("from .*(?:to|until|and) .+"):
        return None
    line.rewrite("to|until", "and")
    return read_clocks(line)[0]


def _settle(clocks: list[Clock], parts: list[str], days: Days, now: datetime) -> list[int]:
    """Minutes from the start of the day."""
    if parts and parts[0] not in ("am", "pm"):
        raise Unclear("time_in", part=parts[0])
    if not clocks:
        raise Unclear("time" if days.dates or days.every else "when")
    settled = set()
    for clock in clocks:
        evening = clock if clock.settled else clock.within("pm")
        # Once that hour of the morning has gone, "today at 5" can mean only one thing.
        only_one = (
            days.dates == [now.date()]
            and not (days.rolls or days.every)
            and evening.minutes - 720 < now.hour * 60
        )
        if not clock.settled and not (only_one and clock.hour != 12):
            raise Unclear("half_of_day", at=clock.time)
        settled.add(evening.minutes)
    if len(settled) > MAX_TIMES:
        raise Unclear("too_many", limit=MAX_TIMES)
    return sorted(settled)


def _counted(
    gap: int | None, wait: int | None, clocks: list[Clock], days: Days, now: datetime, zone: ZoneInfo
) -> Schedule:
    """Real time, which no change of the clocks stretches."""
    if gap is not None and gap < MIN_GAP_MINUTES:
        raise Unclear("too_often", limit=MIN_GAP_MINUTES)
    if gap and len(clocks) == 2:
        first, last = _settle(clocks[:1], [], days, now) + _settle(clocks[1:], [], days, now)
        steps = [Clock(0, each, True) for each in range(first, last + 1 + DAY_MINUTES * (last < first), gap)]
        every = days.every or (None if days.dates else "day")
        return _on_the_clock(_settle(steps, [], days, now), replace(days, every=every), now, zone)
    start = days.start or next(iter(days.dates), None)
    if days.weekdays or (wait is not None and (clocks or days.every or start not in (None, now.date()))):
        raise Unclear("unread")
    if clocks or start not in (None, now.date()):
        once = _on_the_clock(
            _settle(clocks, [], Days([start] if start else []), now),
            Days([start] if start else []),
            now,
            zone,
        )
        at = instant(datetime.combine(once.start, once.times[0]), zone)
    else:
        at = now.astimezone(UTC) + timedelta(minutes=wait or gap or 0)
    day = at.astimezone(zone).date()
    until = days.until or (day if gap and days.dates else None)
    if days.lasts:
        until = (at.astimezone(zone) + days.lasts - timedelta(minutes=gap or 0)).date()
    return Schedule(start=day, at=at, every_minutes=gap, until=until)


def _on_the_clock(minutes: list[int], days: Days, now: datetime, zone: ZoneInfo) -> Schedule:
    times = tuple(sorted({Clock(0, each, True).time for each in minutes}))
    # "Friday night at 1" is on Saturday, unless it is still Friday's small hours and "tonight" was said.
    over = minutes[0] // DAY_MINUTES
    if over > 0 and days.dates == [now.date()] and now.hour < _SMALL_HOURS and times[0] > now.time():
        over = 0
    if minutes[-1] // DAY_MINUTES != minutes[0] // DAY_MINUTES and (days.weekdays or not days.every):
        raise Unclear("one_at_a_time")
    dates = sorted({day + timedelta(days=over) for day in days.dates})
    if days.every:
        return _repeating(times, dates, over, days, now, zone)
    if len(dates) > 1:
        if (dates[-1] - dates[0]).days > 6:
            raise Unclear("one_at_a_time")
        weekdays = tuple(sorted(day.weekday() for day in dates))
        return Schedule(start=dates[0], times=times, every="week", weekdays=weekdays, until=dates[-1])
    schedule = Schedule(start=dates[0] if dates else now.date(), times=times)
    if not dates and len(times) > 1:
        raise Unclear("how_often")
    if not schedule.first(now, zone) and (days.rolls or not dates):
        return Schedule(start=schedule.start + (days.rolls or timedelta(days=1)), times=times)
    return schedule


def _repeating(
    times: tuple[time, ...], dates: list[date], over: int, days: Days, now: datetime, zone: ZoneInfo
) -> Schedule:
    first = dates[0] if dates else days.start
    if (
        days.interval < 1
        or len(dates) > 1
        or (over and days.nth)
        or (days.weekdays and days.every != "week" and not days.nth)
    ):
        raise Unclear("unread")
    if days.every != "day" and not (days.weekdays or first):
        raise Unclear("day")
    weekdays = sorted((day + over) % 7 for day in days.weekdays)
    dated = first if days.every in ("month", "year") and not days.nth else None
    schedule = Schedule(
        start=days.start or (first if days.every != "month" else None) or now.date(),
        times=times,
        every="day" if len(weekdays) == 7 and days.interval == 1 else days.every,
        weekdays=()
        if len(weekdays) == 7 and days.interval == 1
        else tuple(weekdays or ([first.weekday()] if first and days.every == "week" else [])),
        nth=days.nth,
        month_day=dated and ((not over and days.month_day) or dated.day),
        month=dated.month if dated and days.every == "year" else None,
        until=days.until and days.until + timedelta(days=over),
    )
    # "Every other Monday" counts from the first Monday that is still to come.
    if not (begins := schedule.first(now, zone)):
        raise Unclear("passed")
    until = schedule.until
    if days.lasts:
        # A seven-day course that begins with the evening's dose ends with a morning's.
        until = begins.date() + days.lasts - timedelta(days=begins.time() <= times[0])
    return schedule.model_copy(update={"start": begins.date(), "interval": days.interval, "until": until})
