"""Words that change a deadline, or one that is being read back."""

import re
from collections.abc import Iterable
from datetime import timedelta

from hearthside.base.replies import Reply
from hearthside.consent.proposals import Proposal
from hearthside.conversation.deadline_talk.elsewhere import answers, is_taken_by_a_question
from hearthside.conversation.deadline_talk.meaning import (
    HINTED,
    LIKELY,
    MOVE,
    OFF,
    TOOL,
    chance,
    consent,
    names_it,
    the_rest,
)
from hearthside.conversation.open_questions import may_follow
from hearthside.conversation.planning.deadlines import (
    AN_HOUR,
    LONGEST_TIME,
    apart_from_the_backup,
    asking_for_the_note,
    contacts_in,
    is_a_time,
    note_in,
    phrase_in,
    places_of,
    readings_of,
    symbols_of,
    time_in,
    wants_a_note,
)
from hearthside.conversation.planning.steps import Said, Step, calling
from hearthside.incidents import deadlines
from hearthside.incidents.deadline_setting import SetDeadline
from hearthside.incidents.records import OneOff, Terms
from hearthside.language.reading import hear
from hearthside.language.times import read_minutes
from hearthside.language.times.clock import PART
from hearthside.language.tokens import words_of
from hearthside.language.word_lists import holds, is_only, without
from hearthside.people.contacts import Circle, Contact
from hearthside.people.naming import is_a_contact

_AROUND_A_NAME = (
    "polite_opening", "calling_off", "in_their_place", "beside_others", "in_place_of", "amending", "tell",
    "plain_no", "same_time", "hedge",
)  # fmt: skip


def _new_time(said: Said, deadline: OneOff | None) -> str | None:
    """More time is counted from the deadline, and "in an hour" from now."""
    turn, text = said.turn, said.reading.text
    if not (minutes := read_minutes(text, turn.locale.language)):
        return time_in(said) or _closing_time(said)
    line, length = symbols_of(said, text), timedelta(minutes=minutes)
    start = deadline.by if deadline and not line.find(r"in \d+ (?:hour|minute)") else turn.unit.now
    earlier = deadline and line.find("(?:hour|minute) before")
    return (start - length if earlier else max(start, turn.unit.now) + length).isoformat()


def _closing_time(said: Said) -> str | None:
    """The "ten" of "no, ten", which is too little for the model to know as a time."""
    parts = said.whole.replace(",", " ").split()[-LONGEST_TIME:]
    ends = (" ".join(parts[at:]) for at in range(len(parts)))
    return next((end for end in ends if is_a_time(said, end, f"{AN_HOUR}|{PART}|[ap]m")), None)


def moved(said: Said, deadline: OneOff) -> Step | None:
    alone, prompted, _ = readings_of(said.reading.text)
    by, words = _new_time(said, deadline), words_of(alone.text)
    of_return = holds("coming_back", words) and not any(contacts_in(said))
    if by and symbols_of(said, by).find(AN_HOUR) and chance(said, *OFF) < LIKELY:
        moves = chance(said, *MOVE, "answer", "deadline") >= LIKELY or _amended_time(said, said.whole)
        return calling(TOOL, by=by) if moves or of_return or by == said.whole else None
    wants_longer = (
        min(alone.chance(*MOVE), prompted.chance(*MOVE)) >= HINTED and prompted.chance(*MOVE) >= LIKELY
    )
    if wants_longer or holds("more_time", words):
        return Step(TOOL, {"by": ""}, Reply(said.turn.say("deadlines.by_when")), wanted="by")
    return None


def _only_names_contacts(said: Said) -> bool:
    """ "Tell Maya too" has no message in it."""
    words = words_of(said.reading.text)
    wanted, unwanted = contacts_in(said)
    named = {at for contact in (*wanted, *unwanted) for place in places_of(contact, words) for at in place}
    rest = [word for at, word in enumerate(words) if at not in named]
    marked = unwanted or holds("beside_others", words) or holds("in_their_place", words)
    for name in _AROUND_A_NAME:
        rest = without(name, rest)
    return bool(named and marked and not the_rest(rest))


def _other_contacts(said: Said, terms: Terms) -> dict[str, str]:
    """Only the clause that changes the person counts. The others give reasons, with names and hours."""
    unit, text = said.turn.unit, said.reading.text
    clauses = (text, *re.split(r"[,.;?!।]", text), *_around_a_joiner(said)[1:])
    parts = (Said(said.turn, hear(part).read()) for part in clauses if part.strip())
    if not (part := next(filter(_only_names_contacts, parts), None)):
        return {}
    wanted, unwanted = contacts_in(part)
    adds = not wanted or holds("beside_others", words_of(part.reading.text))
    kept = deadlines.contacts_by_id(unit, terms.contacts) if adds else []
    changes = {"tell": _listed(each for each in (*kept, *wanted) if each not in unwanted)}
    if any(each.id in terms.backups for each in unwanted):
        backups = deadlines.contacts_by_id(unit, terms.backups)
        changes["then_tell"] = _listed(each for each in backups if each not in unwanted) or "none"
    if by := _time_with_a_name(said):
        changes["by"] = by
    return changes if changes["tell"] else {}


def _time_with_a_name(said: Said) -> str | None:
    """In "make it ten, and tell Leo instead" the time changes too. In "Mum works till six" it does not."""
    if holds("same_time", words_of(said.reading.text)):
        return None
    parts = (*re.split(r"[,;?!।]", said.reading.text), *_around_a_joiner(said)[:1])
    return next(filter(None, (_amended_time(said, part) for part in parts)), None)


def _amended_time(said: Said, clause: str) -> str | None:
    while place := phrase_in("amending", clause):
        clause = clause[place[1] :]
        if is_a_time(said, clause, AN_HOUR):
            return clause.strip()
    return None


def _around_a_joiner(said: Said) -> list[str]:
    """The halves of "make it ten and tell Leo too", which has no comma to go by."""
    text = said.reading.text
    place = phrase_in("joiner", text)
    return [text[: place[0]], text[place[1] :]] if place and _amended_time(said, text[: place[0]]) else []


def changes_time_and_contacts(said: Said) -> bool:
    """These are one change with one read-back, so that a yes cannot save only half of it."""
    turn = said.turn
    deadline = deadlines.standing(turn.unit, turn.person) if len(turn.maybe) == 1 else None
    if not deadline or is_taken_by_a_question(said, deadline):
        return False
    return "by" in _other_contacts(said, deadline)


def _listed(contacts: Iterable[Contact]) -> str:
    return ", ".join(dict.fromkeys(each.name for each in contacts))


def _arguments(said: Said, terms: Terms) -> dict[str, str]:
    """The call that would ask for just these terms."""
    unit = said.turn.unit
    tell, backups = (_listed(deadlines.contacts_by_id(unit, ids)) for ids in (terms.contacts, terms.backups))
    whole = {"by": terms.by.isoformat(), "tell": tell, "then_tell": backups, "note": terms.note}
    return {name: value for name, value in whole.items() if value}


def changed(said: Said, terms: Terms, *, pending: bool = False) -> Step | None:
    """Other people or other words for the same deadline. `pending` terms have had no yes yet."""
    words, whole = words_of(said.reading.text), _arguments(said, terms)
    changes = _other_contacts(said, terms)
    # Later on, "tell him that I'm late" is a message for now.
    in_hand = pending or (said.last.tool == TOOL and said.last.agreed and not said.reading.all("message"))
    if not changes and (backup := apart_from_the_backup(said)[1]) and holds("supposing", words):
        changes = {"then_tell": backup}
    elif holds("no_note", words):
        changes = {"note": "none"}
    elif not changes and (in_hand or names_it(said) or holds("into_the_alert", words)):
        if note := note_in(said):
            changes = {"note": note}
        elif wants_a_note(said) and terms.note and pending:
            return Step(TOOL, whole, opening=said.turn.say("deadlines.has_note", note=terms.note))
        elif wants_a_note(said):
            return asking_for_the_note(said, Step(TOOL, whole if pending else {}))
    if not changes:
        return None
    return Step(TOOL, {**whole, **changes} if pending or "by" in changes else changes)


def supplied(said: Said) -> Step | None:
    """The note that was asked for, or another name after one that is no contact."""
    if not may_follow(said.turn.unit, said.turn.grant, TOOL):
        return None
    last = said.last
    if last.tool != TOOL or (said.reading.act in ("no", "cancel") and last.wanted != "note"):
        return None
    if last.wanted == "note":
        if is_only("assent", said.whole):
            return asking_for_the_note(said, Step(TOOL, last.arguments))
        declines = is_only("refusal", said.whole) or is_only("calling_off", said.whole)
        note = "none" if declines else note_in(said) or said.reading.text.strip(" .")
        return Step(TOOL, {**last.arguments, "note": note})
    if (
        last.wanted != "tell"
        or said.reading.act == "deadline"
        or not (names := _listed(contacts_in(said)[0]))
    ):
        return None
    if said.reading.all("message"):
        return None
    first_is_known = is_a_contact(said.turn.unit.need(Circle).contacts, last.arguments.get("tell", ""))
    lacking = (
        "then_tell"
        if "then_tell" in last.arguments and (first_is_known or "by" not in last.arguments)
        else "tell"
    )
    return Step(TOOL, {**last.arguments, lacking: names})


def amended(said: Said, deadline: OneOff | None = None) -> Step | None:
    """A change to a deadline that is being read back, or the time that was asked for."""
    if said.reading.open not in ("yesno", "when") or said.last.tool != TOOL or said.last.choices:
        return None
    turn, last, arguments = said.turn, said.last, said.last.arguments
    if answers(said, SetDeadline.name):
        asked = SetDeadline.model_validate(turn.unit.need(Proposal, last.proposal or "").fields)
        if step := changed(said, asked, pending=True):
            return step
        arguments = arguments if "by" in arguments else _arguments(said, asked)
    if "by" not in arguments:
        return None
    if said.reading.chance(*MOVE, "answer", "no") < LIKELY or any(contacts_in(said)):
        return None
    by = _new_time(said, deadline)
    if by and not symbols_of(said, by).find(AN_HOUR):
        # "No, in the morning" keeps the hour.
        by = f"{arguments['by']}, {by}"
    return Step(TOOL, {**arguments, "by": by}) if by else None


def agreed_too_late(said: Said, deadline: OneOff) -> Step | None:
    """A yes to the second asking counts only while its card is up. Otherwise the card is put back."""
    turn, last = said.turn, said.last
    repeated = isinstance(deadline, deadlines.Deadline) and not deadline.ask_again
    if turn.host.holds_ticket or not repeated or not answers(said, SetDeadline.name):
        return None
    asked = turn.unit.need(Proposal, last.proposal or "")
    if asked.may_relay or last.arguments.keys() != {"by"} or not consent(said):
        return None
    return calling(TOOL, by=asked.fields["by"])
