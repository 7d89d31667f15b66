"""Requests about contacts: messages, what each is told, and check-ins."""

import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import dropwhile, pairwise, takewhile

from hearthside.conversation.planning.deadlines import contacts_in, in_other_words
from hearthside.conversation.planning.steps import Planner, Said, Step, calling
from hearthside.conversation.planning.stopping import TOPICS, stop_managing, stop_telling
from hearthside.language.addresses import email_in, phone_in
from hearthside.language.own_words import as_written, message_in
from hearthside.language.reading import Reading
from hearthside.language.scheme import Act
from hearthside.language.tokens import words_in, words_of
from hearthside.language.word_lists import holds, is_only, length_at, without
from hearthside.people.contacts import Circle
from hearthside.situations.following import drafted
from hearthside.situations.records import open_situation

_LIKELY = 0.5
_OPENING_WORDS = 6


def _after_the_name(said: Said) -> Reading:
    """Where the model missed who the message is for, it is unsure where the message begins too."""
    reading, names = said.reading, {name.casefold() for name in said.contacts_wanted()}
    if reading.all("who") or not reading.all("message"):
        return reading
    pairs = pairwise(words_in(reading.text))
    start = next(
        (
            whom.end + 1
            for verb, whom in pairs
            if whom.folded in names and holds("opens_a_message", [verb.folded])
        ),
        None,
    )
    if start is None or start >= reading.places["message"][0]:
        return reading
    rest = reading.text[start:].removeprefix("that ")
    spans, places = (
        {**reading.spans, "message": [rest]},
        {**reading.places, "message": [len(reading.text) - len(rest)]},
    )
    return replace(reading, spans=spans, places=places)


def _named_together(said: Said) -> list[str]:
    """The contacts of "tell Maya and Jordan that…", who stand before the message with only "and" between."""
    reading, names = said.reading, {name.casefold() for name in said.contacts_wanted()}
    request = words_of(reading.text[: next(iter(reading.places.get("message", ())), 0)])
    run = takewhile(
        lambda word: word in names or holds("joiner", [word]),
        dropwhile(lambda word: word not in names, request),
    )
    return [word for word in run if word in names]


def _message(said: Said) -> Step:
    message = message_in(_after_the_name(said), said.reader)
    # The "not Maya" of "tell Jordan about it, not Maya" is no message.
    opening, names = (
        words_of(message or "")[:2],
        {each.name.casefold() for each in said.turn.unit.need(Circle).contacts},
    )
    leaves_out = holds("leaving_out", opening[:1]) and bool(names & {*opening[1:]})
    message = (None if leaves_out else message) or drafted(said.turn)
    if not message and (about := said.span("about")):
        message = said.turn.say("conversation.message_about", about=about)
    several = max(said.reading.all("who"), _named_together(said), key=len)
    contact = (
        ", ".join(several)
        if len(several) > 1 and not any(is_only("someone", who) for who in several)
        else None
    )
    return calling("notify_trusted_contact", contact=contact or said.contact(), message=message)


def _call(said: Said) -> Step:
    step = calling(
        "notify_trusted_contact", contact=said.contact(), message=said.turn.say("conversation.call_me")
    )
    return replace(step, opening=said.turn.say("conversation.cannot_call"))


def _start_telling(said: Said) -> Step | None:
    words = words_of(said.reading.text)
    if holds("stop_telling", words) and not holds("keep_telling", words):
        return stop_telling(said)
    topic = said.reading.subject(TOPICS)
    about = None if topic == "anything" else topic
    return calling("change_sharing", change="start_telling", contact=said.contact(), about=about)


def plain_request(said: Said) -> Step | None:
    """Two set forms of words, which the model is apt to take for their neighbours."""
    reading = said.reading
    name = said.named()
    about_telling = reading.chance("tell_stop", "tell_start", "keep_private") >= _LIKELY
    if name and about_telling and is_only("stop_all", reading.text.replace(name, " ", 1)):
        return calling("change_sharing", change="stop_telling", contact=name, ask_first=True)
    # With no pause to go by, the model takes "leo arjun fell" to open with one long name.
    is_clear = name and reading.chance("message") >= _LIKELY and not _runs_on(said, name)
    return dictated(said) if reading.act in ("report", "message", "worse", "over") and not is_clear else None


def _runs_on(said: Said, name: str) -> bool:
    first, *others = name.casefold().split()
    return bool(others) and any(
        first == each.name.casefold() for each in said.turn.unit.need(Circle).contacts
    )


def dictated(said: Said) -> Step | None:
    """A message in the set form "tell Anna I'm home"."""
    parts = said.reading.text.split()
    names = {each.name.casefold() for each in said.turn.unit.need(Circle).contacts}
    for at, (verb, whom) in enumerate(pairwise(parts[:-1][:_OPENING_WORDS])):
        before = without("plain_yes", words_of(" ".join(parts[:at])))
        if _says_something(before) or not is_only("tell", verb) or whom.casefold() not in names:
            continue
        message = " ".join(parts[at + 2 :]).removeprefix("that ")
        words = words_of(message)
        if _says_something(words) and not holds("about", words[:1]) and not holds("joiner", words[:1]):
            written = as_written(message, verb, said.reader)
            return calling("notify_trusted_contact", contact=whom, message=written)
    return None


def _says_something(words: list[str]) -> bool:
    return bool(without("no_message", without("padding", words)))


def _change(change: str) -> Planner:
    return lambda said: calling("change_sharing", change=change, contact=said.contact())


def paused_or_resumed(said: Said) -> Step | None:
    """The model takes "pause Jordan" for an order to a music player."""
    words = without("polite_opening", without("padding", words_of(said.reading.text)))
    for name, change in (("pausing", "suspend"), ("unpausing", "resume")):
        if size := length_at(name, words, 0):
            for contact in said.contacts_wanted():
                if words[size : size + 1] == words_of(contact):
                    return calling("change_sharing", change=change, contact=contact)
    return None


def told_if_missed(said: Said) -> str | None:
    """The Maya of "check on me every morning, and if I don't answer tell Maya"."""
    if said.reading.act != "checkin_set" or not holds("supposing", words_of(said.reading.text)):
        return None
    wanted, unwanted = contacts_in(said)
    if in_other_words(said):
        return None
    return wanted[0].name if wanted else None if unwanted else said.named()


def _invite(said: Said) -> Step:
    name, relation, address = said.named(), said.span("relation"), said.span("address")
    name = None if name == relation else name
    if not (address and (email_in(address) or phone_in(address))):
        address = next(filter(email_in, said.reading.text.split()), address)
    # In "my support worker Maria" the capital marks the name, and what comes before it is the relation.
    if name and relation and name.islower():
        both = rf"({re.escape(relation)} {re.escape(name)}),? ([A-Z][a-z]+)\b"
        if found := re.search(both, said.reading.text):
            relation, name = found.groups()
    return calling("change_sharing", change="invite", contact=name, relation=relation, address=address)


def _people(said: Said) -> Step:
    return calling("get_my_people", contact=said.contact())


def _answered_yet(said: Said) -> Step | None:
    """With no trouble open, "has he answered yet?" is about the message that was just sent."""
    sent = said.last.tool == "notify_trusted_contact" and said.last.agreed
    return (
        _people(said) if sent and said.turn.grade.level == "green" and not open_situation(said.turn) else None
    )


PLANNERS: Mapping[Act, Planner] = {
    "message": _message,
    "call": _call,
    "message_status": _people,
    "anyone_coming": _answered_yet,
    "people_list": _people,
    "tell_start": _start_telling,
    "tell_stop": stop_telling,
    "contact_add": _invite,
    "contact_remove": _change("remove"),
    "contact_first": _change("put_first"),
    "contact_suspend": _change("suspend"),
    "contact_resume": _change("resume"),
    "manage_allow": _change("let_manage"),
    "manage_stop": stop_managing,
    "drill": lambda said: calling("change_sharing", change="drill"),
    "response_service": lambda said: calling("change_sharing", change="add_response_service"),
}
