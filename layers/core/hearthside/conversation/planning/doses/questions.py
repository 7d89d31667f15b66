"""Questions about a dose: whether it was taken, and whether to take it."""

from dataclasses import replace

from hearthside import answers
from hearthside.conversation.planning.clauses import clauses_of
from hearthside.conversation.planning.doses.at_hand import is_one_of_theirs, just_due, their_medicines
from hearthside.conversation.planning.medicines import clause_of
from hearthside.conversation.planning.naming import about, which
from hearthside.conversation.planning.steps import Said, Step, calling
from hearthside.language.tokens import words_of
from hearthside.language.word_lists import holds
from hearthside.medicines.doses import recent_doses
from hearthside.medicines.known import is_known
from hearthside.medicines.names import thing
from hearthside.reminders.dose_record import pick_doses

_ABOUT_TAKING_MORE = ("medicines.missed_dose", "medicines.extra_dose")
_MIXING, _THINNED = "medicines.mixing", "medicines.blood_thinner"
_LIKELY = 0.5
_JUST_BEFORE = 4


def dose_check(said: Said) -> Step | None:
    """Asked "did you set it?", the question is about the reminder and not the dose."""
    if holds("did_you_set", words_of(said.reading.text)):
        return calling("manage_reminders", action="list")
    what = which(said) or (None if said.span("when") else just_due(said))
    return calling("manage_reminders", action="did_i_take", what=what, when=said.span("when"))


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
