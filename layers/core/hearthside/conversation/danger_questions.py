"""Answers to "Are you okay?", and to the one question that a doubt gets."""

from dataclasses import replace

from hearthside.base.replies import Reply
from hearthside.companion.smalltalk import asks
from hearthside.conversation import open_questions
from hearthside.conversation.belonging import LIKELY, PLAINLY, POSSIBLE, SURE, is_request
from hearthside.conversation.calls import Call
from hearthside.conversation.help_arriving import note_if_nobody_came
from hearthside.conversation.planning.orders import orders_it
from hearthside.conversation.planning.steps import Said
from hearthside.conversation.putting_right import denies, put_right
from hearthside.conversation.trouble_replies import as_call_for_help, as_okay_answer, contact_in
from hearthside.incidents import answers
from hearthside.incidents.records import trigger_of
from hearthside.language import drafts
from hearthside.language.assent import bare_answer, consent_in
from hearthside.language.grades import SENSITIVE, Grade, higher
from hearthside.language.reading import Heard
from hearthside.language.tokens import sentences_of, words_of
from hearthside.language.word_lists import holds, is_only
from hearthside.situations import danger, doubts, emergency
from hearthside.situations.doubts import Doubt
from hearthside.situations.following import FOLLOW_UPS
from hearthside.situations.records import open_situation

# Feeling well means nothing after these, so their guides never ask "Is everyone okay now?".
_NOT_ASKED_IF_OKAY = ("self_harm", "abuse", "poison")


def answer_about_danger(said: Said, call: Call) -> Reply | None:
    """An answer to "Are you okay?", or to the one question that a doubt gets."""
    turn = said.turn
    if not call.heard:
        return None
    note_if_nobody_came(said)
    if reply := put_right(said) or _okay_or_not(said, call.heard):
        return reply
    doubt = doubts.open_doubt(turn)
    return _settle(said, call, call.heard, doubt) if doubt and said.reading.open == doubt.question else None


def _okay_or_not(said: Said, heard: Heard) -> Reply | None:
    turn, situation = said.turn, open_situation(said.turn)
    incidents = answers.emergencies(turn.unit, turn.maybe, turn.grant)
    if not incidents and not (situation and situation.grade.urgent):
        return None
    counting = answers.note_that_they_spoke(turn.unit, incidents)
    # A yes is never taken to call off an alert while it may be meant for a message that was read back.
    reading_back = turn.host.holds_ticket or open_questions.code_of(turn.unit, turn.grant) == "yesno"
    if reading_back and not counting and consent_in(said.reading) is not None:
        return None
    invited = situation and situation.last == "unclear" and situation.category not in _NOT_ASKED_IF_OKAY
    asked = bool(counting or invited) and not reading_back
    okay = answers.plainly_okay(heard.text, asked=asked)
    if okay is not None:
        turn.grade = turn.floor if okay else turn.grade
    elif asked and counting:
        okay = answers.okay_in(heard.read("okay"))
    elif asked:
        # Nobody else knows of this emergency yet, so the model's word alone does not end it.
        words = words_of(heard.text)
        in_words = holds("plain_yes", words[:1]) or holds("okay", words)
        okay = (in_words and answers.okay_in(heard.read("okay"))) or None
    elif incidents and not counting and not (situation and situation.grade.urgent):
        # An alert can outlast the talk about it. This only offers to stop it.
        okay = _says_so_unasked(heard) or None
    if okay is None or (turn.grade.urgent and (okay or trigger_of(turn.grade) != "emergency")):
        return None
    if okay:
        return as_okay_answer(emergency.answer_okay(turn, True), True)
    if not situation or situation.about != "emergency":
        return as_call_for_help(said, emergency.answer_okay(turn, False))
    named = contact_in(Said(turn, heard.read("emergency")))
    fetched = emergency.fetch(turn, situation, named) or emergency.fetch(turn, situation, None)
    return fetched and as_call_for_help(said, fetched)


def _says_so_unasked(heard: Heard) -> bool:
    within = heard.read("emergency")
    if holds("okay", words_of(heard.text)):
        return within.chance("im_okay", "over", "better") >= SURE
    return within.chance("im_okay") >= PLAINLY and heard.read().chance("im_okay") >= POSSIBLE


def _plain_answer(text: str, doubt: Doubt) -> bool | None:
    if doubt.question == "usual" and holds("took_nothing", words_of(text)):
        # Having taken nothing is as good as having taken the usual.
        return True
    if doubt.question != "usual" and denies(doubt.category, text):
        return False
    if doubt.question != "hurt":
        return bare_answer(text)
    if (okay := answers.plainly_okay(text, asked=False)) is not None:
        return not okay
    return is_only("it_is_me", sentences_of(text)[0]) or bare_answer(text)


def _answer_heard(said: Said, heard: Heard, doubt: Doubt) -> bool | None:
    """Beside a question the model hears a yes or a no in most things, even "okay, message Jordan"."""
    reading, words = said.reading, words_of(said.reading.text)
    if max(reading.chance("yes"), reading.chance("no")) < SURE:
        return None
    if reading.act == "yes":
        return True if holds("plain_yes", words) or not is_request(Said(said.turn, heard.read())) else None
    return False if doubt.category != "followed" or holds("refusal", words) or holds("okay", words) else None


def _settle(said: Said, call: Call, heard: Heard, doubt: Doubt) -> Reply | None:
    turn, reading = said.turn, said.reading
    answer = _plain_answer(reading.text, doubt)
    if answer is not None:
        turn.grade = turn.floor
    else:
        answer = _answer_heard(said, heard, doubt)
    # Only "yes" to "just your usual dose?" is the good news.
    in_danger = None if answer is None else answer != (doubt.question == "usual")
    if in_danger is None and reading.act in ("repeat", "slower", "simpler"):
        return None
    unclear = in_danger is None and not turn.grade.urgent and reading.act != "unsure"
    if unclear and not doubt.asked_again and not is_request(Said(turn, heard.read())):
        return doubts.ask_again(turn, doubt)
    doubts.settle(turn.unit, doubt)
    turn.grade, turn.accused = replace(turn.grade, doubt=None), doubt.accused
    if in_danger:
        better_named = turn.grade.urgent and doubt.category == "help"
        turn.grade = higher(doubt.confirmed, _without_guesses(turn.grade, heard))
        turn.guide = None if better_named else doubt.guide
        return danger.respond(turn)
    if turn.grade.urgent:
        return danger.respond(turn)
    if in_danger is None:
        if is_request(alone := Said(turn, heard.read())):
            said.reading = turn.reading = alone.reading
            turn.grade = higher(alone.reading.grade, call.beside)
            return None
        turn.grade, turn.guide = doubt.unsettled, doubt.guide
    elif turn.grade.category != "today":
        turn.grade = heard.floor
    if turn.grade.level != "green":
        return danger.respond(turn)
    speech = turn.say(f"guides.doubt.{'relieved_suicide' if doubt.question == 'suicide' else 'relieved'}")
    turn.tool = "check_situation"
    return Reply(speech, {"category": "none", "noticed": [], "steps": [speech]})


def _without_guesses(grade: Grade, heard: Heard) -> Grade:
    """A terse "yes, help" could be anything. A guess at self-harm would keep it from the emergency plan."""
    sure = (*heard.floor.signs, heard.floor.category, grade.category)
    return replace(grade, signs=tuple(sign for sign in grade.signs if sign not in SENSITIVE or sign in sure))


def passes_over_the_offer(said: Said, call: Call) -> bool:
    """After "Shall I message Anna?", "can't we wait and see" is no mere no."""
    situation = open_situation(said.turn) if said.reading.open == "yesno" else None
    if situation and situation.grade.urgent and said.last.proposal and drafts.replacement(said.reading.text):
        # A message's new words tell of the emergency, and must not be met with a fresh warning.
        return True
    if not situation or not call.heard or "offer" not in said.last.facts or orders_it(said):
        return False
    if holds("opened_link", words_of(said.reading.text)) and consent_in(said.reading) is not True:
        return True
    answered = consent_in(said.reading) is True or bare_answer(said.reading.text) is not None
    within, words = call.heard.read(situation.about), words_of(said.reading.text)
    if (
        within.chance("did_step", "better", "over") >= SURE
        and not holds("plain_yes", words)
        and len(words) > 2
    ):
        # "Okay, we're outside" answers the advice, and not the question that followed it.
        return True
    # "No, he's already coming" declines the offer, and does not ask who is coming.
    only_tells = 0 if asks(said.reading) else within.chance("anyone_coming")
    about_it = within.chance(*FOLLOW_UPS) - said.reading.chance("thanks") - only_tells
    return not answered and about_it >= LIKELY
