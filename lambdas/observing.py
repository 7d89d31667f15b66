"""Logs, metrics and traces. They hold ids, and never words, names, numbers or a link's secret."""

import logging
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

from aws_lambda_powertools import Tracer, single_metric
from aws_lambda_powertools.logging.formatter import LambdaPowertoolsFormatter
from aws_lambda_powertools.metrics import MetricUnit
from aws_lambda_powertools.utilities.typing import LambdaContext

from hearthside.adapters.dynamodb import CAUSE
from hearthside.base.work import log_failure

Event = dict[str, Any]
Handler = Callable[[Event, LambdaContext], Event | None]

log = logging.getLogger("hearthside.lambdas")
# Patched libraries would record addresses and the text of errors.
_tracer = Tracer(auto_patch=False)


def _only_ids(record: logging.LogRecord) -> bool:
    """A library may quote a request, and any error may quote a person. Keep only where it arose."""
    if not record.name.startswith("hearthside"):
        record.msg, record.args = record.name, None
    if record.exc_info and record.exc_info[0]:
        record.error = record.exc_info[0].__name__
    record.exc_info = record.exc_text = None
    record.correlation_id = CAUSE.get() or None
    return True


def _start_logging() -> None:
    stream = logging.StreamHandler(sys.stdout)
    stream.setFormatter(LambdaPowertoolsFormatter(utc=True, function=os.environ["AWS_LAMBDA_FUNCTION_NAME"]))
    stream.addFilter(_only_ids)
    logging.basicConfig(level=logging.WARNING, handlers=[stream], force=True)
    logging.getLogger("hearthside").setLevel(logging.INFO)


_start_logging()


def measure(name: str, value: float = 1, unit: MetricUnit = MetricUnit.Count) -> None:
    with single_metric(name, unit, value):
        pass


@contextmanager
def traced(name: str) -> Iterator[None]:
    """A span that the logs' id finds."""
    span = _tracer.provider.begin_subsegment(name)  # type: ignore[attr-defined]
    try:
        yield
    finally:
        if span:
            span.put_annotation("correlation_id", CAUSE.get())
            _tracer.provider.end_subsegment()  # type: ignore[attr-defined]


def observed(handle: Callable[[Event], Event | None]) -> Handler:
    @wraps(handle)
    def handler(event: Event, context: LambdaContext) -> Event | None:
        CAUSE.set(event.get("requestContext", {}).get("requestId") or context.aws_request_id)
        try:
            with traced(handle.__module__):
                return handle(event)
        except Exception as error:  # noqa: BLE001 - Lambda would log the error's text
            log_failure("Invocation failed", error)
            raise RuntimeError(type(error).__name__) from None

    return handler
