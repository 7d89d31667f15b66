"""Checking the medicines that the model found against the list of real ones."""

import re
from collections.abc import Mapping
from dataclasses import replace

from hearthside.language.reading import Reading
from hearthside.language.scheme import SpanKind
from hearthside.language.tokens import words_in, words_of
from hearthside.language.word_lists import holds, is_only, without
from hearthside.medicines.known import is_a_kind, is_known
from hearthside.medicines.names import is_a_description, is_dose, names_pills
from hearthside.medicines.strengths import strengths_told

_LONGEST = 600
_BEFORE_A_PURPOSE = 3


def checked(reading: Reading) -> Reading:
    return _without_strengths(_with_times_apart(_with_known_medicines(reading)))


def _with_times_apart(reading: Reading) -> Reading:
    """A time that runs across a medicine's name would give that medicine's hour to the one before it."""
    if reading.act != "med_add" or len(reading.all("med")) < 2:
        return reading
    names = list(zip(reading.places["med"], reading.all("med"), strict=True))
    times: dict[int, str] = {}
    for start, when in zip(reading.places.get("when", ()), reading.all("when"), strict=True):
        end = start + len(when)
        inside = [edge for at, name in names if start < at < end for edge in (at, at + len(name))]
        edges = [start, *inside, end]
        for first, last in zip(edges[::2], edges[1::2], strict=True):
            if piece := reading.text[first:last].strip(" ,"):
                times[reading.text.index(piece, first)] = piece
    return _with_spans(reading, {"when": times})


def _without_strengths(reading: Reading) -> Reading:
    """The model may run a time on into the "75" of "at seven thirty, 75 micrograms"."""
    times = list(reading.all("when"))
    names = zip(reading.places.get("med", ()), reading.all("med"), strict=True)
    named_until = {at + len(name) for at, name in names}
    for place, (at, when) in enumerate(zip(reading.places.get("when", ()), times, strict=True)):
        # Or it may begin one with the "500" of "Keppra 500 at eight".
        strength, _, rest = when.partition(" ")
        if strength.isdecimal() and rest and at + len(strength) in named_until:
            times[place] = rest
            continue
        following = words_of(reading.text[at + len(when) :][:_LONGEST])[:1]
        if holds("strength_unit", following) or holds("strength_unit", words_of(when)[-1:]):
            times[place] = re.sub(
                r",? ?\S+$", "", when if holds("strength_unit", following) else when.rpartition(" ")[0]
            )
        elif when.isdecimal() and when in strengths_told(reading.text[:_LONGEST], reading.all("med")):
            times[place] = ""
    if times == list(reading.all("when")):
        return reading
    tasks = zip(reading.places.get("what", ()), reading.all("what"), strict=True)
    kept = {at: what for at, what in tasks if not is_only("strength_unit", what)}
    changed = zip(reading.places["when"], reading.all("when"), times, strict=True)
    timed = {at + old.rfind(when): when for at, old, when in changed if when}
    return _with_spans(reading, {"when": timed, "what": kept})


def _with_known_medicines(reading: Reading) -> Reading:
    """A real name is never missed, and the "pressure" of "for my blood pressure" is no second medicine."""
    text = reading.text
    if len(text) > _LONGEST or reading.open == "pasted":
        return reading
    spans = dict(zip(reading.places.get("med", ()), reading.all("med"), strict=True))
    found = {at + start: part for at, name in spans.items() for start, part in _parted(name)}
    found = dict(_whole(text, at, name) for at, name in found.items() if not _is_only_a_strength(name))
    missed = {
        word.start: text[word.start : word.end]
        for word in words_in(text)
        if is_known(word.folded) and not any(at <= word.start < at + len(name) for at, name in found.items())
    }
    names = dict(sorted((found | missed).items()))
    for at, name in list(names.items())[1:]:
        if holds("before_a_purpose", words_of(text[:at])[-_BEFORE_A_PURPOSE:]) and not is_dose(name, None):
            del names[at]
    if names == spans:
        return reading
    return _with_spans(reading, {"med": names})


def _is_only_a_strength(name: str) -> bool:
    return all(word[0].isdigit() for word in without("strength_unit", words_of(name)))


def _whole(text: str, at: int, name: str) -> tuple[int, str]:
    """With the "blood" of "blood thinner", where the model marked only the last word."""
    before = words_in(text[:at])[-1:]
    start = before[0].start if before and is_a_kind(f"{before[0].folded} {name.split()[0]}") else at
    return start, text[start : at + len(name)]


def _with_spans(reading: Reading, new: Mapping[SpanKind, Mapping[int, str]]) -> Reading:
    spans = {**reading.spans, **{kind: [*each.values()] for kind, each in new.items()}}
    places = {**reading.places, **{kind: [*each] for kind, each in new.items()}}
    return replace(
        reading,
        spans={kind: each for kind, each in spans.items() if each},
        places={kind: each for kind, each in places.items() if each},
    )


def _parted(name: str) -> list[tuple[int, str]]:
    """The model may take "Eliquis, amlodipine" for one name. Without a comma, two names may be one pill."""
    parts = [(found.start(), found[0]) for found in re.finditer(r"[^,\s][^,]*", name)]
    named = (names_pills(part) or is_a_description(part) for _, part in parts)
    return parts if all(named) else [(0, name)]
