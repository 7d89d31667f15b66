"""Requests about check-ins and time away."""

from collections.abc import Mapping
from itertools import takewhile

from hearthside.conversation.planning.steps import Planner, Said, Step, calling
from hearthside.incidents.check_ins import Watch
from hearthside.language.clauses import clauses_in
from hearthside.language.scheme import Act
from hearthside.language.times import read_days_off
from hearthside.language.times.clock import Symbols
from hearthside.language.times.symbols import to_symbols
from hearthside.language.tokens import words_of
from hearthside.language.word_lists import holds, is_only, length_at, without


def why_none_came(said: Said) -> Step | None:
    """ "Weren't you going to check on me at one?" asks for no new time."""
    words = words_of(said.reading.text)
    asks = holds("were_you_not", words) and holds("checking_on_me", words)
    fits = said.reading.act not in ("message", "remind", "deadline", "checkin_stop", "away")
    return calling("set_check_ins") if asks and fits else None


def called_off_in_passing(said: Said) -> Step | None:
    """ "Don't check on me Saturday, I'm at Jo's" may read as news. It never ends check-ins for good."""
    words = without("padding", words_of(said.reading.text))
    starts = (at + size for at in range(len(words)) if (size := length_at("do_not", words, at)))
    if not any(
        length_at("checking_on_me", words, at) and holds("to_me", words[at : at + 4]) for at in starts
    ):
        return None
    step = _stop(said)
    return step if "times" not in step.arguments else calling("set_check_ins", away="")


def another_time(said: Said) -> Step | None:
    """ "And at nine too", just after check-ins were saved."""
    adds = said.span("when") and not said.span("what") and holds("too", words_of(said.whole))
    fits = (
        adds
        and said.reading.act in ("remind", "amend")
        and not holds("before_remembering", words_of(said.whole))
    )
    return _set(said) if fits and said.last.agreed and said.last.arguments.get("times") else None


def _set(said: Said) -> Step:
    """ "In the evening too" must not end the morning's."""
    turn, when = said.turn, said.span("when") or ""
    adds = when and holds("too", words_of(said.reading.text)) and len(turn.maybe) == 1
    watch = turn.unit.get(Watch, turn.person.id) if adds else None
    kept = [f"{at:%I:%M %p}" for at in watch.times] if watch and not watch.weekdays else []
    when = " ".join(word for word in when.split() if not is_only("too", word))
    return calling("set_check_ins", times=" & ".join([*kept, when]))


def _after_checking_on_me(said: Said) -> str:
    """The "tomorrow" of "don't check on me tomorrow", where the model has marked no time."""
    clauses = (without("padding", words_of(clause)) for clause in clauses_in(said.reading.text))
    words = next((clause for clause in clauses if holds("checking_on_me", clause)), [])
    return " ".join(reversed(list(takewhile(lambda word: not holds("to_me", [word]), reversed(words)))))


def _stop(said: Said) -> Step:
    """With days named it is only a pause. Otherwise silence would alert nobody once they are home."""
    turn, when = said.turn, said.span("when") or _after_checking_on_me(said)
    language, today = turn.locale.language, turn.person.local(turn.unit.now).date()
    line = Symbols(to_symbols(said.whole, language))
    for_good = line.find("every|plural")
    off = (
        {int(day[1]) for day in line.take_all(r"w(\d)")} if for_good and not line.find("to|except") else set()
    )
    watch = turn.unit.get(Watch, turn.person.id) if off and len(turn.maybe) == 1 else None
    if watch and watch.times and (kept := [day for day in watch.weekdays or range(7) if day not in off]):
        return calling("set_check_ins", weekdays=kept)
    if not for_good and read_days_off(when, today, language):
        return calling("set_check_ins", away=when)
    return calling("set_check_ins", times=[])


def _away(said: Said) -> Step:
    when = said.span("when")
    if not when and holds("unknown_end", words_of(said.reading.text)):
        when = "until_heard"
    return calling("set_check_ins", away=when or "")


def _back(said: Said) -> Step:
    watch = said.turn.unit.get(Watch, said.turn.person.id)
    was_away = watch and watch.has_time_away(said.turn.unit.now)
    return calling("set_check_ins", away="back") if was_away else calling("check_in")


PLANNERS: Mapping[Act, Planner] = {
    "checkin_set": _set,
    "checkin_wait": lambda said: calling("set_check_ins", grace_minutes=said.span("when") or ""),
    "checkin_stop": _stop,
    "checkin_ask": lambda said: calling("set_check_ins"),
    "away": _away,
    "back": _back,
    "own_phone": lambda said: calling("set_check_ins", address=said.span("address") or ""),
}
