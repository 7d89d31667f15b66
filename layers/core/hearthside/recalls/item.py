"""An item as its owner describes it, and the facts that checking it returns."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from hearthside.recalls.notice import Coverage, Notice, Source
from hearthside.recalls.owning import Owned

MAX_FIELD = 200

Match = Literal["confirmed", "likely", "possible", "none"]
Verdict = Literal["stop using it", "fix it first", "check the label", "no recall found"]
Topic = Literal["brand", "model", "model_again", "date", "lot", "serial", "looks", "feature", "company"]
Reason = Literal[
    "model",
    "whole_line",
    "label",
    "owner",
    "when_bought",
    "near_model",
    "other_brand",
    "brand",
    "resembles",
    "other_kind",
    "kind",
]

# Worst first.
MATCHES: tuple[Match, ...] = ("confirmed", "likely", "possible", "none")
VERDICTS: tuple[Verdict, ...] = ("stop using it", "fix it first", "check the label", "no recall found")


class ItemError(ValueError):
    """A description that cannot be checked."""


@dataclass(frozen=True)
class Item:
    """`label` is the date, lot or serial read from the label.

    `answers` holds, by recall number, the owner's yes or no to "is yours the one described?".
    `is_medicine` is for a caller that knows more names of medicines than the vocabulary does.
    `seems_consumed` is a guess that it is a food, a medicine or a cosmetic. It hides no notice of its brand.
    `made` is the date from the label, where `label` has since become its lot or serial.
    `spent` holds the questions that the owner has answered as well as they can. None is asked again.
    `owned` is the year in which they came by it, and whether it was new then.
    """

    name: str
    brand: str | None = None
    model: str | None = None
    label: str | None = None
    answers: Mapping[str, bool] = field(default_factory=dict)
    is_medicine: bool = False
    seems_consumed: bool = False
    made: str | None = None
    spent: frozenset[Topic] = frozenset()
    owned: Owned | None = None

    def __post_init__(self) -> None:
        for part in ("name", "brand", "model", "label", "made"):
            if len(getattr(self, part) or "") > MAX_FIELD:
                raise ItemError(f"The {part} is over {MAX_FIELD} characters. Give just the {part}.")
        if not re.search(r"[^\W_]", self.name):
            raise ItemError("The item has no name. Say what it is, such as a crib or a stroller.")


@dataclass(frozen=True)
class Recall:
    notice: Notice
    match: Match
    verdict: Verdict
    reason: Reason
    # The notice's own spelling of the model that matched, or nearly did.
    model: str | None

    @property
    def number(self) -> str:
        return self.notice.number


@dataclass(frozen=True)
class ItemQuestion:
    """What would settle it. `where` and `limits` are whole sentences of notice `number`, or empty."""

    about: Topic
    number: str | None = None
    where: str = ""
    limits: str = ""


@dataclass(frozen=True)
class Ban:
    """`certain` is False for a crib whose age is unknown, or a bumper that may not be padded."""

    kind: Literal["inclined_sleeper", "padded_bumper", "drop_side_crib", "old_crib"]
    certain: bool
    url: str


@dataclass(frozen=True)
class Result:
    match: Match
    verdict: Verdict
    recalls: tuple[Recall, ...]
    # Numbers of this brand's recalls of this kind that the model, label or owner ruled out.
    ruled_out: tuple[str, ...]
    ask: ItemQuestion | None
    ban: Ban | None
    kind: str | None
    checked: tuple[Coverage, ...]
    # Sources that matter for this item and whose whole history is not held. The FDA's never is.
    unchecked: tuple[Source | Literal["fda"], ...]
    # The name does not show that it is no food, medicine or cosmetic.
    may_be_consumed: bool = False

    @property
    def out_of_scope(self) -> bool:
        """Whether only an agency that we never read could say."""
        return "fda" in self.unchecked and not self.recalls
