"""Hearing that help has been called, has come, or is taking someone to the hospital."""

from collections.abc import Sequence

from hearthside.base.replies import Reply
from hearthside.companion.smalltalk import asks
from hearthside.conversation.belonging import LIKELY
from hearthside.conversation.planning.steps import Said
from hearthside.conversation.trouble_replies import as_okay_answer
from hearthside.incidents import helpers
from hearthside.incidents.kinds import OF_HEALTH
from hearthside.language.reading import Reading
from hearthside.language.scheme import Act
from hearthside.language.tokens import words_of
from hearthside.language.word_lists import holds, length_at, without
from hearthside.situations import danger, emergency, following
from hearthside.situations.records import Situation, keep, under_way

# How many words before a phrase can turn it into a question, a fear or a denial.
_REACH = 3
_NOT_DONE: tuple[Act, ...] = ("cannot", "should_i")


def note_if_nobody_came(said: Said) -> None:
    """Whatever else the words answer, later alerts must stop saying that help had come."""
    if holds("nobody_has_come", words_of(said.reading.text)):
        helpers.doubt(said.turn.unit, under_way(said.turn.unit, said.turn.maybe, said.turn.grant))


def help_has_come(said: Said, situation: Situation, within: Reading) -> Reply | None:
    """Talk of ambulances alarms the model, but tells of no new danger. What a rule finds still does."""
    turn, words = said.turn, words_of(within.text)
    if situation.about != "emergency" or turn.source != "said" or turn.floor.level != "green":
        return None
    incidents = under_way(turn.unit, turn.maybe, turn.grant)
    if holds("nobody_has_come", words) or any(each.awaits_answer for each in incidents):
        return None
    # In any other emergency, being taken somewhere may be the danger itself.
    for_care = situation.category in OF_HEALTH or holds("medical_help", words)
    taken = for_care and _states("taking_me", words)
    over = situation.grade.urgent and not turn.grade.urgent
    arrived = (
        over and within.chance("over") >= LIKELY and _states("has_come", without("still_to_come", words))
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


def help_was_called(said: Said, situation: Situation, within: Reading) -> Reply | None:
    """Note the call, so that they are not told again to make it. What it advised outranks every guide."""
    turn, words = said.turn, words_of(within.text)
    today = situation.about == "today" and not situation.eased
    if not (situation.grade.urgent or today) or situation.private or turn.source != "said":
        return None
    if not today and _states("has_called", words) and not asks(within) and within.act not in _NOT_DONE:
        situation.called = True
        keep(turn.unit, situation)
    # In a threat, "they said" may be whoever is making it.
    may_advise = within.act == "did_step" if today else situation.called and situation.category in OF_HEALTH
    advised = may_advise and _states("they_advised", words)
    if not advised or turn.grade.urgent or turn.floor.level != "green" or asks(within):
        return None
    if within.chance(*_NOT_DONE, "play_down", "message", "get_help") >= LIKELY:
        return None
    situation.touched, situation.last, turn.grade = turn.unit.now, "did_step", turn.floor
    keep(turn.unit, situation)
    advice = following.sentence(situation, turn.locale, "done")
    return following.reply_in(turn, situation, None if today else turn.say("guides.called.told"), advice)


def help_may_be_at_the_door(said: Said, situation: Situation) -> Reply | None:
    """Someone who lies waiting for help must not be told to hide from it."""
    turn, grade = said.turn, said.turn.grade
    guessed = grade.by == "model" and "break_in" in (grade.category, grade.doubt)
    if not (guessed and situation.grade.urgent and situation.category in OF_HEALTH) or situation.private:
        return None
    if turn.floor.level != "green" or not (situation.called or danger.names_told(turn)):
        return None
    turn.grade = turn.floor
    return following.reply_in(turn, situation, following.sentence(situation, turn.locale, "may_be_help"))


def _states(name: str, words: Sequence[str]) -> bool:
    return any(
        length_at(name, words, at) and not holds("not_a_fact", words[max(0, at - _REACH) : at])
        for at in range(len(words))
    )
