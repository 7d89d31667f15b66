"""Words about a dose that leave no doubt, whichever act the model chose."""

from dataclasses import replace

from hearthside.conversation.planning.clauses import clauses_of
from hearthside.conversation.planning.doses.at_hand import (
    OTHER_REQUESTS,
    is_one_of_theirs,
    just_due,
    their_medicines,
)
from hearthside.conversation.planning.doses.by_clause import clause_by_clause
from hearthside.conversation.planning.doses.setbacks import is_out
from hearthside.conversation.planning.doses.several import each_its_own_way
from hearthside.conversation.planning.doses.telling import (
    as_taken,
    dose_skipped,
    dose_taken,
    given_to_a_child,
    is_of_their_child,
)
from hearthside.conversation.planning.doses.undoing import finds_it_untaken, takes_it_back
from hearthside.conversation.planning.medicines import (
    clause_of,
    first_clause,
    goes_on_to_take_it,
    plainly_taken,
    says_only_taken,
)
from hearthside.conversation.planning.naming import which
from hearthside.conversation.planning.steps import Said, Step, calling
from hearthside.language.scheme import Act
from hearthside.language.times.references import days_named
from hearthside.language.tokens import words_of
from hearthside.language.word_lists import holds
from hearthside.medicines.doses import ANSWER_WITHIN, recent_doses
from hearthside.medicines.names import names_pills, thing

# Plain words need only this much agreement from the model.
_AGREES, _LIKELY = 0.2, 0.5
_MAY_ASK_FOR_THE_RECORD: tuple[Act, ...] = ("dose_check", "remind_list", "med_list")


def plainly_about_a_dose(said: Said) -> Step | None:
    """Words that leave no doubt, though the talk around them made the model unsure."""
    reading, words = said.reading, words_of(said.reading.text)
    if reading.open != "emergency" and _thinks_of_another(said, words):
        return _had_it_already(said) or calling(
            "manage_reminders", action="should_i_take", what=which(said) or just_due(said)
        )
    if reading.open in ("none", "dose", "day") and not is_out(said) and (step := clause_by_clause(said)):
        return step
    if _is_taking_it(said):
        return dose_taken(said)
    if step := _to_be_noted(said) or finds_it_untaken(said):
        return step
    if holds("any_missed", words) and reading.act in _MAY_ASK_FOR_THE_RECORD and their_medicines(said):
        return _what_was_missed(said)
    if (step := takes_it_back(said) if reading.all("med") else None) or reading.open != "dose":
        return step
    if step := each_its_own_way(said):
        return step
    sure = not holds("cannot_say", words) and not holds("whether", words) and "?" not in reading.text
    if sure and holds("had_my_dose", words) and not holds("no_dose", words) and not reading.all("when"):
        return calling("manage_reminders", action="taken", what=which(said))
    if plainly_taken(reading) or (reading.chance("dose_taken") >= _AGREES and says_only_taken(reading)):
        return calling("manage_reminders", action="taken", what=which(said))
    leaves_it = holds("skipping", words) and not holds("for_later", words) and "?" not in reading.text
    return dose_skipped(said) if leaves_it and reading.chance("dose_skipped") >= _AGREES else None


def _what_was_missed(said: Said) -> Step:
    now = said.turn.person.local(said.turn.unit.now)
    days = {each.day for each in days_named(said.reading.text, now, said.turn.locale.language)}
    what = ", ".join(said.each("med")) or None
    return calling(
        "manage_reminders", action="list_doses", what=what, days=1 if days == {now.date()} else None
    )


def _to_be_noted(said: Said) -> Step | None:
    """ "I took the Eliquis, write that down" is no question about the record, and no memory."""
    if not holds("note_it", words_of(said.reading.text)) or said.reading.open in ("message", "practice"):
        return None
    told = [
        each
        for each in clauses_of(said.reading.text)
        if names_pills(each.text) and not holds("no_dose", each.words)
    ]
    if is_of_their_child(said) and any(
        holds("gave", each.words) or holds("had_theirs", each.words) for each in told
    ):
        return given_to_a_child(said)
    took = said.reading.act != "dose_taken" and any(holds("took", each.words) for each in told)
    return dose_taken(as_taken(said)) if took and their_medicines(said) else None


def _had_it_already(said: Said) -> Step | None:
    """Whoever has had a dose, and asks about another, must not be prompted for it again."""
    words = words_of(said.reading.text)
    opening = first_clause(said.reading)
    had = holds("had_my_dose", words) or holds("took", opening) or holds("says_had_it", opening)
    doubted = any(holds(name, opening) for name in ("no_dose", "whether", "unsure_of_it", "anothers"))
    if said.reading.open != "dose" or not had or doubted or holds("cannot_say", words):
        return None
    step = calling("manage_reminders", action="taken", what=which(said))
    return replace(step, opening=said.turn.say("doses.no_advice"))


def _is_taking_it(said: Said) -> bool:
    """Whether they say that they are taking one of their own medicines this minute."""
    reading, words = said.reading, words_of(said.reading.text)
    if not holds("taking_now", words) or reading.act in OTHER_REQUESTS or not goes_on_to_take_it(reading):
        return False
    theirs = [thing(name) for name in their_medicines(said)]
    named = [thing(name) for name in said.each("med")]
    about_a_dose = reading.chance("dose_taken", "dose_not_yet", "dose_skipped") >= _AGREES
    return bool(theirs) and about_a_dose and all(any(name & each for each in theirs) for name in named)


def _thinks_of_another(said: Said, words: list[str]) -> bool:
    turn = said.turn
    if not holds("another_dose", words) or len(turn.maybe) > 1 or said.reading.act in OTHER_REQUESTS:
        return False
    doses = recent_doses(turn.unit, turn.person.id)
    today = turn.person.local(turn.unit.now).date()
    lately = any(
        turn.unit.now - dose.brought_up <= ANSWER_WITHIN or (dose.is_open and dose.day == today)
        for dose in doses
    )
    return lately or bool(doses and said.reading.all("med"))


def says_it_outright(said: Said) -> bool:
    """Whether the words of a dose's answer are so plain that the model need not be sure of it."""
    reading, words = said.reading, words_of(said.reading.text)
    if reading.act == "dose_skipped":
        return holds("skipping", words) and reading.chance("dose_skipped") >= _LIKELY
    clause = clause_of(reading)
    doubted = any(holds(name, words) for name in ("no_dose", "unsure_of_it", "left_over", "anothers"))
    own = reading.act == "dose_taken" and is_one_of_theirs(said, " ".join(clause.name))
    return own and holds("took", clause.before[-3:]) and holds("myself", clause.before[-4:]) and not doubted
