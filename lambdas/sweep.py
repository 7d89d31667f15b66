"""Each minute: queue all work that is due or about to be, tidy, and report."""

import httpx2
from aws_lambda_powertools.metrics import MetricUnit

from hearthside.adapters import queues
from hearthside.adapters.deployed import secret
from hearthside.base import work
from hearthside.base.store import Key, Lane
from hearthside.recalls.library import data_age
from lambdas.observing import Event, measure, observed
from lambdas.running import services, settings

AHEAD_SECONDS = 60
# What is left over stays due, and the next sweep takes it.
MOST: dict[Lane, int] = {"urgent": 20_000, "background": 2_000}
NEVER_LOADED_HOURS = 999
# Names no record. It keeps one urgent worker warm, and its delay shows that the queue is being read.
PULSE = Key("operations", "kept#pulse#")


def _hand_out(lane: Lane, now: float) -> float:
    """Returns how late the oldest work is."""
    found = services.store.due(lane, now + AHEAD_SECONDS, MOST[lane])
    timers = [queues.Timer(lane=lane, key=due.key, due=due.at) for due in found]
    if lane == "urgent":
        timers.append(queues.Timer(lane=lane, key=PULSE, due=now))
    if queues.send(settings.queues, timers, now):
        raise ConnectionError(f"The {lane} queue refused work")
    return max(now - found[0].at, 0) if found else 0


@observed
def handler(event: Event) -> None:
    now = services.clock().timestamp()
    late = _hand_out("urgent", now)
    measure("UrgentOverdue", late, MetricUnit.Seconds)
    _hand_out("background", now)
    work.tidy(services)
    age = data_age(services)
    measure(
        "RecallAgeHours", NEVER_LOADED_HOURS if age is None else age.total_seconds() / 3600, MetricUnit.NoUnit
    )
    measure("SweepFinished")
    # The outside monitor hears nothing when work is stuck, just as when all of AWS is.
    if settings.heartbeat_parameter and late < AHEAD_SECONDS:
        httpx2.get(secret(settings.heartbeat_parameter), timeout=5).raise_for_status()
