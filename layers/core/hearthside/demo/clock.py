"""Moving one demo household's clock, and nobody else's."""

import time
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial

from hearthside.base import work
from hearthside.base.records import Clock, Scheduled
from hearthside.base.services import Services
from hearthside.base.store import FLEETING, Key, Row
from hearthside.base.unit import Unit, transact

MAX_ADVANCE = timedelta(days=400)
_BATCH = 50


class NotADemo(Exception):
    """A real household's clock cannot be moved."""


def advance(services: Services, household: str, by: timedelta) -> None:
    """Run each job that falls due at its own moment, in order, then move the clock."""
    if not Unit(services, household).get(Clock):
        raise NotADemo(household)
    at = services.clock().timestamp()
    end = at + by.total_seconds()
    while row := _earliest(services, household, end):
        if _leased(services, row):
            time.sleep(0.05)  # A running server is in the middle of it.
            continue
        at = max(at, row.due or at)
        work.run(replace(services, clock=partial(datetime.fromtimestamp, at, UTC)), row.key)
    _move(services, household, by.total_seconds())


def _earliest(services: Services, household: str, end: float) -> Row | None:
    rows = [
        row for row in services.store.query(household, "") if row.due is not None and row.due <= round(end, 3)
    ]
    return min(rows, key=lambda row: (row.due, row.key), default=None)


def _leased(services: Services, row: Row) -> bool:
    record = Unit(services, row.key.partition).load(row.key)
    lease = (record.leased_until or 0) if isinstance(record, Scheduled) else 0
    return 0 < lease - services.clock().timestamp() <= 60


def _move(services: Services, household: str, seconds: float) -> None:
    def tick(unit: Unit) -> None:
        clock = unit.need(Clock)
        clock.ahead_seconds += seconds
        unit.put(clock)

    def refile(keys: list[Key], unit: Unit) -> None:
        """Saving a record again works out its real due time by the new clock."""
        unit.prefetch(keys)
        for key in keys:
            if record := unit.load(key):
                unit.put(record)
            else:
                unit.drop(key)

    transact(services, household, tick)
    rows = [*services.store.query(household, ""), *services.store.query(household, FLEETING)]
    keys = [
        row.key
        for row in rows
        if row.due is not None or (row.expires and not row.key.sort.startswith("kept#"))
    ]
    for start in range(0, len(keys), _BATCH):
        transact(services, household, partial(refile, keys[start : start + _BATCH]))
