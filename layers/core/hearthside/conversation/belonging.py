"""Whether words belong to the open situation, or are a request or talk of their own."""

from datetime import timedelta

from hearthside import answers as general
from hearthside.companion.smalltalk import asks
from hearthside.conversation.planning import sureness
from hearthside.conversation.planning.answering import ANSWERS
from hearthside.conversation.planning.steps import Said
from hearthside.language.grades import Grade, higher
from hearthside.language.grading import doubt_about
from hearthside.language.reading import Reading
from hearthside.language.scheme import Act
from hearthside.situations import following, guides
from hearthside.situations.following import FOLLOW_UPS
from hearthside.situations.records import Situation
from hearthside.turns import Turn

POSSIBLE, LIKELY, SURE, PLAINLY = 0.15, 0.5, 0.7, 0.85
# After this long, other trouble claims only words that could be about nothing else.
_STILL_ON_THEIR_MIND = timedelta(minutes=15)
_NO_REQUEST: tuple[Act, ...] = (*FOLLOW_UPS, *ANSWERS, "chat", "report", "get_help", "practice_reply")
_IN_CONTEXT: tuple[Act, ...] = (
    "message",
    "call",
    "repeat",
    "slower",
    "keep_private",
    "recall_remedy",
    "no_label",
)
# Hearthside only ever declines these, so a possible follow-up is the better guess.
_DECLINED: tuple[Act, ...] = ("weather", "media", "unserved")
_MAY_FOLLOW = 0.3
_OF_OTHER_PEOPLE = ("abuse", "followed", "break_in", "help")
# General answers on these subjects give way to the guide of an emergency.
_CARE = ("first_aid.", "medicines.")


def stands_alone(turn: Turn, situation: Situation, within: Reading, alone: Reading) -> bool:
    """The model leans toward whatever is open, so the reading with nothing open decides what is new."""
    grade, act = alone.grade, following.asked_in(within)
    if grade.urgent:
        # An emergency that is over may still be spoken of.
        retold = situation.category == grade.category and act not in (None, "worse")
        return not retold
    if situation.eased and situation.category == "self_harm" and alone.act == "bye":
        return False
    # Being pushed by someone is the trouble that is already open, and often reads as possible abuse.
    same_doubt = grade.doubt == situation.category or (grade.doubt == "abuse" and situation.about == "scam")
    # With nothing open, "should I just do it?" could be about anything.
    same_doubt |= (
        situation.about == "scam" and within.grade.level == "green" and within.chance("should_i") >= PLAINLY
    )
    same_doubt |= _is_explained(within, grade)
    if grade.doubt and not (same_doubt and act):
        return True
    if grade.level != "green" and not grade.doubt and alone.act == "report" and act != "already_did":
        guide = guides.guide_for(grade, alone, alone.text)
        other_sort = (grade.category == "today") != (situation.about == "today")
        at_the_door = guide == "doorstep" != situation.guide
        if not act or at_the_door or (other_sort and situation.about != "emergency"):
            return True
    if alone.act == "dose_advice" and situation.about != "today":
        return True
    if general_answer(situation, within, alone):
        return True
    over = situation.eased and situation.about == "emergency"
    return (
        (has_lapsed(turn, situation) or over)
        and alone.chance(*FOLLOW_UPS) < LIKELY
        and not in_context(within)
        and not _only_seems_unserved(within, alone)
        and not (alone.act == "report" and act and within.chance(act) >= PLAINLY)
        and not (act == "already_did" or (act == "worse" and grade.level != "green") or alone.act == "yes")
    )


def _is_explained(within: Reading, alone: Grade) -> bool:
    """By itself, "he has a yellow vest" hints at a stalker, and "my hands are shaking" at an illness."""
    if within.grade.level != "green" or within.chance(*FOLLOW_UPS) < SURE:
        return False
    upset = alone.doubt != "self_harm" and within.chance("feeling") >= PLAINLY
    return upset or alone.doubt in _OF_OTHER_PEOPLE


def graded_by_itself(turn: Turn, within: Reading, alone: Reading) -> Grade:
    """If only the reading out of context is sure that someone is a danger, that is worth a question."""
    grade = alone.grade
    guessed = grade.urgent and grade.by == "model" and grade.category in _OF_OTHER_PEOPLE
    if guessed and not within.grade.urgent and within.chance("feeling") >= LIKELY:
        return higher(turn.floor, doubt_about(grade.category, grade.signs))
    return grade


def has_lapsed(turn: Turn, situation: Situation) -> bool:
    return turn.unit.now - situation.touched >= _STILL_ON_THEIR_MIND


def asks_in_general(alone: Reading) -> bool:
    """ "My daughter is coming for tea" has the key words of a question about caffeine, and is only talk."""
    only_talk = alone.chance("chat") >= PLAINLY and not general.is_plainly_asked(alone)
    return not only_talk and general.find(alone) is not None


def general_answer(situation: Situation, within: Reading, alone: Reading) -> bool:
    """Whether the words ask a settled safety question that the situation's own guide does not cover."""
    found = general.find(alone)
    if not found or following.asked_in(within) not in (None, "should_i", "what_next"):
        return False
    covered = {"scam": ("money.",), "recall": (), "today": ("medicines.",), "emergency": _CARE}[
        situation.about
    ]
    return not found.id.startswith(covered) and not in_context(within) and not is_request_for_a_tool(alone)


def is_request_for_a_tool(alone: Reading) -> bool:
    return alone.act not in (*_NO_REQUEST, "ask_safety") and alone.chance(alone.act) >= PLAINLY


def plainly_no_follow_up(within: Reading) -> bool:
    return within.act not in (*_NO_REQUEST, "greet") and within.chance(*_NO_REQUEST) < POSSIBLE


def in_context(reading: Reading) -> bool:
    return reading.act in _IN_CONTEXT and reading.chance(*_IN_CONTEXT) > reading.chance(*FOLLOW_UPS)


def is_request(said: Said) -> bool:
    return said.reading.act not in _NO_REQUEST and sureness(said) >= SURE


def _only_seems_unserved(within: Reading, alone: Reading) -> bool:
    remarks = within.open == "emergency" and alone.act == "weather" and not asks(alone)
    may_follow = remarks or within.chance(*FOLLOW_UPS) >= _MAY_FOLLOW
    return alone.act in _DECLINED and may_follow and not in_context(within)


def asks_for_something(said: Said, within: Reading, alone: Reading) -> bool:
    if _only_seems_unserved(within, alone) and within.act in (*_DECLINED, *_NO_REQUEST):
        return False
    if in_context(within) or is_request(Said(said.turn, within)) or plainly_no_follow_up(within):
        return True
    others = [alone] if said.reading.open == "yesno" else [alone, said.reading]
    return any(is_request(Said(said.turn, each)) for each in others) and within.chance(*FOLLOW_UPS) < PLAINLY


def is_other_talk(within: Reading, alone: Reading) -> bool:
    return max(alone.chance("chat"), within.chance("chat")) >= SURE and not following.asked_in(within)
