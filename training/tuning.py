"""Fine-tuning the encoder and its heads on turns."""

import random
import time
from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from hearthside.language.pieces import Pieces
from hearthside.language.scheme import ACTS, CATEGORIES, EMERGENCIES, OPENS, STATES, SUBJECTS, WARNINGS
from training.network import Encoder, Heads, Scores, for_heads
from training.turns import Turn
from training.varying import Shown, as_written

# A step is PARTS batches of about PIECES pieces, each of lines of one length.
PARTS, PIECES, LONGEST = 4, 150, 72
LINES_IN_A_STEP = 36
# The encoder starts each round slowly, so that the heads lead it the right way.
WARMING_STEPS = 50
# A line with less loss than this is right already. It is not sent backwards, which saves a fifth of the time.
KNOWN_LOSS = 0.03
# A later round shows only some of the lines that had less loss than this when they were last shown.
LEARNED_LOSS = 0.25
REMEMBERED_BATCHES, REPLAYED_BATCHES = 2000, 4
SETTLING_PASSES = 1
_UNLABELLED = -100
_CALIBRATION = (
    "good morning I fell on the stairs at 8 recuérdame tomar la pastilla मुझे दवाई याद दिलाना kal subah"
)


class Batch(NamedTuple):
    lines: list[Shown]
    ids: Tensor
    firsts: list[list[int]]


def context_of(batch: Batch) -> tuple[Tensor, Tensor]:
    """What is open for each line, and whether it has a question mark."""
    opens = torch.tensor([OPENS.index(line.turn.open) for line in batch.lines])
    return opens, torch.tensor([int(line.asked) for line in batch.lines])


class Network(nn.Module):
    def __init__(
        self, vocabulary: Mapping[str, float], encoder: Encoder | None = None, heads: Heads | None = None
    ) -> None:
        """Starts from the base model, unless it is given parts that were tuned before."""
        super().__init__()
        self.pieces = Pieces(vocabulary)
        self.encoder, self.heads = encoder or Encoder(list(vocabulary)), heads or Heads()
        with torch.no_grad():
            # The first line that a layer sees sets the scale of its eight-bit inputs.
            self.encoder(self.batches([as_written(Turn(_CALIBRATION, "", "en"))])[0].ids)

    def forward(self, batch: Batch, states: Tensor | None = None) -> Scores:
        return self.heads(
            for_heads(self.encoder(batch.ids)) if states is None else states, *context_of(batch)
        )

    def batches(self, lines: Sequence[Shown], size: int = PIECES) -> list[Batch]:
        by_length = defaultdict(list)
        for line in lines:
            ids, firsts = self.pieces.joined(self.pieces.each(line.words))
            if len(ids) > LONGEST:
                ids = ids[: LONGEST // 2] + ids[-LONGEST // 2 :]
                firsts = [at for at in firsts if at < LONGEST // 2]
            by_length[len(ids)].append((line, ids, firsts))
        found = []
        for length, same in by_length.items():
            count = max(1, round(size / length))
            for at in range(0, len(same), count):
                shown, ids, firsts = zip(*same[at : at + count], strict=True)
                found.append(Batch(list(shown), torch.tensor(ids), list(firsts)))
        return found


def _level_of(dangers: Sequence[str]) -> list[str]:
    """Getting the level right matters more than naming the trouble."""
    levels = (EMERGENCIES, WARNINGS, ("today",), ("none",))
    return [name for level in levels if set(level) & set(dangers) for name in level]


def any_of(scores: Tensor, names: Sequence[str], right: Sequence[Sequence[str]]) -> Tensor:
    """Each line's loss when any of its labels is right. A line with none costs nothing."""
    allowed = torch.tensor([[name in labels or not labels for name in names] for labels in right])
    return -scores.log_softmax(1).masked_fill(~allowed, -1e4).logsumexp(1)


def _tag_loss(scores: Tensor, batch: Batch, tags: Sequence[Sequence[int]]) -> Tensor:
    wanted = torch.full(scores.shape[:2], _UNLABELLED)
    for row, (line, firsts) in enumerate(zip(batch.lines, batch.firsts, strict=True)):
        if line.turn.spans is not None:
            wanted[row, firsts] = torch.tensor(tags[row][: len(firsts)], dtype=torch.long)
    return functional.cross_entropy(scores.transpose(1, 2), wanted, reduction="none").sum(1)


def span_losses(tags: Tensor, medicine_tags: Tensor, batch: Batch) -> Tensor:
    outer = _tag_loss(tags, batch, [line.tags for line in batch.lines])
    return outer + _tag_loss(medicine_tags, batch, [line.medicine_tags for line in batch.lines])


def danger_losses(scores: Tensor, turns: Sequence[Turn]) -> dict[str, Tensor]:
    return {
        "level": 1.5 * any_of(scores, CATEGORIES, [_level_of(turn.dangers) for turn in turns]),
        "danger": 0.5 * any_of(scores, CATEGORIES, [turn.dangers for turn in turns]),
    }


def losses(scores: Scores, batch: Batch) -> dict[str, Tensor]:
    turns = [line.turn for line in batch.lines]
    states = torch.tensor([[float(name in (turn.states or ())) for name in STATES] for turn in turns])
    state = functional.binary_cross_entropy_with_logits(scores.state, states, reduction="none").sum(1)
    return {
        **danger_losses(scores.danger, turns),
        "act": any_of(scores.act, ACTS, [turn.acts for turn in turns]),
        "subject": 0.3
        * any_of(scores.subject, SUBJECTS, [[turn.subject] * bool(turn.subject) for turn in turns]),
        "state": 0.4 * state * torch.tensor([turn.states is not None for turn in turns]),
        "spans": 0.25 * span_losses(scores.tags, scores.medicine_tags, batch),
    }


class Tuner:
    def __init__(self, network: Network) -> None:
        self.network = network
        self.learned: dict[str, bool] = {}
        # Three times these rates wear away what the base model knows, above all in its commonest pieces.
        peaks = [(network.encoder.layers, 2.5e-4), (network.heads, 4e-4)]
        groups = [{"params": list(part.parameters()), "peak": peak} for part, peak in peaks]
        self.dense = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
        self.sparse = torch.optim.SparseAdam([{"params": network.encoder.pieces.parameters(), "peak": 2e-4}])
        self._dense = [weight for group in groups for weight in group["params"]]
        self._all = [*self._dense, network.encoder.pieces.weight]

    def run(
        self, lines: Sequence[Shown], rates: Sequence[float], dice: random.Random, replays: int
    ) -> Iterator[str]:
        """One pass, from the first share of the peak rate to the second. Yields its progress.

        The heads cost a two-hundredth of the encoder and start from nothing. So after each step they take
        `replays` more, on states that the encoder gave lately.
        """
        lately: deque[tuple[Batch, Tensor]] = deque(maxlen=REMEMBERED_BATCHES)
        batches = self.network.batches(dice.sample(lines, len(lines)))
        dice.shuffle(batches)
        with torch.no_grad():
            first = (for_heads(self.network.encoder(batch.ids)).flatten(0, 1) for batch in batches[:PARTS])
            self.network.heads.follow(torch.cat(list(first)))
        began, totals, seen = time.monotonic(), defaultdict(float), 0
        # Two threads that take whole batches lose less to a busy machine than two that share each product.
        with ThreadPoolExecutor(2, initializer=torch.set_num_threads, initargs=(1,)) as threads:
            for step, at in enumerate(range(0, len(batches), PARTS), start=1):
                parts = list(threads.map(self._slopes, batches[at : at + PARTS]))
                rate = rates[0] + (rates[1] - rates[0]) * at / len(batches)
                self._step([slopes for slopes, _, _ in parts], rate, min(1, step / WARMING_STEPS))
                self.network.heads.follow(torch.cat([states.flatten(0, 1) for _, _, states in parts]))
                lately += zip(batches[at : at + PARTS], (states for _, _, states in parts), strict=True)
                for _ in range(replays if step > 5 else 0):
                    self._replay(dice.sample(lately, REPLAYED_BATCHES))
                seen += sum(len(batch.lines) for batch in batches[at : at + PARTS])
                for name, loss in (each for _, part, _ in parts for each in part.items()):
                    totals[name] += loss.sum().item()
                if step % 25 == 0:
                    means = " ".join(f"{name} {total / seen:.3f}" for name, total in totals.items())
                    yield f"{step}/{len(batches) // PARTS} steps, {time.monotonic() - began:.0f} s: {means}"
                    totals, seen = defaultdict(float), 0
        # The encoder has all but stopped by the end of the last round, so its latest states still hold.
        steps = SETTLING_PASSES * len(lately) // PARTS if rates[1] == 0 else 0
        heads = self.dense.param_groups[1]
        for step in range(steps):
            heads["lr"] = heads["peak"] * 0.4 * (1 - step / steps)
            self._replay(dice.sample(lately, PARTS))

    def _slopes(self, batch: Batch) -> tuple[Sequence[Tensor], dict[str, Tensor], Tensor]:
        states = for_heads(self.network.encoder(batch.ids))
        parts = losses(self.network(batch, states), batch)
        loss = sum(parts.values())
        for line, size in zip(batch.lines, loss.tolist(), strict=True):
            self.learned[line.written] = size < LEARNED_LOSS
        slopes = torch.autograd.grad((loss * (loss > KNOWN_LOSS)).sum() / LINES_IN_A_STEP, self._all)
        return slopes, parts, states.detach()

    def _replay(self, batches: Sequence[tuple[Batch, Tensor]]) -> None:
        self.dense.zero_grad()
        for batch, states in batches:
            (sum(losses(self.network(batch, states), batch).values()).sum() / LINES_IN_A_STEP).backward()
        torch.nn.utils.clip_grad_norm_(self.network.heads.parameters(), 2.0)
        # Only the heads have slopes now.
        self.dense.step()

    def _step(self, parts: Sequence[Sequence[Tensor]], rate: float, warmed: float) -> None:
        for weight, first, *others in zip(self._all, *parts, strict=True):
            weight.grad = (
                sum(others, first).coalesce() if first.is_sparse else sum(others, first).contiguous()
            )
        torch.nn.utils.clip_grad_norm_(self._dense, 2.0)
        for optimiser in (self.dense, self.sparse):
            for group in optimiser.param_groups:
                group["lr"] = group["peak"] * rate * (1 if group is self.dense.param_groups[1] else warmed**2)
            optimiser.step()
