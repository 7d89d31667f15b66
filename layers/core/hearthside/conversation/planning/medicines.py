"""What is said around a medicine's name: its time, its purpose, and whose it is."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from hearthside.conversation.planning.steps import MAX_SHORT
from hearthside.language.clauses import clause_places
from hearthside.language.reading import Reading
from hearthside.language.scheme import SpanKind
from hearthside.language.times.symbols import to_symbols
from hearthside.language.tokens import sentences_of, words_in, words_of
from hearthside.language.word_lists import holds, length_at, without
from hearthside.medicines.known import is_a_kind, is_known, kinds_of
from hearthside.medicines.names import is_a_description, is_as_needed, thing
from hearthside.medicines.strengths import strengths_in, strengths_told, without_strength
from hearthside.wording import Language

_POSSIBLY_TAKEN = 0.05
_DENIED_WITHIN = 6
_LONGEST_NAME = 3
_CLAUSE_END = re.compile(r"[,;!?।]|\.(?!\d)|\b(?:but|and|pero|lekin)\b")


class _Span(NamedTuple):
    start: int
    end: int
    kind: SpanKind
    words: str


def _spans(reading: Reading, kind: SpanKind) -> list[_Span]:
    found = zip(reading.places.get(kind, ()), reading.all(kind), strict=True)
    return [_Span(start, start + len(words), kind, words[:MAX_SHORT]) for start, words in found]


def medicines_in(reading: Reading, language: Language) -> list[dict[str, str]]:
    """People keep to one order: "X and Y at eight, Z at night", or "at eight X and Y, at night Z"."""
    text, named = reading.text, [_as_called(reading, each) for each in _real_names(reading, language)]
    parted = [_without_its_nickname(name) for name in named]
    named, nicknames = [name for name, _ in parted], {name: other for name, other in parted if other}
    explaining = {name: owner for name in named if (owner := _explained_by(text, name, named))}
    names = [name for name in named if name not in explaining]
    runs = [list(run) for _, run in groupby(sorted(names + _spans(reading, "when")), lambda span: span.kind)]
    times_first = bool(runs) and runs[0][0].kind == "when"
    found: dict[_Span, dict[str, str]] = {}
    for place, run in enumerate(runs):
        if run[0].kind != "med":
            continue
        after = runs[place + 1 : place + 2]
        # A time that ends the sentence has no medicine after it: "in the morning I take X, at eight".
        times = [runs[place - 1], *(after if place + 2 == len(runs) else ())] if times_first else after
        when = " ".join(_joined(text, each, language) for each in times)[:MAX_SHORT]
        if _is_one_medicine(text, run, language):
            found[run[0]] = {"name": run[0].words, "also_called": run[1].words, "when": when}
        else:
            found |= {name: {"name": name.words, "when": when} for name in run}
    if len(names) == len(found) == len(runs) - 1 == 2 and _is_one_medicine(text, names, language):
        # The time stands between its two names: "my cholesterol pill at bedtime, atorvastatin".
        when = found[names[0]]["when"] or found[names[1]]["when"]
        found = {names[0]: {"name": names[0].words, "also_called": names[1].words, "when": when}}
    for owner, other in (nicknames | {owner: name.words for name, owner in explaining.items()}).items():
        found.get(owner, {}).setdefault("also_called", other)
    if len(found) == 1 and is_as_needed(text):
        [only] = found.values()
        only["when"] = only["when"] or text[-MAX_SHORT:]
    for purpose in _spans(reading, "purpose") if found else ():
        earlier = [name for name in found if name.start < purpose.start]
        later = [name for name in found if name.start > purpose.start]
        # Hindi puts the purpose first: "sugar ke liye metformin".
        owner = later[0] if later and (language.startswith("hi") or not earlier) else earlier[-1]
        found[owner].setdefault("purpose", _whole_purpose(text, purpose))
    for name, end in zip(found, [*(each.start for each in list(found)[1:]), len(text)], strict=False):
        # Two strengths are a taper or two tablets, and neither is this medicine's own.
        if len(strengths := strengths_told(text[name.start : end], [name.words])) == 1:
            found[name]["name"] = f"{without_strength(name.words)} {strengths[0]}"
    return _once_each([{key: value for key, value in each.items() if value} for each in found.values()])


def _without_its_nickname(name: _Span) -> tuple[_Span, str]:
    """The real name in "thyroid one levothyroxine", and the words before it that only describe it."""
    at = next((word.start for word in words_in(name.words) if is_known(word.folded)), 0)
    nickname = name.words[:at].strip(" ,")
    if not thing(nickname) or not (is_a_description(nickname) or is_a_kind(nickname)):
        return name, ""
    return name._replace(start=name.start + at, words=name.words[at:]), nickname


def _as_called(reading: Reading, name: _Span) -> _Span:
    """All that follows the "my" of "my Goody's powder", unless the model found a real medicine's name."""
    others = (span.end for kind in reading.spans for span in _spans(reading, kind) if span.start < name.start)
    since = max(others, default=0)
    before = [word for word in words_in(reading.text[: name.start]) if word.start >= since][-_LONGEST_NAME:]
    opening = [at for at, word in enumerate(before) if holds("small", [word.folded])]
    if any(map(is_known, words_of(name.words))) or not opening or opening[-1] == len(before) - 1:
        return name
    start = before[opening[-1] + 1].start
    words = reading.text[start : name.end]
    owned = holds("my", [before[opening[-1]].folded]) and not _CLAUSE_END.search(words)
    return name._replace(start=start, words=words) if owned else name


def _explained_by(text: str, name: _Span, names: list[_Span]) -> _Span | None:
    """The real medicine that "that's my blood thinner" only describes, however far back it was named."""
    earlier = [each for each in names if each.start < name.start][-1:]
    if not earlier or any(map(is_known, words_of(name.words))):
        return None
    lead = without("article", without("my", words_of(text[earlier[0].end : name.start])))
    kinds = frozenset[str]().union(*map(kinds_of, words_of(earlier[0].words)))
    of_its_kind = thing(name.words) and thing(name.words) <= kinds and not holds("joiner", lead[-1:])
    says_so = any(length_at("that_is", lead, len(lead) - size) == size for size in (1, 2))
    return earlier[0] if says_so or (of_its_kind and holds("is_called", lead[-1:])) else None


def _whole_purpose(text: str, purpose: _Span) -> str:
    """With the "pressure" of "for my blood pressure", where the two words name a kind of medicine."""
    pair = [*words_of(purpose.words)[-1:], *words_of(text[purpose.end :])[:1]]
    return f"{purpose.words} {pair[1]}" if len(pair) == 2 and is_a_kind(" ".join(pair)) else purpose.words


def kinds_in(text: str) -> list[str]:
    """What the words say a medicine may be for, such as "blood pressure". The longest come first."""
    words = ["", *words_of(text)]
    return [
        said
        for size in (2, 1)
        for at in range(1, len(words) - size + 1)
        if is_a_kind(said := " ".join(words[at : at + size]))
        and not holds("leaving_out", words[max(0, at - 2) : at])
    ]


def _once_each(medicines: list[dict[str, str]]) -> list[dict[str, str]]:
    """In "you left off my Eliquis, I take Eliquis at eight", one medicine is named twice."""
    kept: dict[tuple[frozenset[str], str], dict[str, str]] = {}
    timed = {thing(without_strength(each["name"])) for each in medicines if "when" in each}
    for each in medicines:
        if "when" in each or thing(without_strength(each["name"])) not in timed:
            key = thing(without_strength(each["name"])) or frozenset([each["name"]]), each.get("when", "")
            first = kept.setdefault(key, each)
            if not strengths_in(first["name"]):
                kept[key] = {**each, **first, "name": max(first["name"], each["name"], key=len)}
            elif strengths_in(each["name"]) not in ([], strengths_in(first["name"])):
                kept[thing(each["name"]), key[1]] = each
    return list(kept.values())


def _real_names(reading: Reading, language: Language) -> list[_Span]:
    """Without the "pills" of "let's do my pills: amlodipine at eight", which only opens the list."""
    names, text = _spans(reading, "med"), reading.text
    if len(names) < 2 or thing(names[0].words):
        return names
    timed = any(span.start < names[1].start for span in _spans(reading, "when"))
    one_sentence = len(sentences_of(text[names[0].end : names[1].end])) == 1
    return names if timed or (one_sentence and _has_and(text, names[0], names[1], language)) else names[1:]


def _has_and(text: str, one: _Span, other: _Span, language: Language) -> bool:
    return "and" in to_symbols(text[one.end : other.start][:MAX_SHORT], language).split()


def _joined(text: str, times: list[_Span], language: Language) -> str:
    """With the "and" of "at eight, with food, and at six", and none of the other words between."""
    said = times[0].words
    for one, other in pairwise(times):
        said += f" {'& ' * _has_and(text, one, other, language)}{other.words}"
    return said


def _is_one_medicine(text: str, run: list[_Span], language: Language) -> bool:
    """Whether two names mean one medicine, as in "my water pill, the furosemide"."""
    if len(run) != 2 or _has_and(text, run[0], run[1], language):
        return False
    one, other = (is_a_description(each.words) or is_a_kind(each.words) for each in run)
    return one != other


class Surroundings(NamedTuple):
    """The words on each side of the first medicine named, as far as the nearest pause."""

    before: list[str]
    name: list[str]
    after: list[str]
    asks: bool

    @property
    def owner(self) -> list[str]:
        """The words that may say whose it is. In "my wife brought my pills", they are their own."""
        near = self.before[-2:]
        own = [at for at in range(len(near)) if length_at("own", near, at)]
        return [*near[own[-1] + 1 if own else 0 :], *self.name]

    @property
    def is_anothers(self) -> bool:
        return holds("anothers", self.owner) or bool(length_at("of_another", self.after, 0))


def clause_of(reading: Reading) -> Surroundings:
    text = reading.text
    first = next(iter(_spans(reading, "med")), _Span(0, 0, "med", ""))
    end = _CLAUSE_END.search(text, first.end)
    return Surroundings(
        words_of(_CLAUSE_END.split(text[: first.start])[-1]),
        words_of(first.words),
        words_of(text[first.end : end.start() if end else None]),
        asks=bool(end and end[0] == "?"),
    )


def _clauses(reading: Reading) -> list[tuple[list[str], list[str]]]:
    """The words of each clause, and the medicines that it names. A question counts as no words."""
    text = reading.text
    return [
        (
            [] if "?" in text[start:end] else without("turn_of_thought", words_of(text[start:end])),
            [span.words for span in _spans(reading, "med") if start <= span.start < end],
        )
        for start, end in clause_places(text, "turn_of_thought")
    ]


def first_clause(reading: Reading) -> list[str]:
    return next((words for words, _ in _clauses(reading)), [])


def sorted_doses(reading: Reading, due: Sequence[str]) -> tuple[list[str], list[str]]:
    """Those taken and those skipped, in "I've had the other two, but I'm skipping the big one".

    Both are empty unless some were taken and some were not.
    """
    taken: list[str] = []
    skipped: list[str] = []
    untaken: list[str] = []
    denied = the_rest = unnamed = skips_one = False
    for words, names in _clauses(reading):
        if holds("no_dose", words) or holds("left_over", words) or holds("skipping", words):
            denied, untaken = True, untaken + names
            for_good = holds("skipping", words) and not holds("for_later", words)
            skipped += names if for_good else []
            skips_one |= for_good and not names
        elif holds("took", words) and not holds("anothers", words) and not holds("unsure_of_it", words):
            taken += names
            the_rest |= holds("the_others", words) or holds("the_lot", words)
            unnamed |= not names and holds("just_one", words)
    left_out = [each for each in due if any(thing(name) and thing(name) <= thing(each) for name in untaken)]
    # "I've had one, but not the metformin" leaves no doubt if only two were due.
    the_rest |= unnamed and not taken and len(due) == len(left_out) + 1
    if the_rest and untaken and len(left_out) == len(untaken):
        taken = [each for each in due if each not in left_out]
    others = [each for each in due if not any(thing(name) and thing(name) <= thing(each) for name in taken)]
    if skips_one and not skipped and len(others) == 1 == len(due) - len(taken):
        skipped = others
    return (taken, skipped) if denied and taken else ([], [])


def denied_today(reading: Reading) -> list[str]:
    """The medicines that come just after an "I haven't taken", with no other day or other person named."""
    names = []
    for span in _spans(reading, "med") if "?" not in reading.text else ():
        before = words_of(_CLAUSE_END.split(reading.text[: span.start])[-1])[-_DENIED_WITHIN:]
        around = [*before, *words_of(reading.text[span.end :])[:2]]
        elsewhere = any(holds(name, around) for name in ("earlier_day", "whether", "anothers"))
        names += [span.words] if holds("did_not_take", before) and not elsewhere else []
    return names


def goes_on_to_take_it(reading: Reading) -> bool:
    """Whether the last word on a dose is that it was taken, as in "I hadn't, but I'm taking it now"."""
    words = words_of(reading.text)
    if holds("cannot_say", words) or holds("whether", words) or "?" in reading.text:
        return False
    for at in reversed(range(len(words))):
        took = length_at("taken_it", words, at) > 1 and not holds("no_dose", words[max(0, at - 2) : at])
        taking = length_at("taking_now", words, at) and not holds("leaving_out", words[max(0, at - 1) : at])
        if took or (taking and holds("right_now", words[at:])):
            return not any(holds(name, words[at:]) for name in ("no_dose", "unsure_of_it", "skipping"))
    return False


def says_only_taken(reading: Reading) -> bool:
    """Whether a clause says "I've taken it" and no more, and no other clause takes that back."""
    clauses = [without("padding", words) for words, _ in _clauses(reading)]
    doubted = any(
        holds(name, words) for words in clauses for name in ("no_dose", "unsure_of_it", "left_over")
    )
    plain = any(words and length_at("taken_it", words, 0) == len(words) for words in clauses)
    return (
        plain
        and not doubted
        and not holds("unsure_of_it", words_of(reading.text))
        and "?" not in reading.text
    )


def plainly_taken(reading: Reading) -> bool:
    """With a verb of taking, which "yes I did" lacks, the model need only find it possible."""
    has_the_verb = holds("took", words_of(reading.text))
    return has_the_verb and reading.chance("dose_taken") >= _POSSIBLY_TAKEN and says_only_taken(reading)


def explanations_in(reading: Reading) -> list[str]:
    """Names that only explain the one before: "my Eliquis, that's the blood thinner"."""
    return [
        other.words
        for one, other in pairwise(_spans(reading, "med"))
        if other.words != one.words and holds("that_is", words_of(reading.text[one.end : other.start])[-3:])
    ]
