"""The fine-tuned encoder and its heads. A pass runs on one thread. training/README.md is the model card."""

import json
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hearthside.base.once import once_a_request
from hearthside.language.ngrams import DECIDE_THE_DANGER, SCALE, ngrams, phrasing
from hearthside.language.pieces import Pieces, model_words
from hearthside.language.scheme import (
    ACTS,
    CATEGORIES,
    EMERGENCIES,
    OPENS,
    OUTER_KINDS,
    STATES,
    SUBJECTS,
    Act,
    Category,
    Open,
    Span,
    State,
    Subject,
)
from hearthside.language.spans import spans_in
from hearthside.language.tokens import Word

# onnxruntime reports to its maker unless this is set before it is first imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime

FOLDER = Path(__file__).parent / "weights"
# Time goes by the piece. Of a longer text, the opening, the close and three alarming places are read.
_WHOLE, _OPENING, _WINDOW, _BETWEEN = 80, 40, 20, 3
# The linear models' shares of the vote, chosen on the dev lines.
_DANGER_VOTE, _ACT_VOTE = 0.55, 0.4

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class EncodedPassage:
    """A stretch of words as the encoder left it, before anything is known of what is open."""

    words: Sequence[Word]
    firsts: Sequence[int]
    states: Floats
    vector: Floats
    has_question_mark: bool


class Findings(NamedTuple):
    """The chance of each label, and the spans."""

    dangers: dict[Category, float]
    acts: dict[Act, float]
    subjects: dict[Subject, float]
    states: dict[State, float]
    spans: list[Span]


class Reader:
    def __init__(self, folder: Path = FOLDER) -> None:
        self._encoder, self._heads = session(folder / "encoder.onnx"), session(folder / "heads.onnx")
        self._pieces = Pieces(json.loads((folder / "vocabulary.json").read_bytes()))
        # For each piece, how much likelier it is in danger than in ordinary talk.
        self._alarm: list[float] = np.load(folder / "alarm.npy").tolist()
        self._ngrams: NDArray[np.int8] = np.load(folder / "ngrams.npy")
        self._phrasing: NDArray[np.int8] = np.load(folder / "phrasing.npy")

    def encode(self, text: str, most: int | None = None) -> list[EncodedPassage]:
        """The costly step. The opening comes first, and `most` limits the number of passages."""
        words = model_words(text)
        pieces = self._pieces.each([word.folded for word in words])
        parts = self._parts(pieces)[:most] if words else []
        joined = [self._pieces.joined(pieces[part]) for part in parts]
        encoded = _passes(self._encoder, tuple(tuple(ids) for ids, _ in joined))
        return [
            EncodedPassage(words[part], firsts, states, vector[0], "?" in text)
            for part, (_, firsts), (states, vector) in zip(parts, joined, encoded, strict=True)
        ]

    def find(self, passage: EncodedPassage, open_: Open) -> Findings:
        given = {
            "states": passage.states,
            "open": np.array([OPENS.index(open_)], dtype=np.int64),
            "asked": np.array([passage.has_question_mark], dtype=np.int64),
        }
        dangers, acts, subjects, states, tags, medicine_tags = (
            out[0] for out in self._heads.run(None, given)
        )
        said = [word.folded for word in passage.words]
        if open_ not in DECIDE_THE_DANGER:
            dangers = _voted(dangers, self._ngrams[ngrams(said)], _DANGER_VOTE)
        acts = _voted(acts, self._phrasing[phrasing(said, open_)], _ACT_VOTE)
        act, firsts = ACTS[int(acts.argmax())], list(passage.firsts)
        return Findings(
            dict(zip(CATEGORIES, dangers.tolist(), strict=True)),
            dict(zip(ACTS, acts.tolist(), strict=True)),
            dict(zip(SUBJECTS, subjects.tolist(), strict=True)),
            dict(zip(STATES, states.tolist(), strict=True)),
            spans_in(passage.words, tags[firsts], OUTER_KINDS, act)
            + spans_in(passage.words, medicine_tags[firsts], ("med",), act),
        )

    def hint_of_danger(self, text: str) -> float:
        """The linear model's chance of an emergency."""
        rows = self._ngrams[ngrams([word.folded for word in model_words(text)])]
        chances = _voted(np.ones(len(CATEGORIES), np.float32), rows, 1).tolist()
        return float(
            sum(chance for name, chance in zip(CATEGORIES, chances, strict=True) if name in EMERGENCIES)
        )

    def _parts(self, pieces: Sequence[Sequence[int]]) -> list[slice]:
        ends = np.cumsum([0, *map(len, pieces)])
        if ends[-1] <= _WHOLE:
            return [slice(None)]

        def window(start: int, size: int) -> slice:
            return slice(start, max(start + 1, int(np.searchsorted(ends, ends[start] + size, "right")) - 1))

        opening = window(0, _OPENING)
        close = slice(min(len(pieces) - 1, int(np.searchsorted(ends, ends[-1] - _WINDOW))), len(pieces))
        alarm = [max(self._alarm[piece] for piece in word) for word in pieces]
        between = [window(at, _WINDOW) for at in range(0, close.start - 4, 3)]
        between.sort(key=lambda part: -sum(sorted(alarm[part])[-5:]))
        chosen: list[slice] = []
        for part in between:
            if len(chosen) < _BETWEEN and all(abs(part.start - other.start) >= 8 for other in chosen):
                chosen.append(part)
        return [opening, *chosen, close]


@once_a_request
def _passes(
    encoder: onnxruntime.InferenceSession, passages: tuple[tuple[int, ...], ...]
) -> list[list[Floats]]:
    """Texts that differ only in case or punctuation have the same pieces, and so share their passes."""

    def run(ids: tuple[int, ...]) -> list[Floats]:
        outputs: list[Floats] = encoder.run(None, {"ids": np.array([ids], dtype=np.int64)})
        return outputs

    if len(passages) < 2:
        return list(map(run, passages))
    # A pool for each text, so that an emergency's passages never queue behind another text's.
    with ThreadPoolExecutor(os.cpu_count(), "passage") as pool:
        return list(pool.map(run, passages))


def _voted(chances: Floats, rows: NDArray[np.int8], share: float) -> Floats:
    """The encoder's chances, joined with those of a linear model's rows for the same words."""
    theirs = rows.sum(axis=0, dtype=np.float32) / (SCALE * len(rows) ** 0.5)
    both = (chances + 1e-9) ** (1 - share) * np.exp(share * (theirs - theirs.max()))
    joined: Floats = both / both.sum()
    return joined


def session(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])


@cache
def shipped() -> Reader:
    return Reader()
