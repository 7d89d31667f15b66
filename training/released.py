"""Taking up released weights again, so that training goes on from them and not from the base model."""

import json
import subprocess
from collections.abc import Mapping

import onnx
import torch
from onnx.numpy_helper import to_array
from torch import Tensor, nn

from hearthside.language.model import FOLDER
from training.network import Encoder, Heads
from training.tuning import Network
from training.turns import HERE

# The change that tuning made has a low rank, and this many passes find it.
_RANK, _PASSES = 40, 8


def _file(commit: str, name: str) -> bytes:
    path = (FOLDER / name).relative_to(HERE.parent).as_posix()
    return subprocess.check_output(["git", "show", f"{commit}:{path}"], cwd=HERE)


def vocabulary(commit: str) -> dict[str, float]:
    return json.loads(_file(commit, "vocabulary.json"))


@torch.no_grad()
def network(commit: str) -> Network:
    pieces = vocabulary(commit)
    encoder, heads = Encoder(list(pieces)), Heads()
    _load_encoder(encoder, onnx.load_from_string(_file(commit, "encoder.onnx")).graph)
    _load_heads(heads, onnx.load_from_string(_file(commit, "heads.onnx")).graph)
    return Network(pieces, encoder, heads)


def _tensors(graph: onnx.GraphProto) -> dict[str, Tensor]:
    return {each.name: torch.from_numpy(to_array(each).astype("float32")) for each in graph.initializer}


def _halves(packed: Tensor) -> Tensor:
    """Each byte holds two numbers of four bits, the low one first."""
    return torch.stack([packed % 16, packed // 16], -1).flatten(-2)


def _bounds(numbers: Tensor, steps: Tensor, zeros: Tensor) -> tuple[Tensor, Tensor]:
    """The least and the most that each weight can have been before it was rounded."""
    middle = numbers.view(*steps.shape, -1) - zeros[..., None]
    return ((middle - 0.5) * steps[..., None]).flatten(1), ((middle + 0.5) * steps[..., None]).flatten(1)


def _unrounded(base: Tensor, least: Tensor, most: Tensor) -> Tensor:
    """The base weights plus a change of low rank, which round to the released ones.

    Training cannot start from the rounded weights themselves, since the next rounding would undo all of its
    small changes.
    """
    change, least, most = (least + most) / 2 - base, least - base, most - base
    basis = torch.randn(base.shape[1], _RANK)
    for _ in range(3):
        basis = torch.linalg.qr(change.T @ (change @ basis)).Q
    for _ in range(_PASSES):
        basis = torch.linalg.qr(change.T @ (change @ basis)).Q
        change = (change @ basis @ basis.T).clamp_(least, most)
    return base + change


def _load_encoder(encoder: Encoder, graph: onnx.GraphProto) -> None:
    found = _tensors(graph)
    norms = {name.removeprefix("encoder."): weight for name, weight in found.items() if "norm." in name}
    encoder.load_state_dict(norms, strict=False)
    for node in graph.node:
        if node.op_type == "GatherBlockQuantized":
            numbers, _, steps, zeros = node.input
            encoder.pieces.weight.clamp_(*_bounds(found[numbers], found[steps], found[zeros]))
        elif node.op_type == "MatMulNBits" and node.name.startswith("/encoder/"):
            numbers, steps, zeros = (found[name] for name in node.input[1:])
            layer = encoder.get_submodule(".".join(node.name.split("/")[2:-1]))
            layer.weight = _unrounded(layer.weight, *_bounds(_halves(numbers), steps, _halves(zeros)))


def _load_heads(heads: Heads, graph: onnx.GraphProto) -> None:
    found = _tensors(graph)
    weights = {name: found[f"heads.{name}"] for name in heads.state_dict() if f"heads.{name}" in found}
    for name, part in heads.named_children():
        if isinstance(part, nn.Embedding):
            weights[f"{name}.weight"] = _in_floats(found, f"heads.{name}.weight")
    for node in graph.node:
        if node.op_type == "MatMulInteger" and node.name.startswith("/heads/"):
            matrix = _in_floats(found, node.input[1].removesuffix("_quantized"))
            weights[f"{node.name.split('/')[2]}.weight"] = matrix.T
    # The layers that tag spans in the rounds do not ship, and so start afresh.
    heads.load_state_dict(weights, strict=False)


def _in_floats(found: Mapping[str, Tensor], name: str) -> Tensor:
    return (found[f"{name}_quantized"] - found[f"{name}_zero_point"]) * found[f"{name}_scale"]
