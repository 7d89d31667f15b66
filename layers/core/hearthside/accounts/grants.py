"""Bearer tokens. Each names its household, so one query both checks it and loads the home."""

import hmac
import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import AwareDatetime

from hearthside.accounts.households import Household
from hearthside.base.records import Record, digest
from hearthside.base.services import Services
from hearthside.base.store import Row
from hearthside.base.unit import Unit
from hearthside.circle.contacts import Circle

Role = Literal["person", "contact"]

_TOKEN = re.compile(r"hs_([0-9a-v]{16})\.([0-9a-v]{16})\.([\w-]{43})", re.ASCII)


class Grant(Record):
    """What one device or host may do."""

    kind = "grant"

    role: Role
    name: str
    # Whom it speaks for, or for a contact whom it asks about. A shared device lists several.
    people: list[str]
    contact: str | None = None
    # The person allowed this host to pass on a spoken yes.
    relayed_yes: bool = False
    created: AwareDatetime
    secret_hash: str = ""


@dataclass(frozen=True)
class Caller:
    household: str
    grant: Grant
    # The rows that checking the token read, so that the call need not read them again.
    live: Sequence[Row]


def issue(unit: Unit, grant: Grant) -> str:
    """Store the grant with a new secret and return its token, which cannot be recovered later."""
    secret = secrets.token_urlsafe(32)
    grant.secret_hash = digest(secret)
    unit.put(grant)
    return f"hs_{unit.partition}.{grant.id}.{secret}"


def authenticate(services: Services, token: str) -> Caller | None:
    if not (parts := _TOKEN.fullmatch(token)):
        return None
    household, grant_id, secret = parts.groups()
    unit = Unit(services, household)
    grant = unit.get(Grant, grant_id)
    if not grant or not hmac.compare_digest(grant.secret_hash, digest(secret)) or not unit.get(Household):
        return None
    if grant.contact and not unit.need(Circle).active(grant.contact):
        return None
    return Caller(household, grant, unit.live)
