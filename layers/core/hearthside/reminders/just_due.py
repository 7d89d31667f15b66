"""Answering whatever has just fallen due, which may be a plain reminder or a dose."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Literal

from hearthside.base.replies import Refusal, Reply, spoken
from hearthside.base.waiting import tell
from hearthside.language.times import Schedule, TimeQuestion, read_minutes, read_time
from hearthside.medicines.doses import ANSWER_WITHIN, FRESH, Dose, open_doses, recent_doses, when_said
from hearthside.medicines.names import names_nothing, pick, thing
from hearthside.people.announcements import report_untrusted
from hearthside.reminders.asking import ask_when
from hearthside.reminders.dose_answers import record
from hearthside.reminders.dose_finding import Answer, Told, last_said
from hearthside.reminders.dose_record import pick_doses
from hearthside.reminders.keeping import HEARD_FOR, UNHEARD_FOR, Reminder, mark_heard, reminders_of
from hearthside.reminders.managing import cancel, standing_named
from hearthside.reminders.medicine_list import MAX_AT_ONCE
from hearthside.reminders.privacy import as_known_here
from hearthside.turns import Turn
from hearthside.wording import Locale

SNOOZE = timedelta(minutes=10)
# Past this a dose is no longer put off but missed, which is not ours to arrange.
MAX_DOSE_SNOOZE = timedelta(hours=3)


def _brought_up(each: Reminder | Dose) -> datetime:
    return each.brought_up if isinstance(each, Dose) else max(filter(None, (each.asked, each.rang)))


def _just_due(turn: Turn, what: str | None, *, unanswered: bool = False) -> list[Reminder] | list[Dose]:
    """What "it" or a name means among the things that have fallen due: the last that was brought up."""
    unit, person = turn.unit, turn.person
    fell_due = [
        each
        for each in reminders_of(unit, person.id)
        if each.rang
        and (each.ask_from or (each.asked and unit.now - each.asked < HEARD_FOR))
        and not (unanswered and each.finished)
    ]
    known = as_known_here(turn, fell_due)
    named = pick(turn, known, what, None, lambda each: [person.local(each.rang or unit.now)])
    reminders = [unit.need(Reminder, each.id) for each in named]
    doses = pick_doses(turn, open_doses(unit, person.id), what, None)
    newest = max([*map(_brought_up, reminders), *map(_brought_up, doses)], default=None)
    return [dose for dose in doses if _brought_up(dose) == newest] or [
        each for each in reminders if _brought_up(each) == newest
    ]


def awaiting(turn: Turn) -> tuple[Literal["dose", "reminder"], datetime] | None:
    """What was just brought up and has had no answer, and when that was."""
    found = _just_due(turn, None, unanswered=True)
    if not found or turn.unit.now - (at := _brought_up(found[0])) > ANSWER_WITHIN:
        return None
    return "dose" if isinstance(found[0], Dose) else "reminder", at


def finish(turn: Turn, what: str | None, when: str | None) -> Reply:
    """Done is for whatever was just brought up. Said of something still to come, it cancels a one-off."""
    found = _just_due(turn, what, unanswered=True)
    # A second "done" must not be put down to a dose that the errand came after.
    found = found if found and isinstance(found[0], Reminder) else _just_due(turn, what)
    if reminders := [each for each in found if isinstance(each, Reminder)]:
        for reminder in reminders:
            reminder.finished = True
            mark_heard(turn.unit, reminder)
        return _say_and_tell(turn, "reminders.finished", [each.what for each in reminders])
    if names_nothing(what):
        # A bare "done", hours after a dose went unanswered, says nothing about that dose.
        if found and turn.unit.now - _brought_up(found[0]) <= ANSWER_WITHIN:
            return record(turn, Told("taken", what, when))
        raise Refusal("reminders.nothing_rang")
    named = standing_named(turn, what)
    if found or any(each.medicine for each in named):
        return record(turn, Told("taken", what, when))
    if len(named) == 1 and not named[0].schedule.repeats:
        return cancel(turn, what, when)
    raise Refusal("reminders.nothing_rang")


def answer(turn: Turn, told: Told, also: Sequence[Told] = ()) -> Reply:
    """A "skip it" just after a reminder that was for no medicine must not change a dose's record."""
    said, what = told.answer, told.what
    fell_due = [] if told.when or also or told.unsure else _just_due(turn, what)
    if fell_due and isinstance(fell_due[0], Reminder) and not _may_mean_a_dose(turn, said, what, fell_due[0]):
        if said != "taken" or not names_nothing(what) or not _unanswered_today(turn):
            return snooze(turn, what, None) if said == "not_taken" else finish(turn, what, told.when)
        # "I took it" may be about the errand or about an earlier dose.
        told = replace(told, unsure=True)
    each = [
        replace(one, one_of_several=bool(also)) for whole in (told, *also) for one in _by_name(turn, whole)
    ]
    return record(turn, told) if len(each) == 1 else _together(turn, [_record_one(turn, one) for one in each])


def _unanswered_today(turn: Turn) -> bool:
    today = turn.person.local(turn.unit.now).date()
    return any(dose.day == today for dose in open_doses(turn.unit, turn.person.id))


def _by_name(turn: Turn, told: Told) -> list[Told]:
    """ "The metformin, the aspirin" is an answer for each."""
    names = [name for name in (told.what or "").split(", ") if thing(name)]
    kept = reminders_of(turn.unit, turn.person.id)
    whole = any(thing(each.what) >= thing(told.what or "") for each in kept)
    apart = not whole and 1 < len(names) <= MAX_AT_ONCE
    return [replace(told, what=name) for name in names] if apart else [told]


def taken_and_skipped(turn: Turn, taken: str | None, skipped: str, when: str | None) -> Reply:
    """The skipped doses are noted first, so that an unnamed "the rest" cannot cover them."""
    names = skipped.split(", ")[:MAX_AT_ONCE]
    left_out = [_record_one(turn, Told("skipped", name, when, medicine=True)) for name in names]
    if any(reply.needs or not reply.facts.get("doses") for reply in left_out) and names_nothing(taken):
        return _together(turn, left_out)
    return _together(turn, [answer(turn, Told("taken", taken, when, medicine=True)), *left_out])


def _together(turn: Turn, each: list[Reply]) -> Reply:
    """Only one question is asked, and last, so that a yes cannot be taken to answer two."""
    done = [reply for reply in each if not reply.needs]
    doses = [dose for reply in done for dose in reply.facts.get("doses", [])]
    questions = list({reply.speech: reply for reply in each if reply.needs}.values())
    unasked = [
        turn.say("reminders.item", what=option["what"], when=option["when"])
        for reply in questions[1:]
        for option in reply.facts.get("options", [])
    ]
    speech = spoken(
        *dict.fromkeys(reply.speech for reply in done),
        turn.say("doses.nothing_for", what=turn.locale.listed(unasked)) if unasked else None,
        *(reply.speech for reply in questions[:1]),
    )
    return replace(questions[0] if questions else done[-1], speech=speech).add_facts({"doses": doses})


def _record_one(turn: Turn, told: Told) -> Reply:
    try:
        return record(turn, told)
    except Refusal:
        return Reply(turn.say("doses.none_for", what=told.when or told.what or turn.say("medicines.any")))


def _may_mean_a_dose(turn: Turn, said: Answer, what: str | None, fell_due: Reminder) -> bool:
    now = turn.unit.now
    if names_nothing(what):
        if (said != "not_taken" or fell_due.timer) and now - _brought_up(fell_due) > ANSWER_WITHIN:
            return True
        return bool(last_said(now, recent_doses(turn.unit, turn.person.id)))
    # "I took my tablets" is no answer to "buy tablets".
    return said == "taken" and any(each.medicine for each in standing_named(turn, what))


def snooze(turn: Turn, what: str | None, when: str | None) -> Reply:
    unit, zone, language = turn.unit, turn.person.zone, turn.locale.language
    if not (found := _just_due(turn, what)):
        raise Refusal("reminders.nothing_rang")
    until = unit.now + SNOOZE
    if when and (minutes := read_minutes(when, language)):
        until = unit.now + timedelta(minutes=minutes)
    elif when:
        schedule = read_time(when, unit.now, turn.person.zone, language)
        if isinstance(schedule, TimeQuestion) and schedule.about == "half_of_day":
            # What is put off "until nine" is put off until the next nine.
            both = (read_time(f"{when}, {half}", unit.now, zone, language) for half in schedule.choices)
            until = min(
                (at for each in both if isinstance(each, Schedule) and (at := each.first(unit.now, zone))),
                default=until,
            )
        elif not isinstance(schedule, TimeQuestion):
            until = schedule.first(unit.now, turn.person.zone) or until
        # "Later" and "in a bit" name no time at all.
        elif schedule.about != "when":
            return ask_when(turn, schedule, when, action="snooze", what=what)
    for each in found:
        each.ask_from = until
        if isinstance(each, Reminder):
            each.finished = False
        if isinstance(each, Dose):
            _check_dose_snooze(turn, each, until)
            each.asks = 0
            each.due = max(each.due or until, until + FRESH) if each.state == "waiting" else each.due
        elif not each.slot:
            each.expires = until + UNHEARD_FOR
        unit.put(each)
    return _say_and_tell(turn, "reminders.snoozed", [each.what for each in found], until)


def _check_dose_snooze(turn: Turn, dose: Dose, until: datetime) -> None:
    following = [
        each.due for each in reminders_of(turn.unit, turn.person.id) if each.is_for(dose) and each.due
    ]
    if until > dose.at + MAX_DOSE_SNOOZE or any(until >= due for due in following):
        raise Refusal("doses.snooze_too_long")


def _say_and_tell(turn: Turn, key: str, names: list[str], at: datetime | None = None) -> Reply:
    def say(locale: Locale) -> str:
        when = at and when_said(locale, turn.person, at, turn.unit.now)
        return locale.say(key, what=locale.listed(names), when=when)

    if turn.contact:
        by = turn.person.locale.say("reminders.by.change_reminder", contact=turn.contact.name)
        tell(turn.unit, turn.person.id, spoken(by, say(turn.person.locale)), "alert", " ".join(names))
    report_untrusted(turn.unit, turn.person, turn.grant, say(turn.person.locale))
    return Reply(say(turn.locale), {"status": "done"})
