"""Word that help has come. It stops no alert, which takes a yes, but whatever follows must know of it."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from pydantic import AwareDatetime

from hearthside.base.records import Record
from hearthside.base.unit import Unit
from hearthside.incidents.kinds import MISSED_CHECK_IN
from hearthside.incidents.records import Incident
from hearthside.people.contacts import Circle, Contact

KEPT_FOR = timedelta(days=3)
KEPT_AFTER_HOSPITAL = timedelta(days=7)


class HelpCame(Record):
    """Its id is the person's."""

    kind = "help_came"

    at: AwareDatetime
    # The alerts that were out, and the contacts who were kept out of them.
    incidents: list[str] = []
    accused: list[str] = []
    # It was for abuse or self-harm, so no message mentions it.
    private: bool = False
    # It was for their own health, so their medicines may have been changed.
    treated: bool = False


def note(unit: Unit, came: HelpCame, *, to_hospital: bool) -> None:
    came.expires = unit.now + (KEPT_AFTER_HOSPITAL if to_hospital else KEPT_FOR)
    if earlier := unit.get(HelpCame, came.id):
        came.expires = max(came.expires, earlier.expires or came.expires)
        came.treated |= earlier.treated
    unit.put(came)


def doubt(unit: Unit, incidents: Sequence[Incident]) -> None:
    """They are waiting for help after all, so these alerts must not say that it came."""
    for incident in incidents:
        if (came := unit.get(HelpCame, incident.person)) and incident.id in came.incidents:
            unit.delete(came)


def came_at(unit: Unit, incident: Incident, contact: Contact) -> datetime | None:
    """When help came, if this alert may say so. A missed check-in needs the emergency plan too."""
    came = unit.get(HelpCame, incident.person)
    if not came or came.private or contact.id in came.accused:
        return None
    may_know = incident.rules is MISSED_CHECK_IN and unit.need(Circle).plan(
        incident.person, "emergency", contact.id
    )
    return came.at if may_know or incident.id in came.incidents else None


def treated_at(unit: Unit, person: str) -> datetime | None:
    came = unit.get(HelpCame, person)
    return came.at if came and came.treated else None
