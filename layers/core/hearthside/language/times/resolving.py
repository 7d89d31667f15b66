"""Puts the days and clocks of a line of symbols together as one schedule."""

import re
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from itertools import groupby, islice
from zoneinfo import ZoneInfo

from hearthside.language.times.clock import DAY_MINUTES, Symbols, TimeOfDay, Unclear, read_clocks
from hearthside.language.times.days import NamedDays, read_days
from hearthside.language.times.meals import Meals, tie_to_meals
from hearthside.language.times.schedule import Schedule, instant

MAX_TIMES = 8
MIN_GAP_MINUTES = 15
# Before this hour, "tomorrow" may mean after sleeping or the day after that.
_SMALL_HOURS = 4

SPAN = r"(?:(\d{1,4}) hour(?: (?:and )?(\d{1,4}) minute)?|(\d{1,4}) minute)"
_A_DAY = r"(?:next |this )?(?:w\d|weekend)|today|tomorrow|\d+/\S+|m\d+ \d+(?: th)?|\d+ (?:th )?m\d+|\d+ th"
# Symbols that change a time's meaning. If no rule took one, the reading cannot be trusted.
_UNREAD = (
    r"unread|every|except|zone|or|ago|holiday|m(?![35] )\d+|minus|tak|chhodkar|saade|sava|paune|bajne|bajkar"
    r"|in \d+|(?:next|last) (?:week|month|year)|\d+ (?:minute|hour|day|week|month|year)|\d+[./]\S+"
    r"|\d+ th|day (?:before|after) ~|^night before(?= ,|$)|~ week|after next|cycle"
    # One of several times that is no time we know, as in "at sunrise and at six".
    r"|at _(?: _)* and|and (?:_ )?(?:at|after|before) _(?: _)*$"
)


def _minutes(hours: str | None, *minutes: str | None) -> int:
    return int(hours or 0) * 60 + sum(int(each or 0) for each in minutes)


def take_minutes(line: Symbols, pattern: str) -> int | None:
    found = line.take(pattern)
    return _minutes(*found.groups()) if found else None


def resolve(line: Symbols, now: datetime, zone: ZoneInfo, usual: time | None, meals: Meals) -> Schedule:
    ties = tie_to_meals(line, meals)
    total = line.take(r"for ([1-9]\d?) times(?! every)")
    often = line.take(r"(\d+) times(?= every (day|week))")
    schedule = _schedule(line, now, zone, usual)
    schedule = schedule.model_copy(update={"ties": tuple(tie for tie in ties if tie.at in schedule.times)})
    if often:
        _check_how_often(schedule, int(often[1]), often[2])
    if total and schedule.repeats:
        slots = list(islice(schedule.upcoming(now, zone), int(total[1]) + 1))
        if len(slots) > int(total[1]):
            last = instant(slots[-2], zone).astimezone(zone).date()
            return schedule.model_copy(update={"until": last, "before": slots[-1]})
    return schedule


def _check_how_often(schedule: Schedule, count: int, period: str) -> None:
    """Two times with "three times a day", or that with "every six hours", has lost or gained a dose."""
    if period == "day" and count != schedule.most_in_a_day:
        raise Unclear("each_time")
    if period == "week" and count != len(schedule.weekdays) * len(schedule.times):
        raise Unclear("day")


def _schedule(line: Symbols, now: datetime, zone: ZoneInfo, usual: time | None) -> Schedule:
    _spell_out_spans(line)
    gap = take_minutes(line, f"every {SPAN}")
    wait = take_minutes(line, f"(?:in|after) (?:in )?{SPAN}")
    early = take_minutes(line, f"{SPAN} before") or 0
    # "At 3 for two hours" says how long something lasts. With no other time, it is a timer.
    length = take_minutes(line, f"for {SPAN}(?! _)") if gap is None else None
    if gap is None:
        line.take(f"for {SPAN}")
    _prefer_the_answer(line)
    late_night = now.hour < _SMALL_HOURS and line.find("tomorrow") and not line.find(r"[mw]\d+")
    if _days_and_times_alternate(line):
        raise Unclear("one_at_a_time")
    days = read_days(line, now.date(), repeats=gap is not None)
    if line.find("occasion") and not (days.dates or days.weekdays):
        raise Unclear("day")
    window = _take_window(line) if gap else None
    # An end that was not understood would become the start, or make a course endless.
    put_off = not gap and line.find(r"^until (?:\d\S*|noon|midnight)")
    if (gap or days.every) and not put_off and line.find(r"until (?!_)\S+|(?:[2-9]|\d\d+) times"):
        raise Unclear("unread")
    line.rewrite(r"\d+ times", "~")
    listed = line.find("and|,") or days.every
    clocks, parts = read_clocks(line)
    if len(set(clocks)) > 1 and not (listed or gap):
        raise Unclear("which_time")
    if wait is None and not (clocks or parts or days.dates or days.every):
        wait = length
    line.rewrite(r"\d+ minute past|minus|\d+:\d\d hour|at \d+ hour", "~")
    _check_all_was_read(line)
    if late_night:
        raise Unclear("which_day", days=[now.date(), now.date() + timedelta(days=1)])
    if days.or_date:
        raise Unclear("which_day", days=sorted([days.or_date, days.dates[0]]))
    if gap is not None or wait is not None:
        return _counted(gap, wait, window or clocks, days, now, zone)
    if usual and not clocks and (days.dates or days.every):
        clocks, parts = [_usual_clock(usual, parts)], []
    minutes = [each - early for each in _settle(clocks, parts, days, now)]
    return _on_the_clock(minutes, days, now, zone)


def _spell_out_spans(line: Symbols) -> None:
    line.rewrite(r"every (other )?hour", "every 2 hour" if line.find("every other hour") else "every 1 hour")
    line.rewrite("every minute", "every 1 minute")
    line.rewrite(r"(?<!\d )hour before", "1 hour before")
    line.rewrite(rf"^(?:for )?({SPAN})$|(?:for )?({SPAN}) later", r"in \1\5")
    # "For twelve weeks from today" is one day, not a course of twelve weeks.
    if not line.find("every|plural"):
        line.rewrite(r"for (\d+ (?:day|week|month|year) later)", r"\1")


def _check_all_was_read(line: Symbols) -> None:
    if line.find(_UNREAD):
        raise Unclear("zone" if line.find("zone") else "unread")


def _prefer_the_answer(line: Symbols) -> None:
    """After "Do you mean this day or that?", the day that ends the line replaces the others."""
    line.rewrite(r"next (w\d)(.*) , this \1", r"this \1\2")
    if not line.find("and|every|plural|from|until") and (
        answer := line.take(r", w\d (?:, )?(m\d+ \d+|\d+ m\d+)$")
    ):
        line.rewrite(_A_DAY, "~")
        line.text += f" , {answer[1]}"


def _usual_clock(usual: time, parts: list[str]) -> TimeOfDay:
    hour = {"afternoon": 15, "late_day": 17, "evening": 18, "night": 20}.get(parts[0]) if parts else None
    return TimeOfDay(hour, 0, True) if hour else TimeOfDay(usual.hour, usual.minute, True)


def _days_and_times_alternate(line: Symbols) -> bool:
    """As in "Monday at 9 and Thursday at 5", which is two schedules."""
    found = re.findall(
        r"\b(?:([wm]\d+|today|tomorrow)|\d+ (?:am|pm|oclock)|noon|at \d+|\d+:\d\d)\b", line.text
    )
    return len(list(groupby(found, bool))) > 3


def _take_window(line: Symbols) -> list[TimeOfDay] | None:
    """The two ends of "every two hours from 8 a.m. to 8 p.m."."""
    if not line.find("from .*(?:to|until|and) .+"):
        return None
    line.rewrite("to|until", "and")
    return read_clocks(line)[0]


def _settle(clocks: list[TimeOfDay], parts: list[str], days: NamedDays, now: datetime) -> list[int]:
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
    gap: int | None, wait: int | None, clocks: list[TimeOfDay], days: NamedDays, now: datetime, zone: ZoneInfo
) -> Schedule:
    """Real time, which no change of the clocks stretches."""
    if gap is not None and gap < MIN_GAP_MINUTES:
        raise Unclear("too_often", limit=MIN_GAP_MINUTES)
    if gap and len(clocks) == 2:
        first, last = _settle(clocks[:1], [], days, now) + _settle(clocks[1:], [], days, now)
        steps = [
            TimeOfDay(0, each, True) for each in range(first, last + 1 + DAY_MINUTES * (last < first), gap)
        ]
        every = days.every or (None if days.dates else "day")
        return _on_the_clock(_settle(steps, [], days, now), replace(days, every=every), now, zone)
    start = days.start or next(iter(days.dates), None)
    if (
        days.weekdays
        or days.cycle
        or (wait is not None and (clocks or days.every or start not in (None, now.date())))
    ):
        raise Unclear("unread")
    if clocks or start not in (None, now.date()):
        first_day = NamedDays([start] if start else [])
        once = _on_the_clock(_settle(clocks, [], first_day, now), first_day, now, zone)
        at = instant(datetime.combine(once.start, once.times[0]), zone)
    else:
        at = now.astimezone(UTC) + timedelta(minutes=wait or gap or 0)
    day = at.astimezone(zone).date()
    until, before = days.until or (day if gap and days.dates else None), None
    if days.lasts:
        before = at + days.lasts
        until = (before - timedelta(minutes=gap or 0)).astimezone(zone).date()
    return Schedule(start=day, at=at, every_minutes=gap, until=until, before=before)


def _on_the_clock(minutes: list[int], days: NamedDays, now: datetime, zone: ZoneInfo) -> Schedule:
    times = tuple(sorted({TimeOfDay(0, each, True).time for each in minutes}))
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
    times: tuple[time, ...], dates: list[date], over: int, days: NamedDays, now: datetime, zone: ZoneInfo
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
    daily = len(weekdays) == 7 and days.interval == 1
    if first and days.every == "week" and not weekdays:
        weekdays = [first.weekday()]
    schedule = Schedule(
        start=days.start or (first if days.every != "month" else None) or now.date(),
        times=times,
        every="day" if daily else days.every,
        weekdays=() if daily else tuple(weekdays),
        nth=days.nth,
        month_day=dated and ((not over and days.month_day) or dated.day),
        month=dated.month if dated and days.every == "year" else None,
        until=days.until and days.until + timedelta(days=over),
    )
    # "Every other Monday" counts from the first Monday that is still to come.
    if not (begins := schedule.first(now, zone)):
        raise Unclear("passed")
    until, before = schedule.until, None
    if days.lasts:
        # A seven-day course that begins with the evening's dose ends with a morning's.
        before = next(schedule.upcoming(now, zone)) + days.lasts
        until = before.date() - timedelta(days=before.time() <= times[0])
    if days.cycle and (schedule.every != "day" or days.interval > 1):
        raise Unclear("unread")
    course = {
        "start": begins.date(),
        "interval": days.interval,
        "until": until,
        "before": before,
        "cycle": days.cycle,
    }
    return schedule.model_copy(update=course)
