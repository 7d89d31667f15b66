"""Which half of the day a bare hour is in, where anyone would know. The read-back names the half."""

from datetime import datetime, timedelta

from hearthside.language.times import Schedule, TimeQuestion, find_day, read_time
from hearthside.language.times.clock import MEAL_PARTS, PARTS, Symbols
from hearthside.language.times.meals import Meals
from hearthside.language.times.symbols import MAX_CHARACTERS, to_symbols
from hearthside.language.tokens import words_of
from hearthside.language.word_lists import holds
from hearthside.reminders.keeping import meals_of
from hearthside.turns import Turn

_AWAKE = range(6, 24)
_GETTING_UP = range(3, 12)
# Something on a named day is seldom as late as ten at night, though a routine may be.
_APPOINTMENTS = range(6, 22)
# Some medicines are taken at five in the morning.
_DOSES = range(5, 24)
# An alarm this near is for a nap.
_SOON = timedelta(hours=4)


def read_when(
    turn: Turn,
    when: str,
    what: str,
    *,
    medicine: bool = False,
    meals: Meals | None = None,
    daily: bool = False,
) -> Schedule | TimeQuestion:
    """The schedule for `what`, or the question to ask. A contact gets no read-back, so is always asked."""
    now, zone, language = turn.unit.now, turn.person.zone, turn.locale.language
    meals = meals or meals_of(turn.unit, turn.person.id)
    read = read_time(when, now, zone, language, meals=meals, daily=daily)
    if isinstance(read, Schedule) or turn.contact:
        return read
    if read.about == "how_often" and medicine and not daily:
        # A medicine at two times of day is a routine.
        return read_when(turn, when, what, medicine=True, meals=meals, daily=True)
    if read.about != "half_of_day":
        return read
    halves = [
        read_time(read.so_far(when) + half, now, zone, language, meals=meals, daily=daily)
        for half in read.choices
    ]
    both = {
        turn.person.local(first): each
        for each in halves
        if isinstance(each, Schedule) and len(each.times) == 1 and (first := each.first(now, zone))
    }
    if len(both) != 2:
        return read
    repeats = any(each.repeats for each in both.values())
    likely = _likely(turn, sorted(both), when, what, repeats=repeats, medicine=medicine)
    return both[likely[0]] if len(likely) == 1 else read


def _likely(
    turn: Turn, both: list[datetime], when: str, what: str, *, repeats: bool, medicine: bool
) -> list[datetime]:
    now, language = turn.person.local(turn.unit.now), turn.locale.language

    def within(hours: range) -> list[datetime]:
        return [at for at in both if at.hour in hours]

    undated = not repeats and (find_day(when, now.date(), language) or now.date()) == now.date()
    if undated and both[0] - now <= _SOON and (both[0].hour in _AWAKE or now.hour not in _AWAKE):
        return both[:1]
    if holds("getting_up", words_of(what)):
        return within(_GETTING_UP)
    # "My night tablet" and "get dinner on" say when they are.
    line = Symbols(to_symbols(what[:MAX_CHARACTERS], language))
    parts = [MEAL_PARTS.get(each, each) for each in line.text.split() if each in MEAL_PARTS or each in PARTS]
    if len(parts) == 1 and not line.find(r"for|before|tomorrow|w\d") and within(PARTS[parts[0]]):
        return within(PARTS[parts[0]])
    if undated:
        return within(_AWAKE)[:1]
    return within(_DOSES if medicine else _AWAKE if repeats else _APPOINTMENTS)
