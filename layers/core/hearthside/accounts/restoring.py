"""Bringing back what was lost from a backup, and nothing that was withdrawn or deleted since.

Of each record the newest copy wins, whether the store or a backup holds it. A deletion beats older copies.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Protocol

from pydantic import ValidationError

from hearthside.accounts.export import belongs_to
from hearthside.accounts.resuming import resume
from hearthside.base.lasting import FIRST_TIMED_VERSION, Deletion, deletions_of, is_lasting, kind_name
from hearthside.base.records import KINDS, digest
from hearthside.base.services import Services
from hearthside.base.store import MAX_WRITES, Conflict, Key, Row, StoreUnavailable, Write
from hearthside.base.unit import ATTEMPTS, Unit
from hearthside.people.households import Household

_ID = re.compile(r"\b[0-9a-v]{16}\b")
_HOUSEHOLD = Household.sort_key("")
# Each works once, and may have been used since.
_NEVER_RESTORED = {"pairing", "sign_in", "farewell", "text_answer", "contact_return"}


class Saved(Protocol):
    def partitions(self) -> set[str]: ...

    def rows_of(self, partition: str) -> list[Row]: ...


def restore(services: Services, copies: Sequence[Saved]) -> Counter[str]:
    """Counts the households that were `restored`, were `kept` in place, or stay `deleted`.

    It can run beside a server, and again after it was cut short.
    """
    partitions = {name for copy in copies for name in copy.partitions()}
    outcomes: Counter[str] = Counter()
    erased: set[str] = set()
    # Deletions go in first. Then households, so that it is known which ones other rows may point to.
    for partition in sorted(
        partitions, key=lambda name: (not name.startswith("deleted:"), not _ID.fullmatch(name))
    ):
        saved = [row for copy in copies for row in copy.rows_of(partition)]
        outcome = _merge_patiently(services, partition, [row for row in saved if not _points_to(row, erased)])
        if any(row.key.sort == _HOUSEHOLD for row in saved):
            outcomes[outcome] += 1
        if outcome == "deleted":
            erased.add(partition)
    return outcomes


def _points_to(row: Row, households: set[str]) -> bool:
    if not households or is_lasting(row.key.sort):
        return False
    return not households.isdisjoint(_ID.findall(f"{row.key} {row.body}"))


def _merge_patiently(services: Services, partition: str, saved: list[Row]) -> str:
    for _ in range(ATTEMPTS):
        with suppress(Conflict):
            return _merge(services, partition, saved)
    raise StoreUnavailable("too many conflicting writes")


def _readable(row: Row) -> bool:
    """A kind that this release does not know is left as it is."""
    try:
        if kind := KINDS.get(kind_name(row.key.sort)):
            kind.model_validate_json(row.body)
    except ValidationError:
        return False
    return True


def _newest(rows: Iterable[Row]) -> dict[str, Row]:
    """By sort key. Of copies whose versions tell no time, the last one given."""
    ordered = sorted(rows, key=lambda row: max(row.version, FIRST_TIMED_VERSION))
    return {row.key.sort: row for row in ordered}


def _deleted_at(services: Services, partition: str) -> dict[str, int]:
    """The version of each record's latest deletion, by the digest of its sort key."""
    rows = sorted(services.store.query(deletions_of(partition), ""), key=lambda row: row.version)
    return {name: row.version for row in rows for name in Deletion.model_validate_json(row.body).sort_keys}


def _people(rows: Iterable[Row]) -> set[str]:
    homes = [Household.model_validate_json(row.body) for row in rows if row.key.sort == _HOUSEHOLD]
    return {person.id for home in homes for person in home.people}


def _merge(services: Services, partition: str, saved: list[Row]) -> str:
    present = {row.key.sort: row for row in services.store.query(partition, "")}
    deleted = _deleted_at(services, partition)
    if digest(_HOUSEHOLD) in deleted:
        _write(services, present, {})
        return "deleted"
    sound = {sort: row for sort, row in present.items() if _readable(row)}
    now, home = services.clock().timestamp(), sound.get(_HOUSEHOLD)
    saved = [row for row in saved if kind_name(row.key.sort) not in _NEVER_RESTORED and _readable(row)]
    # A household that is still here has itself dropped its finished work, which must not be done again.
    wanted = [row for row in saved if not home or is_lasting(row.key.sort) or row.key.sort in present]
    newest = _newest([*wanted, *sound.values()])
    gone = _people([*saved, *sound.values()]) - _people(newest.values())
    merged = {
        sort: row
        for sort, row in {**present, **newest}.items()
        if row.version > deleted.get(digest(sort), -1)
        and (row is present.get(sort) or row.expires is None or row.expires > now)
        and not (sort in newest and any(belongs_to(row, person) for person in gone))
    }
    if _HOUSEHOLD in newest and _HOUSEHOLD in merged:
        back = [row for sort, row in merged.items() if sort in newest and row is not sound.get(sort)]
        merged = _resumed(services, partition, merged, back, whole=not home)
    _write(services, present, merged)
    return "kept" if home else "restored"


def _resumed(
    services: Services, partition: str, merged: dict[str, Row], back: list[Row], *, whole: bool
) -> dict[str, Row]:
    """Work is brought up to the present before it is stored, where a running server would find it."""
    unit = Unit(services, partition, [row for sort, row in merged.items() if sort.startswith("live#")])
    known = (row for row in back if kind_name(row.key.sort) in KINDS)
    resume(unit, [record for row in known if (record := unit.load_row(row))], whole=whole)
    writes = [write for write in unit.writes() if write.key.partition == partition]
    dropped = {write.key.sort for write in writes if write.action == "delete"}
    changed = {write.key.sort: write.row for write in writes if write.row}
    # Each keeps its version, so that a newer backup restored after this one still wins.
    changed |= {
        sort: row._replace(version=merged[sort].version + 1)
        for sort, row in changed.items()
        if sort in merged
    }
    return {sort: row for sort, row in (merged | changed).items() if sort not in dropped}


def _write(services: Services, present: dict[str, Row], merged: dict[str, Row]) -> None:
    def expected(key: Key) -> int | None:
        return present[key.sort].version if key.sort in present else None

    rows = [row for sort, row in merged.items() if row is not present.get(sort)]
    # The household's own row goes last: no token works before it, and a restore cut short is begun again.
    rows.sort(key=lambda row: (row.key.sort == _HOUSEHOLD, row.due is not None))
    writes = [Write("delete", row.key, row.version) for sort, row in present.items() if sort not in merged]
    writes += [Write("put", row.key, expected(row.key), row) for row in rows]
    # Ten of the largest rows fit in the 4 MB of one DynamoDB transaction.
    step = 10 if any(len(row.body) > 10_000 for row in rows) else MAX_WRITES
    for start in range(0, len(writes), step):
        services.store.commit(writes[start : start + step])
