"""The tables of docs/speed.md, from whatever a run measured."""

from collections.abc import Iterator, Sequence
from statistics import median

from benchmarks.speed.counting import Counted
from benchmarks.speed.sampling import Timed, percentile_99

TYPICAL = {
    "get_family_picture": "`get_family_picture`",
    "home://waiting": "`home://waiting`, which a device polls",
    "get_safety_plan": "`get_safety_plan`",
    "confirm": "`confirm`",
    "check_item: recalled": "`check_item`, a recalled product",
    "check_situation: emergency": "`check_situation`, an emergency",
    "check_situation: 500 characters": "`check_situation`, 500 characters",
    "turn: greeting": "A device turn: a greeting",
    "turn: reminder": "A device turn: a reminder",
    "turn: news": "A device turn: news to remember",
}


def _missing(rows: Sequence[Timed], target: str) -> str:
    return f"{sum(target in row.misses for row in rows)} of {len(rows)} miss"


def _timed(rows: Sequence[Timed]) -> Iterator[tuple[str, str]]:
    for kind in ("read", "write"):
        if same := [row for row in rows if row.call.kind == kind]:
            ratios = [row.slower / row.echo for row in same]
            spread = f"The middle one is {median(ratios):.1f} times, and the worst {max(ratios):.1f}"
            yield f"A {kind}", f"{_missing(same, 'median')}. {spread}"
    if words := [row for row in rows if row.call.kind == "words"]:
        middle, every = median(row.slower for row in words), [ms for row in words for ms in row.both]
        yield "A call that reads words, median", f"{middle:.0f} ms. {_missing(words, 'median')}"
        tail = f"{percentile_99(every):.0f} ms over all of them"
        yield "The same, 99th percentile", f"{tail}. {_missing(words, '99th percentile')}"
    if rows:
        slowest = max(rows, key=lambda row: max(row.both))
        yield "Any input", f"The slowest took {max(slowest.both):.0f} ms (`{slowest.call.name}`)"


def targets(
    timed: Sequence[Timed], counted: Sequence[Counted], megabytes: Sequence[float], firsts: Sequence[float]
) -> None:
    """A call misses if either household does. `benchmarks.load` gives the row for an emergency."""
    rows = [
        (name if through == "HTTP" else f"{name}, in the api function", result)
        for through in ("HTTP", "Lambda")
        for name, result in _timed([row for row in timed if row.through == through])
    ]
    if counted:
        repeats, more = sum(turn.repeated for turn in counted), sum(turn.passes > 1 for turn in counted)
        over, of = sum(not turn.within_trips for turn in counted), f"of {len(counted)}"
        rows += [
            ("A device turn", f"{repeats} {of} encode the same words twice. {more} also encode other words"),
            ("DynamoDB round trips", f"{over} {of} turns take more"),
        ]
    if megabytes:
        rows.append(("The api function's memory", f"{max(megabytes):.0f} MB"))
    if firsts:
        rows.append(("Its first call after a restore", f"{min(firsts):.0f} to {max(firsts):.0f} ms"))
    if rows:
        print("\n| Target | Result |\n|---|---|", *(f"| {name} | {got} |" for name, got in rows), sep="\n")


def typical_calls(timed: Sequence[Timed]) -> None:
    over_http = {row.call.name: row for row in timed if row.through == "HTTP"}
    if TYPICAL.keys() <= over_http.keys():
        print("\n| Call | Echo | New | Old |\n|---|---:|---:|---:|")
        for name, title in TYPICAL.items():
            row = over_http[name]
            print(f"| {title} | {row.echo:.1f} | {row.new:.1f} | {row.old:.1f} |")
