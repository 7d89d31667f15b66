"""What people ask of their reminders: set, list, change, pause and cancel."""

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime, time, timedelta
from itertools import islice, takewhile

from hearthside.base.cards import Card, Line, Section, lines
from hearthside.base.replies import Refusal, Reply, spoken
from hearthside.language.times import (
    TimeQuestion,
    find_day,
    read_change,
    read_days_off,
    read_meal,
    read_time,
    read_turn,
)
from hearthside.language.times.references import TimeReference
from hearthside.language.times.schedule import Schedule, day_name, instant
from hearthside.language.times.tapers import without_amounts
from hearthside.language.word_lists import is_only
from hearthside.medicines.cabinet import cabinet_of
from hearthside.medicines.doses import button, recent_doses
from hearthside.medicines.names import (
    is_dose,
    may_be_a_medicine,
    means_all,
    names_pills,
    pick,
    same_medicine,
    shares_a_word,
    thing,
    tidy,
    times_in,
)
from hearthside.reminders.adjusting import MoveMeal, MoveTurns, PauseReminders, turns_on
from hearthside.reminders.asking import ask_if_medicine, ask_when, which_one
from hearthside.reminders.bare_hours import read_when
from hearthside.reminders.changes import CancelReminders, Change, ChangeReminder, SetReminder, ask_or_do
from hearthside.reminders.dose_record import dose_rows
from hearthside.reminders.keeping import Reminder, meals_of, moments_of, standing
from hearthside.reminders.medicine_list import medicines_of
from hearthside.reminders.privacy import as_known_here
from hearthside.turns import Turn
from hearthside.wording import MOST_ALOUD
from hearthside.wording.words import capital

MAX_WORDS = 55
LONGEST_TIMER = timedelta(hours=3)
MAX_PAUSE = timedelta(days=366)


def set_one(
    turn: Turn,
    what: str,
    when: str,
    medicine: bool | None,
    as_well: bool | None,
    *,
    timer: bool = False,
    is_secret: Callable[[str], bool],
) -> Reply:
    what = tidy(what)
    listed = [each for each, _ in medicines_of(turn.unit, turn.person.id) if same_medicine(each, [what])]
    unsure = None if listed or medicine is not None else may_be_a_medicine(what)
    medicine = is_dose(what, True if medicine is None and listed and thing(what) else medicine)
    schedule = read_when(turn, when, what, medicine=medicine)
    # A contact gets no read-back, in which to notice that a medicine was set for one day.
    if turn.contact and medicine and isinstance(schedule, Schedule):
        schedule = _how_often(turn, when, schedule) or schedule
    if isinstance(schedule, TimeQuestion):
        return ask_when(turn, schedule, when, what=what, medicine=None if unsure else medicine)
    # Each step's own amount is said with its prompt, so the name must not hold the first step's.
    what = (without_amounts(what) or what) if schedule.amount else what
    if unsure and schedule.repeats:
        return ask_if_medicine(turn, unsure, what=what, when=when)
    call = {"what": what, "when": when, "medicine": medicine, "as_well": as_well}
    private = not (medicine or timer) and is_secret(what)
    first = schedule.first(turn.unit.now, turn.person.zone)
    at_once = timer and _is_short(turn, schedule) and not medicine and not turn.contact
    change = SetReminder(what=what, schedule=schedule, medicine=medicine, private=private, timer=at_once)
    reply = _at_once(turn, change) if at_once else ask_or_do(turn, change, call)
    reply.facts |= {
        "what": what,
        "next": first and first.isoformat(),
        "repeats": schedule.repeats,
        "medicine": medicine,
    }
    return reply


def _is_short(turn: Turn, schedule: Schedule) -> bool:
    first = schedule.first(turn.unit.now, turn.person.zone)
    return bool(first and first - turn.unit.now <= LONGEST_TIMER and not schedule.repeats)


def _at_once(turn: Turn, change: Change) -> Reply:
    """Someone at the stove walks off without a yes, and a wrong timer harms nobody."""
    unit, person = turn.unit, turn.person
    change.check(unit, person)
    description = change.describe(unit, person, turn.locale, unit.now)
    change.apply(unit, person)
    return Reply(spoken(turn.say(f"reminders.saved.{change.name}"), description), {"status": "done"})


def _how_often(turn: Turn, when: str, once: Schedule) -> TimeQuestion | None:
    """The question to ask if the same words, on a list of medicines, would mean a routine."""
    now, zone, meals = turn.unit.now, turn.person.zone, meals_of(turn.unit, turn.person.id)
    routine = read_time(when, now, zone, turn.locale.language, meals=meals, daily=True)
    if once.repeats or once.at or isinstance(routine, TimeQuestion) or not routine.every:
        return None
    often, day = turn.say(f"times.every.{routine.every}"), day_name(turn.locale, once.start, now, zone)
    return TimeQuestion("how_often", turn.say("medicines.ask_daily", often=often, day=day), (often, day))


def _moments(turn: Turn, reminder: Reminder) -> Iterator[datetime]:
    return moments_of(turn.unit, turn.person, reminder)


def standing_named(turn: Turn, what: str | None, when: str | None = None) -> list[Reminder]:
    known = as_known_here(turn, standing(turn.unit, turn.person.id))
    return pick(turn, known, what, when, lambda each: _moments(turn, each))


def loosely_named(turn: Turn, what: str | None, when: str | None = None) -> list[Reminder]:
    """For whatever is read back first, one shared word finds an errand: "the pumping one" for "pump"."""
    if (found := standing_named(turn, what, when)) or not what or turn.contact:
        return found
    errands = [each for each in standing_named(turn, None, when) if not each.medicine]
    return [] if names_pills(what) else [each for each in errands if shares_a_word(what, each.what)]


def _when(turn: Turn, reminder: Reminder) -> str:
    return reminder.schedule.describe(turn.locale, turn.unit.now, turn.person.zone)


def _which(turn: Turn, action: str, found: Sequence[Reminder], **arguments: str | None) -> Reply:
    if not found:
        raise Refusal("reminders.not_found")
    return which_one(turn, action, [(each.id, each.name, _when(turn, each)) for each in found], **arguments)


def minutes_left(turn: Turn, reminder: Reminder) -> int | None:
    """Of a timer, or of any reminder that comes only once and as soon."""
    if not reminder.due or reminder.medicine or reminder.schedule.repeats:
        return None
    left = reminder.due - turn.unit.now
    return max(1, round(left / timedelta(minutes=1))) if left <= LONGEST_TIMER else None


def listing(turn: Turn, what: str | None, when: str | None) -> Reply:
    unit, person = turn.unit, turn.person
    found, today = loosely_named(turn, what), person.local(unit.now).date()
    if what and is_only("upcoming", " ".join(thing(what))):
        found = standing_named(turn, None)[:1]
    if day := when and find_day(when, today, turn.locale.language):
        start = max(unit.now, datetime.combine(day, time(), person.zone) - timedelta(seconds=1))
        found = [
            each for each in found if (at := each.schedule.first(start, person.zone)) and at.date() == day
        ]
        # Routines are known already, and must not crowd out what is special to that day.
        found.sort(key=lambda each: each.schedule.repeats)
    entries = [(each, each.name, _when(turn, each)) for each in found]
    said = [capital(turn.say("reminders.entry", what=name, when=at)) for _, name, at in entries[:MOST_ALOUD]]
    while len(said) > 1 and len(" ".join(said).split()) > MAX_WORDS:
        said.pop()
    count = {0: "none_that_fit" if what or day else "none", 1: "count_one"}.get(len(found), "count")
    more = turn.say("reminders.more") if len(found) > len(said) else None
    minutes = minutes_left(turn, found[0]) if what and len(found) == 1 else None
    opening = "minutes_left" if minutes else count
    speech = spoken(turn.say(f"reminders.{opening}", count=len(found), minutes=minutes), *said, more)
    label = turn.say("reminders.button.cancel")
    rows: list[Line] = [
        {"text": name, "detail": at, "action": button(person, label, "cancel", each.id)}
        for each, name, at in entries
    ]
    sections: list[Section] = [{"style": "rows" if rows else "text", "lines": rows or lines(speech)}]
    if doses := [dose for dose in recent_doses(unit, person.id) if dose.day == today]:
        sections.append(
            {"style": "rows", "heading": turn.say("doses.title"), "lines": dose_rows(turn, doses)}
        )
    card: Card = {
        "kind": "reminders",
        "tone": "neutral",
        "title": turn.say("reminders.title"),
        "sections": sections,
        "actions": [],
    }
    facts = [
        {
            "id": each.id,
            "what": each.what,
            "when": at,
            "next": each.due and person.local(each.due).isoformat(),
            "medicine": each.medicine,
        }
        for each, _, at in entries
    ]
    return Reply(speech, {"reminders": facts}, card)


def change(
    turn: Turn,
    what: str | None,
    when: str | None,
    new_what: str | None,
    as_well: bool | None,
    *,
    is_secret: Callable[[str], bool],
) -> Reply:
    now, language, meals = turn.unit.now, turn.locale.language, meals_of(turn.unit, turn.person.id)
    if what and when and not new_what and (meal := read_meal(what, when, language, meals)):
        if isinstance(meal, TimeQuestion):
            return ask_when(turn, meal, when, action="change", what=what)
        return ask_or_do(turn, MoveMeal(meal=meal[0], usually=meal[1]))
    found = standing_named(turn, what) or _named_with_today(turn, what) or loosely_named(turn, what)
    if len(found) != 1:
        return _which(turn, "change", found, when=when, new_what=new_what)
    if not when and not new_what:
        raise Refusal("reminders.change_to")
    reminder, schedule = found[0], None
    if when:
        # "Move my morning tablet to 9" names one of a reminder's several times.
        named = times_in(turn, what, reminder)
        once = any(each and each.one_turn for each in (named, times_in(turn, when, reminder)))
        if once and reminder.schedule.repeats and not new_what:
            return _move_one_turn(turn, reminder, named, what, when)
        meant = _times_meant(turn, reminder, named) if named else set()
        schedule = read_change(when, reminder.schedule, now, turn.person.zone, language, meant, meals)
        if isinstance(schedule, TimeQuestion):
            return ask_when(
                turn, schedule, when, action="change", what=what or reminder.id, new_what=new_what
            )
    call = {"action": "change", "what": what, "when": when, "new_what": new_what, "as_well": as_well}
    was_private = bool(turn.unit.need(Reminder, reminder.id).private_words)
    words = new_what and tidy(new_what)
    private = bool(words and (was_private or is_secret(words)))
    changed = ChangeReminder(reminder=reminder.id, what=words, schedule=schedule, private=private)
    stays_a_timer = reminder.timer and not (private or is_dose(words or "", None))
    if stays_a_timer and changed.schedule and _is_short(turn, changed.schedule) and not turn.contact:
        return _at_once(turn, changed)
    return ask_or_do(turn, changed, call)


def _times_meant(turn: Turn, reminder: Reminder, named: TimeReference) -> set[time]:
    moments = list(_moments(turn, reminder))
    if not any(map(named.fits, moments)):
        named.take_evening_for_night()
    return {at.time() for at in moments if named.fits(at)}


def _named_with_today(turn: Turn, what: str | None) -> list[Reminder]:
    """So that "today's tablet" is told that its time has gone, and not that there is no such thing."""
    unit, person = turn.unit, turn.person
    return pick(
        turn,
        standing(unit, person.id),
        what,
        None,
        lambda each: moments_of(unit, person, each, whole_day=True),
    )


def _move_one_turn(
    turn: Turn, reminder: Reminder, named: TimeReference | None, what: str | None, when: str
) -> Reply:
    person, schedule, now = turn.person, reminder.schedule, turn.unit.now
    today = person.local(now).date()
    day = min((day for day in (named.days if named else ()) if day >= today), default=None)
    read = read_turn(
        when, day or today, schedule, now, person.zone, turn.locale.language, meals_of(turn.unit, person.id)
    )
    if isinstance(read, TimeQuestion):
        return ask_when(turn, read, when, action="change", what=what or reminder.id)
    turns = {
        slot: person.local(instant(slot, person.zone))
        for slot in turns_on(schedule, day or read.date(), person)
    }
    if not turns and not day:
        turns = {slot: person.local(instant(slot, person.zone)) for slot in turns_on(schedule, today, person)}
    # With no turn singled out, the nearest is meant, even if it has gone.
    fitting = [slot for slot, at in turns.items() if not named or named.fits(at)]
    if not fitting:
        raise Refusal("reminders.turn_gone")
    slot = min(fitting, key=lambda slot: abs(turns[slot] - read))
    first, last = sorted((turns[slot], read))
    around = schedule.upcoming(first - timedelta(seconds=1), person.zone)
    if any(each != slot for each in takewhile(lambda each: instant(each, person.zone) <= last, around)) or (
        reminder.medicine and read.date() != turns[slot].date() and turns_on(schedule, read.date(), person)
    ):
        raise Refusal("reminders.past_another")
    to = read if schedule.at else read.replace(tzinfo=None)
    return ask_or_do(turn, MoveTurns(reminder=reminder.id, slots=[slot], to=to))


def _is_one_medicine(found: Sequence[Reminder]) -> bool:
    return all(each.medicine for each in found) and len({thing(each.what) for each in found}) == 1


def pause(turn: Turn, what: str | None, when: str | None) -> Reply:
    found, today = loosely_named(turn, what), turn.person.local(turn.unit.now).date()
    if len(found) != 1 and not (found and (means_all(what) or _is_one_medicine(found))):
        return _which(turn, "pause", found, when=when)
    days = read_days_off(when, today, turn.locale.language) if when else None
    if not days or days[1] - today > MAX_PAUSE:
        question = TimeQuestion("until", turn.say("reminders.pause_until"))
        return ask_when(turn, question, "", action="pause", what=what or found[0].id)
    return ask_or_do(turn, PauseReminders(reminders=[each.id for each in found], days=days))


def resume(turn: Turn, what: str | None) -> Reply:
    today = turn.person.local(turn.unit.now).date()
    found = [
        each
        for each in standing_named(turn, what)
        if each.schedule.paused and each.schedule.paused[1] >= today
    ]
    if not found:
        raise Refusal("reminders.not_paused")
    return ask_or_do(turn, PauseReminders(reminders=[each.id for each in found], days=None))


def _without(turn: Turn, reminder: Reminder, named: list[TimeReference]) -> Schedule | None:
    """What is left of a plain routine after "not at weekends", or "not the evening one"."""
    old = reminder.schedule
    if old.every != "day" or old.interval > 1 or old.cycle or old.then or old.until or old.paused:
        return None
    kept = [at for at in _moments(turn, reminder) if not all(each.fits(at) for each in named)]
    times, days = tuple(sorted({at.time() for at in kept})), tuple(sorted({at.weekday() for at in kept}))
    if not kept or len(kept) != len(times) * len(days) or any(each.one_turn for each in named):
        return None
    weekly = {"every": "week", "weekdays": days} if len(days) < 7 else {}
    ties = tuple(tie for tie in old.ties if tie.at in times)
    return old.model_copy(update={"times": times, "ties": ties, **old.turns_kept(times), **weekly})


def cancel(turn: Turn, what: str | None, when: str | None) -> Reply:
    unit, person = turn.unit, turn.person
    found, cabinet = loosely_named(turn, what, when), cabinet_of(unit, person.id)
    as_needed = pick(turn, [each for each in cabinet if each.as_needed], what, None, lambda _: ())
    if not found and len(as_needed) == 1 and thing(what or "") and not when:
        return ask_or_do(turn, CancelReminders(reminders=[], medicines=[as_needed[0].id]))
    # A contact is not asked for a yes, so one misheard word must not cancel everything.
    several = found and (
        (means_all(what) and not turn.contact) or (_is_one_medicine(found) and thing(what or ""))
    )
    if len(found) != 1 and not several:
        return _which(turn, "cancel", found)
    named = [pointer for said in (what, when) if (pointer := times_in(turn, said, found[0]))]
    for reminder in (each for each in found if each.schedule.repeats):
        if all(pointer.fits(at) for pointer in named for at in _moments(turn, reminder)):
            continue
        # Nor must "cancel tonight's tablet" end the whole routine.
        if len(found) == 1 and any(pointer.one_turn for pointer in named):
            coming = islice(
                reminder.schedule.upcoming(unit.now, person.zone), 3 * reminder.schedule.most_in_a_day
            )
            slots = [
                at
                for at in coming
                if all(each.fits(person.local(instant(at, person.zone))) for each in named)
            ]
            if slots:
                return ask_or_do(turn, MoveTurns(reminder=reminder.id, slots=slots))
        if len(found) == 1 and not turn.contact and (rest := _without(turn, reminder, named)):
            return ask_or_do(turn, ChangeReminder(reminder=reminder.id, schedule=rest))
        if turn.contact or any(pointer.one_turn for pointer in named):
            raise Refusal("reminders.whole_routine", what=reminder.name, when=_when(turn, reminder))
    left = {thing(each.what) for each in standing(unit, person.id) if each.medicine and each not in found}
    stopped = {thing(each.what) for each in found if each.medicine} - left
    medicines = [each.id for each in cabinet if thing(each.what) in stopped]
    return ask_or_do(turn, CancelReminders(reminders=[each.id for each in found], medicines=medicines))
