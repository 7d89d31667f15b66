"""A labelled turn, and the files of model-written ones. LABELS.md describes their format."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, get_args

from hearthside.language.pieces import model_words
from hearthside.language.scheme import ACTS, CATEGORIES, OPENS, STATES, SUBJECTS, SpanKind

HERE = Path(__file__).parent
_MARK = re.compile(r"\[(\w+) |\]")
# These files were written before `today` was a level, and their harmless lines include aches and mishaps.
_MAY_BE_TODAY = ("health", "lookalikes", "twins", "mixed", "plain", "devanagari", "latin", "dev", "test")


class Span(NamedTuple):
    kind: str
    start: int
    end: int


@dataclass(frozen=True)
class Turn:
    """Any of several dangers or acts may be right. No acts, or None, means that it was not labelled."""

    text: str
    origin: str
    language: str
    dangers: tuple[str, ...] = ("none",)
    acts: tuple[str, ...] = ()
    open: str = "none"
    subject: str | None = None
    states: tuple[str, ...] | None = None
    spans: tuple[Span, ...] | None = None


def key_of(text: str) -> str:
    """Two lines with one key are the same line to the model."""
    return " ".join(word.folded for word in model_words(text))


def conversations(paths: Iterable[Path]) -> list[Turn]:
    turns = []
    for path in sorted(paths):
        for number, line in _lines(path):
            try:
                turns += [] if line.startswith("#") else [parsed(line, path.stem)]
            except (ValueError, IndexError) as error:
                raise ValueError(f"{path}, line {number}: {error}") from error
    return turns


def plain_turns() -> list[Turn]:
    """Short, plain turns. The encoder reads those well already, so only the small models learn from them."""
    return conversations(HERE.glob("plain/*.txt"))


def parsed(line: str, origin: str) -> Turn:
    head, marked = line.split(" | ", 1)

    def labels(sign: str, known: Iterable[str]) -> tuple[str, ...]:
        return tuple(_known(label[1:], known) for label in head.split() if label[0] == sign)

    [main] = [label for label in head.split() if label[0] not in "@!+"]
    act, _, subject = main.partition(":")
    text, spans = _unmarked(marked)
    return Turn(
        text,
        origin,
        language=origin[:2],
        dangers=labels("!", CATEGORIES) or ("none",),
        acts=(_known(act, ACTS),),
        open=(*labels("@", OPENS), "none")[0],
        subject=_known(subject, SUBJECTS) if subject else None,
        states=labels("+", STATES),
        spans=spans,
    )


def _known(label: str, known: Iterable[str]) -> str:
    if label not in known:
        raise ValueError(f"unknown label {label!r}")
    return label


def _unmarked(marked: str) -> tuple[str, tuple[Span, ...]]:
    text, spans, begun, at = "", [], [], 0
    for mark in _MARK.finditer(marked):
        text, at = text + marked[at : mark.start()], mark.end()
        if mark[1]:
            begun.append((_known(mark[1], get_args(SpanKind)), len(text)))
        else:
            spans.append(Span(*begun.pop(), len(text)))
    if begun:
        raise ValueError("a span is not closed")
    return text + marked[at:], tuple(sorted(spans, key=lambda span: (span.start, span.kind == "med")))


def sentences(paths: Iterable[Path]) -> list[Turn]:
    """Files of single sentences graded for danger alone, in which `## label` starts a section."""
    turns = []
    for path in sorted(paths):
        label, language = "", path.parent.name if len(path.parent.name) == 2 else path.stem[-2:]
        for _, line in _lines(path):
            if line.startswith("## "):
                label = line[3:]
                continue
            dangers = _dangers(label, path.stem)
            acts = ("report", "get_help") if "none" not in dangers else ()
            pasted = label.endswith("_text")
            origin = f"{path.parent.name}/{path.stem}"
            turns.append(Turn(line, origin, language, dangers, acts, "pasted" if pasted else "none"))
    return turns


def _dangers(label: str, file: str) -> tuple[str, ...]:
    if label == "lookalike" and file.startswith(_MAY_BE_TODAY):
        return "none", "today"
    merged = {"lookalike": "none", "everyday": "none", "genuine_text": "none", "scam_text": "scam"}
    since_split = {"help": ("missing",), "unease": ("today",)}
    return _known(merged.get(label, label), CATEGORIES), *since_split.get(label, ())


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    lines = enumerate(map(str.strip, path.read_text("utf-8").splitlines()), start=1)
    return ((number, line) for number, line in lines if line)
