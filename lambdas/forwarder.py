"""From the table's stream to the queues, so that work starts when due and not at the next sweep."""

import os
import time

from hearthside.adapters import queues
from hearthside.adapters.dynamodb import read_item
from hearthside.base.store import LANES
from lambdas.observing import Event, log, observed

QUEUES = {lane: os.environ[f"HEARTHSIDE_{lane.upper()}_QUEUE"] for lane in LANES}


@observed
def handler(event: Event) -> Event:
    now, timers = time.time(), {}
    for record in event["Records"]:
        row = read_item(record["dynamodb"]["NewImage"])
        if row.due is not None and row.due - now <= queues.MAX_DELAY_SECONDS:
            timers[record["dynamodb"]["SequenceNumber"]] = queues.Timer(
                lane=row.lane, key=row.key, due=row.due
            )
    if refused := queues.send(QUEUES, list(timers.values()), now):
        log.error("The queue refused %d timers", len(refused))
    return {"batchItemFailures": [{"itemIdentifier": place} for place in timers if timers[place] in refused]}
