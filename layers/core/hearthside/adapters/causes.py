"""One id from a tool call to its delivery: each row keeps the id of the request that wrote it."""

from contextvars import ContextVar
from typing import Any

from hearthside.adapters.dynamodb import DynamoStore, _connection, _key
from hearthside.base.store import Key, Write

CAUSE: ContextVar[str] = ContextVar("cause", default="")


class CausedStore(DynamoStore):
    def follow(self, key: Key) -> None:
        """Carry on under the id of whatever last wrote this row."""
        with _connection() as db:
            reply = db.get_item(
                TableName=self._table(key.sort),
                Key=_key(key),
                ProjectionExpression="cause",
                ConsistentRead=True,
            )
        if cause := reply.get("Item", {}).get("cause"):
            CAUSE.set(cause["S"])

    def _action(self, write: Write) -> dict[str, Any]:
        action = super()._action(write)
        if write.row and CAUSE.get():
            action["Put"]["Item"]["cause"] = {"S": CAUSE.get()}
        return action
