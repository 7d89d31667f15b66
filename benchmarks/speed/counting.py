"""What a call costs on any machine: its trips to the store, and its passes through the encoder."""

from collections.abc import Iterator, Sequence
from math import ceil
from typing import Any, NamedTuple
from unittest.mock import patch

from benchmarks.speed import tools, turns
from hearthside.base.store import Key, Row, Store, Write
from hearthside.language.model import shipped
from tests.host.device import Device
from tests.support.world import Home, World

TO_READ, TO_WRITE = 2, 3
KEYS_IN_A_BATCH = 100


class Counting:
    """A store that notes each call that would be a round trip to DynamoDB."""

    reads_at_once = False

    def __init__(self, store: Store) -> None:
        self.store = store
        self.from_now()

    def from_now(self) -> "Counting":
        self.trips: list[str] = []
        self.details: list[tuple[str, object]] = []
        return self

    @property
    def within_budget(self) -> bool:
        return len(self.trips) <= (TO_WRITE if "commit" in self.trips else TO_READ)

    def get(self, keys: Sequence[Key]) -> dict[Key, Row]:
        self._note("get", [key.sort for key in keys], ceil(len(keys) / KEYS_IN_A_BATCH))
        return self.store.get(keys)

    def query(self, partition: str, prefix: str, **options: Any) -> list[Row]:
        self._note("query", prefix)
        return self.store.query(partition, prefix, **options)

    def commit(self, writes: Sequence[Write]) -> None:
        self._note("commit", [write.key.sort for write in writes])
        self.store.commit(writes)

    def _note(self, trip: str, detail: object, times: int = 1) -> None:
        self.trips += [trip] * times
        self.details.append((trip, detail))


class Counted(NamedTuple):
    passes: int
    # The same pieces went through the encoder more than once.
    repeated: bool
    within_trips: bool


def count_turn(home: Home, **said: Any) -> Counted:
    """The world's store must be a `Counting` one."""
    store = home.world.services.store.from_now()
    with patch.object(shipped(), "_encoder", wraps=shipped()._encoder) as encoder:
        Device(home).post(**said).raise_for_status()
    passes = [call.args[1]["ids"].tobytes() for call in encoder.run.call_args_list]
    return Counted(len(passes), len(set(passes)) < len(passes), store.within_budget)


def count_turns(world: World, most_requests: int | None) -> Iterator[Counted]:
    """Each kind of turn, and then the opening of each held-out request, in a new household."""
    world.restart(store=Counting(world.services.store))
    for case in turns.CASES:
        if not case.long:
            yield count_turn(home := world.home("elder"), **case.prepare(home))
    for text in tools.REQUESTS[:most_requests]:
        yield count_turn(world.home("elder"), text=text)
