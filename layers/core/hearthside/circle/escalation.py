"""Telling contacts in turn until one takes the incident, and keeping everyone told of what follows."""

from datetime import timedelta

from hearthside.accounts.households import person_of
from hearthside.base.unit import Unit
from hearthside.base.waiting import tell, withdraw
from hearthside.circle.contacts import Circle, Contact
from hearthside.circle.incidents import Ending, Incident, LastDrill, Told, open_incidents
from hearthside.circle.links import INCIDENT_LINK_LIFE
from hearthside.circle.messages import Consent, Draft, Message, Purpose, post, usable
from hearthside.wording import Locale
from hearthside.wording.countries import COUNTRIES

RESUME_AFTER = timedelta(minutes=15)
ROUNDS = 3
LAPSE_AFTER = timedelta(hours=24)
# Enough for a response service to be told first, and too little to hold up the family.
RESPONDER_HEAD_START = timedelta(milliseconds=300)


def candidates(unit: Unit, incident: Incident) -> list[tuple[Contact, Consent]]:
    """Everyone who may be told and can be reached, in order, each with the yes that allows it."""
    return [
        (contact, incident.drill or Consent.in_advance(plan))
        for contact, plan in unit.need(Circle).planned(incident.person, incident.trigger)
        if contact.id not in (*incident.accused, *incident.told_elsewhere) and usable(unit, contact)
    ]


def begin(unit: Unit, incident: Incident) -> list[Contact]:
    """Send the first alerts, and return who they go to."""
    for older in open_incidents(unit, incident.person):
        if older is not incident and (older.drill or older.same_kind(incident)):
            close(unit, older, "replaced")
            incident.inherit(older)
    responders = [
        (contact, consent) for contact, consent in candidates(unit, incident) if contact.is_responder
    ]
    for contact, consent in responders:
        _alert(unit, incident, contact, consent)
    first = alert_next(unit, incident, RESPONDER_HEAD_START if responders else timedelta(0))
    return [contact for contact, _ in responders] + ([first] if first else [])


def alert_next(unit: Unit, incident: Incident, delay: timedelta = timedelta(0)) -> Contact | None:
    unit.put(incident)
    for contact, consent in candidates(unit, incident):
        if not contact.is_responder and contact.id not in (*incident.asked_this_round, *incident.passed):
            incident.stage, incident.due = "alerting", unit.now + incident.gap
            incident.asked_this_round.append(contact.id)
            for message in _alert(unit, incident, contact, consent):
                message.due = unit.now + delay
            return contact
    _run_out(unit, incident)
    return None


def carry_on(unit: Unit, incident: Incident) -> None:
    """The next step once a wait has ended with the incident still open."""
    if incident.stage == "alerting":
        alert_next(unit, incident)
    elif unit.now >= incident.opened + LAPSE_AFTER:
        close(unit, incident, "lapsed")
    elif incident.stage == "taken":
        _resume(unit, incident)
    else:
        incident.round, incident.asked_this_round = incident.round + 1, []
        alert_next(unit, incident)


def _resume(unit: Unit, incident: Incident) -> None:
    """Saying "I'm on it" is not the same as getting there, so ask again and widen the circle."""
    incident.asked_this_round = [incident.owner] if incident.owner else []
    for contact, consent in candidates(unit, incident):
        if contact.id == incident.owner:
            _send(unit, incident, contact, consent, "alert", _say(incident, contact.locale, "still_open"))
            if incident.is_emergency:
                _inform(unit, incident, "not_there_yet", contact.name)
    alert_next(unit, incident)


def _run_out(unit: Unit, incident: Incident) -> None:
    incident.stage = "unanswered"
    if incident.drill:
        close(unit, incident, "lapsed")
        return
    if incident.owner:
        incident.stage, incident.round = "taken", incident.round + 1
        incident.due = unit.now + RESUME_AFTER if incident.round <= ROUNDS else incident.opened + LAPSE_AFTER
        return
    again = incident.round < ROUNDS and any(
        not contact.is_responder and contact.id not in incident.passed
        for contact, _ in candidates(unit, incident)
    )
    incident.due = unit.now + RESUME_AFTER if again else max(unit.now, incident.opened + LAPSE_AFTER)
    if incident.asked_this_round and (incident.round == 1 or not again):
        _update(unit, incident, "nobody_yet" if again else "nobody", purpose="alert")
    if (
        incident.is_emergency
        and not incident.responder_coming
        and (incident.asked_this_round or not incident.told)
    ):
        _inform(unit, incident, "nobody")


def take(unit: Unit, incident: Incident, contact: Contact) -> None:
    if not incident.is_open or (incident.owner, incident.stage) == (contact.id, "taken"):
        return
    unit.put(incident)
    if incident.drill:
        _drill_answered(unit, incident, contact)
    elif contact.is_responder:
        # The family are still asked in turn: a responder may need a key, and the person needs them.
        if not incident.responder_coming:
            incident.responder_coming = True
            _update(unit, incident, "responder_coming", contact)
            _inform(unit, incident, "responder_coming", contact.name, topic="responder")
    else:
        incident.stage, incident.owner, incident.due = "taken", contact.id, unit.now + RESUME_AFTER
        incident.passed = [passed for passed in incident.passed if passed != contact.id]
        _update(unit, incident, "taken", contact)
        _inform(unit, incident, "taken", contact.name)


def _drill_answered(unit: Unit, incident: Incident, contact: Contact) -> None:
    """A drill goes on to the end of the list, because every link in the chain needs testing."""
    if contact.id not in incident.passed:
        incident.passed.append(contact.id)
        if incident.asked_this_round[-1:] == [contact.id]:
            alert_next(unit, incident)


def pass_on(unit: Unit, incident: Incident, contact: Contact) -> None:
    """A contact cannot get there, so the next is told now."""
    if not incident.is_open or contact.id in incident.passed:
        return
    unit.put(incident)
    if incident.drill:
        _drill_answered(unit, incident, contact)
        return
    incident.passed.append(contact.id)
    if contact.is_responder and incident.responder_coming:
        incident.responder_coming = False
        _withdraw_promise(unit, incident, contact, topic="responder")
    elif incident.owner == contact.id:
        incident.owner, incident.asked_this_round = None, []
        _withdraw_promise(unit, incident, contact)
        alert_next(unit, incident)
    elif incident.stage == "alerting" and incident.asked_this_round[-1:] == [contact.id]:
        alert_next(unit, incident)


def _withdraw_promise(unit: Unit, incident: Incident, contact: Contact, topic: str = "") -> None:
    _update(unit, incident, "passed", contact)
    _inform(unit, incident, "passed", contact.name, topic)


def lose_contact(unit: Unit, contact: Contact) -> None:
    """A contact who left, or was removed or suspended, no longer holds any incident."""
    for incident in open_incidents(unit):
        if incident.was_told(contact.id) and not incident.drill:
            pass_on(unit, incident, contact)


def shut_out(unit: Unit, person: str, accused: list[str]) -> None:
    """Take contacts out of the person's open incidents, so that they can neither hold nor end one."""
    for incident in open_incidents(unit, person):
        for contact in unit.need(Circle).contacts:
            if contact.id in accused and contact.id not in incident.accused:
                incident.accused.append(contact.id)
                unit.put(incident)
                if incident.was_told(contact.id):
                    pass_on(unit, incident, contact)


def message_failed(unit: Unit, message: Message) -> None:
    """Do not wait on a contact whom no channel reached."""
    incident = unit.get(Incident, message.incident or "")
    if not incident or incident.stage != "alerting" or incident.asked_this_round[-1:] != [message.contact]:
        return
    latest = next(told.messages for told in incident.told if told.contact == message.contact)
    if all(sent.state == "failed" for sent in unit.get_many(Message, latest)):
        alert_next(unit, incident)


def close(
    unit: Unit, incident: Incident, ending: Ending, by: Contact | None = None, updated: set[str] | None = None
) -> None:
    """`updated` gathers who has been told, so that ending several at once tells each contact once."""
    if not incident.is_open:
        return
    incident.stage, incident.ending, incident.ended_by = "closed", ending, by.name if by else None
    # Kept for as long as its links work, so that they can say how it ended.
    incident.due, incident.expires = None, unit.now + (INCIDENT_LINK_LIFE if incident.told else timedelta(0))
    unit.put(incident)
    withdraw(unit, incident.person, incident.id)
    withdraw(unit, incident.person, incident.id + "responder")
    if ending != "replaced" or incident.drill:
        _cancel_unsent(unit, incident)
    if incident.drill and ending != "replaced":
        _report_drill(unit, incident)
    elif ending in ("okay", "heard", "resolved"):
        _update(unit, incident, ending, by, updated=updated)
        if by:
            _inform(unit, incident, "resolved", by.name)


def _cancel_unsent(unit: Unit, incident: Incident) -> None:
    """Drop alerts that never left. Whoever got none needs no word that it is over."""
    sent = {m.id: m for m in unit.get_many(Message, [id_ for told in incident.told for id_ in told.messages])}
    for told in list(incident.told):
        messages = [sent[id_] for id_ in told.messages if id_ in sent]
        # One that has been tried may have left, whatever its state says.
        unsent = [message for message in messages if message.state == "queued" and not message.attempts]
        for message in unsent:
            message.advance("cancelled")
            unit.put(message)
        if len(unsent) == len(messages) and told.alerts == 1:
            incident.told.remove(told)


def _report_drill(unit: Unit, incident: Incident) -> None:
    locale, contacts = (
        person_of(unit, incident.person).locale,
        unit.need(Circle).planned(incident.person, "emergency"),
    )
    names = {contact.id: contact.name for contact, _ in contacts if not contact.is_responder}
    silent = [name for contact, name in names.items() if contact not in incident.passed]
    unit.put(LastDrill(id=incident.person, at=unit.now, silent=silent))
    if silent:
        tell(unit, incident.person, locale.say("incidents.drill.gaps", names=locale.listed(silent)), "alert")
    else:
        tell(unit, incident.person, locale.say("incidents.drill.passed"))


def _say(incident: Incident, locale: Locale, key: str, **values: object) -> str:
    return locale.say(f"incidents.text.{key}", name=incident.about, **values)


def alert_text(unit: Unit, incident: Incident, locale: Locale) -> str:
    """Fixed wording and a kind of danger. The person's own words are never passed on."""
    if incident.drill:
        return _say(incident, locale, "drill")
    if incident.trigger != "missed_check_in":
        what = locale.say(f"incidents.kind.{incident.category}")
        return _say(incident, locale, "unconfirmed" if incident.unconfirmed else "emergency", what=what)
    text = _say(incident, locale, "missed")
    if incident.last_heard:
        when = locale.moment(person_of(unit, incident.person).local(incident.last_heard))
        text += " " + _say(incident, locale, "last_heard", when=when)
    return f"{text} {_say(incident, locale, 'device_silent')}" if incident.device_silent else text


def _alert(unit: Unit, incident: Incident, contact: Contact, consent: Consent) -> list[Message]:
    text = f"{alert_text(unit, incident, contact.locale)} {_say(incident, contact.locale, 'tap')}"
    messages = _send(unit, incident, contact, consent, "alert", text)
    before = next((told for told in incident.told if told.contact == contact.id), None)
    incident.told = [told for told in incident.told if told is not before]
    alerts = before.alerts + 1 if before else 1
    incident.told.append(
        Told(contact=contact.id, consent=consent, messages=[m.id for m in messages], alerts=alerts)
    )
    return messages


def _update(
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
        contact = circle.active(told.contact)
        if contact and contact is not by and contact.id not in (*incident.accused, *updated):
            updated.add(contact.id)
            text = _say(incident, contact.locale, key, contact=by.name if by else "")
            _send(unit, incident, contact, told.consent, purpose, text, news=key)


def _send(
    unit: Unit,
    incident: Incident,
    contact: Contact,
    consent: Consent,
    purpose: Purpose,
    text: str,
    *,
    news: str | None = None,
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
        private=incident.private,
        incident=incident.id,
        event="drill" if incident.drill else news or "alert",
    )
    addresses = usable(unit, contact)
    routes = [addresses] if news else [[address] for address in addresses]
    return [post(unit, draft, contact, route) for route in routes if route]


def emergency_number(locale: Locale) -> str:
    country = COUNTRIES.get(locale.country)
    return country.emergency if country else locale.say("advice.local_number")


def _inform(unit: Unit, incident: Incident, key: str, name: str = "", topic: str = "") -> None:
    locale = person_of(unit, incident.person).locale
    speech = locale.say(f"incidents.news.{key}", contact=name, emergency=emergency_number(locale))
    # Said aloud in a room, word that someone is coming could reach whoever is doing the harm.
    unprompted = incident.is_open and incident.trigger != "abuse"
    tell(unit, incident.person, speech, "emergency" if unprompted else "news", incident.id + topic)
