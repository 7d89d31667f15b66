"""The store port: versioned rows under a partition and a sort key."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, Protocol

# Urgent work never queues behind background work, which may wait on a model or a feed.
Lane = Literal["urgent", "background"]
LANES: tuple[Lane, ...] = ("urgent", "background")
# Within the urgent lane, routine work comes in crowds and is spread out so that it holds up no emergency.
# Paced work also takes turns for a phone number, which sends only a few texts a second.
Priority = Literal["urgent", "routine", "paced", "background"]

# Rows whose sort key starts with this lie apart from the rest, outside every backup and stream.
FLEETING = "fleeting#"
# A prefix followed by this sorts after every key that starts with the prefix.
LAST_LETTER = "\U0010ffff"

# DynamoDB's limits, which every store enforces so that a laptop finds the same faults.
MAX_WRITES = 100
MAX_BODY_BYTES = 390_000


class Key(NamedTuple):
    partition: str
    sort: str


class Row(NamedTuple):
    """`due` and `expires` are real epoch seconds, whatever a demo household's clock says."""

    key: Key
    version: int
    body: str
    due: float | None = None
    lane: Lane = "urgent"
    expires: float | None = None
    # Only a store that feeds queues keeps this. If it is None, the lane chooses the queue.
    # A store with one writer lets an urgent row's commit go first.
    priority: Priority | None = None


class Write(NamedTuple):
    """Goes ahead only if the row is at version `expected`; None means that it must not exist."""

    action: Literal["put", "delete", "check"]
    key: Key
    expected: int | None
    row: Row | None = None
    # False if a power cut just afterwards may undo it. A store need not wait for its disk over such writes.
    vital: bool = True


class Due(NamedTuple):
    at: float
    key: Key


class Conflict(Exception):
    """A row changed after it was read. Nothing was written."""


class StoreUnavailable(Exception):
    """The store is locked, full, throttled or out of reach."""


class Store(Protocol):
    # A read never waits on a network or a writer, so it is quicker than handing it to a thread.
    reads_at_once: bool

    def get(self, keys: Sequence[Key]) -> dict[Key, Row]:
        """The rows that exist, read consistently."""

    def query(
        self, partition: str, prefix: str, *, limit: int | None = None, reverse: bool = False
    ) -> list[Row]:
        """A partition's rows by sort key. Fleeting rows come only under a prefix that names them."""

    def commit(self, writes: Sequence[Write]) -> None:
        """Make every write or none."""

    def due(self, lane: Lane, until: float, limit: int) -> list[Due]:
        """Rows that may be due, earliest first. The index can lag, so read each again before acting."""

    def purge(self, now: float) -> None:
        """Delete expired rows. Fleeting ones go at once; the rest may lag."""

    def check_writable(self) -> None:
        """Raise StoreUnavailable if a write would fail now, though reads may still work."""


def check_limits(writes: Sequence[Write]) -> None:
    if len(writes) > MAX_WRITES:
        raise ValueError(f"A transaction holds at most {MAX_WRITES} writes, not {len(writes)}")
    if any(write.row and len(write.row.body.encode()) > MAX_BODY_BYTES for write in writes):
        raise ValueError(f"A record holds at most {MAX_BODY_BYTES} bytes")
