"""Words that give the detail which Hearthside asked for, such as a time, a name or a message."""

from collections.abc import Mapping
from typing import Any, get_args

from hearthside.base.replies import Reply
from hearthside.conversation.open_questions import note_in_hand
from hearthside.conversation.planning import PLANNERS
from hearthside.conversation.planning.home import (
    about_the_item,
    brand_given,
    gone_to_look,
    says_if_it_is_the_one,
    says_more_than_yes,
    still_about_it,
    verdict_wanted,
    yes_or_no_given,
)
from hearthside.conversation.planning.steps import Said, Step, calling, saying
from hearthside.conversation.planning.time_answers import time_so_far
from hearthside.language.own_words import as_written
from hearthside.language.scheme import Act
from hearthside.language.times.symbols import to_symbols
from hearthside.language.tokens import words_of
from hearthside.language.word_lists import holds, is_only, length_at, without
from hearthside.medicines.names import may_be_the_same
from hearthside.people.contacts import Trigger

# Asked for one thing, people often say the whole request again.
_RESTATED: Mapping[str, tuple[Act, ...]] = {
    "set_reminder": ("remind",),
    "notify_trusted_contact": ("message",),
    "manage_reminders": ("med_add",),
    "check_item": ("item_check", "item_edit"),
}
# Asked whom or what they meant, someone who says one of these has moved on.
_NEW_REQUESTS = ("remind", "timer", "remind_list", "med_add", "med_list", "dose_taken", "message", "call")
# Asked what a message should say, "I need a ride on Friday" asks nothing of Hearthside.
_LIKE_A_MESSAGE: tuple[Act, ...] = (
    "report", "unserved", "remind", "remember", "away", "back", "im_okay", "feeling", "greet", "supplies",
)  # fmt: skip
FEW_WORDS = 4
_MAY_BE_NEW = 0.3


def _about_the_product(said: Said, wanted: str) -> Step | None:
    act = said.reading.act
    if (
        step := gone_to_look(said)
        or verdict_wanted(said)
        or (brand_given(said) if wanted == "brand" else None)
    ):
        return step
    if wanted == "is_the_one" and (answer := says_if_it_is_the_one(said)) is not None:
        return yes_or_no_given(said, answer=answer)
    if act == "cancel":
        return saying(said, "dropped")
    if act == "yes" and wanted != "is_the_one" and not says_more_than_yes(said):
        return Step(reply=Reply(said.last.speech), keeps_question=True)
    return about_the_item(said, wanted) or still_about_it(said, wanted)


def hardly_an_answer(said: Said, wanted: str) -> Step | None:
    """ "I don't know, about six" gives a time, and "to ask Jordan about the bus" is no message to him."""
    last, when = said.last, said.span("when")
    if wanted == "when" and said.reading.act == "unsure":
        hours = [
            each for each in to_symbols(said.whole, said.turn.locale.language).split() if each[0].isdigit()
        ]
        given = when or (hours[0] if len(hours) == 1 else None)
        return Step(last.tool, {**last.arguments, **as_arguments(said, wanted, given)}) if given else None
    if last.facts.get("medicines_so_far") and said.reading.act == "answer" and _has_moved_on(said, wanted):
        return PLANNERS["med_add"](said)
    if (last.tool, wanted) == ("set_reminder", "what") and when == said.whole:
        return calling(
            last.tool, **{**last.arguments, "when": f"{last.arguments.get('when', '')} {when}".strip()}
        )
    if (last.tool, wanted) != ("set_reminder", "what") or not length_at("to", words_of(said.whole), 0):
        return None
    task = (when and said.span("what")) or said.whole
    return calling(last.tool, **{"when": when, **last.arguments, "what": task})


def with_the_detail(said: Said, wanted: str) -> Step | None:
    """The last call again, with the argument that it lacked."""
    reading, last = said.reading, said.last
    of_a_recall = last.tool == "check_item" or last.arguments.get("view") == "what_to_do"
    if of_a_recall and "item" in last.facts:
        return _about_the_product(said, wanted)
    if wanted == "away" and holds("unknown_end", words_of(reading.text)):
        return calling(last.tool, away="until_heard")
    if reading.act in ("no", "cancel") or (reading.act == "unsure" and last.tool != "check_item"):
        return saying(said, "dropped")
    # A bare yes can be the whole reply to a note, but is no other message.
    only_agrees = not without("assent", without("padding", words_of(reading.text)))
    is_a_message = wanted == "message" and (not only_agrees or note_in_hand(said.turn.unit, said.turn.grant))
    if reading.act == "yes" and not is_a_message:
        return Step(reply=Reply(last.speech), keeps_question=True)
    takes_anything = wanted in ("message", "text", "what", "about") and reading.act in (
        "chat",
        "yes",
        "thanks",
    )
    restated = (reading.act in _RESTATED.get(last.tool, ()) or wanted == "address") and said.argument(wanted)
    # Asked which product they mean, people may name a food, which sounds like small talk.
    takes_anything |= (last.tool, reading.act) == ("check_item", "chat") and len(
        said.whole.split()
    ) <= FEW_WORDS
    if _has_moved_on(said, wanted):
        return PLANNERS["message"](said) if wanted == "message" else None
    if wanted == "message" and reading.act in _LIKE_A_MESSAGE and reading.grade.level == "green":
        takes_anything = not holds("before_a_task", words_of(reading.text))
    if not (reading.act in ("answer", "choose", "amend") or takes_anything or restated or wanted == "about"):
        return None
    arguments = {**last.arguments, **as_arguments(said, wanted)}
    if last.tool == "set_reminder" and "when" not in arguments and said.span("when"):
        arguments["when"] = said.span("when")
    if last.tool == "check_item":
        details = {name: said.argument(name) for name in ("brand", "model")}
        arguments |= {
            name: value for name, value in details.items() if value and value != arguments.get("name")
        }
    return Step(last.tool, arguments)


def _has_moved_on(said: Said, wanted: str) -> bool:
    may_be_new = wanted == "message" and said.reading.chance("message") >= _MAY_BE_NEW
    if may_be_new and (name := said.reading.first("who")):
        return name.casefold() in {each.casefold() for each in said.contacts_wanted()}
    if wanted == "about":
        return said.reading.act in _NEW_REQUESTS and len(words_of(said.reading.text)) > FEW_WORDS
    if so_far := said.last.facts.get("medicines_so_far"):
        # The time of their next medicine is not that of the one which was asked about.
        names = (
            said.each("med") if said.reading.act == "med_add" or _names_a_medicine_and_its_time(said) else []
        )
        return any(not any(may_be_the_same(name, each["name"]) for each in so_far) for name in names)
    if said.last.tool == "set_reminder" and wanted == "what":
        return said.reading.act == "remind" and bool(said.span("what") and said.span("when"))
    return said.last.tool == "set_reminder" and _is_another_reminder(said)


def _names_a_medicine_and_its_time(said: Said) -> bool:
    """Not "eight, with the metformin", which names another only to say when."""
    places = said.reading.places
    return "med" in places and "when" in places and places["med"][0] < places["when"][0]


def _is_another_reminder(said: Said) -> bool:
    """A whole new request must not lend its time to the reminder that was being asked about."""
    what = said.span("med") or said.span("what")
    if said.reading.act == "remind" and not what and said.span("when"):
        wakes, woke = (
            holds("alarm", words_of(each)) for each in (said.whole, said.last.arguments.get("what", ""))
        )
        return wakes and not woke
    if not what or not said.span("when"):
        return False
    earlier = set(words_of(str(said.last.arguments.get("what", ""))))
    return bool(earlier) and not earlier & set(without("small", words_of(what)))


def as_arguments(said: Said, wanted: str, given: str | None = None) -> dict[str, Any]:
    last = said.last
    whole = said.reading.text.strip() if wanted in ("message", "text") else said.whole
    # Asked what a message should say, people say just that. A span could cut its start off.
    verbatim = wanted == "message" and not holds("opens_a_message", words_of(whole)[:4])
    if verbatim:
        return {wanted: as_written(whole, "", said.reader)}
    value = given or said.argument(wanted) or whole
    if wanted == "name" and last.tool == "check_item":
        parts = value.split()
        leads = (at for at in range(len(parts) - 1, 0, -1) if is_only("its_a", " ".join(parts[:at])))
        return {"name": " ".join(parts[next(leads, 0) :])}
    if wanted == "done" and "done" not in last.arguments:
        return {"reopen": [value]} if "reopen" in last.arguments else {"task": value}
    if wanted == "when" and "task" in last.facts:
        return {"task": last.facts["task"], "when": f"{last.facts['when_so_far']}, {value}"}
    if wanted in ("when", "by"):
        medicines = {"medicines": last.facts["medicines_so_far"]} if "medicines_so_far" in last.facts else {}
        return {wanted: time_so_far(said, value, last) + value, **medicines}
    if wanted == "times" and last.arguments["times"]:
        return {"times": f"{last.arguments['times']}, {value}"}
    if wanted == "what" and last.choices:
        return {
            "what": f"{last.facts.get('what_so_far') or last.arguments.get('what') or ''} {whole}".strip()
        }
    if wanted == "about" and last.tool == "change_sharing":
        return {"about": said.reading.subject(get_args(Trigger))}
    if wanted == "child":
        kinds = (
            kind
            for kind in ("youngest", "middle", "oldest", "new")
            if holds(f"{kind}_child", words_of(whole))
        )
        return {"child": next(kinds, None)}
    if wanted == "contact" and "send_to" in last.arguments:
        return {"send_to": value}
    return {wanted: [value] if wanted == "done" else value}
