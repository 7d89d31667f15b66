"""What Hearthside last asked or did, kept on the server so that a follow-up is understood under any host."""

from datetime import timedelta
from typing import Any

from pydantic import AwareDatetime, BaseModel

from hearthside.base.records import Record, timed_id
from hearthside.base.replies import Reply
from hearthside.base.store import Key
from hearthside.base.unit import Unit
from hearthside.base.waiting import Waiting, gather
from hearthside.language.scheme import Open
from hearthside.people.grants import Grant
from hearthside.people.households import Person
from hearthside.wording import MOST_ALOUD

OPEN_FOR = timedelta(minutes=10)
MANNER_LASTS = timedelta(hours=12)

# For each thing that a reply can need, or fault that it can find: the argument that would settle it.
_SETTLED_BY = {
    "which": "contact", "unknown": "contact", "about_what": "about", "change_to": "when", "no_name": "name",
    "no_address": "address", "bad_phone": "address", "bad_email": "address", "no_route": "address",
    "what_to_remember": "text", "what_to_correct": "text", "say_it_whole": "text",
    "which_child": "child", "which_task": "done",
    "unknown_place": "place", "model_again": "model", "date": "label", "lot": "label", "serial": "label",
    "looks": "is_the_one", "feature": "is_the_one", "company": "is_the_one",
}  # fmt: skip
_QUESTION_FOR: dict[str, Open] = {
    "who": "who", "contact": "who", "send_to": "who", "address": "who", "when": "when", "times": "when",
    "away": "when", "by": "when", "tell": "who", "grace_minutes": "when",
    "what": "what", "about": "what", "place": "what", "done": "what",
    "task": "what", "note": "message",
    "message": "message", "text": "message", "name": "item", "item": "item", "brand": "item",
    "model": "item", "label": "item", "is_the_one": "item", "child": "which", "medicine": "yesno",
    "as_well": "yesno",
}  # fmt: skip
_FOLLOWED_UP = (
    "offer",
    "options",
    "to",
    "when_so_far",
    "what_so_far",
    "medicines_so_far",
    "item",
    "done",
    "added",
    "taken_off",
    "stage_before",
    "fixtures_changed",
    "task",
    "more",
    "verdict",
    "memories",
    "remembered",
    "error",
)


class Choice(BaseModel):
    tool: str
    arguments: dict[str, Any] = {}


class OpenQuestion(Record):
    """Codes alone, which come with the token check. Its id is the person's, or a shared device's."""

    kind = "open_question"

    code: Open = "none"
    asked: AwareDatetime
    last_turn: str
    # That turn's tool. None if an earlier release stored this.
    tool: str | None = None
    # They have asked for simpler words.
    plainly: bool = False
    # Whom the last turn was for. None if it was said to the room.
    person: str | None = None
    # The id of the note that was just read out, for as long as the talk is of a reply to it.
    note: str | None = None
    # A second request waits for this question to be settled.
    holds_request: bool = False
    # The id of the last turn that left a reminder or a medicine unsaved.
    unfinished: str | None = None


class LastTurn(Record):
    """The request under way. It holds words, so it lies outside every backup and is soon deleted."""

    kind = "last_turn"
    shelf = "fleeting"

    tool: str = ""
    arguments: dict[str, Any] = {}
    speech: str = ""
    facts: dict[str, Any] = {}
    # The argument that was asked for.
    wanted: str | None = None
    # The id of what was read back, and whether it got its yes.
    proposal: str | None = None
    agreed: bool = False
    # Whether the call was only offered, and so waits for a yes before it is made.
    offered: bool = False
    choices: list[Choice] = []
    # What was listed aloud, for "the second one".
    listed: list[str] = []
    person: str | None = None

    @property
    def adds_a_reminder(self) -> bool:
        return self.tool == "set_reminder" or self.arguments.get("action") == "add_medicines"


def _key(grant: Grant) -> str:
    return grant.people[0] if len(grant.people) == 1 else grant.id


def latest(unit: Unit, grant: Grant) -> OpenQuestion | None:
    return unit.get(OpenQuestion, _key(grant))


def code_of(unit: Unit, grant: Grant) -> Open:
    question = latest(unit, grant)
    return question.code if question and unit.now - question.asked < OPEN_FOR else "none"


def note_in_hand(unit: Unit, grant: Grant) -> str | None:
    """The note that a message from this device would answer."""
    question = _own(unit, grant)
    return question.note if question else None


def _own(unit: Unit, grant: Grant) -> OpenQuestion | None:
    """What one device was told is not for another to hear again."""
    question = latest(unit, grant)
    fresh = question and unit.now - question.asked < OPEN_FOR
    return question if question and fresh and question.last_turn.startswith(grant.id) else None


def last_turn(unit: Unit, grant: Grant) -> LastTurn:
    """It costs a round trip, so it is read only for words that refer back."""
    question = _own(unit, grant)
    return (unit.get(LastTurn, question.last_turn) if question else None) or LastTurn()


def may_follow(unit: Unit, grant: Grant, *tools: str) -> bool:
    """Whether the last turn may have been for one of these tools, which is known without a round trip."""
    question = _own(unit, grant)
    return question is not None and question.tool in (None, *tools)


def expect_to_refer_back(unit: Unit, grant: Grant) -> None:
    if question := _own(unit, grant):
        turns = filter(None, (question.last_turn, question.unfinished))
        unit.expect(Key(unit.partition, LastTurn.sort_key(each)) for each in turns)


def unfinished(unit: Unit, grant: Grant) -> LastTurn | None:
    """The reminder that this device was asking about, before the talk moved on."""
    question = latest(unit, grant)
    if not question or unit.now - question.asked >= OPEN_FOR or question.unfinished == question.last_turn:
        return None
    own = question.unfinished and question.unfinished.startswith(grant.id) and question.unfinished
    return unit.get(LastTurn, own) if own else None


def describe(tool: str, arguments: dict[str, Any], reply: Reply) -> LastTurn:
    facts = reply.facts
    wanted = _SETTLED_BY.get(reply.needs or facts.get("error", ""), reply.needs)
    if wanted == "contact" and not arguments.keys() & {"contact", "send_to"}:
        wanted = next((name for name in ("item", "name", "about") if name in arguments), wanted)
    if arguments.keys() & {"by", "tell", "then_tell"}:
        wanted = {"when": "by", "contact": "tell"}.get(wanted or "", wanted)
    noted = [each for each in facts.get("waiting", []) if each["kind"] == "note"]
    choices = _choices(reply)
    if "if_yes" in facts:
        arguments, wanted, choices = facts["if_yes"], None, []
    elif "also" in arguments and choices:
        # The answer is for the one dose that is in doubt. The others have been noted.
        arguments = {"action": choices[0].arguments["action"]}
    listed = [*facts.get("reminders", []), *facts.get("tasks", [])]
    return LastTurn(
        tool=tool,
        arguments=arguments,
        speech=reply.speech,
        facts={name: facts[name] for name in _FOLLOWED_UP if facts.get(name)}
        | ({"to": noted[-1]["from"]} if noted else {}),
        wanted=wanted,
        proposal=reply.ticket and reply.ticket.proposal,
        offered="if_yes" in facts,
        choices=choices,
        listed=[each.get("task") or each["what"] for each in listed[:MOST_ALOUD]],
    )


def _choices(reply: Reply) -> list[Choice]:
    """The buttons of a card whose speech asks which. A warning's buttons are no list to choose from."""
    card = reply.card
    if not card or reply.ticket or reply.level in ("yellow", "red") or "?" not in reply.speech:
        return []
    rows = [line["action"] for section in card["sections"] for line in section["lines"] if "action" in line]
    return [Choice.model_validate(action) for action in rows or card["actions"] if "tool" in action][
        :MOST_ALOUD
    ]


def code_for(last: LastTurn, reply: Reply) -> Open:
    kinds = [each["kind"] for each in reply.facts.get("waiting", [])]
    codes: list[tuple[object, Open]] = [
        (last.proposal or last.offered, "yesno"),
        (last.wanted, _QUESTION_FOR.get(last.wanted or "", "what")),
        ("offer" in last.facts, "yesno"),
        (reply.facts.get("awaiting_answer"), "practice"),
        (reply.facts.get("tasks") and not reply.facts.get("added"), "plan"),
        # A prompt's buttons are no list to choose from. The prompt itself stays open.
        ("reminder" in kinds[-1:], "none"),
        (last.choices, "which"),
        ("note" in kinds[-1:], "note"),
        ("verdict" in last.facts or reply.facts.get("added"), "recall"),
        (reply.speech.endswith("?"), "day"),
    ]
    return next((code for holds, code in codes if holds), "none")


def keep(unit: Unit, grant: Grant, code: Open, last: LastTurn, note: str | None = None) -> OpenQuestion:
    last = last.model_copy(update={"id": f"{grant.id}.{timed_id(unit.now)}", "expires": unit.now + OPEN_FOR})
    question = latest(unit, grant) or OpenQuestion(id=_key(grant), asked=unit.now, last_turn=last.id)
    question.code, question.asked, question.last_turn = code, unit.now, last.id
    question.tool = last.tool
    question.person, question.note, question.expires = last.person, note, unit.now + MANNER_LASTS
    # A timer is set in passing, and leaves the unsaved reminder to come back to.
    if last.adds_a_reminder and not last.arguments.get("timer"):
        question.unfinished = last.id if last.proposal or last.wanted == "when" else None
    unit.put(last, vital=False)
    unit.put(question, vital=False)
    return question


def close(unit: Unit, grant: Grant) -> None:
    question = latest(unit, grant)
    if question and (code_of(unit, grant) != "none" or note_in_hand(unit, grant)):
        question.code, question.note = "none", None
        unit.put(question, vital=False)


def drop(unit: Unit, question: OpenQuestion) -> None:
    """Nothing can now answer the last turn, change it or hear it again."""
    question.code, question.last_turn, question.person = "none", "", None
    question.holds_request = False
    question.unfinished = None
    unit.put(question, vital=False)


def announced(unit: Unit, grant: Grant, waiting: Waiting) -> None:
    """A device that speaks first has said this, and the next words may answer it."""
    if (repeats := waiting.facts.get("repeats")) and last_turn(unit, grant).proposal == repeats:
        return
    reply = Reply(waiting.speech, {"waiting": [{"kind": waiting.kind, **waiting.facts}]})
    last = describe("", {}, reply)
    keep(unit, grant, code_for(last, reply), last, waiting.id if waiting.kind == "note" else None)


def showing(unit: Unit, grant: Grant, people: list[Person], note: str) -> None:
    """Words may answer the note on the screen before the device has reported it as heard."""
    for person in people:
        for waiting in gather(unit, person.id, grant):
            if (waiting.kind, waiting.id) == ("note", note):
                announced(unit, grant, waiting)
