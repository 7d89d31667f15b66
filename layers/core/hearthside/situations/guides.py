"""The guides: which one fits a report, and its sentence for each thing that a person may ask."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import get_args

from hearthside.base.data import read_data
from hearthside.language.clauses import clauses_in
from hearthside.language.grades import Grade
from hearthside.language.reading import Reading
from hearthside.language.scheme import EMERGENCIES, Subject
from hearthside.language.tokens import words_of
from hearthside.language.word_lists import holds, without
from hearthside.wording import sentences


@dataclass(frozen=True)
class Guide:
    """`data/guides.toml` explains these."""

    parent: str | None = None
    same: Mapping[str, str] = field(default_factory=dict)
    borrows: Mapping[str, str] = field(default_factory=dict)
    cue: str | None = None
    together: Sequence[str] = ()
    signs: Sequence[str] = ()
    gave: str | None = None
    steps: int | None = None
    opens: bool = False
    sources: Sequence[str] = ()

    def is_cued_by(self, words: Sequence[str]) -> bool:
        by_parts = self.together and all(holds(name, words) for name in self.together)
        return bool(by_parts or (self.cue and holds(self.cue, words)))


GUIDES = {name: Guide(**row) for name, row in read_data("situations/guides")["guides"].items()}

_STEPS = ("first", "second", "third")
# A subject's share among its rivals. Below it, general advice beats advice for the wrong trouble.
_CLEAR_SUBJECT = 0.5
# Each has a word list, `gave_<kind>`. The earlier takes its words first, so "gift card" is no "card".
_GIVEN = (
    "gift_card",
    "remote",
    "identity",
    "pin",
    "card",
    "code",
    "password",
    "signature",
    "link",
    "address",
    "money",
)


def lineage(name: str) -> Iterator[str]:
    yield name
    if parent := GUIDES[name].parent:
        yield from lineage(parent)


def key_of(name: str, sentence: str) -> str | None:
    """The wording's key for a guide's sentence, or for that of its nearest parent which has one."""
    for each in lineage(name):
        if sentence in GUIDES[each].same:
            return key_of(name, GUIDES[each].same[sentence])
        if sentence in GUIDES[each].borrows:
            return GUIDES[each].borrows[sentence] or None
        if (key := f"guides.{each}.{sentence}") in sentences("en"):
            return key
    return None


def once_called(key: str, sentence: str) -> str:
    """The key to use in its place for someone who has called already. A guide's own first aid stands."""
    other = f"guides.called.{sentence}"
    says_to_call = key.split(".")[1] in ("emergency", "poison") or sentence == "lead"
    return other if says_to_call and other in sentences("en") else key


def steps_of(name: str) -> list[str]:
    most = next((GUIDES[each].steps for each in lineage(name) if GUIDES[each].steps is not None), None)
    return [key for step in _STEPS[:most] if (key := key_of(name, step))]


def recovery(name: str, gave: Sequence[str]) -> list[str]:
    """What to do about each thing that was handed over. No bank can reverse a loan to a friend."""
    own = {"money": key_of(name, "recover")}
    return [own.get(kind) or f"guides.gave.{kind}" for kind in gave]


def guide_for(grade: Grade, reading: Reading | None, words: str) -> str:
    """Name the guide that fits the trouble. The grade must not be green."""
    category = grade.doubt or grade.category
    if category == "help" and "wits_end" in grade.signs:
        return "wits_end"
    if category in EMERGENCIES:
        name = narrowed(category, words)
        return "overdose" if name == "poison" and reading and _is_about_medicine(reading) else name
    root = "today" if category == "today" else "warning"
    rivals: list[Subject] = [name for name in get_args(Subject) if name in GUIDES and root in lineage(name)]
    # Whoever is at the door may be a scam or only a worry, and the first advice is the same.
    for parent in (
        ("scam", *([category] if category == "pressure" else [])) if root == "warning" else ("today",)
    ):
        if (name := narrowed(parent, words)) != parent:
            return name
    by_sign = [name for name in GUIDES if root in lineage(name) and {*GUIDES[name].signs} & {*grade.signs}]
    # The model cannot name a guide that is no subject of its own, so there the rules' sign decides.
    if reading and reading.subjects and set(by_sign) <= set(rivals):
        best = reading.subject([*rivals, "other"])
        among = sum(reading.subjects[name] for name in rivals) + reading.subjects["other"]
        if best != "other" and reading.subjects[best] >= _CLEAR_SUBJECT * among:
            return best
    return next(iter(by_sign), category if category in GUIDES else "unease")


def _is_about_medicine(reading: Reading) -> bool:
    return bool(reading.all("med")) and reading.subjects.get("medicine", 0) >= _CLEAR_SUBJECT


def narrowed(name: str, text: str) -> str:
    """The model tells a medical emergency from a fire, and these words tell a cut from a seizure."""
    words = without("no_wound", words_of(text))
    fits = (each for each, guide in GUIDES.items() if guide.parent == name and guide.is_cued_by(words))
    return next(fits, name)


def given(name: str, signs: Sequence[str], reading: Reading) -> list[str]:
    """The kinds of thing that these words say were handed over."""
    spans, words = reading.all("gave"), words_of(reading.text)
    if holds("opened_link", words) and holds("entered_nothing", words):
        return ["link"]
    kinds = [kind for span in spans for kind in kinds_in(span)] or kinds_in(affirmed(reading.text))
    if not kinds and (usual := GUIDES[name].gave or ("money" if spans else None)):
        kinds = [usual]
    if "gift_card" in signs:
        # Once gift cards were asked for, "the cards" and "the codes" are those.
        kinds = ["gift_card" if kind in ("card", "code", "money") else kind for kind in kinds]
    return list(dict.fromkeys(kinds))


def affirmed(text: str) -> str:
    """Without the clauses that deny something, as the first does in "I bought no card, but I gave my PIN"."""
    clauses = clauses_in(text, "turn_of_thought")
    return ". ".join(clause for clause in clauses if not holds("denying", words_of(clause)))


def kinds_in(text: str) -> list[str]:
    words, kinds = words_of(text), []
    for kind in _GIVEN:
        if holds(f"gave_{kind}", words):
            kinds.append(kind)
            words = without(f"gave_{kind}", words)
    # A photo of a card gives away the card.
    return kinds or (["pictures"] if holds("gave_pictures", words) else [])
