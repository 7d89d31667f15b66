"""What is said in an incident: alerts and news to contacts, and news to the person."""

from hearthside.base.replies import spoken
from hearthside.base.unit import Unit
from hearthside.base.waiting import tell
from hearthside.delivery.calls import script, to_ring
from hearthside.delivery.messages import (
    Consent,
    Draft,
    Message,
    Purpose,
    has_route,
    once_bounced,
    post,
    recent,
    usable,
)
from hearthside.incidents import helpers
from hearthside.incidents.kinds import MISSED_CHECK_IN
from hearthside.incidents.records import Incident, Terms, Told
from hearthside.people.contacts import Address, Circle, Contact
from hearthside.people.households import Person, person_of
from hearthside.wording import Locale
from hearthside.wording.countries import emergency_number


def wording(incident: Incident, locale: Locale, key: str, **values: object) -> str:
    return locale.say(f"incidents.text.{key}", name=incident.about, **values)


def deadline_text(person: Person, terms: Terms, locale: Locale) -> str:
    """The same words are read back for the yes and sent."""
    when = locale.moment(person.local(terms.by))
    note = locale.say("deadlines.note", name=person.name, note=terms.note) if terms.note else None
    return spoken(locale.say("incidents.text.deadline", name=person.name, when=when), note)


def with_word_of_help(unit: Unit, incident: Incident, contact: Contact, locale: Locale, text: str) -> str:
    if not (at := helpers.came_at(unit, incident, contact)):
        return text
    when = locale.moment(person_of(unit, incident.person).local(at))
    key = "help_came_before" if incident.rules is MISSED_CHECK_IN else "help_came"
    return spoken(text, wording(incident, locale, key, when=when))


def alert_text(unit: Unit, incident: Incident, contact: Contact, locale: Locale) -> str:
    """Fixed wording and a kind of danger. Only a deadline's approved note is in the person's words."""
    if incident.one_off:
        return deadline_text(person_of(unit, incident.person), incident.one_off, locale)
    what = locale.say(f"incidents.kind.{incident.category}") if incident.is_emergency else ""
    unconfirmed = "unclear" if incident.spoke else "unconfirmed"
    text = wording(incident, locale, unconfirmed if incident.unconfirmed else incident.rules.alert, what=what)
    if incident.of_another:
        text += " " + wording(incident, locale, "someone_else")
    if incident.last_heard:
        when = locale.moment(person_of(unit, incident.person).local(incident.last_heard))
        text += " " + wording(incident, locale, "last_heard", when=when)
    text = with_word_of_help(unit, incident, contact, locale, text)
    return f"{text} {wording(incident, locale, 'device_silent')}" if incident.device_silent else text


def alert(unit: Unit, incident: Incident, contact: Contact, consent: Consent) -> list[Message]:
    if bare := contact.lost_phone(incident.person):
        text = wording(incident, contact.locale, "bare")
    else:
        text = spoken(
            alert_text(unit, incident, contact, contact.locale), wording(incident, contact.locale, "tap")
        )
    messages = send(unit, incident, contact, consent, "alert", text, ring=not bare)
    before = next((told for told in incident.told if told.contact == contact.id), None)
    incident.told = [told for told in incident.told if told is not before]
    alerts = before.alerts + 1 if before else 1
    ids, at = [message.id for message in messages], before.at if before else unit.now
    incident.told.append(
        Told(
            contact=contact.id,
            consent=consent,
            messages=ids,
            alerts=alerts,
            at=at,
            bare=bare,
            failures=before.failures if before else 0,
        )
    )
    incident.note(unit.now, "alerted", contact.name)
    return messages


def any_left(unit: Unit, incident: Incident) -> bool:
    """Whether a provider took any of its alerts, and has not reported since that it failed."""

    def left(messages: list[Message]) -> bool:
        return any(message.state in ("sent", "delivered", "acknowledged") for message in messages)

    if left(unit.get_many(Message, [id_ for told in incident.told for id_ in told.messages])):
        return True
    # The incident lists only the latest round's.
    return left([message for message in recent(unit, 200) if message.incident == incident.id])


def update(
    unit: Unit,
    incident: Incident,
    key: str,
    by: Contact | None = None,
    purpose: Purpose = "update",
    updated: set[str] | None = None,
) -> None:
    """Tell everyone who was alerted, except whoever the news came from."""
    circle, updated = unit.need(Circle), set() if updated is None else updated
    for told in incident.told:
        stands_down = told.bare and key == "okay"
        contact = (
            circle.contact(told.contact) if stands_down else circle.active(told.contact, incident.person)
        )
        if contact and contact is not by and contact.id not in (*incident.accused, *updated):
            updated.add(contact.id)
            text = wording(incident, contact.locale, incident.worded(key), contact=by.name if by else "")
            if purpose == "alert":
                text = with_word_of_help(unit, incident, contact, contact.locale, text)
            send(unit, incident, contact, told.consent, purpose, text, news=key)


def send(
    unit: Unit,
    incident: Incident,
    contact: Contact,
    consent: Consent,
    purpose: Purpose,
    text: str,
    *,
    news: str | None = None,
    ring: bool = False,
) -> list[Message]:
    """An alert goes by every channel at once. News of one goes by the first that works."""
    subject = "drill" if incident.drill else purpose
    draft = Draft(
        person=incident.person,
        purpose=purpose,
        subject=contact.locale.say(f"incidents.subject.{subject}", name=incident.about),
        text=text,
        consent=consent,
        urgent=True,
        routine=incident.rules.comes_in_crowds,
        private=incident.private,
        incident=incident.id,
        event="drill" if incident.drill else news or "alert",
        bare=contact.lost_phone(incident.person),
    )
    last_hope = (
        not news and incident.trigger == "emergency" and not has_route(unit, contact, incident.trigger)
    )
    addresses = once_bounced(unit, contact) if last_hope else usable(unit, contact)
    if ring and contact.wants_calls:
        addresses[1:1] = to_ring(unit, contact.addresses)
    routes = [addresses] if news else [[address] for address in addresses]
    return [
        post(unit, _for_channel(unit, incident, contact, draft, route[0]), contact, route)
        for route in routes
        if route
    ]


def _for_channel(unit: Unit, incident: Incident, contact: Contact, draft: Draft, address: Address) -> Draft:
    """A call may be overheard and a browser may be shared, so neither is told a private matter."""

    def said(locale: Locale) -> str:
        if incident.private:
            return locale.say("calls.private")
        return f"{alert_text(unit, incident, contact, locale)} {locale.say('calls.how')}"

    if address.rules.spoken:
        return draft.model_copy(update={"text": script(contact.locale, said)})
    if address.channel != "push":
        return draft
    if incident.private:
        text = contact.locale.say(f"calls.private_{draft.purpose}")
        return draft.model_copy(update={"subject": "Hearthside", "text": text})
    text = draft.text.removesuffix(wording(incident, contact.locale, "tap")).strip()
    return draft.model_copy(update={"text": text})


def inform(unit: Unit, incident: Incident, key: str, name: str = "", topic: str = "") -> None:
    locale = person_of(unit, incident.person).locale
    speech = locale.say(f"incidents.news.{key}", contact=name, emergency=emergency_number(locale))
    # Said aloud in a room, word that someone is coming could reach whoever is doing the harm.
    unprompted = (incident.is_open or incident.is_emergency) and not incident.rules.hidden
    tell(
        unit,
        incident.person,
        speech,
        "emergency" if unprompted else "news",
        incident.id + topic,
        private=incident.private,
    )
