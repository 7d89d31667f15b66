"""The whole path of a turn, in order: danger, open question, open situation, request, talk.

`read_call` grades the words before anything is read. `run_call` does the rest in one transaction.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from hearthside.acquaintances.mentions import remember_requests
from hearthside.base.cards import lines
from hearthside.base.replies import Refusal, Reply, spoken
from hearthside.base.services import Services
from hearthside.base.store import StoreUnavailable
from hearthside.base.unit import Reads, Unit, transact
from hearthside.base.work import log_failure
from hearthside.companion import moments
from hearthside.conversation import (
    confiding,
    danger_questions,
    deadline_talk,
    for_others,
    handover,
    in_trouble,
    late_answers,
    routing,
    sending_for_help,
    two_requests,
)
from hearthside.conversation.afterwards import leave_behind
from hearthside.conversation.calls import FAULT, Call, Tool, checked_arguments, texts, words_in
from hearthside.conversation.confirming import bind, refused
from hearthside.conversation.context import read_in_context
from hearthside.conversation.in_an_emergency import instead_of_talk
from hearthside.conversation.open_questions import showing
from hearthside.conversation.planning import plan, telling_on
from hearthside.conversation.planning.answering import QUESTIONS, answer_to
from hearthside.conversation.planning.basics import meaning_asked
from hearthside.conversation.planning.completing import completed
from hearthside.conversation.planning.country import another_emergency_number
from hearthside.conversation.planning.steps import Said, Step, calling
from hearthside.conversation.speakers import in_their_language, locale_of, open_turn
from hearthside.demo.visitors import admit
from hearthside.language.grades import GREEN, Source, higher
from hearthside.language.reading import grade
from hearthside.language.reading import hear as hear_words
from hearthside.medicines.names import tidy
from hearthside.people.grants import Caller, check_call
from hearthside.practice import role_play
from hearthside.practice.pretending import is_our_own
from hearthside.situations import danger
from hearthside.situations.checklists import checklist_in
from hearthside.situations.concerns import Concern
from hearthside.situations.emergency import CALL_FOR_HELP
from hearthside.turns import HostAbilities, Turn
from hearthside.wording.countries import emergency_number


def run_call(services: Services, caller: Caller | None, call: Call) -> Reply:
    """`caller` is None when the store is down and no token could be checked."""
    if caller is None:
        return _without_the_store(services, None, call)

    # A call that is refused is taken again, from what it has already read.
    reads = Reads()

    def take(call: Call, refusal: Refusal | None) -> Reply:
        return transact(
            services, caller.household, lambda unit: _take(unit, caller, call, refusal), caller.live, reads
        )

    try:
        checked_arguments(call)
        return take(call, None)
    except Refusal as error:
        refusal = error
    except StoreUnavailable as error:
        return _without_the_store(services, caller, call, error)
    except Exception as error:  # noqa: BLE001 - a fault in one feature must not stop an alert
        log_failure("Tool failed", error, tool=call.tool.name, household=caller.household)
        services.count("ToolFailed")
        refusal = FAULT
    # The tool's work is dropped, but the person was still heard and their danger still counts.
    try:
        return take(_not_okay_counted(call), refusal)
    except Exception as error:  # noqa: BLE001 - whatever broke, an emergency is still answered
        return _without_the_store(services, caller, call, error)


def _take(unit: Unit, caller: Caller, sent: Call, refusal: Refusal | None) -> Reply:
    call, voice = handover.from_its_speaker(unit, caller, sent, read_call)
    turn = open_turn(unit, caller, call)
    handover.hand_over(turn, call, voice)
    if turn.contact:
        reply = _act(turn, call, refusal or checked_arguments(call))
        reply.close()
    elif refusal and not isinstance(refusal, two_requests.SecondRefused):
        _read(turn, call, refusal)
        reply = _hear_out(turn, call, refusal, voice)
    else:
        reply = _hear_each(turn, caller, call, voice, refusal)
    if call.tool.words or call.tool.labels or call.words:
        unread = refusal is not None and refusal.key == "errors.too_long" and turn.grade.level == "green"
        if unread:
            # Most of the words were never read, so this must not pass for an all-clear.
            reply.speech = spoken(
                reply.speech, turn.say("errors.if_urgent", emergency=emergency_number(turn.locale))
            )
        reply.level = reply.level or ("yellow" if unread else turn.grade.level)
        reply.urgent = turn.grade.urgent if reply.urgent is None else reply.urgent
        reply.facts.setdefault("language", turn.locale.language)
    if call is not sent and call.raw["who"]:
        reply.facts["speaker"] = turn.person.name
        reply.done_by = reply.done_by or (call.tool.name, call.raw)
    elif voice.in_doubt:
        reply.facts["speaker"] = None
    if reply.ticket:
        bind(turn, sent, reply, reply.ticket)
    return reply


def _hear_each(
    turn: Turn, caller: Caller, call: Call, voice: handover.Voice, of_the_second: Refusal | None
) -> Reply:
    _read(turn, call, None)
    first, held = two_requests.apart(turn, call, read_call)
    turn.words = first.words
    if first is not call:
        read_in_context(turn, first)
    reply = _hear_out(turn, first, None, voice)
    if turn.put_off:
        held = two_requests.HeldRequest(
            id=turn.grant.id, text=call.words, who=call.raw.get("who"), doubted=True
        )
    if not call.tool.hears or not (held := two_requests.due(turn, reply, held)):
        return reply
    # A page that has just answered a read-back holds its ticket no longer.
    host = replace(call.host, holds_ticket=False, shows_note=None)
    second = read_call(call.others, *held.call, host)
    second = replace(second, doubt_settled=held.doubted)
    try:
        read_in_context(next_turn := open_turn(turn.unit, caller, second), second)
        then = _hear_out(next_turn, second, of_the_second, handover.Voice())
    except Refusal as refusal:
        raise two_requests.SecondRefused(refusal.key, **refusal.values) from refusal
    return two_requests.joined(reply, then)


def _read(turn: Turn, call: Call, refusal: Refusal | None) -> None:
    if turn.host.shows_note and refusal is not FAULT:
        showing(turn.unit, turn.grant, turn.maybe, turn.host.shows_note)
    read_in_context(turn, call)


def _hear_out(turn: Turn, call: Call, refusal: Refusal | None, voice: handover.Voice) -> Reply:
    """The five steps, once the words are read. Each of 2 to 4 may answer, or name the tool that will."""
    _weigh_danger(turn, call, refusal)
    unconfirmed = late_answers.unconfirmed_alerts(turn) if refusal is not FAULT else []
    readable = (
        call.source == "said" and refusal is not FAULT and not (refusal and refusal.key == "errors.too_long")
    )
    said = Said(turn, turn.reading) if turn.reading and readable else None
    found = (
        handover.new_voice(said, call, voice)
        or _about_sharing(said, call)
        or for_others.request_in(said, call)
        or _open_question(turn, call, said)
        or _open_situation(turn, call, said)
        or routing.request_in(said, call)
    )
    step = completed(turn, routing.handed_back(turn, found)) if isinstance(found, Step) else None
    step = handover.who_first(turn, call, step and routing.refused_at_once(turn, step))
    meant = routing.as_meant(turn, call, step)
    reply = found if isinstance(found, Reply) else _request(turn, meant, step, refusal)
    late_answers.correct(turn, call, reply, unconfirmed)
    leave_behind(turn, meant, refusal, reply)
    if refusal is not FAULT:
        confiding.drop_unwanted_offer(turn, reply)
        confiding.heed_secrets(turn, reply)
        sending_for_help.read_back(turn, call, reply)
    reply.close()
    if refusal is not FAULT:
        deadline_talk.say_that_it_stands(turn, reply)
        deadline_talk.warn_of_the_bath(turn, reply)
    routing.say_what_was_done(turn, call, meant, step, reply)
    routing.say_what_was_dropped(turn, call, step, reply)
    handover.say_whose(turn, meant, reply, voice)
    routing.leave_open(turn, call, step, reply)
    return reply


# 1. Danger.


def read_call(
    tools: Mapping[str, Tool],
    name: str,
    raw: Mapping[str, Any],
    host: HostAbilities,
    utterance: object = None,
) -> Call:
    """Grade the words before anything else, so that no other argument's fault can hide an emergency.

    A host that has the whole `utterance` passes it, and it is graded whichever tool was chosen.
    """
    tool = tools[name]
    words = words_in(tool, raw)
    source: Source = "pasted" if raw.get("source") == "pasted" else "said"
    whole = "".join(texts(utterance)) if isinstance(utterance, str) else ""
    if not whole.strip():
        whole = words if "text" in tool.words and texts(raw.get("text")) else ""
    heard = hear_words(whole, source) if whole.strip() else None
    beside = grade(words, source) if words.strip() and words != whole else GREEN
    graded = higher(heard.read().grade, beside) if heard else beside
    words = whole if words in whole else f"{whole}\n{words}".strip()
    return Call(tool, raw, host, words, source, graded, heard, beside, tools)


def _weigh_danger(turn: Turn, call: Call, refusal: Refusal | None) -> None:
    """What the choice of tool adds to the words' own grade."""
    if turn.tool == "set_reminder" and not call.heard and _worth_a_closer_look(turn, refusal):
        # A reminder's words have no "I", and without one "kill myself" is not graded as something meant.
        meant = grade(turn.say("reminders.intention", what=tidy(turn.words)))
        if meant.category == "self_harm":
            turn.grade = higher(turn.grade, meant)
    if refusal:
        return
    if turn.tool == "raise_concern":
        # A model chose these words, so even when a rule matches them the person is asked first.
        request = checked_arguments(call)
        concern = Concern(level=request["level"], category=request["category"])
        turn.grade = replace(higher(turn.grade, concern.grade()), by="model")
    checklist = checklist_in(turn.words) if turn.tool == "get_safety_checklist" else None
    if checklist and is_our_own(turn.words, f"checklists.{checklist}.title"):
        turn.set_grade_aside()


def _worth_a_closer_look(turn: Turn, refusal: Refusal | None) -> bool:
    return bool(turn.words) and len(turn.maybe) == 1 and refusal is not FAULT


def _not_okay_counted(call: Call) -> Call:
    """If its tool cannot run, a no to "Are you okay?" is still a call for help."""
    if call.tool.name == "answer_are_you_okay" and str(call.raw.get("okay")).lower() in ("false", "no", "0"):
        return replace(call, grade=higher(call.grade, CALL_FOR_HELP), beside=CALL_FOR_HELP)
    return call


def _without_the_store(
    services: Services, caller: Caller | None, call: Call, error: Exception | None = None
) -> Reply:
    if error:
        log_failure("Call failed", error, tool=call.tool.name)
        services.count("StoreUnavailable" if isinstance(error, StoreUnavailable) else "ToolFailed")
    call = _not_okay_counted(call)
    locale = in_their_language(locale_of(services, caller), call)
    if call.grade.level == "green":
        number = emergency_number(locale)
        return Reply(
            spoken(locale.say("errors.unavailable"), locale.say("errors.if_urgent", emergency=number)),
            failed=True,
        )
    reply = danger.advice_reply(call.grade, locale)
    danger.extend(reply, locale.say("errors.nobody_told"))
    reply.told = []
    return reply


# 2. The open question: first one about a danger, then whatever else was last asked.


def _about_sharing(said: Said | None, call: Call) -> Step | None:
    """Nothing that is open may take a wish for privacy, or a question about it, for an answer."""
    if not said or not routing.takes_any_words(call) or said.reading.open in handover.ANSWERED_FIRST:
        return None
    if deadline_talk.is_about_an_alert(said):
        return None
    return telling_on.question_in(said) or confiding.hear_wish(said)


def _open_question(turn: Turn, call: Call, said: Said | None) -> Reply | Step | None:
    """Hosts often pass an answer to whichever tool they used last."""
    if not said or not call.tool.hears:
        return None
    if reply := danger_questions.answer_about_danger(said, call):
        return reply
    if step := deadline_talk.about_the_deadline(said, call):
        return step
    may_answer = routing.takes_any_words(call) and not turn.grade.urgent
    if may_answer and (step := meaning_asked(said) or another_emergency_number(said)):
        return step
    return answer_to(said) if may_answer and not danger_questions.passes_over_the_offer(said, call) else None


# 3. The open situation: a role-play, or real trouble.


def _open_situation(turn: Turn, call: Call, said: Said | None) -> Reply | Step | None:
    """Hosts pass anything that sounds like danger to check_situation, even in the middle of a role-play."""
    open_to_any = routing.takes_any_words(call) or call.tool.name == "practice_scenario"
    undirected = open_to_any and not call.raw.get("action")
    if said and undirected and role_play.steps_outside(turn) and (step := plan(said)):
        # What is only answered leaves the scene open.
        return replace(step, keeps_question=step.keeps_question or not step.tool)
    if not said or not routing.takes_any_words(call):
        return None
    if said.reading.open == "practice" and call.tool.name == "share_moment":
        return calling("practice_scenario", text=said.reading.text)
    return role_play.overhear(turn) or (
        None if said.reading.open == "practice" else in_trouble.follow_up(said, call)
    )


# 4. The request. An emergency is answered in its place, and a warning is said before it.


def _request(turn: Turn, call: Call, step: Step | None, refusal: Refusal | None) -> Reply:
    # Only now is it known that the words are no role-play, and so may count against someone.
    if _worth_a_closer_look(turn, refusal) and call.tool.name != "practice_scenario":
        remember_requests(turn)
    own = step and step.reply

    def act() -> Reply:
        reply = own or _act(turn, call, refusal or checked_arguments(call))
        reply.speech = spoken(step.opening if step else None, reply.speech)
        return reply

    if turn.grade.level == "green":
        return act()
    must_ask_who = len(turn.maybe) > 1 and not (call.tool.despite_danger and call.tool.anyone_may_speak)
    if must_ask_who or (turn.grade.urgent and (own or not call.tool.despite_danger)):
        return danger.respond(turn)
    done = act()
    gave_the_warning = done.level is not None
    fresh = step and turn.reading and turn.reading.open not in QUESTIONS and not turn.host.plans
    if fresh and turn.grade.doubt and not gave_the_warning and (done.ticket or "?" in done.speech):
        # Two questions would leave a yes unclear, so the request waits for the answer about the danger.
        turn.put_off = True
        return danger.respond(turn)
    return done if gave_the_warning else _after_a_warning(turn, done)


def _act(turn: Turn, call: Call, request: Mapping[str, Any] | Refusal) -> Reply:
    if len(turn.maybe) > 1 and not call.tool.anyone_may_speak:
        return danger.ask_who(turn)
    if isinstance(request, Refusal):
        return refused(turn.locale, request)
    check_call(turn.grant, call.tool.name, request, unit=turn.unit, people=turn.maybe)
    if not call.tool.anyone_may_speak and not call.grade.urgent:
        admit(turn.unit)
    return call.tool.run(turn, **request)


def _after_a_warning(turn: Turn, done: Reply) -> Reply:
    # Two questions in one reply would leave a yes unclear.
    asks = done.ticket or ("?" in done.speech and not turn.grade.urgent)
    warning = danger.respond(turn, offer=not asks)
    if done.ticket and done.card and warning.card:
        done.card["sections"].insert(0, {"style": "text", "lines": lines(warning.speech)})
        done.card["tone"] = warning.card["tone"]
    return replace(
        done,
        speech=spoken(done.speech, warning.speech)
        # Someone who fears being told on hears the answer to that first.
        if "asks" in warning.facts or "recent_messages" in done.facts
        else spoken(warning.speech, done.speech),
        closing=warning.closing or done.closing,
        facts=dict(done.facts),
        card=done.card if done.ticket else warning.card,
        failed=done.failed and not turn.grade.urgent,
    ).add_facts(warning.all_facts())


# 5. Talk: words that ask for nothing, which hosts pass to share_moment.


def talk(turn: Turn) -> Reply:
    if turn.grade.level == "green":
        return instead_of_talk(turn) or moments.share(turn)
    warning = danger.respond(turn)
    if turn.grade.level == "yellow" and turn.reading and turn.reading.states & {"lonely", "low", "anxious"}:
        warning.speech = spoken(turn.say("talk.sorry"), warning.speech)
    return warning
