"""Times each case in turn with the echo, so that whatever else the machine does falls on both alike."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from statistics import median, quantiles
from typing import NamedTuple

from benchmarks.speed import pages, tools
from benchmarks.speed.doors import Answer, Door, Request, mcp, tool_call
from benchmarks.speed.households import Saved
from tests.support.world import Home

READ_RATIO, WORK_RATIO, HISTORY_RATIO, SLOWEST_MS = 2, 5, 1.2, 45
ECHO = tool_call("", "echo", text=tools.SCAM)

HEADING = (
    "| Call | Through | Echo | New | Old | 99th percentile | New / echo | Old / new | Misses |\n"
    "|---|---|---:|---:|---:|---:|---:|---:|---|"
)


class Call(NamedTuple):
    name: str
    prepare: Callable[[Home, Door], Request]
    # The most that its median may be, in echoes. Pages and long inputs have no target.
    target: float | None = None


def _tool(case: tools.Case, home: Home, door: Door) -> Request:
    token = home.demo.family_token if case.family else home.demo.token
    return tool_call(token, case.tool, **case.prepare(home))


def protocol_calls() -> Iterator[Call]:
    for case in sorted(tools.CASES, key=lambda case: case.long):
        target = None if case.long else READ_RATIO if case.reads else WORK_RATIO
        yield Call(case.name, partial(_tool, case), target)
    for uri in tools.resources():
        yield Call(
            uri, lambda home, door, uri=uri: mcp(home.demo.token, "resources/read", uri=uri), READ_RATIO
        )
    for method in ("tools/list", "resources/list"):
        yield Call(method, lambda home, door, method=method: mcp(home.demo.token, method), READ_RATIO)


def page_calls() -> Iterator[Call]:
    for route, make in pages.CASES.items():
        yield Call(route, lambda home, door, route=route, make=make: make(pages.Visitor(route, home, door)))


def send(door: Door, request: Request) -> Answer:
    """A refusal is quick, and must not pass for the call that was meant."""
    answer = door.send(request)
    worked = answer.status < 400
    if worked and request.path == "/mcp":
        worked = not answer.json().get("result", {"isError": True}).get("isError")
    elif answer.location.startswith("/signin") or answer.location == "/account/device":
        worked = request.path.endswith(("/out", "/suspend"))
    if not worked:
        raise AssertionError(f"{answer.status} {answer.location} {answer.body[:300]!r}")
    return answer


def sample(call: Call, door: Door, echo: Door, saved: Saved, rounds: int) -> dict[str, list[float]]:
    """Milliseconds for the echo and for each household. The first round only warms up."""
    taken = defaultdict(list)
    for number in range(rounds + 1):
        for age, home in saved.homes.items():
            try:
                request = call.prepare(home, door)
                turns = [("echo", echo, ECHO), (age, door, request)]
                # Whichever goes first finds the processor's caches colder.
                for name, through, sent in turns if number % 2 else reversed(turns):
                    taken[name] += [1000 * send(through, sent).seconds][: bool(number)]
            finally:
                saved.reset(home)
    return taken


def percentile_99(values: list[float]) -> float:
    return quantiles(values, n=100, method="inclusive")[-1]


def row(call: Call, through: str, taken: dict[str, list[float]]) -> str:
    echo, new, old = (median(taken[name]) for name in ("echo", "new", "old"))
    slowest = percentile_99(taken["new"] + taken["old"])
    missed = call.target and {
        f"{call.target}x echo": new / echo > call.target,
        f"{HISTORY_RATIO}x new": old / new > HISTORY_RATIO,
        f"{SLOWEST_MS} ms": slowest > SLOWEST_MS,
    }
    misses = ", ".join(name for name in missed or () if missed[name])
    figures = " | ".join(f"{figure:.2f}" for figure in (echo, new, old, slowest, new / echo, old / new))
    return f"| `{call.name}` | {through} | {figures} | {misses} |"
