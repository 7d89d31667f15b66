"""Sending words on to the tool that they are meant for, whichever tool a host gave them to."""

from dataclasses import replace

from hearthside.acquaintances.mentions import invited_by_an_acquaintance
from hearthside.base.replies import Refusal, Reply, spoken
from hearthside.companion.smalltalk import asks
from hearthside.consent.proposals import Proposal
from hearthside.conversation import open_questions
from hearthside.conversation.calls import Call
from hearthside.conversation.confirming import refused
from hearthside.conversation.known_medicines import checked
from hearthside.conversation.open_questions import LastTurn
from hearthside.conversation.planning import plan, sureness
from hearthside.conversation.planning.basics import safety_answer, with_a_safety_answer
from hearthside.conversation.planning.clauses import DOSE_ANSWERS, clauses_of
from hearthside.conversation.planning.companion import is_only_news, remembered_answer
from hearthside.conversation.planning.doses.questions import beside_their_own
from hearthside.conversation.planning.people import plain_request
from hearthside.conversation.planning.seeing import who_sees
from hearthside.conversation.planning.steps import Said, Step, calling
from hearthside.language.reading import Reading
from hearthside.language.tokens import words_of
from hearthside.language.word_lists import holds
from hearthside.medicines.names import shares_a_word
from hearthside.people.grants import check_call
from hearthside.situations.danger import advice_reply
from hearthside.turns import Turn

# A host that chose one of these may have had no better idea.
_TAKE_ANY_WORDS = ("share_moment", "check_situation")
# Tools whose `text` is all that was said, by their subject. The host's choice stands within a subject.
_SUBJECT_OF = {
    "check_item": "home", "get_safety_plan": "home", "update_home": "home", "order_supplies": "home",
    "manage_reminders": "reminders", "get_safety_checklist": "advice",
}  # fmt: skip
# How sure the model must be of a request before it overrules the tool that the host chose.
_OVERRULES_A_CHECK, _OVERRULES_A_TOOL = 0.8, 0.95
_A_REQUEST = 0.7


def takes_any_words(call: Call) -> bool:
    return call.tool.name in _TAKE_ANY_WORDS


def _is_to_think_through(said: Said) -> bool:
    """For someone who thinks requests through here, an invitation from outside the family is one."""
    reading = said.reading
    # "I did not spot a warning sign" would pass for a doctor's word on news about a medicine.
    reports = reading.act == "report" and not is_only_news(said) and not reading.all("med")
    # So it would on an ache, where nobody has asked anything of them.
    from_someone = holds("from_someone", words_of(reading.text)) or not reading.acts
    reports = reports and bool(from_someone or asks(reading))
    return reports or (
        "independent" in said.turn.person.kinds and invited_by_an_acquaintance(said.reading.text)
    )


def request_in(said: Said | None, call: Call) -> Step | None:
    """The request that the words make, or None to leave them with the tool that the host chose."""
    if not said or not (takes_any_words(call) or call.tool.name in _SUBJECT_OF):
        return None
    # The words may have been read again since they were first checked.
    said.reading = said.turn.reading = checked(said.reading)
    step, name, grade = plan(said), call.tool.name, said.turn.grade
    if takes_any_words(call) and grade.level == "green" and (answered := safety_answer(said)):
        return remembered_answer(said) or beside_their_own(said) or answered
    step = with_a_safety_answer(said, step) if takes_any_words(call) else step
    if name in _SUBJECT_OF:
        elsewhere = (
            step and step.tool not in ("", "check_in") and _SUBJECT_OF.get(step.tool) != _SUBJECT_OF[name]
        )
        return step if elsewhere and sureness(said) >= _OVERRULES_A_TOOL else None
    if name == "check_situation":
        asked_for = step and step.tool != "check_in" and sureness(said) >= _OVERRULES_A_CHECK
        return (
            who_sees(said)
            or plain_request(said)
            or (step if asked_for and said.reading.act != "unserved" else None)
        )
    check = calling("check_situation", text=said.reading.text)
    if grade.level == "green":
        if step and said.turn.host.plans:
            return replace(check, keeps_question=True)
        return step or (check if _is_to_think_through(said) else None)
    # A greeting or a shrug would only blunt the warning.
    if (
        step
        and step.tool not in ("", "check_in")
        and (not grade.urgent or call.others[step.tool].despite_danger)
    ):
        return step
    confides = said.reading.act == "chat" or said.reading.states & {"lonely", "low"}
    return None if grade.level == "yellow" and confides else check


def as_meant(turn: Turn, call: Call, step: Step | None) -> Call:
    if not step or not step.tool:
        return call
    who = {"who": call.raw["who"]} if call.raw.get("who") else {}
    turn.tool = step.tool
    return replace(call, tool=call.others[step.tool], raw={**step.arguments, **who})


def handed_back(turn: Turn, step: Step) -> Step:
    """A yes is worth most when the page sends it with the ticket, so a page that holds one is told of it."""
    if step.tool != "confirm" or not turn.host.holds_ticket:
        return step
    yes = step.arguments["yes"]
    reply = Reply(turn.say("common.yes" if yes else "common.no"), {"answer": yes})
    return Step(reply=reply, keeps_question=True)


def refused_at_once(turn: Turn, step: Step) -> Step:
    """A device is not asked for a yes or a detail to something that it may not do."""
    if not (step.tool and step.reply) or len(turn.maybe) > 1:
        return step
    try:
        check_call(turn.grant, step.tool, step.arguments, unit=turn.unit, people=turn.maybe)
    except Refusal as refusal:
        return Step(reply=refused(turn.locale, refusal))
    return step


def say_what_was_done(turn: Turn, call: Call, meant: Call, step: Step | None, reply: Reply) -> None:
    if not step:
        return
    if step.tool and not step.reply:
        reply.done_by = meant.tool.name, meant.raw
    if step.keeps_question and step.tool:
        reply.facts["left_to_host"] = True
    if call.tool.name == "check_situation":
        # Whatever was done, this tool's result keeps the shape that its callers rely on.
        reply.facts = {**advice_reply(turn.grade, turn.locale).facts, **reply.facts}
    if (
        turn.reading
        and "more" in turn.reading.states
        # All of a message is read back, so nothing in it is lost unheard. A deadline has two parts.
        and turn.reading.act not in ("message", "deadline")
        and turn.grade.level == "green"
        and not _does_both(step)
        and not _is_all_about_a_medicine(turn.reading, step)
    ):
        reply.speech = spoken(turn.say("conversation.one_at_a_time"), reply.speech)


def _is_all_about_a_medicine(reading: Reading, step: Step) -> bool:
    """An excuse for a late answer, or "can you keep on top of that?", only sounds like a second request."""
    if step.arguments.get("action") not in ("taken", "add_medicines") or reading.spans.keys() - {
        "med",
        "when",
    }:
        return False
    others = [each.alone for each in clauses_of(reading.text) if not each.alone.all("med")]
    its_own = ("chat", "report", "remind", "med_add", "answer", *DOSE_ANSWERS)
    return len(reading.all("when")) <= 1 and all(
        each.act in its_own or each.chance(each.act) < _A_REQUEST for each in others
    )


def _does_both(step: Step) -> bool:
    return bool("also" in step.arguments or (step.opening and step.arguments.get("action") == "taken"))


def say_what_was_dropped(turn: Turn, call: Call, step: Step | None, reply: Reply) -> None:
    """Someone who talks on past a read-back, or a question about the time, may believe that it was done."""
    unit, grant = turn.unit, turn.grant
    code = open_questions.code_of(unit, grant) if takes_any_words(call) and not turn.grade.urgent else "none"
    if code not in ("yesno", "when") or (reply.ticket and "offer" in reply.facts):
        return
    last = open_questions.last_turn(unit, grant)
    if code == "when":
        if names := _left_with_no_time(turn, last, step):
            _mention(reply, turn.say("conversation.no_time", what=turn.locale.listed(names)))
        return
    medicines = [each["name"] for each in last.arguments.get("medicines", [])]
    goes_on = step and step.tool == last.tool and bool(medicines) == ("medicines" in step.arguments)
    if not last.proposal or goes_on or (step and (step.keeps_question or step.tool == "confirm")):
        return
    if (proposal := unit.get(Proposal, last.proposal)) and proposal.state == "open":
        name = last.tool if last.tool in ("set_reminder", "notify_trusted_contact") else "other"
        dropped = turn.say(
            f"conversation.no_yes.{'medicines' if medicines else name}", what=turn.locale.listed(medicines)
        )
        _mention(reply, dropped)


def _left_with_no_time(turn: Turn, last: LastTurn, step: Step | None) -> list[str]:
    declined = turn.reading and turn.reading.act in ("no", "cancel", "unsure")
    if not last.adds_a_reminder or declined or turn.grade.level != "green" or (step and step.keeps_question):
        return []
    arguments = step.arguments if step else {}
    if medicines := last.arguments.get("medicines"):
        return [] if "medicines" in arguments else [each["name"] for each in medicines]
    what = last.arguments.get("what")
    # Its words may be private, so they are not said again.
    goes_on = what and (arguments.get("what") == what or shares_a_word(what, str(arguments.get("what", ""))))
    return [turn.say("conversation.that_reminder")] if what and not goes_on else []


def _mention(reply: Reply, aside: str) -> None:
    """A question stays last, to be answered."""
    reply.speech = spoken(aside, reply.speech) if "?" in reply.speech[-1:] else spoken(reply.speech, aside)


def leave_open(turn: Turn, call: Call, step: Step | None, reply: Reply) -> None:
    """Keep what the next words may refer to."""
    unit, grant = turn.unit, turn.grant
    unheard = takes_any_words(call) and reply.failed and not step
    if not call.tool.hears or unheard or (step and step.keeps_question and step.reply):
        return
    tool, arguments = (
        (step.tool, dict(step.as_spoken or step.arguments)) if step else (call.tool.name, dict(call.raw))
    )
    if tool == "confirm":
        last = open_questions.last_turn(unit, grant)
        answered = {"speech": reply.speech, "agreed": arguments.get("yes") is True and not reply.failed}
        if proposal := unit.get(Proposal, str(arguments.get("proposal") or last.proposal)):
            answered["person"] = proposal.person
        if not reply.failed:
            open_questions.keep(unit, grant, "none", last.model_copy(update={**answered, "proposal": None}))
        return
    if reply.ticket and "offer" in reply.facts:
        # The advice ended with a read-back, which the next words may change.
        tool, arguments = "notify_trusted_contact", reply.facts["offer"]
    elif reply.needs == "who":
        # The whole turn is taken again once it is known whose it is.
        tool, arguments = call.tool.name, dict(call.raw)
    elif not (tool == "manage_memory" and reply.facts.get("error")):
        arguments.pop("text", None)
    last = open_questions.describe(tool, arguments, reply)
    last.person = turn.person.id if len(turn.maybe) == 1 else None
    if step and step.reply and not turn.grade.urgent:
        last.wanted, last.offered = step.wanted, step.offered
    code = open_questions.code_for(last, reply)
    # A plain read by a host that keeps its own place is not worth a write.
    note = _note_left_open(turn, tool, reply)
    if takes_any_words(call) or note or code not in ("none", "day", "plan"):
        open_questions.keep(unit, grant, code, last, note)
    else:
        open_questions.close(unit, grant)


def _note_left_open(turn: Turn, tool: str, reply: Reply) -> str | None:
    """A note is open from its reading until its reply is sent. Any other talk closes it."""
    if notes := [each for each in reply.facts.get("waiting", []) if each["kind"] == "note"]:
        return str(notes[-1]["id"])
    if reply.ticket:
        return reply.facts.get("answers_note")
    left_to_host = reply.facts.get("left_to_host") and turn.reading and turn.reading.act == "message"
    unfinished = tool == "notify_trusted_contact" or reply.needs == "who" or left_to_host
    return open_questions.note_in_hand(turn.unit, turn.grant) if unfinished else None
