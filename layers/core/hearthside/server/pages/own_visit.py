"""A paired device's visit to one person's own settings: who it is, what it may do, and the page it sees."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import APIRouter, Cookie, Depends, HTTPException
from starlette.responses import Response

from hearthside.accounts import (
    contact_list,
    membership,
    recovery,
    reinstating,
    suggestions,
)
from hearthside.base.records import Pause
from hearthside.base.replies import Refusal
from hearthside.base.services import Services
from hearthside.base.unit import Unit, transact
from hearthside.consent import proposals
from hearthside.delivery.reach import told_about, why_nobody_alerted
from hearthside.incidents.kinds import PRIVATE
from hearthside.people import access
from hearthside.people.access import Door
from hearthside.people.contacts import Circle, Contact
from hearthside.people.grants import Caller, Grant, authenticate, devices_of, people_of
from hearthside.people.households import Household, Person
from hearthside.server.pages.questions import Question
from hearthside.server.web import (
    AppServices,
    Denied,
    RouteDoor,
    page,
)
from hearthside.situations.records import under_way

router = APIRouter(prefix="/account/device")


def paired_device(services: Services, token: str) -> Caller | None:
    """A linked host's token is no use here: a model must not be able to press these buttons."""
    caller = authenticate(services, token)
    return caller if caller and caller.grant.role == "person" and not caller.grant.linking else None


Step = Literal["trust", "allow_relay", "stop_relay", "remove"]


def _steps(device: Grant, other: Grant, person: str) -> list[Step]:
    """What one device may do to another. A shared screen can trust none, nor touch the person's own."""
    own = device.standing(person) == "own"
    if not device.may("devices", person) or (other.standing(person) == "own" and not own):
        return []
    steps: list[Step] = []
    if own and recovery.can_rise(other, person):
        steps.append("trust")
    if other.linking:
        steps.append("stop_relay" if other.relayed_yes else "allow_relay")
    return [*steps, "remove"]


@dataclass(frozen=True)
class _Visit:
    services: Services
    caller: Caller
    person: Person

    def page(self, status: int = 200, **shown: object) -> Response:
        unit = Unit(self.services, self.caller.household)
        device, household = unit.get(Grant, self.caller.grant.id) or self.caller.grant, unit.need(Household)
        circle, person = unit.need(Circle), household.person(self.person.id)
        may = access.abilities_of(device.standing(person.id))
        changes = recovery.under_way(unit, person.id)
        values = {
            "person": person,
            "device": device,
            "may": may,
            "suggestions": suggestions.waiting_for(unit, person.id) if "sharing" in may else [],
            "changes": [
                (held, recovery.describe(unit, held, person.locale, person.time_zone)) for held in changes
            ],
            "can_recover": recovery.can_rise(device, person.id)
            and all(held.device != device.id for held in changes),
            "plans": [
                (
                    plan,
                    contact,
                    told_about(
                        unit,
                        contact.as_seen_by(person.id),
                        person.locale.say(f"plans.topic.{plan.trigger}"),
                        person.locale,
                    ),
                )
                for plan in circle.plans
                if (contact := circle.contact(plan.contact))
                if plan.person == person.id and ("private_plans" in may or plan.trigger not in PRIVATE)
            ],
            "warning": why_nobody_alerted(unit, person, person.locale),
            "contacts": [
                (
                    each,
                    contact_list.entry(unit, person, each, person.locale),
                    each.standing(household, person),
                    membership.changes_open_to(each) if "sharing" in may else [],
                )
                for each in circle.contacts_of(person.id)
            ],
            "to_reinstate": None if "sharing" in may else reinstating.candidate(unit, person),
            "devices": [
                (each, person.locale.day(person.local(each.created)), _steps(device, each, person.id))
                for each in devices_of(unit, person.id)
            ],
            "memories_kept_from": household.person(person.id).memories_kept_from,
            "abilities_of": access.abilities_of,
            "housemates": [each for each in household.people if each.id not in device.people],
            "paused": unit.get(Pause, person.id),
            "card": [(field, text) for field, text in person.responder_card if text and "memories" in may],
            "said": "",
            "code": None,
        }
        return page("own_settings.html", person.locale, status, **(values | shown))

    def change(self, act: Callable[[Unit], str]) -> Response:
        try:
            return self.page(said=transact(self.services, self.caller.household, act))
        except Refusal as refusal:
            return self.page(400, said=self.person.locale.say(refusal.key, **refusal.values))

    def ask(self, asking: Question, word: Callable[[Unit], tuple[str, str]], detail: str = "") -> Response:
        """`word` gives the question and its yes, and `detail` is the key of what would follow."""
        unit, locale = Unit(self.services, self.caller.household), self.person.locale
        try:
            question, yes = word(unit)
        except Refusal as refusal:
            return self.page(400, said=locale.say(refusal.key, **refusal.values))
        is_open = any(not each.private for each in under_way(unit, [self.person], self.caller.grant))
        return asking.page(
            locale,
            question,
            yes,
            back=f"{router.prefix}/{self.person.id}",
            detail=detail and locale.say(detail),
            alerted=[self.person] if is_open else [],
        )

    def worded(self, about: str, **values: object) -> tuple[str, str]:
        say = self.person.locale.say
        return say(f"links.question.{about}", **values), say(f"links.yes.{about}")

    def change_contact(self, unit: Unit, contact: Contact, change: str) -> str:
        """The button on this page is the person's yes."""
        asked = membership.propose_change(unit, self.person, contact, change)
        held = unit.need(proposals.Proposal, asked.facts["proposal"])
        held.asked_by = self.caller.grant.id
        return proposals.answer(unit, held, True, "page").speech

    def device(self, unit: Unit, device_id: str) -> tuple[Grant, list[Step]]:
        """One of the person's devices over which this one has a say, and what it may do to it."""
        if not (
            other := next((each for each in devices_of(unit, self.person.id) if each.id == device_id), None)
        ):
            raise Refusal("proposals.gone")
        if not (steps := _steps(self.caller.grant, other, self.person.id)):
            raise self.denied()
        return other, steps

    def check(self, door: Door) -> None:
        if not access.allows(self.caller.grant.standing(self.person.id), door):
            raise self.denied()

    def denied(self) -> Denied:
        why = self.caller.grant.refusal(self.person)
        return Denied(self.page(403, said=self.person.locale.say(why.key, **why.values)))


def _visit(
    services: AppServices, person: str, door: RouteDoor, hearthside_device: Annotated[str, Cookie()] = ""
) -> _Visit:
    if not (caller := paired_device(services, hearthside_device)):
        raise HTTPException(303, headers={"location": "/account/device"})
    found = [
        each
        for each in people_of(Unit(services, caller.household, caller.live), caller.grant)
        if each.id == person
    ]
    if not found:
        raise HTTPException(404)
    visit = _Visit(services, caller, found[0])
    visit.check(door)
    return visit


Visit = Annotated[_Visit, Depends(_visit)]
