"""The floor: emergencies, scams and pressure that the patterns in `data/` are sure of."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, reduce
from typing import Any

from hearthside.safety.grades import CATEGORIES, EMERGENCIES, GREEN, Grade, Source, higher
from hearthside.safety.links import link_signs
from hearthside.safety.normalise import read_data, sentences_of, squash, words_of
from hearthside.safety.patterns import Pattern, Reading, Span, Vocabulary

_RULE_FILES = ("rules_en", "rules_es", "rules_hi")


@dataclass(frozen=True)
class _Guard:
    """Words near a match, in its sentence, which show that it is denied, supposed, long past or fiction."""

    patterns: Sequence[Pattern]
    before: int | None
    after: int | None

    def shadow(self, reading: Reading) -> tuple[set[int], set[int]]:
        """The places where a guarded match would start, and where one would end."""
        starts: set[int] = set()
        ends: set[int] = set()
        for start, end in reading.spans(self.patterns):
            first, last = reading.sentence_around((start, end))
            if self.before is not None:
                starts.update(range(end, min(end + self.before + 1, last)))
            if self.after is not None:
                ends.update(range(max(start - self.after, first + 1), start + 1))
        return starts, ends


@dataclass(frozen=True)
class _Rule:
    name: str
    patterns: Sequence[Pattern]
    guards: Sequence[str]


class _Rulebook:
    """One language's rules. Each has its own words, as "no" and "me" differ between them."""

    def __init__(self, data: Mapping[str, Any]) -> None:
        self._vocabulary = Vocabulary(data["lists"], data["misspellings"])
        self._guards = {
            name: _Guard(self._compile(guard["patterns"]), guard.get("before"), guard.get("after"))
            for name, guard in data["guards"].items()
        }
        self._rules = [
            _Rule(name, self._compile(patterns), guards)
            for section, guards in data["guarded_by"].items()
            for name, patterns in data[section].items()
        ]
        self._calls, self._with_calls, self._chores = (
            _bare(words_of(data["plain_call"][name])) for name in ("calls", "with", "chores")
        )

    def _compile(self, patterns: Sequence[str]) -> list[Pattern]:
        return [self._vocabulary.compile(pattern) for pattern in patterns]

    def matches(self, sentences: Sequence[Sequence[str]]) -> Iterator[str]:
        reading = self._vocabulary.read(sentences)
        shadows = {name: guard.shadow(reading) for name, guard in self._guards.items()}

        def stands(span: Span, rule: _Rule) -> bool:
            return not any(span[0] in shadows[name][0] or span[1] in shadows[name][1] for name in rule.guards)

        for rule in self._rules:
            if any(stands(span, rule) for span in reading.spans(rule.patterns)):
                yield rule.name

    def is_plain_call(self, words: set[str]) -> bool:
        """True of "help me please", and not of "help me set a reminder"."""
        return words - self._with_calls <= self._calls and not words.isdisjoint(self._calls)

    def holds_a_call(self, words: set[str], sentences: Sequence[set[str]]) -> bool:
        return words.isdisjoint(self._chores) and any(map(self.is_plain_call, sentences))


def _bare(words: Sequence[str]) -> set[str]:
    return {squash(word) for word in set(words)}


@cache
def _rulebooks() -> Sequence[_Rulebook]:
    return [_Rulebook(read_data(name)) for name in _RULE_FILES]


@cache
def _verdicts() -> Sequence[tuple[Sequence[frozenset[str]], Grade]]:
    return [
        ([frozenset(need.split("|")) for need in signs.split()], Grade(row["level"], False, row["category"]))
        for row in read_data("verdicts")["verdict"]
        for signs in row["when"]
    ]


def judge(text: str, source: Source) -> Grade:
    """What the rules alone make of the whole text."""
    sentences = [words for sentence in sentences_of(text) if (words := words_of(sentence))]
    found = dict.fromkeys(
        [*(name for book in _rulebooks() for name in book.matches(sentences)), *link_signs(text)]
    )
    signs = tuple(name for name in found if name not in EMERGENCIES)
    facts = {*signs, source}
    grades = [Grade("red", True, category) for category in CATEGORIES if category in found]
    grades += _calls_for_help([_bare(words) for words in sentences], source)
    grades += [verdict for needs, verdict in _verdicts() if all(need & facts for need in needs)]
    return reduce(higher, grades, replace(GREEN, signs=signs))


def _calls_for_help(sentences: Sequence[set[str]], source: Source) -> Iterator[Grade]:
    words = set[str]().union(*sentences)
    if any(book.is_plain_call(words) for book in _rulebooks()):
        yield Grade("red", True, "help")
    elif source == "said" and any(book.holds_a_call(words, sentences) for book in _rulebooks()):
        # "Help!" beside other talk is often mild, so like a model's emergency it is checked with the person.
        yield Grade("red", True, "help", by="model")
