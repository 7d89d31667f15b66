"""The multilingual encoder, the small matrices that tune it, and the heads that read it in context."""

import json
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from hearthside.language.scheme import ACTS, CATEGORIES, OPENS, OUTER_KINDS, STATES, SUBJECTS

# The hub's client reports to its maker unless this is set before it is imported.
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
from huggingface_hub import hf_hub_download

BASE = "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"
REVISION = "4328cf26390c98c5e3c738b4460a05b95f4911f5"
WIDTH, HEADS, LAYERS, MIDDLE, PLACES = 768, 12, 12, 7, 192
RANK, HIDDEN, TAG_HIDDEN, SPAN_HIDDEN = 32, 384, 192, 256
_TAGS = 1 + 2 * len(OUTER_KINDS) + 3


def base_file(name: str) -> Path:
    return Path(hf_hub_download(BASE, name, revision=REVISION))


def base_vocabulary() -> dict[str, float]:
    return dict(json.loads(base_file("tokenizer.json").read_text("utf-8"))["model"]["vocab"])


def _in_eight_bits(weight: Tensor) -> Callable[[Tensor], Tensor]:
    """Multiplication by a fixed matrix, which whole numbers do at twice the pace of floats."""
    # Seven-bit weights cannot overflow on processors without VNNI.
    steps = weight.abs().amax(1) / 63
    zeros = torch.zeros(len(weight), dtype=torch.long)
    packed = torch.ops.quantized.linear_prepack(
        torch.quantize_per_channel(weight.contiguous(), steps, zeros, 0, torch.qint8), None
    )

    def multiply(rows: Tensor) -> Tensor:
        size = rows.abs().amax(1, keepdim=True).clamp_(min=1e-20)
        return torch.ops.quantized.linear_dynamic(rows / size, packed, False).mul_(size)

    return multiply


class _Fixed(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, given: Tensor, layer: "Tuned") -> Tensor:
        context.layer = layer
        return layer.forwards(given / layer.spread).add_(layer.bias)

    @staticmethod
    def backward(context: Any, slope: Tensor) -> tuple[Tensor, None]:
        # Lines that the model already gets right are given no slope, and cost nothing here.
        rows = slope[:, :16].any(1)
        if rows.all():
            return context.layer.backwards(slope), None
        passed = slope.new_zeros(len(slope), len(context.layer.spread))
        if rows.any():
            passed[rows] = context.layer.backwards(slope[rows])
        return passed, None


class Tuned(nn.Module):
    """A frozen linear layer, with a learned change of low rank beside it (LoRA)."""

    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        super().__init__()
        self.weight, self.bias = weight, bias
        self.down = nn.Parameter(torch.randn(RANK, weight.shape[1]) / weight.shape[1] ** 0.5)
        self.up = nn.Parameter(torch.zeros(len(weight), RANK))
        self.spread: Tensor | None = None

    def forward(self, lines: Tensor) -> Tensor:
        given = lines.flatten(0, 1)
        if self.spread is None:
            # A few channels are far larger than the rest, and would use up the eight bits.
            self.spread = given.detach().abs().amax(0).clamp(min=0.5).sqrt()
            self.forwards = _in_eight_bits(self.weight * self.spread)
            self.backwards = _in_eight_bits(self.weight.T)
        changed = torch.addmm(_Fixed.apply(given, self), given @ self.down.T, self.up.T)
        return changed.view(*lines.shape[:2], -1)

    def merged(self) -> nn.Linear:
        linear = nn.Linear(*self.weight.T.shape)
        linear.load_state_dict({"weight": self.weight + self.up @ self.down, "bias": self.bias})
        return linear


def _norm(weights: dict[str, Tensor], name: str) -> nn.LayerNorm:
    norm = nn.LayerNorm(WIDTH)
    norm.load_state_dict({part: weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias")})
    return norm


class Layer(nn.Module):
    def __init__(self, weights: dict[str, Tensor], name: str) -> None:
        super().__init__()

        def tuned(*parts: str) -> Tuned:
            kinds = ("weight", "bias")
            return Tuned(*(torch.cat([weights[f"{name}.{part}.{kind}"] for part in parts]) for kind in kinds))

        self.attend = tuned("attention.self.query", "attention.self.key", "attention.self.value")
        self.mix = tuned("attention.output.dense")
        self.widen, self.narrow = tuned("intermediate.dense"), tuned("output.dense")
        self.mixed_norm = _norm(weights, f"{name}.attention.output")
        self.norm = _norm(weights, f"{name}.output")

    def forward(self, states: Tensor) -> Tensor:
        lines = len(states)
        parts = self.attend(states).view(lines, -1, 3 * HEADS, WIDTH // HEADS).transpose(1, 2).split(HEADS, 1)
        attended = functional.scaled_dot_product_attention(*parts, scale=(WIDTH // HEADS) ** -0.5)
        states = self.mixed_norm(states + self.mix(attended.transpose(1, 2).reshape(lines, -1, WIDTH)))
        return self.norm(states + self.narrow(functional.gelu(self.widen(states))))


class Encoder(nn.Module):
    """Reads the words alone. What is open reaches only the heads, so one pass serves any context."""

    def __init__(self, vocabulary: Sequence[str]) -> None:
        super().__init__()
        weights = load_file(base_file("model.safetensors"))
        place_of = {piece: at for at, piece in enumerate(base_vocabulary())}
        kept = weights["embeddings.word_embeddings.weight"][[place_of[piece] for piece in vocabulary]]
        self.pieces = nn.Embedding.from_pretrained(kept, freeze=False, sparse=True)
        # The base model counts places from 2.
        places = weights["embeddings.position_embeddings.weight"][2 : PLACES + 2]
        self.places = places + weights["embeddings.token_type_embeddings.weight"]
        self.norm = _norm(weights, "embeddings")
        self.layers = nn.ModuleList(Layer(weights, f"encoder.layer.{at}") for at in range(LAYERS))

    def forward(self, ids: Tensor) -> list[Tensor]:
        """The states after each layer. The lines are all of one length, so that no time goes on padding."""
        states = [self.norm(self.pieces(ids) + self.places[: ids.shape[1]])]
        for layer in self.layers:
            states.append(layer(states[-1]))
        return states

    def merge(self) -> None:
        """Fold what was learned into plain layers, for export."""
        for layer in self.layers:
            for name, part in list(layer.named_children()):
                if isinstance(part, Tuned):
                    setattr(layer, name, part.merged())


def for_heads(states: Sequence[Tensor]) -> Tensor:
    """The last layer, and a middle one that still tells one word from the next."""
    return torch.cat([states[-1], states[MIDDLE]], -1)


class Scores(NamedTuple):
    """The first four have a row for each line. The tags have one for each piece: outside, first, further."""

    danger: Tensor
    act: Tensor
    subject: Tensor
    state: Tensor
    tags: Tensor
    medicine_tags: Tensor


class Heads(nn.Module):
    """Their own tags only teach the encoder about spans. Those of the span finder are the ones that ship."""

    _SIZES = (len(CATEGORIES), len(ACTS), len(SUBJECTS), len(STATES))

    def __init__(self) -> None:
        super().__init__()
        # Half of a state's size is common to all states. Left in, it drowns what is open and slows learning.
        self.register_buffer("middle", torch.zeros(2 * WIDTH))
        self.register_buffer("spread", torch.zeros(2 * WIDTH))
        self.word, self.word_open = nn.Linear(2 * WIDTH, HIDDEN), nn.Embedding(len(OPENS), HIDDEN)
        self.line, self.line_open = nn.Linear(2 * WIDTH + HIDDEN, HIDDEN), nn.Embedding(len(OPENS), HIDDEN)
        self.asked = nn.Embedding(2, HIDDEN)
        self.labels = nn.Linear(2 * WIDTH + HIDDEN, sum(self._SIZES))
        self.neighbours, self.about_line = nn.Linear(3 * HIDDEN, TAG_HIDDEN), nn.Linear(HIDDEN, TAG_HIDDEN)
        self.tags = nn.Linear(TAG_HIDDEN, _TAGS)
        self.dropout = nn.Dropout(0.1)
        for table, size in (
            (self.word_open, 0.5),
            (self.line_open, 1.0),
            (self.asked, 0.3),
            (self.labels, 0),
        ):
            nn.init.normal_(table.weight, std=size)
        # Most turns tell of no state, and most words are in no span.
        self.labels.bias.data[-len(STATES) :] = -4
        self.tags.bias.data[[0, -3]] = 2

    def follow(self, states: Tensor) -> None:
        """Keep up with the encoder's states, a row for each piece, as it learns."""
        share = 0.02 if self.spread.any() else 1
        self.middle.lerp_(states.mean(0), share)
        self.spread.lerp_(states.std(0), share)

    def evened(self, states: Tensor) -> Tensor:
        return (states - self.middle) / self.spread

    def forward(self, states: Tensor, opens: Tensor, asked: Tensor) -> Scores:
        """`asked` is 1 for a line with a question mark, which alone tells some questions from statements."""
        states = self.evened(states)
        words = functional.gelu(self.word(states) + self.word_open(opens)[:, None])
        mean = self.dropout(states.mean(1))
        # A mean alone would let small talk drown the few words that matter.
        pooled = torch.cat([mean, words.amax(1)], 1)
        line = functional.gelu(self.line(pooled) + self.line_open(opens) + self.asked(asked))
        labels = self.labels(torch.cat([mean, 2 * self.dropout(line)], 1)).split(self._SIZES, 1)
        edge = torch.zeros_like(words[:, :1])
        beside = [torch.cat([edge, words[:, :-1]], 1), words, torch.cat([words[:, 1:], edge], 1)]
        near = self.neighbours(torch.cat(beside, -1)) + self.about_line(line)[:, None]
        tags = 2 * self.tags(functional.gelu(near))
        return Scores(*labels, tags[..., :-3], tags[..., -3:])


class SpanFinder(nn.Module):
    """Reads along the whole line both ways, knowing the act, since where a span ends depends on both."""

    def __init__(self) -> None:
        super().__init__()
        self.word = nn.Linear(2 * WIDTH, SPAN_HIDDEN)
        self.open, self.act = nn.Embedding(len(OPENS), SPAN_HIDDEN), nn.Linear(len(ACTS), SPAN_HIDDEN)
        self.along = nn.LSTM(SPAN_HIDDEN, SPAN_HIDDEN // 2, batch_first=True, bidirectional=True)
        self.tags = nn.Linear(2 * SPAN_HIDDEN, _TAGS)
        self.dropout = nn.Dropout(0.2)
        for table in (self.open, self.act):
            nn.init.normal_(table.weight, std=0.3)
        self.tags.bias.data[[0, -3]] = 2

    def forward(self, states: Tensor, opens: Tensor, acts: Tensor) -> tuple[Tensor, Tensor]:
        """Takes evened states and each act's chance. Gives the tags, and the medicine tags."""
        if self.training:
            # One mask for a whole line is far quicker to draw than one for each piece.
            states = states * self.dropout(torch.ones_like(states[:, :1]))
        words = functional.gelu(self.word(states) + (self.open(opens) + self.act(acts))[:, None])
        tags = self.tags(self.dropout(torch.cat([words, self.along(words)[0]], -1)))
        return tags[..., :-3], tags[..., -3:]
