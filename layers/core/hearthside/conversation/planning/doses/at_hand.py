"""The medicines and doses that words may be about."""

from hearthside.conversation.planning.steps import Said
from hearthside.language.scheme import Act
from hearthside.medicines.doses import ANSWER_WITHIN, Dose, open_doses, recent_doses
from hearthside.medicines.names import thing
from hearthside.reminders.dose_finding import last_said
from hearthside.reminders.keeping import reminders_of
from hearthside.reminders.managing import standing_named

OTHER_REQUESTS: tuple[Act, ...] = (
    "remind",
    "med_add",
    "timer",
    "message",
    "remind_change",
    "snooze",
    "practice_start",
)


def their_medicines(said: Said) -> list[str]:
    kept = reminders_of(said.turn.unit, said.turn.person.id) if len(said.turn.maybe) == 1 else []
    return [each.what for each in kept if each.medicine]


def prompted_doses(said: Said) -> list[Dose]:
    """The doses of the last prompt, which is what "it" means."""
    turn = said.turn
    return last_said(turn.unit.now, recent_doses(turn.unit, turn.person.id)) if len(turn.maybe) == 1 else []


def unanswered_doses(said: Said) -> list[Dose]:
    """The doses of the last prompt or else, however long ago they were asked about, today's open ones."""
    turn = said.turn
    if (due := prompted_doses(said)) or len(turn.maybe) > 1:
        return due
    today = turn.person.local(turn.unit.now).date()
    return [dose for dose in open_doses(turn.unit, turn.person.id) if dose.day == today]


def prompted(said: Said) -> list[str]:
    return [dose.what for dose in prompted_doses(said)]


def just_due(said: Said) -> str | None:
    return ", ".join(prompted(said)) or None


def just_noted(said: Said) -> list[Dose]:
    turn = said.turn
    noted = (dose for dose in recent_doses(turn.unit, turn.person.id) if dose.state == "taken")
    return [dose for dose in noted if dose.answered and turn.unit.now - dose.answered <= ANSWER_WITHIN]


def is_one_of_theirs(said: Said, name: str) -> bool:
    return bool(thing(name) and their_medicines(said)) and any(
        each.medicine for each in standing_named(said.turn, name)
    )
