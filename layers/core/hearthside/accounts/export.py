"""What is held, as JSON. It has only the kinds listed here, and only the records of whoever asks."""

import json
from collections.abc import Mapping
from typing import Any, Literal

from hearthside.base.store import FLEETING, Row
from hearthside.base.unit import Unit

Owner = Literal[
    # The person in its `person` field.
    "person",
    # The person whose id starts its own.
    "id",
    # Those who use the device.
    "users",
    # Everyone in the home, once `_narrowed` has taken out what is a housemate's.
    "home",
    # The service's own bookkeeping, which only the operator's export has.
    "operator",
    # Credentials, talk in progress whose speaker may not be known, and what lies outside any household.
    "nobody",
]


def _kinds(owner: Owner, names: str) -> dict[str, Owner]:
    return dict.fromkeys(names.split(), owner)


OWNERS: Mapping[str, Owner] = {
    **_kinds("person", "book topic meanings days rapport acquaintance practice practice_progress"),
    **_kinds("person", "reminder medicine dose dose_day note past_note message news proposal family_changes"),
    **_kinds("person", "incident past_incident incident_follow_up accused device_change medicine_change"),
    **_kinds("person", "held_words moment_words moment review rewording"),
    **_kinds("id", "watch deadline last_drill pause reconfirmation worried help_came"),
    "grant": "users",
    **_kinds("home", "household circle home recall_alert"),
    **_kinds("operator", "clock tally waking visitor_calls subscriber recall_filed upload"),
    **_kinds("nobody", "last_turn held_request open_question situation doubt"),
    **_kinds("nobody", "link calendar_link pairing session sign_in client discovery_token push_key"),
    **_kinds("nobody", "member_invitation membership count calls text_thread text_answer tracking"),
    **_kinds("nobody", "deletion erasure farewell switches contact_return"),
    **_kinds("nobody", "recall_library recall_poll recall_announcement recall_watcher recall_recheck"),
}

# Credentials and their digests, which are of no use to their owner and might be to a thief.
_SECRET_FIELDS = {"secrets", "secret_hash", "linking", "link"}
# A contact's other fields say how housemates stand with them.
_CONTACT_FIELDS = ("id", "name", "relation", "addresses", "time_zone", "language")
# What family may have of someone who has died. A kind that is not named here stays private.
FAMILY_KINDS = {"book", "topic", "note", "past_note", "reminder", "dose_day", "home", "message"}


def every_row(unit: Unit) -> list[Row]:
    store = unit.services.store
    return [*store.query(unit.partition, ""), *store.query(unit.partition, FLEETING)]


def belongs_to(row: Row, person: str) -> bool:
    return person in row.key.sort or json.loads(row.body).get("person") == person


def export(unit: Unit, person: str | None = None, *, for_contact: str | None = None) -> dict[str, Any]:
    """Records by kind: one person's and the home's or, for the operator, everyone's."""
    records: dict[str, list[Any]] = {}
    for row in every_row(unit):
        record = unit.load_row(row)
        if not record or (owner := OWNERS.get(record.kind, "nobody")) == "nobody":
            continue
        fields = record.model_dump(mode="json", exclude=_SECRET_FIELDS)
        if person and not _is_theirs(owner, fields, person):
            continue
        if not for_contact or _family_may_have(record.kind, fields, for_contact):
            shown = _narrowed(record.kind, fields, person) if person else fields
            records.setdefault(record.kind, []).append(shown)
    return {"household": unit.partition, "exported": unit.now.isoformat(), "records": records}


def _is_theirs(owner: Owner, fields: dict[str, Any], person: str) -> bool:
    if owner == "person":
        return bool(fields["person"] == person)
    if owner == "id":
        return bool(fields["id"].startswith(person))
    if owner == "users":
        return fields["role"] == "person" and person in fields["people"]
    return owner == "home"


def _narrowed(kind: str, fields: dict[str, Any], person: str) -> dict[str, Any]:
    if kind == "household":
        return {"people": [each for each in fields["people"] if each["id"] == person]}
    if kind == "circle":
        return {
            "contacts": [
                _contact(each, person) for each in fields["contacts"] if person not in each["removed_by"]
            ],
            "plans": [each for each in fields["plans"] if each["person"] == person],
        }
    return fields


def _contact(fields: dict[str, Any], person: str) -> dict[str, Any]:
    return {name: fields[name] for name in _CONTACT_FIELDS} | {
        "addresses": [each for each in fields["addresses"] if each["channel"] != "push"],
        "state": "suspended" if person in fields["paused_by"] else fields["state"],
        "manages": [each for each in fields["manages"] if each == person],
    }


def _family_may_have(kind: str, fields: dict[str, Any], contact: str) -> bool:
    theirs = fields.get("contact", contact) == contact
    return kind in FAMILY_KINDS and theirs and not fields.get("private")
