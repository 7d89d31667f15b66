"""The list of a person's medicines: adding to it, saying it, and running low."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from datetime import datetime, time
from itertools import islice

from pydantic import BaseModel

from hearthside.base.cards import Card, Line, lines
from hearthside.base.replies import Refusal, Reply, spoken
from hearthside.base.unit import Unit
from hearthside.consent.proposals import ProposedAction
from hearthside.language.times import Schedule, TimeQuestion, read_time
from hearthside.language.times.meals import Meals
from hearthside.language.times.references import refers_to
from hearthside.medicines.cabinet import MAX_MEDICINES, Medicine, cabinet_of
from hearthside.medicines.doses import Dose, recent_doses
from hearthside.medicines.names import (
    bare_purpose,
    is_as_needed,
    may_be_the_same,
    medicine_name,
    pick,
    same_medicine,
    thing,
)
from hearthside.medicines.strengths import amount_of, strength_of, with_strength, without_strength
from hearthside.people.households import Person
from hearthside.reminders.asking import ask_when
from hearthside.reminders.bare_hours import read_when
from hearthside.reminders.changes import CancelReminders, Change, ChangeReminder, SetReminder, ask_or_do
from hearthside.reminders.doubling import already_taken
from hearthside.reminders.keeping import Reminder, check_room, meals_of, moments_of, standing
from hearthside.turns import Turn
from hearthside.wording import Locale
from hearthside.wording.words import capital

MAX_AT_ONCE = 12
# Past this, only the names are said.
MOST_IN_FULL = 4
REFILL_AT = time(10)


@dataclass(frozen=True)
class SpokenMedicine:
    """One medicine, in the person's words."""

    name: str
    when: str | None = None
    purpose: str | None = None
    also_called: str | None = None


class Entry(BaseModel):
    """One medicine, once its time has been read."""

    what: str
    other_names: list[str] = []
    purpose: str | None = None
    as_needed: bool = False
    schedule: Schedule | None = None
    # The listed medicine whose strength or times this takes the place of.
    replaces: str | None = None


def medicines_of(unit: Unit, person_id: str) -> list[tuple[Medicine, list[Reminder]]]:
    """Each medicine with its reminders. One that is known only from a reminder is on the list too."""
    listed: dict[frozenset[str], tuple[Medicine, list[Reminder]]] = {
        thing(each.what): (each, []) for each in cabinet_of(unit, person_id)
    }
    for reminder in standing(unit, person_id):
        if reminder.medicine:
            bare = Medicine(id=reminder.id, person=person_id, what=reminder.name)
            listed.setdefault(thing(reminder.what), (bare, []))[1].append(reminder)
    # A course that has ended is no longer taken.
    return [
        (medicine, reminders) for medicine, reminders in listed.values() if reminders or medicine.as_needed
    ]


def _called(locale: Locale, medicine: Medicine | Entry) -> str:
    said = medicine.what
    if medicine.other_names:
        said = locale.say("medicines.also_called", what=said, names=locale.listed(medicine.other_names, "or"))
    return locale.say("medicines.purpose", what=said, purpose=medicine.purpose) if medicine.purpose else said


def _times(
    locale: Locale, person: Person, now: datetime, schedules: Sequence[Schedule], *, as_needed: bool
) -> str:
    said = [schedule.describe(locale, now, person.zone) for schedule in schedules]
    return locale.listed([*said, *([locale.say("medicines.as_needed")] if as_needed else [])])


class AddMedicines(Change, ProposedAction):
    name = "add_medicines"

    entries: list[Entry]

    def _reminders(self) -> list[SetReminder]:
        return [
            SetReminder(what=entry.what, schedule=entry.schedule, medicine=True)
            for entry in self.entries
            if entry.schedule and not entry.replaces
        ]

    def _replacements(self, unit: Unit, person: Person) -> list[Change]:
        """Changing a reminder, unlike setting a new one, never brings up a dose that was already had."""
        held = {each.what: reminders for each, reminders in medicines_of(unit, person.id)}
        changes: list[Change] = []
        for entry in (each for each in self.entries if each.replaces):
            if entry.replaces not in held:
                raise Refusal("reminders.gone")
            old = [each.id for each in held[entry.replaces]]
            kept = old[:1] if entry.schedule else old
            changes += [CancelReminders(reminders=old[len(kept) :])] if old != kept else []
            changes += [
                ChangeReminder(reminder=each, what=entry.what, schedule=entry.schedule) for each in kept
            ]
        return changes

    def question(self) -> str:
        return "medicines.ask_replace" if any(each.replaces for each in self.entries) else super().question()

    def check(self, unit: Unit, person: Person) -> None:
        names = {thing(each.what) for each, _ in medicines_of(unit, person.id)}
        if len(names | {thing(entry.what) for entry in self.entries}) > MAX_MEDICINES:
            raise Refusal("medicines.too_many", limit=MAX_MEDICINES)
        self._replacements(unit, person)
        drafts = [each.draft(person) for each in self._reminders()]
        for place, draft in enumerate(drafts):
            check_room(unit, person, draft, drafts[:place])

    def doubles(self, unit: Unit, person: Person, locale: Locale) -> str:
        listed = {thing(each.what) for each, _ in medicines_of(unit, person.id)}
        # Giving a listed medicine a purpose or another name adds no dose.
        added = [
            each
            for each in self.entries
            if not each.replaces and (each.schedule or thing(each.what) not in listed)
        ]
        return already_taken(
            unit, person, locale, [name for each in added for name in (each.what, *each.other_names)]
        )

    def describe(self, unit: Unit, person: Person, locale: Locale, now: datetime) -> str:
        held = {thing(each.what): reminders for each, reminders in medicines_of(unit, person.id)}
        said = []
        for entry in self.entries:
            # The times that it already has are said too, so that a second schedule is never a surprise.
            old = [each.schedule for each in held.get(thing(entry.replaces or entry.what), [])]
            schedules = [*([] if entry.replaces else old), entry.schedule] if entry.schedule else old
            when = _times(locale, person, now, schedules, as_needed=entry.as_needed)
            said.append(capital(locale.say("medicines.entry", what=_called(locale, entry), when=when)))
            if entry.replaces:
                was = _times(locale, person, now, old, as_needed=entry.as_needed)
                said.append(locale.say("medicines.replaces", what=entry.replaces, when=was))
        return spoken(*said)

    def apply(self, unit: Unit, person: Person) -> None:
        changes = self._replacements(unit, person)
        for entry in self.entries:
            if entry.replaces:
                _rename(unit, person, entry.replaces, entry.what)
        for change in changes:
            change.apply(unit, person)
        taken = {thing(each.what) for each, _ in medicines_of(unit, person.id)}
        held = {}
        for each in cabinet_of(unit, person.id):
            if thing(each.what) in taken:
                held[thing(each.what)] = each
            else:
                unit.delete(each)
        for entry in self.entries:
            medicine = held.setdefault(thing(entry.what), Medicine(person=person.id, what=entry.what))
            medicine.other_names = list(dict.fromkeys([*medicine.other_names, *entry.other_names]))[-3:]
            medicine.purpose = entry.purpose or medicine.purpose
            medicine.as_needed |= entry.as_needed
            unit.put(medicine)
        for reminder in self._reminders():
            reminder.apply(unit, person)


def _rename(unit: Unit, person: Person, old: str, new: str) -> None:
    """A dose that is waiting is asked about at its new strength. Those that are past keep the old one."""
    waiting = [dose for dose in recent_doses(unit, person.id) if dose.state == "waiting"]
    named: list[Medicine | Dose] = [*cabinet_of(unit, person.id), *waiting]
    for each in named:
        if thing(each.what) == thing(old):
            each.what = new
            unit.put(each)


def _listed_as(
    held: list[tuple[Medicine, list[Reminder]]], names: list[str], *, any_strength: bool
) -> tuple[Medicine | None, list[Reminder]]:
    """The entry that these names mean. Of two strengths of one medicine, neither is guessed at."""
    same = [(each, its) for each, its in held if same_medicine(each, names)]
    alike = [
        (each, its)
        for each, its in held
        if any_strength
        and same_medicine(
            each.model_copy(update={"what": without_strength(each.what)}), map(without_strength, names)
        )
    ]
    return same[0] if same else alike[0] if len(alike) == 1 else (None, [])


def add(turn: Turn, medicines: Sequence[SpokenMedicine], answer: str | None, as_well: bool | None) -> Reply:
    """`answer` replaces the time of the first medicine whose own is unclear."""
    unit, person = turn.unit, turn.person
    meals, as_said, medicines = dict(meals_of(unit, person.id)), list(medicines), list(medicines)
    held = medicines_of(unit, person.id)
    entries: list[Entry] = []
    for place, said in enumerate(medicines):
        names = [medicine_name(name) for name in (said.name, said.also_called) if name]
        # A contact gets no read-back, so their second entry is asked about and never takes the first's place.
        may_replace = not (turn.contact or as_well)
        may_replace &= sum(may_be_the_same(said.name, each.name) for each in medicines) == 1
        strength = strength_of(names[0])
        known, reminders = _listed_as(held, names, any_strength=may_replace or not (said.when or strength))
        what = known.what if known else names[0]
        if known and strength and amount_of(strength) != amount_of(what):
            what = with_strength(what, strength) if may_replace else what
        others = [bare for name in names if not thing(bare := without_strength(name)) <= thing(what)]
        entry = Entry(
            what=what,
            other_names=others,
            purpose=bare_purpose(said.purpose or ""),
            as_needed=bool(known and known.as_needed),
            replaces=known.what if known and known.what != what else None,
        )
        entries.append(entry)
        if known and not said.when:
            continue
        read = _read(turn, said.when or "", said.name, meals)
        if isinstance(read, TimeQuestion) and answer:
            # Medicines that were given one time together are asked about once.
            for later, other in enumerate(medicines[place:], place):
                if later == place or (said.when and other.when == said.when):
                    medicines[later] = replace(other, when=answer)
            read, answer = _read(turn, answer, said.name, meals), None
        if isinstance(read, TimeQuestion):
            return _ask(turn, read, what, medicines[place], medicines)
        if read is None:
            entry.as_needed = True
        elif not any(_same_turns(turn, read, each.schedule) for each in reminders):
            entry.schedule = read
            entry.replaces = known.what if known and reminders and may_replace else None
            meals |= {tie.meal: tie.usually for tie in read.ties}
    call = {"action": "add_medicines", "medicines": _as_arguments(medicines), "as_well": as_well}
    reply = ask_or_do(turn, AddMedicines(entries=entries), call)
    if medicines != as_said:
        # The time that was asked for must outlast the next medicine that is added.
        reply.facts["medicines_so_far"] = call["medicines"]
    return reply


def _as_arguments(medicines: Sequence[SpokenMedicine]) -> list[dict[str, str]]:
    return [{key: value for key, value in asdict(each).items() if value} for each in medicines]


def _read(turn: Turn, when: str, name: str, meals: Meals) -> Schedule | TimeQuestion | None:
    """None for "as needed". On a list of medicines, a time with no day is every day."""
    if is_as_needed(when):
        return None
    return read_when(turn, when, name, medicine=True, meals=meals, daily=True)


def _same_turns(turn: Turn, one: Schedule, other: Schedule) -> bool:
    first, second = (
        list(islice(each.upcoming(turn.unit.now, turn.person.zone), 60)) for each in (one, other)
    )
    return first == second


def _ask(
    turn: Turn, question: TimeQuestion, what: str, said: SpokenMedicine, medicines: Sequence[SpokenMedicine]
) -> Reply:
    if question.about == "when" or not said.when:
        question = TimeQuestion(
            "when",
            turn.say(
                "medicines.ask_when_theirs" if turn.contact else "medicines.ask_when",
                what=what,
                name=turn.person.name,
            ),
        )
    else:
        question = replace(
            question, speech=turn.say("medicines.ask_about", what=what, question=question.speech)
        )
    if timed := [each.name for each in medicines[medicines.index(said) + 1 :] if each.when and not said.when]:
        heard = turn.say("medicines.have_times", what=turn.locale.listed(timed))
        question = replace(question, speech=spoken(heard, question.speech))
    so_far = _as_arguments(medicines)
    reply = ask_when(turn, question, said.when or "", action="add_medicines", medicines=so_far)
    reply.facts["medicines_so_far"] = so_far
    return reply


def listing(turn: Turn, what: str | None, when: str | None) -> Reply:
    unit, person, locale = turn.unit, turn.person, turn.locale
    held = medicines_of(unit, person.id)
    named = pick(turn, [each for each, _ in held], what, None, lambda _: ()) if what else None
    found = [(each, reminders) for each, reminders in held if named is None or each in named]
    if when:
        pointer = refers_to(when, person.local(unit.now), locale.language)
        pointer.take_evening_for_night()
        found = [
            (each, fitting)
            for each, reminders in found
            if (
                fitting := [
                    one
                    for one in reminders
                    if any(map(pointer.fits, moments_of(unit, person, one, whole_day=True)))
                ]
            )
        ]
    rows = [
        (each, _times(locale, person, unit.now, [one.schedule for one in its], as_needed=each.as_needed))
        for each, its in found
    ]
    if not rows:
        empty = "medicines.none_of_theirs" if turn.contact else "medicines.none"
        speech = turn.say("medicines.none_that_fit" if held else empty, name=person.name)
    elif len(rows) > MOST_IN_FULL:
        speech = turn.say(
            "medicines.names", count=len(rows), names=locale.listed([each.what for each, _ in rows])
        )
    else:
        speech = spoken(
            *(capital(turn.say("medicines.entry", what=_called(locale, each), when=at)) for each, at in rows)
        )
    shown: list[Line] = [{"text": _called(locale, each), "detail": at} for each, at in rows]
    card: Card = {
        "kind": "reminders",
        "tone": "neutral",
        "title": turn.say("medicines.title"),
        "sections": [{"style": "rows" if rows else "text", "lines": shown or lines(speech)}],
        "actions": [],
    }
    facts = [
        {"name": each.what, "when": at, **each.model_dump(include={"other_names", "purpose", "as_needed"})}
        for each, at in rows
    ]
    return Reply(speech, {"medicines": facts}, card)


def running_low(turn: Turn, what: str | None, when: str | None) -> Reply:
    """Offer a reminder to get more, for the next ten in the morning unless a time is named."""
    unit, person = turn.unit, turn.person
    held = [each for each, _ in medicines_of(unit, person.id)]
    found = pick(turn, held, what, None, lambda _: ())
    name = found[0].what if len(found) == 1 else medicine_name(what or turn.say("medicines.any"))
    schedule = read_time(
        when or f"{REFILL_AT:%H:%M} am", unit.now, person.zone, turn.locale.language, usual=REFILL_AT
    )
    if isinstance(schedule, TimeQuestion):
        return ask_when(turn, schedule, when or "", action="running_low", what=what)
    refill = person.locale.say("medicines.refill", what=name)
    return ask_or_do(turn, SetReminder(what=refill, schedule=schedule, medicine=False))
