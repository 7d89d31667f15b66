"""Times each case in turn with the echo, so that whatever else the machine does falls on both alike."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from statistics import median, quantiles
from typing import Literal, NamedTuple

from benchmarks.speed import pages, tools, turns
from benchmarks.speed.doors import Answer, Door, Request, mcp, tool_call
from benchmarks.speed.households import Saved
from hearthside.conversation.calls import words_in
from hearthside.server.catalog import TOOLS
from tests.support.world import Home

Kind = Literal["read", "write", "words", "long", "page"]
# A median may be so many echoes. One that reads words may instead be so many milliseconds.
RATIOS = {"read": 2, "write": 5, "words": 15}
WORDS_MS, PERCENTILE_99_MS, ANY_INPUT_MS, HISTORY_RATIO = 30, 100, 300, 1.2
ECHO = tool_call("", "echo", text=tools.SCAM)

HEADING = (
    "| Call | Kind | Through | Echo | New | Old | 99% | Slowest | New / echo | Old / new | Misses |\n"
    "|---|---|---|---:|---:|---:|---:|---:|---:|---:|---|"
)


class Call(NamedTuple):
    name: str
    prepare: Callable[[Home, Door], Request]
    kind: Kind
    laptop_only: bool = False


def _tool(case: tools.Case, home: Home, door: Door) -> Request:
    token = home.demo.family_token if case.family else home.demo.token
    return tool_call(token, case.tool, **case.prepare(home))


def protocol_calls() -> Iterator[Call]:
    for case in sorted(tools.CASES, key=lambda case: case.long):
        hears = case.hears or words_in(TOOLS[case.tool], case.arguments)
        kind = "words" if hears else "read" if case.reads else "write"
        yield Call(case.name, partial(_tool, case), "long" if case.long else kind)
    for uri in tools.resources():
        yield Call(uri, lambda home, door, uri=uri: mcp(home.demo.token, "resources/read", uri=uri), "read")
    for method in ("tools/list", "resources/list"):
        yield Call(method, lambda home, door, method=method: mcp(home.demo.token, method), "read")


def _turn(case: tools.Case, home: Home, door: Door) -> Request:
    return pages.Visitor("POST /host/turn", home, door).json(**case.prepare(home))


def turn_calls() -> Iterator[Call]:
    """On AWS the host has a function of its own."""
    for case in turns.CASES:
        yield Call(case.name, partial(_turn, case), "long" if case.long else "words", laptop_only=True)


def _page(route: str, home: Home, door: Door) -> Request:
    return pages.CASES[route](pages.Visitor(route, home, door))


def page_calls() -> Iterator[Call]:
    for route in pages.CASES:
        yield Call(route, partial(_page, route), "page", route in pages.LAPTOP_ONLY)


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
                pair = [("echo", echo, ECHO), (age, door, request)]
                # Whichever goes first finds the processor's caches colder.
                for name, through, sent in pair if number % 2 else reversed(pair):
                    taken[name] += [1000 * send(through, sent).seconds][: bool(number)]
            finally:
                saved.reset(home)
    return taken


def percentile_99(values: list[float]) -> float:
    return quantiles(values, n=100, method="inclusive")[-1]


class Timed:
    """One call through one door, in milliseconds."""

    def __init__(self, call: Call, through: str, taken: dict[str, list[float]]) -> None:
        self.call, self.through, self.both = call, through, taken["new"] + taken["old"]
        self.echo, self.new, self.old = (median(taken[name]) for name in ("echo", "new", "old"))
        self.slower = max(self.new, self.old)

    @property
    def misses(self) -> list[str]:
        missed = {f"{ANY_INPUT_MS} ms": max(self.both) > ANY_INPUT_MS}
        if ratio := RATIOS.get(self.call.kind):
            allowed = max(ratio * self.echo, WORDS_MS if self.call.kind == "words" else 0)
            missed |= {
                "median": self.slower > allowed,
                "99th percentile": percentile_99(self.both) > PERCENTILE_99_MS,
                f"{HISTORY_RATIO}x new": self.old / self.new > HISTORY_RATIO,
            }
        return [name for name in missed if missed[name]]

    def __str__(self) -> str:
        echo, new, old, both = self.echo, self.new, self.old, self.both
        figures = (
            f"{each:.2f}" for each in (echo, new, old, percentile_99(both), max(both), new / echo, old / new)
        )
        cells = (f"`{self.call.name}`", self.call.kind, self.through, *figures, ", ".join(self.misses))
        return f"| {' | '.join(cells)} |"
