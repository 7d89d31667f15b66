"""Following up the situation that is open."""

from dataclasses import replace

from hearthside import answers as general
from hearthside.acquaintances.mentions import remember_requests
from hearthside.base.replies import Reply, spoken
from hearthside.conversation.belonging import (
    LIKELY,
    PLAINLY,
    POSSIBLE,
    SURE,
    asks_for_something,
    asks_in_general,
    graded_by_itself,
    has_lapsed,
    in_context,
    is_other_talk,
    is_request_for_a_tool,
    plainly_no_follow_up,
    stands_alone,
)
from hearthside.conversation.calls import Call
from hearthside.conversation.help_arriving import (
    help_has_come,
    help_may_be_at_the_door,
    help_was_called,
    news_afterwards,
    was_treated,
)
from hearthside.conversation.in_an_emergency import asked_while_alarming, fetch_someone, follow_emergency
from hearthside.conversation.planning import PLANNERS
from hearthside.conversation.planning.steps import Said, Step, calling
from hearthside.conversation.trouble_replies import answer_within, contact_in
from hearthside.incidents import alarm
from hearthside.incidents.records import Incident
from hearthside.language.grades import Grade, higher
from hearthside.language.reading import Reading
from hearthside.language.scheme import Act
from hearthside.language.tokens import words_of
from hearthside.language.word_lists import holds, length_at, without
from hearthside.situations import danger, following, guides, opening, particulars
from hearthside.situations.alert_status import alert_status, paused_among_the_named
from hearthside.situations.following import FOLLOW_UPS
from hearthside.situations.records import Situation, open_situation, under_way
from hearthside.turns import Turn

_MAY_ASK_A_DOSE, _HALF_UNDERSTOOD = 0.1, 0.35
_YES_AND_A_NAME = 4
_RISKY: tuple[Act, ...] = ("should_i", "already_did", "play_down", "worse")
_AFTER_A_SCAM: tuple[Act, ...] = ("how_block", "how_report", "money_back")


def follow_up(said: Said, call: Call) -> Reply | Step | None:
    """None leaves the words to stand by themselves, as a request, a new report or talk."""
    turn, heard = said.turn, call.heard
    if not heard:
        return None
    situation = open_situation(turn)
    if not (situation and situation.grade.urgent) and (called := _calls_for_someone(turn, heard.read())):
        turn.tool = "check_situation"
        return called
    if not situation:
        reply = _with_nothing_open(said)
        turn.tool = "check_situation" if reply else turn.tool
        return reply
    within, alone = heard.read(situation.about), heard.read()
    if situation.grade.urgent and _did_as_told(within):
        within = said.reading = turn.reading = replace(within, act="did_step", acts={"did_step": 1})
    found = (
        was_treated(said, situation, within)
        or help_has_come(said, situation, within)
        or help_was_called(said, situation, within)
        or help_may_be_at_the_door(said, situation)
        or _late_yes(said, situation, within, alone)
        or _handed_over(said, situation, within, alone)
        or _asked_in_particular(said, situation, within, alone)
        or asked_while_alarming(said, situation, within)
        or _going_along(said, situation, within, alone)
        or _more_of_the_scam(said, situation, within, alone)
    )
    if not found and not situation.grade.urgent and stands_alone(turn, situation, within, alone):
        return _by_itself(said, call, alone, graded_by_itself(turn, within, alone))
    follow = follow_emergency if situation.grade.urgent else _in_other_trouble
    found = found or _parting(said, situation, within, alone) or follow(said, situation, within, alone)
    if isinstance(found, Reply):
        turn.tool = "check_situation"
        if not situation.grade.urgent and holds("will_you_ring", words_of(heard.text)):
            found.speech = spoken(turn.say("conversation.no_calls"), found.speech)
        found.done_by = found.done_by or (turn.tool, {"text": heard.text})
    elif not found and said.reading is within and situation.about != "recall" and not in_context(within):
        if not (alone.act == "greet" and plainly_no_follow_up(within)):
            said.reading = turn.reading = alone
        if not situation.grade.urgent and alone.act == "report":
            turn.grade = higher(turn.grade, alone.grade)
    return found


def _did_as_told(within: Reading) -> bool:
    """No reminder is given in an emergency, so "I did that" is about the advice."""
    words = words_of(within.text)
    says_so = length_at("i_did_it", words, 0) and not holds("leaving_out", words)
    return within.act == "remind_done" or (within.act == "repeat" and bool(says_so))


def _calls_for_someone(turn: Turn, alone: Reading) -> Reply | None:
    """Whoever asks for a contact by name, and now, is not first asked whether they are okay."""
    if not (alone.grade.urgent and alone.chance("get_help") >= PLAINLY):
        return None
    grade = higher(turn.grade, alone.grade)
    if grade.category != "help" or not (contact := contact_in(Said(turn, alone))):
        return None
    turn.grade = replace(grade, by="rule")
    reply = danger.respond(turn)
    if also := alarm.hurry(turn.unit, under_way(turn.unit, turn.maybe, turn.grant), contact, turn.locale):
        danger.extend(reply, also)
        reply.told = danger.names_told(turn)
    return reply


def _by_itself(said: Said, call: Call, alone: Reading, by_itself: Grade) -> Step | None:
    turn = said.turn
    said.reading = turn.reading = alone
    turn.grade = higher(by_itself, turn.grade if turn.grade.urgent or turn.grade.doubt else call.beside)
    if turn.grade.level == "green" and asks_in_general(alone) and not is_request_for_a_tool(alone):
        return Step(reply=general.reply(turn.locale, alone))
    if turn.grade.level == "green" and alone.acts and alone.chance(alone.act) < _HALF_UNDERSTOOD:
        # Words that fit neither the situation nor any request are talk.
        return calling("share_moment", text=alone.text)
    asks_a_dose = alone.all("med") and alone.chance("dose_advice") >= _MAY_ASK_A_DOSE
    return PLANNERS["dose_advice"](said) if asks_a_dose and not turn.grade.urgent else None


def _late_yes(said: Said, situation: Situation, within: Reading, alone: Reading) -> Reply | Step | None:
    """A "yes, get Anna" can come several turns after the offer."""
    turn = said.turn
    # So few words sound like a call for help, but have no room to tell of any danger.
    words = words_of(within.text)
    terse = len(words) <= _YES_AND_A_NAME and (holds("plain_yes", words[:1]) or holds("fetching", words[:1]))
    grades = [grade for grade in (turn.grade, alone.grade) if grade.level != "green"]
    if not all(
        terse and grade.by == "model" and (grade.doubt or grade.category == "help") for grade in grades
    ):
        return None
    contact = (
        contact_in(Said(turn, alone))
        if within.chance("yes", "get_help", "message") >= SURE and within.act != "message"
        else None
    )
    # "Aye, you'd better let her know" means whoever was offered.
    if not (contact or situation.grade.urgent or alone.all("who")) and holds("tell_them", words):
        agrees = within.chance("yes") >= LIKELY and not danger.must_name_nobody(turn, situation.grade)
        contact = danger.whom_to_offer(turn, situation.grade, situation.accused) if agrees else None
    if not contact or contact.id in situation.accused or alone.all("message"):
        return None
    turn.grade = turn.floor
    if situation.grade.urgent:
        return fetch_someone(Said(turn, alone), situation)
    return calling(
        "notify_trusted_contact", contact=contact.name, message=following.draft(situation, turn.locale)
    )


def _handed_over(said: Said, situation: Situation, within: Reading, alone: Reading) -> Reply | None:
    """Minutes count once a code has been given, so plain words of that outweigh whatever else was said."""
    turn, words = said.turn, words_of(within.text)
    if situation.about != "scam" or turn.grade.urgent or alone.grade.urgent or has_lapsed(turn, situation):
        return None
    if holds("opened_link", words) and holds("i_did_it", words) and "link" not in situation.gave:
        return answer_within(turn, situation, within, "already_did")
    affirmed = guides.affirmed(within.text)
    words = words_of(affirmed)
    if holds("gave_nothing", words) or alone.chance("message", "remind") >= LIKELY:
        return None
    was_asked = situation.last == "already_did" and not situation.gave
    fresh = set(guides.kinds_in(affirmed)) - set(situation.gave)
    told = holds("handed_over", words) and not holds("whether", words)
    return answer_within(turn, situation, within, "already_did") if fresh and (was_asked or told) else None


def _asked_in_particular(said: Said, situation: Situation, within: Reading, alone: Reading) -> Reply | None:
    """Words that tell of no new danger, and are close to a question that this trouble is known to raise."""
    turn, act = said.turn, following.asked_in_both(within, alone)
    if turn.source != "said" or turn.grade.urgent or turn.grade.doubt or alone.grade.urgent:
        return None
    if situation.eased or has_lapsed(turn, situation) or act in ("over", "im_okay"):
        return None
    asks_for_more = within.chance("message", "get_help", "call") >= LIKELY or is_request_for_a_tool(within)
    if asks_for_more or not particulars.find(situation.guide, within):
        return None
    # More bad news also brings the offer to tell someone.
    reports_more = turn.grade.level != "green" and within.chance("report") >= PLAINLY
    return answer_within(turn, situation, within, act or ("worse" if reports_more else None))


def _going_along(said: Said, situation: Situation, within: Reading, alone: Reading) -> Reply | None:
    """Whoever asks where to buy the gift card is about to pay, however much it sounds like shopping."""
    turn, words = said.turn, words_of(within.text)
    if situation.about != "scam" or turn.grade.urgent or alone.grade.urgent or turn.source != "said":
        return None
    means = holds("gave_gift_card", words) or holds("term_crypto", words)
    recovering = within.chance(*_AFTER_A_SCAM, "already_did") >= LIKELY
    if means and holds("how_to_get", words) and not recovering and not situation.eased:
        return answer_within(turn, situation, within, "should_i")
    rest = without("assent", without("plain_no", without("padding", words)))
    promises = rest and not without("promising", rest) and not has_lapsed(turn, situation)
    return answer_within(turn, situation, within, "did_step") if promises else None


def _more_of_the_scam(said: Said, situation: Situation, within: Reading, alone: Reading) -> Reply | None:
    """News that someone is coming, or more of the same story, must not get the first warning over again."""
    turn = said.turn
    if situation.about != "scam" or turn.source != "said" or turn.grade.urgent or alone.grade.urgent:
        return None
    at_the_door = holds("about_door", words_of(within.text)) and situation.guide not in ("doorstep", "lost")
    # With nothing open, "he's coming at five" sounds like a reminder.
    asks = asks_for_something(said, within, within if at_the_door else alone)
    if situation.eased or has_lapsed(turn, situation) or asks:
        return None
    act = following.asked_in(within)
    if at_the_door:
        coming = act in (None, "worse", "should_i", "what_next", "already_did") and not is_other_talk(
            within, alone
        )
        return answer_within(turn, situation, within, "worse") if coming else None
    same_story = turn.grade.category == situation.category and {*turn.grade.signs} <= {*situation.signs}
    if (
        not act
        and same_story
        and turn.grade.level == "yellow"
        and not turn.grade.doubt
        and not alone.all("who")
    ):
        return answer_within(turn, situation, within, "already_did" if alone.all("gave") else "worse")
    return None


def _parting(said: Said, situation: Situation, within: Reading, alone: Reading) -> Reply | None:
    """After talk of self-harm, a goodbye is never only a goodbye."""
    calm = said.turn.grade.level == alone.grade.level == "green"
    parts = calm and situation.category == "self_harm" and alone.chance("bye") >= LIKELY
    return answer_within(said.turn, situation, within, "bye") if parts else None


def _in_other_trouble(
    said: Said, situation: Situation, within: Reading, alone: Reading
) -> Reply | Step | None:
    turn, act, about_it = said.turn, following.asked_in_both(within, alone), within.chance(*FOLLOW_UPS)
    grade = turn.grade
    if grade.urgent or (grade.doubt and (about_it < LIKELY or act == "worse")):
        return None
    if (
        within.act == "ask_safety"
        and within.chance("should_i", "play_down") >= POSSIBLE
        and not situation.eased
    ):
        return answer_within(turn, situation, within, "should_i")
    if asks_for_something(said, within, alone):
        return None
    other_sort = (grade.category == "today") != (situation.about == "today") or situation.about == "recall"
    if grade.level != "green" and not grade.doubt and (about_it < LIKELY or (other_sort and act == "worse")):
        return None
    if situation.eased or situation.about == "recall":
        if about_it < LIKELY or not act or (situation.about == "recall" and act in ("thanks", "bye")):
            return None
    elif is_other_talk(within, alone):
        return calling("share_moment", text=within.text)
    elif not act and alone.act == "report" and alone.chance("report") >= PLAINLY:
        return None
    if situation.guide == "recall" and situation.item and act in ("what_next", "money_back", "how_report"):
        return calling("get_safety_plan", view="what_to_do", item=situation.item)
    if act in ("worse", "already_did") and len(turn.maybe) == 1:
        remember_requests(turn)
    reply = answer_within(turn, situation, within, act)
    if turn.grade.level == "red" and len(turn.maybe) == 1:
        reply.level = situation.level = "red"
        danger.share_worry(turn, reply, [*situation.accused, *danger.accused_in(turn)])
    return reply


def _with_nothing_open(said: Said) -> Reply | None:
    """A follow-up to nothing is asked about, since any answer would be a guess."""
    turn, reading = said.turn, said.reading
    if turn.grade.level != "green" or reading.open not in ("none", "day"):
        return None
    if reply := news_afterwards(said):
        return reply
    gave = reading.act == "already_did" and reading.all("gave") and guides.given("scam", (), reading)
    if reading.chance(*_AFTER_A_SCAM) >= SURE or (gave and reading.chance("already_did") >= SURE):
        turn.grade = Grade("yellow", False, "scam", by="model")
        return following.answer(turn, opening.open_for(turn, "scam"), reading, reading.act)
    risky = reading.chance(*_RISKY)
    if reading.chance("anyone_coming") >= LIKELY:
        if incidents := under_way(turn.unit, turn.maybe, turn.grant):
            return _how_the_alert_stands(turn, incidents)
        if contact_in(said):
            # "Did you tell Jordan?" is then about what was sent to him.
            said.reading = turn.reading = replace(reading, act="message_status", acts={"message_status": 1})
            return None
        name = "anyone_coming"
    elif risky + reading.chance("why", "what_to_say", "what_next", "cannot", *_AFTER_A_SCAM) >= LIKELY:
        if reading.act == "should_i" and general.find(reading):
            return None
        name = "careful" if reading.act in _RISKY else "ask"
    else:
        return None
    speech = turn.say(f"guides.nothing_open.{name}")
    facts = {"category": "unease" if name == "careful" else "none", "noticed": [], "steps": [speech]}
    return Reply(speech, facts, level="yellow" if name == "careful" else None)


def _how_the_alert_stands(turn: Turn, incidents: list[Incident]) -> Reply | None:
    """An alert can outlast the talk about it. Whoever asks may not be the one who raised a private one."""
    shown = [each for each in incidents if not each.private]
    if not (status := alert_status(turn.unit, shown, turn.locale)):
        return None
    speech = spoken(paused_among_the_named(turn, shown), status)
    return Reply(speech, {"category": "help", "noticed": [], "steps": [speech]}, level="yellow")
