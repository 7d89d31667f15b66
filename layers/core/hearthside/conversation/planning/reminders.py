"""Requests to set, list or change reminders and medicines."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import dropwhile

from hearthside.companion.topics import topics_of
from hearthside.conversation.planning.amending import corrected_time, new_and_old_hour, retimed
from hearthside.conversation.planning.clauses import DOSE_ANSWERS
from hearthside.conversation.planning.doses.at_hand import their_medicines, unanswered_doses
from hearthside.conversation.planning.doses.checking import checked_answer
from hearthside.conversation.planning.doses.setbacks import before_stopping
from hearthside.conversation.planning.doses.telling import as_taken, dose_taken, tells_of_taking
from hearthside.conversation.planning.medicines import (
    clause_of,
    medicines_in,
)
from hearthside.conversation.planning.naming import about, which
from hearthside.conversation.planning.occasions import task_asked_for, time_asked_for, with_its_particulars
from hearthside.conversation.planning.steps import MAX_SHORT, Planner, Said, Step, calling, with_spans
from hearthside.conversation.planning.timers import start_timer
from hearthside.language.scheme import Act
from hearthside.language.times.tapers import amount_ending, is_in_steps
from hearthside.language.tokens import sentences_of, words_in, words_of
from hearthside.language.word_lists import holds, is_only, length_at, without
from hearthside.medicines.names import is_dose, is_errand, may_be_the_same, names_pills, thing
from hearthside.medicines.strengths import without_strength
from hearthside.reminders.just_due import awaiting
from hearthside.reminders.keeping import reminders_of
from hearthside.reminders.managing import loosely_named, standing_named

_LONGEST_NEWS = 12
_PLAINLY = 0.85
_EQUATES = ("the_same_thing", "is_called", "that_is")


def _remind(said: Said) -> Step | None:
    reading, medicine = said.reading, said.span("med")
    what, when = task_asked_for(said) or medicine, corrected_time(said) or time_asked_for(said)
    if _erases(said):
        return about("cancel")(said)
    if medicine and not said.span("what") and holds("refill", words_of(reading.text)):
        return calling("manage_reminders", action="running_low", what=medicine, when=when)
    if not when and (resumed := _resume(said)):
        return resumed
    if (
        not what
        and when
        and not holds("alarm", words_of(reading.text))
        and (step := _of_the_last(said, when))
    ):
        return step
    if not what and holds("alarm", words_of(reading.text)):
        what = said.turn.say("conversation.wake_up")
    what = _with_its_negation(said, what) or _beside_the_asking(said)
    what = what and (what if medicine else with_its_particulars(said, what))
    # A taper's amounts lie between its times, so it is read from the whole request.
    if medicine and is_in_steps(request := _from_the_first_span(said), said.turn.locale.language):
        what, when = medicine, request
    a_dose = True if medicine and what and medicine in what and not is_errand(what) else None
    return calling("set_reminder", what=what, when=when, medicine=a_dose)


def _of_the_last(said: Said, when: str) -> Step | None:
    """With nothing named, "remind me at eleven" is about whatever was just spoken of."""
    last = said.last
    if _beside_the_asking(said):
        return None
    if last.proposal and (last.tool == "set_reminder" or last.arguments.get("action") == "running_low"):
        return Step(last.tool, {**last.arguments, "when": when})
    if last.arguments.get("action") == "not_taken":
        return calling("manage_reminders", action="snooze", what=last.arguments.get("what"), when=when)
    just_rang = said.reading.open == "dose" or (said.reading.open == "reminder" and not last.tool)
    return calling("manage_reminders", action="snooze", when=when) if just_rang else None


def no_longer_wanted(said: Said) -> Step | None:
    """The model hears "don't remind me" as a reminder, a memory to forget, or a plan to stop."""
    if said.reading.act in ("message", "remind_pause", "remind_change", "snooze", *DOSE_ANSWERS):
        return None
    words = words_of(said.reading.text)
    if not holds("no_more_reminding", words) or holds(
        "before_remembering", without("no_more_reminding", words)
    ):
        return None
    at = next(at for at in range(len(words)) if length_at("no_more_reminding", words, at))
    what = which(said) or " ".join(words[at + length_at("no_more_reminding", words, at) :])[:MAX_SHORT]
    if not what or len(said.turn.maybe) > 1 or not loosely_named(said.turn, what):
        return None
    return before_stopping(
        said, calling("manage_reminders", action="cancel", what=what, when=said.span("when"))
    )


def _with_its_negation(said: Said, what: str | None) -> str | None:
    """Without its first two words, "not to tell Anna" would be a reminder to tell her."""
    text = said.reading.text
    lead = words_in(text[: max(0, text.find(what))])[-2:] if what else []
    negated = lead and length_at("wish_as_a_task", [word.folded for word in lead], 0)
    return f"{text[lead[0].start : lead[-1].end]} {what}" if negated else what


def _beside_the_asking(said: Said) -> str | None:
    """The news in "Anna's coming on Tuesday, don't let me forget", or after "remind me", without its time."""
    text, words = said.whole, words_in(said.whole)
    folded = [word.folded for word in words]
    for at, word in enumerate(words):
        if size := length_at("before_remembering", folded, at):
            after = sentences_of(text[words[at + size - 1].end :])[0]
            sides = (_untimed(said, side) for side in (after, text[: word.start]))
            return next(filter(_is_one_piece_of_news, sides), None)
    return None


def _untimed(said: Said, text: str) -> str:
    for when in said.reading.all("when"):
        text = text.replace(when, "")
    words = dropwhile(lambda word: is_only("padding", word), text.split())
    return " ".join(words).strip(" ,.;")


def _is_one_piece_of_news(text: str) -> bool:
    """A longer story would make a garbled reminder, so the person is asked instead."""
    bare = " ".join(without("before_remembering", without("no_message", words_of(text))))
    return bool(topics_of(bare)) and len(text.split()) <= _LONGEST_NEWS and len(sentences_of(text)) == 1


def _opening(said: Said) -> list[str]:
    """The words before the first span, which say what to do and not what the reminder is for."""
    start = min((places[0] for places in said.reading.places.values()), default=None)
    return without("padding", words_of(said.reading.text[:start]))


def _erases(said: Said) -> bool:
    words = _opening(said)
    return bool(length_at("erase", words, 0)) and holds("a_reminder", words)


def _unless_forbidden(planner: Planner) -> Planner:
    """Words such as "don't change my reminder" ask for nothing."""

    def guarded(said: Said) -> Step | None:
        words = _opening(said)
        size = length_at("do_not", words, 0)
        # A "no" before a pause answers something else: "no, cambie el recordatorio".
        forbids = size and length_at("alter", words, size) and "," not in said.reading.text.split()[0]
        return None if forbids else planner(said)

    return guarded


def _from_the_first_span(said: Said) -> str:
    text = said.reading.text
    start = min(places[0] for places in said.reading.places.values())
    return f"{amount_ending(text[:start]) or ''} {text[start:]}".strip()


def _add_medicines(said: Said) -> Step | None:
    medicines = medicines_in(said.reading, said.turn.locale.language)
    if len(medicines) == 1 and is_in_steps(request := _from_the_first_span(said), said.turn.locale.language):
        medicines[0] |= {"name": without_strength(medicines[0]["name"]), "when": request}
    if not medicines:
        return _remind(said)
    earlier, words = _still_unsaved(said, medicines), without("padding", words_of(said.reading.text))
    # "I also take it at noon" and "my sister takes it at noon" must not replace their own entry.
    before = clause_of(said.reading).before
    anothers = holds("my", before[:-2]) and not holds("myself", before)
    as_well = holds("too", words) or anothers or None
    step = calling("manage_reminders", action="add_medicines", medicines=medicines, as_well=as_well)
    if earlier and (length_at("plain_no", words, 0) or holds("amending", words)):
        names = said.turn.locale.listed([each["name"] for each in earlier])
        return replace(step, opening=said.turn.say("conversation.no_yes.medicines", what=names))
    # Someone who goes on to their next medicine, with no yes between, means the last one to be kept too.
    return replace(step, arguments={**step.arguments, "medicines": [*earlier, *medicines]})


def _still_unsaved(said: Said, new: list[dict[str, str]]) -> list[dict[str, str]]:
    last = said.last
    asked = (said.reading.open == "yesno" and last.proposal) or (said.reading.open == "when" and last.wanted)
    held = last.facts.get("medicines_so_far") or last.arguments.get("medicines", [])
    earlier: list[dict[str, str]] = held if asked else []
    # A medicine that is named again replaces its entry, unless the words add another time to it.
    adds = length_at("joiner", words_of(said.reading.text), 0)
    return [
        each
        for each in earlier
        if not any(
            may_be_the_same(each["name"], one["name"])
            and not (adds and each.get("when") not in (None, one.get("when")))
            for one in new
        )
    ]


def another_name(said: Said) -> Step | None:
    """ "The thyroid pill is the levothyroxine" teaches a name, whichever way round it is said."""
    names, text = said.each("med"), said.reading.text
    if len(names) != 2 or "?" in text or not their_medicines(said):
        return None
    rest = words_of(text.replace(names[0], " ", 1).replace(names[1], " ", 1))
    equates = any(holds(name, rest) for name in _EQUATES)
    for name in ("small", *_EQUATES, "padding", "plain_no", "plain_yes"):
        rest = without(name, rest)
    says_more = len(rest) > 1 or (rest and not holds("the_same_thing", words_of(text))) or holds("took", rest)
    own = [name for name in names if any(may_be_the_same(name, each) for each in their_medicines(said))]
    if says_more or not equates or len(own) != 1:
        return None
    medicine = {"name": own[0], "also_called": next(name for name in names if name != own[0])}
    return calling("manage_reminders", action="add_medicines", medicines=[medicine])


def _change(said: Said) -> Step | None:
    if not new_and_old_hour(said) and not said.span("when"):
        return _unless_resumed("change")(said)
    if (
        said.reading.open == "reminder"
        and not (which(said) or said.last.tool)
        and not holds("from_now_on", words_of(said.whole))
    ):
        # "Push it to tomorrow" is about the one that has just come up.
        return about("snooze")(said)
    return retimed(said, which(said) or _just_set(said))


def _cancel(said: Said) -> Step | None:
    what, words = which(said), words_of(said.whole)
    if not what and holds("everything", words) and holds("a_reminder", words):
        what = "all"
    what = what or _just_set(said)
    return before_stopping(
        said, calling("manage_reminders", action="cancel", what=what, when=said.span("when"))
    )


def _just_set(said: Said) -> str | None:
    """What "it" means just after one reminder was saved or listed."""
    last = said.last
    saved = last.tool == "set_reminder" and (last.agreed or (last.arguments.get("timer") and not last.wanted))
    return last.arguments.get("what") if saved else last.listed[0] if len(last.listed) == 1 else None


def _resume(said: Said) -> Step | None:
    if not holds("resume", words_of(said.reading.text)):
        return None
    return calling("manage_reminders", action="resume", what=which(said))


def _unless_resumed(action: str) -> Planner:
    return lambda said: (None if said.span("when") else _resume(said)) or about(action)(said)


def _done(said: Said) -> Step | None:
    """Just after a reminder, the rest of "got them out, they're in the sink" names no other one."""
    if _is_about_pills(said):
        return checked_answer(said, dose_taken(as_taken(said)))
    if tells_of_taking(said) and not which(said) and unanswered_doses(said):
        # "I've had it now" is likelier about the dose that is still open than about a later errand.
        return calling("manage_reminders", action="taken", unsure=True)
    stray = (
        said.reading.open == "reminder"
        and not standing_named(said.turn, which(said))
        and not said.each("med")
    )
    unprompted = said.reading.open != "reminder" and not which(said) and not awaiting(said.turn)
    if unprompted and said.reading.chance("remind_done") < _PLAINLY:
        # "I did some weeding" is news.
        return None
    return calling("manage_reminders", action="done") if stray else about("done")(said)


def _is_about_pills(said: Said) -> bool:
    """Only an errand that itself names pills, such as "collect my pills", is finished by words about them."""
    text, kept = said.reading.text, reminders_of(said.turn.unit, said.turn.person.id)
    if not (said.each("med") or is_dose(text, None)) or is_errand(text) or not their_medicines(said):
        return False
    of_pills = any(each.rang and is_errand(each.what) and names_pills(each.what) for each in kept)
    return tells_of_taking(said) or not of_pills


def _list(said: Said) -> Step | None:
    """Whoever asks "did you set the one about the bins?" wants it set if it was not."""
    what = said.span("what")
    if what and holds("did_you_set", words_of(said.reading.text)) and not loosely_named(said.turn, what):
        kept = reminders_of(said.turn.unit, said.turn.person.id)
        if not any(each.private_words or thing(what) & thing(each.what) for each in kept):
            return replace(calling("set_reminder", what=what), opening=said.turn.say("reminders.not_set"))
    return about("list")(said)


PLANNERS: Mapping[Act, Planner] = {
    "remind": _unless_forbidden(_remind),
    "timer": start_timer,
    "med_add": _add_medicines,
    "med_list": about("list_medicines"),
    "remind_pause": _unless_forbidden(_unless_resumed("pause")),
    "remind_list": _list,
    "remind_change": _unless_forbidden(_change),
    "remind_cancel": _unless_forbidden(_cancel),
    "remind_done": _done,
    "snooze": about("snooze"),
    "moved": with_spans("manage_reminders", {"action": "moved"}, place="place"),
}
