"""Hearing that help has been called, has come, is taking someone to the hospital, or has treated them."""

from hearthside.base.replies import Reply
from hearthside.companion.smalltalk import asks
from hearthside.conversation.belonging import LIKELY, is_request
from hearthside.conversation.planning.steps import Said
from hearthside.conversation.trouble_replies import as_okay_answer
from hearthside.incidents import helpers
from hearthside.incidents.kinds import OF_HEALTH
from hearthside.language.reading import Reading
from hearthside.language.scheme import Act
from hearthside.language.tokens import words_of
from hearthside.language.word_lists import holds, without
from hearthside.situations import danger, emergency, following
from hearthside.situations.records import Situation, earlier_emergency, keep, under_way
from hearthside.situations.telling import states
from hearthside.wording.countries import numbers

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
    taken = for_care and states("taking_me", words)
    over = situation.grade.urgent and not turn.grade.urgent
    arrived = over and within.chance("over") >= LIKELY and states("has_come", without("still_to_come", words))
    if not (taken or arrived or (for_care and states("taking_them", words))):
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


def was_treated(said: Said, situation: Situation, within: Reading) -> Reply | None:
    """A nurse's bandage ends an emergency. One that they put on themselves does not."""
    turn = said.turn
    if not (_tells_of_treatment(within) and _is_good_news(said, within)):
        return None
    if situation.about == "today" and turn.grade.level == "green":
        situation.eased, situation.touched = True, turn.unit.now
        keep(turn.unit, situation)
        speech = turn.say("guides.emergency.treated", **numbers(turn.locale))
        return following.reply_in(turn, situation, speech)
    of_health = situation.about == "emergency" and situation.category in OF_HEALTH and not situation.private
    counting = any(each.awaits_answer for each in under_way(turn.unit, turn.maybe, turn.grant))
    if not of_health or counting:
        return None
    emergency.note_that_help_came(turn, situation, taken=False)
    turn.grade = turn.floor
    return as_okay_answer(emergency.was_treated(turn), True)


def news_afterwards(said: Said) -> Reply | None:
    """Treatment takes longer than an emergency stays open."""
    turn, reading = said.turn, said.reading
    treated = _tells_of_treatment(reading)
    if not (treated or states("on_the_mend", words_of(reading.text))) or not _is_good_news(said, reading):
        return None
    earlier = earlier_emergency(turn)
    if not earlier or earlier.category not in OF_HEALTH or under_way(turn.unit, turn.maybe, turn.grant):
        return None
    if treated:
        emergency.note_that_help_came(turn, earlier, taken=False)
    speech = turn.say(f"guides.emergency.{'treated' if treated else 'mending'}", **numbers(turn.locale))
    return Reply(speech, {"category": "none", "noticed": [], "steps": [speech]})


def _tells_of_treatment(reading: Reading) -> bool:
    words = words_of(reading.text)
    return states("was_treated", words) and (holds("medical_help", words) or holds("a_clinician", words))


def _is_good_news(said: Said, reading: Reading) -> bool:
    turn, words = said.turn, words_of(reading.text)
    calm = turn.floor.level == "green" and not (turn.grade.urgent or turn.grade.doubt)
    # "I came home from hospital last week" is part of their history.
    has_more = any(holds(name, words) for name in ("still_going", "getting_worse", "days_ago"))
    asks_more = asks(reading) or is_request(Said(turn, reading)) or reading.chance("worse") >= LIKELY
    return turn.source == "said" and calm and not has_more and not asks_more


def help_was_called(said: Said, situation: Situation, within: Reading) -> Reply | None:
    """Note the call, so that they are not told again to make it. What it advised outranks every guide."""
    turn, words = said.turn, words_of(within.text)
    today = situation.about == "today" and not situation.eased
    if not (situation.grade.urgent or today) or situation.private or turn.source != "said":
        return None
    if not today and states("has_called", words) and not asks(within) and within.act not in _NOT_DONE:
        situation.called = True
        keep(turn.unit, situation)
    # In a threat, "they said" may be whoever is making it.
    may_advise = within.act == "did_step" if today else situation.called and situation.category in OF_HEALTH
    advised = may_advise and states("they_advised", words)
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
