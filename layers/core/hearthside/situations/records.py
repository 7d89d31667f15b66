"""An open situation: the trouble that a person is in the middle of, as codes and ids."""

from collections.abc import Iterable, Sequence
from datetime import timedelta
from functools import partial
from typing import Literal

from pydantic import AwareDatetime

from hearthside.base.records import Record
from hearthside.base.unit import Unit
from hearthside.base.waiting import Waiting, waits
from hearthside.incidents.answers import emergencies
from hearthside.incidents.calm import CALM_AFTER
from hearthside.incidents.records import Incident, trigger_of
from hearthside.language.grades import Grade
from hearthside.language.scheme import Category
from hearthside.people.grants import Grant
from hearthside.people.households import Person, person_of
from hearthside.situations.guides import key_of
from hearthside.turns import Turn

# Each is also the code that the model reads a turn against.
About = Literal["emergency", "scam", "today", "recall"]

STALE_AFTER = timedelta(hours=2)
LINGERS = timedelta(minutes=20)
_WAKING_HOURS = range(8, 21)
CHECK_WAITS = timedelta(days=2)


class Situation(Record):
    """A person has at most one of each sort. Its id is the person's and `about`."""

    kind = "situation"

    person: str
    # On a shared device: the others who may have spoken.
    or_people: list[str] = []
    device: str = ""
    about: About
    guide: str
    level: Literal["yellow", "red"]
    category: Category
    signs: list[str] = []
    # Contacts whom it may be about. They are never offered.
    accused: list[str] = []
    # The kinds of thing that were handed over, and for a recall the item.
    gave: list[str] = []
    item: str | None = None
    # What a message for help can name, such as a knock to the head.
    happened: list[str] = []
    # It came as a text or an email, so there is no call to end.
    written: bool = False
    # The keys of the steps that have been given or taken, and the name of the last answer.
    said: list[str] = []
    last: str = ""
    # How long the report was, which tells a host sending it again from more news.
    report_length: int = 0
    opened: AwareDatetime
    touched: AwareDatetime
    alerted: bool = False
    # They have said that the emergency line was called.
    called: bool = False
    # How often the message for help has been read back since it was offered, and whether it got a no.
    read_backs: int = 0
    turned_down: bool = False
    # It seems to be over. Questions about it are still answered for a while, but nothing else is claimed.
    eased: bool = False
    # Only the model took it for an emergency.
    guessed: bool = False
    # The person has put that guess right, so it is dropped as soon as any alert has stopped.
    misread: bool = False
    check_at: AwareDatetime | None = None

    @property
    def grade(self) -> Grade:
        urgent = self.about == "emergency" and not self.eased
        return Grade("yellow" if self.eased else self.level, urgent, self.category, tuple(self.signs))

    @property
    def private(self) -> bool:
        return trigger_of(self.grade) != "emergency"


def keep(unit: Unit, situation: Situation) -> None:
    situation.expires = max(
        situation.touched + STALE_AFTER, situation.check_at + CHECK_WAITS if situation.check_at else unit.now
    )
    unit.put(situation)


def under_way(unit: Unit, people: Sequence[Person], grant: Grant) -> list[Incident]:
    """The emergencies that the person knows of."""
    return [
        incident for incident in emergencies(unit, list(people), grant) if incident.stage != "uncollected"
    ]


def open_situation(turn: Turn) -> Situation | None:
    return situation_of(turn.unit, turn.maybe, turn.grant)


def situation_of(unit: Unit, people: Sequence[Person], grant: Grant) -> Situation | None:
    """An emergency comes before all else. Otherwise it is the one last spoken of."""
    ids, incidents = {person.id for person in people}, under_way(unit, people, grant)
    held = [each for each in unit.all(Situation) if ids & {each.person, *each.or_people}]
    for each in held:
        # Whoever ends the alert ends the emergency.
        each.eased = each.eased or (each.alerted and not incidents)
    held = [each for each in held if not (each.eased and each.misread)]
    held = [each for each in held if unit.now - each.touched < (LINGERS if each.eased else STALE_AFTER)]
    newest = max(incidents, key=lambda incident: incident.opened, default=None)
    known = newest and any(each.about == "emergency" and each.touched >= newest.opened for each in held)
    if newest and not known and unit.now - newest.opened < CALM_AFTER:
        held = [_from_incident(newest), *(each for each in held if each.about != "emergency")]
    return max(
        (each for each in held if _may_hear(each, grant, len(people))),
        key=lambda each: (each.grade.urgent, each.touched, not each.eased),
        default=None,
    )


def earlier_emergency(turn: Turn) -> Situation | None:
    """One that is no longer open, but that they may still bring news of."""
    held = turn.unit.all(Situation) if len(turn.maybe) == 1 else []
    theirs = (each for each in held if (each.person, each.about) == (turn.person.id, "emergency"))
    return next((each for each in theirs if not (each.private or each.misread)), None)


def _from_incident(incident: Incident) -> Situation:
    """Make the situation for an emergency that was raised after its turn had ended."""
    return Situation.model_validate(
        {
            "id": f"{incident.person}emergency",
            "person": incident.person,
            "or_people": incident.or_people,
            "about": "emergency",
            "guide": incident.category,
            "level": "red",
            "category": incident.category,
            "signs": [incident.trigger] if incident.private else [],
            "accused": incident.accused,
            "opened": incident.opened,
            "touched": incident.opened,
            "alerted": True,
            "guessed": incident.unconfirmed,
        }
    )


def _may_hear(situation: Situation, grant: Grant, speakers: int) -> bool:
    """A fall is anyone's business. Other trouble is not for a housemate or an untrusted device."""
    if situation.device == grant.id or (situation.about == "emergency" and not situation.private):
        return True
    return speakers == 1 and grant.may("memories", situation.person)


@waits
def _checks(unit: Unit, person: str) -> Iterable[Waiting]:
    def asked(situation: Situation) -> None:
        # Their answer is then read against it.
        situation.check_at, situation.touched, situation.eased = None, unit.now, True
        keep(unit, situation)

    for each in unit.all(Situation, person):
        if each.check_at and each.check_at <= unit.now and (key := key_of(each.guide, "check")):
            # A device that speaks first must not wake them to ask about something that is past.
            if each.about != "today" and person_of(unit, person).local(unit.now).hour not in _WAKING_HOURS:
                continue
            speech = person_of(unit, person).locale.say(key)
            yield Waiting(f"check_{each.id}", "follow_up", speech, partial(asked, each), since=each.opened)
