"""One Lambda instance, fed events a line at a time: the api function on SQLite, or else the echo."""

import json
import os
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from typing import Any

SITE = "https://hearthside.example"


def api(data: str) -> Callable[..., Any]:
    unused = ("TABLE", "FLEETING_TABLE", "BUCKET", "URGENT_QUEUE", "BACKGROUND_QUEUE", "GATEWAY_HOST")
    os.environ.update(
        {f"HEARTHSIDE_{name}": "unused" for name in unused},
        AWS_LAMBDA_FUNCTION_NAME="api",
        POWERTOOLS_METRICS_NAMESPACE="Hearthside",
        POWERTOOLS_TRACE_DISABLED="true",
    )
    from hearthside import wiring
    from hearthside.adapters import deployed

    deployed.build = lambda settings, copies: replace(
        wiring.build(settings, Path(data), SITE, offline=True), demo=True
    )
    before, after = [], []
    sys.modules["snapshot_restore_py"] = SimpleNamespace(
        register_before_snapshot=before.append, register_after_restore=after.append
    )
    from lambdas.api import handler

    for hook in (*reversed(before), *after):
        hook()
    return handler


def echo() -> Callable[..., Any]:
    from mangum import Mangum

    from benchmarks.speed.echo import per_request

    return Mangum(per_request, lifespan="off")


if __name__ == "__main__":
    # The function's logs are written, as they would be, and thrown away.
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    handler = api(sys.argv[1]) if sys.argv[1:] else echo()
    for line in sys.stdin:
        event, loaded = json.loads(line), set(sys.modules)
        started = time.perf_counter()
        response = handler(event, SimpleNamespace(aws_request_id="benchmark"))
        seconds = time.perf_counter() - started
        print(json.dumps([response, seconds, sorted(sys.modules.keys() - loaded)]), file=replies, flush=True)
