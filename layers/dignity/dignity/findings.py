"""What a review reports."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["pet_name", "praise", "bossy", "long_sentence", "reading_level", "empty", "too_long"]


@dataclass(frozen=True, slots=True)
class Finding:
    """One reason that a text is unfit: the words at fault, and what a writer can do about them."""

    kind: Kind
    text: str
    advice: str
