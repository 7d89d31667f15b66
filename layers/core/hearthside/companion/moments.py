"""One piece of everyday talk: what is kept from it, and the reply."""

from dataclasses import replace
from itertools import islice

from hearthside.base.replies import Reply, spoken
from hearthside.companion import examples, follow_ups, meanings, reflection
from hearthside.companion.confidences import sayable, to_keep
from hearthside.companion.corrections import answer_from_memory, dictate
from hearthside.companion.discretion import keep_private, wants_privacy
from hearthside.companion.extractor import Event, extract, opening_sentences, relation_in
from hearthside.companion.memory import Book, Memory, book_of, forget, remember
from hearthside.companion.news import DEATHS, news_in
from hearthside.companion.rapport import Rapport, rapport_of
from hearthside.companion.sentences import lists
from hearthside.companion.smalltalk import asks, asks_or_searches, hardship, reply_to, subject_of, word_reply
from hearthside.companion.topics import holds_a_secret, stems, topics_of
from hearthside.companion.worrying_words import is_wary_of
from hearthside.language import times
from hearthside.language.reading import Reading, hear
from hearthside.language.secrecy import confides
from hearthside.language.tokens import words_in, words_of
from hearthside.language.word_lists import length_at
from hearthside.people.contacts import Circle
from hearthside.turns import Turn
from hearthside.wording import LANGUAGES
from hearthside.wording.words import capital

MAX_KEPT = 6
_MOST_EVENTS_SAID = 2
_TELLS_NEWS = 4


def warm() -> None:
    """Read the word lists and the example remarks, which the first turn would otherwise wait for."""
    times.warm()
    # Where numpy will not load, the model is down too and nothing reads the examples.
    for collection in examples.COLLECTIONS if meanings.probe() else ():
        examples.load(collection)
    for language in LANGUAGES:
        lists(language)


def _reading(turn: Turn) -> Reading:
    reading = turn.reading or hear(turn.words).read()
    if reading.act == "chat" and reading.open == "yesno" and not reading.states:
        # Expecting a yes or a no, the model overlooks how someone is.
        alone = hear(reading.text).read()
        return replace(reading, states=alone.states - {"private", "more"}, state_chances=alone.state_chances)
    return reading


def share(turn: Turn) -> Reply:
    """Answer everyday talk, which was graded green and asks for no other tool."""
    rapport, reading = rapport_of(turn.unit, turn.person), _reading(turn)
    turn.unit.put(rapport, vital=False)
    if reading.act == "about":
        return Reply(word_reply("listening", rapport, turn.locale), {"remembered": []})
    if not turn.grant.may("memories", turn.person.id):
        # A device that the person has not trusted keeps them company, and neither reads nor keeps anything.
        if reading.act == "keep_private":
            raise turn.grant.refusal(turn.person)
        return Reply(reply_to(turn, reading, rapport, wary=False), {"remembered": []})
    if reading.act == "keep_private" or (wants_privacy(reading) and not reading.states - {"private"}):
        return Reply(_promise_privacy(turn, rapport), {"remembered": []})
    if asks_or_searches(reading) and (answer := answer_from_memory(turn)):
        return answer
    return _take_in(turn, reading, rapport)


def after_a_greeting(turn: Turn, whole: Reading, rapport: Rapport) -> str | None:
    """The reply to news that came with a greeting. The model hears only the greeting, so that is cut off."""
    words = words_in(turn.words)
    at = _greeting_ends([word.folded for word in words], words_of(turn.person.name))
    if len(words) - at < _TELLS_NEWS or not turn.grant.may("memories", turn.person.id):
        return None
    news = hear(turn.words[words[at].start :]).read()
    if news.act != "chat" or news.grade.level != "green" or asks(news):
        return None
    # The chances stay the news's own, so the loneliness of "it's only me" is too unsure to be named.
    news = replace(news, states=whole.states | news.states)
    return _take_in(replace(turn, words=news.text), news, rapport).speech


def _greeting_ends(words: list[str], name: list[str]) -> int:
    at = 0
    while True:
        size = max(length_at(each, words, at) for each in ("before_a_name", "padding", "greeting"))
        its = length_at("it_is", words, at)
        size = size or (its + 1 if its and words[at + its : at + its + 1] == name[:1] else 0)
        if not size:
            return at
        at += size


def _promise_privacy(turn: Turn, rapport: Rapport) -> str:
    """This is of the talk alone. A plan may already have told of a warning, or shown a mood."""
    showed = keep_private(turn.unit, turn.person)
    if rapport.is_wary(turn.unit.now):
        return turn.say("talk.private_warning")
    seen = showed and turn.unit.need(Circle).planned(turn.person.id, "evening_summary")
    return spoken(turn.say("speakers.not_sent"), turn.say("talk.private_seen") if seen else None)


def tells_of_an_event(turn: Turn, text: str) -> bool:
    today = turn.person.local(turn.unit.now).date()
    found = extract(opening_sentences(text, turn.locale), today, turn.locale)
    return any(
        isinstance(each, Event) and each.day and each.day - today <= follow_ups.MAX_AHEAD for each in found
    )


def tells_of_a_fact(turn: Turn, text: str) -> bool:
    today = turn.person.local(turn.unit.now).date()
    found = extract(opening_sentences(text, turn.locale), today, turn.locale)
    return any(not isinstance(each, Event) and not each.name for each in found)


def changed_events(turn: Turn, text: str) -> list[Memory]:
    """The awaited events that these words move or call off."""
    today = turn.person.local(turn.unit.now).date()
    found = extract(opening_sentences(text, turn.locale), today, turn.locale)
    changed = [each.what for each in found if isinstance(each, Event) and each.changes]
    return [memory for what in changed for memory in follow_ups.awaited(turn.unit, turn.person, what)]


def remember_this(turn: Turn, text: str) -> Reply:
    """Keep a fact in the person's own words. An event is kept as an event, so that it gets a follow-up."""
    rapport = rapport_of(turn.unit, turn.person)
    # Nothing is drawn from private talk, so what they ask to have kept of it is kept as it was said.
    as_said = _is_wary(turn, rapport) or holds_a_secret(turn.words) or wants_privacy(_reading(turn))
    if tells_of_an_event(turn, text) and not as_said:
        turn.unit.put(rapport, vital=False)
        return _take_in(turn, _reading(turn), rapport)
    return dictate(turn, to_keep(turn, text), whole=as_said or confides(turn.words))


def _is_wary(turn: Turn, rapport: Rapport) -> bool:
    topics = stems(turn.words) if rapport.wary_of else []
    return rapport.is_wary(turn.unit.now) or is_wary_of(turn.unit, rapport, topics)


def _take_in(turn: Turn, reading: Reading, rapport: Rapport) -> Reply:
    unit, text, wary, private = turn.unit, turn.words, _is_wary(turn, rapport), wants_privacy(reading)
    kept: list[Memory] = []
    speech, hard = None, hardship(reading)
    if not (wary or private or holds_a_secret(text)):
        book = book_of(unit, turn.person)
        follow_ups.already_told(unit, turn.person, book, text)
        # A question such as "Is the match on Saturday?" states no fact to remember.
        if not asks(reading) or reading.act == "remember":
            kept, speech = _keep(turn, book, reading, rapport)
        reflection.hand_over(turn, book, reading, kept)
    if kept:
        meanings.catch_up(unit, turn.person.id)
    news, name = news_in(reading), next((each.name for each in kept if each.name), None)
    is_sad = bool(hard) or news.feeling == "sorry"
    if not (speech or is_sad or name or news.is_happy) and kept:
        speech = word_reply("noted", rapport, turn.locale)
    if private:
        remark = hard and word_reply(hard, rapport, turn.locale, name=turn.person.name)
        speech = spoken(remark, turn.say("speakers.not_sent"))
    met = turn.say("talk.met", name=name) if name and not is_sad else None
    speech = speech or reply_to(turn, reading, rapport, wary=wary, aside=met)
    return Reply(speech, {"remembered": [memory.text for memory in sayable(turn, kept)]})


def _keep(turn: Turn, book: Book, reading: Reading, rapport: Rapport) -> tuple[list[Memory], str | None]:
    """What was kept and, if there was news of an event, the reply to that."""
    unit, locale = turn.unit, turn.locale
    today = turn.person.local(unit.now).date()
    kept: list[Memory] = []
    replies: list[str] = []
    about = rapport.spoke_of if rapport.in_conversation(unit.now) else None
    sentences = opening_sentences(turn.words, locale)
    rapport.spoke_of = relation_in(sentences)
    news = news_in(reading)
    hard, bygone = hardship(reading), subject_of(reading) in ("grief", "past") or news.situation in DEATHS
    for found in islice(extract(sentences, today, locale, about, bygone=bygone), MAX_KEPT):
        if not isinstance(found, Event):
            text, topics = capital(found.text), topics_of(f"{found.text} {found.also}")
            kept.append(Memory(text=text, topics=topics, kept=unit.now, name=found.name))
            remember(unit, book, kept[-1])
            continue
        # Someone who is dreading a party is not told to look forward to it.
        weight = "serious" if found.weight == "glad" and hard and not found.changes else found.weight
        memory = follow_ups.event(unit, locale, found.what, found.day or today, weight, found.name)
        known = follow_ups.same_event(book, memory, any_day=bool(found.changes))
        if "called_off" in found.changes and "moved" not in found.changes:
            if known:
                forget(unit, book, known)
                replies.append(word_reply("called_off", rapport, locale))
            continue
        if not found.day or found.day - today > follow_ups.MAX_AHEAD:
            continue
        if known:
            # The fuller telling is kept: "the match is now on Sunday" does not lose whose match it is.
            fullest = max([memory, *known], key=lambda each: len(each.topics))
            memory = follow_ups.event(
                unit, locale, fullest.what or found.what, found.day, weight, fullest.name
            )
            forget(unit, book, known, memory)
        follow_ups.keep(unit, turn.person, book, memory, locale)
        kept.append(memory)
        if known and not sayable(turn, [memory]):
            # The reply would give the fuller telling, which these words did not.
            continue
        if found.day == today and (news.situation == "own_birthday" or news.feeling == "relieved"):
            # It is here or over, and no longer ahead.
            continue
        kind = {"glad": "ahead", "serious": "ahead_serious", "sad": "ahead_sad"}[weight]
        if weight == "sad" or not (hard and not found.changes):
            what = capital(memory.what or "")
            replies.append(word_reply(kind, rapport, locale, what=what, day=locale.day(found.day)))
    return kept, spoken(*replies[:_MOST_EVENTS_SAID]) or None
