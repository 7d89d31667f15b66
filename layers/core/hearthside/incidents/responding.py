"""What an alerted contact sees of an incident, and what they can do about it."""

from typing import Any, Literal, get_args

from hearthside.base.replies import spoken
from hearthside.base.unit import Unit
from hearthside.delivery.messages import acknowledge
from hearthside.incidents import bulletins, escalation
from hearthside.incidents.records import Happening, Incident, as_it_stands, open_incidents
from hearthside.people.contacts import Circle, Contact
from hearthside.people.households import Household, Person, person_of
from hearthside.people.responder_card import as_shown
from hearthside.wording import Locale

Response = Literal["take", "pass", "resolve", "reopen"]

# Each of these changes things for everyone, so a page asks before it sends one.
_ASKED_FIRST = ("resolve", "reopen")


def may_see(unit: Unit, contact: Contact, incident: Incident) -> bool:
    return (
        contact.state == "active"
        and contact.id not in incident.accused
        and incident.was_told(contact.id)
        and any(each.id == contact.id for each, _ in escalation.allowed(unit, incident))
    )


def incident_for(unit: Unit, contact: Contact, incident_id: str) -> Incident | None:
    """The incident as it stands, if this contact may still see it."""
    incident = as_it_stands(unit, incident_id)
    return incident if incident and may_see(unit, contact, incident) else None


def on_family_page(unit: Unit, contact: Contact, person: Person) -> list[Incident]:
    """The person's open and lately ended incidents. Abuse is shown only by the link in its own alert."""
    return [
        incident
        for incident in unit.all(Incident)
        if incident.may_be_about(person.id) and not incident.rules.hidden and may_see(unit, contact, incident)
    ]


def respond(
    unit: Unit, incident: Incident, contact: Contact, response: Response, by_link: str | None = None
) -> None:
    """`by_link` is the message whose link they followed: only that one is known to have been seen."""
    if by_link:
        acknowledge(unit, by_link)
    if response == "reopen":
        escalation.reopen(unit, incident, contact)
    elif response == "take" or incident.drill:
        escalation.take(unit, incident, contact)
    elif response == "pass":
        escalation.pass_on(unit, incident, contact)
    else:
        escalation.close(unit, incident, "resolved", contact)


def _others_to_ask(unit: Unit, incident: Incident) -> bool:
    return any(
        not each.is_responder and each.id not in (*incident.going, *incident.passed)
        for each, _ in escalation.candidates(unit, incident)
    )


def open_beside(unit: Unit, incident: Incident, contact: Contact) -> list[Incident]:
    """The same person's other open alerts, beside which an old all-clear would mislead this contact."""
    return [
        each
        for each in open_incidents(unit, incident.person)
        if each.id != incident.id and not (each.drill or each.rules.hidden) and may_see(unit, contact, each)
    ]


def status_of(unit: Unit, incident: Incident, contact: Contact) -> str:
    owner, passed = unit.need(Circle).contact(incident.owner), contact.id in incident.passed
    if incident.drill and passed:
        status = "drill_done"
    elif incident.ending in ("okay", "heard") and open_beside(unit, incident, contact):
        status = "another_open"
    elif not incident.is_open:
        status = "drill_over" if incident.drill else incident.worded(str(incident.ending))
    elif contact.id in incident.going:
        status = "yours" if _others_to_ask(unit, incident) else "yours_alone"
    elif owner:
        status = "taken"
    else:
        status = "passed" if passed else "open"
    who = owner.name if owner and incident.is_open else incident.ended_by
    say, others = contact.locale.say, []
    if status in ("yours", "yours_alone"):
        others = [
            each.name
            for each in unit.need(Circle).contacts
            if each.id in incident.going and each is not contact
        ]
    return spoken(
        say("links.event.worse") if incident.worse and incident.is_open else None,
        say(f"links.status.{status}", contact=who, name=incident.about),
        *(say("links.status.also", contact=name) for name in others),
    )


def _responses(unit: Unit, incident: Incident, contact: Contact) -> list[Response]:
    passed = contact.id in incident.passed
    if not incident.is_open:
        return ["reopen"] if escalation.may_reopen(unit, incident) else []
    if incident.drill:
        return [] if passed else ["take"]
    if contact.id in incident.going:
        return ["resolve", "pass", "take"] if incident.stage == "alerting" else ["resolve", "pass"]
    return ["take", "resolve"] if passed else ["take", "pass", "resolve"]


def _button(response: Response, incident: Incident, contact: Contact) -> dict[str, str]:
    locale = contact.locale
    # After "I can't get there", a stray tap must not tell the person that this contact is coming.
    asks = response in _ASKED_FIRST or (response == "take" and contact.id in incident.passed)
    button = {"value": response, "label": locale.say(f"links.button.{response}")}
    for part in ("question", "yes") if asks else ():
        button[part] = locale.say(f"links.{part}.{response}", name=incident.about)
    return button


def _responder_says(unit: Unit, incident: Incident, locale: Locale) -> str | None:
    told = [each for each in unit.need(Circle).contacts if each.is_responder and incident.was_told(each.id)]
    if not told:
        return None
    answer = (
        "coming" if incident.responder_coming else "passed" if told[0].id in incident.passed else "silent"
    )
    return locale.say(f"links.responder_{answer}")


def _nobody_left(unit: Unit, incident: Incident, locale: Locale) -> str | None:
    if incident.stage != "unanswered":
        return None
    return locale.say(
        "links.nobody_yet" if escalation.will_try_again(unit, incident) else "links.nobody_left"
    )


def timeline(incident: Incident, person: Person, locale: Locale) -> list[dict[str, str]]:
    """Oldest first, on the person's clock. A line gives its day when that differs from the line before."""
    lines, day = [], person.local(incident.opened).date()
    for event in incident.events:
        at = person.local(event.at)
        what = "drill_over" if incident.drill and event.what == "lapsed" else incident.worded(event.what)
        topic = "event" if what in get_args(Happening) else "status"
        lines.append(
            {
                "when": locale.clock(at) if at.date() == day else locale.moment(at),
                "text": locale.say(f"links.{topic}.{what}", contact=event.contact, name=incident.about),
            }
        )
        day = at.date()
    return lines


def view(unit: Unit, incident: Incident, contact: Contact) -> dict[str, Any]:
    locale, person = contact.locale, person_of(unit, incident.person)
    live = incident.is_open and not incident.drill
    people = [each for each in unit.need(Household).people if live and incident.may_be_about(each.id)]
    text = bulletins.alert_text(unit, incident, contact, locale)
    headline = text.removeprefix("Hearthside: ")
    over = locale.say("links.drill_is_over" if incident.drill else "links.is_over", name=incident.about)
    return {
        "id": incident.id,
        "open": incident.is_open,
        "drill": bool(incident.drill),
        "title": headline if incident.is_open else over,
        "text": text,
        "said": locale.say("family_page.alert.it_said", text=headline),
        "opened": locale.say(
            "links.opened", when=locale.moment(person.local(incident.opened)), name=incident.about
        ),
        "status": status_of(unit, incident, contact),
        "responder_coming": incident.responder_coming and incident.is_open,
        "responder": _responder_says(unit, incident, locale) if live else None,
        "nobody_left": _nobody_left(unit, incident, locale),
        "responses": [_button(each, incident, contact) for each in _responses(unit, incident, contact)],
        "timeline": timeline(incident, person, locale),
        "responder_card": [
            {
                "field": field,
                "label": locale.say(f"links.card.{field}") + (f" ({each.name})" if people[1:] else ""),
                "text": text,
                "shown": as_shown(contact, field, text),
            }
            for each in people
            for field, text in each.responder_card
            if text
        ],
    }
