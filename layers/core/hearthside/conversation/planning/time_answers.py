"""Answers to "What time?" and "In the morning or the evening?"."""

from hearthside.conversation.open_questions import LastTurn
from hearthside.conversation.planning.steps import Said
from hearthside.language.clauses import PAUSE
from hearthside.language.reading import Reading
from hearthside.language.scheme import Act
from hearthside.language.times import find_day
from hearthside.language.times.symbols import to_symbols
from hearthside.language.tokens import words_of
from hearthside.language.word_lists import holds, length_at, without

# A bare "morning" is also a greeting, and "not one, eight" opens like a refusal.
_MAY_HIDE_A_TIME: tuple[Act, ...] = ("answer", "amend", "yes", "no", "choose", "greet", "chat")
_MAY_ANSWER = 0.15


def time_among_other_words(said: Said) -> str | None:
    """The "morning" of "morning, silly", and the "8 at night" of "not 1! 8 at night"."""
    reading, language = said.reading, said.turn.locale.language
    # With two times to choose from, a "morning" that is no "good morning" is one of them.
    choosing = said.last.choices and not holds("wishing_well", words_of(reading.text))
    if reading.act not in _MAY_HIDE_A_TIME or not (
        choosing or reading.chance("answer", "amend") >= _MAY_ANSWER
    ):
        return None
    clauses = [words_of(clause) for clause in PAUSE.split(reading.text)]
    meant = [when for when in reading.all("when") if not _is_denied(reading, when)]
    if len(meant) < len(reading.all("when")) or any(length_at("leaving_out", words, 0) for words in clauses):
        return " ".join(meant) if meant and len(meant) < len(reading.all("when")) else None
    words = words_of(reading.text)
    halves = [word for word in words if holds("half_of_the_day", [word])]
    numbered = any(to_symbols(word, language)[:1].isdigit() for word in words)
    says_more = any(without("small", words_of(when)) != halves for when in reading.all("when"))
    plain = len(halves) == 1 and not numbered and not says_more and not holds("no_dose", words)
    return halves[0] if plain else None


def _is_denied(reading: Reading, when: str) -> bool:
    """Whether a negation leads up to it, as in "I don't go out at ten at night". A bare "no" is an answer."""
    lead = PAUSE.split(reading.text[: reading.text.find(when)])[-1]
    for other in reading.all("when"):
        lead = lead.rpartition(other)[2]
    words = words_of(lead) + words_of(when)[:1]
    return holds("leaving_out", words[-2:]) or holds("negation", without("plain_no", words))


def time_so_far(said: Said, answer: str, asked: LastTurn) -> str:
    """Nothing, if the answer gives the same day and an hour all over again."""
    turn, so_far = said.turn, str(asked.facts.get("when_so_far", ""))
    today, language = turn.person.local(turn.unit.now).date(), turn.locale.language
    day = find_day(answer, today, language)
    has_an_hour = any(symbol[0].isdigit() for symbol in to_symbols(answer, language).split())
    return "" if day and has_an_hour and day == find_day(so_far, today, language) else so_far
