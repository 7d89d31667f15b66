"""What a reminder is called, whether it is for a dose, and which one somebody means."""

import re
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from itertools import pairwise
from typing import Protocol, TypeVar

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA

from hearthside.base.data import read_data
from hearthside.language.times.references import TimeReference, refers_to
from hearthside.language.times.symbols import UNKNOWN, to_symbols
from hearthside.medicines.cabinet import Medicine, cabinet_of
from hearthside.medicines.known import is_known, kinds_of, same_as
from hearthside.medicines.strengths import without_strength
from hearthside.turns import Turn
from hearthside.wording import Language
from hearthside.wording.words import plain, plain_words

_DATA = read_data("medicines/names")
_OPENINGS = [plain_words(opening) for opening in _DATA.pop("openings")]
_NOT_FORGETTING = re.compile("|".join(rf"(?<!\S){plain(said)}(?!\S)" for said in _DATA.pop("not_forgetting")))
_AS_NEEDED = re.compile("|".join(rf"(?<!\S){plain(said)}(?!\S)" for said in _DATA.pop("as_needed")))
_WORDS = {name: set(plain_words(words)) for name, words in _DATA.items()}
_TELLS_NOTHING = _WORDS["orders"] | _WORDS["filler"] | _WORDS["all"]
_STOPPED = _WORDS["taking"] | _WORDS["medicines"]
# Two words must be this alike to match, which keeps "right" and "night", or vitamins C and D, apart.
_ALIKE = 88
_NEAR = 70
# Words such as the "put" and "out" of "put the bins out" come up in any talk.
_SHORT_WORD = 3


class Named(Protocol):
    id: str
    what: str

    @property
    def medicine(self) -> bool: ...


N = TypeVar("N", bound=Named)


def tidy(what: str) -> str:
    words = re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", what).split()
    compared = [plain(word) for word in words]
    for opening in _OPENINGS:
        if len(words) > len(opening) and compared[: len(opening)] == opening:
            words, compared = words[len(opening) :], compared[len(opening) :]
    return " ".join(words).rstrip(".!। ") or what


def is_dose(what: str, told: bool | None) -> bool:
    """Whether a reminder is for a dose.

    The host's view, `told`, decides unless the words say not to take it.
    """
    words = _NOT_FORGETTING.sub("", plain(what)).split()
    stops = (at for at, word in enumerate(words) if word in _WORDS["stops_first"])
    if any(
        at < 3 or any(word in _STOPPED or is_known(word) for word in words[at + 1 : at + 3]) for at in stops
    ):
        return False
    if _WORDS["stops_last"] & set(words[-3:]):
        return False
    if told is not None:
        return told
    return names_pills(what) and not is_errand(what)


def names_pills(said: str) -> bool:
    return any(word in _WORDS["medicines"] or is_known(word) for word in plain_words(said))


def is_errand(what: str) -> bool:
    """Whether a reminder is an errand such as "buy aspirin", which names a medicine but is no dose."""
    return not _WORDS["errands"].isdisjoint(plain_words(what))


def may_be_a_medicine(what: str) -> str | None:
    """Return the unknown word in "take my Zorvex", so that the person can be asked if it is a medicine."""
    words, name = plain_words(what), medicine_name(what)
    swallowed = not _WORDS["swallowing"].isdisjoint(words) and len(words) > 1
    unknown = len(name.split()) == 1 and plain(name) not in _WORDS["also_taken"] and not is_dose(what, None)
    return name if swallowed and unknown and is_dose(what, told=True) else None


def is_a_description(name: str) -> bool:
    """Whether a name only describes a medicine, as "water pill" does and "furosemide" does not."""
    words = plain_words(name)
    return not _WORDS["any_medicine"].isdisjoint(words) or (
        len(words) > 1 and words[-1] in _WORDS["stands_for"]
    )


def sounds_like(name: str, other: str) -> bool:
    """Whether one name could be misheard as the other, as prednisone and prednisolone can."""
    one, two = (thing(without_strength(each)) for each in (name, other))
    return any(fuzz.ratio(word, its) >= _NEAR for word in one for its in two)


def is_as_needed(when: str) -> bool:
    return bool(_AS_NEEDED.search(plain(when)))


def _generic(what: str) -> frozenset[str]:
    return frozenset(min(same_as(word)) for word in thing(what))


def same_medicine(medicine: Medicine, names: Iterable[str]) -> bool:
    """Whether one of some names is one of a medicine's own, or its brand or generic name."""
    return not {_generic(each) for each in (medicine.what, *medicine.other_names)}.isdisjoint(
        map(_generic, names)
    )


def may_be_the_same(name: str, other: str) -> bool:
    """Whether two names may be one medicine, whatever their strengths: "Norvasc" and "amlodipine 5 mg"."""
    one, two = (
        {word for word in _generic(each) if not word[0].isdigit()} - _WORDS["units"] for each in (name, other)
    )
    if not one or not two:
        return one == two
    shorter, longer = sorted((one, two), key=len)
    shared = [word for word in shorter if any(_alike(word, its) for its in longer)]
    return len(shared) == len(shorter) or any(map(is_known, set(shared) - _WORDS["medicines"]))


def medicine_name(what: str) -> str:
    """Strip the instruction from a name, so that "take my heart pill" becomes "heart pill"."""
    return (
        _trimmed([word for word in what.split() if plain(word) not in _WORDS["never_in_a_name"]], "orders")
        or what
    )


def bare_purpose(said: str) -> str | None:
    """Strip the joining words from a purpose, so that "for my heart" becomes "my heart"."""
    return _trimmed(said.split(), "purpose_joiners") or None


def _trimmed(words: list[str], of: str) -> str:
    kept = [place for place, word in enumerate(words) if plain(word) not in _WORDS[of]]
    return " ".join(words[kept[0] : kept[-1] + 1]) if kept else ""


def means_all(said: str | None) -> bool:
    return bool(set(plain_words(said or "")) & _WORDS["all"])


def names_nothing(said: str | None) -> bool:
    return not _telling(said or "")


def _telling(text: str) -> set[str]:
    words = plain_words(text)
    # The A of "vitamin A" is no article.
    lettered = {word for before, word in pairwise(words) if before.startswith("vitamin") and len(word) == 1}
    return (set(words) - _TELLS_NOTHING) | lettered


def thing(what: str) -> frozenset[str]:
    """Two wordings of one thing get the same key, as "take my heart pill" and "heart tablet" do."""
    return frozenset(_telling(what) - _WORDS["any_medicine"])


def _alike(word: str, other: str) -> bool:
    """Allow one slip, but none in a number, so that prednisone never matches prednisolone, nor 50mg 500mg."""
    slip = OSA.distance(word, other) == 1 and not any(map(str.isdigit, word + other))
    return (
        word == other
        or word == f"{other}s"
        or other == f"{word}s"
        or (slip and fuzz.ratio(word, other) >= _ALIKE)
    )


def shares_a_word(said: str, what: str) -> bool:
    """Whether a telling word is in both, whatever its ending."""
    mine, its = ({word for word in thing(each) if len(word) > _SHORT_WORD} for each in (said, what))
    return any(word.startswith(other) or other.startswith(word) for word in mine for other in its)


def _named(said: str, among: Sequence[N]) -> list[N]:
    """Those that the words, or a button's ids, may mean. Every telling word must fit."""
    ids, words = said.split(","), _telling(said)
    if by_id := [each for each in among if each.id in ids]:
        return by_id
    if not (wanted := words - _WORDS["any_medicine"]):
        return [each for each in among if not words or each.medicine or words & _telling(each.what)]
    own = {what: _telling(what) for what in {each.what for each in among}}
    exact = {what for what in own if own[what] - _WORDS["any_medicine"] == wanted}
    fitting = exact or {
        what for what in own if all(any(_alike(word, other) for other in own[what]) for word in wanted)
    }
    return [each for each in among if each.what in fitting]


def _called(turn: Turn, said: str, among: Sequence[N]) -> list[N]:
    """Find things by name, or else find medicines by their other names, their purpose or their kind."""
    if (found := _named(said, among)) or not thing(said):
        return found
    if ", " in said:
        each_named = [_called(turn, part, among) for part in said.split(", ")]
        if all(each_named):
            return [each for each in among if any(each in found for found in each_named)]
    medicines = [each for each in among if each.medicine]
    listed = [each for each in medicines if not _unmatched(said, _as_listed(turn, each.what))]
    return listed or _described(turn, said, medicines)


def _as_listed(turn: Turn, what: str) -> frozenset[str]:
    """The words of a medicine's names, and of what the person said it is for."""
    listed = (each for each in cabinet_of(turn.unit, turn.person.id) if thing(each.what) == thing(what))
    more = (said for each in listed for said in (*each.other_names, each.purpose or ""))
    return thing(" ".join([what, *more]))


def _with_its_kind(turn: Turn, what: str) -> frozenset[str]:
    listed = _as_listed(turn, what)
    return listed.union(*map(kinds_of, listed))


def _unmatched(said: str, words: frozenset[str]) -> set[str]:
    return {
        word
        for word in thing(said)
        if not same_as(word) & words and not any(_alike(word, its) for its in words)
    }


def _described(turn: Turn, said: str, among: Sequence[N]) -> list[N]:
    """The medicines of a kind, whatever is said of their looks, as in "the little blood pressure one"."""
    return [
        each
        for each in among
        if (rest := _unmatched(said, _with_its_kind(turn, each.what))) <= _WORDS["looks"]
        and rest < thing(said)
    ]


def resembling(turn: Turn, said: str, among: Sequence[N]) -> list[N]:
    """The medicines that share a word with what was said, or sound like it. That is only enough to ask."""
    return [
        each
        for each in among
        if _unmatched(said, _with_its_kind(turn, each.what)) < thing(said) or sounds_like(said, each.what)
    ]


def times_in(turn: Turn, said: str | None, named: Named) -> TimeReference | None:
    """The time by which the words point at something. Its id and the numbers in its name are no time."""
    own = {word for word in plain_words(named.what) if not word.isalpha()}
    rest = " ".join(word for word in (said or "").split() if word != named.id and plain(word) not in own)
    return refers_to(rest, turn.person.local(turn.unit.now), turn.locale.language) if rest else None


def is_a_name(word: str, language: Language) -> bool:
    """Whether a word is part of a name and not a time.

    "Weekly" is, or "my weekly tablet" would be taken for the daily one.
    """
    symbols = to_symbols(word, language)
    return UNKNOWN in symbols.split() or symbols.endswith(("week", "month", "year"))


def pick(
    turn: Turn,
    among: Sequence[N],
    what: str | None,
    when: str | None,
    moments: Callable[[N], Iterable[datetime]],
    slack: int = 0,
) -> list[N]:
    """By name and by time, given each one's moments on the person's clock.

    If nothing is at a time that was named, whatever is within `slack` minutes of it will do.
    """
    language, found, times = turn.locale.language, _called(turn, what or "", among), [when]
    # In "my morning tablet" the time is part of the name.
    # "All my morning pills" are those of the morning, whether or not one of them is called that.
    if what and among and (not found or means_all(what)):
        rest = [word for word in what.split() if is_a_name(word, language)]
        found, times = _called(turn, " ".join(rest), among), [when, what]
    for said in filter(None, times if found else ()):
        fits = refers_to(said, turn.person.local(turn.unit.now), language).fits
        exact = [each for each in found if any(map(fits, moments(each)))]
        found = exact or [each for each in found if slack and any(fits(at, slack) for at in moments(each))]
    return found
