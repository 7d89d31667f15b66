"""Hearing that a helper has come, or is taking someone to the hospital."""

from collections.abc import Sequence

from hearthside.base.replies import Reply
from hearthside.conversation.planning.steps import Said
from hearthside.conversation.trouble_replies import as_okay_answer
from hearthside.incidents import helpers
from hearthside.incidents.kinds import OF_HEALTH
from hearthside.language.reading import Reading
from hearthside.language.tokens import words_of
from hearthside.language.word_lists import holds, length_at, without
from hearthside.situations import emergency, following
from hearthside.situations.records import Situation, under_way

# How many words before a phrase can turn it into a question, a fear or a denial.
_REACH = 3


def help_has_come(said: Said, situation: Situation, within: Reading, alone: Reading) -> Reply | None:
    """Talk of ambulances alarms the model, but tells of no new danger. What a rule finds still does."""
    turn, words = said.turn, words_of(within.text)
    if situation.about != "emergency" or turn.source != "said" or turn.floor.level != "green":
        return None
    incidents = under_way(turn.unit, turn.maybe, turn.grant)
    if holds("nobody_has_come", words):
        helpers.doubt(turn.unit, incidents)
        return None
    if any(each.awaits_answer for each in incidents):
        return None
    # In any other emergency, being taken somewhere may be the danger itself.
    for_care = situation.category in OF_HEALTH or holds("medical_help", words)
    taken = for_care and _states("taking_me", words)
    over = situation.grade.urgent and not turn.grade.urgent
    arrived = (
        over
        and following.asked_in_both(within, alone) == "over"
        and _states("has_come", without("still_to_come", words))
    )
    if not (taken or arrived or (for_care and _states("taking_them", words))):
        return None
    if within.chance("message", "get_help") > within.chance(*following.FOLLOW_UPS, "report", "bye"):
        emergency.note_that_help_came(turn, situation, taken=taken)
        return None
    if turn.grade.urgent and turn.grade.category not in (situation.category, "medical", "help"):
        return None
    emergency.note_that_help_came(turn, situation, taken=taken)
    if situation.private:
        return None
    turn.grade = turn.floor
    return as_okay_answer(emergency.help_has_come(turn, taken=taken), True)


def _states(name: str, words: Sequence[str]) -> bool:
    return any(
        length_at(name, words, at) and not holds("not_a_fact", words[max(0, at - _REACH) : at])
        for at in range(len(words))
    )
