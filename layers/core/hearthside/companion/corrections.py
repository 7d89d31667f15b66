"""The person's say over what is remembered: hearing it, adding to it, correcting it and forgetting it."""

from collections.abc import Sequence
from itertools import accumulate

from hearthside.base.cards import Card, Line, note
from hearthside.base.replies import Refusal, Reply, spoken
from hearthside.base.unit import Unit
from hearthside.base.waiting import withdraw
from hearthside.companion import follow_ups
from hearthside.companion.amending import amend, amend_a_part
from hearthside.companion.confidences import housemate_in, sayable, subjects_of
from hearthside.companion.discretion import take_back
from hearthside.companion.engagement import Days
from hearthside.companion.extractor import statements_in
from hearthside.companion.finding import Recollection, about_its_subject, find
from hearthside.companion.meanings import catch_up, fetch
from hearthside.companion.memory import (
    EVERYTHING,
    Book,
    Memory,
    book_of,
    filed_under,
    forget,
    forget_everything,
    recall,
    remember,
)
from hearthside.companion.noticing import TOPIC
from hearthside.companion.questions import asks_for_everything, questions_in
from hearthside.companion.rapport import PAUSE, rapport_of
from hearthside.companion.topics import holds_a_secret, spellings, stems, topics_of, widened
from hearthside.consent.proposals import ProposedAction, Yes, propose
from hearthside.language.secrecy import confides
from hearthside.language.tokens import sentences_of, words_of
from hearthside.language.word_lists import holds, length_at, without
from hearthside.people.grants import sharing_notice
from hearthside.people.households import Person
from hearthside.reminders.keeping import standing
from hearthside.turns import Turn
from hearthside.wording.words import capital

MAX_CHARACTERS = 200
PAGE = 4
# More than can be read back in one breath is forgotten only on a yes.
FORGET_AT_ONCE = 3
_MAX_SPOKEN_WORDS = 55


def _page(memories: Sequence[Memory], page: int) -> tuple[list[Memory], int]:
    """One page, and how many come after it. A page is what can be said in about 20 seconds."""
    start = end = 0
    for _ in range(page):
        start = end
        words = accumulate(len(memory.text.split()) for memory in memories[start : start + PAGE])
        end += max(1, sum(so_far <= _MAX_SPOKEN_WORDS for so_far in words))
    return list(memories[start:end]), max(0, len(memories) - end)


def tell_what_is_remembered(turn: Turn, about: str | None, page: int) -> Reply:
    book, questions = book_of(turn.unit, turn.person), _asked(turn, about, page)
    answers = [_answer(turn, book, each) for each in questions] or [_everything(turn, book)]
    found = list({memory.text: memory for answer in answers for memory in answer.memories}.values())
    exact = all(answer.exact for answer in answers if answer.memories)
    question = " ".join(questions)
    if housemate := housemate_in(turn, question):
        found, exact = _of_a_housemate(turn, book, question), True
        if not found:
            return Reply(turn.say("speakers.their_memories", name=housemate.name), {"memories": []})
    elif not (questions or turn.grant.may("secrets", turn.person.id)):
        # A secret may not have been marked, so what is safe here does not depend on marks.
        return Reply(turn.say("speakers.no_list"), {"memories": []}, note(turn.say("speakers.no_list")))
    # It is said whether or not anything is held back, so that it gives nothing away.
    partial = None if turn.grant.may("secrets", turn.person.id) else turn.say("speakers.not_all")
    shown, more = _page(found, page)
    emerging = book.emerging if not questions and page == 1 else None
    facts = {"memories": [memory.text for memory in shown], "more": more, "impression": emerging}
    if not shown:
        speech = turn.say(
            "memory.no_more" if page > 1 else "memory.not_found" if questions else "memory.empty"
        )
        if partial and page == 1:
            speech = spoken(turn.say("speakers.nothing_here"), partial)
        return Reply(spoken(speech, emerging), facts, note(speech))
    rows: list[Line] = [
        {
            "text": memory.text,
            "action": {
                "label": turn.say("memory.forget"),
                "tool": "manage_memory",
                "arguments": {"action": "forget", "about": memory.text, "who": turn.person.name},
            },
        }
        for memory in shown
    ]
    card: Card = {
        "kind": "memories",
        "tone": "neutral",
        "title": turn.say("memory.title"),
        "sections": [{"style": "rows", "lines": rows}],
        "actions": [],
    }
    notice = sharing_notice(turn.unit, turn.grant, turn.person.id)
    who_sees = turn.say(f"speakers.shared.{notice}" if notice else "memory.private")
    card["sections"].append({"style": "text", "lines": [{"text": spoken(emerging, who_sees, partial)}]})
    if more:
        arguments = {"action": "recall", "about": about, "page": page + 1, "who": turn.person.name}
        card["actions"].append(
            {"label": turn.say("memory.next"), "tool": "manage_memory", "arguments": arguments}
        )
    ending = turn.say("memory.more") if more else None if questions else turn.say("memory.yours")
    ending = ending if all(answer.memories for answer in answers) else turn.say("memory.not_the_rest")
    opening = turn.say("memory.here" if exact else "memory.nearest")
    return Reply(spoken(opening, *(memory.text for memory in shown), ending), {**facts, "exact": exact}, card)


def _answer(turn: Turn, book: Book, about: str) -> Recollection:
    """`about` may have run on past the question, so the question alone is tried too."""
    found, said = find(turn, book, about), questions_in(turn.words)
    if found.exact or len(said) != 1 or topics_of(said[0]) == topics_of(about):
        return found
    again = find(turn, book, said[0])
    return again if again.exact or not found.memories else found


def _of_a_housemate(turn: Turn, book: Book, question: str) -> list[Memory]:
    """The housemate may be the one asking, so only a question about one thing is answered, and exactly."""
    return sayable(turn, _meant(turn.unit, book, question)) if subjects_of(turn.unit, question) else []


def _question(turn: Turn) -> str:
    """The question alone, or else the last sentence that has a topic, since news may come before it."""
    if len(said := questions_in(turn.words)) == 1 and length_at("question", words_of(turn.words), 0):
        return " ".join(without("question", words_of(said[0])))
    sentences = (
        " ".join(without("question", without("searching", words_of(each))))
        for each in sentences_of(turn.words)
    )
    return next(filter(topics_of, reversed([*sentences])), "")


def _asked(turn: Turn, about: str | None, page: int) -> list[str]:
    """Each thing that is asked for, or nothing if the person wants to hear all that is remembered."""
    said = questions_in(turn.words or about or "")
    if len(said) > 1:
        return said
    if about and topics_of(about):
        return [about]
    if page > 1 or asks_for_everything(turn.words):
        return []
    return said or [_question(turn) or turn.words]


def _everything(turn: Turn, book: Book) -> Recollection:
    return Recollection(sayable(turn, filed_under(turn.unit, book, [EVERYTHING])), exact=True)


def _has_all(memory: Memory, topics: Sequence[str]) -> bool:
    return all(not spellings(topic).isdisjoint(memory.topics) for topic in topics)


def answer_from_memory(turn: Turn) -> Reply | None:
    """Answer a question such as "when is my dentist appointment?", if a memory has all its topics."""
    if not (question := _question(turn)):
        return None
    book = book_of(turn.unit, turn.person)
    # A search by meaning often follows, and should not cost another round trip.
    fetch(turn.unit, book, [each for topic in topics_of(question) for each in widened(topic)])
    if housemate_in(turn, question):
        found = _of_a_housemate(turn, book, question)
    else:
        found = sayable(turn, _meant(turn.unit, book, question))
    texts = [memory.text for memory in _page(found, 1)[0]]
    return Reply(spoken(turn.say("memory.here"), *texts), {"memories": texts}) if texts else None


def knows_its_subject(turn: Turn) -> bool:
    """Whether a question is about something that is remembered, though in other words."""
    questions = questions_in(turn.words)
    if len(questions) != 1 or housemate_in(turn, questions[0]):
        return False
    return bool(about_its_subject(turn, book_of(turn.unit, turn.person), questions[0]))


def _in_their_words(turn: Turn, text: str) -> Memory:
    text = " ".join(text.replace('"', "'").split())
    if len(text) > MAX_CHARACTERS:
        raise Refusal("memory.too_long", limit=MAX_CHARACTERS)
    if holds_a_secret(text) or holds_a_secret(turn.words):
        raise Refusal("memory.secret")
    return Memory(text=turn.say("memory.dictated", text=text), topics=topics_of(text), kept=turn.unit.now)


def dictate(turn: Turn, text: str, *, whole: bool) -> Reply:
    """Two facts are kept apart, so that asking for one does not give the other. A secret stays `whole`."""
    book, told = book_of(turn.unit, turn.person), _in_their_words(turn, text)
    parts = [text] if whole or confides(text) else statements_in(text, turn.locale)
    memories = [_in_their_words(turn, part) for part in parts]
    for memory in memories:
        remember(turn.unit, book, memory)
    catch_up(turn.unit, turn.person.id)
    return _done(spoken(turn.say("memory.kept"), told.text), remembered=[each.text for each in memories])


def _done(speech: str, **facts: object) -> Reply:
    return Reply(speech, {"status": "done", **facts}, note(speech))


def _meant(unit: Unit, book: Book, about: str | None) -> list[Memory]:
    """The memories that have every topic named. With none named, whatever was just kept."""
    if topics := topics_of(about or ""):
        filed = filed_under(unit, book, set().union(*map(spellings, topics)))
        # A button passes one memory's whole text.
        tapped = [memory for memory in filed if memory.text == about]
        return tapped or [memory for memory in filed if _has_all(memory, topics)]
    held = [memory for memory in book.at_hand() if unit.now - memory.kept < PAUSE]
    return [memory for memory in held if memory.kept == held[-1].kept]


def correct(turn: Turn, about: str | None, text: str) -> Reply:
    unit, book = turn.unit, book_of(turn.unit, turn.person)
    if len(text) > MAX_CHARACTERS:
        raise Refusal("memory.too_long", limit=MAX_CHARACTERS)
    # `text` may be only the truth, while the whole turn also names what was wrong.
    whole = turn.words if text in turn.words and len(turn.words) <= MAX_CHARACTERS else text
    topics, said = topics_of(about or ""), set(topics_of(whole))
    held = sayable(turn, book.at_hand()[::-1])
    related = [memory for memory in held if not said.isdisjoint(stems(memory.text))]
    just_kept = [memory for memory in held if unit.now - memory.kept < PAUSE]
    found = sayable(turn, recall(unit, book, topics)) if topics else related or just_kept
    changed = amend(turn, found, whole) if found else []
    if not changed:
        # Replacing a memory loses it, so it must be the one that was named or the one just kept.
        since = rapport_of(unit, turn.person).last_turn or unit.now
        in_hand = [memory for memory in just_kept if memory in related or memory.kept >= since]
        sure = found if topics else [memory for memory in found if memory in in_hand][:1]
        changed = amend_a_part(turn, sure or related, whole)
        found = sure
    if not changed:
        if not found or any(widened(topic).isdisjoint(found[0].topics) for topic in topics):
            raise Refusal("memory.not_found")
        if len(found) > 1:
            raise Refusal("memory.which", memories=spoken(*(memory.text for memory in found[:2])))
        if holds("its_a_fragment", words_of(text)[:3]) and set(topics_of(text)).isdisjoint(found[0].topics):
            # "It's the 15 now" could never be found again.
            raise Refusal("memory.say_it_whole")
        changed = [(found[0], _in_their_words(turn, text))]
    for old, new in changed:
        _drop(unit, book, [old], new)
    for _, new in changed:
        follow_ups.keep(unit, turn.person, book, new, turn.locale)
    texts = [new.text for _, new in changed]
    return _done(spoken(turn.say("memory.corrected"), *texts[:FORGET_AT_ONCE]), remembered=texts)


def _drop(unit: Unit, book: Book, memories: Sequence[Memory], successor: Memory | None = None) -> None:
    book.forgettings, book.emerging = book.forgettings + 1, None
    forget(unit, book, memories, successor)


def forget_about(turn: Turn, about: str | None) -> Reply:
    unit, book = turn.unit, book_of(turn.unit, turn.person)
    if about and not topics_of(about) and holds("everything", words_of(about)):
        return ask_to_forget_everything(turn)
    found = _meant(unit, book, about)
    # What is private can be forgotten on any trusted device, but is not read back there.
    texts = [memory.text for memory in sayable(turn, found)]
    if about and len(found) > FORGET_AT_ONCE:
        newest = texts[0] if texts else f"{capital(turn.say('reminders.veiled'))}."
        question = turn.say("memory.ask_forget", count=len(found), newest=newest)
        return propose(unit, turn.person, Forget(about=about), question, title=question)
    _drop(unit, book, found)
    # A mood is not stored as a memory, but "forget that" may be about one.
    feelings = not (found and about) and take_back(unit, turn.person)
    left = _reminder_left(turn, about)
    if not found:
        key = "memory.feelings_forgotten" if feelings else "memory.nothing_to_forget"
        return Reply(spoken(turn.say(key), left), {"forgotten": 0})
    speech = spoken(turn.say("memory.forgotten"), *texts[:FORGET_AT_ONCE], left)
    return _done(speech, forgotten=len(found))


def _reminder_left(turn: Turn, about: str | None) -> str | None:
    """Forgetting cancels no reminder, and someone who wants a thing gone must hear that."""
    topics, own = set(topics_of(about or "")), turn.grant.may("secrets", turn.person.id)
    for reminder in standing(turn.unit, turn.person.id) if topics else []:
        known = reminder.in_full() if own else reminder
        if topics <= set(topics_of(known.what)):
            return turn.say("memory.reminder_left", what=known.name)
    return None


def ask_to_forget_everything(turn: Turn) -> Reply:
    question = turn.say("memory.ask_forget_all")
    return propose(turn.unit, turn.person, Forget(about=None), question, title=question)


class Forget(ProposedAction):
    name = "forget"

    # None means that everything is to be forgotten.
    about: str | None

    def carry_out(self, unit: Unit, person: Person, yes: Yes) -> Reply:
        book = book_of(unit, person)
        if self.about:
            _drop(unit, book, _meant(unit, book, self.about))
            return Reply(person.locale.say("memory.forgotten_many"))
        forget_everything(unit, book)
        if days := unit.get(Days, person.id):
            for day in days.days.values():
                day.forget_feelings()
            days.asked = None
            withdraw(unit, person.id, TOPIC)
            unit.put(days)
        return Reply(person.locale.say("memory.forgotten_all"))
