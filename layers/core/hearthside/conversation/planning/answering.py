"""Words that answer what Hearthside last asked."""

from dataclasses import replace

from hearthside.base.waiting import gather
from hearthside.companion import notes
from hearthside.conversation.open_questions import OPEN_FOR, note_in_hand
from hearthside.conversation.planning import is_understood
from hearthside.conversation.planning.amending import (
    amended,
    another_hour,
    changed,
    only_a_new_time,
)
from hearthside.conversation.planning.details import (
    FEW_WORDS,
    as_arguments,
    hardly_an_answer,
    with_the_detail,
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
    label_read_out,
    thrown_out,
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
from hearthside.conversation.planning.time_answers import time_among_other_words
from hearthside.conversation.planning.timers import another_length, hushed
from hearthside.conversation.planning.unfinished import taken_up_again
from hearthside.language.assent import answer_in, bare_answer, consent_in
from hearthside.language.numbers import place_in_list
from hearthside.language.own_words import without_hesitation
from hearthside.language.scheme import Act, Open
from hearthside.language.tokens import words_of
from hearthside.language.word_lists import holds, is_only, length_at, without
from hearthside.medicines.doses import FRESH, recent_doses
from hearthside.people.contacts import Circle
from hearthside.reminders.dose_finding import last_said
from hearthside.situations.following import drafted
from hearthside.situations.records import open_situation

ANSWERS: tuple[Act, ...] = ("yes", "no", "unsure", "answer", "choose", "amend", "cancel")
QUESTIONS: tuple[Open, ...] = ("yesno", "when", "what", "who", "message", "item", "which")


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
        return Step(last.tool, {**last.arguments, **as_arguments(said, "when", when)})
    if last.wanted and (step := hardly_an_answer(said, last.wanted) or with_the_detail(said, last.wanted)):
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
    only_thanks = said.reading.act == "thanks" and len(words_of(said.reading.text)) <= FEW_WORDS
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
    return holds("not_understood", words) and len(without("not_understood", words)) < FEW_WORDS - 1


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
        len(without("padding", words)) <= FEW_WORDS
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
    words = pick if " " in pick else said.whole if pick or len(said.whole.split()) <= FEW_WORDS else ""
    place, choices = (
        place_in_list(words) if said.last.wanted not in ("when", "by") else None,
        said.last.choices,
    )
    if place is None or not -len(choices) <= place < len(choices):
        return None
    return Step(choices[place].tool, choices[place].arguments)


def _more(said: Said) -> Step:
    last = said.last
    paged = {"page": last.arguments.get("page", 1) + 1} if last.tool == "manage_memory" else {}
    return Step(last.tool, {**last.arguments, **paged})
