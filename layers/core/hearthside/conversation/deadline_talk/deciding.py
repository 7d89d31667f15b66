"""Which of its meanings words have, taken in order from the plainest."""

from hearthside.base.replies import Reply
from hearthside.companion.discretion import wants_privacy
from hearthside.conversation.calls import Call
from hearthside.conversation.deadline_talk.changes import agreed_too_late, amended, changed, moved, supplied
from hearthside.conversation.deadline_talk.elsewhere import (
    answers,
    is_about_something_else,
    is_taken_by_a_question,
    was_asked,
)
from hearthside.conversation.deadline_talk.meaning import (
    BACK,
    HINTED,
    LIKELY,
    MOVE,
    OFF,
    SURE,
    TOOL,
    asks_about_it,
    chance,
    confides,
    consent,
    names_it,
    plainly_off,
)
from hearthside.conversation.deadline_talk.replies import answer_about_it, ask_to_end, it_stands
from hearthside.conversation.deadline_talk.returning import is_still_out, is_uneasy, plainly_back, says_back
from hearthside.conversation.planning import is_understood
from hearthside.conversation.planning.deadlines import (
    apart_from_the_backup,
    readings_of,
    time_in,
)
from hearthside.conversation.planning.outcomes import who_heard_of_a_miss
from hearthside.conversation.planning.steps import Said, Step, calling
from hearthside.conversation.routing import takes_any_words
from hearthside.incidents import deadlines
from hearthside.incidents.deadline_setting import SetDeadline
from hearthside.incidents.records import OneOff
from hearthside.language.commands import command_in
from hearthside.language.scheme import Open
from hearthside.language.tokens import words_of
from hearthside.language.word_lists import holds, is_only, without
from hearthside.situations.danger import ask_who
from hearthside.situations.quiet import in_danger
from hearthside.turns import Turn

_COMES_FIRST: tuple[Open, ...] = ("okay", "hurt", "usual", "suicide", "emergency", "practice")


def about_the_deadline(said: Said, call: Call) -> Step | None:
    """None leaves the words to whatever else is open, or to stand by themselves."""
    turn = said.turn
    if not takes_any_words(call) or not _is_calm(turn):
        return None
    held = [deadline for person in turn.maybe if (deadline := deadlines.standing(turn.unit, person))]
    if len(turn.maybe) > 1:
        refers = any(_may_refer(said, each) for each in held)
        return Step(reply=ask_who(turn), wanted="who") if refers else None
    if step := supplied(said):
        return step
    return _while_open(said, held[0]) if held else amended(said) or _with_none_open(said)


def is_about_an_alert(said: Said) -> bool:
    """ "Are you going to tell Jordan?" is no fear of being told on, while he is the deadline's contact."""
    turn = said.turn
    deadline = deadlines.standing(turn.unit, turn.person) if len(turn.maybe) == 1 else None
    if not deadline:
        return bool(who_heard_of_a_miss(said))
    off = plainly_off(said, deadlines.chosen(turn.unit, deadline))
    return off or asks_about_it(said, deadline) or bool(apart_from_the_backup(said)[1])


def is_a_check_in(turn: Turn) -> bool:
    """A call with no words is the button, or a host's word for it. Words must say so plainly."""
    return not turn.reading or plainly_back(turn.reading.text, deadlines.standing(turn.unit, turn.person))


def _is_calm(turn: Turn) -> bool:
    return bool(turn.reading and turn.reading.open not in _COMES_FIRST and turn.grade.level == "green")


def _may_refer(said: Said, deadline: OneOff) -> bool:
    text, chosen = said.reading.text, deadlines.chosen(said.turn.unit, deadline)
    if plainly_back(text, deadline) or plainly_off(said, chosen) or names_it(said):
        return True
    return chance(said, *BACK, *MOVE, *OFF, "dose_not_yet") >= LIKELY and not is_about_something_else(said)


def _while_open(said: Said, deadline: OneOff) -> Step | None:
    turn, reading = said.turn, said.reading
    chosen, asked = deadlines.chosen(turn.unit, deadline), answers(said, deadlines.EndDeadline.name)
    if reading.act == "deadline" and time_in(said) and not answers(said, SetDeadline.name):
        return None
    # Asked what a message should say, "I'm home" is that message.
    if reading.open != "message" and plainly_back(reading.text, deadline):
        return calling(TOOL, by="none") if asked else calling("check_in")
    if plainly_off(said, chosen) or (
        asked and is_only("calling_off", reading.text) and consent(said) is None
    ):
        return calling(TOOL, by="none")
    taken = is_taken_by_a_question(said, deadline)
    if step := amended(said, deadline) or (None if taken else changed(said, deadline)):
        return step
    if asks_about_it(said, deadline):
        return answer_about_it(said)
    elsewhere = taken or in_danger(turn.unit, turn.person, turn.grant) or is_about_something_else(said)
    if elsewhere and not names_it(said):
        return None
    return agreed_too_late(said, deadline) or moved(said, deadline) or _as_an_answer(said, deadline)


def _as_an_answer(said: Said, deadline: OneOff) -> Step | None:
    """To the alert, or to a read-back. A plain yes or no is left to whatever takes those."""
    turn, reading, asked = said.turn, said.reading, answers(said, deadlines.EndDeadline.name)
    if deadlines.has_passed(deadline) and not asked and holds("okay", words_of(reading.text)):
        return _maybe_back(said, deadline)
    if (asked or answers(said, SetDeadline.name)) and consent(said) is not None:
        return None
    if asked and reading.act in ("yes", "unsure", "im_okay") and not is_still_out(reading.text):
        return ask_to_end(said, deadline, as_back=True, opening=turn.say("conversation.yes_or_no"))
    return None if answers(said, SetDeadline.name) and reading.act == "yes" else _in_doubt(said, deadline)


def _in_doubt(said: Said, deadline: OneOff) -> Step | None:
    turn, text = said.turn, said.reading.text
    alone, prompted, _ = readings_of(text)
    words = words_of(text)
    if command := command_in(text, "none"):
        return ask_to_end(said, deadline, as_back=True) if command.act == "im_okay" else None
    of_sharing = wants_privacy(alone) or alone.chance("tell_stop", "person_forget", "checkin_stop") >= LIKELY
    if of_sharing and not names_it(said) and confides(said, deadline):
        return None
    off = (
        chance(said, *OFF) >= LIKELY
        or is_only("calling_off", text)
        or any(holds(name, words) for name in ("called_off", "not_going_out"))
    )
    if off or holds("stop_telling", words) or (names_it(said) and holds("calling_off", words)):
        keeps = holds("do_not", without("calling_off", words)) and holds("erase", words)
        return it_stands(said) if keeps else ask_to_end(said, deadline, as_back=False)
    if names_it(said) or holds("time_left", words):
        return it_stands(said)
    back = (
        alone.chance(*BACK) >= HINTED
        or prompted.chance("remind_done") >= LIKELY
        or holds("back_home", words)
        or holds("okay", words)
    )
    talks = (
        deadlines.is_pressing(deadline)
        and alone.act in ("chat", "report", "bye", "yes", "no")
        and not was_asked(turn)
    )
    lost = alone.act != "chat" and not is_understood(Said(turn, alone))
    if chance(said, "dose_not_yet") >= HINTED and not says_back(text):
        return it_stands(said)
    if back or talks:
        return _maybe_back(said, deadline)
    return it_stands(said) if lost else None


def _maybe_back(said: Said, deadline: OneOff) -> Step:
    """A careless yes would end it, so nobody is asked who is leaving, still out or uneasy."""
    if is_uneasy(said.reading.text):
        return it_stands(said, said.turn.say("deadlines.if_wrong"))
    return it_stands(said) if is_still_out(said.reading.text) else ask_to_end(said, deadline, as_back=True)


def _with_none_open(said: Said) -> Step | None:
    asks = said.reading.chance("unserved", "remind_list", "remind_cancel", "checkin_ask") >= SURE
    if asks and holds("my_deadline", words_of(said.reading.text)) and not said.reading.all("what"):
        return Step(reply=Reply(said.turn.say("deadlines.none")))
    return None
