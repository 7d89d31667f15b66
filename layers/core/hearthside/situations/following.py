"""Answers to what a person asks or says in the middle of a situation, one step at a time."""

from collections.abc import Mapping, Sequence

from hearthside.base.cards import Card, lines
from hearthside.base.replies import Reply, spoken
from hearthside.companion.smalltalk import asks
from hearthside.incidents import answers, asking
from hearthside.incidents.records import trigger_of
from hearthside.language.grades import SOMEONE_ELSE
from hearthside.language.reading import Reading, hear
from hearthside.language.scheme import Act
from hearthside.language.tokens import words_of
from hearthside.language.word_lists import holds, without
from hearthside.situations import danger, guides, own_messages, particulars, telling
from hearthside.situations.advice import Helpline, advise, helplines
from hearthside.situations.alert_status import alert_status, ended_alert, paused_among_the_named
from hearthside.situations.records import LINGERS, Situation, keep, open_situation, under_way
from hearthside.turns import Turn
from hearthside.wording import Locale
from hearthside.wording.countries import numbers, open_lines

# The model often splits its chance among acts that are answered alike, so each group's chances add up.
_ALIKE: tuple[tuple[Act, ...], ...] = (
    ("should_i", "play_down"), ("what_next", "did_step"), ("over", "im_okay", "better"), ("feeling", "stay"),
    ("how_report", "money_back"), ("thanks", "bye"), ("why",), ("what_to_say",), ("already_did",),
    ("cannot",), ("how_block",), ("worse",), ("anyone_coming",), ("simpler",),
)  # fmt: skip
FOLLOW_UPS: tuple[Act, ...] = tuple(act for group in _ALIKE for act in group)
_UNDERSTOOD = 0.3
_SURELY_OVER, _PLAINLY = 0.6, 0.85
# These would reassure, so a reading that only the open situation suggests must be surer.
_REASSURING: tuple[Act, ...] = ("did_step", "better", "over", "im_okay")
_SURELY_GOOD_NEWS, _HINTED = 0.7, 0.15
# News that may as well be bad as good is taken for bad.
_MIXED_NEWS = 0.3
# No answer that is found by meaning may take the place of these acts' own.
_SETTLED_BY_ACT: tuple[Act, ...] = ("over", "im_okay", "anyone_coming", "simpler", "bye")
# The acts whose answer has another name in the guides.
_SENTENCE: Mapping[str, str] = {
    "what_to_say": "say", "how_block": "block", "how_report": "report", "im_okay": "okay",
    "simpler": "simple", "bye": "thanks",
}  # fmt: skip


def asked_in(reading: Reading) -> Act | None:
    """The follow-up that the words most likely are. None if that is too unsure to answer."""
    if reading.open == "scam" and holds("may_be_real", words_of(reading.text)):
        return "play_down"
    group = max(_ALIKE, key=lambda acts: reading.chance(*acts))
    if reading.chance(*group) < _UNDERSTOOD:
        return None
    act = max(group, key=reading.chance)
    if act in _REASSURING and holds("still_going", words_of(reading.text)):
        return "worse"
    if act == "over" and reading.open == "emergency" and reading.chance("over", "im_okay") < _PLAINLY:
        # Taken for over, an emergency gives way to small talk.
        return "better"
    if act == "already_did":
        return _if_really_given(reading.text)
    if act == "better" and reading.chance("worse") >= _MIXED_NEWS:
        return "worse"
    return (
        "better" if act in ("over", "im_okay") and reading.chance("over", "im_okay") < _SURELY_OVER else act
    )


def _if_really_given(text: str) -> Act:
    """Recovery steps frighten someone who gave nothing, and would make a message to family untrue."""
    words = words_of(text)
    if holds("gave_nothing", words):
        rest = words_of(guides.affirmed(text)) or without("gave_nothing", words)
        return "already_did" if holds("handed_over", rest) else "did_step"
    theirs = (
        holds("other_subjects", words[:2]) and not holds("myself", words) and not holds("possessive", words)
    )
    if theirs:
        return "worse" if holds("asking_for", words) else "play_down"
    return "worse" if holds("asking_for", words) and not holds("i_gave", words) else "already_did"


def asked_in_both(within: Reading, alone: Reading) -> Act | None:
    """As `asked_in`, checked against how the words read with nothing open."""
    act = asked_in(within)
    unsupported = alone.chance(*FOLLOW_UPS) < _HINTED and within.chance(*_REASSURING) < _SURELY_GOOD_NEWS
    return None if act in _REASSURING and unsupported else act


def sentence(situation: Situation, locale: Locale, name: str) -> str | None:
    key = guides.key_of(situation.guide, name)
    if key and situation.called:
        key = guides.once_called(key, name)
    return _say(situation, locale, key) if key else None


def _say(situation: Situation, locale: Locale, key: str) -> str:
    key = "guides.scam.no_reply" if key == "guides.scam.first" and situation.written else key
    what = telling.what_happened(situation, locale) if situation.about == "emergency" else ""
    return locale.say(key, what=what, **numbers(locale))


def draft(situation: Situation, locale: Locale) -> str | None:
    """A message about it in the person's voice. It names nobody, and is read back before it goes."""
    fits = {"message_gave": situation.gave, "message_of_another": SOMEONE_ELSE in situation.signs}
    names = [*(name for name, fit in fits.items() if fit), "message"]
    return next(filter(None, (sentence(situation, locale, name) for name in names)), None)


def drafted(turn: Turn) -> str | None:
    """For a message with no words of its own, if a situation has just been spoken of."""
    situation = open_situation(turn)
    if not situation or situation.guide == "recall_none" or turn.unit.now - situation.touched >= LINGERS:
        return None
    return draft(situation, turn.locale)


def answer(turn: Turn, situation: Situation, reading: Reading, act: Act | None) -> Reply:
    """With no `act`, the words were unclear: the main advice is said again, and the situation stays open."""
    situation.guide, gave_before = guides.narrowed(situation.guide, reading.text), situation.gave
    if situation.about == "scam" and holds("gave_nothing", words_of(reading.text)) and act == "did_step":
        situation.gave = []
    if (other := _turned_into(turn, situation, reading)) and act in (None, "worse", "feeling", "cannot"):
        situation.guide, situation.said, act = other, [], "what_next"
    if situation.about == "scam" and (act == "already_did" or situation.last == "already_did"):
        given = guides.given(situation.guide, situation.signs, reading)
        fresh = act == "already_did" or ({*given} - {*situation.gave} and act in (None, "did_step"))
        if fresh and given:
            situation.gave, act = list(dict.fromkeys([*given, *situation.gave])), "already_did"
    telling.note_what_happened(situation, "" if asks(reading) else reading.text)
    did_right = telling.note_what_was_done(situation, reading.text, own_doing=act in _REASSURING)
    if _was_nothing(situation, words_of(reading.text)):
        act = "over"
    if act in ("over", "im_okay"):
        situation.eased = True
        situation.check_at = situation.check_at if situation.about == "scam" else None
    elif act in ("worse", "already_did") and situation.about != "emergency":
        situation.eased = False
    first_aid = _first_aid(situation, reading) if act in (None, "worse", "what_next") else None
    if act == "what_next" and guides.narrowed("medical", reading.text) == situation.guide:
        first_aid = None
    act = "worse" if first_aid else act
    _pass_on_if_worse(turn, situation, reading, act)
    name = particulars.sentence_for(situation, reading, act)
    gave_more = act == "already_did" and situation.gave != gave_before
    found = (
        None
        if gave_more or _needs_no_particular(reading, act)
        else particulars.find(situation.guide, reading)
    )
    found, act = (None, "play_down") if _wavers(situation, reading, found) else (found, act)
    # "Give nothing before they say so" must not come before the answer about an inhaler or naloxone.
    name = None if found and name in ("by_mouth", "first") else name
    # Bad news still gets its own answer first.
    name = name or ("worse" if found and act == "worse" and turn.grade.urgent else None)
    particular = found and _say(situation, turn.locale, found)
    # Whoever asks what to say needs the words, whatever else they asked.
    wants_words = act == "what_to_say" and not name and reading.chance(act) >= _PLAINLY
    name = "say" if wants_words and particular and '"' not in particular else name
    parts = [name and sentence(situation, turn.locale, name), particular]
    act = act or ("should_i" if found else None)
    parts = parts if name or found else list(_parts(turn, situation, act, did_right=did_right))
    parts = [*parts, first_aid and _say(situation, turn.locale, first_aid)]
    parts += _also_asked(turn, situation, reading, act)
    if act:
        situation.touched = turn.unit.now
    again = act == "stay" and situation.last == "stay"
    situation.last = "door" if name == "door" else "stay_more" if again else act or "unclear"
    keep(turn.unit, situation)
    reply = reply_in(turn, situation, *turn.noticed, *parts)
    if not act:
        _ask_for_more(turn, situation, reply)
    taken = any(incident.owner for incident in under_way(turn.unit, turn.maybe, turn.grant))
    alone = not (reply.told or taken or reply.speech.endswith("?")) and len(turn.maybe) == 1
    may_offer = (
        situation.about != "recall"
        and not situation.eased
        and not danger.must_name_nobody(turn, situation.grade)
    )
    worsens = act == "worse" and situation.about in ("emergency", "scam") and not situation.private
    worsens = worsens and not (
        situation.about == "emergency" and (situation.turned_down or own_messages.sent(turn))
    )
    if (act in ("cannot", "anyone_coming") or worsens) and not name and alone and may_offer:
        danger.offer_someone(turn, reply, situation.grade, situation.guide, situation.accused)
        word_the_offer(reply, situation, turn.locale)
    return reply


def _needs_no_particular(reading: Reading, act: Act | None) -> bool:
    """Someone who says that they have wiped the mouth out must not be told to wipe it out."""
    only_tells = act in ("did_step", "better") and reading.chance("did_step", "better") >= _PLAINLY
    return act in _SETTLED_BY_ACT or (only_tells and not asks(reading))


def _wavers(situation: Situation, reading: Reading, found: str | None) -> bool:
    """Until something is paid, "she'll be cross" is a reason to pay her, and no fear of owning up."""
    doubts_it = reading.chance("play_down") >= _UNDERSTOOD or situation.guide == "relative"
    return found == "in_trouble.telling_family" and doubts_it and not situation.gave


def _also_asked(turn: Turn, situation: Situation, reading: Reading, act: Act | None) -> Sequence[str | None]:
    """Frightened people say two things at once, and the model names only one of them."""
    if not situation.grade.urgent or situation.private:
        return []
    words = words_of(reading.text)
    if act in ("feeling", "stay") and (
        holds("who_is_coming", words) or reading.chance("anyone_coming") >= _HINTED
    ):
        return _parts(turn, situation, "anyone_coming")
    is_cold = act == "should_i" and holds("about_cold", words) and not holds("something_cold", words)
    return [sentence(situation, turn.locale, "cold")] if is_cold else []


def _ask_for_more(turn: Turn, situation: Situation, reply: Reply) -> None:
    if reply.countdown_seconds is None:
        reply.closing = sentence(situation, turn.locale, "invite")
    if reply.urgent and reply.card:
        # Words that were not understood must not take the first advice off the screen.
        steps = advise(situation.grade, turn.locale, situation.guide).steps
        reply.card["sections"].insert(0, {"style": "steps", "lines": lines(*steps)})


def _pass_on_if_worse(turn: Turn, situation: Situation, reading: Reading, act: Act | None) -> None:
    """Only the alert that this trouble raised hears of it, so that nothing private reaches another plan."""
    plan = trigger_of(situation.grade)
    if act != "worse" or situation.about != "emergency" or trigger_of(turn.grade) not in ("emergency", plan):
        return
    # The model hears "worse" in any news, so family are alarmed only by words that tell of some harm.
    grades = (turn.grade, hear(reading.text).read().grade)
    harm = any(each.urgent or each.doubt or each.category == "today" for each in grades)
    for incident in under_way(turn.unit, turn.maybe, turn.grant):
        if incident.trigger == plan and (harm or holds("getting_worse", words_of(reading.text))):
            answers.got_worse(turn.unit, incident)


def _was_nothing(situation: Situation, words: Sequence[str]) -> bool:
    mistaken = situation.about == "today" and holds("nobody_is_ill", words)
    return mistaken or (situation.guide == "doorstep" and holds("known_caller", words))


def word_the_offer(reply: Reply, situation: Situation, locale: Locale) -> None:
    """An offer's facts and its button share their arguments, so this words them both."""
    if (offer := reply.facts.get("offer")) and (message := draft(situation, locale)):
        offer["message"] = message


def _turned_into(turn: Turn, situation: Situation, reading: Reading) -> str | None:
    """The guide for graver trouble that has grown out of what was open."""
    blackmail = situation.about == "scam" and holds("about_blackmail", words_of(reading.text))
    wits_end = situation.about == "today" and "wits_end" in turn.grade.signs
    guide = "blackmail" if blackmail else "wits_end" if wits_end else None
    return guide if guide != situation.guide else None


def _first_aid(situation: Situation, reading: Reading) -> str | None:
    """For an injury that is first spoken of in the middle of an emergency."""
    if situation.about != "emergency" or situation.private:
        return None
    return guides.key_of(guides.narrowed("medical", reading.text), "now")


def _parts(
    turn: Turn, situation: Situation, act: Act | None, *, did_right: bool = False
) -> Sequence[str | None]:
    locale = turn.locale

    def say(name: str) -> str | None:
        return sentence(situation, locale, name)

    match act:
        case None:
            return [say("unclear"), say("simple")]
        case "what_next":
            lead = say("lead") if not situation.said and not situation.eased else None
            return [lead, _next_step(situation, locale)]
        case "did_step":
            if situation.about != "emergency" and not situation.said and not situation.gave:
                # The step that they mean is the one that the warning gave.
                situation.said = guides.steps_of(situation.guide)[:1]
            return [say("well_done" if did_right else "good"), _next_step(situation, locale)]
        case "already_did" if situation.gave:
            return [say("no_blame"), *_recovery(situation, locale)]
        case "money_back" if situation.about == "scam":
            return [*_recovery(situation, locale, situation.gave or ["money"]), say("money_back")]
        case "how_report" | "money_back":
            return [_fraud_line(situation, locale), say("report")]
        case "anyone_coming" if danger.must_name_nobody(turn, situation.grade):
            return [locale.say("access.told_if_chosen"), say("cannot_dial")]
        case "anyone_coming":
            incidents = under_way(turn.unit, turn.maybe, turn.grant)
            status = alert_status(turn.unit, incidents, locale)
            status = status or own_messages.how_they_stand(turn) or ended_alert(turn, situation)
            return [paused_among_the_named(turn, incidents), status, say("cannot_dial")]
        case "stay":
            unaided = situation.grade.urgent and not situation.said and not danger.names_told(turn)
            return (
                [say("stay_more")]
                if situation.last == "stay"
                else [say("stay"), say("lead") if unaided else None]
            )
        case _:
            return [say(_SENTENCE.get(act, act)), _lest_they_forget(turn, situation, act)]


def _lest_they_forget(turn: Turn, situation: Situation, act: Act) -> str | None:
    """What must follow an answer that could otherwise pass for an all-clear."""
    if situation.about == "today" and act in ("worse", "play_down"):
        return sentence(situation, turn.locale, "signs")
    if situation.about == "emergency" and act in ("better", "over", "im_okay"):
        is_out = any(not incident.awaits_answer for incident in under_way(turn.unit, turn.maybe, turn.grant))
        # Mere news, such as "she's crying now", is no cue to stop the alert.
        may_want_to = act != "better" or (turn.reading and turn.reading.chance("im_okay", "over") >= _HINTED)
        return turn.say("guides.status.still_on") if is_out and may_want_to else None
    if act == "why" and "scam" in guides.lineage(situation.guide):
        # "How do I know that it isn't her?" is a why, and wants a way to check.
        return sentence(situation, turn.locale, "second")
    still_stands = act in ("better", "thanks", "bye") and (
        not situation.eased or situation.category == "self_harm"
    )
    return sentence(situation, turn.locale, "simple") if still_stands else None


def _next_step(situation: Situation, locale: Locale) -> str | None:
    steps = [*guides.recovery(situation.guide, situation.gave), *guides.steps_of(situation.guide)]
    if not (key := next((step for step in steps if step not in situation.said), None)):
        return sentence(situation, locale, "done")
    situation.said = [*situation.said, key]
    return _say(situation, locale, key)


def _recovery(situation: Situation, locale: Locale, gave: Sequence[str] = ()) -> list[str | None]:
    """Two things at most. Any others are the next steps."""
    keys = guides.recovery(situation.guide, gave or situation.gave)[:2]
    situation.said = list(dict.fromkeys([*situation.said, *keys]))
    return [*(_say(situation, locale, key) for key in keys), _fraud_line(situation, locale)]


def _fraud_calls(situation: Situation, locale: Locale) -> list[Helpline]:
    return helplines(locale, "fraud") if guides.key_of(situation.guide, "fraud_line") else []


def _fraud_line(situation: Situation, locale: Locale) -> str | None:
    if not _fraud_calls(situation, locale):
        return None
    closed = None if open_lines(locale, "fraud") else locale.say("advice.may_be_closed")
    return spoken(sentence(situation, locale, "fraud_line"), closed)


def card_for(situation: Situation, locale: Locale, parts: Sequence[str]) -> Card:
    """The card for a follow-up, which keeps the warning's tone and its numbers to tap."""
    grade = situation.grade
    advice = advise(grade, locale, situation.guide)
    calls = list(advice.call) if situation.about != "recall" else []
    calls += _fraud_calls(situation, locale)
    return {
        "kind": "risk",
        "tone": grade.level,
        "label": locale.say(f"risk.label.{'urgent' if grade.urgent else grade.level}"),
        "title": advice.headline if grade.urgent else locale.say("risk.steps"),
        "sections": [{"style": "text", "lines": lines(*parts)}],
        "actions": danger.call_buttons(locale, calls, urgent=grade.urgent),
    }


def reply_in(turn: Turn, situation: Situation, *said: str | None) -> Reply:
    """Never green. In an emergency it also carries who is being told, or the question that is still open."""
    parts, grade = [part for part in said if part], situation.grade
    facts = {**facts_of(situation), "steps": [spoken(*parts)]}
    card = card_for(situation, turn.locale, parts)
    reply = Reply(spoken(*parts), facts, card, level=grade.level, urgent=grade.urgent)
    if situation.about != "emergency":
        return reply
    incidents = under_way(turn.unit, turn.maybe, turn.grant)
    if waiting := next((incident for incident in incidents if incident.awaits_answer), None):
        question = asking.question(turn.unit, waiting, turn.locale)
        danger.ask_if_okay(reply, question, turn.locale)
    elif incidents:
        card["actions"] += asking.okay_buttons(turn.locale, asking=False)
        reply.facts["incident"] = incidents[-1].stage
        if (status := alert_status(turn.unit, incidents, turn.locale)) and status not in reply.speech:
            card["sections"].append({"style": "text", "lines": lines(status)})
    if not danger.must_name_nobody(turn, grade):
        reply.told = danger.names_told(turn)
    return reply


def facts_of(situation: Situation) -> dict[str, object]:
    return {"category": situation.category, "noticed": [], "situation": situation.about}
