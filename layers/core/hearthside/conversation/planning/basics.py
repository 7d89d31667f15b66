"""What needs no tool: the time, what Hearthside is, saying it again, and what it cannot do."""

from collections.abc import Mapping
from dataclasses import replace

from hearthside import answers
from hearthside.acquaintances.mentions import invited_by_an_acquaintance
from hearthside.base.replies import Reply, spoken
from hearthside.companion.smalltalk import asks
from hearthside.conversation import open_questions
from hearthside.conversation.planning.steps import Planner, Said, Step, asking_again, calling, saying
from hearthside.language.scheme import Act
from hearthside.language.tokens import sentences_of, words_of
from hearthside.language.word_lists import holds, phrases, without
from hearthside.people.grants import sharing_notice

_MAY_HIDE_A_QUESTION: tuple[Act, ...] = ("chat", "report", "unserved", "weather", "checklist", "should_i")
_TERMS = (
    "pharmacist", "scam", "gift_card", "pin", "crypto", "blackmail", "link", "block", "screenshot", "dose",
    "recall",
)  # fmt: skip
_NOT_ABOUT_THINGS = ("feeding.", "medicines.", "money.", "first_aid.")
_MAY_ASK, _ASKS_WITHOUT_A_MARK = 0.02, 0.3
# A question that may be about safety gets "I don't know" sooner than "I spotted no warning sign".
_NO_ALL_CLEAR = 0.15


def _clock(said: Said) -> Step:
    turn = said.turn
    now = turn.person.local(turn.unit.now)
    return saying(
        said, said.reading.act, time=turn.locale.clock(now), day=turn.locale.day(now), year=now.year
    )


def _again(said: Said) -> Step:
    if said.last.proposal and "offer" not in said.last.facts:
        return asking_again(said)
    speech = said.last.speech or said.turn.say("conversation.nothing_said")
    return Step(reply=Reply(speech), keeps_question=True)


def _slower(said: Said) -> Step:
    """The voice is the host's, so all that the server can do is to ask it."""
    speech = said.last.speech or said.turn.say("conversation.slower")
    return Step(reply=Reply(speech, {"pace": "slow"}), keeps_question=True)


def _simpler(said: Said) -> Step:
    """What only tells or asks is made again in plainer words. What was done must not be done twice."""
    turn, last = said.turn, said.last
    if question := open_questions.latest(turn.unit, turn.grant):
        question.plainly = True
        turn.unit.put(question, vital=False)
    turn.locale = turn.locale.model_copy(update={"plain": True})
    if last.proposal or last.tool.startswith("get_"):
        return asking_again(said)
    return (
        replace(_again(said), opening=turn.say("conversation.simpler"))
        if last.speech
        else saying(said, "simpler")
    )


def _undo(said: Said) -> Step:
    tool, arguments = said.last.tool, said.last.arguments
    if said.last.proposal and not said.last.agreed:
        return calling("confirm", yes=False, proposal=said.last.proposal)
    if tool == "update_home" and "done" in said.last.facts:
        return calling(tool, reopen=said.last.facts["done"])
    if changed := said.last.facts.get("fixtures_changed"):
        had = [name for name, has in changed.items() if not has]
        return calling(tool, has=had or None, lacks=[name for name in changed if name not in had] or None)
    if gone := said.last.facts.get("taken_off"):
        return calling(tool, add=gone)
    if added := said.last.facts.get("added"):
        return calling(tool, remove=[each["id"] for each in added])
    if stage := said.last.facts.get("stage_before"):
        return calling(tool, stage=stage)
    if tool == "check_item" and "item" in said.last.facts:
        return calling("update_home", remove=[said.last.facts["item"]["name"]])
    if tool == "manage_reminders" and arguments.get("action") in ("taken", "skipped"):
        also = [{**each, "action": "not_taken"} for each in arguments.get("also", [])]
        return calling(
            tool,
            action="not_taken",
            what=arguments.get("what"),
            when=arguments.get("when"),
            also=also or None,
        )
    if tool == "set_reminder" and said.last.agreed:
        return calling("manage_reminders", action="cancel", what=arguments["what"])
    if tool == "manage_memory" and arguments.get("action") == "remember":
        return calling(tool, action="forget")
    return saying(said, "cannot_undo")


def _means_to_do_harm_unawares(said: Said) -> bool:
    """Whether a parent states an unsafe plan, such as "I might bring him into our bed"."""
    reading = said.reading
    if "parent" not in said.turn.person.kinds or reading.act not in _MAY_HIDE_A_QUESTION:
        return False
    words = words_of(reading.text)
    answer = answers.find(reading) if holds("intending", words) or holds("someone_says", words) else None
    return bool(answer and answer.warns)


def _seeks_an_all_clear(words: list[str]) -> bool:
    """Whether the words end as "…that's fine, isn't it" does."""
    return any(
        tuple(words[-size:]) in phrases("asks_to_agree") and holds("a_verdict", words[-size - 2 : -size])
        for size in (1, 2)
    )


def safety_answer(said: Said) -> Step | None:
    """A question about health or safety must never get small talk or an all-clear in reply."""
    reading = said.reading
    if invited_by_an_acquaintance(reading.text) and not answers.find(reading):
        # Whether to accept is something to think through, and has no settled answer.
        return None
    if _means_to_do_harm_unawares(said) or (
        holds("about_chirp", words_of(reading.text)) and answers.find(reading)
    ):
        return Step(reply=answers.reply(said.turn.locale, reading))
    if reading.act in (*_MAY_HIDE_A_QUESTION, "supplies") and answers.is_plainly_asked(reading):
        return Step(reply=answers.reply(said.turn.locale, reading))
    if reading.act in _MAY_HIDE_A_QUESTION and _seeks_an_all_clear(words_of(reading.text)):
        return Step(reply=answers.reply(said.turn.locale, reading))
    maybe_asks = reading.act in _MAY_HIDE_A_QUESTION and (
        reading.chance("ask_safety") >= _MAY_ASK or holds("wants_an_answer", words_of(reading.text))
    )
    if not asks(reading) and "?" not in reading.text and reading.chance("ask_safety") < _ASKS_WITHOUT_A_MARK:
        return None
    likely = (
        reading.act == "report" and reading.chance("ask_safety") >= _NO_ALL_CLEAR and not reading.all("who")
    )
    in_so_many_words = reading.act in _MAY_HIDE_A_QUESTION and holds("if_it_is_safe", words_of(reading.text))
    if (
        likely
        or (in_so_many_words and not reading.all("who"))
        or reading.act == "ask_safety"
        or (maybe_asks and answers.find(reading))
    ):
        return Step(reply=answers.reply(said.turn.locale, reading))
    return None


def with_a_safety_answer(said: Said, step: Step | None) -> Step | None:
    """Some things are a danger as a kind, and "no recall found" alone would pass for an all-clear."""
    if not step or step.tool != "check_item" or "model" in step.arguments:
        return step
    # A capital marks a real brand, whose own recalls are what is being asked about.
    if not step.arguments.get("brand", "none").islower() or not (answer := answers.find(said.reading)):
        return step
    if answer.id.startswith(_NOT_ABOUT_THINGS):
        return step
    reply = answers.reply(said.turn.locale, said.reading)
    return replace(step, opening=reply.speech) if step.arguments.get("name") else Step(reply=reply)


def meaning_asked(said: Said) -> Step | None:
    """For "what's a pharmacist?". Advice is no use to someone who does not know its words."""
    words = without("padding", words_of(sentences_of(said.reading.text.strip())[0]))
    words = without("new_word", words)
    rest = without("asks_a_meaning", words)
    terms = (term for term in _TERMS if rest != words and tuple(rest) in phrases(f"term_{term}"))
    term = next(terms, None)
    return replace(saying(said, f"meaning.{term}"), keeps_question=True) if term else None


def offered_a_text(said: Said) -> Step | None:
    """For "I've had a text, can you look at it?", which has yet to say what the text is."""
    words = words_of(said.reading.text)
    offers = holds("will_you_look", words) and holds("something_received", words)
    bare = said.turn.grade.level == "green" and not holds("it_says", words)
    fits = said.reading.act in (*_MAY_HIDE_A_QUESTION, "item_check") and not said.reading.all("brand")
    return saying(said, "show_me") if offers and bare and fits else None


def _privacy(said: Said) -> Step:
    turn = said.turn
    notice = sharing_notice(turn.unit, turn.grant, turn.person.id)
    shared = turn.say(f"speakers.shared.{notice}") if notice else None
    return Step(reply=Reply(spoken(shared, turn.say("conversation.privacy")), {"seen_by": None}))


def _fixed(key: str) -> Planner:
    return lambda said: saying(said, key)


PLANNERS: Mapping[Act, Planner] = {
    "ask_time": _clock,
    "ask_date": _clock,
    "repeat": _again,
    "slower": _slower,
    "simpler": _simpler,
    "undo": _undo,
    "cancel": _fixed("dropped"),
    "abilities": _fixed("abilities"),
    "privacy": _privacy,
    "weather": _fixed("weather"),
    "media": _fixed("media"),
    "unserved": _fixed("unserved"),
}
