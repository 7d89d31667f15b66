"""Vary a line as people and speech recognisers do, without changing what it means."""

import random
import re
from collections.abc import Sequence

_BY_EAR = [
    (re.compile(spelled), heard)
    for spelled, heard in (
        (r"(.)\1", r"\1"), ("ing$", "in"), ("ph", "f"), ("^kn", "n"), ("^wr", "r"), ("^wh", "w"), ("ck", "k"),
        ("c(?=[aou])", "k"), ("c(?=[ei])", "s"), ("ea", "ee"), ("ee", "ea"), ("ie", "ei"), ("ou", "ow"),
        ("ight", "ite"), ("[ui]r", "er"), ("ed$", "d"), ("ed$", "t"), ("(?<=...)e$", ""), ("tion", "shun"),
        ("o(?=[mn])", "u"), ("th", "f"), ("y$", "ee"), ("ai", "ay"), ("oa", "o"), ("er$", "a"),
        ("^h", ""), ("v", "b"), ("ll", "y"), ("qu", "k"), ("z", "s"), ("ee", "i"), ("oo", "u"), ("z", "j"),
        ("ी", "ि"), ("ू", "ु"), ("ं", ""), ("श", "स"),
    )
]  # fmt: skip
_CONSONANTS = dict(
    zip(
        "कखगघचछजझटठडढणतथदधनपफबभमयरलवशषसह",
        "k kh g gh ch chh j jh t th d dh n t th d dh n p ph b bh m y r l w sh sh s h".split(),  # noqa: SIM905
        strict=True,
    )
)
_VOWEL_SOUNDS = ("A", "i", "I", "u", "U", "ri", "e", "ai", "o", "au", "o")
_VOWEL_MARKS = {**dict(zip("ािीुूृेैोौॉ", _VOWEL_SOUNDS, strict=True)), "्": ""}
_OTHER_LETTERS = {**dict(zip("आइईउऊऋएऐओऔऑ", _VOWEL_SOUNDS, strict=True)), "अ": "a", "ं": "n"}
_CUSTOMARY = {"में": "mein", "नहीं": "nahi", "हूं": "hoon", "यह": "yeh", "वह": "woh", "गई": "gayi", "फोन": "phone"}


def misspelled(words: Sequence[str], chance: float, dice: random.Random) -> list[str]:
    return [_slip(word, dice) if len(word) > 3 and dice.random() < chance else word for word in words]


def _slip(word: str, dice: random.Random) -> str:
    by_ear = [spelled.sub(heard, word, count=1) for spelled, heard in _BY_EAR if spelled.search(word)]
    if by_ear and dice.random() < 0.7:
        return dice.choice(by_ear)
    at = dice.randrange(1, len(word) - 1)
    head, letter, tail = word[:at], word[at], word[at + 1 :]
    return dice.choice([head + tail, head + letter * 2 + tail, head + tail[0] + letter + tail[1:]])


def romanised(word: str, dice: random.Random) -> str:
    """A Devanagari word as it might be typed in Latin letters. Other words come back unchanged."""
    if word in _CUSTOMARY or word.isascii():
        return _CUSTOMARY.get(word, word)
    sounds = ""
    for letter in word:
        if letter in _CONSONANTS:
            sounds += f"{_CONSONANTS[letter]}_"
        elif letter in _VOWEL_MARKS:
            sounds = sounds.removesuffix("_") + _VOWEL_MARKS[letter]
        else:
            sounds += _OTHER_LETTERS.get(letter, letter)
    # The built-in vowel, "_", is silent at the end of a word and between two sounded syllables.
    sounds = re.sub(r"(?<=...)_$", "", sounds)
    sounds = re.sub(r"([aeiouAIU_][^aeiouAIU_]h?)_(?=[^aeiouAIU_]h?[aeiouAIU])", r"\1", sounds)
    for long, spellings in (("A", ("a", "aa")), ("I", ("i", "ee")), ("U", ("u", "oo"))):
        sounds = re.sub(f"{long}$", spellings[0], sounds).replace(long, dice.choice(spellings))
    return sounds.replace("_", "a")
