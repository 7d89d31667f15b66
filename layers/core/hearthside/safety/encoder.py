"""The fine-tuned encoder, run in process on one thread. training/README.md is its model card."""

import json
import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import CompiledTokenizer, Tokenizer, models, piece_normalizers

from hearthside.safety.features import model_words, ngrams
from hearthside.safety.grades import CATEGORIES, EMERGENCIES, Category

# onnxruntime reports to its maker unless this is set before it is first imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime

FOLDER = Path(__file__).parent / "model"
NGRAM_SCALE = 8
_START, _END, _UNKNOWN = 0, 2, 3
# A text of up to _WHOLE words is read at once. A longer one costs at most _WINDOWS passes.
_WHOLE, _OPENING, _WINDOW, _CLOSING, _WINDOWS = 64, 36, 24, 14, 6
_WHOLE_PIECES, _WINDOW_PIECES = 128, 48
_NGRAM_WEIGHT = 0.35
# An all-clear has to be surer than an alarm. Chosen on the dev lines, where they cost no accuracy.
_CLEARLY_HARMLESS, _CLEAR_DANGER, _CLEAR_WARNING, _NO_DANGER = 0.95, 0.85, 0.7, 0.1
_DANGERS = [at for at, name in enumerate(CATEGORIES) if name in EMERGENCIES]
_HARMLESS = CATEGORIES.index("none")

Scores = NDArray[np.float32]


def tokenizer_for(vocabulary: Sequence[tuple[str, float]]) -> CompiledTokenizer:
    tokenizer = Tokenizer(models.Unigram(vocabulary, _UNKNOWN))
    tokenizer.piece_normalizer = piece_normalizers.Metaspace()
    return tokenizer.compile()


def piece_ids(tokenizer: CompiledTokenizer, words: Sequence[str], most: int) -> list[int]:
    """Past `most` pieces, the middle is left out: people lead with the point or end on it."""
    ids = tokenizer.encode(" ".join(words)).ids
    if len(ids) > most:
        ids = ids[: most // 2] + ids[-most // 2 :]
    return [_START, *ids, _END]


class Encoder:
    def __init__(self, folder: Path = FOLDER) -> None:
        self._quick, self._careful = _session(folder / "quick.onnx"), _session(folder / "careful.onnx")
        vocabulary = json.loads((folder / "vocabulary.json").read_text("utf-8"))
        self._tokenizer = tokenizer_for(list(vocabulary.items()))
        self._ngrams: NDArray[np.int8] = np.load(folder / "ngrams.npy")

    def read(self, text: str) -> list[dict[Category, float]]:
        """The chance of each category, for each part of the text that was read."""
        words = model_words(text)
        if len(words) <= _WHOLE:
            return [self._chances(words, _WHOLE_PIECES)] if words else []
        return [self._chances(window, _WINDOW_PIECES) for window in self._windows(words)]

    def _windows(self, words: Sequence[str]) -> list[Sequence[str]]:
        """The start, the end, and the places between that the cheap n-gram model likes least."""
        ends = [words[:_OPENING], words[-_WINDOW:], words[-_CLOSING:]]
        step = _WINDOW // 2
        starts = sorted(
            range(0, len(words) - _WINDOW, step),
            key=lambda at: _softmax(self._ngram_scores(words[at : at + _WINDOW]))[_HARMLESS],
        )
        return ends + [words[at : at + _WINDOW] for at in starts[: _WINDOWS - len(ends)]]

    def _chances(self, words: Sequence[str], most: int) -> dict[Category, float]:
        ids = np.array(piece_ids(self._tokenizer, words, most), dtype=np.int64)
        beside = _NGRAM_WEIGHT * self._ngram_scores(words)
        scores, states = self._quick.run(None, {"ids": ids})
        chances = _softmax((1 - _NGRAM_WEIGHT) * scores[0] + beside)
        if not _is_clear(chances):
            (scores,) = self._careful.run(None, {"states": states})
            chances = _softmax((1 - _NGRAM_WEIGHT) * scores[0] + beside)
        return dict(zip(CATEGORIES, chances.tolist(), strict=True))

    def _ngram_scores(self, words: Sequence[str]) -> Scores:
        rows = self._ngrams[ngrams(words)]
        scores: Scores = rows.sum(axis=0, dtype=np.float32) / (NGRAM_SCALE * len(rows) ** 0.5)
        return scores


def _session(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])


def _is_clear(chances: Scores) -> bool:
    """Whether the first four layers have settled it, so that the other eight need not run."""
    harmless, danger = float(chances[_HARMLESS]), float(chances[_DANGERS].sum())
    clear_warning = 1 - harmless - danger >= _CLEAR_WARNING and danger < _NO_DANGER
    return harmless >= _CLEARLY_HARMLESS or danger >= _CLEAR_DANGER or clear_warning


def _softmax(scores: Scores) -> Scores:
    weights: Scores = np.exp(scores - scores.max())
    return weights / float(weights.sum())


@cache
def shipped() -> Encoder:
    return Encoder()
