"""Times every tool action, device turn, resource, page and command, and prints Markdown.
It fails only if a case is missing or does not work: a missed target is named in the table.
"""

import os
from collections.abc import Iterable
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import get_args

import click

from benchmarks.speed import commands, counting, households, pages, sampling, summary, tools, turns
from benchmarks.speed.doors import Door, Function, Http, megabytes, started
from benchmarks.speed.households import Saved
from tests.support.running import Server
from tests.support.world import World

FIRST_CALLS = ("check_situation: emergency", "share_moment", "check_item: recalled", "GET /l/{token}")
NOT_QUICK = [case.name for case in (*tools.CASES, *turns.CASES) if case.long][1:]


def _describe(saved: Saved, rounds: int) -> None:
    size, (new, old) = saved.size, (len(saved.rows[home.id]) for home in saved.homes.values())
    print(
        f"A new household ({new} records) and an old one ({old:,} records, left by {size.visits} visits over "
        f"ten years and {size.days} days of daily use) share one store with {size.neighbours:,} others and "
        f"{'the full' if size.recalls else 'only the built-in'} recall list. Times are medians in "
        f"milliseconds, of {rounds} calls for each household (a fifth as many for a page or a long input). "
        "The Lambda handler has SQLite behind it in place of DynamoDB, and no tracing, so its times "
        "leave out the network and botocore."
    )


def _time_calls(
    calls: Iterable[sampling.Call], doors: dict[str, tuple[Door, Door]], saved: Saved, rounds: int
) -> tuple[list[sampling.Timed], list[str]]:
    print(f"\n{sampling.HEADING}")
    timed, broken = [], []
    for call in calls:
        for through in ["HTTP"] if call.laptop_only else doors:
            try:
                taken = sampling.sample(
                    call, *doors[through], saved, rounds if call.kind in sampling.RATIOS else -(-rounds // 5)
                )
                timed.append(sampling.Timed(call, through, taken))
                print(timed[-1], flush=True)
            except Exception as error:  # noqa: BLE001 - the other cases are still worth timing
                broken.append(f"{call.name} through {through}: {error!r}")
    return timed, broken


def _time_first_calls(calls: Iterable[sampling.Call], saved: Saved, data: Path) -> list[float]:
    taken = []
    print("\n| First call of a new api instance | ms | Modules imported | MB |\n|---|---:|---|---:|")
    for call in calls:
        with started("function", str(data)) as process:
            function, home = Function(process), saved.homes["old"]
            answer = sampling.send(function, call.prepare(home, function))
            saved.reset(home)
            taken.append(1000 * answer.seconds)
            imported = f"{len(function.imported)} {' '.join(function.imported[:8])}"
            print(f"| `{call.name}` | {taken[-1]:.1f} | {imported} | {megabytes(process):.0f} |")
    return taken


def _count_turns(quick: bool) -> list[counting.Counted]:
    with TemporaryDirectory() as folder, World(Path(folder)) as world:
        return list(counting.count_turns(world, 10 if quick else None))


def _time_commands(names: Iterable[str], saved: Saved, data: Path, rounds: int) -> list[str]:
    print("\n| Command | New | Old |\n|---|---:|---:|")
    broken = []
    for name in names:
        if name == "recalls import" and not saved.size.recalls:
            print(f"| `hearthside {name}` | skipped without the full recall list | |")
            continue
        medians = []
        try:
            for home in list(saved.homes.values())[: 2 if "{household}" in commands.CASES[name] else 1]:
                taken = []
                for _ in range(1 if name == "recalls import" else rounds):
                    taken.append(1000 * commands.seconds_for(name, home, data))
                    saved.reset(home)
                medians.append(f"{median(taken):,.0f}")
            print(f"| `hearthside {name}` |", " | ".join([*medians, ""][:2]), "|", flush=True)
        except AssertionError as error:
            broken.append(f"{name}: {error}")
    print(f"\nNot timed, because they need a deployed stack: {', '.join(commands.NEED_A_STACK)}.")
    return broken


def _open(data: Path, quick: bool, stack: ExitStack) -> Saved:
    if not (data / households.NOTE).exists():
        if data.exists() and any(data.iterdir()):
            raise click.UsageError(f"{data} holds something else. Give an empty folder.")
        click.echo("Building the store.", err=True)
        households.build(data, households.SMALL if quick else households.FULL)
    world = stack.enter_context(World(data, clock=lambda: datetime.now(UTC)))
    saved = Saved(data, world)
    if datetime.now(UTC) - saved.built > timedelta(days=1):
        raise click.UsageError(f"The records in {data} have begun to expire. Give an empty folder.")
    for home in saved.homes.values():
        saved.reset(home)
    return saved


@click.command(help=__doc__)
@click.option(
    "--data", type=click.Path(path_type=Path, resolve_path=True), help="Keep the store here, to reuse."
)
@click.option(
    "--only",
    multiple=True,
    help='Cases whose name holds this, such as "check_item", "first call", "counts" or "hearthside".',
)
@click.option(
    "--kind", "kinds", multiple=True, type=click.Choice(get_args(sampling.Kind)), help="Calls of this kind."
)
@click.option("--quick", is_flag=True, help="A small store, one round, one long input, no commands.")
@click.option(
    "--rounds", type=click.IntRange(1), help="Calls for each household.  [default: 30, or 1 if quick]"
)
def main(
    data: Path | None, only: tuple[str, ...], kinds: tuple[str, ...], quick: bool, rounds: int | None
) -> None:
    def chosen(name: str) -> bool:
        return not (only or kinds) or any(part in name for part in only)

    missing = (
        tools.tools_without_a_case() + pages.routes_without_a_case() + commands.commands_without_a_case()
    )
    if missing:
        raise click.ClickException(f"There is no case for {', '.join(missing)}.")
    every = [*sampling.protocol_calls(), *sampling.turn_calls(), *sampling.page_calls()]
    calls = [
        call
        for call in every
        if (chosen(call.name) or call.kind in kinds) and (only or not quick or call.name not in NOT_QUICK)
    ]
    firsts = [
        call for call in every if call.name in FIRST_CALLS[: 1 if quick else None] and chosen("first call")
    ]
    names = [name for name in commands.CASES if chosen(f"hearthside {name}") and (only or not quick)]
    if not (calls or firsts or names or chosen("counts")):
        raise click.UsageError("No case has such a name.")
    rounds = rounds or (1 if quick else 30)
    timed, broken, memory = [], [], []
    with ExitStack() as stack:
        data = data or Path(stack.enter_context(TemporaryDirectory()))
        saved = _open(data, quick, stack)
        _describe(saved, rounds)
        if calls:
            with (
                started("echo") as echo,
                started("function") as echo_function,
                started("function", str(data)) as api,
                Server(data, "--demo") as server,
            ):
                doors = {
                    "HTTP": (Http(server.url), Http(echo.stdout.readline().strip())),
                    "Lambda": (Function(api), Function(echo_function)),
                }
                timed, broken = _time_calls(calls, doors, saved, rounds)
                memory.append(megabytes(api))
        first_calls = _time_first_calls(firsts, saved, data) if firsts else []
        if names:
            broken += _time_commands(names, saved, data, 1 if quick else 3)
    summary.targets(timed, _count_turns(quick) if chosen("counts") else [], memory, first_calls)
    summary.typical_calls(timed)
    if broken:
        raise click.ClickException("These cases did not work:\n" + "\n".join(broken))


if __name__ == "__main__":
    os.environ.update(HEARTHSIDE_POLL_RECALLS="false", ORT_DISABLE_TELEMETRY="1")
    main()
