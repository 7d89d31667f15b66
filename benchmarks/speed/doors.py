"""The two ways in: HTTP to a server process, and an API Gateway event to a Lambda handler."""

import json
import subprocess
import sys
import time
from base64 import b64decode, b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPConnection
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from benchmarks.speed.function import SITE
from tests.support.world import SCREEN

REVISION = "2026-07-28"


class Request(NamedTuple):
    method: str
    path: str
    headers: dict[str, str]
    body: bytes = b""


class Answer(NamedTuple):
    status: int
    location: str
    body: bytes
    seconds: float

    def json(self) -> Any:
        return json.loads(self.body)


def mcp(token: str, method: str, **params: Any) -> Request:
    headers = {
        "authorization": f"Bearer {token}",
        "accept": "application/json, text/event-stream",
        "content-type": "application/json",
        "mcp-protocol-version": REVISION,
        "mcp-method": method,
    }
    if name := params.get("name") or params.get("uri"):
        headers["mcp-name"] = name
    meta = {
        "io.modelcontextprotocol/protocolVersion": REVISION,
        "io.modelcontextprotocol/clientCapabilities": SCREEN,
    }
    body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": {**params, "_meta": meta}}
    return Request("POST", "/mcp", headers, json.dumps(body).encode())


def tool_call(token: str, tool: str, /, **arguments: Any) -> Request:
    return mcp(token, "tools/call", name=tool, arguments=arguments)


class Http:
    """The standard library's client, whose own cost is too small to flatter a ratio."""

    def __init__(self, url: str) -> None:
        self.connection = HTTPConnection(urlsplit(url).netloc, timeout=60)
        self._used = 0.0

    def send(self, request: Request) -> Answer:
        # The server hangs up on an idle client, and after a fault.
        if time.perf_counter() - self._used > 4:
            self.connection.close()
            self.connection.connect()
        started = time.perf_counter()
        self.connection.request(request.method, request.path, request.body or None, request.headers)
        response = self.connection.getresponse()
        body, self._used = response.read(), time.perf_counter()
        if response.status == 500:
            self.connection.close()
        return Answer(response.status, response.getheader("location", ""), body, self._used - started)


class Function:
    """Only the handler is timed, and not the pipe to it."""

    def __init__(self, process: subprocess.Popen[str]) -> None:
        self.process, self.imported = process, []

    def send(self, request: Request) -> Answer:
        path, _, query = request.path.partition("?")
        headers = {**request.headers, "host": urlsplit(SITE).netloc, "x-forwarded-proto": "https"}
        event = {
            "version": "2.0",
            "routeKey": "$default",
            "rawPath": path,
            "rawQueryString": query,
            "cookies": [headers.pop("cookie")] if "cookie" in headers else [],
            "headers": headers,
            "requestContext": {
                "http": {"method": request.method, "path": path, "sourceIp": "192.0.2.1"},
                "requestId": "benchmark",
            },
            "body": b64encode(request.body).decode(),
            "isBase64Encoded": True,
        }
        print(json.dumps(event), file=self.process.stdin, flush=True)
        response, seconds, self.imported = json.loads(self.process.stdout.readline())
        body = b64decode(response["body"]) if response["isBase64Encoded"] else response["body"].encode()
        return Answer(response["statusCode"], response["headers"].get("location", ""), body, seconds)


Door = Http | Function


@contextmanager
def started(module: str, *arguments: str) -> Iterator[subprocess.Popen[str]]:
    command = [sys.executable, "-m", f"benchmarks.speed.{module}", *arguments]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def megabytes(process: subprocess.Popen[str]) -> float:
    """Resident memory."""
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(process.pid)])) / 1024
