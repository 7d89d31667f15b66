"""The person's own page: what family suggest, who is told what, their devices, and their data."""

from datetime import timedelta
from typing import Annotated, Literal

from fastapi import Form
from starlette.responses import RedirectResponse, Response

from hearthside.accounts import (
    bereavement,
    devices,
    erasure,
    membership,
    recovery,
    reinstating,
    renaming,
    sharing,
    suggestions,
    trust,
)
from hearthside.accounts.export import export
from hearthside.base.replies import Refusal
from hearthside.base.unit import Unit
from hearthside.consent import proposals
from hearthside.incidents.kinds import PRIVATE
from hearthside.people.contacts import Circle, Contact, Trigger
from hearthside.people.grants import Grant, people_of
from hearthside.people.households import Household, person_of
from hearthside.server.pages.own_visit import Step, Visit, paired_device, router
from hearthside.server.pages.questions import AskFirst
from hearthside.server.web import (
    AppServices,
    BrowserLocale,
    Field,
    download,
    download_page,
    notice,
    page,
    set_cookie,
)

COOKIE = "hearthside_device"

# The device keeps its token in storage, which a page with no script cannot read.
_HAND_OVER = (
    'const form = document.forms[0]; form.token.value = localStorage.getItem("hearthside.device") ?? "";'
    " form.submit();"
)


@router.get("")
def hand_over(locale: BrowserLocale) -> Response:
    return page("hand_over.html", locale, script=_HAND_OVER)


@router.post("")
def enter(services: AppServices, locale: BrowserLocale, token: Field = "") -> Response:
    if not (caller := paired_device(services, token)):
        return notice(locale, "errors.not_signed_in", 401)
    people = people_of(Unit(services, caller.household, caller.live), caller.grant)
    response: Response = RedirectResponse(f"/account/device/{people[0].id}", 303)
    if people[1:]:
        response = page("who.html", people[0].locale, people=people)
    set_cookie(response, services, COOKIE, token, timedelta(minutes=30), "/account/device")
    return response


@router.get("/{person}")
def show(visit: Visit) -> Response:
    return visit.page()


@router.post("/{person}/answer")
def answer(visit: Visit, proposal: Field, yes: Field = "") -> Response:
    def decide(unit: Unit) -> str:
        device = visit.caller.grant.id
        waiting = suggestions.waiting_for(unit, visit.person.id)
        if not (held := next((each for each in waiting if each.id == proposal), None)):
            raise Refusal("proposals.gone")
        held.asked_by = device
        return proposals.answer(unit, held, yes == "yes", "page").speech

    return visit.change(decide)


@router.post("/{person}/stop")
def stop_telling(visit: Visit, plan: Field, asking: AskFirst) -> Response:
    def find(unit: Unit) -> tuple[Trigger, Contact]:
        circle = unit.need(Circle)
        chosen = next(
            (each for each in circle.plans if (each.id, each.person) == (plan, visit.person.id)), None
        )
        if not chosen or not (contact := circle.contact(chosen.contact)):
            raise Refusal("proposals.gone")
        return chosen.trigger, contact

    def word(unit: Unit) -> tuple[str, str]:
        trigger, contact = find(unit)
        # The question names the plan, so only a device that may see it is asked.
        if trigger in PRIVATE:
            visit.check("private_plans")
        topic = visit.person.locale.say(f"plans.topic.{trigger}")
        return visit.worded("stop_telling", contact=contact.name, topic=topic)

    def stop(unit: Unit) -> str:
        return sharing.stop_telling(unit, visit.person, *find(unit), visit.caller.grant.id)

    return visit.ask(asking, word) if asking else visit.change(stop)


@router.post("/{person}/manager")
def change_manager(visit: Visit, contact: Field, step: Annotated[Literal["let", "stop"], Form()]) -> Response:
    def change(unit: Unit) -> str:
        if not (chosen := unit.need(Circle).active(contact, visit.person.id)):
            raise Refusal("proposals.gone")
        if step == "stop":
            return membership.stop_managing(unit, visit.person, chosen, visit.caller.grant.id)
        return visit.change_contact(unit, chosen, "let_manage")

    return visit.change(change)


@router.post("/{person}/memories")
def leave_memories(
    visit: Visit, contact: Field, step: Annotated[Literal["leave", "keep"], Form()]
) -> Response:
    def change(unit: Unit) -> str:
        if not (chosen := unit.need(Circle).active(contact, visit.person.id)):
            raise Refusal("proposals.gone")
        membership.leave_memories(unit, visit.person, chosen, left=step == "leave")
        now = "left" if step == "leave" else "kept"
        return visit.person.locale.say(f"access.memories.{now}", contact=chosen.name)

    return visit.change(change)


@router.post("/{person}/contact")
def change_contact(
    visit: Visit,
    contact: Field,
    step: Annotated[Literal["suspend", "resume", "remove"], Form()],
    asking: AskFirst,
) -> Response:
    def find(unit: Unit) -> Contact:
        if not (chosen := unit.need(Circle).contact(contact)):
            raise Refusal("proposals.gone")
        return chosen

    def word(unit: Unit) -> tuple[str, str]:
        say = visit.person.locale.say
        return say(f"contacts.change.{step}", contact=find(unit).name), say("common.yes")

    if asking:
        return visit.ask(asking, word)
    return visit.change(lambda unit: visit.change_contact(unit, find(unit), step))


@router.post("/{person}/reinstate")
def reinstate(visit: Visit, contact: Field) -> Response:
    return visit.change(lambda unit: reinstating.reinstate(unit, visit.person, contact))


@router.post("/{person}/device")
def change_device(visit: Visit, device: Field, step: Annotated[Step, Form()], asking: AskFirst) -> Response:
    here, person = visit.caller.grant, visit.person

    def word(unit: Unit) -> tuple[str, str]:
        return visit.worded("remove_device", device=visit.device(unit, device)[0].name)

    if asking and step == "remove":
        return visit.ask(asking, word, "links.device_stops")

    def change(unit: Unit) -> str:
        other, steps = visit.device(unit, device)
        if step == "remove":
            trust.take_from(unit, other, person, here.id)
            return person.locale.say("devices.removed", device=other.name)
        if step == "trust" and step in steps:
            trust.vouch(unit, other, person.id, as_own=True)
        elif step in steps:
            other.relayed_yes = step == "allow_relay"
            unit.put(other)
        return person.locale.say("links.saved")

    return visit.change(change)


@router.post("/{person}/rename")
def rename_device(visit: Visit, device: Field, name: Field = "") -> Response:
    def rename(unit: Unit) -> str:
        devices.rename(unit, visit.device(unit, device)[0], name)
        return visit.person.locale.say("links.saved")

    return visit.change(rename)


@router.post("/{person}/name")
def rename_person(visit: Visit, name: Field = "") -> Response:
    def rename(unit: Unit) -> str:
        renaming.rename(unit, person_of(unit, visit.person.id), name, made_on=visit.caller.grant.id)
        return visit.person.locale.say("links.saved")

    return visit.change(rename)


@router.post("/{person}/pair")
def pair(visit: Visit) -> Response:
    pairing = devices.Pairing(
        household=visit.caller.household, people=[visit.person.id], vouched=True, device=visit.caller.grant.id
    )
    return visit.page(code=devices.offer_pairing(visit.services, pairing))


@router.post("/{person}/share")
def share_device(visit: Visit, housemate: Field) -> Response:
    def share(unit: Unit) -> str:
        chosen = next((each for each in unit.need(Household).people if each.id == housemate), None)
        if not chosen or not (device := unit.get(Grant, visit.caller.grant.id)):
            raise Refusal("proposals.gone")
        devices.share(unit, device, chosen)
        return visit.person.locale.say("links.saved")

    return visit.change(share)


@router.post("/{person}/recover")
def recover(visit: Visit) -> Response:
    def begin(unit: Unit) -> str:
        device = unit.get(Grant, visit.caller.grant.id)
        if not device or not recovery.can_rise(device, visit.person.id):
            raise Refusal("proposals.gone")
        recovery.begin(unit, visit.person, device, "trust", None)
        return ""

    return visit.change(begin)


@router.post("/{person}/cancel")
def cancel_change(visit: Visit, change: Field) -> Response:
    def cancel(unit: Unit) -> str:
        recovery.cancel(unit, change, visit.person.name, visit.person.id)
        return visit.person.locale.say("recovery.stopped")

    return visit.change(cancel)


@router.post("/{person}/restart")
def restart(visit: Visit) -> Response:
    def start_again(unit: Unit) -> str:
        bereavement.undo(unit, visit.person)
        return visit.person.locale.say("devices.restarted")

    return visit.change(start_again)


@router.post("/{person}/export")
def export_own(visit: Visit, readable: Field = "") -> Response:
    held = export(Unit(visit.services, visit.caller.household), visit.person.id)
    return download_page(held, visit.person, visit.person.locale) if readable else download(held)


@router.post("/{person}/delete")
def delete(visit: Visit, asking: AskFirst, sure: Field = "") -> Response:
    if not sure:
        return visit.page(400, said=visit.person.locale.say("own.tick_to_delete"))
    if asking:
        return visit.ask(asking, lambda unit: visit.worded("delete", name=visit.person.name))
    done = erasure.erase(visit.services, visit.caller.household, visit.person.id)
    return notice(visit.person.locale, "own.deleted" if done else "own.deleting")
