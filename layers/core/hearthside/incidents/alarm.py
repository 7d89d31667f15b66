"""From a grade to an incident: at once for a rule's emergency, and after a question for a model's."""

from collections.abc import Sequence
from datetime import timedelta

from hearthside.base.replies import Reply, spoken
from hearthside.base.unit import Unit
from hearthside.base.waiting import tell
from hearthside.base.work import when_due
from hearthside.delivery.messages import reachable
from hearthside.delivery.personal import screen_notice
from hearthside.incidents import bulletins, escalation, helpers
from hearthside.incidents.accusations import CAUSED_BY_SOMEONE, lately_accused
from hearthside.incidents.asking import question, second_thought, start_countdown
from hearthside.incidents.kinds import PRIVATE
from hearthside.incidents.records import Incident, open_incidents, trigger_of
from hearthside.incidents.status import alerted, how_it_stands
from hearthside.incidents.worries import share_worry
from hearthside.language.grades import SENSITIVE, SOMEONE_ELSE, Grade
from hearthside.people.contacts import Contact
from hearthside.people.households import Person, person_of
from hearthside.wording import Locale

COLLECT_WITHIN = timedelta(minutes=2)
JOIN_WITHIN = timedelta(minutes=10)


def may_accuse(grade: Grade) -> bool:
    return trigger_of(grade) == "abuse" or grade.category in CAUSED_BY_SOMEONE


def _new_incident(
    unit: Unit, person: Person, maybe: Sequence[Person], grade: Grade, accused: Sequence[str]
) -> Incident:
    trigger = trigger_of(grade)
    return Incident(
        person=person.id,
        about=" / ".join(each.name for each in maybe),
        or_people=[each.id for each in maybe if each is not person],
        trigger=trigger,
        category=grade.category,
        opened=unit.now,
        stage="asking",
        unconfirmed=grade.by == "model",
        of_another=SOMEONE_ELSE in grade.signs,
        accused=sorted({*accused, *lately_accused(unit, maybe, trigger)}),
    )


def _raised_on(unit: Unit, fresh: Incident, device: str | None, named: Sequence[str]) -> None:
    """An untrusted device keeps nobody out of an alert that is already out from another."""
    others = (each for each in open_incidents(unit, fresh.person) if each.raised_on != device)
    if not device or not any(each.same_kind(fresh) for each in others):
        fresh.accused, fresh.raised_on = sorted({*fresh.accused, *named}), device


def _join(unit: Unit, fresh: Incident) -> Incident | None:
    """The open incident that `fresh` merely repeats."""
    for incident in open_incidents(unit, fresh.person):
        elsewhere = incident.raised_on not in (None, fresh.raised_on)
        if elsewhere and not set(incident.accused) <= set(fresh.accused):
            # Whom an untrusted device kept out must hear of this report, so it gets an alert of its own.
            continue
        if incident.lost and all(told.contact in incident.lost for told in incident.told):
            # Everyone who was told has been paused or removed since, so a new call for help starts afresh.
            continue
        if incident.same_kind(fresh) and unit.now - incident.opened <= JOIN_WITHIN:
            incident.raised_on = None if elsewhere else incident.raised_on
            incident.accused = sorted({*incident.accused, *fresh.accused})
            incident.unconfirmed = incident.unconfirmed and fresh.unconfirmed
            unit.put(incident)
            helpers.doubt(unit, [incident])
            return incident
    return None


def sound(
    unit: Unit,
    maybe: Sequence[Person],
    grade: Grade,
    accused: Sequence[str],
    locale: Locale,
    device: str | None,
) -> Reply | None:
    """Run the plan of each person who may have spoken, and say what was done. None if nobody can be told.

    `device` is the one that was spoken to, if it is not trusted.
    """
    # On a shared device the other person's contacts are no safe place for abuse or self-harm.
    if len(maybe) > 1 and trigger_of(grade) != "emergency":
        return None
    replies, covered = [], set[str]()
    for person in maybe:
        fresh = _new_incident(unit, person, maybe, grade, [])
        _raised_on(unit, fresh, device, accused)
        fresh.told_elsewhere = sorted(covered)
        # With the abuser known and left out, the emergency beside the abuse can still be told, as only that.
        beside_abuse = fresh.trigger == "abuse" and fresh.accused and grade.category not in SENSITIVE
        if beside_abuse and "self_harm" not in grade.signs and not escalation.candidates(unit, fresh):
            fresh = _new_incident(unit, person, maybe, grade, [] if device else fresh.accused)
            fresh.trigger, fresh.told_elsewhere = "emergency", sorted(covered)
            _raised_on(unit, fresh, device, accused)
        incident = _join(unit, fresh) or fresh
        if reached := escalation.candidates(unit, incident):
            covered |= {contact.id for contact, _ in reached}
            replies.append(_run(unit, incident, locale))
    return merged(replies)


def would_reach(unit: Unit, maybe: Sequence[Person], grade: Grade, accused: Sequence[str]) -> bool:
    return any(
        escalation.candidates(unit, _new_incident(unit, each, maybe, grade, accused)) for each in maybe
    )


def merged(replies: list[Reply]) -> Reply | None:
    """One reply for several incidents: each says who is being told, but a question is asked once."""
    if not replies or replies[0].countdown_seconds is not None:
        return next(iter(replies), None)
    told = list(dict.fromkeys(name for reply in replies for name in reply.told or []))
    return Reply(spoken(*dict.fromkeys(reply.speech for reply in replies)), replies[0].facts, told=told)


def _run(unit: Unit, incident: Incident, locale: Locale) -> Reply:
    if not incident.awaits_answer:
        return _status(unit, incident, locale)
    if not incident.unconfirmed:
        return alert_now(unit, incident, locale)
    if incident.stage == "uncollected" or not incident.due:
        start_countdown(unit, incident)
    return question(unit, incident, locale)


def nobody_new(unit: Unit, incidents: Sequence[Incident], locale: Locale) -> Reply:
    """Reply when nobody new can be alerted. If an earlier alert is out, say how that one stands."""
    out = [incident for incident in incidents if incident.is_emergency]
    speech = how_it_stands(unit, out, locale) or locale.say("incidents.nobody_told")
    return Reply(speech, told=[contact.name for contact in alerted(unit, out)])


def alert_now(unit: Unit, incident: Incident, locale: Locale) -> Reply:
    names = [contact.name for contact in escalation.begin(unit, incident) if reachable(unit, contact)]
    if not names:
        out = [each for each in open_incidents(unit, incident.person) if each is incident or not each.private]
        return nobody_new(unit, out, locale)
    speech = spoken(locale.say("incidents.telling", names=locale.listed(names)), screen_notice(unit, locale))
    return Reply(speech, {"incident": incident.stage}, told=names)


def _status(unit: Unit, incident: Incident, locale: Locale) -> Reply:
    names = [contact.name for contact in alerted(unit, [incident])]
    speech = how_it_stands(unit, [incident], locale) or locale.say("incidents.nobody_reached")
    return Reply(speech, {"incident": incident.stage}, told=names)


def may_alert(unit: Unit, incident: Incident, contact: Contact) -> bool:
    return any(each.id == contact.id for each, _ in escalation.candidates(unit, incident))


def hurry(unit: Unit, incidents: Sequence[Incident], wanted: Contact | None, locale: Locale) -> str | None:
    """Alert `wanted`, or else the next who has not been told, without waiting for their turn."""
    told = {contact.id for contact in alerted(unit, incidents)}
    for incident in incidents:
        for contact, consent in escalation.candidates(unit, incident):
            if (
                contact.id not in told
                and (not wanted or wanted.id == contact.id)
                and reachable(unit, contact)
            ):
                bulletins.alert(unit, incident, contact, consent)
                incident.asked_this_round.append(contact.id)
                if incident.stage == "alerting":
                    incident.due = unit.now + incident.rules.gap
                unit.put(incident)
                return locale.say("incidents.telling", names=contact.name)
    return None


def raise_late(
    unit: Unit, person: Person, grade: Grade, advice: str, accused: Sequence[str], device: str | None = None
) -> None:
    """A model's concern that came after the turn ended. It waits for a host to fetch it."""
    if not grade.urgent:
        private = trigger_of(grade) in PRIVATE
        tell(unit, person.id, second_thought(person.locale, advice), "alert", "concern", private=private)
        if grade.level == "red":
            share_worry(unit, person, grade, accused)
        return
    incident = _new_incident(unit, person, [person], grade, [])
    _raised_on(unit, incident, device, accused)
    incident.unconfirmed = True
    if not _join(unit, incident):
        incident.stage, incident.due, incident.advice = "uncollected", unit.now + COLLECT_WITHIN, advice
        unit.put(incident)


@when_due(Incident)
def _wait_ended(unit: Unit, incident: Incident) -> None:
    person = person_of(unit, incident.person)
    if incident.stage == "uncollected":
        escalation.close(unit, incident, "lapsed")
        tell(unit, person.id, second_thought(person.locale, incident.advice), "follow_up")
        share_worry(unit, person, Grade("red", True, "help", (incident.trigger,), "model"), incident.accused)
    elif incident.stage == "asking":
        speech = alert_now(unit, incident, person.locale).speech
        tell(
            unit,
            person.id,
            speech,
            "news" if incident.rules.hidden else "emergency",
            incident.id,
            private=incident.private,
        )
    elif incident.is_open:
        escalation.carry_on(unit, incident)
