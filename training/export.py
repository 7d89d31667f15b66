"""Shrink the trained network to four bits, and write it where the product loads it."""

import json
import os
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from hearthside.language.pieces import model_words
from hearthside.language.scheme import EMERGENCIES
from training import linear, meaning
from training.network import WIDTH, Heads, SpanFinder, for_heads
from training.recentring import recentred
from training.tuning import Network
from training.turns import Turn

# onnxruntime reports to its maker unless this is set before it is first imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnx
from onnxruntime.quantization import quantize_dynamic
from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer


class _Encoder(nn.Module):
    def __init__(self, network: Network, projection: nn.Linear) -> None:
        super().__init__()
        self.encoder, self.projection = network.encoder, projection

    def forward(self, ids: Tensor) -> tuple[Tensor, Tensor]:
        states = self.encoder(ids)
        return for_heads(states), nn.functional.normalize(self.projection(meaning.features(states)[None])[0])


class _Heads(nn.Module):
    def __init__(self, heads: Heads, finder: SpanFinder) -> None:
        super().__init__()
        self.heads, self.finder = heads, finder

    def forward(self, states: Tensor, opens: Tensor, asked: Tensor) -> list[Tensor]:
        scores = self.heads(states, opens, asked)
        danger, act, subject = (part.softmax(-1) for part in (scores.danger, scores.act, scores.subject))
        tags = self.finder(self.heads.evened(states), opens, act)
        return [danger, act, subject, scores.state.sigmoid(), *(part.softmax(-1) for part in tags)]


def _alarm(network: Network, turns: Sequence[Turn], size: int) -> np.ndarray:
    """For each piece, the log of how much likelier it is in an emergency than in harmless talk."""
    counts = np.zeros((2, size))
    for turn in turns:
        if turn.dangers[0] == "none" or turn.dangers[0] in EMERGENCIES:
            pieces = network.pieces.each([word.folded for word in model_words(turn.text)])
            counts[int(turn.dangers[0] != "none"), [piece for word in pieces for piece in word]] += 1
    harmless, danger = counts / counts.sum(1, keepdims=True) + 2e-5
    return np.log(danger / harmless).astype(np.float16)


def export(
    network: Network, vocabulary: Mapping[str, float], projection: nn.Linear, turns: Sequence[Turn], to: Path
) -> None:
    """Everything but the heads, which are then fitted to this encoder."""
    to.mkdir(exist_ok=True)
    (to / "vocabulary.json").write_text(json.dumps(vocabulary, ensure_ascii=False, separators=",:"), "utf-8")
    np.save(to / "alarm.npy", _alarm(network, turns, len(vocabulary)))
    np.save(to / "ngrams.npy", linear.dangers())
    np.save(to / "phrasing.npy", linear.acts())
    network.encoder.merge()
    with tempfile.TemporaryDirectory() as scratch:
        full = Path(scratch) / "full.onnx"
        _write(_Encoder(network, projection), {"ids": torch.arange(9)[None]}, full)
        model = onnx.load(full)
    [pieces] = [node.name for node in model.graph.node if "encoder.pieces.weight" in node.input]
    tables = [node.name for node in model.graph.node if node.op_type == "Gather" and node.name != pieces]
    # Level 4 does the sums in eight bits, which is twice as quick.
    shrink = MatMulNBitsQuantizer(
        model,
        block_size=64,
        is_symmetric=False,
        accuracy_level=4,
        op_types_to_quantize=("MatMul", "Gather"),
        nodes_to_exclude=tables,
    )
    shrink.process()
    onnx.save(recentred(shrink.model.model, network, turns), to / "encoder.onnx")


def export_heads(heads: Heads, finder: SpanFinder, to: Path) -> None:
    zero = torch.zeros(1, dtype=torch.long)
    inputs = {"states": torch.zeros(1, 9, 2 * WIDTH), "open": zero, "asked": zero}
    with tempfile.TemporaryDirectory() as scratch:
        _write(_Heads(heads, finder), inputs, full := Path(scratch) / "full.onnx")
        # Seven-bit weights cannot overflow on processors without VNNI, so all machines agree.
        quantize_dynamic(full, to / "heads.onnx", per_channel=True, reduce_range=True)


def _write(module: nn.Module, inputs: dict[str, Tensor], path: Path) -> None:
    first = next(iter(inputs))
    torch.onnx.export(
        module.eval(), tuple(inputs.values()), path, input_names=list(inputs),
        dynamic_axes={first: {1: "pieces"}}, opset_version=20, dynamo=False,
    )  # fmt: skip
