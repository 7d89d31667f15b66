"""Score the planner end to end, through /host/turn and the real server.

    python -m benchmarks.planner FILE [--misses]

Each line of FILE is JSON: `say` (the turns), `kind` (of demo home), `tool`, and `arguments`, which gives
for each name the text that it must contain or its exact value. The last turn's last call is judged.
"""

import argparse
import json
import statistics
import tempfile
import time
from collections import Counter
from pathlib import Path

from hearthside.wording.words import plain
from tests.host.device import Device
from tests.support.world import World

TARGET = 0.9


def fits(wanted, given):
    if isinstance(wanted, str):
        # Case, accents and punctuation aside. A list or an object is searched as its JSON.
        text = given if isinstance(given, str) else json.dumps(given, ensure_ascii=False)
        return given is not None and plain(wanted) in plain(text)
    return type(wanted) is type(given) and wanted == given


def is_right(request, call):
    wanted = request.get("arguments", {})
    return bool(call) and (
        call["tool"] == request["tool"]
        and all(fits(wanted[name], call["arguments"].get(name)) for name in wanted)
    )


def warned_by_another_tool(request, call):
    """Still a miss, though the person hears the same warning."""
    missed = call and request["tool"] == "check_situation" != call["tool"]
    return bool(missed) and call["result"]["structuredContent"].get("level") in ("yellow", "red")


def play(world, request, seconds=None):
    """The last turn's last call, in a new household."""
    device = Device(world.home(request.get("kind", "elder")))
    for words in request["say"]:
        start = time.perf_counter()
        turn = device.say(words)
        if seconds is not None:
            seconds.append(time.perf_counter() - start)
    return turn["calls"][-1] if turn["calls"] else None


def read(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines() if line.strip()]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("--misses", action="store_true", help="print each request that went wrong")
    options = parser.parse_args()
    asked, right, right_tool, warned, seconds = Counter(), Counter(), 0, 0, []
    with tempfile.TemporaryDirectory() as folder, World(Path(folder)) as world:
        for request in read(options.file):
            call = play(world, request, seconds)
            asked[request["tool"]] += 1
            right[request["tool"]] += is_right(request, call)
            right_tool += bool(call) and call["tool"] == request["tool"]
            warned += warned_by_another_tool(request, call)
            if options.misses and not is_right(request, call):
                print(request["say"], "wanted", request["tool"], request.get("arguments", {}))
                print("    got", call and call["tool"], call and call["arguments"])
    for tool in sorted(asked):
        print(f"{tool:24} {right[tool]:3} of {asked[tool]}")
    share = right.total() / asked.total()
    print(f"Right tool: {right_tool / asked.total():.1%}")
    print(f"Right tool and arguments: {right.total()} of {asked.total()}, {share:.1%} (target {TARGET:.0%})")
    print(f"Misses that wanted check_situation and got its warning from another tool: {warned}")
    print(f"Median turn: {statistics.median(seconds) * 1000:.1f} ms")
    return share < TARGET


if __name__ == "__main__":
    raise SystemExit(main())
