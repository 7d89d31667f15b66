"""Danger that starts no incident: a worrying sign sent under a plan, or an offer to tell someone."""

from collections.abc import Sequence
from datetime import timedelta

from hearthside.base.records import Record
from hearthside.base.unit import Unit
from hearthside.delivery.messages import reachable, usable
from hearthside.delivery.notices import share
from hearthside.incidents.accusations import abuser_is_known, lately_accused
from hearthside.incidents.records import trigger_of
from hearthside.language.grades import Grade
from hearthside.people.contacts import Circle, Contact
from hearthside.people.households import Person

WORRY_GAP = timedelta(hours=6)


class Worried(Record):
    """Stops one worry from being sent again and again. Its id is the person's and the category."""

    kind = "worried"


def someone_to_offer(
    unit: Unit, person: Person, grade: Grade, accused: Sequence[str], first: Sequence[Contact] = ()
) -> Contact | None:
    """Choose whom to suggest telling.

    An abuser who was not named outright could be any contact, so then only one chosen for abuse is suggested.
    """
    circle, trigger = unit.need(Circle), trigger_of(grade)
    chosen = [contact for contact, _ in circle.planned(person.id, trigger)]
    others = [] if trigger == "abuse" and not abuser_is_known(unit, person) else circle.contacts_of(person.id)
    return next(
        (
            contact
            for contact in (*first, *chosen, *others)
            if contact.state == "active"
            and contact.id not in accused
            and not contact.is_responder
            and usable(unit, contact)
        ),
        None,
    )


def share_worry(unit: Unit, person: Person, grade: Grade, accused: Sequence[str]) -> list[Contact]:
    """Send a worrying sign, worded as unconfirmed, at most once in six hours for each category."""
    circle, trigger = unit.need(Circle), trigger_of(grade)
    if not circle.planned(person.id, "worrying_sign") or unit.get(Worried, person.id + grade.category):
        return []
    never = {*accused, *lately_accused(unit, [person], trigger)}
    if trigger != "emergency":
        never |= {
            contact.id for contact in circle.contacts if not circle.plan(person.id, trigger, contact.id)
        }
    key = "plans.worry.scam" if grade.category == "scam" else "plans.sample.worrying_sign"
    told = share(
        unit,
        person,
        "worrying_sign",
        lambda locale: locale.say(key, name=person.name),
        never=never,
        private=trigger != "emergency",
        urgent=grade.urgent,
    )
    if told:
        unit.put(Worried(id=person.id + grade.category, expires=unit.now + WORRY_GAP))
    return [contact for contact in told if reachable(unit, contact)]
