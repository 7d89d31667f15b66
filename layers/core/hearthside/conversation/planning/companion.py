"""Greetings, memory, the people in someone's life, checklists and practice."""

from collections.abc import Mapping
from dataclasses import replace
from typing import get_args

from hearthside import answers
from hearthside.acquaintances.history import Wish, known_to, wishes_in
from hearthside.acquaintances.mentions import called
from hearthside.base.replies import spoken
from hearthside.companion import notes
from hearthside.companion.amending import with_a_part_changed
from hearthside.companion.confidences import sayable
from hearthside.companion.corrections import MAX_CHARACTERS, answer_from_memory, knows_its_subject
from hearthside.companion.discretion import wants_privacy
from hearthside.companion.follow_ups import awaited
from hearthside.companion.moments import changed_events, tells_of_a_fact, tells_of_an_event
from hearthside.companion.smalltalk import asks, asks_or_searches, may_be_chat
from hearthside.companion.topics import topics_of
from hearthside.conversation.planning import basics
from hearthside.conversation.planning.steps import MAX_SHORT, Planner, Said, Step, calling, saying, with_spans
from hearthside.language.scheme import Act
from hearthside.language.secrecy import confides
from hearthside.language.tokens import words_in, words_of
from hearthside.language.word_lists import holds, length_at, without
from hearthside.people.contacts import Circle
from hearthside.people.naming import labels_of
from hearthside.practice.progress import was_just_offered
from hearthside.reminders.keeping import Reminder

_TOPICS_IN_A_FACT = 2
# Below this chance, what the words plainly say outweighs the model's act.
_SURE = 0.7
_GUESS, _POSSIBLE = 0.35, 0.15
_MAY_BE_RECALL = 0.1
_PLAINLY = 0.9


def _check_in(said: Said) -> Step:
    return calling("check_in")


def _introduced(said: Said) -> Step:
    turn, name = said.turn, set(words_of(said.span("speaker") or ""))
    known = (name & set(words_of(person.name)) for person in turn.maybe)
    if len(turn.maybe) == 1 and name and not any(known):
        return saying(said, "other_name", name=turn.person.name)
    return _check_in(said)


def _note_again(said: Said, *, by_name: bool = False) -> Step | None:
    """The note that was last read out, from whoever is named if anyone is."""
    turn, words = said.turn, set(words_of(said.reading.text))
    contacts = turn.unit.need(Circle).contacts
    named = [each for each in contacts if words & labels_of(each)]
    if not _may_recall(said) or (by_name and not named):
        return None
    again = notes.heard_again(turn.unit, turn.person, named or contacts)
    # A note that was just read out can still be answered after it is heard again.
    return Step(reply=again, keeps_question=said.reading.open == "note") if again else None


def _is_an_acquaintance(said: Said, name: str | None) -> bool:
    """People are kept apart from other memories, but whoever asks does not know which holds a name."""
    return bool(name and _may_recall(said) and called(known_to(said.turn.unit, said.turn.person.id), name))


def _forget_someone(said: Said) -> Step:
    about = said.named()
    if about and _may_recall(said) and not _is_an_acquaintance(said, about):
        return calling("manage_memory", action="forget", about=about)
    return calling("remember_person", name=said.named(), forget=True)


def _recall(said: Said) -> Step:
    about = said.span("what") or said.span("about")
    unknown = _may_recall(said) and not answer_from_memory(said.turn)
    if unknown and _is_an_acquaintance(said, about):
        return calling("get_person_history", name=about)
    return (from_memory(said) if unknown else None) or calling("manage_memory", action="recall", about=about)


def _about_a_note(said: Said) -> Step | None:
    """Read the last note again if it may answer the question, as with "when is Anna coming?"."""
    words = words_of(said.reading.text)
    asks_what_they_said = holds("said_in_a_note", words) and not holds("i_said_it", words)
    step = _note_again(said, by_name=not (asks_what_they_said and holds("he_or_she", words)))
    quoted = set(topics_of(step.reply.facts["note"])) if step and step.reply else set()
    return step if asks_what_they_said or quoted & set(topics_of(said.reading.text)) else None


def _whole_fact(said: Said) -> str | None:
    """The `what` spans with all that lies between them, and whatever of substance the model left outside."""
    reading, text = said.reading, said.reading.text
    if not (spans := reading.all("what")):
        asking, found = length_at("remember_that", words_of(text), 0), words_in(text)
        fact = text[found[asking - 1].end :] if asking else text
        return fact.strip() if len(topics_of(fact)) >= _TOPICS_IN_A_FACT else None
    start, end = reading.places["what"][0], reading.places["what"][-1] + len(spans[-1])
    before, after = (_has_substance(part) for part in (text[:start], text[end:]))
    words = words_in(text)
    asking = max(length_at(name, words_of(text), 0) for name in ("remember_that", "noting"))
    first = min(start, words[asking].start) if asking < len(words) else start
    return text[first if before else start : None if after else end].strip()


def _has_substance(text: str) -> bool:
    return bool(topics_of(" ".join(without("noting", without("before_remembering", words_of(text))))))


def _remember(said: Said) -> Step:
    return calling("manage_memory", action="remember", text=_whole_fact(said))


def _correct(said: Said) -> Step:
    """Just after a memory was read out, "no, it's 43" is about that one."""
    read_out, words = said.last.facts.get("memories", []), words_of(said.reading.text)
    leans_back = len(read_out) == 1 and (holds("leans_back", words[:4]) or holds("pronouns", words[:4]))
    about = read_out[0][:MAX_SHORT] if leans_back else None
    text = _whole_fact(said) or (said.whole if leans_back else None)
    return calling("manage_memory", action="correct", about=about, text=text)


def memory_put_right(said: Said) -> Step | None:
    """For "sorry, I meant Wednesday", just after one memory was kept or read out."""
    if said.reading.act not in ("amend", "no", "answer") or said.last.tool != "manage_memory":
        return None
    held = said.last.facts.get("memories") or said.last.facts.get("remembered", [])
    if len(held) != 1 or not with_a_part_changed(held[0], said.whole, said.turn.locale.language):
        return None
    return calling("manage_memory", action="correct", about=held[0][:MAX_SHORT], text=said.whole)


def time_from_memory(said: Said) -> Step | None:
    """ "What time does daycare close?" does not ask the time."""
    is_of_something = said.reading.act in ("ask_time", "ask_date") and topics_of(said.reading.text)
    return from_memory(said) if is_of_something and said.reading.chance(said.reading.act) < _PLAINLY else None


def asked_of_me(said: Said) -> Step | None:
    """For "do you like birds?", which is small talk and no request."""
    words = without("padding", words_of(said.reading.text))
    is_talk = said.reading.act in ("unserved", "about", "chat", "media") and said.turn.grade.level == "green"
    return saying(said, "no_tastes") if is_talk and length_at("your_tastes", words, 0) else None


def _someone_new(said: Said) -> Step | None:
    name = said.named()
    return calling("remember_person", name=name, text=said.reading.text) if name else None


def _history(said: Said) -> Step | None:
    if wishes_in(said.turn.grade.signs) and not asks(said.reading):
        # "Jake asked me for money" tells of a request, which must be noted and not looked up.
        return None
    topics = set(topics_of(said.reading.text))
    wishes = (
        wish
        for wish in get_args(Wish)
        if topics & set(topics_of(said.turn.say(f"acquaintances.wish.{wish}")))
    )
    return calling("get_person_history", name=said.named(), asked_for=next(wishes, None))


def _in_their_words(tool: str, action: str | None = None) -> Planner:
    return lambda said: calling(tool, text=said.reading.text, action=action)


def _accepted(said: Said) -> Step | None:
    return calling("practice_scenario", action="start") if was_just_offered(said.turn) else None


def _may_recall(said: Said) -> bool:
    return len(said.turn.maybe) == 1 and said.turn.grant.may("memories", said.turn.person.id)


def _declined(said: Said) -> Step | None:
    """Before saying that it cannot: the words may be only talk, or a question about their own life."""
    reading = said.reading
    if not asks(reading) and (may_be_chat(reading) or tells_of_an_event(said.turn, reading.text)):
        return None
    if reading.act != "unserved" and reading.chance("ask_safety") >= _POSSIBLE:
        # "How hot should her bath be" asks for no forecast.
        return None
    if reading.act != "unserved":
        return basics.PLANNERS[reading.act](said)
    # "That's not something I can do" is untrue of a question about their own life.
    of_their_life = asks(reading) and reading.chance("recall") >= _MAY_BE_RECALL and _may_recall(said)
    return from_memory(said) or (_recall(said) if of_their_life else basics.PLANNERS["unserved"](said))


def _cancelled(said: Said) -> Step | None:
    """After talk there is no request to drop, so "forget I said that" is about what was kept."""
    retracts = holds("retracts", words_of(said.reading.text)) and _may_recall(said)
    if retracts and said.last.tool in ("share_moment", "check_in"):
        return calling("manage_memory", action="forget")
    return basics.PLANNERS["cancel"](said)


def _has_a_reminder(said: Said, topics: set[str]) -> bool:
    return any(
        each.person == said.turn.person.id and not topics.isdisjoint(topics_of(each.what))
        for each in said.turn.unit.all(Reminder)
    )


def is_only_news(said: Said) -> bool:
    """Whether words that the model took for a request only tell of something."""
    turn, reading = said.turn, said.reading
    if reading.act in ("remind_change", "remind_cancel") and _may_recall(said):
        topics = {topic for memory in changed_events(turn, reading.text) for topic in memory.topics}
        if topics:
            return not _has_a_reminder(said, topics)
        names_none = not reading.all("what") and reading.chance(reading.act) < _SURE and not asks(reading)
        return names_none and tells_of_an_event(turn, reading.text)
    if reading.act == "speaker" and holds("anothers", words_of(reading.text)[:1]):
        return True
    if reading.act == "message" and reading.chance("message") < _SURE and reading.all("who"):
        # Unsure words about someone who is no contact are news of them.
        labels = {label for each in turn.unit.need(Circle).contacts for label in labels_of(each)}
        if labels.isdisjoint(words_of(reading.text)) and reading.chance("chat") >= _POSSIBLE:
            return True
    if reading.chance(reading.act) >= _SURE or asks(reading):
        return False
    if reading.chance(reading.act) < _GUESS and turn.grade.level == "green":
        names = holds("naming", words_of(reading.text))
        if names or tells_of_an_event(turn, reading.text):
            return True
    if reading.act in ("call", "speaker"):
        return holds("pronouns", words_of(reading.text)[:1]) and turn.grade.level == "green"
    return reading.act == "task_done" and may_be_chat(reading) and tells_of_a_fact(turn, reading.text)


def remembered_answer(said: Said) -> Step | None:
    """For "what is he allergic to?", which sounds like a question of safety that no settled answer covers."""
    asks_for_a_fact = length_at("question", words_of(said.reading.text), 0) and _may_recall(said)
    if asks_for_a_fact and not answers.find(said.reading) and answer_from_memory(said.turn):
        return calling("manage_memory", action="recall", about=said.whole)
    return None


def all_that_is_kept(said: Said) -> Step | None:
    """For "what do you remember about me?", which the model confuses with reminders and with privacy."""
    reading, words = said.reading, words_of(said.reading.text)
    confused = reading.act in ("remind_list", "privacy", "unserved", "about", "chat")
    if confused and asks(reading) and holds("what_is_kept", words) and not topics_of(reading.text):
        return calling("manage_memory", action="recall")
    return None


def secret_to_keep(said: Said) -> Step | None:
    """For "between us, remember that...", which the model takes for a reminder or for mere talk."""
    reading, words = said.reading, words_of(said.reading.text)
    asked = holds("remember_that", words) and not holds("not_remember_that", words)
    if not asked or holds("before_remembering", words) or said.turn.grade.level != "green":
        return None
    secret = wants_privacy(reading) or confides(reading.text)
    fits = len(reading.text) <= MAX_CHARACTERS and "?" not in reading.text
    fact = _whole_fact(said) if reading.act == "remember" else reading.text.strip()
    return calling("manage_memory", action="remember", text=fact) if secret and fits else None


def forbids_telling(said: Said) -> bool:
    """Words such as "don't tell Anna what I said" must never start a message to her."""
    reading = said.reading
    start = next(iter(reading.places.get("message", ())), None)
    return wants_privacy(reading) if start is None else holds("private", words_of(reading.text[:start]))


def from_memory(said: Said) -> Step | None:
    """For a question that was not understood, if a memory has all its topics."""
    if not (asks_or_searches(said.reading) and _may_recall(said)):
        return None
    if answer_from_memory(said.turn) or knows_its_subject(said.turn):
        return calling("manage_memory", action="recall", about=said.whole)
    return _who_a_contact_is(said) or _about_a_note(said)


def _who_a_contact_is(said: Said) -> Step | None:
    named = said.contacts_wanted()
    only_a_name = named and topics_of(said.reading.text) == topics_of(named[0])
    return calling("get_my_people", contact=named[0]) if only_a_name else None


def with_remembered_events(said: Said, step: Step) -> Step:
    """An appointment that was only spoken of has no reminder, but still answers "when is it?"."""
    turn, what = said.turn, said.span("what") or said.whole
    events = awaited(turn.unit, turn.person, what) if _may_recall(said) else []
    texts = [memory.text for memory in sayable(turn, events)]
    return replace(step, opening=spoken(turn.say("memory.here"), *texts)) if texts else step


PLANNERS: Mapping[Act, Planner] = {
    "greet": _check_in,
    "hear_notes": lambda said: _note_again(said) or _check_in(said),
    "speaker": _introduced,
    "remember": _remember,
    "correct": _correct,
    "recall": _recall,
    "forget": with_spans("manage_memory", {"action": "forget"}, about="what"),
    "forget_all": with_spans("manage_memory", {"action": "forget_everything"}),
    "family_view": lambda said: calling("manage_memory", action="family_view", about=said.named()),
    "person_note": _someone_new,
    "person_history": _history,
    "person_forget": _forget_someone,
    "checklist": _in_their_words("get_safety_checklist"),
    "practice_start": _in_their_words("practice_scenario"),
    "practice_list": _in_their_words("practice_scenario", "list"),
    "practice_stop": _in_their_words("practice_scenario", "stop"),
    "practice_hint": _in_their_words("practice_scenario", "hint"),
    "practice_progress": _in_their_words("practice_scenario", "progress"),
    "yes": _accepted,
    "cancel": _cancelled,
    "weather": _declined,
    "media": _declined,
    "unserved": _declined,
}
