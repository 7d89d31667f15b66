"""Telling contacts in turn until one takes the incident, and ending it."""

from datetime import timedelta

from hearthside.base.records import Pause
from hearthside.base.unit import Unit
from hearthside.base.waiting import withdraw
from hearthside.delivery.links import INCIDENT_LINK_LIFE
from hearthside.delivery.messages import Consent, Message, has_route, once_bounced, usable
from hearthside.incidents import bulletins, drill_reports, helpers
from hearthside.incidents.history import file_away
from hearthside.incidents.records import Ending, Incident, emergencies_since, open_incidents
from hearthside.people.contacts import Circle, Contact
from hearthside.people.households import person_of

RESUME_AFTER = timedelta(minutes=15)
ROUNDS = 3
LAPSE_AFTER = timedelta(hours=24)
# Reopenings are limited, because each one alerts everybody again.
MAX_REOPENINGS = 3
# This is long enough for a response service to be told first, and too short to hold up the family.
RESPONDER_HEAD_START = timedelta(milliseconds=300)


def allowed(unit: Unit, incident: Incident) -> list[tuple[Contact, Consent]]:
    circle = unit.need(Circle)
    if incident.one_off:
        chosen = (circle.active(each, incident.person) for each in incident.one_off.everyone)
        return [(contact, incident.one_off.consent) for contact in chosen if contact]
    return [
        (contact, incident.drill or Consent.in_advance(plan))
        for contact, plan in circle.planned(incident.person, incident.trigger)
    ]


def candidates(unit: Unit, incident: Incident) -> list[tuple[Contact, Consent]]:
    """Everyone who may be told and can be reached, in order, each with the yes that allows it."""
    found = [
        (contact, consent)
        for contact, consent in allowed(unit, incident)
        if contact.id not in incident.accused and has_route(unit, contact, incident.trigger)
    ]
    elsewhere = {*incident.told_elsewhere, *told_of_worse(unit, incident)}
    found = found or [*_worth_another_try(unit, incident), *_last_resort(unit, incident)]
    return [each for each in found if each[0].id not in elsewhere]


def told_of_worse(unit: Unit, incident: Incident) -> dict[str, Incident]:
    """By contact, the emergency alert that they already have, beside which a deadline's would confuse."""
    worse = emergencies_since(unit, incident.person, incident.one_off) if incident.one_off else []
    return {told.contact: each for each in worse for told in each.told if not (told.unreached or told.bare)}


def _worth_another_try(unit: Unit, incident: Incident) -> list[tuple[Contact, Consent]]:
    """A bounced address is tried until it fails again. A countdown would promise it, so none starts."""
    if incident.trigger != "emergency" or incident.drill or incident.one_off or incident.unconfirmed:
        return []
    spared = {*incident.accused, *(told.contact for told in incident.told if told.unreached)}
    return [
        (contact, consent)
        for contact, consent in allowed(unit, incident)
        if contact.id not in spared and once_bounced(unit, contact)
    ]


def _last_resort(unit: Unit, incident: Incident) -> list[tuple[Contact, Consent]]:
    """Someone who lost their phone may still read their email, which is better than telling nobody."""
    if incident.trigger != "emergency" or incident.drill or incident.one_off:
        return []
    circle = unit.need(Circle)
    return [
        (contact, Consent.in_advance(plan))
        for contact in circle.contacts
        if contact.lost_phone(incident.person)
        and contact.id not in incident.accused
        and usable(unit, contact)
        if (plan := circle.plan(incident.person, "emergency", contact.id))
    ]


def begin(unit: Unit, incident: Incident) -> list[Contact]:
    """Send the first alerts, and return who they go to."""
    for older in open_incidents(unit, incident.person):
        if older is not incident and (older.drill or older.same_kind(incident)):
            close(unit, older, "replaced")
            incident.inherit(older)
    # Unheard news that a drill reached someone would sound as if this alert had.
    withdraw(unit, incident.person, drill_reports.TOPIC)
    return _alert_first(unit, incident)


def _alert_first(unit: Unit, incident: Incident) -> list[Contact]:
    responders = [
        (contact, consent) for contact, consent in candidates(unit, incident) if contact.is_responder
    ]
    for contact, consent in responders:
        bulletins.alert(unit, incident, contact, consent)
    first = alert_next(unit, incident, RESPONDER_HEAD_START if responders else timedelta(0))
    return [contact for contact, _ in responders] + ([first] if first else [])


def alert_next(unit: Unit, incident: Incident, delay: timedelta = timedelta(0)) -> Contact | None:
    unit.put(incident)
    for contact, consent in candidates(unit, incident):
        if not contact.is_responder and contact.id not in (*incident.asked_this_round, *incident.passed):
            incident.stage, incident.due = "alerting", unit.now + incident.rules.gap
            incident.asked_this_round.append(contact.id)
            for message in bulletins.alert(unit, incident, contact, consent):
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
    incident.asked_this_round = incident.going
    for contact, consent in candidates(unit, incident):
        if contact.id in incident.asked_this_round:
            text = bulletins.wording(incident, contact.locale, "still_open")
            text = bulletins.with_word_of_help(unit, incident, contact, contact.locale, text)
            bulletins.send(unit, incident, contact, consent, "alert", text)
            # Someone who has said that help is with them is not asked whether it came.
            waits = incident.is_emergency and not helpers.came_at(unit, incident, contact)
            if waits and contact.id == incident.owner:
                bulletins.inform(unit, incident, "not_there_yet", contact.name)
    alert_next(unit, incident)


def will_try_again(unit: Unit, incident: Incident) -> bool:
    """Whether the list is gone through once more after it runs out."""
    return incident.round < ROUNDS and any(
        not contact.is_responder and contact.id not in incident.passed
        for contact, _ in candidates(unit, incident)
    )


def _run_out(unit: Unit, incident: Incident) -> None:
    incident.stage = "unanswered"
    if incident.drill:
        close(unit, incident, "lapsed")
        return
    if incident.owner:
        incident.stage, incident.round = "taken", incident.round + 1
        incident.due = unit.now + RESUME_AFTER if incident.round <= ROUNDS else incident.opened + LAPSE_AFTER
        return
    incident.note(unit.now, "nobody")
    again = will_try_again(unit, incident)
    incident.due = unit.now + RESUME_AFTER if again else max(unit.now, incident.opened + LAPSE_AFTER)
    if incident.asked_this_round and (incident.round == 1 or not again):
        news, spared = "nobody_yet" if again else "nobody", set(told_of_worse(unit, incident))
        bulletins.update(unit, incident, news, purpose="alert", updated=spared)
    if (
        incident.is_emergency
        and not incident.responder_coming
        and (incident.asked_this_round or not incident.told)
    ):
        going = _already_going(unit, incident)
        bulletins.inform(unit, incident, "only_earlier" if going else "nobody", going.name if going else "")


def _already_going(unit: Unit, incident: Incident) -> Contact | None:
    """Whoever took another of the person's alerts, and may be driving there instead of answering this one."""
    others = (
        each for each in open_incidents(unit, incident.person) if each.is_emergency and not each.private
    )
    owners = (each.owner for each in others if each.owner and each.owner not in incident.passed)
    return next(filter(None, map(unit.need(Circle).contact, owners)), None)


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
            incident.note(unit.now, "responder_coming", contact.name)
            bulletins.update(unit, incident, "responder_coming", contact)
            bulletins.inform(unit, incident, "responder_coming", contact.name, topic="responder")
    else:
        incident.also_going = [each for each in incident.going if each != contact.id]
        incident.stage, incident.owner, incident.due = "taken", contact.id, unit.now + RESUME_AFTER
        incident.taken = unit.now
        incident.note(unit.now, "taken", contact.name)
        incident.passed = [passed for passed in incident.passed if passed != contact.id]
        bulletins.update(unit, incident, "taken", contact)
        bulletins.inform(unit, incident, "taken", contact.name)


def _drill_answered(unit: Unit, incident: Incident, contact: Contact) -> None:
    """A drill goes on to the end of the list, because every link in the chain needs testing."""
    if contact.id not in incident.passed:
        incident.passed.append(contact.id)
        incident.note(unit.now, "drill_answered", contact.name)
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
    incident.note(unit.now, "passed", contact.name)
    if contact.is_responder and incident.responder_coming:
        incident.responder_coming = False
        _withdraw_promise(unit, incident, contact, topic="responder")
    elif contact.id in incident.also_going:
        incident.also_going.remove(contact.id)
        bulletins.update(unit, incident, "passed", contact)
    elif incident.owner == contact.id and incident.also_going:
        incident.owner = incident.also_going.pop()
        _withdraw_promise(unit, incident, contact)
    elif incident.owner == contact.id:
        incident.owner, incident.asked_this_round = None, []
        _withdraw_promise(unit, incident, contact)
        alert_next(unit, incident)
    elif incident.stage == "alerting" and incident.asked_this_round[-1:] == [contact.id]:
        if incident.is_emergency:
            bulletins.inform(unit, incident, "passed", contact.name)
        alert_next(unit, incident)


def _withdraw_promise(unit: Unit, incident: Incident, contact: Contact, topic: str = "") -> None:
    bulletins.update(unit, incident, "passed", contact)
    bulletins.inform(unit, incident, "passed", contact.name, topic)


def lose_contact(unit: Unit, contact: Contact, person: str | None = None) -> None:
    """A contact who left, or was removed or suspended, no longer holds the person's incidents, or any."""
    for incident in open_incidents(unit, person):
        if incident.was_told(contact.id) and not incident.drill and contact.id not in incident.passed:
            incident.lost.append(contact.id)
            pass_on(unit, incident, contact)


def regain_contact(unit: Unit, contact: Contact, person: str) -> None:
    """Being paused passed their alerts on, but they never said that they cannot get there."""
    for incident in open_incidents(unit, person):
        if contact.id in incident.lost:
            incident.lost.remove(contact.id)
            incident.passed = [each for each in incident.passed if each != contact.id]
            unit.put(incident)


def shut_out(unit: Unit, person: str, accused: list[str], device: str | None = None) -> None:
    """Take contacts out of the person's open incidents, so that they can neither hold nor end one.

    An untrusted `device` has that say only over those that it raised.
    """
    theirs = [each for each in open_incidents(unit) if each.may_be_about(person)]
    for incident in [each for each in theirs if device in (None, each.raised_on)]:
        for contact in unit.need(Circle).contacts:
            if contact.id in accused and contact.id not in incident.accused:
                incident.accused.append(contact.id)
                unit.put(incident)
                if incident.was_told(contact.id):
                    pass_on(unit, incident, contact)


def message_failed(unit: Unit, message: Message) -> None:
    """Say so when no channel reached a contact, and do not wait on them."""
    incident = unit.get(Incident, message.incident or "")
    if not incident or not incident.is_open:
        return
    told = next((each for each in incident.told if message.id in each.messages), None)
    if not told or any(sent.state != "failed" for sent in unit.get_many(Message, told.messages)):
        return
    told.failures += 1
    incident.note(unit.now, "unreached", message.to)
    unit.put(incident)
    if incident.is_emergency and told.failures == told.alerts == 1:
        ids = {each.contact for each in incident.told if each.unreached}
        names = [each.name for each in unit.need(Circle).contacts if each.id in ids]
        locale = person_of(unit, incident.person).locale
        bulletins.inform(unit, incident, "unreached", locale.listed(names), topic="unreached")
    if incident.stage == "alerting" and incident.asked_this_round[-1:] == [message.contact]:
        alert_next(unit, incident)


def close(
    unit: Unit, incident: Incident, ending: Ending, by: Contact | None = None, updated: set[str] | None = None
) -> None:
    """`updated` gathers who has been told, so that ending several at once tells each contact once."""
    if not incident.is_open:
        return
    incident.stage, incident.ending, incident.ended_by = "closed", ending, by.name if by else None
    incident.note(unit.now, ending, incident.ended_by or "")
    # Kept for as long as its links work, so that they can say how it ended.
    incident.due, incident.expires = None, unit.now + (INCIDENT_LINK_LIFE if incident.told else timedelta(0))
    unit.put(incident)
    for topic in ("", "responder", "unreached"):
        withdraw(unit, incident.person, incident.id + topic)
    if ending != "replaced" or incident.drill:
        _cancel_unsent(unit, incident)
    file_away(unit, incident)
    if incident.drill and ending != "replaced":
        drill_reports.report_drill(unit, incident)
    elif ending in ("okay", "heard", "resolved"):
        bulletins.update(unit, incident, ending, by, updated=updated)
        if by:
            bulletins.inform(unit, incident, "resolved", by.name)


def may_reopen(unit: Unit, incident: Incident) -> bool:
    """It can be reopened only until it would have lapsed, as an open one shows the way into the home."""
    return (
        incident.ending in ("okay", "heard", "resolved")
        and not incident.drill
        and incident.reopenings < MAX_REOPENINGS
        and unit.now < incident.opened + LAPSE_AFTER
        and (incident.is_emergency or not unit.get(Pause, incident.person))
        and not any(other.same_kind(incident) for other in open_incidents(unit, incident.person))
    )


def reopen(unit: Unit, incident: Incident, by: Contact) -> None:
    """Everyone heard that it was over, so nobody holds it any more and the list starts again."""
    if not may_reopen(unit, incident):
        return
    incident.ending = incident.ended_by = incident.expires = incident.owner = incident.taken = None
    incident.round, incident.asked_this_round, incident.passed = 1, [by.id], []
    incident.also_going = []
    incident.responder_coming, incident.reopenings = False, incident.reopenings + 1
    incident.stage = "alerting"
    incident.note(unit.now, "reopened", by.name)
    # A response service is simply alerted again.
    responders = {contact.id for contact in unit.need(Circle).contacts if contact.is_responder}
    bulletins.update(unit, incident, "reopened", by, updated=responders)
    bulletins.inform(unit, incident, "reopened", by.name)
    _alert_first(unit, incident)


def _cancel_unsent(unit: Unit, incident: Incident) -> None:
    """Drop alerts that never left. Whoever got none needs no word that it is over."""
    sent = {m.id: m for m in unit.get_many(Message, [id_ for told in incident.told for id_ in told.messages])}
    for told in list(incident.told):
        messages = [sent[id_] for id_ in told.messages if id_ in sent]
        # A message that has been tried may have been sent, even if it is still queued.
        unsent = [message for message in messages if message.state == "queued" and not message.attempts]
        for message in unsent:
            message.advance("cancelled")
            unit.put(message)
        if len(unsent) == len(messages) and told.alerts == 1:
            incident.told.remove(told)
