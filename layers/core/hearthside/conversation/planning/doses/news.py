"""A medicine that comes up in the day's news."""

from hearthside.conversation.planning.doses.at_hand import is_one_of_theirs, their_medicines
from hearthside.conversation.planning.doses.questions import dose_advice
from hearthside.conversation.planning.doses.setbacks import before_stopping, running_low
from hearthside.conversation.planning.doses.several import each_its_own_way
from hearthside.conversation.planning.doses.telling import asking, dose_skipped, dose_taken
from hearthside.conversation.planning.medicines import (
    Surroundings,
    clause_of,
)
from hearthside.conversation.planning.steps import Said, Step, calling
from hearthside.language.tokens import words_of
from hearthside.language.word_lists import holds, length_at
from hearthside.medicines.names import thing

# From this chance, talk that names a medicine is asked about as a dose.
_MAY_BE_A_DOSE = 0.1


def _stopped_by_a_doctor(said: Said, clause: Surroundings) -> Step | None:
    """Either outcome is asked about first, so a wrong guess here changes nothing."""
    stops = holds("stopping_a_medicine", clause.before[-5:]) and not holds("no_dose", clause.before)
    name = " ".join(clause.name)
    if not stops or clause.asks or clause.is_anothers:
        return None
    if not any(thing(name) and thing(name) <= thing(each) for each in their_medicines(said)):
        return None
    if holds("just_this_once", clause.after):
        return asking(calling("manage_reminders", action="skipped", what=name))
    action = "pause" if said.span("when") else "cancel"
    return before_stopping(
        said, calling("manage_reminders", action=action, what=name, when=said.span("when"))
    )


def in_passing(said: Said) -> Step | None:
    """A dose that is told as part of the day's news."""
    reading = said.reading
    if reading.act not in ("chat", "report") or not reading.all("med"):
        return None
    if holds("nearly_out", words_of(reading.text)) and is_one_of_theirs(said, reading.all("med")[0]):
        return running_low(said)
    clause = clause_of(reading)
    if holds("how_much", clause.before) and said.turn.grade.level == "green":
        return dose_advice(said)
    if step := each_its_own_way(said) or _stopped_by_a_doctor(said, clause):
        return step
    if length_at("skipped", clause.before, 0) and (step := dose_skipped(said)):
        return asking(step) if clause.after else step
    may_be = reading.act == "chat" and reading.chance("dose_taken") >= _MAY_BE_A_DOSE
    if not may_be or clause.asks or not (step := dose_taken(said)):
        return None
    return asking(step)
