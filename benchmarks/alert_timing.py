"""How soon an alert leaves a real server, on the wall clock: python -m benchmarks.alert_timing"""

import os
import socket
import statistics
import tempfile
import time
from pathlib import Path

import httpx2
from aiosmtpd.controller import Controller

from hearthside import wiring
from hearthside.base.unit import transact
from hearthside.demo.households import new_demo
from hearthside.settings import Settings
from tests.support.running import Server, until
from tests.support.world import SCREEN, Host, make_real

RULE = ("check_situation", {"text": "I fell and I can't get up"})
MODEL = ("raise_concern", {"text": "the kitchen looks very tall", "level": "emergency", "category": "fall"})


class Mailbox:
    """When each household's first email came."""

    def __init__(self) -> None:
        self.arrived: dict[str, float] = {}

    async def handle_DATA(self, smtp, session, envelope) -> str:
        household = envelope.content.replace(b"=\r\n", b"").partition(b"/l/")[2][:16].decode()
        self.arrived.setdefault(household, time.monotonic())
        return "250 OK"


def delays(server: Server, mailbox: Mailbox, call: tuple[str, dict[str, str]], homes: int) -> list[float]:
    services, asked = wiring.build(Settings(), server.data, server.url, offline=True), {}
    for _ in range(homes):
        demo = new_demo(services, "elder")
        transact(services, demo.household, make_real)
        asked[demo.household] = time.monotonic()
        Host(server, demo.token, SCREEN).call(call[0], **call[1])
        time.sleep(0.137)  # Out of step with the server's polling.
    until(lambda: asked.keys() <= mailbox.arrived.keys(), 60)
    return [mailbox.arrived[household] - at for household, at in asked.items()]


def main() -> None:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    smtp = Controller(Mailbox(), hostname="127.0.0.1", port=port, server_hostname="localhost")
    mail = {"SENDER": "home@example.org", "SMTP_HOST": "127.0.0.1", "SMTP_PORT": str(port)}
    env = os.environ | {f"HEARTHSIDE_{name}": value for name, value in mail.items()}
    smtp.start()
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder), env=env) as server,
        httpx2.Client(base_url=server.url) as server.http,
    ):
        for name, call in (("A rule's emergency", RULE), ("A model's, unanswered", MODEL)):
            took = delays(server, smtp.handler, call, 20)
            print(f"{name}: median {statistics.median(took):.2f} s, from {min(took):.2f} to {max(took):.2f}")
    smtp.stop()


if __name__ == "__main__":
    main()
