"""AWS clients with timeouts that suit someone who is waiting."""

import threading
from functools import cache
from typing import Any

import boto3
from botocore.config import Config

# A boto3 session is not thread-safe, though the clients that it makes are.
_MAKING = threading.Lock()


@cache
def client(service: str, *, read_seconds: float = 3, attempts: int = 1) -> Any:
    """botocore's defaults wait a minute and retry unseen, which would stall a call or repeat a text."""
    config = Config(
        connect_timeout=min(1, read_seconds),
        read_timeout=read_seconds,
        retries={"mode": "standard", "total_max_attempts": attempts},
        max_pool_connections=32,
    )
    with _MAKING:
        return boto3.client(service, config=config)  # type: ignore[call-overload]
