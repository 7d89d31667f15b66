"""Words that change what Hearthside last read back."""

from itertools import dropwhile, takewhile
from typing import Any

from hearthside.conversation.planning.home import about_the_item
from hearthside.conversation.planning.steps import Said, Step, calling
from hearthside.language.times import find_day, read_change, read_time
from hearthside.language.times.schedule import Schedule
from hearthside.language.times.symbols import to_symbols
from hearthside.language.tokens import Word, sentences_of, words_in, words_of
from hearthside.language.word_lists import holds, length_at, without
from hearthside.reminders.keeping import meals_of
from hearthside.turns import Turn
from hearthside.wording import Language

_LONGEST_AMENDING = 8


def amended(said: Said) -> Step | None:
    last = said.last
    if last.tool == "check_item" and "item" in last.facts:
        return about_the_item(said, "model")
    open_to_change = [*last.arguments, *(["send_to", "only"] if last.tool == "order_supplies" else [])]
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
    turn, last = said.turn, said.last
    if last.tool != "set_reminder" or not (last.proposal or last.agreed):
        return None
    parts = said.whole.replace(",", " ").split()
    for at in range(1, min(len(parts), _LONGEST_AMENDING)):
        lead = without("padding", words_of(" ".join(parts[:at])))
        if holds("amending", lead[-3:]) and not without("refusal", without("amending", lead)):
            rest = " ".join(parts[at:])
            if _changed_time(turn, last.arguments["when"], rest):
                return rest
    if said.reading.act == "amend" and not said.reading.spans:
        # A clause such as "every day" is read back whole, so whatever stood beside it can still be put right.
        clauses = (clause.strip() for clause in said.whole.split(","))
        return next((each for each in clauses if _changed_time(turn, last.arguments["when"], each)), None)
    return None


def another_hour(said: Said) -> Step | None:
    """Asked whether ten is in the morning, "no, make it eleven" keeps the day and the task."""
    last, words = said.last, words_in(said.whole)
    if last.tool != "set_reminder" or last.wanted != "when" or not holds("amending", words_of(said.whole)):
        return None
    language = said.turn.locale.language
    starts = (word.start for word in words if _opens_an_hour(word, language))
    new = said.whole[next(starts, len(said.whole)) :]
    when = _with_another_hour(str(last.arguments.get("when", "")), new, language)
    return Step(last.tool, {**last.arguments, "when": when}) if when else None


def corrected_time(said: Said) -> str | None:
    """The time that is meant by "tomorrow at ten, no, make it half past nine"."""
    turn, text, times = said.turn, said.reading.text, said.each("when")
    if len(times) != 2 or len(places := said.reading.places["when"]) != 2:
        return None
    if not holds("amending", words_of(text[places[0] + len(times[0]) : places[1]])):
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


def _changed_time(turn: Turn, old: str, new: str, *, daily: bool = False) -> Schedule | None:
    now, zone, language = turn.unit.now, turn.person.zone, turn.locale.language
    before = read_time(old, now, zone, language, meals=meals_of(turn.unit, turn.person.id), daily=daily)
    after = read_change(new, before, now, zone, language) if isinstance(before, Schedule) else None
    return after if isinstance(after, Schedule) else None


def with_the_old_days(said: Said, old: str, new: str, *, daily: bool = False) -> str:
    """After "every day at eight", "make it nine" is still every day."""
    after = _changed_time(said.turn, old, new, daily=daily)
    return after.describe(said.turn.locale, None, said.turn.person.zone) if after else new
