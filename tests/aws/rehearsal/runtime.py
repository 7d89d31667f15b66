"""Lambda's runtime, for one instance: it has the standard library, the function's code and its layers."""

import datetime
import importlib
import json
import os
import socket
import sys
import time
import types
import uuid

sys.path[:0] = sys.argv[1:]
replies = os.fdopen(os.dup(1), "w")
os.dup2(2, 1)


def stay_on_loopback(event, arguments):
    if event == "socket.getaddrinfo" and arguments[0] != "127.0.0.1":
        raise OSError(f"The rehearsal has no network, and so no {arguments[0]}")


def bring_the_internet_here():
    """Feeds and webhooks are answered by the rehearsal's own server."""
    httpx2 = importlib.import_module("httpx2")

    def send(transport, request, really=httpx2.HTTPTransport.handle_request):
        request.headers["x-outside-host"] = request.url.host
        port = int(os.environ["AWS_ENDPOINT_URL"].rpartition(":")[2])
        request.url = request.url.copy_with(scheme="http", host="127.0.0.1", port=port)
        return really(transport, request)

    httpx2.HTTPTransport.handle_request = send


class MovedDatetime(datetime.datetime):
    @classmethod
    def now(cls, tz=None):
        return datetime.datetime.fromtimestamp(time.time(), tz)


sys.addaudithook(stay_on_loopback)
bring_the_internet_here()
# moto on a busy machine is slower than any timeout that suits DynamoDB.
set_timeout = socket.socket.settimeout
socket.socket.settimeout = lambda self, seconds: set_timeout(self, seconds and max(seconds, 60))
real_time, ahead = time.time, 0
time.time = lambda: real_time() + ahead
importlib.import_module("hearthside.base.services").datetime = MovedDatetime

before, after = [], []
sys.modules["snapshot_restore_py"] = types.SimpleNamespace(
    register_before_snapshot=before.append, register_after_restore=after.append
)
module, _, name = os.environ["_HANDLER"].rpartition(".")
handler = getattr(importlib.import_module(module), name)
if os.environ["AWS_LAMBDA_INITIALIZATION_TYPE"] == "snap-start":
    for hook in [*reversed(before), *after]:
        hook()
loading = time.process_time()

for line in sys.stdin:
    event, ahead = json.loads(line)
    started = time.process_time()
    trace = uuid.uuid4().hex
    os.environ["_X_AMZN_TRACE_ID"] = f"Root=1-{trace[:8]}-{trace[8:]};Parent={trace[:16]};Sampled=1"
    try:
        reply = {"result": handler(event, types.SimpleNamespace(aws_request_id=str(uuid.uuid4())))}
    except Exception as error:  # noqa: BLE001 - as Lambda reports it
        reply = {"error": repr(error)}
        sys.stderr.write(f"{error!r}\n")
    sys.stdout.flush()
    replies.write(json.dumps(reply | {"processor": time.process_time() - started, "loading": loading}) + "\n")
    replies.flush()
