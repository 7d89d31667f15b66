"""A turn cut into clauses, each of which the model can read by itself."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from hearthside.conversation.known_medicines import checked
from hearthside.language.clauses import clause_places
from hearthside.language.reading import Heard, Reading, hear
from hearthside.language.scheme import Act
from hearthside.language.tokens import words_in, words_of
from hearthside.language.word_lists import length_at, without

DOSE_ANSWERS: tuple[Act, ...] = ("dose_taken", "dose_not_yet", "dose_skipped")
# Each clause costs a run of the model.
_MOST_CLAUSES = 8
_OPENERS = ("joiner", "turn_of_thought", "before_remembering", "opens_a_request", "another_dose")


@dataclass(frozen=True)
class Clause:
    text: str
    start: int = 0

    @cached_property
    def words(self) -> list[str]:
        return words_of(self.text)

    @cached_property
    def _heard(self) -> Heard:
        words = words_in(self.text)
        joined = length_at("joiner", self.words, 0) or length_at("turn_of_thought", self.words, 0)
        return hear(self.text[words[joined].start if joined < len(words) else 0 :].strip(" ,;"))

    @cached_property
    def at_a_prompt(self) -> Reading:
        """Read this way, almost anything can pass for a dose, even "I had my tea"."""
        return checked(self._heard.read("dose"))

    @cached_property
    def alone(self) -> Reading:
        return checked(self._heard.read())

    def only_lists(self, names: Sequence[str], spare: int = 1) -> bool:
        """Whether it has a name and at most `spare` words more, as "and the Eliquis too" does."""
        own = {word for name in names for word in words_of(name)}
        rest = [word for word in self.words if word not in own and not word[0].isdigit()]
        for name in ("small", "padding", "as_well", "strength_unit"):
            rest = without(name, rest)
        return len(rest) <= spare and not own.isdisjoint(self.words)


def clauses_of(text: str) -> list[Clause]:
    """Empty for a turn that is too long to read piece by piece."""
    pieces = [Clause(text[start:end], start) for start, end in clause_places(text, *_OPENERS)]
    clauses = [piece for piece in pieces if piece.words]
    return clauses if len(clauses) <= _MOST_CLAUSES else []
