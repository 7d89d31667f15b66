"""Timers on SQS. One holds only a record's key, so losing or repeating it costs nothing but time."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

from botocore.exceptions import BotoCoreError, ClientError
from pydantic import BaseModel

from hearthside.adapters.aws import client
from hearthside.base.store import LANES, Key, Lane

MAX_DELAY_SECONDS = 900
_BATCH = 10


class Timer(BaseModel):
    lane: Lane
    key: Key
    due: float


def send(queues: Mapping[Lane, str], timers: Sequence[Timer], now: float) -> list[Timer]:
    """Queue each timer for its lane, to arrive when due. Returns those that were not taken."""

    def send_batch(batch: list[Timer]) -> list[Timer]:
        entries = [
            {
                "Id": str(place),
                "MessageBody": timer.model_dump_json(),
                "DelaySeconds": min(max(round(timer.due - now), 0), MAX_DELAY_SECONDS),
            }
            for place, timer in enumerate(batch)
        ]
        try:
            reply = sqs.send_message_batch(QueueUrl=queues[batch[0].lane], Entries=entries)
        except (BotoCoreError, ClientError):
            return batch
        return [batch[int(entry["Id"])] for entry in reply.get("Failed", [])]

    sqs = client("sqs", attempts=2)
    lanes = [[timer for timer in timers if timer.lane == lane] for lane in LANES]
    batches = [lane[start : start + _BATCH] for lane in lanes for start in range(0, len(lane), _BATCH)]
    with ThreadPoolExecutor(16) as pool:
        return [timer for refused in pool.map(send_batch, batches) for timer in refused]
