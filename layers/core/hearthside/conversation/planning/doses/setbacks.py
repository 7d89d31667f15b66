"""What keeps someone from a medicine: they have none left, or it makes them feel bad."""

from dataclasses import replace

from hearthside.conversation.planning.clauses import clauses_of
from hearthside.conversation.planning.doses.at_hand import just_noted, prompted_doses, unanswered_doses
from hearthside.conversation.planning.doses.telling import tells_of_taking
from hearthside.conversation.planning.steps import Said, Step, calling
from hearthside.language.scheme import Act
from hearthside.language.tokens import words_of
from hearthside.language.word_lists import holds, length_at, without
from hearthside.medicines.names import is_dose, names_pills
from hearthside.reminders.dose_record import pick_doses
from hearthside.reminders.setbacks import Reason

_POSSIBLE = 0.3
_SHORT_OF_IT: tuple[Act, ...] = ("med_low", "dose_not_yet", "dose_skipped")


def _reason(said: Said) -> Reason | None:
    words = words_of(said.reading.text)
    is_short = is_out(said) or said.reading.act == "med_low"
    if is_short and holds("being_fetched", words) and not holds("refill", words):
        return "being_fetched"
    if is_out(said):
        return "ran_out"
    if holds("side_effects", words):
        return "side_effects"
    return "unwilling" if _does_not_want_it(said) else None


def _does_not_want_it(said: Said) -> bool:
    """What is not wanted must be the dose, or the taking of it, and not "I don't want to be late"."""
    for clause in clauses_of(said.reading.text):
        for at in range(len(clause.words)):
            if size := length_at("not_wanting", clause.words, at):
                rest = without("taking_or_giving", without("small", clause.words[at + size :]))
                named = {word for name in said.each("med") for word in words_of(name)}
                return not rest or holds("something", rest[:1]) or rest[0] in named or names_pills(rest[0])
    return False


def unwilling(said: Said) -> Step | None:
    """Not wanting the dose that is due is a refusal, though the words may read as a complaint."""
    words = words_of(said.reading.text)
    if not holds("not_wanting", words) or said.reading.act not in (
        "chat",
        "report",
        "feeling",
        "dose_skipped",
    ):
        return None
    if holds("for_later", words) or not _does_not_want_it(said) or not prompted_doses(said):
        return None
    named = pick_doses(said.turn, prompted_doses(said), ", ".join(said.each("med")), None)
    doses = ",".join(dose.id for dose in named)
    return calling("manage_reminders", action="skipped", what=doses, unsure=True) if doses else None


def is_out(said: Said) -> bool:
    """The model has one act for running low and for running out."""
    return holds("none_left", without("nearly_out", words_of(said.reading.text)))


def running_low(said: Said) -> Step:
    # A time here is more often when it runs out than when to be reminded.
    what = ", ".join(said.each("med")) or None
    if (
        not what
        and len(said.turn.maybe) == 1
        and len(lately := prompted_doses(said) or just_noted(said)) == 1
    ):
        what = lately[0].what
    return calling("manage_reminders", action="running_low", what=what, reason=_reason(said))


def out_at_a_prompt(said: Said) -> Step | None:
    reading, words = said.reading, words_of(said.reading.text)
    if not is_out(said) or (tells_of_taking(said) and not holds("earlier_day", words)):
        return None
    if not (due := unanswered_doses(said)):
        return None
    of_pills = reading.act == "report" and any(is_dose(word, None) for word in words)
    if not (of_pills or holds("out_of_them", words) or reading.chance(*_SHORT_OF_IT) >= _POSSIBLE):
        return None
    named = pick_doses(said.turn, due, ", ".join(said.each("med")) or None, None)
    # They may be out of another medicine than the one that is due.
    return (
        calling("manage_reminders", action="not_taken", what=",".join(dose.id for dose in named))
        if named
        else None
    )


def with_its_reason(said: Said, step: Step | None) -> Step | None:
    if step and step.arguments.keys() & {"also", "skipped"}:
        return before_stopping(said, step)
    if (
        not step
        or step.arguments.get("action") not in ("skipped", "not_taken")
        or not (reason := _reason(said))
    ):
        return step
    return replace(step, arguments={**step.arguments, "reason": reason})


def before_stopping(said: Said, step: Step | None) -> Step | None:
    """Whoever stops a medicine for how it makes them feel, on nobody's word, should hear to ask first."""
    own_choice = _reason(said) == "side_effects" and not holds("from_someone", words_of(said.reading.text))
    warns = own_choice and said.each("med")
    return replace(step, opening=said.turn.say("doses.setback.side_effects")) if step and warns else step
