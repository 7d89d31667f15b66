"""What follows every turn: keeping the thread, counting, and saying that Hearthside is an AI."""

from hearthside.base.cards import lines
from hearthside.base.replies import Reply, spoken
from hearthside.companion.discretion import heed
from hearthside.companion.engagement import Signals, count, note_states, start_evenings
from hearthside.companion.hints import hint_in
from hearthside.companion.meanings import catch_up
from hearthside.companion.moments import after_a_greeting
from hearthside.companion.own_states import own_states
from hearthside.companion.rapport import Rapport, rapport_of
from hearthside.companion.smalltalk import LINGERING, asks, remark_in_passing
from hearthside.companion.worrying_words import take_care
from hearthside.language.reading import Reading
from hearthside.language.tokens import words_of
from hearthside.language.word_lists import holds
from hearthside.turns import Turn

SAY_AI_EVERY = 15
_LONGEST_WAIT = 3
# Words are capped for each turn, so that one long story does not set the person's usual.
MAX_WORDS_COUNTED = 100
# In these tools Hearthside talks as company. In the others it is reading back a task.
_CHATS = ("share_moment", "check_in")
_COUNTED = (*_CHATS, "notify_trusted_contact")
# A mood in a message to one contact is not for the others, and nor is one in a safety check.
_TELL_HOW_THEY_ARE = (*_CHATS, "manage_reminders", "set_reminder")
_PRESSING = ("emergency", "alert")
_ASKS_IF_AI = 0.4
# A greeting takes most of the chance from whatever is asked beside it.
_ALSO_ASKS = 0.1


def keep_the_thread(turn: Turn, reply: Reply, *, in_trouble: bool) -> None:
    unit, reading = turn.unit, turn.reading if turn.source == "said" else None
    if turn.tool not in _CHATS and not turn.words:
        return
    rapport, green = rapport_of(unit, turn.person), turn.grade.level == "green"
    if not green:
        who = turn.reading.all("who") if turn.reading else ()
        take_care(unit, turn.person, rapport, turn.words, turn.grade, turn.locale.language, who)
    # Family may see what is made of the counts, so safety checks and worrying words add nothing.
    if green and turn.tool in _COUNTED:
        count(unit, turn.person, _signals(turn, rapport))
    if reading:
        heed(turn, reading)
    if reading and (turn.tool in _TELL_HOW_THEY_ARE if green else turn.grade.category == "today"):
        note_states(
            unit,
            turn.person,
            own_states(reading),
            hint_in(reading) if turn.tool in _CHATS or not green else None,
        )
    if reading and turn.tool == "check_in" and _is_calm(turn, reply):
        reply.speech = _greeting_and_news(turn, reading, rapport, reply)
    elif reading and reading.act == "milestone" and turn.tool not in _CHATS and _is_calm(turn, reply):
        reply.speech = spoken(remark_in_passing(turn, reading, rapport), reply.speech)
    if turn.tool == "check_in" and _is_calm(turn, reply):
        catch_up(unit, turn.person.id)
    start_evenings(unit, turn.person)
    if not rapport.in_conversation(unit.now):
        rapport.turns_since_ai = 0
    rapport.turns_since_ai += 1
    _say_ai(turn, reply, rapport, in_trouble=in_trouble)
    rapport.last_turn, rapport.asked = unit.now, reply.speech.endswith("?")
    unit.put(rapport, vital=not green)


def _greeting_and_news(turn: Turn, reading: Reading, rapport: Rapport, reply: Reply) -> str:
    """Someone who brings news did not ask what is waiting. If nothing is, the reply is to the news."""
    greeting, name = _greeting(turn, reading, reply), turn.person.name
    quiet = greeting == turn.say("check_ins.nothing_waiting", name=name) and reading.act != "hear_notes"
    if quiet and (talk := after_a_greeting(turn, reading, rapport)):
        return spoken(None if name in talk else turn.say("check_ins.greeted", name=name), talk)
    return spoken(remark_in_passing(turn, reading, rapport), greeting)


def _greeting(turn: Turn, reading: Reading, reply: Reply) -> str:
    """Add what Hearthside can do to a greeting, if that was asked.

    Any question stays last, to be answered.
    """
    likely = (
        reading.chance("about", "abilities") >= _ALSO_ASKS and reading.chance("abilities") >= _ALSO_ASKS / 4
    )
    if not (likely or holds("what_for", words_of(reading.text))):
        return reply.speech
    abilities = turn.say("conversation.abilities")
    return spoken(abilities, reply.speech) if reply.speech.endswith("?") else spoken(reply.speech, abilities)


def _signals(turn: Turn, rapport: Rapport) -> Signals:
    reading, length = turn.reading, len(words_of(turn.words))
    answering = rapport.in_conversation(turn.unit.now) and rapport.asked
    return Signals(
        elaboration=min(max(length - 3, 0), MAX_WORDS_COUNTED),
        initiative=int(not answering),
        disclosure=int(bool(reading and (reading.act == "chat" or reading.states))),
        reciprocity=int(
            (answering and length > 0) or bool(reading and (asks(reading) or reading.act == "thanks"))
        ),
    )


def _is_calm(turn: Turn, reply: Reply) -> bool:
    return turn.grade.level == "green" and not (
        reply.urgent
        or "incident" in reply.facts
        or any(item["kind"] in _PRESSING for item in reply.facts.get("waiting", ()))
    )


def _say_ai(turn: Turn, reply: Reply, rapport: Rapport, *, in_trouble: bool) -> None:
    if reply.ticket or reply.failed:
        return
    calm = _is_calm(turn, reply) and not in_trouble
    reading = turn.reading if turn.source == "said" else None
    asked = reading and (
        reading.act == "about"
        or reading.chance("about") >= _ASKS_IF_AI
        or (turn.tool in (*_CHATS, "check_situation") and holds("are_you_ai", words_of(reading.text)))
    )
    # The reminder waits a few turns, so as not to come between someone's grief and the answer to it.
    every = SAY_AI_EVERY + (_LONGEST_WAIT if rapport.last_reply in LINGERING else 0)
    due = rapport.said_ai is None or rapport.turns_since_ai >= every
    if not asked and not (due and calm and turn.tool in _CHATS):
        return
    sentence = turn.say(f"talk.ai.{'asked' if asked else 'again' if rapport.said_ai else 'first'}")
    reply.speech = spoken(sentence, reply.speech) if calm else spoken(reply.speech, sentence)
    reply.facts["said_it_is_ai"] = True
    if reply.card:
        reply.card["sections"].append({"style": "text", "lines": lines(sentence)})
    rapport.said_ai, rapport.turns_since_ai = turn.unit.now, 0
