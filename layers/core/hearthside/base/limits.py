"""Limits on rate and spend, counted in the store so that every instance shares them."""

from dataclasses import dataclass
from datetime import timedelta

from hearthside.base.records import Clock, Record, digest
from hearthside.base.services import Model, ModelFailed, Services, Verdict
from hearthside.base.unit import Unit, transact

OPERATOR = "operator"
DAY = timedelta(days=1)

MODEL_CALLS_A_DAY = 600
DEMO_MODEL_CALLS_A_DAY = 150
ALL_DEMOS_MODEL_CALLS_A_DAY = 3000


class Count(Record):
    """In a partition named by the digest of what is counted, so that no address is stored."""

    kind = "count"
    shelf = "kept"

    id: str = ""
    used: int = 0


class Switches(Record):
    """What the operator has turned off, with effect on the next request."""

    kind = "switches"

    id: str = ""
    demo: bool = True
    model: bool = True


def switches(services: Services) -> Switches:
    return Unit(services, OPERATOR).get(Switches) or Switches()


def allow(services: Services, what: str, most: int, window: timedelta) -> bool:
    """Count one more of something, unless there have been `most` since its window opened."""

    def count(unit: Unit) -> bool:
        counted = unit.get(Count) or Count(expires=unit.now + window)
        if counted.used >= most:
            return False
        counted.used += 1
        unit.put(counted)
        return True

    return transact(services, f"limit:{digest(what)}", count, [])


def take_model_call(unit: Unit) -> bool:
    """Whether this household may use Claude once more today. Rules and emergencies never need it."""
    services, demo, on = unit.services, unit.get(Clock) is not None, switches(unit.services)
    return (
        on.model
        and (on.demo or not demo)
        and allow(
            services, f"model {unit.partition}", DEMO_MODEL_CALLS_A_DAY if demo else MODEL_CALLS_A_DAY, DAY
        )
        and (not demo or allow(services, "model demos", ALL_DEMOS_MODEL_CALLS_A_DAY, DAY))
    )


@dataclass(frozen=True)
class Rationed:
    """The model as one household's jobs see it."""

    model: Model
    services: Services
    household: str

    def ask(
        self, instructions: str, untrusted: str, shape: type[Verdict], *, jpeg: bytes | None = None
    ) -> Verdict:
        if not take_model_call(Unit(self.services, self.household)):
            raise ModelFailed("Capped")
        return self.model.ask(instructions, untrusted, shape, jpeg=jpeg)
