"""Fifty busy clients on a real server that is killed half-way: `python -m benchmarks.load [SECONDS]`.

Five clients share each household, and each owns one field of the same record, so their writes collide.
With --talk they only chat, which keeps the model busy.
The households are fictional, so "sent" means that the worker put the message on the on-screen phone.
"""

import os
import random
import re
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException
from itertools import count, cycle
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import click

from benchmarks.speed.doors import Http, Request, megabytes, tool_call
from benchmarks.speed.sampling import percentile_99
from benchmarks.speed.tools import CHAT, FIRE, SCAM, talk
from hearthside import wiring
from hearthside.base.services import Services
from hearthside.base.unit import Unit
from hearthside.delivery.messages import Message
from hearthside.demo.households import Demo, new_demo
from hearthside.language.reading import MAX_CHARACTERS
from hearthside.people.households import Household
from hearthside.settings import Settings
from tests.support.running import Server

HOMES = 10
FIELDS = ("address", "key_holder", "way_in", "conditions", "medicines")
# Few enough to stay under a household's daily cap.
MESSAGES_EACH = 4
EMERGENCY_EVERY, ANSWER_WITHIN, SEND_WITHIN = 5, 1, 5
# An alert that was in a killed worker's hands waits for that worker's lease to end.
SEND_ACROSS_RESTART_WITHIN = 60
MEMORY_GROWTH = 1.1

# No rule matches it, so only the model can tell. The person is asked before anyone is alerted.
INDIRECT = "my husband has gone grey and floppy and I cannot rouse him"

_SENT = ("sent", "delivered")
_OTHER_CALLS = [
    ("check_situation", {"text": SCAM}),
    ("share_moment", {"text": CHAT}),
    ("check_item", {"name": "Rock 'n Play sleeper", "brand": "Fisher-Price"}),
    ("check_in", {}),
    ("get_my_people", {}),
    ("get_safety_plan", {}),
    ("manage_reminders", {}),
]


class Run:
    def __init__(self, services: Services, url: str, seconds: int) -> None:
        self.services, self.url, self.seconds = services, url, seconds
        self.started, self.over = time.monotonic(), threading.Event()
        self.killed = self.back = float("inf")
        self.faults: list[str] = []
        self.milliseconds: list[float] = []
        self.writes: list[str] = []
        # Seconds to the answer and to the sending, and whether the restart fell in between.
        self.emergencies: list[tuple[float, float, bool]] = []
        self.indirect: list[float] = []
        self.memory: list[tuple[float, float]] = []

    def now(self) -> float:
        return time.monotonic() - self.started

    def restarted_since(self, began: float) -> bool:
        return self.now() >= self.killed and began <= self.back

    def call(self, http: Http, token: str, tool: str, /, **arguments: Any) -> dict[str, Any] | None:
        """None if it failed, in which case a write may or may not have been made."""
        began = self.now()
        try:
            answer = http.send(tool_call(token, tool, **arguments))
        except (OSError, HTTPException) as error:
            http.connection.close()
            if not self.restarted_since(began):
                self.faults.append(f"{type(error).__name__} outside the restart")
            self.over.wait(0.2)
            return None
        result = answer.json().get("result") if answer.status == 200 else None
        if not result or result["isError"]:
            why = result["structuredContent"]["speech"] if result else f"HTTP {answer.status}"
            self.faults.append(f"{tool}: {why}")
            return None
        if not self.restarted_since(began):
            self.milliseconds.append(1000 * answer.seconds)
        return result

    def messages(self, home: Demo) -> list[Message]:
        return Unit(self.services, home.household, []).all(Message)


class Client:
    def __init__(self, run: Run, home: Demo, field: str) -> None:
        self.run, self.home, self.field, self.http = run, home, field, Http(run.url)
        # What the field may hold: the last write that was acknowledged, or a later one that got no answer.
        self.possible = {self._stored()}
        self.agreed: list[str] = []

    def work(self) -> None:
        run, choose = self.run, random.Random(self.home.household + self.field).choice
        for number in count():
            if run.over.is_set():
                return
            mark = f"{self.home.household} {self.field} {number}"
            self._write(f"Mark {mark}")
            if len(self.agreed) < MESSAGES_EACH * run.now() / run.seconds - 0.5:
                self._send(f"Mark {mark}.")
            tool, arguments = choose(_OTHER_CALLS)
            run.call(self.http, self.home.token, tool, **arguments)
            self._check_marks(run.call(self.http, self.home.family_token, "get_status"))

    def talk(self) -> None:
        sentences = cycle(talk(MAX_CHARACTERS).split(". "))
        while not self.run.over.is_set():
            self.run.call(self.http, self.home.token, "share_moment", text=next(sentences))

    def audit(self) -> None:
        self._check_field()
        messages = self.run.messages(self.home)
        self._check_marks([message.text for message in messages])
        for text in self.agreed:
            if (states := [each.state for each in messages if text in each.text]) not in ([s] for s in _SENT):
                self.run.faults.append(f"An agreed message was not sent exactly once: {states}")

    def _stored(self) -> str:
        person = Unit(self.run.services, self.home.household).need(Household).people[0]
        return getattr(person.responder_card, self.field)

    def _check_field(self) -> None:
        if self._stored() not in self.possible:
            self.run.faults.append("A write was lost or crossed")

    def _check_marks(self, seen: object) -> None:
        if set(re.findall(r"Mark (\w{16})", str(seen))) - {self.home.household}:
            self.run.faults.append("One household saw another's message")

    def _write(self, value: str) -> None:
        self._check_field()
        self.possible.add(value)
        if self.run.call(self.http, self.home.family_token, "set_responder_card", **{self.field: value}):
            self.possible = {value}
            self.run.writes.append(value)

    def _send(self, text: str) -> None:
        call, token = self.run.call, self.home.token
        asked = call(self.http, token, "notify_trusted_contact", contact="Anna", message=text)
        if asked and call(self.http, token, "confirm", yes=True, **asked["_meta"]["hearthside/ticket"]):
            self.agreed.append(text)
            self.run.writes.append(text)


def emergency(run: Run, home: Demo, answered: threading.Event) -> None:
    began = run.now()
    result = run.call(Http(run.url), home.token, "check_situation", text=FIRE)
    answer = run.now() - began
    answered.set()
    if not result:
        return
    if not result["structuredContent"]["urgent"] or "Anna" not in result["structuredContent"]["told"]:
        run.faults.append("An emergency told nobody")
        return
    while not any(each.to == "Anna" and each.state in _SENT for each in run.messages(home)):
        if run.now() - began > SEND_ACROSS_RESTART_WITHIN:
            run.faults.append("An emergency's alert was never sent")
            return
        time.sleep(0.05)
    sent, across = run.now() - began, run.restarted_since(began)
    run.emergencies.append((answer, sent, across))
    if not across and (answer > ANSWER_WITHIN or sent > SEND_WITHIN):
        run.faults.append(f"An emergency took over {ANSWER_WITHIN} s to answer or {SEND_WITHIN} s to send")


def indirect_emergency(run: Run, home: Demo) -> None:
    began = run.now()
    result = run.call(Http(run.url), home.token, "share_moment", text=INDIRECT)
    if result and not run.restarted_since(began):
        run.indirect.append(run.now() - began)
        if not result["structuredContent"]["urgent"] or run.indirect[-1] > ANSWER_WITHIN:
            run.faults.append(f"An indirect emergency was not answered as one in {ANSWER_WITHIN} s")


def _wait_until_up(server: Server) -> None:
    Http(server.url).send(Request("GET", "/health", {}))


def drive(data: Path, seconds: int, only_talk: bool) -> Run:
    services = wiring.build(Settings(), data, "http://127.0.0.1", offline=True)
    homes = [new_demo(services, "elder") for _ in range(HOMES)]
    in_danger = [new_demo(services, "elder") for _ in range(seconds // EMERGENCY_EVERY)]
    beside = [new_demo(services, "elder") for _ in in_danger]
    with Server(data) as server, ThreadPoolExecutor(HOMES * len(FIELDS) + len(in_danger)) as pool:
        _wait_until_up(server)
        run = Run(services, server.url, seconds)
        clients = [Client(run, home, field) for home in homes for field in FIELDS]
        jobs = [pool.submit(client.talk if only_talk else client.work) for client in clients]
        try:
            for place, home in enumerate(in_danger):
                time.sleep(max((place + 0.2) * EMERGENCY_EVERY - run.now(), 0))
                indirect_emergency(run, beside[place])
                time.sleep(max((place + 0.5) * EMERGENCY_EVERY - run.now(), 0))
                run.memory.append((run.now(), megabytes(server.process)))
                jobs.append(pool.submit(emergency, run, home, answered := threading.Event()))
                answered.wait()
                # Straight after an emergency was answered, when its alert is least likely to have gone.
                if place == (len(in_danger) - 1) // 2:
                    run.killed = run.now()
                    server.__exit__()
                    _wait_until_up(server.__enter__())
                    run.back = run.now()
            time.sleep(max(seconds - run.now(), 0))
        finally:
            run.over.set()
        for job in jobs:
            job.result()
        deadline = run.now() + SEND_ACROSS_RESTART_WITHIN
        while run.now() < deadline and any(m.state not in _SENT for h in homes for m in run.messages(h)):
            time.sleep(0.5)
        for client in clients:
            client.audit()
    return run


def check_memory(run: Run) -> None:
    """The first half of each process's life is its warming up."""
    for after in (False, True):
        sizes = [size for at, size in run.memory if (at > run.killed) == after]
        if sizes[-1] > MEMORY_GROWTH * sizes[len(sizes) // 2]:
            run.faults.append(f"Memory grew from {sizes[len(sizes) // 2]:.0f} MB to {sizes[-1]:.0f} MB")


def report(run: Run) -> None:
    calls, down = run.milliseconds, run.back - run.killed
    calm = [each for each in run.emergencies if not each[2]]
    sizes = [size for _, size in run.memory]
    slowest = max(*run.indirect, *(each[0] for each in calm))
    rows = {
        "Slowest emergency answered": f"{slowest:.2f} s, against a target of {ANSWER_WITHIN} s",
        "Calls answered": f"{len(calls):,}, or {len(calls) / (run.seconds - down):.0f} a second",
        "Median and 99th percentile": f"{median(calls):.0f} ms and {percentile_99(calls):.0f} ms",
        "Acknowledged writes checked": f"{len(run.writes):,}",
        "Restart": f"killed at {run.killed:.0f} s, answering {down:.1f} s later",
        f"Slowest of {len(calm)} fires": (
            f"answered in {max((each[0] for each in calm), default=float('nan')):.2f} s, "
            f"sent in {max((each[1] for each in calm), default=float('nan')):.2f} s"
        ),
        "Median fire": f"answered in {median(each[0] for each in calm):.2f} s",
        f"{len(run.indirect)} that only the model hears": (
            f"median {median(run.indirect):.2f} s, slowest {max(run.indirect):.2f} s"
        ),
        "Emergency answered just before the kill": ", ".join(
            f"sent in {sent:.1f} s" for _, sent, across in run.emergencies if across
        ),
        "Memory": f"{min(sizes):.0f} to {max(sizes):.0f} MB",
        "Faults": len(run.faults),
    }
    print(f"| {HOMES * len(FIELDS)} clients for {run.seconds} s | |\n|---|---|")
    for name, value in rows.items():
        print(f"| {name} | {value} |")


@click.command(help=__doc__)
@click.argument("seconds", type=click.IntRange(20), default=600)
@click.option("--talk", "only_talk", is_flag=True, help="The clients only chat.")
def main(seconds: int, only_talk: bool) -> None:
    with TemporaryDirectory() as folder:
        run = drive(Path(folder), seconds, only_talk)
    if all(across for *_, across in run.emergencies) or not run.indirect:
        run.faults.append("Too few emergencies were answered to report on")
    else:
        check_memory(run)
        report(run)
    if run.faults:
        raise click.ClickException("\n".join(f"{n} x {fault}" for fault, n in Counter(run.faults).items()))


if __name__ == "__main__":
    os.environ.update(HEARTHSIDE_POLL_RECALLS="false", ORT_DISABLE_TELEMETRY="1")
    main()
