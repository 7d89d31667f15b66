"""Words that answer what Hearthside last asked."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, get_args

from hearthside.base.replies import Reply
from hearthside.base.waiting import gather
from hearthside.companion import notes
from hearthside.conversation.open_questions import OPEN_FOR, note_in_hand
from hearthside.conversation.planning import PLANNERS, is_understood
from hearthside.conversation.planning.amending import (
    amended,
    another_hour,
    changed,
    only_a_new_time,
)
from hearthside.conversation.planning.doses.asked import more_than_yes_or_no
from hearthside.conversation.planning.doses.belated import belated_answer
from hearthside.conversation.planning.doses.checking import checked_answer
from hearthside.conversation.planning.doses.plain_words import plainly_about_a_dose
from hearthside.conversation.planning.doses.questions import asked_among_other_words, dose_check, if_left_out
from hearthside.conversation.planning.doses.setbacks import out_at_a_prompt, unwilling
from hearthside.conversation.planning.doses.two_things import taken_among_other_words
from hearthside.conversation.planning.hesitating import before_answering
from hearthside.conversation.planning.home import (
    about_the_item,
    brand_given,
    gone_to_look,
    label_read_out,
    says_if_it_is_the_one,
    says_more_than_yes,
    still_about_it,
    thrown_out,
    verdict_wanted,
    yes_or_no_given,
)
from hearthside.conversation.planning.home_plan import plain_request, task_meant
from hearthside.conversation.planning.medicine_changes import change_told
from hearthside.conversation.planning.medicine_drafts import other_medicines
from hearthside.conversation.planning.objecting import about_a_device_change
from hearthside.conversation.planning.orders import orders_it
from hearthside.conversation.planning.people import dictated
from hearthside.conversation.planning.redrafting import redrafted, sent_on
from hearthside.conversation.planning.seeing import who_sees
from hearthside.conversation.planning.steps import Said, Step, asking_again, calling, saying
from hearthside.conversation.planning.time_answers import time_among_other_words, time_so_far
from hearthside.conversation.planning.timers import another_length, hushed
from hearthside.conversation.planning.unfinished import taken_up_again
from hearthside.language.assent import answer_in, bare_answer, consent_in
from hearthside.language.numbers import place_in_list
from hearthside.language.own_words import as_written, without_hesitation
from hearthside.language.scheme import Act, Open
from hearthside.language.times.symbols import to_symbols
from hearthside.language.tokens import words_of
from hearthside.language.word_lists import holds, is_only, length_at, without
from hearthside.medicines.doses import FRESH, recent_doses
from hearthside.medicines.names import may_be_the_same
from hearthside.people.contacts import Circle, Trigger
from hearthside.reminders.dose_finding import last_said
from hearthside.situations.following import drafted
from hearthside.situations.records import open_situation

ANSWERS: tuple[Act, ...] = ("yes", "no", "unsure", "answer", "choose", "amend", "cancel")
QUESTIONS: tuple[Open, ...] = ("yesno", "when", "what", "who", "message", "item", "which")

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
_FEW_WORDS = 4
_MAY_BE_NEW = 0.3


def answer_to(said: Said) -> Step | None:
    """None if the words are no answer, and so stand by themselves."""
    reading = said.reading
    if (
        step := about_a_device_change(said)
        or _what_waits_next(said)
        or _about_a_dose(said)
        or hushed(said)
        or another_length(said)
        or taken_up_again(said)
        or label_read_out(said)
        or sent_on(said)
    ):
        return step
    if reading.open in ("dose", "reminder"):
        return _after_a_reminder(said)
    # After a recall, these would otherwise be taken for more questions about it.
    if reading.open in ("item", "recall") and (step := thrown_out(said) or plain_request(said)):
        return step
    if reading.open not in QUESTIONS and reading.act not in ANSWERS and reading.open != "note":
        return None
    if reading.open == "note" and _may_answer_a_note(said):
        return _reply_to_a_note(said)
    return _to_the_last_question(said)


def _about_a_dose(said: Said) -> Step | None:
    if step := if_left_out(said) or change_told(said) or asked_among_other_words(said):
        return step
    step = more_than_yes_or_no(said) or taken_among_other_words(said) or plainly_about_a_dose(said)
    return checked_answer(said, step or out_at_a_prompt(said) or unwilling(said) or belated_answer(said))


def _what_waits_next(said: Said) -> Step | None:
    """A check-in says "Ask me what's next", but the same words also ask for a next step or a next task."""
    turn, words = said.turn, words_of(said.reading.text)
    if not holds("whats_next", words) or without("padding", without("whats_next", words)):
        return None
    checking_in, situation = said.last.tool == "check_in", open_situation(turn)
    if checking_in and said.last.facts.get("more") and not (situation and situation.grade.urgent):
        return calling("check_in")
    if situation or said.reading.open in ("plan", "practice", "recall"):
        return None
    waits = any(gather(turn.unit, person.id, turn.grant) for person in turn.maybe)
    has_a_plan = any("parent" in person.kinds for person in turn.maybe)
    return calling("check_in") if checking_in or waits or not has_a_plan else None


def _to_the_last_question(said: Said) -> Step | None:
    reading, last = said.reading, said.last
    if last.wanted in ("medicine", "as_well"):
        answer = answer_in(reading)
        return None if answer is None else Step(last.tool, {**last.arguments, last.wanted: answer})
    if reading.open == "yesno" and (step := before_answering(said)):
        return step
    if step := task_meant(said) or another_hour(said) or (who_sees(said) if last.offered else None):
        return step
    if when := only_a_new_time(said):
        return changed(said, {"when": when})
    if reading.open == "yesno" and (step := redrafted(said) or other_medicines(said) or _yes_or_no(said)):
        return step
    if last.choices and (step := _chosen(said)):
        return step
    if last.wanted == "when" and (when := time_among_other_words(said)):
        return Step(last.tool, {**last.arguments, **_value(said, "when", when)})
    if last.wanted and (step := _hardly_an_answer(said, last.wanted) or _given(said, last.wanted)):
        return step
    if reading.act in ("amend", "answer") and last.tool:
        return amended(said)
    return _more(said) if last.facts.get("more") and answer_in(reading) else None


def _after_a_reminder(said: Said) -> Step | None:
    """A bare "yes" may only mean that they heard, and a dose must never be recorded on a guess."""
    act, dose = said.reading.act, said.reading.open == "dose"
    if act == "unsure" and dose:
        murmurs = is_only("assent", said.whole)
        return calling("manage_reminders", action="taken", unsure=True) if murmurs else dose_check(said)
    agrees = act == "yes" or bare_answer(said.reading.text)
    if agrees and dose:
        return calling("manage_reminders", action="taken", unsure=not _was_asked_outright(said) or None)
    if agrees:
        return Step(
            "manage_reminders", {"action": "done"}, saying(said, "sure.remind_done").reply, offered=True
        )
    return calling("manage_reminders", action="not_taken") if act == "no" else None


def _may_answer_a_note(said: Said) -> bool:
    """They were asked what to say to the sender, so "some milk, please" asks nothing of Hearthside."""
    turn, act = said.turn, said.reading.act
    if act in ("chat", "yes", "no", "answer", "thanks"):
        return True
    if turn.grade.level != "green" or act in ("message", "report") or open_situation(turn):
        return False
    return act in ("unserved", "im_okay", "unsure", "choose") or not is_understood(said)


def _was_asked_outright(said: Said) -> bool:
    """A late prompt ends with "Did you take it?", and a plain yes just after that is an answer."""
    turn, words = said.turn, without("padding", words_of(said.reading.text))
    doses = last_said(turn.unit.now, recent_doses(turn.unit, turn.person.id))
    asked = all(dose.asked and dose.asked - dose.at >= FRESH and not dose.close_to for dose in doses)
    just_now = all(turn.unit.now - dose.brought_up <= OPEN_FOR for dose in doses)
    plain = holds("plain_yes", words[:1]) and not any(holds(name, words) for name in ("hedge", "no_dose"))
    return (
        bool(doses)
        and asked
        and just_now
        and plain
        and (not without("plain_yes", words) or holds("taken_it", words))
    )


def _reply_to_a_note(said: Said) -> Step | None:
    turn, contact = said.turn, said.last.facts.get("to")
    if len(turn.maybe) == 1:
        senders = [each for each in turn.unit.need(Circle).contacts if each.name == contact]
        notes.take_up(turn.unit, note_in_hand(turn.unit, turn.grant), turn.person, senders)
    if said.reading.act in ("yes", "no") and len(words_of(said.reading.text)) <= 2:
        declined = said.reading.act == "no"
        return saying(said, "dropped") if declined else calling("notify_trusted_contact", contact=contact)
    only_thanks = said.reading.act == "thanks" and len(words_of(said.reading.text)) <= _FEW_WORDS
    if only_thanks or not contact:
        return None
    return calling("notify_trusted_contact", contact=contact, message=without_hesitation(said.reading.text))


def _yes_or_no(said: Said) -> Step | None:
    reading, last = said.reading, said.last
    offer = last.facts.get("offer", {})
    only_send = last.tool == "notify_trusted_contact" and last.proposal and is_only("send", reading.text)
    if orders_it(said) or only_send:
        return calling("confirm", yes=True, proposal=last.proposal)
    if last.offered or (offer and not last.proposal):
        if offer and (own := dictated(said)):
            return own
        if offer:
            offer = {**offer, "message": drafted(said.turn) or offer["message"]}
        step = Step(last.tool, last.arguments) if last.offered else Step("notify_trusted_contact", offer)
        answer = answer_in(reading)
        another = reading.act in (*ANSWERS, "message", "call") and said.named()
        if (
            offer
            and another
            and not reading.all("message")
            and (answer is not False or reading.act == "amend" or _names_another(said, offer["contact"]))
        ):
            both = answer and holds("as_well", words_of(reading.text))
            names = [*([offer["contact"]] if both else []), *(said.contacts_wanted() or [str(another)])]
            return replace(step, arguments={**offer, "contact": ", ".join(dict.fromkeys(names))})
        if offer and reading.act in ("message", "call") and not reading.all("message"):
            return step
        return None if answer is None else step if answer else saying(said, "dropped")
    if last.proposal and _is_puzzled(said):
        return asking_again(said, said.turn.say("conversation.your_choice"))
    # "Yes, and David too" changes what was read back, so it is no yes to that.
    changes = reading.act in ("amend", "message") and reading.spans.keys() & {"when", "what", "message"}
    if last.tool == "notify_trusted_contact" and _names_another(said, last.arguments.get("contact")):
        return amended(said)
    if last.tool == "notify_trusted_contact" and not changes and (more := _others_too(said)):
        return Step(last.tool, {**last.arguments, "contact": ", ".join([last.arguments["contact"], *more])})
    if not changes and (consent := consent_in(reading)) is not None:
        return calling("confirm", yes=consent, proposal=last.proposal)
    words = words_of(reading.text)
    on_terms = length_at("assent", words, 0) and holds("supposing", words) and not reading.spans
    if last.proposal and (on_terms or reading.act in ("yes", "unsure")):
        return asking_again(said, said.turn.say("conversation.yes_or_no"))
    return None


def _others_too(said: Said) -> list[str]:
    if said.reading.act != "yes" or not holds("as_well", words_of(said.reading.text)[-2:]):
        return []
    return [name for name in said.contacts_wanted() if name not in said.last.facts.get("to", name)]


def _is_puzzled(said: Said) -> bool:
    """A message may itself say "I don't understand", so little else may be said."""
    words = without("padding", words_of(said.reading.text))
    return holds("not_understood", words) and len(without("not_understood", words)) < _FEW_WORDS - 1


def _names_another(said: Said, earlier: object) -> bool:
    """ "No, only Jordan" turns a message to someone else, and does not drop it."""
    name, words = said.named(), words_of(said.reading.text)
    narrows = said.reading.act == "yes" and holds("only", words[-2:-1])
    if (
        not name
        or not (narrows or said.reading.act in ("no", "amend", "answer"))
        or said.reading.all("message")
    ):
        return False
    # "No, Jordan is already coming" names him and asks for nothing.
    sends = (
        len(without("padding", words)) <= _FEW_WORDS
        or holds("fetching", words)
        or holds("opens_a_message", words)
    )
    is_new = name.casefold() != str(earlier).casefold() and (sends or said.reading.act != "no")
    return is_new and not holds("stop_telling", words) and not holds("leaving_out", words[-2:])


def _chosen(said: Said) -> Step | None:
    if said.last.tool == "practice_scenario" and said.reading.act in ("no", "cancel"):
        return calling("practice_scenario", action="stop")
    of_doses = said.last.tool == "manage_reminders" and said.last.arguments.get("action") in (
        "taken",
        "skipped",
    )
    heard, options = words_of(said.reading.text), said.last.facts.get("options", [])
    if (
        of_doses
        and (len(options) == 2 or len({each["what"] for each in options}) == len(options) > 1)
        and holds("both_or_all", heard)
        and not holds("no_dose", heard)
        and not holds("all_but", heard)
    ):
        return Step(
            said.last.tool,
            {**said.last.choices[0].arguments, "what": ",".join(each["id"] for each in options)},
        )
    if said.reading.act not in ("choose", "answer", "amend"):
        return None
    pick = said.reading.first("pick") or ""
    # The "one" of "the evening one" is no place in the list, which only the words around it can show.
    words = pick if " " in pick else said.whole if pick or len(said.whole.split()) <= _FEW_WORDS else ""
    place, choices = (
        place_in_list(words) if said.last.wanted not in ("when", "by") else None,
        said.last.choices,
    )
    if place is None or not -len(choices) <= place < len(choices):
        return None
    return Step(choices[place].tool, choices[place].arguments)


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


def _hardly_an_answer(said: Said, wanted: str) -> Step | None:
    """ "I don't know, about six" gives a time, and "to ask Jordan about the bus" is no message to him."""
    last, when = said.last, said.span("when")
    if wanted == "when" and said.reading.act == "unsure":
        hours = [
            each for each in to_symbols(said.whole, said.turn.locale.language).split() if each[0].isdigit()
        ]
        given = when or (hours[0] if len(hours) == 1 else None)
        return Step(last.tool, {**last.arguments, **_value(said, wanted, given)}) if given else None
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


def _given(said: Said, wanted: str) -> Step | None:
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
    ) <= _FEW_WORDS
    if _has_moved_on(said, wanted):
        return PLANNERS["message"](said) if wanted == "message" else None
    if wanted == "message" and reading.act in _LIKE_A_MESSAGE and reading.grade.level == "green":
        takes_anything = not holds("before_a_task", words_of(reading.text))
    if not (reading.act in ("answer", "choose", "amend") or takes_anything or restated or wanted == "about"):
        return None
    arguments = {**last.arguments, **_value(said, wanted)}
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
        return said.reading.act in _NEW_REQUESTS and len(words_of(said.reading.text)) > _FEW_WORDS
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


def _value(said: Said, wanted: str, given: str | None = None) -> dict[str, Any]:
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


def _more(said: Said) -> Step:
    last = said.last
    paged = {"page": last.arguments.get("page", 1) + 1} if last.tool == "manage_memory" else {}
    return Step(last.tool, {**last.arguments, **paged})
