"""A wish for privacy: what it is about, hiding that, and saying exactly what was and was not hidden.

Nothing is promised on the strength of the wish. Every sentence comes from what was marked, and from who may
see what.
"""

from dataclasses import dataclass, replace

from hearthside.base.replies import Reply, spoken
from hearthside.companion import confidences
from hearthside.companion.discretion import keep_private, wants_privacy
from hearthside.companion.memory import Book, Memory, book_of, recall
from hearthside.companion.rapport import PAUSE
from hearthside.companion.topics import topics_of
from hearthside.conversation import open_questions
from hearthside.conversation.planning.people import plain_request
from hearthside.conversation.planning.steps import Said, Step, calling
from hearthside.delivery.messages import Message, recent
from hearthside.language.assent import bare_answer
from hearthside.language.grades import higher
from hearthside.language.reading import Reading, hear
from hearthside.language.scheme import Act
from hearthside.language.tokens import words_of
from hearthside.language.word_lists import holds, without
from hearthside.people.contacts import Circle
from hearthside.people.grants import sharing_notice
from hearthside.people.naming import labels_of
from hearthside.reminders.keeping import Reminder, reminders_of
from hearthside.reminders.privacy import managers_of, what_managers_see
from hearthside.turns import Turn

# In other tools, such words belong to a message or to a story about someone else.
_TAKE_CONFIDENCES = ("share_moment", "check_situation", "manage_memory", "manage_reminders")
_KEEP_WORDS: tuple[Act, ...] = ("remind", "remember", "timer", "med_add")
_MESSAGES_LOOKED_AT = 10


@dataclass
class _Meant:
    memories: list[Memory]
    reminders: list[Reminder]
    message: Message | None = None

    def __bool__(self) -> bool:
        return bool(self.memories or self.reminders or self.message)


def hear_wish(said: Said) -> Step | None:
    """Read a request without the wish beside it, and mark the reading as private.

    A wish that comes while a reminder is read back gets the reminder read back again, as a private one.
    """
    if said.turn.grade.level != "green":
        return None
    turn, reading = said.turn, said.reading
    if not (wishes := confidences.wishes(turn, reading.text)) and not wants_privacy(reading):
        return None
    rest = confidences.without_wish(turn, reading.text)
    alone = not without("padding", words_of(rest))
    setting = reading.open in ("yesno", "when", "what") and said.last.tool == "set_reminder"
    if setting and (alone or bare_answer(rest) or reading.act == "keep_private"):
        said.reading = turn.reading = replace(reading, states=reading.states | {"private"})
        return Step(said.last.tool, said.last.arguments)
    request = hear(rest).read(reading.open) if not alone and rest != reading.text else None
    if request and request.grade.level != "green":
        # The wish can drown the trouble that it is about.
        turn.grade = higher(turn.grade, request.grade)
    elif request and (setting or _keeps_words(request)):
        said.reading = turn.reading = replace(request, states=request.states | {"private"})
    elif reading.open in ("none", "day") and (alone or any(each.plain for each in wishes)):
        if not reading.all("message") or alone:
            said.reading = turn.reading = replace(reading, states=reading.states | {"private"})
        if alone and not _is_about_a_setting(said):
            return calling("share_moment", text=reading.text)
    return None


def _keeps_words(request: Reading) -> bool:
    return request.act in _KEEP_WORDS or holds("remember_that", words_of(request.text))


def _is_about_a_setting(said: Said) -> bool:
    """Such as a plan or a manager's leave, which "don't tell Anna anything" asks to have ended."""
    reading = said.reading
    of_plans = reading.act in ("tell_stop", "manage_stop") or plain_request(said)
    return bool(of_plans) or _is_about_medicines(reading) or holds("open_to_contacts", words_of(reading.text))


def _is_about_medicines(reading: Reading) -> bool:
    """Medicines, and reminders as a whole, are never hidden."""
    words = words_of(reading.text)
    return bool(reading.all("med")) or (holds("kept_for_managers", words) and not holds("that_one", words))


def drop_unwanted_offer(turn: Turn, reply: Reply) -> None:
    """Someone who tells of their health and says "don't tell Sam" is not asked whether to message Sam.

    In a scam the same words are the caller's, and in an emergency the offer matters more.
    """
    offered = reply.facts.get("offer", {}).get("contact")
    if not offered or turn.grade.category != "today" or turn.grade.urgent or reply.told or reply.ticket:
        return
    words = words_of(turn.words)
    labels = set[str]().union(
        *(labels_of(each) for each in turn.unit.need(Circle).contacts if each.name == offered)
    )
    wishes = (words[each.start : each.end + 1] for each in confidences.wishes(turn, turn.words) if each.plain)
    if turn.source == "said" and any(
        labels.intersection(each) or holds("any_of_them", each) for each in wishes
    ):
        del reply.facts["offer"]
        reply.closing = turn.say("speakers.only_by_a_yes")


def heed_secrets(turn: Turn, reply: Reply) -> None:
    if len(turn.maybe) > 1 or not turn.grant.may("memories", turn.person.id):
        return
    unit, book, reading = turn.unit, book_of(turn.unit, turn.person), turn.reading
    calm = turn.source == "said" and turn.grade.level == "green"
    wish = bool(reading and calm and (wants_privacy(reading) or confidences.wishes(turn, turn.words)))
    if turn.tool == "set_reminder" and wish and not reply.ticket:
        book.hushed = unit.now
        unit.put(book)
    elif turn.tool != "set_reminder" and book.hushed:
        book.hushed = None
        unit.put(book)
    if (
        not (reading and calm)
        or turn.tool not in _TAKE_CONFIDENCES
        or reply.ticket
        or "seen_by" in reply.facts
    ):
        return
    stored = reply.facts.get("remembered")
    told = None
    if wish or (stored and holds("surprise", words_of(reading.text))):
        meant = _meant(turn, reading, book, reply, wish=wish)
        _hide(turn, book, meant)
        if meant or wants_privacy(reading):
            told = _what_holds(turn, reading, meant)
        if meant and not wants_privacy(reading):
            keep_private(unit, turn.person)
    elif stored and not book.warned and (notice := sharing_notice(unit, turn.grant, turn.person.id)):
        # Someone whose wish was not understood must still learn that a name is no password.
        told, book.warned = turn.say(f"speakers.shared.{notice}"), True
        unit.put(book)
    # A question stays last, to be answered.
    reply.speech = spoken(told, reply.speech) if reply.speech.endswith("?") else spoken(reply.speech, told)


def _meant(turn: Turn, reading: Reading, book: Book, reply: Reply, *, wish: bool) -> _Meant:
    """What was just kept and what the words name or, failing both, the last thing of this talk."""
    unit, plain = turn.unit, wish and wants_privacy(reading)
    kept = [memory for memory in book.at_hand() if memory.text in reply.facts.get("remembered", ())]
    subjects = confidences.subjects_of(unit, reading.text) if plain else []
    reminders = reminders_of(unit, turn.person.id)
    named = _Meant(
        [*kept, *(recall(unit, book, subjects) if subjects else [])],
        [each for each in reminders if not set(subjects).isdisjoint(topics_of(each.in_full().what))],
    )
    # "I'm lonely, but that's private" is about these words alone.
    if kept or not plain or reading.states - {"private", "more"}:
        return named
    points_back = not subjects or holds("points_back", words_of(reading.text))
    # Other words may be used for the thing that was just done, so it is meant whatever they name.
    if not (points_back or (not named and _just_did_something(turn))):
        return named
    latest = _latest(turn, book, reminders)
    return _Meant([*named.memories, *latest.memories], [*named.reminders, *latest.reminders], latest.message)


def _just_did_something(turn: Turn) -> bool:
    last = open_questions.last_turn(turn.unit, turn.grant)
    return last.tool not in ("share_moment", "check_in", "") and last.arguments.get("action") != "recall"


def _latest(turn: Turn, book: Book, reminders: list[Reminder]) -> _Meant:
    unit, memories = turn.unit, book.at_hand()
    sent = [
        each
        for each in recent(unit, _MESSAGES_LOOKED_AT)
        if (each.person, each.purpose) == (turn.person.id, "personal")
    ]
    times = [
        *(each.kept for each in memories),
        *(each.added for each in reminders),
        *(each.created for each in sent),
    ]
    last = max((at for at in times if at and unit.now - at < PAUSE), default=unit.now + PAUSE)
    return _Meant(
        [each for each in memories if each.kept == last],
        [each for each in reminders if each.added == last],
        next((each for each in sent if each.created == last), None),
    )


def _hide(turn: Turn, book: Book, meant: _Meant) -> None:
    unit = turn.unit
    for memory in meant.memories:
        its = confidences.subjects_of(unit, memory.what or memory.text)
        confidences.mark(unit, book, memory.id, [each for each in its if each in memory.topics])
    if meant.memories:
        # Words that still wait for Claude would bring the same thing back unmarked.
        book.forgettings, book.emerging = book.forgettings + 1, None
    if meant.message:
        confidences.mark(unit, book, confidences.mark_of(meant.message.text), [])
    for reminder in meant.reminders:
        # Nobody can safely take an unnamed dose.
        if not reminder.medicine:
            reminder.veil(turn.person)
            unit.put(reminder)


def _what_holds(turn: Turn, reading: Reading, meant: _Meant) -> str:
    notice = sharing_notice(turn.unit, turn.grant, turn.person.id)
    veiled = [each for each in meant.reminders if not each.medicine]
    of_medicines = len(veiled) < len(meant.reminders) or (_is_about_medicines(reading) and not meant)
    said: list[str | None] = []
    if meant.message:
        said.append(turn.say("speakers.already_sent", contact=meant.message.to))
    if veiled:
        said.append(what_managers_see(turn))
    if meant.memories:
        said.append(turn.say("memory.private"))
    if of_medicines:
        said.append(turn.say("speakers.doses_named"))
    if of_medicines or not meant:
        said += _still_seen(turn, reading)
    if notice:
        said.append(turn.say(f"speakers.{'shared' if of_medicines else 'no_promise'}.{notice}"))
        said.append(turn.say("speakers.kept_off") if meant.memories or veiled or meant.message else None)
    return spoken(*said)


def _still_seen(turn: Turn, reading: Reading) -> list[str]:
    """With nothing hidden, they may have meant a reminder that the words did not find."""
    managers = managers_of(turn)
    words = set(words_of(reading.text))
    named = [each for each in turn.unit.need(Circle).contacts if words & labels_of(each)]
    seeing = [each.name for each in managers if each in named or not named]
    if not seeing or not reminders_of(turn.unit, turn.person.id):
        return []
    return [
        *(turn.say("access.sees_reminders", contact=name) for name in seeing),
        turn.say("speakers.to_end_that", contact=seeing[0]),
    ]
