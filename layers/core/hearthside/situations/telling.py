"""What a person's words tell of their trouble: what has happened, and what they have done about it."""

from collections.abc import Sequence

from hearthside.base.data import read_data
from hearthside.language.tokens import words_of
from hearthside.language.word_lists import holds, length_at
from hearthside.situations import guides
from hearthside.situations.records import Situation
from hearthside.wording import Locale

_HAPPENED: dict[str, str] = read_data("situations/guides")["happened"]
_DONE: dict[str, list[str]] = read_data("situations/guides")["done"]
# How many words before a phrase can turn it into a question, a fear or a denial.
_REACH = 3


def states(name: str, words: Sequence[str]) -> bool:
    """Whether a phrase of the word list is said as a fact."""
    return any(
        length_at(name, words, at) and not holds("not_a_fact", words[max(0, at - _REACH) : at])
        for at in range(len(words))
    )


def note_what_happened(situation: Situation, text: str) -> None:
    if situation.category in ("medical", "fall", "help") and not situation.private:
        words = words_of(guides.affirmed(text))
        told = (name for name, cue in _HAPPENED.items() if states(cue, words))
        situation.happened = list(dict.fromkeys([*situation.happened, *told]))


def what_happened(situation: Situation, locale: Locale) -> str:
    """The kind of emergency, and then whatever more is known of it."""
    kind = locale.say(guides.key_of(situation.guide, "what") or f"incidents.kind.{situation.category}")
    named = (locale.say(f"guides.happened.{name}") for name in situation.happened)
    more = [each for each in named if each != kind]
    return f"{kind} ({locale.listed(more)})" if more else kind


def note_what_was_done(situation: Situation, text: str, *, own_doing: bool = False) -> bool:
    """Pass over the steps that they have taken, and say whether there were any.

    "They have frozen my card" may be the scammer's story, so it counts only as news of their `own_doing`.
    """
    words = words_of(guides.affirmed(text)) if situation.about == "scam" else []
    cues = [cue for cue in _DONE if states(cue, words) and (own_doing or cue != "card_stopped")]
    steps = (f"guides.{step}" for cue in cues for step in _DONE[cue])
    situation.said = list(dict.fromkeys([*situation.said, *steps]))
    return bool(cues)
