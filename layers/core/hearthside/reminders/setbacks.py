"""What keeps someone from a dose: they have none left, or it makes them feel bad."""

from dataclasses import replace
from typing import Literal

from hearthside.base.replies import Refusal, Reply, spoken
from hearthside.incidents.accusations import lately_accused
from hearthside.incidents.worries import someone_to_offer
from hearthside.language.grades import GREEN
from hearthside.language.tokens import words_of
from hearthside.language.word_lists import holds
from hearthside.reminders import medicine_list
from hearthside.reminders.dose_answers import record
from hearthside.reminders.dose_finding import Told
from hearthside.turns import Turn

Reason = Literal["ran_out", "being_fetched", "side_effects", "unwilling"]


def not_taken(turn: Turn, told: Told, reason: Reason) -> Reply:
    """Note the dose, and say who can help."""
    reply = record(turn, replace(told, none_left=reason in ("ran_out", "being_fetched")))
    advice = _advice(turn, reason)
    if reply.needs:
        reply.speech = spoken(advice, reply.speech)
        return reply
    reply.speech = spoken(reply.speech, advice)
    if reason == "ran_out" and turn.grade.level == "green" and not turn.contact:
        names = [dose["what"] for dose in reply.facts.get("doses", [])]
        # Whoever means to get more themselves needs no messenger.
        if not (turn.reading and holds("refill", words_of(turn.reading.text))):
            _offer_someone(turn, reply, names)
        if names and "offer" not in reply.facts:
            return _with_a_refill_reminder(turn, reply, names)
    return reply


def _with_a_refill_reminder(turn: Turn, noted: Reply, names: list[str]) -> Reply:
    try:
        offer = medicine_list.running_low(turn, turn.locale.listed(names), None)
    except Refusal:
        # One is set already, or there is no room for it.
        return noted
    offer.speech = spoken(noted.speech, offer.speech)
    return offer.add_facts(noted.facts)


def running_low(turn: Turn, what: str | None, when: str | None, reason: Reason | None) -> Reply:
    """With no dose waiting, there is only more to be got."""
    if reason == "being_fetched":
        return Reply(turn.say("doses.setback.being_fetched"))
    reply = medicine_list.running_low(turn, what, when)
    reply.speech = spoken(reason and _advice(turn, reason), reply.speech)
    return reply


def _advice(turn: Turn, reason: Reason) -> str | None:
    """Words that were graded as needing a call today get advice and an offer of their own."""
    return turn.say(f"doses.setback.{reason}") if turn.grade.category != "today" else None


def _offer_someone(turn: Turn, reply: Reply, names: list[str]) -> None:
    accused = lately_accused(turn.unit, [turn.person], "abuse")
    if names and (contact := someone_to_offer(turn.unit, turn.person, GREEN, list(accused))):
        message = turn.say("doses.message.ran_out", what=turn.locale.listed(names))
        reply.facts["offer"] = {"contact": contact.name, "message": message}
        reply.speech = spoken(reply.speech, turn.say("risk.offer", contact=contact.name))
