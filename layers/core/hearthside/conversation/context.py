"""Choosing which of the things that are open a turn's words belong to."""

from collections.abc import Iterator
from dataclasses import replace

from hearthside.consent.proposals import Proposal
from hearthside.conversation import open_questions
from hearthside.conversation.calls import Call
from hearthside.conversation.known_medicines import checked
from hearthside.conversation.plan_talk import as_plan_talk
from hearthside.conversation.planning.answering import ANSWERS, QUESTIONS
from hearthside.conversation.planning.medicines import plainly_taken
from hearthside.conversation.planning.orders import orders_it
from hearthside.conversation.planning.redrafting import plainly_reworded
from hearthside.conversation.planning.steps import Said
from hearthside.conversation.regrading import graded_in_place
from hearthside.home.records import home_keys
from hearthside.incidents.answers import emergencies
from hearthside.language.assent import consent_in
from hearthside.language.grades import higher
from hearthside.language.reading import Reading
from hearthside.language.scheme import Act, Open
from hearthside.language.tokens import words_of
from hearthside.language.word_lists import holds, length_at, without
from hearthside.practice.scenes import in_play
from hearthside.reminders.just_due import awaiting
from hearthside.situations import particulars
from hearthside.situations.doubts import open_doubt
from hearthside.situations.records import open_situation
from hearthside.turns import Turn

_PROMPTS: tuple[Open, ...] = ("dose", "reminder")
_ABOUT_A_PROMPT: tuple[Act, ...] = (
    "dose_taken", "dose_not_yet", "dose_skipped", "dose_check", "dose_advice", "remind_done", "snooze",
    "remind_change", "remind_cancel", "remind_pause", "med_low",
)  # fmt: skip
_NO_REPLY: tuple[Act, ...] = ("remind", "remember", "timer", "med_add", "item_check")
_ABOUT_THE_HOME = ("check_item", "get_safety_plan", "update_home", "order_supplies")
_HINTED = 0.15


def _was_just_read_back(turn: Turn) -> bool:
    since = turn.unit.now - open_questions.OPEN_FOR
    return any(each.state == "open" and each.created > since for each in turn.unit.all(Proposal))


def _open(turn: Turn) -> Iterator[Open]:
    """Everything that this turn may be answering, with the most pressing first."""
    incidents = emergencies(turn.unit, turn.maybe, turn.grant)
    question = open_questions.latest(turn.unit, turn.grant)
    code = open_questions.code_of(turn.unit, turn.grant)
    due = awaiting(turn) if len(turn.maybe) == 1 else None
    # A page can still hold the ticket of a question that lapsed long before a dose fell due.
    if turn.host.holds_ticket and (not due or _was_just_read_back(turn)):
        code = "yesno"
    if any(incident.stage == "asking" for incident in incidents):
        yield "okay"
    if doubt := open_doubt(turn):
        yield doubt.question
    situation = open_situation(turn)
    # No prompt is given during an emergency, so a dose that fell due has not been heard of.
    if (
        due
        and not (situation and situation.grade.urgent)
        and code != "yesno"
        and (not question or code == "none" or question.asked < due[1])
    ):
        yield due[0]
    if code in QUESTIONS or code == "note" or (code == "practice" and in_play(turn)):
        yield code
    if situation:
        yield situation.about
    if due:
        yield due[0]
    if code in ("recall", "plan", "day"):
        yield code


def _passes_over(turn: Turn, reading: Reading, behind: Open) -> bool:
    """Whether words are no answer to a yes-or-no question."""
    last, words = open_questions.last_turn(turn.unit, turn.grant), without("padding", words_of(reading.text))
    of_the_dose = behind == "dose" and last.offered and last.tool == "manage_reminders"
    # "Okay, now he's had them" is no yes to "are you leaving this dose out?".
    if of_the_dose and not length_at("plain_yes", words, 0) and len(without("assent", words)) > 1:
        return True
    situation = open_situation(turn) if "offer" in last.facts and consent_in(reading) is not True else None
    if situation and particulars.find(situation.guide, reading):
        return True
    return (
        not plainly_reworded(Said(turn, reading))
        and reading.chance(*ANSWERS, "message", "call") < 0.5
        and not orders_it(Said(turn, reading))
    )


def _answers_the_prompt(turn: Turn, within: Reading, alone: Reading) -> bool:
    """Beside a prompt the model hears a dose in almost anything, so later words must show more."""
    if within.open == "dose" and plainly_taken(within):
        return True
    question, due = open_questions.latest(turn.unit, turn.grant), awaiting(turn)
    spoken_since = bool(question and due and question.asked > due[1])
    words = words_of(within.text)
    in_so_many_words = holds("skipping", words) or holds("taken_it", words) or holds("had_my_dose", words)
    if within.open == "dose" and in_so_many_words and not spoken_since and not alone.grade.urgent:
        return True
    if within.chance(*_ABOUT_A_PROMPT, *ANSWERS) < 0.5:
        return False
    return not spoken_since or bool(within.all("med")) or alone.chance(*_ABOUT_A_PROMPT) >= _HINTED


def read_in_context(turn: Turn, call: Call) -> None:
    """Words that pass over a yes-or-no question are read again against whatever lies behind it."""
    open_questions.expect_to_refer_back(turn.unit, turn.grant)
    if not call.heard:
        return
    codes = _open(turn)
    first: Open = next(codes, "none")
    behind: Open = next(codes, "none")
    if first == "item" or open_questions.may_follow(turn.unit, turn.grant, *_ABOUT_THE_HOME):
        turn.unit.expect(home_keys(turn.unit))
    reading = call.heard.read(first)
    if first == "yesno" and behind != "none" and _passes_over(turn, reading, behind):
        reading = call.heard.read(behind)
    if reading.open in _PROMPTS and not _answers_the_prompt(turn, reading, call.heard.read()):
        reading = call.heard.read(next((code for code in (behind, *codes) if code not in _PROMPTS), "none"))
    if reading.open == "note" and reading.act in _NO_REPLY and call.heard.read().act == reading.act:
        # Beside a note, the model takes a request's words for the reply to it.
        reading = call.heard.read()
    reading = replace(reading, grade=graded_in_place(turn, call.heard, reading, behind))
    if call.doubt_settled and reading.grade.doubt:
        reading = replace(reading, grade=call.heard.floor)
    if reading.open == "practice":
        # Only the role-play itself may decide that alarming words are pretence.
        reading = replace(reading, grade=call.heard.read().grade)
    reading = as_plan_talk(turn, reading)
    turn.reading = checked(reading)
    turn.grade, turn.floor = higher(reading.grade, call.beside), higher(call.heard.floor, call.beside)
    manner = open_questions.latest(turn.unit, turn.grant)
    if manner and manner.plainly:
        turn.locale = turn.locale.model_copy(update={"plain": True})
