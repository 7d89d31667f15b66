"""Each command, from starting its process to its end."""

import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.speed.doors import Http, Request
from benchmarks.speed.households import RECALLS
from benchmarks.speed.pages import EMAIL, enrol
from benchmarks.speed.tools import SCAM
from hearthside.cli import main
from tests.support.running import COMMAND, Server
from tests.support.world import Home

NEED_A_STACK = ("addon", "redrive")

CASES = {
    "serve": [],
    "check": [SCAM],
    "tools": [],
    "doctor": [],
    "demo new": ["elder"],
    "demo advance": ["{household}", "1h"],
    "messages": ["{household}"],
    "export": ["{household}"],
    "pair": ["{household}", "Ruth"],
    "delete": ["{household}", "--yes"],
    "invite": [EMAIL],
    "households": [EMAIL],
    "client": ["Speaker", "--redirect", "https://speaker.example/callback"],
    "switch": ["demo", "on"],
    "recalls status": [],
    "recalls import": [str(RECALLS)],
    "backup": ["{scratch}/saved.db"],
    "restore": ["{scratch}/saved.db"],
}


def commands_without_a_case() -> list[str]:
    context, names = click.Context(main), set()
    for name in main.list_commands(context):
        inner = getattr(main.get_command(context, name), "commands", None)
        names |= {f"{name} {each}" for each in inner} if inner else {name}
    return sorted(names - {*CASES, *NEED_A_STACK})


def seconds_for(name: str, home: Home, data: Path) -> float:
    if name == "serve":
        started = time.perf_counter()
        with Server(data) as server:
            Http(server.url).send(Request("GET", "/health", {}))
            return time.perf_counter() - started
    if name == "households":
        home.change(enrol)
    with TemporaryDirectory() as scratch:
        if name == "restore":
            home.world.services.store.back_up(Path(scratch, "saved.db"))
        arguments = [each.format(household=home.id, scratch=scratch) for each in CASES[name]]
        # These two would change the store that is being measured, so they fill an empty one.
        folder = Path(scratch, "data") if name in ("restore", "recalls import") else data
        arguments += [] if name in ("check", "tools") else ["--data", str(folder)]
        started = time.perf_counter()
        done = subprocess.run([*COMMAND, *name.split(), *arguments], capture_output=True, check=False)
        seconds = time.perf_counter() - started
    # The doctor exits with 1 on finding that nothing can send email, as is so here.
    if done.returncode and not (name == "doctor" and not done.stderr):
        raise AssertionError(done.stderr.decode()[-300:])
    return seconds
