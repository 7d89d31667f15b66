"""Making a step ready for its tool: code reads the words that the model found, and asks for the rest."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import time
from typing import Any

from hearthside.base.replies import Reply
from hearthside.conversation.planning.steps import Step
from hearthside.incidents.check_ins import watch_of
from hearthside.language.addresses import email_in, phone_in
from hearthside.language.times import (
    read_clock_times,
    read_days_off,
    read_last_day,
    read_minutes,
    read_weekdays,
)
from hearthside.language.tokens import words_of
from hearthside.language.word_lists import holds
from hearthside.turns import Turn

# For each tool, the arguments that it cannot do without, and the question that gets each.
_NEEDED = {
    "set_reminder": {"what": "what", "when": "when"},
    "notify_trusted_contact": {"contact": "contact", "message": "message"},
    "check_item": {"name": "item"},
    "remember_person": {"name": "name"},
}
_UP_BY, _NEARBY_HOURS = time(6), 3
_NAME_NOBODY = ("drill", "add_response_service")


def _times(turn: Turn, said: str) -> dict[str, Any] | None:
    times = read_clock_times(said, turn.locale.language) or _in_the_likely_half(turn, said)
    days = read_weekdays(said, turn.locale.language)
    if not (times and days):
        return None
    return {"times": [f"{at:%H:%M}" for at in times], **({"weekdays": days} if len(days) < 7 else {})}


def _in_the_likely_half(turn: Turn, said: str) -> list[time] | None:
    """A bare hour is near the one check-in that it replaces, and nobody wants one in the small hours."""
    halves = (
        read_clock_times(f"{said}, {turn.say(f'times.{half}')}", turn.locale.language)
        for half in ("am", "pm")
    )
    both = [times[0] for times in halves if times and len(times) == 1]
    old = watch_of(turn.unit, turn.person).times if len(turn.maybe) == 1 else []
    near = [at for at in both if len(old) == 1 and abs(at.hour - old[0].hour) <= _NEARBY_HOURS]
    likely = near or [at for at in both if at >= _UP_BY]
    return likely if len(both) == 2 and len(likely) == 1 else None


def _away(turn: Turn, said: str) -> dict[str, Any] | None:
    if said in ("back", "until_heard"):
        return {"away": said}
    today, language = turn.person.local(turn.unit.now).date(), turn.locale.language
    if day := read_last_day(said, today, language):
        # Until they leave, their check-ins and medicine prompts must go on.
        first = (read_days_off(said, today, language) or (today,))[0]
        return {"away": day.isoformat(), **({"away_from": first.isoformat()} if first > today else {})}
    return {"away": "until_heard"} if holds("unknown_end", words_of(said)) else None


def _wait(turn: Turn, said: str) -> dict[str, Any] | None:
    minutes = read_minutes(said, turn.locale.language)
    return {"grace_minutes": minutes} if minutes else None


def _own_phone(turn: Turn, said: str) -> dict[str, Any] | None:
    return {"own_phone": phone} if (phone := phone_in(said)) else None


def _address(turn: Turn, said: str) -> dict[str, Any] | None:
    found = {name: value for name, value in (("email", email_in(said)), ("phone", phone_in(said))) if value}
    return found or None


# Arguments that a planner leaves as spoken: how each is read, and what is asked if it cannot be.
_SPOKEN: Mapping[tuple[str, str], tuple[Callable[[Turn, str], dict[str, Any] | None], str]] = {
    ("set_check_ins", "times"): (_times, "time"),
    ("set_check_ins", "away"): (_away, "away"),
    ("set_check_ins", "grace_minutes"): (_wait, "wait"),
    ("set_check_ins", "address"): (_own_phone, "own_phone"),
    ("change_sharing", "address"): (_address, "address"),
}


def _needed(step: Step) -> Mapping[str, str]:
    change = step.arguments.get("change")
    if step.tool == "change_sharing" and change not in _NAME_NOBODY:
        return {"contact": "name" if change == "invite" else "who"}
    if step.arguments.get("timer"):
        return {"when": "how_long"}
    if "by" in step.arguments:
        return {"by": "time"}
    return {"when": "task_time"} if "task" in step.arguments else _NEEDED.get(step.tool, {})


def completed(turn: Turn, step: Step) -> Step:
    def asking(name: str, question: str) -> Step:
        return replace(
            step, reply=Reply(turn.say(f"conversation.ask.{question}"), {"asks_for": name}), wanted=name
        )

    if step.reply:
        return step
    for name, question in _needed(step).items():
        if not step.arguments.get(name):
            return asking(name, question)
    arguments = dict(step.arguments)
    for name, said in step.arguments.items():
        if isinstance(said, str) and (step.tool, name) in _SPOKEN:
            read, question = _SPOKEN[step.tool, name]
            if not (values := said and read(turn, said)):
                return asking(name, question)
            del arguments[name]
            arguments |= values
    if arguments.get("change") == "invite" and arguments["contact"].islower():
        arguments["contact"] = arguments["contact"].title()
    return replace(step, arguments=arguments, as_spoken=step.arguments)
