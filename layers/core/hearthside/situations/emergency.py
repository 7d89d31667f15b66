"""What a person can do about an emergency that is under way: call it off, or hurry it on."""

from dataclasses import replace

from hearthside.base.cards import Card
from hearthside.base.replies import Reply, spoken
from hearthside.base.unit import Unit
from hearthside.incidents import alarm, answers, asking, helpers
from hearthside.incidents.check_ins import watch_of
from hearthside.incidents.kinds import OF_HEALTH
from hearthside.incidents.records import trigger_of
from hearthside.language.grades import SOMEONE_ELSE, Grade, higher
from hearthside.people.contacts import Contact
from hearthside.people.grants import Grant
from hearthside.people.households import Person
from hearthside.reminders.keeping import Reminder
from hearthside.situations import danger, following, guides
from hearthside.situations.alert_status import alert_status
from hearthside.situations.records import Situation, keep, open_situation, situation_of, under_way
from hearthside.turns import Turn

CALL_FOR_HELP = Grade("red", True, "help")


def answer_okay(turn: Turn, okay: bool) -> Reply:
    return _okay(turn) if okay else _not_okay(turn)


def false_alarm(turn: Turn) -> Reply:
    """Answer someone who says that it never happened, as opposed to feeling well after it."""
    return _okay(turn, "false_alarm")


def mistaken(turn: Turn, situation: Situation) -> Reply:
    """Take their word that it was misread. A mere guess is not brought up again, even to ask how they are."""
    incidents = answers.emergencies(turn.unit, turn.maybe, turn.grant)
    person = turn.household.person(incidents[0].person) if incidents else turn.person
    reply = answers.okay(turn.unit, person, incidents, turn.locale, mistaken=situation.guessed)
    accepted = following.sentence(situation, turn.locale, "misread" if situation.guessed else "false_alarm")
    untold = turn.say("incidents.nobody_told") if incidents else None
    reply.speech = spoken(
        accepted or following.sentence(situation, turn.locale, "okay"),
        reply.speech if reply.ticket else untold,
    )
    situation.touched, situation.eased = turn.unit.now, not reply.ticket
    # After an alert they may still ask whom it troubled.
    situation.misread = situation.guessed and (situation.private or not reply.ticket)
    situation.check_at = None if situation.guessed else situation.check_at
    keep(turn.unit, situation)
    reply.level = "yellow"
    return reply.add_facts({**following.facts_of(situation), "steps": [reply.speech]})


def note_that_help_came(turn: Turn, situation: Situation, *, taken: bool) -> None:
    """On a shared device it is noted for everyone who may have spoken, as their alerts were raised."""
    incidents = under_way(turn.unit, turn.maybe, turn.grant)
    of_their_health = situation.category in OF_HEALTH and SOMEONE_ELSE not in situation.signs
    for person in turn.maybe:
        came = helpers.HelpCame(
            id=person.id,
            at=turn.unit.now,
            incidents=[each.id for each in incidents if not each.private],
            accused=[*situation.accused, *(contact for each in incidents for contact in each.accused)],
            private=situation.private,
            treated=len(turn.maybe) == 1
            and (of_their_health or (taken and SOMEONE_ELSE not in situation.signs)),
        )
        helpers.note(turn.unit, came, to_hospital=taken)


def help_has_come(turn: Turn, *, taken: bool) -> Reply:
    return _okay(turn, "helped", pause=taken and _has_something_to_pause(turn))


def was_treated(turn: Turn) -> Reply:
    return _okay(turn, "treated")


def _has_something_to_pause(turn: Turn) -> bool:
    person, watch = turn.person.id, watch_of(turn.unit, turn.person)
    if len(turn.maybe) > 1 or not turn.grant.may("check_ins", person) or watch.has_time_away(turn.unit.now):
        return False
    return bool(watch.times) or any(each.person == person for each in turn.unit.all(Reminder))


def _okay(turn: Turn, word: str = "okay", *, pause: bool = False) -> Reply:
    incidents, situation = answers.emergencies(turn.unit, turn.maybe, turn.grant), open_situation(turn)
    person = turn.household.person(incidents[0].person) if incidents else turn.person
    if pause:
        reply = answers.offer_a_pause(turn.unit, person, incidents, turn.locale)
    else:
        helped = word in ("helped", "treated")
        reply = answers.okay(turn.unit, person, incidents, turn.locale, helped=helped)
    if not situation or situation.about != "emergency":
        return reply
    # Someone can feel well after a poison or a stroke, so the guide has its word first.
    caution = following.sentence(situation, turn.locale, word) or following.sentence(
        situation, turn.locale, "okay"
    )
    if reply.ticket:
        reply.speech = spoken(caution, reply.speech)
    elif caution and not incidents:
        reply.speech = caution
    situation.touched, situation.eased = turn.unit.now, not (reply.ticket and incidents)
    keep(turn.unit, situation)
    reply.level = "yellow"
    return reply.add_facts({**following.facts_of(situation), "steps": [reply.speech]})


def _not_okay(turn: Turn) -> Reply:
    situation = open_situation(turn)
    named = turn.grade.urgent and turn.grade.category != "help"
    turn.grade = higher(turn.grade, CALL_FOR_HELP)
    # "No, David pushed me" must not send the alert to David.
    danger.accused_in(turn)
    if not (
        hurried := answers.not_okay(
            turn.unit, answers.emergencies(turn.unit, turn.maybe, turn.grant), turn.locale
        )
    ):
        return danger.respond(turn)
    if situation and situation.about == "emergency" and not situation.private and not named:
        turn.grade = replace(turn.grade, category=situation.category)
    same = situation and situation.category == turn.grade.category
    guide = situation.guide if situation and same else danger.guide_in(turn)
    reply = danger.advice_reply(turn.grade, turn.locale, guide=guide)
    injury = guides.narrowed("medical", turn.words)
    if (
        injury != guide
        and (first_aid := guides.key_of(injury, "now"))
        and trigger_of(turn.grade) == "emergency"
    ):
        danger.extend(reply, turn.say(first_aid))
    danger.extend(reply, hurried.speech, asking.okay_buttons(turn.locale, asking=False))
    return reply.add_facts(hurried.all_facts())


def fetch(turn: Turn, situation: Situation, contact: Contact | None) -> Reply | None:
    """Alert someone now, ahead of their turn. None if no plan lets the one who was named be alerted."""
    unit, incidents = turn.unit, under_way(turn.unit, turn.maybe, turn.grant)
    if contact and not any(alarm.may_alert(unit, incident, contact) for incident in incidents):
        return None
    if not incidents or any(incident.awaits_answer for incident in incidents):
        reply = _not_okay(turn)
        if contact and (also := alarm.hurry(unit, incidents, contact, turn.locale)):
            danger.extend(reply, also)
            reply.told = danger.names_told(turn)
        return reply
    situation.eased, situation.touched = False, unit.now
    keep(unit, situation)
    status = alert_status(unit, incidents, turn.locale)
    also = alarm.hurry(unit, incidents, contact, turn.locale)
    return following.reply_in(
        turn, situation, following.sentence(situation, turn.locale, "lead"), also, status
    )


def on_screen(unit: Unit, people: list[Person], grant: Grant) -> Card | None:
    """The card that a device shows for as long as an alert is out, such as after a reload."""
    incidents = [
        each for each in under_way(unit, people, grant) if not (each.rules.hidden or each.awaits_answer)
    ]
    situation = situation_of(unit, people, grant) if incidents else None
    if not situation or not situation.grade.urgent or (situation.private and situation.device != grant.id):
        return None
    if "abuse" in (situation.category, *situation.signs):
        return None
    locale = next(person for person in people if person.id == incidents[0].person).locale
    card = following.card_for(situation, locale, [alert_status(unit, incidents, locale)])
    card["actions"] += asking.okay_buttons(locale, asking=False)
    return card
