"""A message as the person would write it, from the way that they asked for it to be sent."""

import re
from collections.abc import Iterator

from hearthside.base.data import read_data
from hearthside.language.reading import Reading
from hearthside.language.second_person import Reader, pronoun_in, to_the_reader
from hearthside.language.tokens import sentences_of, words_in, words_of
from hearthside.language.word_lists import holds, length_at, without

_REWRITES = {
    manner: [(re.compile(f"(?i){old}"), new) for old, new in rows]
    for manner, rows in read_data("language/en/own_words")["rewrites"].items()
}
_LONGEST_REWRITTEN = 400
_LEFT_HANGING = 2
_ENDS = (".", "?", "!", "।")


def _end_of_sentence(text: str, end: int) -> int:
    """A word or two that the model left hanging, such as a rare name, still belong to the message."""
    rest = sentences_of(text[end:])[0]
    words = words_of(rest)
    hanging = len(words) <= _LEFT_HANGING and without("no_message", without("padding", words))
    ours = holds("telling_last", words) or "," in rest
    return end + len(rest.rstrip()) if hanging and not ours else end


def _after_tell_her(request: str) -> int | None:
    """All that follows "tell her" is for her, though the model may have found only the end of it."""
    words = words_in(request)
    folded = [word.folded for word in words]
    ends = [at + size for at in range(len(words)) if (size := length_at("telling_them", folded, at))]
    skipped = without("before_a_message", without("no_message", folded[ends[-1] :])) if ends else []
    return words[ends[-1]].start if without("small", without("padding", skipped)) else None


def message_in(reading: Reading, reader: Reader) -> str | None:
    """All from the message's first word to its last, so that no word between is lost."""
    if not (parts := reading.all("message")):
        return None
    text, places, to = reading.text, reading.places["message"], reading.places.get("who", [0])[0]
    # A stray word before the name, as in "Can you tell Jordan that…", is no part of it.
    strays = len(places) > 1 and places[0] < to < places[1] and len(words_of(parts[0])) <= _LEFT_HANGING
    start, end = places[strays], _end_of_sentence(text, places[-1] + len(parts[-1]))
    start = _after_tell_her(text[:start]) or start
    # The model leaves out the joining word, but "if" is what makes a message a question, and "to" a request.
    before = words_in(text[:start])[-1:]
    bids = holds("bidding_them", words_of(text[:start])) and not holds("writing", words_of(text[:start])[-3:])
    if before and (holds("whether", [before[0].folded]) or (bids and holds("to", [before[0].folded]))):
        start = before[0].start
    end += text[end:].strip() == "!"
    return as_written(text[start:end], text[:start], reader)


def as_written(said: str, request: str, reader: Reader) -> str:
    """`request` is the words that came before, such as "text Anna and ask her"."""
    words, leading = words_in(said), words_of(request)
    folded = [word.folded for word in words]
    # "Text Anna to say hello" says hello, where "tell Anna to say hello" asks her to.
    leads = (
        "hesitation",
        "telling_them",
        "and_ask",
        *(() if holds("bidding_them", leading) else ("saying",)),
    )
    size = 0
    while more := max(length_at(name, folded, size) for name in leads):
        size += more
    if 0 < size < len(words):
        request, said = request + said[: words[size].start], said[words[size].start :]
    if len(said) > _LONGEST_REWRITTEN:
        return said
    reader = reader._replace(pronoun=reader.pronoun or pronoun_in(" ".join(request.split()[-2:])))
    message = ""
    for part, asked in _parts(said, asked=holds("asking_them", words_of(request))):
        message = joined(message, _direct(part, reader, asked=asked, earlier=message))
    return message


def without_hesitation(said: str) -> str:
    first = next((word for word in words_in(said) if not holds("hesitation", [word.folded])), None)
    return (said[first.start :] if first and first != words_in(said)[0] else said).strip()


def _parts(said: str, *, asked: bool) -> Iterator[tuple[str, bool]]:
    """Each thing that is to be told or asked, as in "…and ask her if she's free", and whether it is asked."""
    words = words_in(said)
    folded, start, at = [word.folded for word in words], 0, 1
    while at < len(words) - 1:
        size = length_at("and_ask", folded, at) if holds("joiner", folded[at : at + 1]) else 0
        goes_on = length_at("and_whether" if asked else "and_to", folded, at)
        if (size or goes_on) and at + (size or 1) < len(words):
            yield said[start : words[at].start].rstrip(" ,"), asked
            asked = holds("asking_them", folded[at : at + size]) if size else asked
            at += size or 1
            at += holds("that", folded[at : at + 1]) and at + 1 < len(words)
            start = words[at].start
        at += 1
    yield said[start:], asked


def _direct(part: str, reader: Reader, *, asked: bool, earlier: str) -> str:
    # Someone who was named in an earlier part may still be the one meant, unless this part asks the reader.
    context = "" if asked or not earlier else f"{earlier.rstrip('.?!')}, "
    part = to_the_reader(context + part, reader)[len(to_the_reader(context, reader)) :]
    for old, new in (*(_REWRITES["asked"] if asked else ()), *_REWRITES["told"]):
        if old.match(part):
            return _capital(old.sub(new, part.rstrip(".?"), count=1))
    return part


def _capital(sentence: str) -> str:
    return sentence[:1].upper() + sentence[1:]


def joined(first: str, second: str) -> str:
    """Two sentences of a message."""
    return f"{first}{'' if first.endswith(_ENDS) else '.'} {_capital(second)}" if first else second
