"""A unit of work: what one call or job reads, and the writes that commit together."""

import random
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import timedelta
from typing import TypeVar, cast
from weakref import WeakValueDictionary

from hearthside.base.lasting import Deletion, deletions_of, is_lasting, version_after
from hearthside.base.records import Clock, Record, Scheduled, digest, kind_of
from hearthside.base.services import Services
from hearthside.base.store import LAST_LETTER, Conflict, Key, Row, StoreUnavailable, Write

R = TypeVar("R", bound=Record)
T = TypeVar("T")

ATTEMPTS = 12
QUEUE_SECONDS = 1
LONGEST_PAUSE = 0.4

_QUEUES: "WeakValueDictionary[str, threading.RLock]" = WeakValueDictionary()


@dataclass
class Reads:
    """What has come from the store, so that nothing is asked for twice. None marks a row that is absent."""

    rows: dict[Key, Row | None] = field(default_factory=dict)
    queries: set[tuple[Key, int | None, bool]] = field(default_factory=set)


class Unit:
    """Reads see this unit's own writes. `partition` is a household's id, or a name such as "recalls".

    The few records that are found from outside a household pass a `partition` of their own.
    """

    def __init__(
        self,
        services: Services,
        partition: str,
        live: Sequence[Row] | None = None,
        reads: Reads | None = None,
    ) -> None:
        self.services = services
        self.partition = partition
        self.live = services.store.query(partition, "live#") if live is None else live
        reads = reads or Reads()
        self._rows, self._queries = reads.rows, reads.queries
        self._rows.update({row.key: row for row in self.live})
        self._expected: set[Key] = set()
        self._records: dict[Key, Record] = {}
        self._changes: dict[Key, Record | None] = {}
        self._vital: set[Key] = set()
        clock = self._parse(self._key(Clock, ""))
        self._ahead = clock.ahead_seconds if isinstance(clock, Clock) else 0
        # The household's time, fixed for the length of the unit.
        self.now = services.clock() + timedelta(seconds=self._ahead)

    def get(self, kind: type[R], record_id: str = "", *, partition: str | None = None) -> R | None:
        return cast("R | None", self.load(self._key(kind, record_id, partition)))

    def need(self, kind: type[R], record_id: str = "") -> R:
        """Get a record that must exist, and raise LookupError if it does not."""
        record = self.get(kind, record_id)
        if record is None:
            raise LookupError(f"{self.partition} has no {kind.kind} {record_id}")
        return record

    def get_many(self, kind: type[R], ids: Iterable[str], *, partition: str | None = None) -> list[R]:
        keys = [self._key(kind, record_id, partition) for record_id in ids]
        self.prefetch(keys)
        return [cast(R, record) for key in keys if (record := self.load(key))]

    def all(
        self,
        kind: type[R],
        prefix: str = "",
        *,
        limit: int | None = None,
        reverse: bool = False,
        partition: str | None = None,
    ) -> list[R]:
        """Records whose id starts with `prefix`, in order of id."""
        start = self._key(kind, prefix, partition)
        if kind.shelf != "live" and (query := (start, limit, reverse)) not in self._queries:
            for row in self.services.store.query(start.partition, start.sort, limit=limit, reverse=reverse):
                self._rows.setdefault(row.key, row)
            self._queries.add(query)
        end = Key(start.partition, start.sort + LAST_LETTER)
        keys = {key for known in (self._rows, self._changes) for key in known if start <= key < end}
        records = [record for key in sorted(keys, reverse=reverse) if (record := self.load(key))]
        return cast("list[R]", records[:limit])

    def expect(self, keys: Iterable[Key]) -> None:
        """These rows may be wanted. They come with the next rows that are, and cost no trip of their own."""
        self._expected.update(keys)

    def prefetch(self, keys: Iterable[Key]) -> None:
        """Read rows of any kinds in one round trip."""
        if unread := set(filter(self._is_unread, keys)):
            unread.update(filter(self._is_unread, self._expected))
            found = self.services.store.get(list(unread))
            self._rows.update({key: found.get(key) for key in unread})

    def row(self, key: Key) -> Row | None:
        if self._is_unread(key):
            self.prefetch([key])
        return self._rows.get(key)

    def load(self, key: Key) -> Record | None:
        record = self._changes[key] if key in self._changes else self._parse(key)
        return None if record is None or (record.expires and record.expires <= self.now) else record

    def load_row(self, row: Row) -> Record | None:
        """Parse a row that the caller read from the store directly."""
        self._rows.setdefault(row.key, row)
        return self.load(row.key)

    def put(self, record: Record, *, partition: str | None = None, vital: bool = True) -> None:
        """Store the record as it stands at commit. One that this unit never looked for must be new.

        A change is not `vital` if losing it to a power cut could only cost a question or a count.
        """
        key = self._key(type(record), record.id, partition)
        self._changes[key] = record
        if vital:
            self._vital.add(key)

    def delete(self, record: Record, *, partition: str | None = None) -> None:
        self.drop(self._key(type(record), record.id, partition))

    def drop(self, key: Key) -> None:
        self._changes[key] = None

    @property
    def changed(self) -> bool:
        return bool(self._changes)

    def commit(self) -> None:
        if self.changed:
            self.services.store.commit(self.writes())

    def writes(self) -> list[Write]:
        writes = [self._write(key, record) for key, record in self._changes.items()]
        writes += [
            Write("check", key, self._version(key), vital=False)
            for key, record in self._records.items()
            if record.guarded and key not in self._changes
        ]
        return writes + self._deletions()

    def _deletions(self) -> list[Write]:
        """Record each deletion, so that a restore can tell what was deleted from what was lost."""
        gone: dict[str, list[Key]] = {}
        for key, record in self._changes.items():
            if record is None and is_lasting(key.sort) and self._version(key) is not None:
                gone.setdefault(key.partition, []).append(key)
        writes = []
        for partition, keys in gone.items():
            deletion = Deletion(sort_keys=[digest(key.sort) for key in keys])
            place = self._key(Deletion, deletion.id, deletions_of(partition))
            version = version_after(max(self._version(key) or 0 for key in keys))
            writes.append(Write("put", place, None, Row(place, version, deletion.model_dump_json())))
        return writes

    def _is_unread(self, key: Key) -> bool:
        came_with_live = key.partition == self.partition and key.sort.startswith("live#")
        return not (came_with_live or key in self._rows or key in self._changes)

    def _key(self, kind: type[Record], record_id: str, partition: str | None = None) -> Key:
        return Key(partition or self.partition, kind.sort_key(record_id))

    def _parse(self, key: Key) -> Record | None:
        if key not in self._records and (row := self.row(key)):
            self._records[key] = kind_of(key.sort).model_validate_json(row.body)
        return self._records.get(key)

    def _version(self, key: Key) -> int | None:
        row = self._rows.get(key)
        return row.version if row else None

    def _write(self, key: Key, record: Record | None) -> Write:
        if record is None:
            return Write("delete", key, self._version(key))
        row = Row(key, version_after(self._version(key)), record.model_dump_json())
        if record.expires:
            row = row._replace(expires=record.expires.timestamp() - self._ahead)
        if isinstance(record, Scheduled) and record.due and not record.parked:
            due = max(record.due.timestamp() - self._ahead, record.leased_until or 0)
            row = row._replace(due=round(due, 3), lane=record.lane, priority=record.priority)
        return Write("put", key, self._version(key), row, key in self._vital)


def transact(
    services: Services,
    partition: str,
    change: Callable[[Unit], T],
    live: Sequence[Row] | None = None,
    reads: Reads | None = None,
) -> T:
    """Run `change` and commit it, from fresh reads each time that someone else wrote first.

    `change` may run several times, so it must touch nothing but its unit. Only its first run starts
    from `live` and `reads`.
    """
    unit = Unit(services, partition, live, reads)
    result = change(unit)
    if not unit.changed:
        return result
    with _queued(partition):
        for attempt in range(ATTEMPTS):
            began = time.monotonic()
            if attempt:
                unit = Unit(services, partition)
                result = change(unit)
            with suppress(Conflict):
                unit.commit()
                return result
            # Two writers stop colliding only if the pause is as long as an attempt, so it scales with that.
            if attempt:
                time.sleep(random.random() * min((time.monotonic() - began) * 2**attempt, LONGEST_PAUSE))
    raise StoreUnavailable("too many conflicting writes")


@contextmanager
def _queued(partition: str) -> Iterator[None]:
    """One process's writers take turns, so that quick ones cannot beat a slow one every time.

    Row versions keep the data right, so a writer that has waited too long goes ahead without its turn.
    """
    queue = _QUEUES.setdefault(partition, threading.RLock())
    got_turn = queue.acquire(timeout=QUEUE_SECONDS)
    try:
        yield
    finally:
        if got_turn:
            queue.release()
