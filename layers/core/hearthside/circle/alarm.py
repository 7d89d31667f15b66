"""From a grade to an incident: at once for a rule's emergency, and after a question for a model's."""

from collections.abc import Iterable, Sequence
from datetime import timedelta

from hearthside.accounts.households import Person, person_of
from hearthside.base.cards import Action, Card
from hearthside.base.records import Record
from hearthside.base.replies import Reply, spoken
from hearthside.base.unit import Unit
from hearthside.base.waiting import Waiting, tell, waits
from hearthside.base.work import when_due
from hearthside.circle import escalation
from hearthside.circle.accusations import CAUSED_BY_SOMEONE, with_recent
from hearthside.circle.contacts import Circle, Contact, Trigger
from hearthside.circle.incidents import Incident, open_incidents
from hearthside.circle.messages import usable
from hearthside.circle.personal import screen_notice
from hearthside.circle.plans import share
from hearthside.safety.advice import advise
from hearthside.safety.grades import SENSITIVE, Grade
from hearthside.wording import Locale

ANSWER_WITHIN = timedelta(seconds=30)
COLLECT_WITHIN = timedelta(minutes=2)
JOIN_WITHIN = timedelta(minutes=10)
WORRY_GAP = timedelta(hours=6)


class Worried(Record):
    """Stops one worry from being sent again and again. Its id is the person's and the category."""

    kind = "worried"


def trigger_of(grade: Grade) -> Trigger:
    """Abuse and self-harm keep to their own plans even beside another emergency."""
    marks = {grade.category, *grade.signs}
    return "abuse" if "abuse" in marks else "self_harm" if "self_harm" in marks else "emergency"


def may_accuse(grade: Grade) -> bool:
    return trigger_of(grade) == "abuse" or grade.category in CAUSED_BY_SOMEONE


def someone_to_offer(unit: Unit, person: Person, grade: Grade, accused: Sequence[str]) -> Contact | None:
    """Whom to suggest telling. For abuse that points to nobody, only someone chosen for it."""
    circle, trigger = unit.need(Circle), trigger_of(grade)
    chosen = [contact for contact, _ in circle.planned(person.id, trigger)]
    others = [] if trigger == "abuse" and not accused else circle.contacts
    return next(
        (
            contact
            for contact in (*chosen, *others)
            if contact.state == "active"
            and contact.id not in accused
            and not contact.is_responder
            and usable(unit, contact)
        ),
        None,
    )


def _new_incident(unit: Unit, person: Person, grade: Grade, accused: Sequence[str], about: str) -> Incident:
    return Incident(
        person=person.id,
        about=about,
        trigger=trigger_of(grade),
        category=grade.category,
        opened=unit.now,
        stage="asking",
        unconfirmed=grade.by == "model",
        accused=with_recent(unit, person, grade, accused),
    )


def _join(unit: Unit, fresh: Incident) -> Incident | None:
    """The open incident that `fresh` merely repeats."""
    for incident in open_incidents(unit, fresh.person):
        if incident.same_kind(fresh) and unit.now - incident.opened <= JOIN_WITHIN:
            incident.accused = sorted({*incident.accused, *fresh.accused})
            unit.put(incident)
            return incident
    return None


def sound(
    unit: Unit, maybe: Sequence[Person], grade: Grade, accused: Sequence[str], locale: Locale
) -> Reply | None:
    """Run the plan of each person who may have spoken, and say what was done. None if nobody can be told."""
    # On a shared device the other person's contacts are no safe place for abuse or self-harm.
    if len(maybe) > 1 and trigger_of(grade) != "emergency":
        return None
    replies, covered = [], set[str]()
    for person in maybe:
        fresh = _new_incident(unit, person, grade, accused, " / ".join(each.name for each in maybe))
        fresh.or_people, fresh.told_elsewhere = (
            [each.id for each in maybe if each is not person],
            sorted(covered),
        )
        # With the abuser known and left out, the emergency beside the abuse can still be told, as only that.
        beside_abuse = fresh.trigger == "abuse" and fresh.accused and grade.category not in SENSITIVE
        if beside_abuse and "self_harm" not in grade.signs and not escalation.candidates(unit, fresh):
            fresh.trigger = "emergency"
        incident = _join(unit, fresh) or fresh
        if reached := escalation.candidates(unit, incident):
            covered |= {contact.id for contact, _ in reached}
            replies.append(_run(unit, incident, grade, locale, is_new=incident is fresh))
    return merged(replies)


def merged(replies: list[Reply]) -> Reply | None:
    """One reply for several incidents: each says who is being told, but a question is asked once."""
    if not replies or replies[0].facts.get("incident") == "asking":
        return next(iter(replies), None)
    told = list(dict.fromkeys(name for reply in replies for name in reply.facts["told"]))
    return Reply(
        spoken(*dict.fromkeys(reply.speech for reply in replies)), {**replies[0].facts, "told": told}
    )


def _run(unit: Unit, incident: Incident, grade: Grade, locale: Locale, *, is_new: bool) -> Reply:
    if incident.stage in ("asking", "uncollected") and grade.by == "model":
        if is_new or incident.stage == "uncollected":
            _start_countdown(unit, incident)
        return _question(unit, incident, locale)
    if incident.stage in ("asking", "uncollected"):
        incident.unconfirmed = False
        return alert_now(unit, incident, locale)
    return _status(unit, incident, locale)


def alert_now(unit: Unit, incident: Incident, locale: Locale) -> Reply:
    names = [contact.name for contact in escalation.begin(unit, incident)]
    if not names:
        return Reply(locale.say("incidents.nobody_told"), {"told": []})
    speech = spoken(locale.say("incidents.telling", names=locale.listed(names)), screen_notice(unit, locale))
    return Reply(speech, {"incident": incident.stage, "told": names})


def _status(unit: Unit, incident: Incident, locale: Locale) -> Reply:
    circle = unit.need(Circle)
    names = [contact.name for told in incident.told if (contact := circle.contact(told.contact))]
    if owner := circle.contact(incident.owner):
        speech = locale.say("incidents.news.taken", contact=owner.name)
    else:
        speech = locale.say("incidents.still_trying", names=locale.listed(names[:5]))
    return Reply(speech, {"incident": incident.stage, "told": names})


def _start_countdown(unit: Unit, incident: Incident) -> None:
    incident.stage, incident.due = "asking", unit.now + ANSWER_WITHIN
    unit.put(incident)


def _question(unit: Unit, incident: Incident, locale: Locale) -> Reply:
    names = [contact.name for contact, _ in escalation.candidates(unit, incident)]
    left = incident.due - unit.now if incident.stage == "asking" and incident.due else ANSWER_WITHIN
    seconds = max(0, round(left.total_seconds()))
    speech = locale.say("incidents.are_you_okay", names=locale.listed(names[:2]), seconds=seconds)
    return Reply(speech, {"incident": "asking", "told": [], "countdown_seconds": seconds})


def okay_buttons(locale: Locale, asking: bool) -> list[Action]:
    okay: Action = {
        "label": locale.say("incidents.button.okay"),
        "tool": "answer_are_you_okay",
        "arguments": {"okay": True},
    }
    need: Action = {
        **okay,
        "label": locale.say("incidents.button.help"),
        "arguments": {"okay": False},
        "primary": True,
    }
    return [need, okay] if asking else [okay]


def raise_late(unit: Unit, person: Person, grade: Grade, accused: Sequence[str]) -> None:
    """A model's concern that came after the turn ended. It waits for a host to fetch it."""
    advice = advise(grade, person.locale).speech
    if not grade.urgent:
        tell(
            unit, person.id, spoken(person.locale.say("incidents.second_thought"), advice), "alert", "concern"
        )
        if grade.level == "red":
            share_worry(unit, person, grade, accused)
        return
    incident = _new_incident(unit, person, grade, accused, person.name)
    if not _join(unit, incident):
        incident.stage, incident.due, incident.unconfirmed = "uncollected", unit.now + COLLECT_WITHIN, True
        incident.advice = advice
        unit.put(incident)


def share_worry(unit: Unit, person: Person, grade: Grade, accused: Sequence[str]) -> list[Contact]:
    """Send a worrying sign, worded as unconfirmed, at most once in six hours for each category."""
    if unit.get(Worried, person.id + grade.category):
        return []
    circle, trigger = unit.need(Circle), trigger_of(grade)
    never = set(with_recent(unit, person, grade, accused))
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
    return told


@when_due(Incident)
def _wait_ended(unit: Unit, incident: Incident) -> None:
    person = person_of(unit, incident.person)
    if incident.stage == "uncollected":
        escalation.close(unit, incident, "lapsed")
        tell(
            unit,
            person.id,
            spoken(person.locale.say("incidents.second_thought"), incident.advice),
            "follow_up",
        )
        grade = Grade("red", True, "help", (incident.trigger,), "model")
        share_worry(unit, person, grade, incident.accused)
    elif incident.stage == "asking":
        speech = alert_now(unit, incident, person.locale).speech
        tell(unit, person.id, speech, "news" if incident.trigger == "abuse" else "emergency", incident.id)
    elif incident.is_open:
        escalation.carry_on(unit, incident)


@waits
def _uncollected(unit: Unit, person_id: str) -> Iterable[Waiting]:
    for incident in open_incidents(unit, person_id):
        if incident.stage == "uncollected":
            yield _late_question(unit, incident)


def _late_question(unit: Unit, incident: Incident) -> Waiting:
    locale = person_of(unit, incident.person).locale
    opening = spoken(locale.say("incidents.second_thought"), incident.advice)
    if not escalation.candidates(unit, incident):
        speech = spoken(opening, locale.say("incidents.nobody_told"))
        return Waiting(incident.id, "emergency", speech, lambda: escalation.close(unit, incident, "lapsed"))
    question = _question(unit, incident, locale)
    card: Card = {
        "kind": "risk",
        "tone": "red",
        "title": locale.say("incidents.okay_title"),
        "sections": [{"style": "text", "lines": [{"text": opening}, {"text": question.speech}]}],
        "actions": okay_buttons(locale, asking=True),
        "countdown_seconds": ANSWER_WITHIN.seconds,
    }
    speech = spoken(opening, question.speech)
    return Waiting(
        incident.id, "emergency", speech, lambda: _start_countdown(unit, incident), question.facts, card
    )
