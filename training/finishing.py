"""Fitting the heads and the span finder to the finished encoder.

In the rounds the heads chase an encoder that keeps changing, and lean toward the lines that came last. Once
it is fixed, every line needs reading only once, and these small layers can go over all of them several times.
"""

import hashlib
import random
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import torch
from torch import Tensor, nn

from hearthside.language.model import session
from training.network import Heads, SpanFinder
from training.tuning import LINES_IN_A_STEP, PARTS, Batch, Network, context_of, losses, span_losses
from training.turns import Turn, plain_turns
from training.varying import Varier

# Passes over the lines, and the peak learning rate.
_HEADS, _SPAN_FINDER = (2, 2.5e-4), (6, 2e-3)
# Most lines have no span, and the span finder needs only this share of those.
_WITHOUT_SPANS = 0.4
_PLAIN_TIMES = 3

Read = tuple[Batch, Tensor]


def read(
    network: Network, encoder: Path, turns: Sequence[Turn], dice: random.Random, work: Path
) -> list[Read]:
    """Each batch with its states. Every part is kept in `work`, so that a stopped run goes on from there."""
    vary, reader = Varier(turns, dice), session(encoder)

    def states(batch: Batch) -> Tensor:
        lines = (reader.run(None, {"ids": ids[None].numpy()})[0] for ids in batch.ids)
        return torch.cat([torch.from_numpy(line) for line in lines]).half()

    digest = hashlib.sha256(encoder.read_bytes()).hexdigest()[:8]
    found: list[Read] = []
    for number, part in enumerate(_parts(turns, dice), start=1):
        batches = network.batches([vary(turn) for turn in part])
        if not (saved := work / f"states_{digest}_{number}.pt").exists():
            with ThreadPoolExecutor(2) as threads:
                torch.save(list(zip(batches, threads.map(states, batches), strict=True)), saved)
        found += torch.load(saved, weights_only=False)
    return found


def _parts(turns: Sequence[Turn], dice: random.Random) -> list[list[Turn]]:
    """Lines with spans come twice, and so with other names and times in them. Plain turns are few."""
    marked, rest = [turn for turn in turns if turn.spans], [turn for turn in turns if not turn.spans]
    dice.shuffle(rest)
    size = len(rest) // 4
    first, *others = (rest[at * size : (at + 1) * size] for at in range(4))
    return [marked, first, marked, *others, plain_turns() * _PLAIN_TIMES]


def fit_heads(heads: Heads, lines: Sequence[Read], dice: random.Random) -> Iterator[str]:
    def loss(batch: Batch, states: Tensor) -> Tensor:
        parts = losses(heads(states, *context_of(batch)), batch)
        return sum(part for name, part in parts.items() if name != "spans")

    passes, peak = _HEADS
    return _fit(heads, [dice.sample(lines, len(lines)) for _ in range(passes)], loss, peak)


def fit_span_finder(
    finder: SpanFinder, heads: Heads, lines: Sequence[Read], dice: random.Random
) -> Iterator[str]:
    labelled = [each for each in lines if any(line.turn.spans is not None for line in each[0].lines)]
    with torch.no_grad():
        acts = {
            id(batch): heads(states.float(), *context_of(batch)).act.softmax(1) for batch, states in labelled
        }

    def loss(batch: Batch, states: Tensor) -> Tensor:
        return span_losses(*finder(heads.evened(states), context_of(batch)[0], acts[id(batch)]), batch)

    def one_pass() -> list[Read]:
        return [
            (batch, states)
            for batch, states in dice.sample(labelled, len(labelled))
            if any(line.turn.spans for line in batch.lines) or dice.random() < _WITHOUT_SPANS
        ]

    passes, peak = _SPAN_FINDER
    return _fit(finder, [one_pass() for _ in range(passes)], loss, peak)


def _fit(
    part: nn.Module, passes: Sequence[Sequence[Read]], loss: Callable[[Batch, Tensor], Tensor], peak: float
) -> Iterator[str]:
    """Yields its progress after each pass."""
    optimiser = torch.optim.AdamW(part.parameters(), weight_decay=0.05, fused=True)
    steps = sum(len(lines) // PARTS + 1 for lines in passes)
    rates = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, peak, steps, pct_start=0.1, anneal_strategy="linear"
    )
    for number, lines in enumerate(passes, start=1):
        part.train()
        total = 0.0
        for at in range(0, len(lines), PARTS):
            optimiser.zero_grad()
            step = sum(loss(batch, states.float()).sum() for batch, states in lines[at : at + PARTS])
            (step / LINES_IN_A_STEP).backward()
            nn.utils.clip_grad_norm_(part.parameters(), 2.0)
            optimiser.step()
            rates.step()
            total += step.item()
        part.eval()
        mean = total / sum(len(batch.lines) for batch, _ in lines)
        yield f"{type(part).__name__}, pass {number}: {mean:.3f}"
