"""What is said while an emergency is open."""

import re
from dataclasses import replace
from datetime import timedelta
from itertools import pairwise

from hearthside import answers as general
from hearthside.base.replies import Reply
from hearthside.companion.smalltalk import asks
from hearthside.conversation.belonging import (
    LIKELY,
    PLAINLY,
    POSSIBLE,
    asks_for_something,
    general_answer,
    is_other_talk,
    plainly_no_follow_up,
)
from hearthside.conversation.planning import PLANNERS
from hearthside.conversation.planning.people import plain_request
from hearthside.conversation.planning.redrafting import redrafted
from hearthside.conversation.planning.steps import Said, Step, calling
from hearthside.conversation.trouble_replies import (
    answer_within,
    as_call_for_help,
    as_okay_answer,
    contact_in,
)
from hearthside.incidents import alarm, answers
from hearthside.incidents.records import trigger_of
from hearthside.language import drafts
from hearthside.language.grades import SOMEONE_ELSE, higher
from hearthside.language.own_words import message_in
from hearthside.language.reading import Reading
from hearthside.language.scheme import Act
from hearthside.language.second_person import Reader
from hearthside.language.tokens import words_of
from hearthside.language.word_lists import holds, length_at
from hearthside.situations import danger, emergency, following, guides, own_messages, particulars
from hearthside.situations.records import Situation, open_situation, under_way
from hearthside.turns import Turn

# For this long after an emergency was last spoken of, even small talk is taken to be about it.
_ALL_ABOUT_IT = timedelta(minutes=20)
# In an emergency the dispatcher answers these, and no general advice may.
_FOR_THE_DISPATCHER: tuple[Act, ...] = ("ask_safety", "dose_advice")
_NOTHING_TO_FLEE = ("medical", "fall", "choking", "poison", "help")
_A_HINT_OF_WORSE = 0.3
_CLOCK: tuple[Act, ...] = ("ask_date", "ask_time")


def _is_a_false_alarm(within: Reading) -> bool:
    """The words must open a clause, since "I thought it was a false alarm" means the opposite."""
    clauses = (words_of(clause) for clause in re.split(r"[,.;!।]", within.text))
    says_so = any(length_at("false_alarm", clause, 0) for clause in clauses)
    sure = "?" not in within.text and not holds("hedge", words_of(within.text))
    return says_so and sure and within.chance("im_okay", "over", "better") >= POSSIBLE


def follow_emergency(
    said: Said, situation: Situation, within: Reading, alone: Reading
) -> Reply | Step | None:
    turn = said.turn
    act = _weigh_news(turn, situation, within, alone)
    grade = turn.grade
    counting = any(incident.awaits_answer for incident in under_way(turn.unit, turn.maybe, turn.grant))
    other_plan = trigger_of(grade) not in ("emergency", trigger_of(situation.grade))
    more = act in ("worse", "cannot") and len(turn.words) != situation.report_length
    if counting and grade.urgent and more and not (other_plan or situation.private):
        # Telling of more danger answers "Are you okay?".
        return as_call_for_help(said, emergency.answer_okay(turn, False))
    if not grade.urgent and not situation.private and _is_a_false_alarm(within):
        return as_okay_answer(emergency.false_alarm(turn), True)
    if (
        not counting
        and not other_plan
        and (message := _reworded(said) or _message_asked_for(Said(turn, alone)))
    ):
        return _without_delay(turn, situation, message)
    if _needs_a_new_alert(turn, situation, alone):
        return None
    if grade.urgent and (grade.category not in (situation.category, "help") or other_plan):
        same = not other_plan and not counting and _is_more_of_the_same(turn, situation)
        return answer_within(turn, situation, within, "worse") if same else None
    if grade.urgent:
        danger.accused_in(turn)
    fetches = within.chance("get_help") + (within.chance("call") if counting else 0)
    wanted = fetches + (0 if within.all("message") or counting else within.chance("message"))
    if (
        fetches >= LIKELY
        or (fetches >= POSSIBLE and _fetched(Said(turn, within)))
        or (
            wanted >= POSSIBLE
            and _fetched(Said(turn, within))
            and not danger.names_told(turn)
            and not asks_for_something(said, within, alone)
        )
    ):
        return fetch_someone(Said(turn, within), situation)
    # Seeming well means nothing after a poison, so only a plain "I'm okay" calls that off.
    seems_well = situation.category == "poison" and not counting and act in ("im_okay", "better")
    if seems_well:
        return answer_within(turn, situation, within, "better")
    act = "im_okay" if not counting and _is_an_okay_message(alone) else act
    if not (counting and grade.urgent) and (ended := _ended(turn, situation, within, act, counting=counting)):
        return as_okay_answer(ended, True)
    if not counting:
        return _while_they_wait(said, situation, within, alone, act)
    if grade.urgent:
        return None
    # While the question is out, only an answer to it may ease anything.
    return answer_within(turn, situation, within, None if act in ("over", "im_okay") else act)


def asked_while_alarming(said: Said, situation: Situation, within: Reading) -> Reply | None:
    """ "He gasped, is he breathing?" alarms by itself, but needs its own answer and not the first advice."""
    turn, grade = said.turn, said.turn.grade
    # To the model, a rescuer's "how much longer must I keep going?" sounds like despair.
    # So does "am I going to die?".
    only_afraid = SOMEONE_ELSE in situation.signs or (
        (asks(within) or holds("asking_about_myself", words_of(within.text)))
        and particulars.find(situation.guide, within) == "in_emergencies.will_they_die"
    )
    guesses = ("medical", "choking", *(["self_harm"] if only_afraid else []))
    if not situation.grade.urgent or situation.private or grade.by != "model":
        return None
    counting = any(incident.awaits_answer for incident in under_way(turn.unit, turn.maybe, turn.grant))
    if (
        counting
        or (grade.doubt or grade.category) not in guesses
        or not particulars.find(situation.guide, within)
    ):
        return None
    is_worse = grade.urgent and grade.category != "self_harm"
    turn.grade = grade if is_worse else situation.grade
    bad_news = is_worse or following.asked_in(within) == "worse"
    return answer_within(turn, situation, within, "worse" if bad_news else "should_i")


def _without_delay(turn: Turn, situation: Situation, message: Step) -> Step:
    """They have had the advice, and a new "Are you okay?" would take the message's yes."""
    grade = turn.grade
    is_out = grade.urgent and grade.by == "model" and bool(danger.names_told(turn))
    turn.grade = turn.floor if is_out or grade.doubt else grade
    return (
        replace(message, opening=following.sentence(situation, turn.locale, "worse")) if is_out else message
    )


def _needs_a_new_alert(turn: Turn, situation: Situation, alone: Reading) -> bool:
    """Talk of an emergency can outlast its alert, and a new report must then run the plan afresh."""
    if not (turn.grade.urgent and alone.grade.urgent) or under_way(turn.unit, turn.maybe, turn.grant):
        return False
    # What follows an overdose or abuse keeps to that plan, though the new words do not name it.
    kept_apart = situation.private and (situation.category != "medical" or "abuse" in situation.signs)
    return not kept_apart and alarm.would_reach(turn.unit, turn.maybe, turn.grade, situation.accused)


def _fetched(said: Said) -> list[str]:
    """Those who are asked for. In "Maya didn't answer, get Jordan", that is only Jordan."""
    names = {name.casefold(): name for name in said.contacts_wanted()}
    pairs = pairwise(words_of(said.reading.text))
    return [names[name] for verb, name in pairs if holds("fetching", [verb]) and name in names]


def _reworded(said: Said) -> Step | None:
    return redrafted(said) if said.reading.open == "yesno" and drafts.replacement(said.reading.text) else None


def _message_asked_for(alone: Said) -> Step | None:
    """Whatever news it holds, family need to hear it. A message that only says "I'm okay" ends the alert."""
    reading, step = alone.reading, plain_request(alone)
    if not step and reading.all("message") and reading.chance("message") >= LIKELY:
        step = PLANNERS["message"](alone)
    if not step or step.tool != "notify_trusted_contact":
        return None
    return None if answers.plainly_okay(step.arguments.get("message", ""), asked=False) else step


def _weigh_news(turn: Turn, situation: Situation, within: Reading, alone: Reading) -> Act | None:
    """Words that would alarm by themselves are bad news, however calm they seem beside the emergency."""
    act = following.asked_in_both(within, alone)
    of_the_body = situation.category in ("medical", "fall", "poison") and not situation.private
    if act == "over" and of_the_body and not holds("has_come", words_of(within.text)):
        # "They want him seen at the hospital" sounds like an ending, but only help or their own word is one.
        return "better"
    if act not in (None, "worse", "did_step", "feeling", "better"):
        return act
    if situation.category == "choking" and within.chance("better") >= PLAINLY and not turn.grade.urgent:
        # Screaming and coughing alarm by themselves, and are the best news after choking.
        return act
    if alone.grade.urgent and alone.chance("report") >= LIKELY:
        turn.grade = higher(turn.grade, alone.grade)
    # By itself, "she said keep pressing" raises a doubt that the emergency explains.
    explained = (
        act == "did_step" and turn.grade.level == "green" and within.chance("worse") < _A_HINT_OF_WORSE
    )
    alarming = alone.grade.urgent or (alone.grade.doubt and not explained) or turn.grade.doubt
    return "worse" if alarming and not situation.private else act


def _while_they_wait(
    said: Said, situation: Situation, within: Reading, alone: Reading, act: Act | None
) -> Reply | Step | None:
    turn = said.turn
    if "call" in (within.act, alone.act) and not contact_in(Said(turn, alone)):
        return following.reply_in(turn, situation, following.sentence(situation, turn.locale, "cannot_dial"))
    if turn.grade.urgent and turn.grade.by == "rule" and act in (None, "worse"):
        return None
    by_mouth = alone.all("med") or holds("taking_or_giving", words_of(alone.text))
    # In a gas leak, "can I run in for her blanket?" is no question about blankets.
    may_be_general = situation.category in _NOTHING_TO_FLEE and not by_mouth
    if alone.act == "ask_safety" and may_be_general and general_answer(situation, within, alone):
        caution = following.sentence(situation, turn.locale, "ask_them_first")
        return following.reply_in(turn, situation, general.reply(turn.locale, alone).speech, caution)
    if {within.act, alone.act} & {*_FOR_THE_DISPATCHER} and not act:
        return following.answer(turn, situation, within, "should_i")
    if alone.act in ("greet", *_CLOCK) and within.chance(*_CLOCK) >= POSSIBLE:
        asked = max(_CLOCK, key=within.chance)
        return PLANNERS[asked](Said(turn, replace(within, act=asked)))
    only_greets = alone.act == "greet" and not plainly_no_follow_up(within)
    if not only_greets and alone.act not in _FOR_THE_DISPATCHER and asks_for_something(said, within, alone):
        turn.drop_doubt()
        return None
    settled = turn.unit.now - situation.touched >= _ALL_ABOUT_IT
    if settled and not act and (turn.grade.level != "green" or alone.act == "greet"):
        return None
    if settled and is_other_talk(within, alone):
        return calling("share_moment", text=within.text)
    return answer_within(turn, situation, within, act)


def instead_of_talk(turn: Turn) -> Reply | None:
    """Words that seemed to be a request, and turned out to be none, get no small talk in an emergency."""
    situation = open_situation(turn)
    if not (situation and situation.grade.urgent and turn.reading) or turn.host.plans:
        return None
    if turn.unit.now - situation.touched >= _ALL_ABOUT_IT:
        return None
    return following.answer(turn, situation, turn.reading, None)


def _is_more_of_the_same(turn: Turn, situation: Situation) -> bool:
    """Someone whose family are being alerted to a fall is not asked "Are you okay?" over a sore hip."""
    guide = guides.narrowed("medical", turn.words) if turn.grade.category == "medical" else None
    # A second alert would leave whoever took the first one looking as if they had not answered.
    hurt_by_the_fall = situation.category == "fall" and guide in ("bleeding", "burn")
    recent = turn.unit.now - situation.opened < _ALL_ABOUT_IT
    return (
        (hurt_by_the_fall or (turn.grade.by == "model" and guide == "medical"))
        and recent
        and bool(danger.names_told(turn) or own_messages.sent(turn))
    )


def _ended(
    turn: Turn, situation: Situation, within: Reading, act: Act | None, *, counting: bool
) -> Reply | None:
    is_out = bool(danger.names_told(turn))
    # A fire can be out or a prowler gone, but only the person can say that they are well.
    passed = is_out and not counting and act == "over" and situation.category not in _NOTHING_TO_FLEE
    okay = (passed and not situation.private) or _says_they_are_okay(
        within, act, counting=counting, is_out=is_out
    )
    return emergency.answer_okay(turn, True) if okay else None


def _is_an_okay_message(reading: Reading) -> bool:
    message = message_in(reading, Reader(others_in_mind=True)) if reading.act == "message" else None
    return bool(message and answers.plainly_okay(message, asked=False))


def _says_they_are_okay(within: Reading, act: Act | None, *, counting: bool, is_out: bool) -> bool:
    """Once an alert is out, this only offers to stop it. Before that it ends it, and so must be surer."""
    if _is_an_okay_message(within):
        return True
    if counting:
        return act == "im_okay" and answers.okay_in(within) is True
    return act == "im_okay" or (is_out and act == "better" and within.chance("im_okay") >= POSSIBLE)


def fetch_someone(said: Said, situation: Situation) -> Reply | Step | None:
    turn, contact = said.turn, contact_in(said)
    names = said.contacts_wanted()
    if reply := emergency.fetch(turn, situation, contact):
        return as_call_for_help(said, reply)
    if any(incident.awaits_answer for incident in under_way(turn.unit, turn.maybe, turn.grant)):
        return as_call_for_help(said, emergency.answer_okay(turn, False))
    message = following.draft(situation, turn.locale)
    # The emergency is known, so a fresh doubt about it would only delay the message.
    turn.drop_doubt()
    if _fetched(said) and not holds("as_well", words_of(said.reading.text)):
        names = _fetched(said)
    return calling(
        "notify_trusted_contact", contact=", ".join(names) or (contact and contact.name), message=message
    )
