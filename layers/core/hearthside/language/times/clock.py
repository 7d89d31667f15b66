"""Reads the times of day out of a line of symbols."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import time
from functools import cache
from itertools import pairwise, product

# The hours that each part of the day can mean. Past 24 is the early morning after.
PARTS = {
    "dawn": range(7),
    "morning": range(12),
    "afternoon": range(11, 19),
    "late_day": range(12, 22),
    "evening": range(15, 24),
    "night": range(18, 30),
    "am": range(12),
    "pm": range(12, 24),
}
PART = "dawn|morning|afternoon|late_day|evening|night"
# The part of the day that each fixed point of a person's own day is in. Tea can be at any time.
MEAL_PARTS = {
    "waking": "morning",
    "breakfast": "morning",
    "lunch": "afternoon",
    "dinner": "late_day",
    "supper": "evening",
    "bed": "night",
}
MEAL = "|".join([*MEAL_PARTS, "tea"])
DAY_MINUTES = 24 * 60
_UP_BY, _MOST_BARE = 6, 6


class Unclear(Exception):
    """Something has to be asked. `about` names the question, under `times.ask`."""

    def __init__(self, about: str, **values: object) -> None:
        super().__init__(about)
        self.about, self.values = about, values


@cache
def whole_symbols(pattern: str) -> re.Pattern[str]:
    """Only ever given the grammar's own patterns, of which there are too many for `re` to keep."""
    return re.compile(rf"(?<!\S)(?:{pattern})(?!\S)")


class Symbols:
    """Symbols, from which each rule takes what it understands. What is left was not understood."""

    def __init__(self, symbols: str) -> None:
        self.text = symbols

    def find(self, pattern: str) -> re.Match[str] | None:
        return whole_symbols(pattern).search(self.text)

    def take(self, pattern: str) -> re.Match[str] | None:
        if found := self.find(pattern):
            self.text = f"{self.text[: found.start()]}~{self.text[found.end() :]}"
        return found

    def take_all(self, pattern: str) -> Iterator[re.Match[str]]:
        while found := self.take(pattern):
            yield found

    def rewrite(self, pattern: str, replacement: str) -> None:
        if self.find(pattern):
            self.text = whole_symbols(pattern).sub(replacement, self.text)


@dataclass(frozen=True)
class TimeOfDay:
    hour: int
    # Negative in "ten to six", whose morning or evening is that of the six.
    minute: int
    # Whether the hour is known on a 24-hour clock.
    settled: bool

    @property
    def minutes(self) -> int:
        return self.hour * 60 + self.minute

    @property
    def time(self) -> time:
        return time(*divmod(self.minutes % DAY_MINUTES, 60))

    def fits(self, part: str) -> bool:
        return self.hour in PARTS[part] or self.hour + 24 in PARTS[part] or self.hour - 24 in PARTS[part]

    def within(self, part: str) -> "TimeOfDay":
        if part == "night" and self.hour == (17 if self.settled else 5):
            return replace(self, hour=17, settled=True)
        step = 24 if self.settled else 12
        hour = next((hour for hour in PARTS[part] if hour % step == self.hour % step), None)
        if hour is None:
            raise Unclear("which_time")
        return replace(self, hour=hour, settled=True)


_NUMBER = r"\d{1,2}(?::\d\d)?|noon|midnight"
_CLOCK = (
    r"(?P<at>(?:at|for|from) )?(?:(?P<by>\d{1,2}) (?:minute )?(?P<way>past|minus) )?"
    r"(?:(?P<name>noon|midnight)|(?P<hour>\d{1,2})(?:(?P<colon>:)| )?"
    r"(?P<minute>(?<=[: ])\d\d|(?<=\d)\d\d)?(?<! ))"
    r"(?P<oclock> oclock| exact| hour)?(?: (?P<half>am|pm))?"
)


def _tidy(line: Symbols) -> None:
    line.rewrite(r"12(?::00)?(?: oclock| pm| am)? (noon|midnight)", r"\1")
    line.rewrite(rf"({PART}) and ({PART})(?= ~|$)", r"\1 \2")
    # "Morning and night at eight" is at both eights.
    line.rewrite(
        rf"(?<!\d )(?<!oclock )(morning) and (?:at )?({PART}) (at \d\S*(?: oclock)?)(?=(?: [,~])*$)",
        r"\3 \1 \2",
    )
    line.rewrite(r"(\d+) minute to", r"\1 minus")
    line.rewrite(r"(?<!from )(?<!\d )(5|10|20|25) to (\d{1,2}|noon|midnight)", r"\1 minus \2")
    # Of "from five to six p.m." only the start matters, and the end says which five.
    span = rf"(?P<start>{_NUMBER})(?P<mark>(?: oclock| am| pm| {PART.replace('|', '| ')})*) (?:to|until) "
    while found := line.find(
        span + rf"(?:(?:at|{PART}) )?(?P<end>{_NUMBER})(?: oclock)?(?: (?P<half>am|pm))?"
    ):
        hours = [int(at.partition(":")[0]) % 12 for at in found.group("start", "end") if at[0].isdigit()]
        shared = found["half"] and not found["mark"] and len(hours) == 2 and hours[0] <= hours[1]
        start = f"at {found['start']}{found['mark']}" + (f" {found['half']}" if shared else "")
        line.text = line.text[: found.start()] + start + line.text[found.end() :]


def _clock(found: re.Match[str]) -> TimeOfDay:
    shift = int(found["by"] or 0) * (-1 if found["way"] == "minus" else 1)
    if found["name"]:
        return TimeOfDay(12 if found["name"] == "noon" else 24, shift, True)
    hour, minute = int(found["hour"]), int(found["minute"] or 0)
    if hour > 24 or minute > 59 or abs(shift) > 59:
        raise Unclear("no_such_time")
    if hour == 12 and shift < 0:
        # "Ten to twelve in the morning" is before noon.
        hour, minute = 11, minute + 60
    padded = found["hour"].startswith("0") and not found["half"]
    clock = TimeOfDay(hour, minute + shift, hour > 12 or hour == 0 or padded or found["oclock"] == " exact")
    return clock.within(found["half"]) if found["half"] else clock


def _is_a_time(found: re.Match[str], segment: str) -> bool:
    """A number among other words may be a count of tablets or a room."""
    if any(found[name] for name in ("name", "colon", "half", "way")) or found["at"] == "at ":
        return True
    if found["oclock"]:
        return found["oclock"] != " hour"
    before, after = segment[: found.start()].split()[-1:], segment[found.end() :].split()[:1]
    beside = [each for each in before + after if re.fullmatch(f"{PART}|{MEAL}|~", each)]
    return bool(found["minute"]) or (after != ["_"] and bool(beside or found["at"] or before != ["_"]))


def _read_segment(segment: str) -> tuple[list[TimeOfDay], list[str]]:
    """Its clocks, and the parts of the day that belong to none of them."""
    found = [each for each in whole_symbols(_CLOCK).finditer(segment) if _is_a_time(each, segment)]
    clocks = [_clock(each) for each in found]
    # In "at 2 for the 3 o'clock bus", only one of them is the reminder's.
    if len(set(clocks)) > 1 and re.search("_|for", segment[found[0].end() : found[-1].end()]):
        raise Unclear("which_time")
    parts = whole_symbols(rf"{PART}|(?<!\d )(?<!oclock )[ap]m").findall(segment)
    if len(clocks) == len(parts):
        return [clock.within(part) for clock, part in zip(clocks, parts, strict=True)], []
    meals = whole_symbols("|".join(MEAL_PARTS)).findall(segment)
    if len(clocks) == len(meals) == 1 and not parts:
        with suppress(Unclear):
            clocks = [clocks[0].within(MEAL_PARTS[meals[0]])]
    return clocks, parts


def _restated(text: str) -> list[TimeOfDay] | None:
    """After "at 7 and 9", the answer "7 in the morning and 9 at night" gives the same times again."""
    asked, _, answer = text.rpartition(" , ")
    if " and " not in asked or " and " not in answer:
        return None
    before, after = (read_clocks(Symbols(each))[0] for each in (asked.partition(" , ")[0], answer))
    same = [each.minutes % 720 for each in before] == [each.minutes % 720 for each in after]
    return after if same and all(each.settled for each in after) else None


def read_clocks(line: Symbols) -> tuple[list[TimeOfDay], list[str]]:
    """Every time of day, and each part of the day that was named with no time in it."""
    _tidy(line)
    if restated := _restated(line.text):
        return restated, []
    clocks: list[TimeOfDay] = []
    parts: list[str] = []
    for segment in re.split(r" (?:and|,) ", line.text):
        more_clocks, more_parts = _read_segment(segment)
        clocks += more_clocks
        parts += more_parts
    if not line.find("and"):
        # "At 8, 8 in the evening" is a question and its answer.
        known = {clock.minutes % 720 for clock in clocks if clock.settled}
        clocks = [clock for clock in clocks if clock.settled or clock.minutes % 720 not in known]
    elif len(clocks) == 2 and clocks[0] == clocks[1] and not clocks[0].settled and not parts:
        # "At eight and eight."
        parts = ["am", "pm"]
    if len(clocks) == 1 and not clocks[0].settled and parts:
        return [clocks[0].within(part) for part in dict.fromkeys(parts)], []
    meals = whole_symbols("|".join(MEAL_PARTS)).findall(line.text)
    if len(clocks) == len(meals) == 1 and not clocks[0].settled:
        # In "at bedtime, about half past nine", the meal says which half past nine.
        with suppress(Unclear):
            return [clocks[0].within(MEAL_PARTS[meals[0]])], []
    clocks = [clock if clock.settled or not parts else clock.within(parts.pop(0)) for clock in clocks]
    return _in_order(clocks), [part for part in parts if not any(clock.fits(part) for clock in clocks)]


def _in_order(clocks: list[TimeOfDay]) -> list[TimeOfDay]:
    """Times are listed as they come, so in "at 8 and at 6 p.m." only the morning's 8 can be meant."""
    if 1 < len(clocks) <= _MOST_BARE and not any(clock.settled for clock in clocks):
        # "At eight, two and eight" goes through a waking day in only one way.
        ways = product(*((clock.within("am"), clock.within("pm")) for clock in clocks))
        fitting = [
            way
            for way in ways
            if way[0].hour >= _UP_BY and all(one.minutes < other.minutes for one, other in pairwise(way))
        ]
        return list(fitting[0]) if len(fitting) == 1 else clocks
    for place in reversed(range(len(clocks) - 1)):
        clock, following = clocks[place : place + 2]
        if not clock.settled and following.settled and 5 <= clock.hour < 12:
            comes_first = clock.minutes < following.minutes < clock.minutes + 720
            clocks[place] = replace(clock, settled=comes_first)
    return clocks
