"""Times as people say them. What could mean two things is asked about, never guessed."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta
from typing import Any, cast
from zoneinfo import ZoneInfo

from hearthside.language.times.clock import MEAL, PART, PARTS, Symbols, Unclear
from hearthside.language.times.days import NamedDays, read_dates
from hearthside.language.times.meals import Meals, meal_time
from hearthside.language.times.references import refers_to
from hearthside.language.times.resolving import resolve
from hearthside.language.times.schedule import Meal, Schedule, at_time
from hearthside.language.times.symbols import MAX_CHARACTERS, to_symbols
from hearthside.language.times.tapers import resolve_steps, steps_of
from hearthside.language.times.values import (
    read_clock_times,
    read_days_off,
    read_last_day,
    read_minutes,
    read_weekdays,
)
from hearthside.wording import LANGUAGES, Language, Locale

__all__ = [
    "Schedule",
    "TimeQuestion",
    "find_day",
    "read_change",
    "read_clock_times",
    "read_days_off",
    "read_last_day",
    "read_meal",
    "read_minutes",
    "read_time",
    "read_turn",
    "read_weekdays",
    "warm",
]

MAX_AHEAD = timedelta(days=10 * 366)
_NEARBY_HOURS = 4


@dataclass(frozen=True)
class TimeQuestion:
    """What to ask."""

    about: str
    speech: str
    # Answers to offer, where there are only two.
    choices: tuple[str, ...] = ()
    # The meal whose time is asked for, in the person's language.
    meal: str | None = None

    def so_far(self, said: str) -> str:
        """What to put before the answer when reading again: the first words, unless they must be replaced."""
        adds = ("time", "time_in", "half_of_day", "which_day", "day", "how_often", "each_time", "weekly")
        if self.meal:
            return f"{said}, {self.meal} = "
        return f"{said}, " if self.about in adds else ""


def read_time(
    said: str,
    now: datetime,
    zone: ZoneInfo,
    language: Language,
    *,
    usual: time | None = None,
    meals: Meals | None = None,
    daily: bool = False,
) -> Schedule | TimeQuestion:
    """A schedule with at least one moment still to come, or the question to ask.

    `usual` is the time of day to take when only days are named, for things that need no exact time.
    `meals` has the times of the person's own meals and bedtime, as far as they are known. With `daily`, a
    time with no day is every day.
    """
    try:
        if len(said) > MAX_CHARACTERS:
            raise Unclear("too_long", limit=MAX_CHARACTERS)
        if steps := steps_of(said, language):
            schedule = resolve_steps(steps, now.astimezone(zone), zone, meals or {})
        else:
            line = Symbols(to_symbols(said, language))
            if daily:
                # On a list of medicines, "one in the morning" counts tablets.
                line.rewrite(r"(?<!at )(?<!, )(?<!past )(?<!to )[12](?= (?:morning|night))", "_")
            if daily and not line.find(r"every|plural|today|tomorrow|overmorrow|m\d+|th|in \d+|later|^$"):
                line.text += " , repeating" if line.find(r"w\d") else " , every day"
            schedule = _stamp(said, zone) or resolve(line, now.astimezone(zone), zone, usual, meals or {})
        first = schedule.first(now, zone)
        if not first or first - now > MAX_AHEAD:
            raise Unclear("too_far" if first else "passed")
    except Unclear as unclear:
        return _question(unclear, Locale(language=language))
    return schedule


def read_change(
    said: str,
    old: Schedule,
    now: datetime,
    zone: ZoneInfo,
    language: Language,
    meant: Collection[time] = (),
    meals: Meals | None = None,
) -> Schedule | TimeQuestion:
    """A new time for something. "To 9 a.m." keeps its days, and "to Friday" keeps its time.

    `meant` says which of the old times of day are being changed, if not all.
    """
    new = _changed(said, old, now, zone, language, meant, meals)
    was = [old.at.astimezone(zone).time()] if old.at else list(meant or old.times)
    if isinstance(new, Schedule) or new.about != "half_of_day" or len(was) != 1:
        return new
    # "Move my night tablet to nine" means the nine that is near its old time.
    for half in new.choices:
        each = _changed(new.so_far(said) + half, old, now, zone, language, meant, meals)
        times = set(each.times) - (set(old.times) - set(was)) if isinstance(each, Schedule) else set()
        if _is_near(times, was[0]):
            return each
    return new


def _is_near(times: Collection[time], old: time) -> bool:
    return len(times) == 1 and all(abs(at.hour - old.hour) <= _NEARBY_HOURS for at in times)


def _changed(
    said: str,
    old: Schedule,
    now: datetime,
    zone: ZoneInfo,
    language: Language,
    meant: Collection[time],
    meals: Meals | None,
) -> Schedule | TimeQuestion:
    usual = old.at.astimezone(zone).time() if old.at else old.times[0] if len(old.times) == 1 else None
    line = Symbols(to_symbols(said[:MAX_CHARACTERS], language))
    if line.find(
        r"every|plural|today|tomorrow|overmorrow|[wm]\d+|th|hour|day|week|month|later|in|\d+[-/]\S+"
    ) and not line.find(rf"^(?:\d+ )?hour (?:before|after) (?:_ )?(?:{MEAL})"):
        # "Tomorrow night" keeps a time that is already at night.
        part = line.find(PART)
        stays = usual and (not part or usual.hour in PARTS[part[0]])
        rest = f"{said} , {usual:%H:%M}" if stays and part and not line.find(r"\d\S*") else said
        new = read_time(rest, now, zone, language, usual=None if part else usual, meals=meals)
        if isinstance(new, Schedule) and old.repeats and not new.repeats:
            return _question(Unclear("just_once"), Locale(language=language))
        if isinstance(new, Schedule) and old.then and not new.then:
            return _question(Unclear("steps"), Locale(language=language))
        if isinstance(new, Schedule) and new.repeats:
            # Nor does a new time end a pause or the days off.
            kept_days = (
                {"cycle": old.cycle, "start": old.start}
                if old.cycle and new.every == "day" and not new.cycle
                else {}
            )
            new = new.model_copy(update={"paused": old.paused, **kept_days})
        if isinstance(new, Schedule) and old.until and new.repeats and not new.until:
            # A course of antibiotics does not become endless by being moved.
            ending = new.model_copy(update={"until": old.until})
            return ending if ending.first(now, zone) else new
        return new
    new = read_time(said, now, zone, language, meals=meals, daily=True)
    if isinstance(new, TimeQuestion):
        return new
    if any(step.times != old.times for step in old.then):
        return _question(Unclear("steps"), Locale(language=language))
    if old.every_minutes:
        changed = old.model_copy(update={"at": new.first(now, zone), "left_out": (), "added": ()})
        return (
            changed if changed.first(now, zone) else _question(Unclear("passed"), Locale(language=language))
        )
    kept = {at for at in old.times if meant and at not in meant}
    if len(new.times) < len(old.times) - len(kept):
        locale = Locale(language=language)
        standing = locale.listed([locale.clock(at) for at in old.times])
        return TimeQuestion("each_time", locale.say("reminders.all_times", times=standing))
    times, before = tuple(sorted({*kept, *new.times})), None
    if old.before and len(times) == len(old.times) and old.before.time() in old.times:
        # A course keeps its number of doses.
        before = datetime.combine(old.before.date(), times[old.times.index(old.before.time())])
    clock = {"times": times, "ties": (*(tie for tie in old.ties if tie.at in kept), *new.ties)}
    then = tuple(step.model_copy(update=clock) for step in old.then)
    changed = old.model_copy(
        update={**clock, **old.turns_kept(times), "at": None, "before": before, "then": then}
    )
    return changed if changed.first(now, zone) else read_time(said, now, zone, language, meals=meals)


def read_turn(
    said: str, day: date, old: Schedule, now: datetime, zone: ZoneInfo, language: Language, meals: Meals
) -> datetime | TimeQuestion:
    """The new moment of one turn of a routine. What is not named stays: `day`, or its old time."""
    line = Symbols(to_symbols(said[:MAX_CHARACTERS], language))
    if not line.find(r"today|tomorrow|overmorrow|[wm]\d+|th|in \d+|later"):
        said = (
            f"{day} , {said}"
            if day != now.astimezone(zone).date()
            else f"{Locale(language=language).say('times.today')} {said}"
        )
    usual = old.times[0] if len(old.times) == 1 and not line.find(PART) else None
    new = read_time(said, now, zone, language, usual=usual, meals=meals)
    if isinstance(new, TimeQuestion) and new.about == "half_of_day" and usual:
        halves = (read_time(new.so_far(said) + half, now, zone, language) for half in new.choices)
        new = next(
            (each for each in halves if isinstance(each, Schedule) and _is_near(each.times, usual)), new
        )
    if isinstance(new, Schedule) and (new.repeats or len(new.times) > 1):
        return _question(Unclear("which_time"), Locale(language=language))
    return new if isinstance(new, TimeQuestion) else cast(datetime, new.first(now, zone))


def read_meal(
    named: str, said: str, language: Language, meals: Meals
) -> tuple[Meal, time] | TimeQuestion | None:
    """A new time for a meal or bedtime. None unless `named` is just the name of one of `meals`."""
    meal = Symbols(to_symbols(named[:MAX_CHARACTERS], language)).find(rf"^(?:{MEAL})$")
    if not meal or meal[0] not in meals:
        return None
    try:
        return (cast(Meal, meal[0]), meal_time(meal[0], to_symbols(said[:MAX_CHARACTERS], language)))
    except Unclear as unclear:
        return replace(_question(unclear, Locale(language=language)), meal=None)


def find_day(sentence: str, today: date, language: Language) -> date | None:
    """The day, today or later, that a sentence looks forward to: "his match is on Saturday"."""
    line = Symbols(to_symbols(sentence, language))
    if line.find("every|plural|ago") or (line.find("was") and not line.find(r"will|next w\d")):
        return None
    line.rewrite("weekend", "w5" if today.weekday() < 6 else "w6")
    line.take("yesterday")
    days = NamedDays()
    try:
        read_dates(line, today, days)
    except Unclear:
        return None
    # Of two readings the later, since asking how something went before it happened is worse than late.
    return max((day for day in (*days.dates, days.or_date) if day and day >= today), default=None)


def warm() -> None:
    """Read the word lists and compile the grammar, which the first call would otherwise wait for."""
    now = datetime(2027, 1, 1, tzinfo=UTC)
    for language in LANGUAGES:
        for schedule in (
            Schedule(start=now.date(), times=(time(9),), every=every) for every in (None, "day")
        ):
            said = schedule.describe(Locale(language=language), None, ZoneInfo("UTC"))
            read_time(said, now, ZoneInfo("UTC"), language)
            find_day(said, now.date(), language)
            refers_to(said, now, language)


def _stamp(said: str, zone: ZoneInfo) -> Schedule | None:
    """Hosts sometimes send an ISO time with its offset, in place of what was said."""
    with suppress(ValueError, OverflowError):
        if (at := datetime.fromisoformat(said.strip())).tzinfo:
            return Schedule(start=at.astimezone(zone).date(), at=at.astimezone(UTC))
    return None


def _question(unclear: Unclear, locale: Locale) -> TimeQuestion:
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
    elif unclear.about == "weekly":
        choices = [locale.say("times.every.week"), locale.say("times.once")]
    elif unclear.about == "how_often":
        choices = [locale.say("times.every.day"), locale.say("times.monday_to_friday")]
    elif unclear.about == "time_in":
        values = {"part": locale.say(f"times.part.{values['part']}")}
    elif unclear.about == "meal":
        meal = values["meal"]
        return TimeQuestion(
            "meal", locale.say(f"times.ask_meal.{meal}"), meal=locale.say(f"times.meal.{meal}")
        )
    speech = locale.say(f"times.ask.{unclear.about}", options=locale.listed(options, "or"), **values)
    return TimeQuestion(unclear.about, speech, tuple(choices))
