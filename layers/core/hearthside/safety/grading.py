"""Grade a person's words, or a message they pasted, offline."""

from dataclasses import replace

from hearthside.safety import rules
from hearthside.safety.grades import EMERGENCIES, Category, Grade, Level, Source, higher
from hearthside.safety.language import language_of
from hearthside.safety.normalise import words_of

__all__ = ["EMERGENCIES", "MAX_CHARACTERS", "Category", "Grade", "Level", "Source", "grade", "higher", "warm"]

MAX_CHARACTERS = 10_000


def grade(text: str, source: Source = "said") -> Grade:
    """Rules set the floor. Callers refuse text past MAX_CHARACTERS; here its two ends are read."""
    if len(text) > MAX_CHARACTERS:
        text = f"{text[: MAX_CHARACTERS // 2]}\n{text[-MAX_CHARACTERS // 2 :]}"
    return replace(rules.judge(text, source), language=language_of(words_of(text)))


def warm() -> None:
    """Load everything now, so that the first person to speak does not wait."""
    grade("good morning")
