"""Words that change what Hearthside last read back."""

from itertools import dropwhile, pairwise, takewhile
from typing import Any

from hearthside.conversation.planning.home import about_the_item
from hearthside.conversation.planning.steps import Said, Step, calling
from hearthside.language.clauses import PAUSE, clauses_in
from hearthside.language.times import find_day, read_change, read_time
from hearthside.language.times.clock import PART, Symbols
from hearthside.language.times.schedule import Schedule, day_name
from hearthside.language.times.symbols import UNKNOWN, to_symbols
from hearthside.language.tokens import Word, sentences_of, words_in, words_of
from hearthside.language.word_lists import holds, is_only, length_at, without
from hearthside.reminders.bare_hours import read_when
from hearthside.wording import Language

_LONGEST_AMENDING = 8


def amended(said: Said) -> Step | None:
    last = said.last
    if last.tool == "check_item" and "item" in last.facts:
        return about_the_item(said, "model")
    open_to_change = [*last.arguments, *(["send_to", "only"] if last.tool == "order_supplies" else [])]
    open_to_change += ["when"] if last.arguments.get("action") == "running_low" else []
    changes: dict[str, Any] = {name: value for name in open_to_change if (value := said.argument(name))}
    if "only" in changes:
        changes["only"] = said.each("item")
    return changed(said, changes)


def changed(said: Said, changes: dict[str, Any]) -> Step | None:
    last = said.last
    if last.tool == "set_reminder" and last.agreed and changes:
        new = {"when": changes.get("when"), "new_what": changes.get("what")}
        return calling("manage_reminders", action="change", what=last.arguments["what"], **new)
    if last.tool == "set_reminder" and "when" in changes and "what" not in changes:
        changes["when"] = with_the_old_days(said, last.arguments["when"], changes["when"])
    adds = "contact" in changes and last.tool == "notify_trusted_contact" and last.proposal
    if adds and holds("as_well", words_of(said.reading.text)):
        changes["contact"] = f"{last.arguments['contact']}, {changes['contact']}"
    # "And Jordan too", after a yes, asks for the same thing for someone else.
    if changes and (last.proposal or last.wanted or (last.agreed and changes.keys() == {"contact"})):
        return Step(last.tool, {**last.arguments, **changes})
    if last.proposal and not last.agreed:
        return Step(last.tool, last.arguments, opening=said.turn.say("conversation.what_to_change"))
    return None


def only_a_new_time(said: Said) -> str | None:
    """The "ten" of "no, make it ten", which is too little for the model to know as a time."""
    last = said.last
    if last.tool != "set_reminder" or not (last.proposal or last.agreed):
        return None
    if half := _only_a_half(said):
        return f"{last.arguments['when']}, {half}"
    corrects = said.reading.act == "no" and holds("amending", words_of(said.whole))
    if corrects and len(said.each("when")) == 1 and not said.span("what"):
        return said.span("when")
    parts = said.whole.replace(",", " ").split()
    for at in range(1, min(len(parts), _LONGEST_AMENDING)):
        lead = without("padding", words_of(" ".join(parts[:at])))
        # In "no, every day", nothing but a time follows the no.
        bare = is_only("plain_no", " ".join(lead)) and UNKNOWN not in to_symbols(
            " ".join(parts[at:]), said.turn.locale.language
        )
        if (bare or holds("amending", lead[-3:])) and not without("refusal", without("amending", lead)):
            rest = " ".join(parts[at:])
            # What follows a pause may only be the reason.
            first = next((each for each in PAUSE.split(said.whole) if parts[at] in each.split()), "")
            for new in (rest, first[first.find(parts[at]) :]):
                if new and _changed_time(said, last.arguments["when"], new):
                    return new
    if said.reading.act == "amend" and not said.reading.spans:
        # A clause such as "every day" is read back whole, so whatever stood beside it can still be put right.
        clauses = (clause.strip() for clause in said.whole.split(","))
        return next((each for each in clauses if _changed_time(said, last.arguments["when"], each)), None)
    return None


def _only_a_half(said: Said) -> str | None:
    """The "morning" of "no, in the morning", after a bare hour was taken for the evening's."""
    turn, words = said.turn, words_of(said.whole)
    line = Symbols(to_symbols(said.whole, turn.locale.language))
    halves = line.take_all(f"{PART}|[ap]m")
    denied = {after for word, after in pairwise(without("small", words)) if holds("leaving_out", [word])}
    meant = [found[0] for found in halves if not any(found[0] in to_symbols(each, "en") for each in denied)]
    if len(meant) != 1 or line.find(r"\d\S*|tomorrow|every|w\d") or holds("wishing_well", words):
        return None
    if said.reading.act not in ("no", "amend", "answer"):
        return None
    asked = read_time(said.last.arguments["when"], turn.unit.now, turn.person.zone, turn.locale.language)
    if isinstance(asked, Schedule) or asked.about != "half_of_day":
        return None
    return asked.choices[meant[0] not in ("am", "dawn", "morning")]


def another_hour(said: Said) -> Step | None:
    """Asked whether ten is in the morning, "no, make it eleven" keeps the day and the task."""
    last, words = said.last, words_in(said.whole)
    if last.tool != "set_reminder" or last.wanted != "when" or not holds("amending", words_of(said.whole)):
        return None
    language = said.turn.locale.language
    starts = (word.start for word in words if _opens_an_hour(word, language))
    new = said.span("when") or said.whole[next(starts, len(said.whole)) :]
    when = _with_another_hour(str(last.arguments.get("when", "")), new, language)
    return Step(last.tool, {**last.arguments, "when": when}) if when else None


def corrected_time(said: Said) -> str | None:
    """The time that is meant by "tomorrow at ten, no, make it half past nine"."""
    turn, text, times = said.turn, said.reading.text, said.each("when")
    if len(times) != 2 or len(places := said.reading.places["when"]) != 2:
        return None
    between = words_of(text[places[0] + len(times[0]) : places[1]])
    if not (holds("amending", between) or holds("plain_no", between)):
        return None
    language = turn.locale.language
    names_a_day = find_day(times[1], turn.person.local(turn.unit.now).date(), language)
    return None if names_a_day else _with_another_hour(times[0], times[1], language)


def new_and_old_hour(said: Said) -> tuple[str, str] | None:
    """The "at nine" and the "eight" of "it's at nine now instead of eight"."""
    language = said.turn.locale.language
    for sentence in sentences_of(said.reading.text):
        words, folded = words_in(sentence), words_of(sentence)
        for at in range(len(words)):
            size = length_at("in_place_of", folded, at)
            old = list(
                takewhile(lambda word: _is_of_a_time(word, language), words[at + size :] if size else [])
            )
            before = dropwhile(lambda word: holds("right_now", [word.folded]), reversed(words[:at]))
            new = list(takewhile(lambda word: _is_of_a_time(word, language), before))
            if all(any(_is_a_number(word, language) for word in side) for side in (old, new)):
                return sentence[new[-1].start : new[0].end], sentence[old[0].start : old[-1].end]
    return None


def retimed(said: Said, what: str | None) -> Step:
    """The "night" of "my night Keppra", or else the old hour, says which of its times is to move."""
    turn, hours, named = said.turn, new_and_old_hour(said), words_of(what or "")
    before = words_of(said.reading.text.partition(what)[0])[-1:] if what else []
    half = [word for word in before if holds("half_of_the_day", [word])]
    old = hours[1] if hours and not holds("half_of_the_day", [*half, *named]) else None
    when = hours[0] if hours else said.span("when")
    today, language = turn.person.local(turn.unit.now).date(), turn.locale.language
    if when and holds("only", words_of(said.whole)) and not find_day(when, today, language):
        # Without its day, "just for tomorrow" would move it for good.
        asides = (each for each in clauses_in(said.whole, "only") if length_at("only", words_of(each), 0))
        day = next(filter(None, (find_day(each, today, language) for each in asides)), None)
        when = f"{day_name(turn.locale, day, turn.unit.now, turn.person.zone)}, {when}" if day else when
    what = " ".join(filter(None, (*half, what, old))) or None
    return calling("manage_reminders", action="change", what=what, when=when, new_what=said.span("new"))


def _is_of_a_time(word: Word, language: Language) -> bool:
    return any(
        holds(name, [word.folded]) for name in ("time_word", "time_link", "time_opening")
    ) or _is_a_number(word, language)


def _is_a_number(word: Word, language: Language) -> bool:
    return to_symbols(word.folded, language)[:1].isdigit()


def _opens_an_hour(word: Word, language: Language) -> bool:
    return holds("opens_an_hour", [word.folded]) or _is_a_number(word, language)


def _with_another_hour(old: str, new: str, language: Language) -> str | None:
    """The old words for the day, around the new words for the hour."""
    words = words_in(old)
    numbers = [word for word in words if _is_a_number(word, language)]
    if not numbers or not any(_is_a_number(word, language) for word in words_in(new)):
        return None
    opening = next((word for word in words if holds("opens_an_hour", [word.folded])), numbers[0])
    return f"{old[: opening.start]}{new}{old[numbers[-1].end :]}"


def _changed_time(said: Said, old: str, new: str, *, daily: bool = False) -> Schedule | None:
    turn, what = said.turn, said.last.arguments.get("what", "")
    now, zone, language = turn.unit.now, turn.person.zone, turn.locale.language
    before = read_when(turn, old, what, daily=daily)
    after = read_change(new, before, now, zone, language) if isinstance(before, Schedule) else None
    return after if isinstance(after, Schedule) else None


def with_the_old_days(said: Said, old: str, new: str, *, daily: bool = False) -> str:
    """After "every day at eight", "make it nine" is still every day."""
    after = _changed_time(said, old, new, daily=daily)
    return after.describe(said.turn.locale, None, said.turn.person.zone) if after else new
