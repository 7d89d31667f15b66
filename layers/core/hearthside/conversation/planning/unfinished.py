"""A late yes, or a late time, for a reminder that the talk moved on from."""

from hearthside.conversation import open_questions
from hearthside.conversation.open_questions import LastTurn
from hearthside.conversation.planning.steps import Said, Step
from hearthside.conversation.planning.time_answers import time_so_far
from hearthside.language.scheme import Act
from hearthside.language.tokens import words_of
from hearthside.language.word_lists import holds, without
from hearthside.medicines.names import shares_a_word

_MAY_GO_BACK: tuple[Act, ...] = (
    "yes",
    "answer",
    "amend",
    "chat",
    "report",
    "remind",
    "remind_change",
    "med_add",
)
_AGREES = 0.5


def taken_up_again(said: Said) -> Step | None:
    """It is read back afresh, so nothing is saved on a guess."""
    turn, reading = said.turn, said.reading
    only_a_time = bool(reading.all("when")) and said.span("when") == said.whole
    asks_after = holds("did_you_set", words_of(reading.text))
    may_go_back = only_a_time or asks_after or reading.act in _MAY_GO_BACK
    if reading.open not in ("none", "day", "reminder") or not may_go_back or turn.grade.level != "green":
        return None
    left = open_questions.unfinished(turn.unit, turn.grant) if len(turn.maybe) == 1 else None
    if not left or left.person != turn.person.id:
        return None
    words = words_of(reading.text)
    names_it = shares_a_word(reading.text, _subject(left))
    other = said.span("what") or said.span("med")
    points_at_it = names_it or (holds("a_reminder", words) and not other)
    if asks_after and (names_it or not other):
        return Step(left.tool, left.arguments, opening=turn.say("reminders.not_set"))
    if reading.open == "reminder" and not names_it:
        return None
    if reading.act in ("remind", "med_add") and other and said.span("when"):
        return None
    halves = [word for word in without("wishing_well", words) if holds("half_of_the_day", [word])]
    when = said.span("when") or next(iter(halves), None)
    if left.wanted == "when" and when and (points_at_it or only_a_time or reading.act in ("answer", "amend")):
        so_far = {"medicines": left.facts["medicines_so_far"]} if "medicines_so_far" in left.facts else {}
        return Step(left.tool, {**left.arguments, **so_far, "when": time_so_far(said, when, left) + when})
    agrees = reading.chance("yes", "remind", "med_add") >= _AGREES and not holds("refusal", words)
    late_yes = reading.open == "none" and reading.act == "yes" and not said.last.arguments.get("timer")
    return Step(left.tool, left.arguments) if agrees and not when and (points_at_it or late_yes) else None


def _subject(left: LastTurn) -> str:
    names = [
        str(left.arguments.get("what", "")),
        *(each["name"] for each in left.arguments.get("medicines", [])),
    ]
    return " ".join(names)
