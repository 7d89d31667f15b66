"""The kinds of incident, and all that sets one apart from another."""

from dataclasses import dataclass
from datetime import timedelta

from hearthside.people.contacts import Trigger


@dataclass(frozen=True)
class IncidentKind:
    # The standing plan that says who is told.
    trigger: Trigger
    # Its alert's sentence, under `incidents.text` in the wording.
    alert: str = "emergency"
    # The person is in danger and at hand: "I'm okay" answers it, and they hear how the alert is going.
    is_emergency: bool = False
    # How long each contact has before the next is told.
    gap: timedelta = timedelta(minutes=2)
    # No contact but those alerted may learn of it, and only a trusted device sees its plan.
    private: bool = False
    # Whoever caused it may be near, so it is never spoken of unprompted or shown on a family page.
    hidden: bool = False
    # Many homes have one in the same minute, so its messages give way to an emergency's.
    comes_in_crowds: bool = False


EMERGENCY = IncidentKind("emergency", is_emergency=True)
SELF_HARM = IncidentKind("self_harm", is_emergency=True, private=True)
ABUSE = IncidentKind("abuse", is_emergency=True, private=True, hidden=True)
MISSED_CHECK_IN = IncidentKind("missed_check_in", "missed", gap=timedelta(minutes=5), comes_in_crowds=True)
# It runs on the yes that set it, and on no standing plan.
DEADLINE = IncidentKind("missed_check_in", "deadline", gap=timedelta(minutes=5))
DRILL = IncidentKind("emergency", "drill")

# An incident that words raised has a kind of danger as its category, so its trigger tells its kind.
_BY_TRIGGER = {kind.trigger: kind for kind in (EMERGENCY, SELF_HARM, ABUSE)}
_BY_CATEGORY = {"missed_check_in": MISSED_CHECK_IN, "deadline": DEADLINE, "drill": DRILL}

KINDS = (*_BY_TRIGGER.values(), *_BY_CATEGORY.values())
INCIDENT_TRIGGERS = frozenset(kind.trigger for kind in KINDS)
PRIVATE = frozenset(kind.trigger for kind in KINDS if kind.private)
HIDDEN = frozenset(kind.trigger for kind in KINDS if kind.hidden)
# The dangers that are to the body.
OF_HEALTH = frozenset({"medical", "fall", "choking", "poison", "gas"})


def kind_for(trigger: Trigger, category: str) -> IncidentKind:
    return _BY_CATEGORY.get(category) or _BY_TRIGGER[trigger]
