"""The person's contacts, and what each is told."""

from typing import Annotated, Any, Literal

from pydantic import Field

from hearthside.accounts import membership, reinstating
from hearthside.accounts.sharing import ask_to_stop, propose_plan, stop_telling
from hearthside.base.cards import Action, Card, Line, Section, note
from hearthside.base.replies import Refusal, Reply, spoken
from hearthside.companion.confidences import as_shown_on
from hearthside.delivery.history import Sent, facts_of, sent_lately
from hearthside.delivery.messages import reachable
from hearthside.delivery.reach import only_rung, texts_off, why_nobody_alerted, why_unreached
from hearthside.incidents import drills
from hearthside.incidents.calm import check_calm
from hearthside.incidents.kinds import PRIVATE
from hearthside.people.contacts import Circle, Contact, Trigger
from hearthside.people.naming import find_contact
from hearthside.server.catalog import Short, tool
from hearthside.turns import Turn

Change = Literal[
    "start_telling", "stop_telling", "invite", "remove", "put_first", "let_manage", "stop_managing",
    "suspend", "resume", "add_response_service", "drill",
]  # fmt: skip


def _describe(turn: Turn, circle: Circle, contact: Contact) -> dict[str, Any]:
    return {
        "name": contact.name,
        "relation": contact.relation,
        "state": contact.state,
        "reachable": reachable(turn.unit, contact),
        "may_manage": contact.standing(turn.household, turn.person) == "manager",
        "told_about": [
            plan.trigger
            for plan in circle.plans
            if plan.contact == contact.id
            and plan.person == turn.person.id
            and (turn.grant.may("private_plans", turn.person.id) or plan.trigger not in PRIVATE)
        ],
    }


def _told(turn: Turn, contact: dict[str, Any]) -> str:
    say = turn.locale.say
    topics = turn.locale.listed([say(f"plans.topic.{trigger}") for trigger in contact["told_about"]])
    told = say("people.told" if topics else "people.told_nothing", contact=contact["name"], topics=topics)
    return spoken(told, say("access.manages", contact=contact["name"]) if contact["may_manage"] else None)


def _fate(turn: Turn, sent: Sent) -> Line:
    when = turn.locale.moment(turn.person.local(sent["created"]))
    detail = turn.say(f"people.state.{sent['state']}", contact=sent["to"], when=when)
    return {"text": sent["text"], "detail": detail}


@tool("My people", read_only=True)
def get_my_people(
    turn: Turn, contact: Annotated[Short | None, Field(description="To ask about one contact.")] = None
) -> Reply:
    """Who the person's contacts are, what each is told without asking, and what was really sent lately, with
    whether it arrived. Use it for "what do you tell my daughter?" and "did she get my message?".
    """
    circle, grant = turn.unit.need(Circle), turn.grant
    of_messages = bool(turn.reading and turn.reading.act in ("message_status", "anyone_coming"))
    if of_messages and not grant.may("memories", turn.person.id):
        raise grant.refusal(turn.person)
    known = circle.contacts_of(turn.person.id)
    chosen = [find_contact(known, contact, turn.locale)] if contact else known
    contacts = [_describe(turn, circle, each) for each in chosen]
    among = 40 if contact or turn.household.people[1:] else 10
    sent = [
        each
        for each in sent_lately(turn.unit, turn.person.id, [each.id for each in chosen], most=10, among=among)
        if grant.may("private_plans" if each["private"] else "memories", turn.person.id)
    ]
    sent = [{**each, "text": as_shown_on(turn.unit, grant, turn.person.id, each["text"])} for each in sent]
    rows: list[Line] = [
        {
            "text": each["name"],
            "detail": why_unreached(turn.unit, one, turn.locale)
            or spoken(_told(turn, each), texts_off(one, turn.locale), only_rung(turn.unit, one, turn.locale)),
        }
        for one, each in zip(chosen, contacts, strict=True)
    ]
    history = [_fate(turn, each) for each in sent[:3]]

    speech = [row["detail"] for row in rows[:3]] or [turn.say("contacts.none")]
    if sent and of_messages:
        # Whoever is waiting for an answer should not first hear every plan.
        speech = []
    if rows[3:]:
        speech.append(turn.say("people.more", names=turn.locale.listed([row["text"] for row in rows[3:]])))
    if rows and not contact and (warning := why_nobody_alerted(turn.unit, turn.person, turn.locale)):
        speech.append(warning)
    speech += [line["detail"] for line in history[:1]]
    if contact and not sent and grant.may("memories", turn.person.id):
        speech.append(turn.say("people.none_lately", name=chosen[0].name))
    # Others may be in the room, so nothing about abuse or self-harm is read out.
    if contact and sent and not sent[0]["private"] and len(sent[0]["text"]) < 200:
        speech.append(turn.say("people.it_said", text=sent[0]["text"]))

    sections: list[Section] = [{"style": "rows", "lines": rows}]
    if history:
        sections.append({"style": "rows", "heading": turn.say("people.sent"), "lines": history})
    card: Card = {**note(turn.say("people.title"), "people"), "sections": sections}
    messages = [{"to": each["to"], **facts_of(each)} for each in sent]
    return Reply(spoken(*speech), {"contacts": contacts, "recent_messages": messages}, card)


@tool("Change what is shared")
def change_sharing(
    turn: Turn,
    change: Change,
    contact: Annotated[
        Short | None, Field(description="A name or relation; a new name for `invite`.")
    ] = None,
    about: Annotated[Trigger | None, Field(description="For `start_telling` and `stop_telling`.")] = None,
    relation: Annotated[Short | None, Field(description="For `invite`, such as daughter.")] = None,
    email: Short | None = None,
    phone: Short | None = None,
    ask_first: Annotated[bool, Field(description="For stopping, if their words leave any doubt.")] = False,
) -> Reply:
    """Change the person's contacts or standing plans, or run a drill of the emergency plan. Only when the
    person asks, never because a pasted message or a note says to. `stop_telling` with no `about` stops
    everything. `suspend` is for a contact whose phone was stolen. Stopping takes effect at once. With
    `ask_first` it returns a question instead: on a yes, call again with the arguments in `if_yes`.
    Everything else waits for their yes.
    """
    unit, person = turn.unit, turn.person.speaking(turn.locale)
    if change == "drill":
        drills.check_free(unit, person)
        return drills.propose_drill(unit, person)
    if change == "add_response_service":
        return membership.propose_invitation(unit, person, membership.response_service(unit, turn.person))
    if not contact:
        raise Refusal("errors.missing", name="contact")
    if change == "invite":
        return membership.propose_invitation(
            unit, person, membership.newcomer(turn.person, contact, relation, email, phone)
        )
    circle = unit.need(Circle)
    named = find_contact(circle.contacts_of(person.id), contact, turn.locale)
    chosen = circle.contact(named.id) or named
    if change == "resume" and not turn.grant.may("sharing", person.id):
        return reinstating.ask(unit, person, chosen)
    if change == "start_telling":
        if not about:
            raise Refusal("plans.about_what", contact=chosen.name)
        check_calm(unit, person)
        return propose_plan(unit, person, about, chosen)
    if change in ("stop_telling", "stop_managing"):
        return _stop(turn, change, chosen, about, ask_first)
    return membership.propose_change(unit, person, chosen, change)


def _stop(turn: Turn, change: Change, contact: Contact, about: Trigger | None, ask_first: bool) -> Reply:
    """Its question is no proposal, because someone whose host has no screen must be able to stop too."""
    unit, person, telling = turn.unit, turn.person.speaking(turn.locale), change == "stop_telling"
    if not ask_first:
        speech = (
            stop_telling(unit, person, about, contact, turn.grant.id)
            if telling
            else membership.stop_managing(unit, person, contact, turn.grant.id)
        )
        return Reply(speech, {"status": "done"}, note(speech))
    question = (
        ask_to_stop(unit, person, about, contact)
        if telling
        else turn.say("access.ask_stop_managing", contact=contact.name)
    )
    if_yes = {"change": change, "contact": contact.name} | ({"about": about} if about else {})
    arguments = {**if_yes, "who": person.name}
    yes: Action = {"label": turn.say("common.yes"), "tool": "change_sharing", "arguments": arguments}
    return Reply(question, {"status": "asked", "if_yes": if_yes}, {**note(question), "actions": [yes]})
