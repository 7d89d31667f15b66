"""The person's answer to "Are you okay?", and what follows from it."""

from datetime import timedelta

from hearthside.base.records import Scheduled
from hearthside.base.replies import Reply, spoken
from hearthside.base.unit import Unit
from hearthside.base.waiting import tell
from hearthside.base.work import when_due
from hearthside.consent.proposals import ProposedAction, Yes, propose
from hearthside.delivery.reach import has_no_sender
from hearthside.incidents import bulletins, escalation
from hearthside.incidents.alarm import alert_now, merged
from hearthside.incidents.check_in_times import ChangeCheckIns
from hearthside.incidents.check_ins import AWAY
from hearthside.incidents.kinds import OF_HEALTH
from hearthside.incidents.records import Happening, Incident, open_incidents
from hearthside.incidents.status import alerted
from hearthside.language.assent import bare_answer
from hearthside.language.reading import Reading
from hearthside.language.tokens import words_of
from hearthside.language.word_lists import holds, phrases, without
from hearthside.people.contacts import Circle
from hearthside.people.grants import Grant
from hearthside.people.households import Person, person_of
from hearthside.wording import Locale

FOLLOW_UP_AFTER = timedelta(hours=1)
_NEEDS_HELP, _SURELY_OKAY, _OKAY_IN_OTHER_WORDS = 0.5, 0.8, 0.95


def emergencies(unit: Unit, people: list[Person], device: Grant) -> list[Incident]:
    """The open emergencies that this device may answer.

    An untrusted device must not learn of a private one, or call it off.
    """
    return [
        incident
        for person in people
        for incident in open_incidents(unit, person.id)
        if incident.is_emergency and (not incident.private or device.may("sharing", person.id))
    ]


def plainly_okay(text: str, *, asked: bool) -> bool | None:
    """True or False if the words are, whole, an answer. A bare yes or no is one only when `asked`."""
    if asked and tuple(words_of(text)) in phrases("send_help"):
        return False
    words = without("padding", words_of(text))
    for name, okay in (("not_okay", False), ("okay", True)):
        rest = without(name, words)
        beside = without("beside_okay", without("plain_yes", rest if okay else without("plain_no", rest)))
        if len(rest) < len(words) and not beside:
            return okay
    return bare_answer(text) if asked else None


def okay_in(reading: Reading) -> bool | None:
    """The model's reading of a longer answer. Calling off an alert takes more certainty than sending it."""
    if reading.chance("no", "get_help", "cannot", "worse") >= _NEEDS_HELP:
        return False
    words = words_of(reading.text)
    # The model takes any calm words for a yes, even those of someone who is confused.
    says_so = holds("plain_yes", words) or holds("okay", words)
    needed = _SURELY_OKAY if says_so else _OKAY_IN_OTHER_WORDS
    return True if reading.chance("yes", "im_okay") >= needed and not holds("hedge", words) else None


def note_that_they_spoke(unit: Unit, incidents: list[Incident]) -> bool:
    """Note that the person spoke, so that the alert does not say that they were silent.

    Return False if they were not being asked.
    """
    asking = [incident for incident in incidents if incident.stage == "asking"]
    for incident in asking:
        incident.spoke = True
        unit.put(incident)
    return bool(asking)


def _pass_on(unit: Unit, incident: Incident, news: Happening) -> None:
    incident.note(unit.now, news)
    # A response service already has the alert, and knows no such event.
    responders = {each.id for each in unit.need(Circle).contacts if each.is_responder}
    bulletins.update(unit, incident, news, updated=responders)


def got_worse(unit: Unit, incident: Incident) -> None:
    """Tell those who were alerted that it may be worse: once, and never in the person's words."""
    if not (incident.worse or incident.awaits_answer):
        incident.worse = True
        _pass_on(unit, incident, "worse")
        unit.put(incident)


def heard_since(unit: Unit, incident: Incident, *, needs_help: bool) -> None:
    """Correct an alert that went out unconfirmed. Contacts learn that there were words, never the words."""
    if needs_help:
        incident.unconfirmed = False
        _pass_on(unit, incident, "needs_help")
    elif not incident.spoke:
        incident.note(unit.now, "spoke")
    incident.spoke = True
    unit.put(incident)


class IncidentFollowUp(Scheduled):
    kind = "incident_follow_up"

    person: str
    about: str


@when_due(IncidentFollowUp)
def _ask_again(unit: Unit, follow_up: IncidentFollowUp) -> None:
    speech = person_of(unit, follow_up.person).locale.say(f"incidents.follow_up.{follow_up.about}")
    tell(unit, follow_up.person, speech, "follow_up", f"follow_up_{follow_up.about}")
    unit.delete(follow_up)


def _stand_down(unit: Unit, incident: Incident, updated: set[str] | None = None, *, ask_later: bool) -> None:
    escalation.close(unit, incident, "okay", updated=updated)
    # People play down a fall, and may say "I'm okay" with the person who hurt them in the room.
    about = incident.trigger if incident.private else "health" if incident.category in OF_HEALTH else None
    if about and ask_later:
        due = unit.now + FOLLOW_UP_AFTER
        unit.put(IncidentFollowUp(id=incident.person + about, person=incident.person, about=about, due=due))


def _anyone_hears(unit: Unit, incidents: list[Incident]) -> bool:
    """Whether word that it is over would really reach someone who was alerted."""
    last_resort = any(told.bare for incident in incidents for told in incident.told)
    return bool(alerted(unit, incidents)) or (last_resort and not has_no_sender(unit))


class StandDown(ProposedAction):
    name = "stand_down"

    incidents: list[str]
    helped: bool = False
    # Whether to ask in an hour how they are.
    ask_later: bool = True

    def carry_out(self, unit: Unit, person: Person, yes: Yes) -> Reply:
        ended = [incident for incident in unit.get_many(Incident, self.incidents) if incident.is_open]
        updated: set[str] = set()
        for incident in ended:
            incident.helped = self.helped
            _stand_down(unit, incident, updated, ask_later=self.ask_later)
        told = _anyone_hears(unit, ended)
        name = "stopped" if not told else "stood_down_helped" if self.helped else "stood_down"
        return Reply(person.locale.say(f"incidents.{name}"), {"incident": "closed"})


class GoToHospital(StandDown):
    """Stop any alert, and pause check-ins and reminders until they are back."""

    name = "go_to_hospital"
    announced = True

    def topic(self, unit: Unit) -> str:
        return AWAY

    def carry_out(self, unit: Unit, person: Person, yes: Yes) -> Reply:
        stopped = super().carry_out(unit, person, yes) if self.incidents else Reply("")
        ChangeCheckIns(away="until_heard").apply(unit, person)
        return Reply(spoken(stopped.speech, person.locale.say("incidents.paused")), stopped.facts)


def offer_a_pause(unit: Unit, person: Person, incidents: list[Incident], locale: Locale) -> Reply:
    """Someone who is being taken away has time for one question at most."""
    name = "pause" if not incidents else "helped_pause" if _anyone_hears(unit, incidents) else "stop_pause"
    question = locale.say(f"incidents.confirm_{name}")
    action = GoToHospital(incidents=[each.id for each in incidents], helped=True, ask_later=False)
    return propose(unit, person.speaking(locale), action, question, title=question)


def okay(
    unit: Unit,
    person: Person,
    incidents: list[Incident],
    locale: Locale,
    *,
    helped: bool = False,
    mistaken: bool = False,
) -> Reply:
    """An answer ends a question. Calling off an alert that has gone out takes a yes."""
    out = [incident for incident in incidents if not incident.awaits_answer]
    for incident in incidents:
        if incident.awaits_answer:
            _stand_down(unit, incident, ask_later=not mistaken)
    if out:
        name = "stop" if not _anyone_hears(unit, out) else "helped" if helped else "okay"
        question = locale.say(f"incidents.confirm_{name}")
        stop = StandDown(incidents=[each.id for each in out], helped=helped, ask_later=not mistaken)
        return propose(unit, person.speaking(locale), stop, question, title=question)
    return Reply(locale.say("incidents.glad" if incidents else "incidents.none_open"), {"incident": "closed"})


def not_okay(unit: Unit, incidents: list[Incident], locale: Locale) -> Reply | None:
    """Run at once whatever was waiting on the answer. None if nothing was."""
    replies = []
    for incident in incidents:
        if incident.awaits_answer:
            incident.unconfirmed = False
            replies.append(alert_now(unit, incident, locale))
    return merged(replies)
