"""What can be remembered without Claude: dated events, people, likes and where things are.

It keeps nothing unless it can tell where the words for it end. It never keeps a sentence.
"""

from collections.abc import Iterator
from datetime import date
from itertools import count, islice, takewhile
from typing import NamedTuple

from hearthside.companion.memory import Weight
from hearthside.companion.naming import Named, names_in
from hearthside.companion.sentences import Hit, Sentence, Someone, sentences_in
from hearthside.language.times import find_day
from hearthside.language.tokens import words_of
from hearthside.language.word_lists import holds, length_at
from hearthside.wording import Locale

MAX_SENTENCES = 12
MAX_SENTENCE_CHARACTERS = 400
_MOST_SPLITS_TRIED = 3


class Event(NamedTuple):
    what: str
    weight: Weight
    name: str | None
    day: date | None
    # "called_off" or "moved".
    changes: set[str]


class Fact(NamedTuple):
    text: str
    name: str | None = None
    # Other words that it should be found by.
    also: str = ""


def opening_sentences(text: str, locale: Locale) -> list[Sentence]:
    """Only the first sentences, and only short ones, are read, so that a long turn stays quick."""
    first = islice(sentences_in(text, locale.language), MAX_SENTENCES)
    return [sentence for sentence in first if len(sentence.text) <= MAX_SENTENCE_CHARACTERS]


def extract(
    sentences: list[Sentence], today: date, locale: Locale, about: str | None = None, *, bygone: bool = False
) -> Iterator[Event | Fact]:
    """`about` is the relation that was last spoken of, whom "he" or "she" may mean.

    In talk of `bygone` days, whoever is named may have died, so nothing is said of them in the present tense.
    """
    earlier = [Someone(about, None, 0, 0)] if about else []
    before = None
    for sentence in (part for whole in sentences for part in _one_event_each(whole, today, locale)):
        people = sentence.people
        # A pronoun refers to the last person mentioned: "My grandson rang. He has a match on Saturday."
        carried = earlier[-1:] if sentence.is_listed("pronouns", 0) else []
        if name := carried and sentence.name_given():
            earlier = carried = [carried[0]._replace(name=name)]
        named = {each.name: each for each in names_in(sentence, before)}
        for someone in (*people, *(carried if name else ())):
            if someone.relation and someone.name:
                kinds = named[someone.name].kinds if someone.name in named else ""
                named[someone.name] = Named(someone.name, someone.relation, kinds)
        key = "memory.person_then" if bygone or holds("bygone", sentence.words) else "memory.person"
        for each in named.values():
            yield Fact(locale.say(key, name=each.name, who=each.who), each.name, each.kinds)
        if liked := _liked(sentence):
            yield Fact(locale.say("memory.likes", what=liked))
        for thing, place in _placed(sentence):
            yield Fact(locale.say("memory.placed", what=thing, where=place))
        if event := _event(sentence, people, carried, today, locale):
            yield event
        earlier, before = people or earlier, sentence


def _one_event_each(sentence: Sentence, today: date, locale: Locale) -> list[Sentence]:
    """Split a sentence that tells of two dated events, so that neither gets the other's day or owner."""
    for texts in islice(sentence.halves(), _MOST_SPLITS_TRIED) if sentence.events else ():
        first, rest = (Sentence(text, locale.language) for text in texts)
        if all(
            (event := _event(each, each.people, [], today, locale)) and event.day for each in (first, rest)
        ):
            return [first, *_one_event_each(rest, today, locale)]
    return [sentence]


def statements_in(text: str, locale: Locale) -> list[str]:
    """Split dictated words where what follows stands alone, as in "...and the fuse box is in the garage"."""
    for first, rest in Sentence(text, locale.language).halves():
        after = Sentence(rest, locale.language)
        opens = after.word(0) in after.lists.mine or after.word(0) in after.lists.definite
        leans_back = holds("pronouns", after.words) or holds("leans_back", after.words)
        if opens and not leans_back and all(holds("states", words_of(each)) for each in (first, rest)):
            return [first, *statements_in(rest, locale)]
    return [text]


def relation_in(sentences: list[Sentence]) -> str | None:
    """The one relation that the words speak of, if there is only one."""
    relations = {someone.relation for sentence in sentences for someone in sentence.people}
    return relations.pop() if len(relations) == 1 else None


def _run_of_content(sentence: Sentence, start: int) -> range:
    start += sentence.word(start) in sentence.lists.articles
    places = {hit.start for hit in sentence.openers if hit.label == "where"}
    run = takewhile(
        lambda at: sentence.is_content(at) and (at == start or not (sentence.stops_at(at) or at in places)),
        count(start),
    )
    return range(start, start + len(list(islice(run, 3))))


def _written(sentence: Sentence, places: range) -> str:
    return " ".join(sentence.written[at] for at in places)


def _after(sentence: Sentence, opener: str) -> Iterator[tuple[Hit, range]]:
    for hit in sentence.openers:
        if hit.label == opener and not sentence.denies(hit) and (run := _run_of_content(sentence, hit.end)):
            yield hit, run


def _liked(sentence: Sentence) -> str | None:
    return next(
        (
            _written(sentence, range(hit.end, run.stop))
            for hit, run in _after(sentence, "likes")
            if not (sentence.is_listed("possessive", hit.end) or sentence.is_listed("indefinite", hit.end))
            and len(run) <= 2
            and sentence.clause_ends_at(run.stop)
        ),
        None,
    )


def _placed(sentence: Sentence) -> Iterator[tuple[str, str]]:
    """Each thing and its place, from "I keep the spare key under the blue pot"."""
    lists = sentence.lists
    after = {(hit.label, hit.start): hit.end for hit in reversed(sentence.openers)}

    def said_back(places: range) -> str:
        return " ".join(lists.mine.get(sentence.words[at], sentence.written[at].lower()) for at in places)

    listed = [hit for hit in sentence.openers if hit.label == "things" and not sentence.denies(hit)]
    # Whatever someone says that they keep somewhere is a thing, though no list has it.
    kept = [Hit("things", run.stop - 1, run.stop) for _, run in _after(sentence, "keeps")]
    for thing in dict.fromkeys([*listed, *kept]):
        start = thing.start - (lists.kind_before and sentence.is_content(thing.start - 1))
        owned = sentence.word(start - 1) in lists.articles or sentence.word(start - 1) in lists.mine
        at = after.get(("lies", thing.end), thing.end)
        if lists.place_first:
            run = _run_of_content(sentence, at)
            end = after.get(("where", run.stop)) if run else None
        else:
            run = (
                _run_of_content(sentence, after["where", at])
                if owned and ("where", at) in after
                else range(0)
            )
            # "In the bureau under the albums" is one place.
            while run and ("where", run.stop) in after and not sentence.stops_at(run.stop):
                run = _run_of_content(sentence, after["where", run.stop])
            ends = sentence.clause_ends_at(run.stop) or length_at("after_a_place", sentence.words, run.stop)
            end = run.stop if run and ends else None
        if end and not any(sentence.possessive[start:end]) and not holds("denies_last", sentence.words[end:]):
            yield said_back(range(start - owned, thing.end)), said_back(range(at, end))


def _event(
    sentence: Sentence, people: list[Someone], carried: list[Someone], today: date, locale: Locale
) -> Event | None:
    changes = {change for change in ("called_off", "moved") if holds(change, sentence.words)}
    found = _listed_event(sentence, people, bool(changes)) or _other_event(sentence, locale)
    day = find_day(sentence.text, today, locale.language) if found else None
    if not found or not (day or "called_off" in changes):
        return None
    noun, weight, place = found
    owner = _owner(sentence, people, place) or next(iter(carried), None)
    if not owner:
        own = holds("possessive", sentence.words[max(0, place - 2) : place]) or holds(
            "always_own", words_of(noun)
        )
        return Event(locale.say("memory.own" if own else "memory.the", what=noun), weight, None, day, changes)
    of = sentence.written[owner.end] if sentence.word(owner.end) in sentence.lists.of else None
    if of:
        return Event(f"{owner} {of} {noun}", weight, owner.name, day, changes)
    return Event(locale.say("memory.whose", who=owner, what=noun), weight, owner.name, day, changes)


def _owner(sentence: Sentence, people: list[Someone], place: int) -> Someone | None:
    """An event belongs to whoever is named last before it, unless "me" or "I" stands between.

    In some languages the owner follows it, as in "la boda de mi nieta".
    """
    before = [someone for someone in people if someone.end <= place]
    if before and not holds("speaker", sentence.words[before[-1].end : place]):
        # In "Bingo is on Friday at the club", the capitalised word is an event and not its owner.
        last = before[-1]
        placed = sentence.is_listed("is", last.end) and sentence.is_listed("leads_to_a_day", last.end + 1)
        return None if placed and not last.relation else last
    return next((each for each in people if each.start > place and sentence.lists.kind_after), None)


def _listed_event(sentence: Sentence, people: list[Someone], changed: bool) -> tuple[str, Weight, int] | None:
    lists = sentence.lists
    hits = [hit for hit in sentence.events if changed or not sentence.denies(hit)]
    company = people or holds("company", sentence.words)
    hits = [hit for hit in hits if company or hit.label not in lists.in_company]
    if not hits:
        return None
    # The gravest reading wins, and then the fullest: "lunch after the funeral" is not looked forward to.
    hit = max(
        hits, key=lambda hit: (("glad", "serious", "sad").index(lists.weights[hit.label]), len(hit.label))
    )
    noun, before = hit.label, hit.start - 1
    as_said = sentence.words[hit.start : hit.end] == words_of(hit.label)[-1:]
    taken = any(someone.start <= before < someone.end for someone in people)
    if (
        as_said
        and lists.kind_before
        and sentence.is_content(before)
        and not taken
        and noun not in lists.in_company
    ):
        # A noun says which kind only after "a", "the" or an owner: not in "they play match after match".
        if sentence.word(before - 1) in sentence.lists.no_names or sentence.possessive[before - 1]:
            noun = f"{sentence.written[before]} {noun}"
    elif as_said and sentence.word(hit.end) == lists.kind_after and sentence.is_content(hit.end + 1):
        noun = f"{noun} {lists.kind_after} {sentence.written[hit.end + 1]}"
    return noun, lists.weights[hit.label], hit.start


def _other_event(sentence: Sentence, locale: Locale) -> tuple[str, Weight, int] | None:
    """Find an unlisted event by its phrasing, as in "I'm off to Leeds on Friday"."""
    for _, run in _after(sentence, "trip"):
        if sentence.is_name(run.start):
            return locale.say("memory.trip", place=_written(sentence, run)), "serious", run.start
    for _, run in _after(sentence, "sees"):
        if sentence.is_name(run.start):
            return locale.say("memory.meeting", name=sentence.written[run.start]), "serious", run.start
    for hit, run in (*_after(sentence, "has"), *_after(sentence, "plays")):
        if sentence.is_listed("leads_to_a_day", run.stop):
            return _written(sentence, run), "glad" if hit.label == "plays" else "serious", run.start
    return None
