"""Kitchen timers: starting one, asking after it, giving it longer and stopping it."""

from datetime import timedelta

from hearthside.conversation.planning.steps import Said, Step, calling
from hearthside.language.clauses import clauses_in
from hearthside.language.scheme import Act
from hearthside.language.times import read_minutes
from hearthside.language.times.symbols import UNKNOWN, to_symbols
from hearthside.language.tokens import words_in, words_of
from hearthside.language.word_lists import holds, is_only, length_at, without
from hearthside.medicines.names import thing
from hearthside.reminders.just_due import awaiting
from hearthside.reminders.keeping import Reminder, reminders_of
from hearthside.reminders.managing import minutes_left

_MAY_ASK: tuple[Act, ...] = ("unserved", "remind_list", "timer", "ask_time", "chat")
_MAY_LENGTHEN: tuple[Act, ...] = ("timer", "snooze", "remind_change", "amend", "unserved")
_LONGEST_NAME = 3


def start_timer(said: Said) -> Step:
    turn, when, language = said.turn, said.span("when"), said.turn.locale.language
    if minutes := read_minutes(when or "", language) or read_minutes(said.whole, language):
        when = turn.say("conversation.in_minutes", minutes=minutes)
    if what := said.span("what") or _what_it_is_for(said):
        name = turn.say("conversation.timer_for", what=what)
    else:
        name = turn.say("conversation.timer_of" if minutes else "conversation.timer", minutes=minutes)
    return calling("set_reminder", what=name, when=when, medicine=False, timer=True)


def _what_it_is_for(said: Said) -> str | None:
    """The "the pizza" of "a timer for the pizza 15 minutes"."""
    for clause in clauses_in(said.whole, "joiner", "padding", "speaking_of_myself"):
        words, folded = words_in(clause), words_of(clause)
        for at in range(len(words)):
            if not (size := length_at("timer_is_for", folded, at)):
                continue
            end = at + size
            while end < len(words) and to_symbols(folded[end], said.turn.locale.language) == UNKNOWN:
                end += 1
            if 0 < end - at - size <= _LONGEST_NAME:
                return clause[words[at + 1].start : words[end - 1].end]
    return None


def about_a_timer(said: Said) -> Step | None:
    """People speak of a timer by what is cooking, which it may never have been told."""
    turn, act, words = said.turn, said.reading.act, words_of(said.reading.text)
    cued = any(holds(name, words) for name in ("time_left", "how_long", "a_timer", "longer"))
    if not cued or act not in (*_MAY_ASK, *_MAY_LENGTHEN) or len(turn.maybe) > 1:
        return None
    if act == "unserved" and holds("starting_a_timer", words):
        return start_timer(said)
    running = [each for each in reminders_of(turn.unit, turn.person.id) if minutes_left(turn, each)]
    timers = [each for each in running if each.timer]
    named = [each for each in running if set(without("a_timer", [*thing(each.what)])) & set(words)]
    if minutes := read_minutes(said.whole, turn.locale.language):
        another = holds("another_timer", words) or (said.span("what") and not named)
        longer = holds("longer", words) and act in _MAY_LENGTHEN and not another
        meant = [each for each in named if each.timer] or (timers if said.reading.open != "reminder" else [])
        return _longer(meant[0], minutes) if longer and len(meant) == 1 else None
    if (
        timers
        and holds("ending_a_timer", words)
        and holds("a_timer", words)
        and not holds("asks_when", words)
    ):
        ids = ",".join(each.id for each in named or timers)
        return calling("manage_reminders", action="cancel", what=ids)
    asks = (
        holds("time_left", words)
        or (named and holds("how_long", words))
        or (timers and holds("a_timer", words) and act != "timer")
    )
    ids = ",".join(each.id for each in named or timers or running)
    return calling("manage_reminders", action="list", what=ids) if asks and ids and act in _MAY_ASK else None


def _longer(timer: Reminder, minutes: int) -> Step:
    assert timer.due, "only a running timer has minutes left"
    when = (timer.due + timedelta(minutes=minutes)).isoformat()
    return calling("manage_reminders", action="change", what=timer.id, when=when)


def another_length(said: Said) -> Step | None:
    """ "No, I said twenty", just after a timer has started."""
    if said.reading.act not in ("no", "amend", "answer"):
        return None
    turn, last = said.turn, said.last
    if not last.arguments.get("timer") or last.wanted:
        return None
    language = turn.locale.language
    numbers = [each for each in to_symbols(said.whole, language).split() if each.isdecimal()]
    if len(numbers) != 1 or said.span("what") or holds("longer", words_of(said.whole)) or last.proposal:
        return None
    when = turn.say("conversation.in_minutes", minutes=read_minutes(said.whole, language) or numbers[0])
    name = last.arguments["what"]
    # One that is known only by its length is called by its new length.
    renamed = turn.say("conversation.timer_of", minutes=read_minutes(when, language))
    unnamed = any(map(str.isdecimal, words_of(name)))
    return calling(
        "manage_reminders", action="change", what=name, when=when, new_what=renamed if unnamed else None
    )


def hushed(said: Said) -> Step | None:
    """ "Okay, stop", just after a timer or a reminder."""
    words = " ".join(without("padding", without("assent", words_of(said.reading.text))))
    due = (
        is_only("hushing", words)
        and said.reading.open in ("none", "reminder")
        and len(said.turn.maybe) == 1
        and not said.last.tool
        and awaiting(said.turn)
    )
    return calling("manage_reminders", action="done") if due and due[0] == "reminder" else None
