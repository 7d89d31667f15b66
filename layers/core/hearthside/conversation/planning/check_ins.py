"""Requests about check-ins and time away."""

import re
from collections.abc import Mapping

from hearthside.conversation.planning.steps import Planner, Said, Step, calling
from hearthside.incidents.check_ins import Watch
from hearthside.language.clauses import clauses_in
from hearthside.language.scheme import Act
from hearthside.language.times import read_days_off
from hearthside.language.times.clock import Symbols
from hearthside.language.times.symbols import to_symbols
from hearthside.language.tokens import words_of
from hearthside.language.word_lists import holds, is_only, length_at, without
from hearthside.people.contacts import Circle
from hearthside.people.naming import labels_of

_A_HINT, _LONGEST_STAY = 0.05, 6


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


def _days_in(said: Said) -> str:
    """Where the model has marked no time, the end of a clause that reads as the longest stay."""
    turn = said.turn
    today, language = turn.person.local(turn.unit.now).date(), turn.locale.language
    clauses = (without("asking_nicely", words_of(clause)) for clause in clauses_in(said.whole))
    ends = (" ".join(words[at:]) for words in clauses for at in range(len(words))[-_LONGEST_STAY:])
    stays = {
        end: (days[1] - (days[0] or today)) for end in ends if (days := read_days_off(end, today, language))
    }
    return said.span("when") or max(stays, key=lambda end: (stays[end], -len(end)), default="")


def away_in_passing(said: Said) -> Step | None:
    """Days away that are told as news would otherwise alert family to every missed check-in."""
    turn = said.turn
    if said.reading.chance("away") < _A_HINT or len(turn.maybe) > 1:
        return None
    watch = turn.unit.get(Watch, turn.person.id)
    own = holds("speaking_of_myself", words_of(clauses_in(said.whole)[0]))
    return _away(said) if own and watch and watch.times and _days_in(said) else None


def _stop(said: Said) -> Step:
    """With days named it is only a pause. Otherwise silence would alert nobody once they are home."""
    turn, when = said.turn, _days_in(said)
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


def _away(said: Said) -> Step | None:
    words, contacts = words_of(said.whole), said.turn.unit.need(Circle).contacts
    first = words_of(re.split(r"['’]", said.whole)[0])[:1]
    asks = holds("speaking_of_myself", words) or holds("to_me", words) or holds("checking_on_me", words)
    if not asks and any(labels_of(each).intersection(first) for each in contacts):
        # "Anna's away till Friday" is news of her.
        return None
    when = _days_in(said)
    if not when and holds("unknown_end", words_of(said.reading.text)):
        when = "until_heard"
    return calling("set_check_ins", away=when)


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
