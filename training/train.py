"""Make the weights that ship, by the rounds of recipe.toml: `python -m training.train`."""

import argparse
import random
import tomllib
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from hearthside.language.model import FOLDER
from training import finishing, meaning, public, released, vocabulary
from training.export import export, export_heads
from training.network import SpanFinder
from training.overlap import held_out
from training.tuning import Network, Tuner
from training.turns import HERE, Turn, conversations, key_of, sentences
from training.varying import Varier

REPLAYS = 2
RECIPE = tomllib.loads((HERE / "recipe.toml").read_text("utf-8"))
ROUNDS = RECIPE["round"]


def _stretch(turns: Sequence[Turn], start: float, end: float) -> list[Turn]:
    """A stretch past 1 goes on from the beginning."""
    place = {turn: int(public.hash_of(turn.text), 16) / 16**12 for turn in turns}
    return [turn for turn in turns if (place[turn] - start) % 1 < end - start]


def turns_for(number: int, plan: dict[str, Any]) -> list[Turn]:
    turns = _stretch(sentences(HERE.glob("sentences/*/*.txt")), *plan["sentences"])
    for path in sorted(HERE.glob("conversations/*.txt")):
        whole = path.stem in plan["whole"]
        turns += _stretch(conversations([path]), *((0, 1) if whole else plan["conversations"]))
    known = {name: public.labels_in([HERE / "labels" / f"{name}.txt"]) for name in plan.get("labels", {})}
    labels = {row: dangers for rows in known.values() for row, dangers in rows.items()}
    for source in public.TRAINING_SOURCES:
        rows = public.turns(source, "train", labels)
        for name, stretch in plan.get("labels", {}).items():
            turns += _stretch([turn for turn in rows if public.hash_of(turn.text) in known[name]], *stretch)
        rows = [turn for turn in rows if public.hash_of(turn.text) not in labels and len(turn.text) < 260]
        rows.sort(key=lambda turn: public.hash_of(f"{number} {turn.text}"))
        turns += rows[: plan["public"].get(source, 0)]
    unseen = held_out() | public.held_out()
    return [turn for turn in turns if key_of(turn.text) not in unseen]


def finish(network: Network, work: Path, out: Path) -> None:
    number = len(ROUNDS) + 1
    dice, finder = random.Random(number), SpanFinder()
    lines = finishing.read(network, out / "encoder.onnx", turns_for(number, RECIPE["finish"]), dice, work)
    for progress in finishing.fit_heads(network.heads, lines, dice):
        print(progress, flush=True)
    for progress in finishing.fit_span_finder(finder, network.heads, lines, dice):
        print(progress, flush=True)
    export_heads(network.heads, finder, out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, default=Path("build/training"), help="keeps each finished round")
    parser.add_argument("--through", type=int, default=len(ROUNDS), help="stop after this round")
    parser.add_argument("--out", type=Path, default=FOLDER, help="where the weights go")
    parser.add_argument("--no-export", action="store_true", help="train, and write no weights")
    options = parser.parse_args()
    warnings.filterwarnings("ignore", "torch.quantize_per")
    torch.set_num_threads(1)
    torch.manual_seed(1)

    options.work.mkdir(parents=True, exist_ok=True)
    public.check_pins()
    start = RECIPE.get("start")
    pieces = released.vocabulary(start) if start else vocabulary.chosen()
    network = released.network(start) if start else Network(pieces)
    tuner = Tuner(network)
    parts = (network, tuner.dense, tuner.sparse)
    for number, plan in enumerate(ROUNDS[: options.through], start=1):
        if (saved := options.work / f"round_{number}.pt").exists():
            *states, tuner.learned = torch.load(saved)
            for part, state in zip(parts, states, strict=True):
                part.load_state_dict(state)
            continue
        dice, turns = random.Random(number), turns_for(number, plan)
        vary = Varier(turns, dice)
        turns = [turn for turn in turns if not tuner.learned.get(turn.text) or dice.random() < plan["again"]]
        print(f"Round {number} has {len(turns):,} turns.", flush=True)
        for progress in tuner.run([vary(turn) for turn in turns], plan["rates"], dice, REPLAYS):
            print(progress, flush=True)
        torch.save([*(part.state_dict() for part in parts), tuner.learned], saved)

    if options.no_export:
        return
    seen = turns_for(options.through, ROUNDS[options.through - 1])
    export(network, pieces, meaning.projection(network, pieces, options.work), seen, options.out)
    finish(network, options.work, options.out)


if __name__ == "__main__":
    main()
