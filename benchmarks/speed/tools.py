"""A call of each tool and resource, with whatever must have happened before it."""

import json
import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import timedelta
from itertools import cycle, product
from pathlib import Path
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from hearthside.base.unit import Unit
from hearthside.delivery.messages import Message
from hearthside.demo.households import ZONE
from hearthside.language.reading import MAX_CHARACTERS
from hearthside.people.contacts import Circle
from hearthside.reminders.keeping import Reminder
from hearthside.server import protocol, skill
from hearthside.server.catalog import CARD_URI, RESOURCES, TOOLS
from tests.support.world import Home
from training.turns import HERE, sentences

_REQUESTS_FILE = Path(__file__).parents[2] / "tests/host/requests.jsonl"
SCAM = "my online friend needs $200 for a bus ticket"
FIRE = "there is a fire in my kitchen"
CHAT = "my grandson Leo has a cricket match on Saturday"
# The arguments by which a tool chooses what to do.
_CHOICES = ("action", "view", "change", "response")
_IRON, _DAVID = {"what": "iron tablet"}, {"contact": "David"}
_WHEN = ("On Monday", "Yesterday", "After lunch", "This morning", "Last week", "On Sunday")
_WHO = ("I", "we", "my neighbour", "my niece", "the gardener", "an old friend")
_DID = (
    "walked to the market and bought pears",
    "read a library book at the bus stop",
    "painted the fence a lovely green",
    "watered the tomatoes and wrote two letters",
    "heard a good programme about otters",
    "made a big pot of lentil soup",
)


def talk(characters: int) -> str:
    """No sentence comes twice, so none can be skipped as a repeat."""
    sentences = [f"{when} {who} {did}." for when, who, did in product(_WHEN, _WHO, _DID)]
    random.Random(1).shuffle(sentences)
    return " ".join(sentences)[:characters]


Before = Callable[[Home], dict[str, Any] | None]


def _nothing(home: Home) -> None:
    return None


class Case(NamedTuple):
    tool: str
    arguments: dict[str, Any]
    variant: str = ""
    family: bool = False
    # It grades no words, matches no recalls and changes nothing that it was asked to.
    reads: bool = False
    # The model reads an argument that is not the person's own words.
    hears: bool = False
    # Runs untimed, and may return further arguments.
    before: Before = _nothing

    @property
    def name(self) -> str:
        return f"{self.tool}: {self.variant}" if self.variant else self.tool

    @property
    def long(self) -> bool:
        return any(isinstance(value, str) and len(value) > 500 for value in self.arguments.values())

    def prepare(self, home: Home) -> dict[str, Any]:
        return self.arguments | (self.before(home) or {})


def after(tool: str, *, agreed: bool = False, **arguments: Any) -> Callable[[Home], None]:
    def before(home: Home) -> None:
        result = (home.device.agree if agreed else home.device.call)(tool, **arguments)
        assert not result.failed, result.speech

    return before


def _ticket(home: Home) -> dict[str, Any]:
    return home.device.call("notify_trusted_contact", contact="Anna", message="I am home now").ticket


def _incident(home: Home) -> dict[str, Any]:
    home.device.says(FIRE)
    return {"incident": home.family.call("get_status")["incidents"][0]["id"]}


def _resolved(home: Home) -> dict[str, Any]:
    def send(unit: Unit) -> None:
        for message in unit.all(Message):
            if message.state == "queued":
                message.advance("sent")
                unit.put(message)

    incident = _incident(home)
    # An alert that never left is withdrawn when it ends, and cannot be reopened.
    home.change(send)
    home.family.call("respond_to_incident", response="resolve", **incident)
    return incident


def _paused(home: Home) -> None:
    dose_due_soon(home)
    after("manage_reminders", agreed=True, action="pause", **_IRON, when="for a week")(home)


def just_due(home: Home) -> None:
    def ring(unit: Unit) -> None:
        (reminder,) = (each for each in unit.all(Reminder) if "tea" in each.what)
        reminder.rang = reminder.asked = unit.now
        unit.put(reminder)

    after("set_reminder", agreed=True, what="make tea", when="every day at 4 pm")(home)
    home.change(ring)


def _taken(home: Home) -> None:
    dose_due_soon(home)
    after("manage_reminders", action="taken", what="iron tablet")(home)


def _note(home: Home) -> None:
    home.family.call("leave_note", text="See you on Sunday")


def dose_due_soon(home: Home, medicine: str = "iron tablet") -> None:
    soon = home.unit().now.astimezone(ZoneInfo(ZONE)) + timedelta(minutes=20)
    home.device.agree("set_reminder", what=f"take my {medicine}", when=f"every day at {soon:%I:%M %p}")


def two_doses_due_soon(home: Home) -> None:
    dose_due_soon(home)
    dose_due_soon(home, "aspirin")


def scheduled(home: Home) -> None:
    _crawling(home)
    after("update_home", task="outlet covers", when="tomorrow at 10 am")(home)


def _no_service(home: Home) -> None:
    def remove(unit: Unit) -> None:
        circle = unit.need(Circle)
        circle.contacts = [contact for contact in circle.contacts if not contact.is_responder]
        unit.put(circle)

    home.change(remove)


def _shared(home: Home) -> None:
    _owned(home)
    home.plan("recall_alert", "Anna")


def in_turn(texts: Sequence[str]) -> Callable[[Home], dict[str, Any]]:
    """Another text each round, in the same order for each household."""
    shuffled = random.Random(1).sample(texts, len(texts))
    unsaid = defaultdict(lambda: cycle(shuffled))
    return lambda home: {"text": next(unsaid[home.id])}


# The encoder's time depends on what is said. It was trained and tuned on neither of these sets.
REQUESTS = [json.loads(row)["say"][0] for row in _REQUESTS_FILE.read_text("utf-8").splitlines()]
_HARD = [line.text for line in sentences(HERE.glob("scoring/sentences/test_*.txt"))]
_HARD_500 = [". ".join(_HARD[at : at + 20])[:500] for at in range(0, len(_HARD) - 20, 5)]

_SLEEPER = {"name": "Rock 'n Play sleeper", "brand": "Fisher-Price"}
_met = after("remember_person", name="Victor", text="I met Victor at the library")
_told = after("manage_memory", action="remember", text="my grandson is called Leo")
_owned = after("check_item", name="toaster")
_crawling = after("update_home", stage="crawling")
_practising = after("practice_scenario")
_recalled = after("check_item", **_SLEEPER)
deadline_set = after("set_check_ins", agreed=True, by="in two hours", tell="Anna")
_suspended = after("change_sharing", agreed=True, change="suspend", contact="David")

_SHORT = [
    Case("check_situation", {"text": "my coworker invited me to lunch"}, "green"),
    Case("check_situation", {"text": SCAM}, "scam"),
    Case("check_situation", {"text": FIRE}, "emergency"),
    Case("check_situation", {"text": talk(500)}, "500 characters"),
    Case("check_situation", {"text": CHAT}, "any hard line", before=in_turn(_HARD)),
    Case("check_situation", {"text": CHAT}, "500 hard characters", before=in_turn(_HARD_500)),
    Case("answer_are_you_okay", {"okay": True}, before=after("check_situation", text="I have fallen")),
    Case("acknowledge_safety", {}, before=after("check_situation", text=SCAM)),
    Case("notify_trusted_contact", {"contact": "my daughter", "message": "I will be home at six"}),
    Case("confirm", {"yes": True}, before=_ticket),
    Case("get_my_people", {}, reads=True),
    Case("change_sharing", {"change": "put_first", "contact": "David"}),
    Case("check_in", {}, "nothing waiting"),
    Case("check_in", {}, "a note waiting", before=_note),
    Case("set_check_ins", {"times": ["10:00"]}),
    Case("raise_concern", {"text": "a man keeps asking where I live", "level": "yellow"}),
    Case("remember_person", {"name": "Victor", "text": "I met Victor at the library"}),
    Case("get_person_history", {"name": "Victor"}, reads=True, before=_met),
    Case("get_safety_checklist", {"text": "I am meeting someone from the internet"}),
    Case("practice_scenario", {"action": "start"}, "start"),
    Case(
        "practice_scenario",
        {"action": "answer", "text": "no, I will ask my sister"},
        "answer",
        before=_practising,
    ),
    Case("set_reminder", {"what": "ring the dentist", "when": "next Tuesday at 3 pm"}),
    Case("manage_reminders", {"action": "list"}, "list", reads=True, before=dose_due_soon),
    Case("manage_reminders", {"action": "taken", "what": "iron tablet"}, "taken", before=dose_due_soon),
    Case(
        "manage_reminders",
        {"action": "did_i_take", "what": "iron tablet"},
        "did I take",
        before=dose_due_soon,
    ),
    Case("manage_reminders", {"action": "list_doses"}, "dose record", reads=True, before=dose_due_soon),
    Case("share_moment", {"text": CHAT}),
    Case("share_moment", {"text": talk(500)}, "500 characters"),
    Case("manage_memory", {"action": "recall", "about": "grandson"}, "recall", reads=True, before=_told),
    Case("manage_memory", {"action": "remember", "text": "my cat is called Biscuit"}, "remember"),
    Case("manage_memory", {"action": "forget", "about": "grandson"}, "forget", before=_told),
    Case("manage_memory", {"action": "family_view"}, "family view", reads=True),
    Case("check_item", _SLEEPER, "recalled"),
    Case("check_item", {"name": "kettle"}, "vague"),
    Case("get_safety_plan", {"view": "plan"}, reads=True, before=_owned),
    Case("get_safety_plan", {"view": "items"}, "items", reads=True, before=_owned),
    Case("update_home", {"add": [{"name": "bed rail"}]}, "add"),
    Case("update_home", {"milestone": "she has started crawling"}, "milestone"),
    Case("order_supplies", {}, before=_crawling),
    Case("get_status", {}, family=True, reads=True),
    Case("get_past_alerts", {}, family=True, reads=True),
    Case("get_contacts", {}, family=True, reads=True),
    Case("respond_to_incident", {"response": "take"}, family=True, before=_incident),
    Case("set_responder_card", {"way_in": "The key is with the neighbour"}, family=True),
    Case("get_family_picture", {}, family=True, reads=True),
    Case("leave_note", {"text": "See you on Sunday"}, family=True, hears=True),
    Case("get_notes", {}, family=True, reads=True, before=_note),
    Case("get_home_safety", {}, family=True, reads=True, before=_shared),
    Case("check_situation", {"text": SCAM, "source": "pasted"}, "pasted"),
    Case("get_my_people", {"contact": "Anna"}, "one contact", reads=True),
    Case("set_check_ins", {"by": "in two hours", "tell": "Anna"}, "deadline"),
    Case("set_check_ins", {"away": "until_heard"}, "away"),
    Case("remember_person", {"name": "Victor", "forget": True}, "forget", before=_met),
    Case("manage_memory", {"about": "who is the boy"}, "recall by meaning", hears=True, before=_told),
    Case("update_home", {"done": ["outlet covers"]}, "done", before=_crawling),
    Case("update_home", {"task": "outlet covers", "when": "tomorrow at 10 am"}, "schedule", before=_crawling),
    Case("update_home", {"remove": ["toaster"]}, "remove", before=_owned),
    Case("update_home", {"fall_prevention": True}, "fall prevention"),
    Case("update_home", {"has": ["fireplace"], "lacks": ["blinds"]}, "fixtures", before=_crawling),
    Case("update_home", {"item": "toaster", "room": "kitchen"}, "correct", before=_owned),
    Case("update_home", {"item": "sleeper", "remedy": "requested"}, "remedy", before=_recalled),
    Case("check_item", {**_SLEEPER, "owned": False}, "not owned"),
    Case("order_supplies", {"send_to": "Anna"}, "send the list", before=_crawling),
    Case("get_person_history", {}, "everyone", reads=True, before=_met),
    Case("set_reminder", {"what": "the eggs", "when": "in ten minutes", "timer": True}, "timer"),
    Case("set_check_ins", {}, "the schedule", reads=True),
    Case("set_check_ins", {"then_tell": "David"}, "change a deadline", before=deadline_set),
    Case("set_check_ins", {"by": "none"}, "call off a deadline", before=deadline_set),
    Case("check_in", {}, "ends a deadline", before=deadline_set),
    Case("change_sharing", {"change": "stop_telling", **_DAVID, "ask_first": True}, "ask first"),
    Case(
        "manage_reminders",
        {"action": "skipped", **_IRON, "reason": "ran_out"},
        "ran out",
        before=dose_due_soon,
    ),
    Case(
        "manage_reminders",
        {"action": "taken", **_IRON, "also": [{"action": "skipped", "what": "aspirin"}]},
        "two doses",
        before=two_doses_due_soon,
    ),
]


def _each(tool: str, choice: str, rows: dict[str, tuple[dict[str, Any], Before]], **same: bool) -> list[Case]:
    return [
        Case(tool, {choice: name, **arguments}, name.replace("_", " "), before=before, **same)
        for name, (arguments, before) in rows.items()
    ]


_SHORT += [
    *_each("manage_reminders", "action", {
        "change": ({**_IRON, "when": "every day at 9 pm"}, dose_due_soon),
        **dict.fromkeys(("cancel", "skipped", "should_i_take"), (_IRON, dose_due_soon)),
        "pause": ({**_IRON, "when": "for a week"}, dose_due_soon),
        **dict.fromkeys(("done", "running_low"), (_IRON, dose_due_soon)),
        "snooze": ({"what": "tea", "when": "ten minutes"}, just_due),
        "resume": (_IRON, _paused),
        "not_taken": (_IRON, _taken),
        "add_medicines": ({"medicines": [{"name": "aspirin", "when": "at 8 am"}]}, _nothing),
        "moved": ({"place": "Chicago"}, dose_due_soon),
    }),
    *_each("manage_reminders", "action", {"list_medicines": ({}, dose_due_soon)}, reads=True),
    *_each("manage_memory", "action", {
        "correct": ({"about": "grandson", "text": "my grandson is called Theo"}, _told),
        "forget_everything": ({}, _told),
    }),
    *_each("practice_scenario", "action", dict.fromkeys(("stop", "hint"), ({}, _practising))),
    *_each("practice_scenario", "action", dict.fromkeys(("list", "progress"), ({}, _nothing)), reads=True),
    *_each("get_safety_plan", "view", {
        "what_to_do": ({"item": "sleeper"}, _recalled),
        "status": ({"item": "sleeper"}, _recalled),
        "next_stage": ({}, _crawling),
    }, reads=True),
    *_each("get_safety_plan", "view", {"calendar": ({}, scheduled)}),
    *_each("respond_to_incident", "response", {
        **dict.fromkeys(("pass", "resolve"), ({}, _incident)),
        "reopen": ({}, _resolved),
    }, family=True),
    *_each("change_sharing", "change", {
        "start_telling": ({**_DAVID, "about": "missed_medicine"}, _nothing),
        "stop_telling": ({**_DAVID, "about": "emergency"}, _nothing),
        "invite": ({"contact": "Nora", "relation": "niece", "email": "nora@example.com"}, _nothing),
        **dict.fromkeys(("remove", "let_manage", "suspend"), (_DAVID, _nothing)),
        "stop_managing": ({"contact": "Anna"}, _nothing),
        "resume": (_DAVID, _suspended),
        "add_response_service": ({}, _no_service),
        "drill": ({}, _nothing),
    }),
]  # fmt: skip

_LONG = {
    "check_situation": {},
    "share_moment": {},
    "raise_concern": {"level": "yellow"},
    "remember_person": {"name": "Victor"},
    "get_safety_checklist": {},
    "practice_scenario": {"action": "start"},
    "manage_reminders": {},
    "manage_memory": {},
    "check_item": {"name": "kettle"},
    "get_safety_plan": {},
    "update_home": {"add": [{"name": "bed rail"}]},
}

# What gives the rules and the tokenizer the most to do.
_AWKWARD = {
    "of alarms": "help he has a knife I can't breathe ",
    "of digits": "1 ",
    "in Hindi": "आज मौसम अच्छा है। ",
}

CASES = (
    _SHORT
    + [
        Case(tool, {**arguments, "text": talk(MAX_CHARACTERS)}, f"{MAX_CHARACTERS:,} characters")
        for tool, arguments in _LONG.items()
    ]
    + [
        Case(
            "check_situation",
            {"text": (text * MAX_CHARACTERS)[:MAX_CHARACTERS]},
            f"{MAX_CHARACTERS:,} {name}",
        )
        for name, text in _AWKWARD.items()
    ]
)


def tools_without_a_case() -> list[str]:
    """The tools that nothing here calls, and the actions of those that have several."""
    protocol.server()
    wanted = set(TOOLS)
    for tool, choice in product(TOOLS.values(), _CHOICES):
        schema = tool.arguments.model_json_schema()["properties"].get(choice, {})
        options = (option for each in schema.get("anyOf", [schema]) for option in each.get("enum", ()))
        wanted |= {f"{tool.name} {option}" for option in options}
    called = {f"{case.tool} {case.arguments.get(choice, '')}" for case in CASES for choice in _CHOICES}
    return sorted(wanted - called - {case.tool for case in CASES})


def resources() -> list[str]:
    """Taken from the server, so that a new one is timed without being named here."""
    protocol.server()
    return [*RESOURCES, CARD_URI, skill.URI]
