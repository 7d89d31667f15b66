"""Remembering people, and what they have asked for."""

from typing import Annotated, Any, get_args

from pydantic import Field

from hearthside.acquaintances import history, mentions
from hearthside.acquaintances.history import Acquaintance, Known, Wish
from hearthside.base.cards import Card, Line, lines, note
from hearthside.base.replies import Refusal, Reply, spoken
from hearthside.base.unit import Unit
from hearthside.consent.proposals import ProposedAction, Yes, propose
from hearthside.language.tokens import words_of
from hearthside.people.households import Name, Person
from hearthside.server.catalog import Words, tool
from hearthside.situations import danger
from hearthside.turns import Turn
from hearthside.wording import MOST_ALOUD
from hearthside.wording.words import capital

_MOST_ASKERS_ALOUD = 3
_WHO = Field(description='A name, or who they are as the person said it, such as "my online friend".')


class ForgetSomeone(ProposedAction):
    name = "forget_someone"

    acquaintance: str

    def carry_out(self, unit: Unit, person: Person, yes: Yes) -> Reply:
        if other := unit.get(Acquaintance, self.acquaintance):
            unit.delete(other)
        return Reply(person.locale.say("acquaintances.forgotten"), {"forgotten": True})


def _find(turn: Turn, known: list[Acquaintance], name: str) -> Acquaintance | None:
    found = mentions.called(known, name)
    if len(found) > 1:
        labels = [other.label(turn.locale) for other in found[:MOST_ALOUD]]
        raise Refusal("acquaintances.which", names=turn.locale.listed(labels, "or"))
    return found[0] if found else None


@tool("Remember someone", words=["text"])
def remember_person(
    turn: Turn,
    name: Annotated[Name, _WHO],
    text: Annotated[
        Words | None, Field(description="What the person said about them, word for word.")
    ] = None,
    how_known: Annotated[
        Known | None, Field(description="`online` or `phone` if they have never met in person.")
    ] = None,
    asked_for: Annotated[
        Wish | None, Field(description="What they asked the person for, if anything.")
    ] = None,
    forget: Annotated[bool, Field(description="True to forget them and all that they asked for.")] = False,
) -> Reply:
    """Remember someone in the person's life: who they are, how they are known and what they asked for, so
    that a pattern is noticed later. Also forgets someone, after a yes. It adds no contact and tells nobody.
    """
    known = history.known_to(turn.unit, turn.person.id)
    other = _find(turn, known, name)
    if forget:
        return _ask_to_forget(turn, other, name)
    words, named = words_of(f"{name} {text or ''}"), mentions.name_words(name)
    if not words_of(name):
        raise Refusal("errors.missing", name="name")
    role = mentions.role_in(words_of(name))
    other = other or history.newcomer(turn, known, name)
    if not other.name and (named or not role):
        bare = " ".join(word for word in name.split() if mentions.name_words(word)) if role else name
        # A second Sam keeps the words that tell him from the first.
        other.name = name if mentions.called(known, bare) else mentions.as_a_name(bare)
    other.chosen, other.role = True, role or other.role or mentions.role_told(text or "")
    other.known = how_known or mentions.how_known(words) or other.known
    if other.known == "online" and other.role in (None, "friend"):
        other.role = "online_friend"
    wishes = history.wishes_in(turn.grade.signs)
    history.note(turn, other, list(dict.fromkeys([*([asked_for] if asked_for else []), *wishes])))
    done = turn.say("acquaintances.remembered", name=other.label(turn.locale))
    facts = {"remembered": _facts(turn, other)}
    if turn.grade.level == "green":
        return Reply(spoken(done, _how_known(turn, other)), facts, _card(turn, other))
    warning = danger.respond(turn)
    reply = Reply(spoken(done, warning.speech), facts, warning.card, closing=warning.closing)
    return reply.add_facts(warning.all_facts())


def _ask_to_forget(turn: Turn, other: Acquaintance | None, name: str) -> Reply:
    if not other:
        raise Refusal("acquaintances.unknown", name=name)
    # It takes a yes, or a scammer's message could talk a host into wiping its sender's history.
    question = turn.say("acquaintances.forget", name=other.label(turn.locale))
    return propose(turn.unit, turn.person, ForgetSomeone(acquaintance=other.id), question, title=question)


@tool("What I know about someone", read_only=True)
def get_person_history(
    turn: Turn,
    name: Annotated[Name | None, _WHO] = None,
    asked_for: Annotated[
        Wish | None, Field(description="With no name: lists who has asked for this.")
    ] = None,
) -> Reply:
    """What Hearthside remembers about someone: how they are known, and what they have asked for and when.
    Call it for "What do you know about Jake?" or "Has he asked before?". With no name it lists everyone.
    """
    if name is None:
        return _askers(turn, asked_for) if asked_for else _everyone(turn)
    if not (other := _find(turn, history.known_to(turn.unit, turn.person.id), name)):
        speech = turn.say("acquaintances.unknown", name=name)
        return Reply(speech, {"found": False}, note(speech))
    label = other.label(turn.locale)
    asked = [
        turn.say(
            "acquaintances.asked_once" if len(requests) == 1 else "acquaintances.asked_often",
            wish=turn.say(f"acquaintances.wish.{wish}"),
            count=len(requests),
            day=turn.locale.day(turn.person.local(requests[-1].at)),
        )
        for wish in get_args(Wish)
        if (requests := other.asked_for(wish))
    ]
    closing = "acquaintances.talk_it_over" if asked else "acquaintances.no_requests"
    speech = spoken(
        turn.say("acquaintances.about", name=label), _how_known(turn, other), *asked[:3], turn.say(closing)
    )
    return Reply(speech, {"found": True, **_facts(turn, other)}, _card(turn, other))


def _askers(turn: Turn, wish: Wish) -> Reply:
    askers, what = (
        [other for other in history.known_to(turn.unit, turn.person.id) if other.asked_for(wish)],
        turn.say(f"acquaintances.wish.{wish}"),
    )
    said = [
        capital(
            turn.say(
                "acquaintances.asker_once" if len(requests) == 1 else "acquaintances.asker_often",
                name=other.label(turn.locale),
                wish=what,
                count=len(requests),
                day=turn.locale.day(turn.person.local(requests[-1].at)),
            )
        )
        for other in askers
        if (requests := other.asked_for(wish))
    ]
    closing = turn.say("acquaintances.talk_it_over" if said else "acquaintances.no_askers", wish=what)
    card = note(turn.say("acquaintances.asked"), "people")
    card["sections"].append({"style": "bullets", "lines": lines(*(said or [closing]))})
    more = turn.say("acquaintances.others_too") if len(said) > _MOST_ASKERS_ALOUD else None
    speech = spoken(*said[:_MOST_ASKERS_ALOUD], more, closing)
    return Reply(speech, {"known": [_facts(turn, other) for other in askers]}, card)


def _everyone(turn: Turn) -> Reply:
    known = history.known_to(turn.unit, turn.person.id)
    if not known:
        return Reply(turn.say("acquaintances.nobody"), {"known": []}, note(turn.say("acquaintances.nobody")))
    labels = [other.label(turn.locale) for other in known]
    rows: list[Line] = [
        {
            "text": label,
            "action": {
                "label": turn.say("acquaintances.show"),
                "tool": "get_person_history",
                "arguments": {"name": label, "who": turn.person.name},
            },
        }
        for label in labels
    ]
    card = note(turn.say("acquaintances.title"), "people")
    card["sections"].append({"style": "rows", "lines": rows})
    key = "acquaintances.everyone" if len(known) <= MOST_ALOUD else "acquaintances.latest"
    speech = turn.say(key, names=turn.locale.listed(labels[:MOST_ALOUD]))
    if askers := [other.label(turn.locale) for other in known if other.requests][:MOST_ALOUD]:
        speech = spoken(speech, turn.say("acquaintances.askers", names=turn.locale.listed(askers)))
    return Reply(speech, {"known": [_facts(turn, other) for other in known]}, card)


def _how_known(turn: Turn, other: Acquaintance) -> str:
    return turn.say(f"acquaintances.known.{other.known}") if other.known else ""


def _facts(turn: Turn, other: Acquaintance) -> dict[str, Any]:
    requests = [
        {"date": turn.person.local(request.at).date().isoformat(), "asked_for": request.wishes}
        for request in other.requests
    ]
    return {
        "name": other.label(turn.locale),
        "role": other.role,
        "how_known": other.known,
        "requests": requests,
    }


def _card(turn: Turn, other: Acquaintance) -> Card:
    label = other.label(turn.locale)
    card = note(capital(label), "person")
    if other.known:
        card["sections"].append({"style": "text", "lines": lines(_how_known(turn, other))})
    rows: list[Line] = [
        {
            "text": turn.locale.day(turn.person.local(request.at)),
            "detail": turn.locale.listed([turn.say(f"acquaintances.wish.{wish}") for wish in request.wishes]),
        }
        for request in reversed(other.requests)
    ]
    if rows:
        card["sections"].append({"style": "rows", "heading": turn.say("acquaintances.asked"), "lines": rows})
    arguments = {"name": label, "forget": True, "who": turn.person.name}
    card["actions"].append(
        {"label": turn.say("acquaintances.forget_button"), "tool": "remember_person", "arguments": arguments}
    )
    return card
