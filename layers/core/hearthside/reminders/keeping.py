"""Reminders: keeping them, and bringing each one up when its time comes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime, time, timedelta
from itertools import islice, takewhile

from pydantic import AwareDatetime

from hearthside.base.cards import Card
from hearthside.base.records import Scheduled, new_id
from hearthside.base.replies import Refusal
from hearthside.base.unit import Unit
from hearthside.base.waiting import Waiting, waits
from hearthside.base.work import when_due
from hearthside.incidents.check_ins import watch_of
from hearthside.language.times.meals import Meals
from hearthside.language.times.schedule import Schedule, instant
from hearthside.medicines.doses import ANSWER_WITHIN, FRESH, Dose, button, recent_doses, when_said
from hearthside.medicines.names import medicine_name, thing
from hearthside.people.grants import devices_that_may
from hearthside.people.households import Person, person_of

MAX_REMINDERS = 50
MAX_DOSES_A_DAY = 30
# How long a finished reminder stays: to be heard at all, and then to be snoozed.
UNHEARD_FOR = timedelta(days=14)
HEARD_FOR = timedelta(hours=3)


class Reminder(Scheduled):
    kind = "reminder"
    by_the_clock = True

    person: str
    what: str
    schedule: Schedule
    medicine: bool = False
    timer: bool = False
    # The next slot to bring up, and the last that was. Each is passed exactly once, whatever the clocks do.
    slot: datetime | None = None
    last_slot: datetime | None = None
    # For all but medicines, whose doses keep their own: when it last fell due, is to be said, and was said.
    rang: AwareDatetime | None = None
    ask_from: AwareDatetime | None = None
    asked: AwareDatetime | None = None
    # They have said that its last turn is done. It can still be put off, but waits for no answer.
    finished: bool = False
    added: AwareDatetime | None = None
    # A private reminder's own words. `what` is then a stand-in, which is safe to say anywhere.
    private_words: str | None = None
    # When a shared device last gave the stand-in. The words go on waiting for a device of their own.
    hinted: AwareDatetime | None = None

    def veil(self, person: Person) -> None:
        if not self.private_words:
            self.what, self.private_words = person.locale.say("reminders.veiled"), self.what

    def in_full(self) -> "Reminder":
        words = self.private_words
        return self.model_copy(update={"what": words, "private_words": None}) if words else self

    @property
    def name(self) -> str:
        return medicine_name(self.what) if self.medicine else self.what

    def is_for(self, dose: Dose) -> bool:
        return self.id == dose.reminder or (self.medicine and thing(self.what) == dose.of)


def reminders_of(unit: Unit, person_id: str) -> list[Reminder]:
    """Soonest first, then those that have had their last turn."""
    own = [reminder for reminder in unit.all(Reminder) if reminder.person == person_id]
    return sorted(own, key=lambda reminder: (reminder.due is None, reminder.due or unit.now, reminder.what))


def standing(unit: Unit, person_id: str) -> list[Reminder]:
    """Those that are still to come, or still to be heard."""
    return [each for each in reminders_of(unit, person_id) if each.slot or each.ask_from]


def meals_of(unit: Unit, person_id: str) -> Meals:
    """The times of a person's meals and bedtime are known for as long as a reminder is tied to them."""
    return {tie.meal: tie.usually for each in reminders_of(unit, person_id) for tie in each.schedule.ties}


def moments_of(
    unit: Unit, person: Person, reminder: Reminder, *, whole_day: bool = False
) -> Iterator[datetime]:
    """Those of its next seven days, on the person's clock. `whole_day` adds today's that have gone."""
    since = datetime.combine(person.local(unit.now).date(), time(), person.zone) if whole_day else unit.now
    slots = islice(reminder.schedule.upcoming(since, person.zone), 7 * reminder.schedule.most_in_a_day)
    return (person.local(instant(slot, person.zone)) for slot in slots)


def first_slot(
    unit: Unit, person: Person, reminder: Reminder, since: datetime | None = None
) -> datetime | None:
    """The next slot of a reminder that was just set or changed.

    Moving this morning's tablet from 8 to 10 must not bring it up again at 10, so a day gets no more doses
    than the schedule has. Those of a cancelled reminder for the same medicine count too.
    """
    schedule, today = reminder.schedule, person.local(unit.now).date()
    since = since or unit.now
    had = [
        dose
        for dose in (recent_doses(unit, person.id) if reminder.medicine and schedule.repeats else ())
        if dose.day == today
        and not dose.as_needed
        and (
            dose.reminder == reminder.id or (reminder.is_for(dose) and not unit.get(Reminder, dose.reminder))
        )
    ]
    slots = schedule.upcoming(since, person.zone)
    left = list(takewhile(lambda slot: person.local(instant(slot, person.zone)).date() == today, slots))
    extra = max(0, min(len(left), len(had) + len(left) - schedule.most_in_a_day)) if had else 0
    # Where the morning had no dose, the evening's must still not come twice.
    if had and left and schedule.times and not extra:
        todays = (instant(datetime.combine(today, at), person.zone) for at in schedule.times)
        extra = int(min(todays, key=lambda at: abs(at - had[-1].at)) == instant(left[0], person.zone))
    return next(islice(schedule.upcoming(since, person.zone), extra, None), None)


def check_room(unit: Unit, person: Person, new: Reminder, beside: Sequence[Reminder] = ()) -> None:
    """Refuse a reminder that has no time left, repeats another, or is one too many.

    `beside` are those that are being added with it.
    """
    if not new.schedule.first(unit.now, person.zone):
        raise Refusal("times.ask.passed")
    others = [other for other in reminders_of(unit, person.id) if other.id != new.id and other.slot]
    others += beside
    for other in others:
        same = thing(other.in_full().what) == thing(new.in_full().what)
        if same and _next_moments(unit, person, new) & _next_moments(unit, person, other):
            when = other.schedule.describe(person.locale, unit.now, person.zone)
            raise Refusal("reminders.already_set", what=other.name, when=when)
    if sum(each.id != new.id for each in standing(unit, person.id)) + len(beside) >= MAX_REMINDERS:
        raise Refusal("reminders.too_many", limit=MAX_REMINDERS)
    if sum(each.schedule.most_in_a_day for each in (*others, new) if each.medicine) > MAX_DOSES_A_DAY:
        raise Refusal("reminders.too_many_doses", limit=MAX_DOSES_A_DAY)


def _next_moments(unit: Unit, person: Person, reminder: Reminder) -> set[datetime]:
    slots = islice(reminder.schedule.upcoming(unit.now, person.zone), 60)
    return {instant(slot, person.zone) for slot in slots}


def add_reminder(
    unit: Unit,
    person: Person,
    what: str,
    schedule: Schedule,
    *,
    medicine: bool = False,
    key: str | None = None,
    private: bool = False,
    timer: bool = False,
) -> Reminder:
    """Add one with no proposal, for a feature that already has the person's yes. It may raise `Refusal`.

    A `key`, such as a task's id, becomes its id: adding again replaces it, and `remove_reminder` finds it.
    """
    reminder = Reminder(id=key or new_id(), person=person.id, what=what, schedule=schedule, medicine=medicine)
    reminder.added, reminder.timer = unit.now, timer
    if private:
        reminder.veil(person)
    check_room(unit, person, reminder)
    wait_for(unit, person, reminder, first_slot(unit, person, reminder))
    return reminder


def remove_reminder(unit: Unit, key: str) -> None:
    if reminder := unit.get(Reminder, key):
        unit.delete(reminder)


def wait_for(unit: Unit, person: Person, reminder: Reminder, slot: datetime | None) -> None:
    reminder.slot, reminder.due = slot, slot and instant(slot, person.zone)
    reminder.expires = None if slot else unit.now + (HEARD_FOR if reminder.medicine else UNHEARD_FOR)
    unit.put(reminder)


def next_dose(unit: Unit, person: Person, reminder: Reminder, slot: datetime) -> Dose:
    """The dose of a reminder's next slot. It is not stored."""
    at = instant(slot, person.zone)
    return Dose(
        id=f"{reminder.id}-{slot:%Y%m%d%H%M}",
        person=person.id,
        reminder=reminder.id,
        what=reminder.name,
        amount=reminder.schedule.amount_on(person.local(at).date()),
        state="away" if watch_of(unit, person).is_away(max(at, unit.now)) else "waiting",
        at=at,
        day=person.local(at).date(),
        ask_from=at,
        # After an outage the person still gets time to answer before anyone is told.
        due=max(at + ANSWER_WITHIN, unit.now + FRESH),
    )


def keep_dose(unit: Unit, person: Person, reminder: Reminder, dose: Dose) -> None:
    """Store the dose of a reminder's next slot, and pass that slot."""
    assert reminder.slot, "only a slot has a dose"
    earlier = [each for each in recent_doses(unit, person.id) if reminder.is_for(each) and each.at <= dose.at]
    if earlier and earlier[-1].state == "taken" and (taken := earlier[-1].had or earlier[-1].answered):
        last = reminder.last_slot
        usual = reminder.slot - last if last else timedelta(days=1) / reminder.schedule.most_in_a_day
        if earlier[-1].reminder != reminder.id and unit.get(Reminder, earlier[-1].reminder):
            usual = dose.at - earlier[-1].at
        dose.close_to = taken if dose.at - taken < usual / 2 else None
    unit.put(unit.get(Dose, dose.id) or dose)
    _pass_slot(unit, person, reminder, reminder.slot)


def _pass_slot(unit: Unit, person: Person, reminder: Reminder, slot: datetime) -> None:
    reminder.last_slot = slot
    wait_for(unit, person, reminder, next(reminder.schedule.slots_after(slot, person.zone), None))


@when_due(Reminder)
def _ring(unit: Unit, reminder: Reminder) -> None:
    person, slot = person_of(unit, reminder.person), reminder.slot
    if slot and reminder.medicine:
        keep_dose(unit, person, reminder, next_dose(unit, person, reminder, slot))
    elif slot:
        reminder.rang = reminder.ask_from = instant(slot, person.zone)
        reminder.finished = False
        _pass_slot(unit, person, reminder, slot)


def mark_heard(unit: Unit, reminder: Reminder) -> None:
    reminder.ask_from, reminder.asked = None, unit.now
    reminder.expires = None if reminder.slot else unit.now + HEARD_FOR
    unit.put(reminder)


def _waiting(unit: Unit, person: Person, reminder: Reminder, since: datetime) -> Waiting:
    say = person.locale.say
    when = when_said(person.locale, person, reminder.rang or since, unit.now)
    key = "late" if unit.now - since >= FRESH else "time_is_up" if reminder.timer else "now"
    speech = say(f"reminders.{key}", what=reminder.what, when=when)
    card: Card = {
        "kind": "reminder",
        "tone": "neutral",
        "label": say("reminders.label"),
        "title": reminder.what,
        "sections": [{"style": "text", "lines": [{"text": when}]}],
        "actions": [
            button(person, say(f"reminders.button.{each}"), each, reminder.id) for each in ("done", "snooze")
        ],
    }
    waiting_id = f"{reminder.id}-{since.timestamp():.0f}"
    return Waiting(
        waiting_id, "reminder", speech, lambda: mark_heard(unit, reminder), {"medicine": False}, card
    )


def _mark_hinted(unit: Unit, reminder: Reminder) -> None:
    reminder.hinted = unit.now
    unit.put(reminder)
    if not devices_that_may(unit, "secrets", reminder.person):
        mark_heard(unit, reminder)


def _for_each_device(unit: Unit, person: Person, reminder: Reminder, since: datetime) -> Iterator[Waiting]:
    plain = _waiting(unit, person, reminder, since)
    if not reminder.private_words:
        yield plain
        return
    yield replace(_waiting(unit, person, reminder.in_full(), since), said=plain.said, audience="own")
    if not reminder.hinted or reminder.hinted < since:
        yield replace(plain, said=lambda: _mark_hinted(unit, reminder), audience="others")


@waits
def _reminders(unit: Unit, person_id: str) -> Iterable[Waiting]:
    return [
        waiting
        for reminder in reminders_of(unit, person_id)
        if reminder.ask_from and reminder.ask_from <= unit.now
        for waiting in _for_each_device(unit, person_of(unit, person_id), reminder, reminder.ask_from)
    ]
