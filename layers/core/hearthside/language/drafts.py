"""Some words with a spoken change made to them: "six, not five", "and bread too", "take out the last bit"."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from hearthside.language.tokens import Word, words_in
from hearthside.language.word_lists import holds, length_at, single_words, without

# Fewer words than this are a piece of a message, and cannot stand for all of it.
_WHOLE_MESSAGE = 3
# One of a kind takes the place of another: "make that Saturday".
_KINDS = ("a_day", "a_number", "a_month", "half_of_the_day")
_STEM = 4


class Piece(NamedTuple):
    """Words for a message, with those that asked for them, such as "and ask her"."""

    said: str
    request: str


def _folded(words: Sequence[Word]) -> list[str]:
    return [word.folded for word in words]


def _past(words: Sequence[Word], *names: str) -> Sequence[Word]:
    while size := max(length_at(name, _folded(words), 0) for name in names):
        words = words[size:]
    return words


def _from_the_point(words: Sequence[Word]) -> Sequence[Word]:
    """Without the "no, wait" in front."""
    return _past(words, "padding", "amending", "objecting", "polite_opening")


def _to_the_point(words: Sequence[Word]) -> Sequence[Word]:
    """Without the "as well, please" behind, unless that is all there is."""
    ends = (
        at for at in range(1, len(words)) if not without("too", without("polite_ending", _folded(words[at:])))
    )
    return words[: next(ends, None)]


def _trimmed(words: Sequence[Word]) -> Sequence[Word]:
    return _to_the_point(_from_the_point(words))


def _quoted(text: str, words: Sequence[Word]) -> str:
    return text[words[0].start : words[-1].end] if words else ""


def _cuts_at(name: str, words: Sequence[Word]) -> Iterator[tuple[Sequence[Word], Sequence[Word]]]:
    """The words on each side of each of the list's phrases."""
    folded = _folded(words)
    for at in range(len(words)):
        if size := length_at(name, folded, at):
            yield words[:at], words[at + size :]


def _place_of(part: Sequence[Word], draft: Sequence[Word]) -> Sequence[Word]:
    runs = (draft[at : at + len(part)] for at in range(len(draft)))
    return next((run for run in runs if part and _folded(run) == _folded(part)), [])


def _with(draft: str, place: Sequence[Word], new: str) -> str:
    return draft[: place[0].start] + new + draft[place[-1].end :]


def _new_and_old(words: Sequence[Word]) -> Iterator[tuple[Sequence[Word], Sequence[Word]]]:
    """Each way to read "six, not five", "not five, six" and "change five to six"."""
    if size := length_at("changing", _folded(words), 0):
        yield from ((new, old) for old, new in _cuts_at("changed_to", words[size:]))
    for new, old in _cuts_at("in_place_of", words):
        if new:
            yield _past(new, "saying"), old
        else:
            yield from ((_trimmed(old[at:]), old[:at]) for at in range(len(old) - 1, 0, -1))


def swapped(draft: str, said: str) -> str | None:
    """The draft after a correction that names what was wrong, or None if that does not fit it."""
    for new, old in _new_and_old(_trimmed(words_in(said))):
        if new and (place := _place_of(old, words_in(draft))):
            return _with(draft, place, _quoted(said, new))
    return None


def _kind(word: Word) -> str | None:
    return (
        "a_number"
        if word.folded.isdigit()
        else next((each for each in _KINDS if holds(each, [word.folded])), None)
    )


def like_for_like(draft: str, said: str) -> str | None:
    """For "make that Saturday" and "size four", if the draft has one word of that kind to give way."""
    new, old = _past(_trimmed(words_in(said)), "saying"), words_in(draft)
    changed = [word for word in new if _kind(word)]
    others = without("small", [word.folded for word in new if not _kind(word)])
    if len(changed) != 1 or not set(others) <= set(_folded(old)):
        return None
    alike = [at for at, word in enumerate(old) if _kind(word) == _kind(changed[0])]
    # Among several, the word beside it says which.
    beside = [at for at in alike if set(_folded(old[max(0, at - 1) : at + 2])) & set(_folded(new))]
    places = alike if len(alike) == 1 else beside
    return _with(draft, [old[places[0]]], _quoted(said, changed)) if len(places) == 1 else None


def from_a_word_of_it(draft: str, said: str) -> str | None:
    """For "ten thirty" and "it's Mrs Parker", which start with words of the draft and end otherwise."""
    new, old = _trimmed(words_in(said)), words_in(draft)
    for size in range(len(new) - 1, 0, -1):
        if not (place := _place_of(new[:size], old)):
            continue
        rest, following = new[size:], old[old.index(place[-1]) + 1 :]
        if all(said[word.start].isupper() for word in new):
            gives_way = takewhile(lambda word: draft[word.start].isupper(), following[: len(rest)])
        elif all(_kind(word) == "a_number" or holds("joiner", [word.folded]) for word in rest):
            gives_way = takewhile(lambda word: _kind(word) == "a_number", following)
        else:
            return None
        return _with(draft, [*place, *gives_way], _quoted(said, new))
    return None


def _clauses(draft: str) -> list[Sequence[Word]]:
    words = words_in(draft)
    starts = [
        at
        for at in range(1, len(words))
        if words[at].folded in single_words("new_clause") or draft[words[at - 1].end] in ",.?!;।"
    ]
    return [words[start:end] for start, end in pairwise([0, *starts, len(words)])]


def shortened(draft: str, said: str) -> str | None:
    """For "take out the please" and "leave off the bit about the car"."""
    words = _from_the_point(words_in(said))
    if not (size := length_at("taking_out", _folded(words), 0)):
        return None
    named, clauses = _past(words[size:], "article"), _clauses(draft)
    if not without("something", without("polite_ending", _folded(named))):
        # "Scratch that" drops the whole message.
        return None
    about = _past(named, "the_bit_about", "article")
    place = _place_of(named, words_in(draft))
    if not place or len(named) > 1:
        stems = {word[:_STEM] for word in without("small", without("polite_ending", _folded(about)))}
        having = [each for each in clauses if stems & {word[:_STEM] for word in _folded(each)}]
        having = clauses[-1:] if holds("the_last_bit", _folded(named)) else having
        place = place or (having[0] if len(having) == 1 else [])
    if not place:
        return None
    before, after = draft[: place[0].start].rstrip(" ,"), draft[place[-1].end :]
    left = f"{before} {after.lstrip(' ,.?!')}".strip()
    rest = _past(words_in(left), "new_clause")
    if rest and holds("new_clause", _folded(rest[-1:])):
        return _quoted(left, rest[:-1]) or None
    return left[rest[0].start :] if rest else None


def _piece(said: str, words: Sequence[Word]) -> Piece | None:
    if not words:
        return None
    end = words[-1].end + (said[words[-1].end :].strip() in ("?", "!"))
    return Piece(said[words[0].start : end], said[: words[0].start])


def addition(said: str) -> Piece | None:
    """What "you left off the eggs" or "and eggs too" adds."""
    words = _from_the_point(words_in(said))
    if before := next((before for before, after in _cuts_at("adding_last", words) if not after), None):
        return Piece(_quoted(said, before), "")
    if cut := next(_cuts_at("adding", words), None):
        return _piece(said, _to_the_point(_past(cut[1], "before_an_addition")))
    size = length_at("joiner", _folded(words), 0)
    return _piece(said, _to_the_point(words[size:])) if size else None


def replacement(said: str) -> Piece | None:
    """All that follows "just say"."""
    cut = next(_cuts_at("saying_instead", words_in(said)), None)
    return _piece(said, cut[1][length_at("before_an_addition", _folded(cut[1]), 0) :]) if cut else None


def restated(draft: str, said: str) -> str | None:
    """For "no wait, milk and bread", which takes up the draft's last words and goes on from them."""
    new, old = _trimmed(words_in(said)), words_in(draft)
    for size in range(min(len(new) - 1, len(old)), 0, -1):
        if _folded(old[-size:]) == _folded(new[:size]):
            return draft[: old[-size].start] + _quoted(said, new)
    return None


def stands_alone(message: str) -> bool:
    return len(words_in(message)) >= _WHOLE_MESSAGE
