"""An answer to a prompt that comes after other talk, or while some trouble is open."""

from hearthside.conversation.planning import plan
from hearthside.conversation.planning.clauses import DOSE_ANSWERS, Clause
from hearthside.conversation.planning.doses.at_hand import prompted_doses
from hearthside.conversation.planning.steps import Said, Step, calling
from hearthside.language.clauses import clauses_in
from hearthside.language.tokens import words_of
from hearthside.language.word_lists import holds
from hearthside.reminders.dose_record import pick_doses
from hearthside.situations.records import open_situation

_SURE = 0.7
_DOUBTS = ("no_dose", "unsure_of_it", "left_over", "will_take")
_FEW_WORDS = 6


def belated_answer(said: Said) -> Step | None:
    """It is noted only if it names the medicine. "So I had it" is asked about."""
    turn, reading = said.turn, said.reading
    taken_up = reading.open in ("message", "practice", "note", "okay", "emergency")
    if taken_up or turn.grade.level != "green" or not (due := prompted_doses(said)):
        return None
    situation = open_situation(turn)
    if situation and situation.grade.urgent:
        return None
    if situation and reading.open in (situation.about, "dose"):
        within = Clause(reading.text).at_a_prompt
        named = [pick_doses(turn, due, name, None) for name in within.all("med")]
        if named and all(named) and within.chance(*DOSE_ANSWERS) >= _SURE:
            return plan(Said(turn, within))
    if reading.open == "dose" or not (situation or reading.act in ("chat", "report")):
        return None
    last = words_of("".join(clauses_in(reading.text, "gives_a_reason", "joiner")[-1:]))
    had_it = holds("says_had_it", last) or (holds("taken_it", last) and holds("took", last))
    doubted = "?" in reading.text or any(holds(name, last) for name in _DOUBTS)
    if not had_it or doubted or len(last) > _FEW_WORDS or reading.all("med"):
        return None
    return calling("manage_reminders", action="taken", what=",".join(dose.id for dose in due), unsure=True)
