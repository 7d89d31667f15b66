"""Setting, changing and cancelling a reminder: each is read back, and waits for the person's yes."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import ClassVar

from hearthside.base.cards import lines
from hearthside.base.replies import Refusal, Reply, spoken
from hearthside.base.unit import Unit
from hearthside.consent.proposals import ProposedAction, Yes, propose
from hearthside.language.secrecy import confides
from hearthside.language.times.schedule import Schedule, instant, moment
from hearthside.medicines.cabinet import Medicine, cabinet_of
from hearthside.medicines.doses import Dose, recent_doses, stop_asking
from hearthside.medicines.names import is_dose, may_be_the_same, thing
from hearthside.people.grants import sharing_notice
from hearthside.people.households import Person
from hearthside.reminders.asking import ask_if_as_well
from hearthside.reminders.doubling import already_taken
from hearthside.reminders.family_changes import changing_for
from hearthside.reminders.keeping import Reminder, add_reminder, check_room, first_slot, standing, wait_for
from hearthside.reminders.medicine_history import keeping_history
from hearthside.reminders.privacy import managers_of, what_managers_see
from hearthside.turns import Turn
from hearthside.wording import Locale


class Change:
    """Something that the person agrees to, or that a contact who may manage does and the person is told.

    Each kind is also a `ProposedAction`. This is not, or a yes could carry it out.
    """

    name: ClassVar[str]

    def check(self, unit: Unit, person: Person) -> None:
        """Refuse, before anything has changed."""

    def describe(self, unit: Unit, person: Person, locale: Locale, now: datetime) -> str:
        raise NotImplementedError

    def doubles(self, unit: Unit, person: Person, locale: Locale) -> str:
        """Say what is already listed for a medicine that this would list again."""
        return ""

    def question(self) -> str:
        """The key of the words that ask for the yes."""
        return f"reminders.ask.{self.name}"

    def caveat(self, turn: Turn) -> str | None:
        """What the person should know before they agree."""
        return None

    def apply(self, unit: Unit, person: Person) -> None:
        raise NotImplementedError

    def carry_out(self, unit: Unit, person: Person, yes: Yes) -> Reply:
        self.check(unit, person)
        speech = spoken(
            person.locale.say(f"reminders.saved.{self.name}"),
            self.describe(unit, person, person.locale, unit.now),
        )
        with keeping_history(unit, person):
            self.apply(unit, person)
        return Reply(speech)


def ask_or_do(turn: Turn, change: Change, call: Mapping[str, object] | None = None) -> Reply:
    """`call` has the arguments that would repeat a change which may list a medicine twice."""
    unit, person = turn.unit, turn.person
    change.check(unit, person)
    description = change.describe(unit, person, turn.locale, unit.now)
    doubled = change.doubles(unit, person, turn.locale)
    if not turn.contact:
        assert isinstance(change, ProposedAction)
        title = turn.say("medicines.ask_as_well" if doubled else change.question())
        caveat = change.caveat(turn)
        question = spoken(description, doubled, caveat, title)
        return propose(
            unit,
            person,
            change,
            question,
            title=title,
            sections=[{"style": "text", "lines": lines(*filter(None, (description, doubled, caveat)))}],
        )
    if doubled and call and not call["as_well"]:
        if call["as_well"] is None:
            return ask_if_as_well(turn, doubled, call)
        return Reply(turn.say("medicines.not_added"), {"status": "declined"})
    with changing_for(unit, person, turn.contact), keeping_history(unit, person):
        change.apply(unit, person)
    abroad = turn.contact.time_zone != person.time_zone
    told = turn.say("reminders.their_clock" if abroad else "reminders.will_tell", name=person.name)
    return Reply(spoken(turn.say(f"reminders.saved.{change.name}"), description, told), {"status": "done"})


def _read_back(
    person: Person, locale: Locale, now: datetime, reminder: Reminder, slot: datetime | None
) -> str:
    when = reminder.schedule.describe(locale, now, person.zone)
    first = slot and moment(locale, instant(slot, person.zone), now, person.zone)
    return spoken(
        locale.say("reminders.dose" if reminder.medicine else "reminders.one", what=reminder.name, when=when),
        locale.say("reminders.next", when=first) if first and reminder.schedule.repeats else None,
    )


def _who_will_hear(turn: Turn, *, private: bool) -> str | None:
    notice = sharing_notice(turn.unit, turn.grant, turn.person.id)
    if private:
        shared = notice or not turn.grant.may("secrets", turn.person.id)
        stand_in = turn.say("speakers.veiled", what=turn.person.locale.say("reminders.veiled"))
        return spoken(what_managers_see(turn), stand_in if shared else None)
    if not (confides(turn.words) or (turn.reading and "private" in turn.reading.states)):
        return None
    # A dose is always named, whatever they wished.
    return spoken(
        turn.say("speakers.doses_named"),
        *(turn.say("access.sees_reminders", contact=each.name) for each in managers_of(turn)),
        turn.say(f"speakers.shared.{notice}") if notice else None,
    )


class SetReminder(Change, ProposedAction):
    name = "set_reminder"

    what: str
    schedule: Schedule
    medicine: bool
    private: bool = False
    timer: bool = False

    @property
    def is_private(self) -> bool:
        return self.private

    def draft(self, person: Person) -> Reminder:
        return Reminder(person=person.id, what=self.what, schedule=self.schedule, medicine=self.medicine)

    def check(self, unit: Unit, person: Person) -> None:
        check_room(unit, person, self.draft(person))

    def doubles(self, unit: Unit, person: Person, locale: Locale) -> str:
        return already_taken(unit, person, locale, [self.what]) if self.medicine else ""

    def describe(self, unit: Unit, person: Person, locale: Locale, now: datetime) -> str:
        slot = first_slot(unit, person, self.draft(person))
        return _read_back(person, locale, now, self.draft(person), slot)

    def caveat(self, turn: Turn) -> str | None:
        return _who_will_hear(turn, private=self.private)

    def apply(self, unit: Unit, person: Person) -> None:
        add_reminder(
            unit,
            person,
            self.what,
            self.schedule,
            medicine=self.medicine,
            private=self.private,
            timer=self.timer,
        )


def existing(unit: Unit, reminder_id: str) -> Reminder:
    if reminder := unit.get(Reminder, reminder_id):
        return reminder
    raise Refusal("reminders.gone")


def let_go(unit: Unit, dose: Dose) -> None:
    if dose.is_open and dose.at > unit.now:
        unit.delete(dose)
    elif dose.is_open:
        stop_asking(unit, dose)


class ChangeReminder(Change, ProposedAction):
    """Fields left as None stay as they are."""

    name = "change_reminder"

    reminder: str
    what: str | None = None
    schedule: Schedule | None = None
    # Whether the new words are private.
    private: bool = False

    def caveat(self, turn: Turn) -> str | None:
        return _who_will_hear(turn, private=self.private and not self._changed(turn.unit).medicine)

    def _changed(self, unit: Unit) -> Reminder:
        old = existing(unit, self.reminder)
        what = self.what or old.what
        medicine = is_dose(what, old.medicine or None) if self.what else old.medicine
        fields = {"what": what, "schedule": self.schedule or old.schedule, "medicine": medicine}
        return old.model_copy(update={**fields, "private_words": None if self.what else old.private_words})

    def _slot(self, unit: Unit, person: Person, new: Reminder) -> datetime | None:
        return first_slot(unit, person, new) if self.schedule else new.slot

    def check(self, unit: Unit, person: Person) -> None:
        check_room(unit, person, self._changed(unit))

    def doubles(self, unit: Unit, person: Person, locale: Locale) -> str:
        old, new = existing(unit, self.reminder), self._changed(unit)
        another = new.medicine and not (old.medicine and may_be_the_same(old.what, new.what))
        return already_taken(unit, person, locale, [new.what], besides=new.id) if another else ""

    def describe(self, unit: Unit, person: Person, locale: Locale, now: datetime) -> str:
        new, today = self._changed(unit), person.local(unit.now).date()
        slot = self._slot(unit, person, new)
        was_today = new.due and person.local(new.due).date() == today
        dropped = was_today and slot and person.local(instant(slot, person.zone)).date() > today
        return spoken(
            _read_back(person, locale, now, new, slot),
            locale.say("reminders.none_left_today") if new.medicine and dropped else None,
        )

    def apply(self, unit: Unit, person: Person) -> None:
        old, new = existing(unit, self.reminder), self._changed(unit)
        if self.private and not new.medicine:
            new.veil(person)
        if self.schedule:
            new.last_slot = new.ask_from = None
        wait_for(unit, person, new, self._slot(unit, person, new))
        if self.what:
            for medicine in cabinet_of(unit, person.id):
                if thing(medicine.what) == thing(old.what) <= thing(new.what) and new.medicine:
                    medicine.what = new.name
                    unit.put(medicine)
            # After "don't take the warfarin" or another medicine's name, the old one is not asked about.
            for dose in recent_doses(unit, person.id):
                reworded = dose.of <= thing(new.what) or dose.of >= thing(new.what)
                if dose.reminder == new.id and not (new.medicine and reworded):
                    let_go(unit, dose)


class CancelReminders(Change, ProposedAction):
    name = "cancel_reminders"

    reminders: list[str]
    # The medicines that are stopped altogether, and leave the list.
    medicines: list[str] = []

    def check(self, unit: Unit, person: Person) -> None:
        for each in self.reminders:
            existing(unit, each)

    def describe(self, unit: Unit, person: Person, locale: Locale, now: datetime) -> str:
        found = unit.get_many(Reminder, self.reminders)
        names = [each.what for each in unit.get_many(Medicine, self.medicines) if each.as_needed]
        off_list = locale.say("medicines.stopped", what=locale.listed(names)) if names else None
        if len(found) <= 1 or (
            all(each.medicine for each in found) and len({thing(each.what) for each in found}) == 1
        ):
            return spoken(*(_read_back(person, locale, now, each, None) for each in found), off_list)
        doses = sum(reminder.medicine for reminder in found)
        return locale.say(
            "reminders.several_with_doses" if doses else "reminders.several", count=len(found), doses=doses
        )

    def apply(self, unit: Unit, person: Person) -> None:
        gone = unit.get_many(Reminder, self.reminders)
        for each in (*gone, *unit.get_many(Medicine, self.medicines)):
            unit.delete(each)
        # Setting the new time first and cancelling the old one after is a move too.
        stopped = {thing(each.what) for each in gone if each.medicine}
        for other in standing(unit, person.id):
            if other.medicine and other.due and thing(other.what) in stopped:
                wait_for(
                    unit, person, other, first_slot(unit, person, other, other.due - timedelta(seconds=1))
                )
        for dose in recent_doses(unit, person.id):
            if dose.reminder in self.reminders:
                let_go(unit, dose)
