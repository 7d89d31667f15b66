"""The linear models that vote on the danger and the act, beside the encoder.

Each sees every labelled line several times for the cost of a few of the encoder's steps, and its mistakes are
other ones than the encoder's.
"""

import random

import numpy as np
import torch
from torch import nn

from hearthside.language.ngrams import ACT_BUCKETS, BUCKETS, DECIDE_THE_DANGER, SCALE, ngrams, phrasing
from hearthside.language.scheme import ACTS, CATEGORIES
from training import public
from training.noise import misspelled
from training.overlap import held_out
from training.tuning import any_of, danger_losses
from training.turns import HERE, Turn, conversations, key_of, plain_turns, sentences
from training.varying import Varier

PASSES, BATCH, ROWS_OF_A_SOURCE = 4, 128, 1200


def _written() -> list[Turn]:
    return [*conversations(HERE.glob("conversations/*.txt")), *plain_turns()]


def _lines() -> list[tuple[list[str], Turn]]:
    turns = sentences(HERE.glob("sentences/*/*.txt"))
    turns += [turn for turn in _written() if turn.open not in DECIDE_THE_DANGER]
    labels = public.labels_in(HERE.glob("labels/*.txt"))
    for source in public.TRAINING_SOURCES:
        rows = sorted(
            (public.hash_of(turn.text), turn)
            for turn in {row.text: row for row in public.turns(source, "train", labels)}.values()
        )
        turns += [turn for at, (row, turn) in enumerate(rows) if row in labels or at < ROWS_OF_A_SOURCE]
    unseen = held_out() | public.held_out()
    return [(key.split(), turn) for turn in turns if (key := key_of(turn.text)) and key not in unseen]


def dangers() -> np.ndarray:
    dice, lines = random.Random(1), _lines()
    bag = nn.EmbeddingBag.from_pretrained(
        torch.zeros(BUCKETS, len(CATEGORIES)), freeze=False, mode="sum", sparse=True
    )
    optimiser = torch.optim.Adagrad(bag.parameters(), lr=0.35, initial_accumulator_value=1e-5)
    clean = [(np.array(ngrams(words)), words, turn) for words, turn in lines]
    for _ in range(PASSES):
        dice.shuffle(clean)
        for at in range(0, len(clean), BATCH):
            batch = clean[at : at + BATCH]
            rows = [
                np.array(ngrams(misspelled(words, 0.3, dice))) if dice.random() < 0.15 else row
                for row, words, _ in batch
            ]
            sizes = torch.tensor([len(row) for row in rows])
            scores = (
                bag(torch.from_numpy(np.concatenate(rows)), sizes.cumsum(0) - sizes) / sizes.sqrt()[:, None]
            )
            optimiser.zero_grad()
            sum(danger_losses(scores, [turn for _, _, turn in batch]).values()).mean().backward()
            optimiser.step()
    return _in_whole_numbers(bag)


def acts() -> np.ndarray:
    dice, unseen = random.Random(1), held_out() | public.held_out()
    turns = _written()
    turns += [turn for turn in public.turns("intents_massive_en", "train", {})[::3] if turn.acts]
    turns = [turn for turn in turns if key_of(turn.text) not in unseen]
    vary = Varier(turns, dice)
    bag = nn.EmbeddingBag.from_pretrained(
        torch.zeros(ACT_BUCKETS, len(ACTS)), freeze=False, mode="sum", sparse=True
    )
    optimiser = torch.optim.Adagrad(bag.parameters(), lr=0.6, initial_accumulator_value=1e-6)
    for _ in range(PASSES):
        shown = [vary(turn) for turn in dice.sample(turns, len(turns))]
        for at in range(0, len(shown), BATCH):
            batch = shown[at : at + BATCH]
            rows = [phrasing(line.words, line.turn.open) for line in batch]
            sizes = torch.tensor([len(row) for row in rows])
            scores = (
                bag(torch.from_numpy(np.concatenate(rows)), sizes.cumsum(0) - sizes) / sizes.sqrt()[:, None]
            )
            optimiser.zero_grad()
            any_of(scores, ACTS, [line.turn.acts for line in batch]).mean().backward()
            optimiser.step()
    return _in_whole_numbers(bag)


def _in_whole_numbers(bag: nn.EmbeddingBag) -> np.ndarray:
    return (bag.weight.detach() * SCALE).round().clamp(-127, 127).to(torch.int8).numpy()
