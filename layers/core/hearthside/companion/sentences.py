"""Who and what a sentence mentions. The model marks no spans in talk, so a grammar reads it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple, get_args

from hearthside.base.data import read_data
from hearthside.companion.memory import Weight
from hearthside.companion.topics import COMMON
from hearthside.language.tokens import fold, sentences_of, words_in, words_of
from hearthside.language.word_lists import Phrase, holds, length_at, phrases_in, single_words
from hearthside.wording import Language, sentences

_POSSESSIVE = ("'s", "’s")
# The stop in "Dr. Shah" ends no sentence.
_TITLE_STOP = re.compile(rf"\b({'|'.join(sorted(single_words('titles')))})\.", re.IGNORECASE)
_LONGEST_WORD, _LONGEST_PHRASE = 24, 4
_OPENERS = ("named", "likes", "has", "trip", "plays", "sees", "things", "keeps", "where", "lies")


class Hit(NamedTuple):
    label: str
    start: int
    end: int


@dataclass(frozen=True)
class Lists:
    mine: dict[str, str]
    relations: frozenset[str]
    after_name: frozenset[str]
    articles: frozenset[str]
    # "A dog" is said back as "the dog".
    definite: dict[str, str]
    of: frozenset[str]
    kind_before: bool
    kind_after: str | None
    place_first: bool
    in_company: list[str]
    openers: Mapping[Phrase, str]
    events: Mapping[Phrase, str]
    weights: dict[str, Weight]
    # Common words, and the names of days and months.
    no_names: frozenset[str]


@cache
def lists(language: Language) -> Lists:
    table = read_data(f"language/{language[:2]}/events")[language]
    dates = [said for key, said in sentences(language).items() if re.match(r"common\.(weekday|month)", key)]
    events = {name: said for weight in get_args(Weight) for name, said in table[weight].items()}
    return Lists(
        mine={fold(word): yours for word, yours in table["mine"].items()},
        relations=frozenset(words_of(table["relations"])),
        after_name=frozenset(words_of(table["after_name"])),
        articles=frozenset(words_of(table.get("articles", ""))),
        definite=table.get("definite", {}),
        of=frozenset(words_of(table.get("of", ""))),
        kind_before=table.get("kind_before", False),
        kind_after=table.get("kind_after"),
        place_first=table.get("place_first", False),
        in_company=table["in_company"],
        openers={phrase: name for name in _OPENERS for phrase in phrases_in(table.get(name, ""))},
        events={phrase: name for name, said in events.items() for phrase in phrases_in(said)},
        weights={name: weight for weight in get_args(Weight) for name in table[weight]},
        no_names=COMMON | single_words("no_name") | frozenset(words_of(" ".join(dates))),
    )


def _hits(labels: Mapping[Phrase, str], words: Sequence[str]) -> list[Hit]:
    """From left to right, and at one place the longest first."""
    return [
        Hit(label, start, end)
        for start in range(len(words))
        for end in range(min(len(words), start + _LONGEST_PHRASE), start, -1)
        if (label := labels.get(tuple(words[start:end])))
    ]


class Someone(NamedTuple):
    # The relation is held as it is said back to the person, such as "your grandson".
    relation: str | None
    name: str | None
    start: int
    end: int

    def __str__(self) -> str:
        return " ".join(part for part in (self.relation, self.name) if part)


class Sentence:
    def __init__(self, text: str, language: Language) -> None:
        self.text, self.lists, self._tokens = text, lists(language), words_in(text)
        whole = [text[token.start : token.end] for token in self._tokens]
        self.possessive = [word.endswith(_POSSESSIVE) for word in whole]
        # As written and as compared, both without a possessive ending.
        self.written = [
            word[:-2] if owns else word for word, owns in zip(whole, self.possessive, strict=True)
        ]
        self.words = [fold(word) for word in self.written]
        self.openers, self.events = (
            _hits(self.lists.openers, self.words),
            _hits(self.lists.events, self.words),
        )

    def word(self, at: int) -> str:
        return self.words[at] if 0 <= at < len(self.words) else ""

    def as_written(self, at: int) -> str:
        """With any possessive ending."""
        return self.text[self._tokens[at].start : self._tokens[at].end]

    def halves(self) -> Iterator[tuple[str, str]]:
        """The words on either side of each word such as "and"."""
        for at, token in enumerate(self._tokens):
            if at and self.is_listed("adds", at):
                yield self.text[: token.start].strip(" ,"), self.text[token.end :].strip(" ,")

    def is_listed(self, name: str, at: int) -> bool:
        return self.word(at) in single_words(name)

    def is_content(self, at: int) -> bool:
        word = self.word(at)
        known = word in self.lists.no_names or word in self.lists.relations
        return 1 < len(word) <= _LONGEST_WORD and not known and not word.isdigit()

    def is_name(self, at: int) -> bool:
        return self.is_content(at) and self.written[at][0].isupper() and not self.written[at].isupper()

    def stops_at(self, at: int) -> bool:
        """Whether the sentence's end or a mark such as a comma comes just before this word."""
        if not 0 < at < len(self.words):
            return True
        return bool(self.text[self._tokens[at - 1].end : self._tokens[at].start].strip())

    def clause_ends_at(self, at: int) -> bool:
        return self.stops_at(at) or self.is_listed("joins", at)

    def denies(self, hit: Hit) -> bool:
        before, after = self.words[max(0, hit.start - 4) : hit.start], self.words[hit.end : hit.end + 2]
        denied = holds("denies_next", before) or holds("denies_last", after)
        return denied and not holds("denies_nothing", before)

    def could_be_a_name(self, at: int) -> bool:
        """A name needs a capital only if the text uses capitals.

        Recognised speech and Hindi may have none.
        """
        uncased = self.text[1:] == self.text[1:].lower() or self.text.isupper()
        ending = tuple(single_words("no_name_ending"))
        return self.is_name(at) or (self.is_content(at) and uncased and not self.word(at).endswith(ending))

    def _comes_before_a_verb(self, at: int) -> bool:
        """Whether a word stands where a name would, as "arjun" does in "my grandson arjun has a match"."""
        verb = self.word(at + 1) in self.lists.after_name
        owns = self.word(at + 1) in self.lists.of and any(at + 2 <= hit.start < at + 5 for hit in self.events)
        return self.could_be_a_name(at) and (verb or owns or self.possessive[at])

    @cached_property
    def people(self) -> list[Someone]:
        """Relations with their names, and names that stand alone as the subject or the owner of something."""
        named = {hit.start: hit.end for hit in reversed(self.openers) if hit.label == "named"}
        events = {hit.start for hit in self.events}
        at, people = 0, []
        while at < len(self.words):
            found = None
            mine = at - 1 - self.is_listed("late", at - 1)
            if self.words[at] in self.lists.relations and self.word(mine) in self.lists.mine:
                found = self._relation(mine, at, named, events)
            elif self.is_name(at) and self._comes_before_a_verb(at) and at not in events:
                found = Someone(None, self.written[at], at, at + 1)
            people += [found] if found else []
            at = found.end if found else at + 1
        return people

    def _relation(self, mine: int, at: int, named: dict[int, int], events: set[int]) -> Someone:
        relation, after = f"{self.lists.mine[self.word(mine)]} {self.written[at].lower()}", at + 1
        # "My son called yesterday" names nobody. A name needs two of these three signs.
        given = named.get(after)
        if given and sum((self.is_name(given), self.ends_a_name(given), given > after + 1)) > 1:
            after = given
        elif mine == 2 and self.is_listed("is", 1) and self.is_name(0) and self.clause_ends_at(after):
            return Someone(relation, self.written[0], 0, after)
        elif (
            self.possessive[at]
            or after in events
            or not (self.is_name(after) or self._comes_before_a_verb(after))
            # "I rang my son, Carol was out" is about two people.
            or (self.stops_at(after) and not self.stops_at(after + 1))
        ):
            return Someone(relation, None, mine, after)
        name = self.written[after]
        return Someone(relation, name if self.is_name(after) else name.title(), mine, after + 1)

    def name_given(self) -> str | None:
        """The name in a sentence such as "he's called Arjun" or "her name is Mia"."""
        hit = next((hit for hit in self.naming() if hit.start <= 1), None)
        return self.written[hit.end].title() if hit and self.is_content(hit.end) else None

    def naming(self) -> list[Hit]:
        whole = [token.folded for token in self._tokens]
        sizes = (length_at("naming", whole, at) for at in range(len(whole)))
        return [Hit("naming", at, at + size) for at, size in enumerate(sizes) if size]

    def ends_a_name(self, at: int) -> bool:
        """Whether a name could end with this word, as it could not in "he was called stupid at school"."""
        goes_on = self.is_listed("pronouns", at + 1) or self.word(at + 1) in self.lists.after_name
        return self.is_content(at) and (self.clause_ends_at(at + 1) or goes_on)


def sentences_in(text: str, language: Language) -> Iterator[Sentence]:
    parts = sentences_of(_TITLE_STOP.sub(r"\1", text))
    return (Sentence(part.strip(), language) for part in parts if part.strip())
