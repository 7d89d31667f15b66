"""Questions about a dose: whether it was taken, and whether to take it."""

from dataclasses import replace

from hearthside import answers
from hearthside.base.replies import Reply, spoken
from hearthside.conversation.planning.clauses import DOSE_ANSWERS, clauses_of
from hearthside.conversation.planning.doses.at_hand import (
    OTHER_REQUESTS,
    is_one_of_theirs,
    just_due,
    prompted_doses,
    their_medicines,
)
from hearthside.conversation.planning.medicines import clause_of
from hearthside.conversation.planning.naming import about, which
from hearthside.conversation.planning.steps import Said, Step, calling
from hearthside.language.times.references import days_named
from hearthside.language.tokens import words_of
from hearthside.language.word_lists import holds, length_at
from hearthside.medicines.doses import recent_doses
from hearthside.medicines.known import is_known, kinds_of
from hearthside.medicines.names import thing
from hearthside.reminders.dose_record import pick_doses
from hearthside.reminders.managing import standing_named

_ABOUT_TAKING_MORE = ("medicines.missed_dose", "medicines.extra_dose")
_MIXING, _THINNED = "medicines.mixing", "medicines.blood_thinner"
_LIKELY = 0.5
_JUST_BEFORE = 4


def dose_check(said: Said) -> Step | None:
    """Asked "did you set it?", the question is about the reminder and not the dose."""
    if holds("did_you_set", words_of(said.reading.text)):
        return calling("manage_reminders", action="list")
    when = _time_asked_about(said)
    what = which(said) or (None if when else just_due(said))
    return calling("manage_reminders", action="did_i_take", what=what, when=when)


def _time_asked_about(said: Said) -> str | None:
    """ "Or was that yesterday?" asks about today. Yesterday's "taken" would pass for the answer."""
    text, now = said.reading.text, said.turn.person.local(said.turn.unit.now)
    days = days_named(text, now, said.turn.locale.language)
    earlier = next((each for each in days if each.day < now.date()), None)
    lead = words_of(text.partition(earlier.said)[0]) if earlier else []
    return None if holds("or_else", lead) else said.span("when")


def if_left_out(said: Said) -> Step | None:
    """Whoever asks what would happen without a dose must not be warned against taking more."""
    turn, words = said.turn, words_of(said.reading.text)
    asks = next((at for at in range(len(words)) if length_at("what_if", words, at)), None)
    if asks is None or turn.grade.level != "green" or said.reading.act in OTHER_REQUESTS:
        return None
    if not holds("going_without", words[asks:]) or said.reading.open in ("message", "practice", "note"):
        return None
    due = prompted_doses(said) if said.reading.chance("dose_advice", *DOSE_ANSWERS) >= _LIKELY else []
    own = [name for name in said.each("med") if is_one_of_theirs(said, name)]
    names = [each.what for name in own for each in standing_named(turn, name)]
    if not any(is_known(word) for word in words):
        names = names or [dose.what for dose in due]
    if not names:
        return None
    for_seizures = any("seizure" in kinds_of(word) for name in names for word in thing(name))
    risk = turn.say("doses.left_out.seizure" if for_seizures else "doses.left_out.any")
    return Step(reply=Reply(spoken(risk, turn.say("doses.left_out.ask"))))


def asked_among_other_words(said: Said) -> Step | None:
    """The crew's "when did she last have it?" matters more than the news that they have come."""
    reading = said.reading
    if not reading.all("med") or reading.act not in ("over", "back", "chat", "worse", "did_step", "better"):
        return None
    for clause in clauses_of(reading.text):
        names = [name for name in said.each("med") if name in clause.text and is_one_of_theirs(said, name)]
        if names and clause.alone.chance("dose_check") >= _LIKELY:
            return calling("manage_reminders", action="did_i_take", what=", ".join(names))
    return None


def _mixes(said: Said) -> bool:
    """Whether something else is to be taken with a listed medicine. The model may not know its name."""
    text, theirs = (
        said.reading.text,
        {name: is_one_of_theirs(said, name) for name in said.each("med") if thing(name)},
    )
    leads = [words_of(text[: text.find(name)]) for name, listed in theirs.items() if listed]
    along = any(
        holds("along_with", lead[-_JUST_BEFORE:]) and holds("taking_or_giving", lead) for lead in leads
    )
    return along or len(set(theirs.values())) == 2


def beside_their_own(said: Said) -> Step | None:
    """Whoever asks about a medicine that is not on their list would be taking it with those that are."""
    turn, words = said.turn, words_of(said.reading.text)
    names = [name for name in said.each("med") if any(map(is_known, words_of(name)))]
    own = their_medicines(said) if names and holds("speaking_of_myself", words) else []
    new = [name for name in names if own and not is_one_of_theirs(said, name)]
    if not new or clause_of(said.reading).is_anothers or holds("giving_to_another", words):
        return None
    if answers.fits(_THINNED, " ".join([*own, *new])):
        return Step(reply=answers.reply_with(turn.locale, _THINNED))
    had = pick_doses(turn, recent_doses(turn.unit, turn.person.id), ", ".join(new), None)
    settled = had or holds("how_much", words) or answers.find(said.reading)
    return None if settled else Step(reply=answers.reply_with(turn.locale, _MIXING))


def dose_advice(said: Said) -> Step | None:
    record = about("should_i_take")(said)
    answer = answers.find(said.reading)
    if (step := beside_their_own(said)) and not (answer and answer.is_grave):
        return step
    if not answer:
        return Step(reply=answers.reply_with(said.turn.locale, _MIXING)) if _mixes(said) else record
    reply = answers.reply(said.turn.locale, said.reading)
    # Whoever thinks of taking more should also hear what they have already taken.
    if record and answer.id in _ABOUT_TAKING_MORE and their_medicines(said):
        return replace(record, opening=reply.speech)
    return Step(reply=reply)
