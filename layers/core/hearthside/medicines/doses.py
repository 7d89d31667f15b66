"""Each dose that fell due, and what the person said about it. Hearthside knows nothing more than that."""

from collections.abc import Iterable
from datetime import date, datetime, timedelta
from typing import Literal

from pydantic import AwareDatetime

from hearthside.base.cards import Action, Card, lines
from hearthside.base.records import Record, Scheduled
from hearthside.base.replies import spoken
from hearthside.base.unit import Unit
from hearthside.base.waiting import Waiting, tell, waits
from hearthside.base.work import when_due
from hearthside.delivery.notices import share
from hearthside.incidents.check_ins import watch_of
from hearthside.incidents.helpers import treated_at
from hearthside.language.times.schedule import at_time, moment
from hearthside.medicines.names import thing
from hearthside.people.households import Person, person_of
from hearthside.wording import Locale

# For this long a reminder says that it is time. After that it only asks.
FRESH = timedelta(minutes=30)
ANSWER_WITHIN = timedelta(hours=1)
MAX_ASKS = 2
# After this a dose is filed with its day, and only an answer that names the day can change it.
OPEN_FOR = timedelta(hours=24)
CORRECTED_WITHIN = timedelta(days=7)
KEPT_FOR = timedelta(days=90)
# Several tablets missed at one breakfast should send the family only one message.
ONE_MESSAGE_PER = timedelta(hours=3)

# A dose that gets no answer while the person is in hospital or on a visit is "away", which is no miss.
State = Literal["waiting", "taken", "skipped", "unanswered", "away"]


class Dose(Scheduled):
    """Its id is its reminder's and its slot, so no timer, move or early answer can make it twice."""

    kind = "dose"
    by_the_clock = True

    person: str
    # Empty for a dose that was taken as needed.
    reminder: str
    # The medicine's name, with no order to take it.
    what: str
    # How much, if the person said: for a step of a taper, or a dose taken as needed.
    amount: str | None = None
    at: AwareDatetime
    # On the person's clock at the time.
    day: date
    state: State = "waiting"
    answered: AwareDatetime | None = None
    # About when it was taken, if they said that this was before they told of it.
    had: AwareDatetime | None = None
    # The name of the contact who answered, if the person did not.
    answered_by: str | None = None
    # When it is next to be said, and when it last was.
    ask_from: AwareDatetime | None = None
    asked: AwareDatetime | None = None
    asks: int = 0
    # When the dose before was reported taken, if that was unusually near this one.
    close_to: AwareDatetime | None = None
    family_told: AwareDatetime | None = None

    @property
    def medicine(self) -> bool:
        return True

    @property
    def of(self) -> frozenset[str]:
        """This identifies the medicine, which may have more than one reminder."""
        return thing(self.what)

    @property
    def brought_up(self) -> datetime:
        return self.asked or self.at

    @property
    def is_open(self) -> bool:
        return self.state in ("waiting", "unanswered", "away")

    @property
    def as_needed(self) -> bool:
        return not self.reminder

    @property
    def is_filed(self) -> bool:
        return self.due is None

    def named(self, locale: Locale) -> str:
        return (
            locale.say("medicines.amount", what=self.what, amount=self.amount) if self.amount else self.what
        )

    def taken_as_needed(self, locale: Locale, person: Person, now: datetime) -> str:
        return locale.say(
            "medicines.taken", what=self.named(locale), when=when_said(locale, person, self.at, now)
        )


class DoseDay(Record):
    kind = "dose_day"
    shelf = "kept"

    person: str
    doses: list[Dose] = []


def recent_doses(unit: Unit, person_id: str) -> list[Dose]:
    """The last 24 hours, oldest first, at no cost in reads."""
    return sorted((dose for dose in unit.all(Dose) if dose.person == person_id), key=lambda dose: dose.at)


def latest_of_each(doses: Iterable[Dose]) -> list[Dose]:
    """The last dose of each medicine, even one with two reminders or a new name. `doses` must be in order."""
    by_reminder = {dose.reminder or dose.of: dose for dose in doses}.values()
    return list({dose.of: dose for dose in sorted(by_reminder, key=lambda dose: dose.at)}.values())


def open_doses(unit: Unit, person_id: str) -> list[Dose]:
    """Each medicine's latest dose, if it is unanswered. Asking about two doses could lead to taking two."""
    due = [dose for dose in recent_doses(unit, person_id) if dose.at <= unit.now]
    latest = latest_of_each(due) if any(dose.is_open for dose in due) else []
    return [dose for dose in latest if dose.is_open]


def dose_records(unit: Unit, person: Person, first: date, last: date) -> list[Dose]:
    """The doses of these days on the person's clock, oldest first. One query, or none for today alone."""
    doses = recent_doses(unit, person.id)
    newest_filed = person.local(unit.now - OPEN_FOR).date()
    if first <= newest_filed:
        # One extra day is read, in case doses were filed while the person was in a time zone further east.
        days = unit.all(DoseDay, f"{person.id}#", reverse=True, limit=(newest_filed - first).days + 2)
        doses += [dose for day in days for dose in day.doses]
    return sorted((dose for dose in doses if first <= dose.day <= last), key=lambda dose: dose.at)


def refile(unit: Unit, dose: Dose) -> None:
    day = unit.need(DoseDay, f"{dose.person}#{dose.day}")
    day.doses = [dose if each.id == dose.id else each for each in day.doses]
    unit.put(day)


def stop_asking(unit: Unit, dose: Dose) -> None:
    dose.state = "unanswered" if dose.state == "waiting" else dose.state
    dose.ask_from, dose.due = None, dose.at + OPEN_FOR
    unit.put(dose)


@when_due(Dose)
def _deadline(unit: Unit, dose: Dose) -> None:
    if dose.state == "waiting":
        person = person_of(unit, dose.person)
        dose.state = "away" if watch_of(unit, person).is_away(unit.now) else "unanswered"
        if dose.state == "unanswered":
            _tell_family(unit, person, dose)
    dose.due = dose.at + OPEN_FOR
    if dose.due <= unit.now:
        day_id = f"{dose.person}#{dose.day}"
        day = unit.get(DoseDay, day_id) or DoseDay(id=day_id, person=dose.person)
        day.doses.append(dose.model_copy(update={"due": None, "ask_from": None}))
        day.expires = unit.now + KEPT_FOR
        unit.put(day)
        unit.delete(dose)


def _tell_family(unit: Unit, person: Person, dose: Dose) -> None:
    recent = recent_doses(unit, person.id)
    if any(each.family_told and unit.now - each.family_told < ONE_MESSAGE_PER for each in recent):
        return
    # A dose that a later one overtook, in an outage or a move, was never asked about.
    overtaken = any(
        each.reminder == dose.reminder and dose.at < each.at and not each.is_open for each in recent
    )
    if overtaken or unit.now - dose.at >= OPEN_FOR:
        return
    told = share(
        unit,
        person,
        "missed_medicine",
        lambda locale: locale.say("plans.sample.missed_medicine", name=person.name),
    )
    if told:
        dose.family_told = unit.now
        names = person.locale.listed([contact.name for contact in told])
        tell(
            unit, person.id, person.locale.say("doses.family_told", contacts=names), "news", "missed_medicine"
        )


def when_said(locale: Locale, person: Person, at: datetime, now: datetime) -> str:
    """A time, with its day unless that is today."""
    local = person.local(at)
    return (
        at_time(locale, local)
        if local.date() == person.local(now).date()
        else moment(locale, at, now, person.zone)
    )


def button(person: Person, label: str, action: str, which: str, **more: str | bool | None) -> Action:
    return {
        "label": label,
        "tool": "manage_reminders",
        "arguments": {"action": action, "what": which, "who": person.name, **more},
    }


def _may_have_been_changed(unit: Unit, person: Person, doses: list[Dose]) -> bool:
    """Doctors often stop a medicine after an emergency. One that has been taken since needs no warning."""
    if not (since := treated_at(unit, person.id)):
        return False
    resumed = {each.of for each in recent_doses(unit, person.id) if each.state == "taken" and each.at > since}
    return any(dose.of not in resumed for dose in doses)


def _waiting(unit: Unit, person: Person, doses: list[Dose]) -> Waiting:
    """Doses that fell due together are said together."""
    say, first = person.locale.say, doses[0]
    names = person.locale.listed([dose.named(person.locale) for dose in doses])
    when = when_said(person.locale, person, first.at, unit.now)
    close_to = max((dose.close_to for dose in doses if dose.close_to), default=None)
    overdue = unit.now - first.at >= FRESH or any(dose.asks for dose in doses if dose.asked)
    if close_to:
        last = when_said(person.locale, person, close_to, unit.now)
        speech = spoken(say("doses.close", what=names, when=when, last=last), say("doses.no_advice"))
    else:
        speech = say("doses.overdue" if overdue else "doses.now", what=names, when=when)
    if _may_have_been_changed(unit, person, doses):
        speech = spoken(say("doses.after_emergency"), speech)

    def said() -> None:
        for dose in doses:
            dose.asks, dose.asked = dose.asks + 1, unit.now
            dose.ask_from = unit.now + FRESH if dose.asks < MAX_ASKS else None
            unit.put(dose)

    which = ",".join(dose.id for dose in doses)
    actions = ["taken", "skipped", *([] if overdue else ["snooze"])]
    card: Card = {
        "kind": "reminder",
        "tone": "neutral",
        "label": say("doses.label"),
        "title": names,
        "sections": [{"style": "text", "lines": lines(speech)}],
        "actions": [button(person, say(f"reminders.button.{action}"), action, which) for action in actions],
    }
    card["actions"][0]["primary"] = True
    facts = {"medicine": True, "overdue": overdue, "doses": [dose.what for dose in doses]}
    turn = max(dose.ask_from or dose.at for dose in doses)
    return Waiting(f"{first.id}-{len(doses)}-{turn.timestamp():.0f}", "reminder", speech, said, facts, card)


@waits
def _doses(unit: Unit, person_id: str) -> Iterable[Waiting]:
    together: dict[datetime, list[Dose]] = {}
    for dose in open_doses(unit, person_id):
        if dose.ask_from and dose.ask_from <= unit.now:
            together.setdefault(dose.at, []).append(dose)
    return [_waiting(unit, person_of(unit, person_id), together[at]) for at in sorted(together, reverse=True)]
