"""A dose that the model read as taken, skipped or put off."""

import re
from dataclasses import replace

from hearthside.conversation.planning.clauses import Clause, clauses_of
from hearthside.conversation.planning.doses.at_hand import (
    is_one_of_theirs,
    prompted,
    prompted_doses,
    their_medicines,
)
from hearthside.conversation.planning.doses.questions import dose_check
from hearthside.conversation.planning.doses.several import all_but
from hearthside.conversation.planning.medicines import (
    clause_of,
    goes_on_to_take_it,
)
from hearthside.conversation.planning.naming import about, medicines_named, which, words_before
from hearthside.conversation.planning.steps import Planner, Said, Step, calling
from hearthside.language.clauses import clauses_in
from hearthside.language.scheme import Act
from hearthside.language.times import read_minutes
from hearthside.language.times.references import days_named, refers_to
from hearthside.language.times.symbols import to_symbols
from hearthside.language.times.tapers import amount_ending
from hearthside.language.tokens import words_of
from hearthside.language.word_lists import holds, length_at, without
from hearthside.medicines.names import is_a_name, means_all, names_pills, thing
from hearthside.medicines.strengths import strengths_in

# How many words, with the name, can say that a medicine is being left: "leaving off the water pill".
_JUST_BEFORE = 6
_MAY_BE_TAKEN, _PLAINLY = 0.2, 0.9


def _the_lot(said: Said) -> str | None:
    """Just after a prompt, "everything" is what that prompt named. Later it is all that has fallen due."""
    words, due = words_of(said.reading.text), prompted_doses(said)
    if len({dose.at for dose in due}) > 1 and holds("both_or_all", words) and not said.span("when"):
        # Several prompts were given in a row.
        counted = len(due) == 2 or holds("the_lot", words)
        return ",".join(dose.id for dose in due) if counted else None
    return "all" if holds("the_lot", words) and not due else None


def _names_a_whole_round(said: Said, what: str) -> bool:
    """As "my morning pills" does, unless one of their medicines is called just that."""
    only_a_time = thing(what) and not any(is_a_name(word, said.turn.locale.language) for word in thing(what))
    its_name = any(thing(what) == thing(name) for name in their_medicines(said))
    return (
        bool(only_a_time) and holds("several_pills", words_of(what)) and not its_name and not means_all(what)
    )


def _whose_time(said: Said) -> str | None:
    """The time in "I had tonight's", which the model may leave unmarked."""
    text, now = said.reading.text, said.turn.person.local(said.turn.unit.now)
    days = days_named(text, now, said.turn.locale.language)
    if len(days) != 1 or days[0].day != now.date():
        return None
    words = next((each.words for each in clauses_of(text) if days[0].said in each.text), [])
    rest = without("padding", without("just_one", words))
    answers = holds("took", words) or holds("skipping", words)
    ends_it = rest and re.search(r"(?:night|ing|noon)'?s$", rest[-1])
    return days[0].said if answers and ends_it and not holds("negation", words) else None


def _taken(said: Said) -> Step:
    what, medicines = which(said) or _the_lot(said), medicines_named(said)
    if not what and said.reading.open == "reminder":
        # With no name, "I took my pills" would answer the errand that has just come up.
        what = next(filter(names_pills, words_of(said.reading.text)), None)
    if what and _names_a_whole_round(said, what):
        what = f"all {what}"
    elif len(medicines) == 1 and what == medicines[0] and (amount := amount_ending(words_before(said))):
        what = f"{amount} {what}"
    return calling(
        "manage_reminders",
        action="taken",
        what=what,
        when=said.span("when") or _whose_time(said),
        medicine=bool(medicines) or None,
    )


def as_taken(said: Said) -> Said:
    """For words that the model took for another act, whose other spans would hide the medicine."""
    kept = ("med", "when")
    spans = {kind: each for kind, each in said.reading.spans.items() if kind in kept}
    places = {kind: each for kind, each in said.reading.places.items() if kind in kept}
    return Said(said.turn, replace(said.reading, act="dose_taken", spans=spans, places=places))


def asking(step: Step) -> Step:
    """The tool finds the dose, and asks about it by name before it notes anything."""
    return replace(step, arguments={**step.arguments, "unsure": True})


def is_of_their_child(said: Said) -> bool:
    return "parent" in said.turn.person.kinds and not holds("a_grown_up", words_of(said.reading.text))


def given_to_a_child(said: Said) -> Step | None:
    """A parent asks to have it noted. One that is on their list may be their own, so is asked about."""
    names, words = medicines_named(said), words_of(said.reading.text)
    if not names or holds("cannot_say", words) or holds("whether", words):
        return None
    step = _taken(as_taken(said))
    if any(is_one_of_theirs(said, name) for name in names):
        return step if _is_theirs_to_give(said) else asking(step)
    amounts = strengths_in(said.reading.text)
    if len(names) == len(amounts) == 1 and step.arguments["what"] == names[0]:
        return replace(step, arguments={**step.arguments, "what": f"{amounts[0]} {names[0]}"})
    return step


def _is_in_their_care(said: Said, owner: list[str]) -> bool:
    """A parent keeps the reminder for "her vitamin drops", and so answers for that dose."""
    words = words_of(said.reading.text)
    if is_of_their_child(said) and prompted(said):
        return True
    return holds("gave", words) and any(set(owner) & set(words_of(name)) for name in their_medicines(said))


def tells_of_taking(said: Said) -> bool:
    words = without("mistaken", words_of(said.reading.text))
    return holds("took", words) or holds("says_had_it", words) or goes_on_to_take_it(said.reading)


def _is_theirs_to_give(said: Said) -> bool:
    """Whether a parent's "she had her drops" answers the prompt just given for the baby's drops."""
    named = [thing(name) for name in said.each("med")]
    if not is_of_their_child(said) or not named:
        return False
    # A reminder for someone else's medicine has their name in it too.
    return all(any(name and name < thing(what) for what in prompted(said)) for name in named)


def _if_plainly_said(act: Act, planner: Planner) -> Planner:
    """A wrong record leads to a missed dose or a double one, so the model's word alone is not enough."""

    def guarded(said: Said) -> Step | None:
        clause, step = clause_of(said.reading), planner(said)
        if not step:
            return None
        words = words_of(said.reading.text)
        if act == "dose_taken" and holds("cannot_say", words):
            return dose_check(said)
        if act == "dose_taken" and holds("will_take", words) and not tells_of_taking(said):
            return calling("manage_reminders", action="not_taken", what=which(said))
        if act == "dose_taken" and words and not without("only_found", without("padding", words)):
            return asking(step)
        if act == "dose_taken" and holds("all_but", words):
            return all_but(said)
        if clause.is_anothers and not _is_theirs_to_give(said):
            return asking(step) if _is_in_their_care(said, clause.owner) else None
        if clause.asks and clause.name and act == "dose_taken":
            return about("did_i_take")(said)
        # "I'm not taking it" plainly skips a dose, but "I took no tablets" may only mean not yet.
        near = [*clause.before, *clause.name] if act == "dose_taken" else clause.before[-1:]
        settled = goes_on_to_take_it(said.reading) if act == "dose_taken" else holds("skipping", words)
        put_off = act == "dose_taken" and any(
            holds(name, near[-_JUST_BEFORE:]) for name in ("left_over", "skipping")
        )
        denied = (holds("no_dose", near) or put_off) and clause.name and not settled
        # With no `when`, a dose that was taken on another day would be noted as today's.
        undated = (
            holds("earlier_day", [*clause.before, *clause.after])
            or "yesterday" in to_symbols(" ".join(clause.after), said.turn.locale.language).split()
        )
        if undated and not said.span("when"):
            return about("did_i_take")(said)
        return asking(step) if denied or clause.asks else step

    return guarded


def _put_off_until(said: Said) -> Step | None:
    """ "Not till after nine" skips nothing. "Not till Friday" does."""
    turn, words, when = said.turn, words_of(said.reading.text), said.span("when")
    until = next((at for at in range(len(words)) if length_at("not_before", words, at)), None)
    if until is None or not prompted(said):
        return None
    now, rest = turn.person.local(turn.unit.now), " ".join(words[until + 1 :])
    pointer = refers_to(when or rest, now, turn.locale.language)
    if pointer.days - {now.date()}:
        return None
    if when and pointer.clocks:
        hour = " ".join(without("for_later", without("not_before", words_of(when))))
        return calling("manage_reminders", action="snooze", what=which(said), when=hour)
    later = pointer.parts or holds("for_later", words[until + 1 :])
    return calling("manage_reminders", action="not_taken", what=which(said)) if later else None


def _opens_with_taking(said: Said) -> bool:
    """The "not" of "that's gone down, so I'll not go far" is about something else."""
    first, *rest = clauses_in(said.reading.text, "gives_a_reason") or [""]
    if not rest or said.reading.chance("dose_taken") < _MAY_BE_TAKEN:
        return False
    doubted = any(holds(name, words_of(first)) for name in ("no_dose", "left_over", "will_take"))
    return not doubted and Clause(first).at_a_prompt.chance("dose_taken") >= _PLAINLY


def _skipped(said: Said) -> Step | None:
    """ "I did not take it" puts the record right. They may still mean to, so they are asked again later."""
    words = words_of(said.reading.text)
    if holds("will_take", words) and not any(
        holds(name, words) for name in ("skipping", "negation", "next_time")
    ):
        return calling("manage_reminders", action="not_taken", what=which(said))
    if step := _put_off_until(said):
        return step
    only_denies = holds("did_not_take", words) and not holds("skipping", words) and not said.span("when")
    if not said.span("when") and (when := _whose_time(said)):
        return calling("manage_reminders", action="skipped", what=which(said), when=when)
    return about("not_taken" if only_denies else "skipped")(said)


dose_taken = _if_plainly_said("dose_taken", _taken)
dose_skipped = _if_plainly_said("dose_skipped", _skipped)


def not_yet(said: Said) -> Step | None:
    """Just after a prompt, a time says when they will take it, and not which dose is meant."""
    when, words = said.span("when"), words_of(said.reading.text)
    denies = holds("no_dose", words[1:]) or holds("left_over", words) or holds("whether", words)
    if holds("took", words) and not denies and not said.reading.all("med"):
        # The no of "no, I've had it" answers something else.
        return asking(_taken(said))
    if _opens_with_taking(said):
        return asking(_taken(said))
    if step := _put_off_until(said):
        return step
    if when and read_minutes(when, said.turn.locale.language):
        return about("snooze")(said)
    when = None if said.reading.open == "dose" else when
    return calling("manage_reminders", action="not_taken", what=which(said), when=when)
