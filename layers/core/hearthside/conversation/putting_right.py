"""Plain words that an emergency never was one: "no no, it's only the telly"."""

from collections.abc import Sequence

from hearthside.base.replies import Reply
from hearthside.conversation.planning.steps import Said
from hearthside.conversation.trouble_replies import as_okay_answer
from hearthside.language.reading import grade
from hearthside.language.scheme import Category
from hearthside.language.tokens import words_of
from hearthside.language.word_lists import holds, length_at, without
from hearthside.situations import emergency
from hearthside.situations.records import open_situation

# The word list that denies each. "Nobody's hurt" denies no fire, and feeling well denies no poison.
_DENIED_BY: dict[Category, tuple[str, ...]] = {
    "self_harm": ("no_self_harm",),
    "fire": ("no_fire",),
    "fall": ("no_fall", "nobody_is_hurt"),
    "medical": ("nobody_is_hurt", "nobody_is_ill"),
    "choking": ("no_choking", "nobody_is_hurt"),
    "poison": ("not_swallowed",),
    "missing": ("nobody_is_missing",),
    "weapon": ("nobody_is_hurt",),
    "help": ("nobody_is_hurt",),
}


def put_right(said: Said) -> Reply | None:
    """It comes before any question is answered, since its "no" is no answer to "Are you okay?"."""
    turn, situation = said.turn, open_situation(said.turn)
    if not situation or not situation.grade.urgent or turn.floor.urgent:
        return None
    # Someone who is being hurt can be made to take it back, and an overdose outlasts the wish for it.
    if situation.private and (situation.category != "self_harm" or "abuse" in situation.signs):
        return None
    if not denies(situation.category, said.reading.text):
        return None
    turn.grade, turn.tool = turn.floor, "check_situation"
    return as_okay_answer(emergency.mistaken(turn, situation), True)


def denies(category: Category, text: str) -> bool:
    """A denial names the danger, which alarms the model. So only the rest of the words is graded."""
    words = words_of(text)
    rest = _without_make_believe(words)
    for name in ("misheard", *_DENIED_BY.get(category, ())):
        rest = without(name, rest)
    if len(rest) == len(words) or holds("half_meant", rest):
        return False
    # What they caught hold of explains the denial, but by itself sounds like a fall.
    rest = without("steadying", rest) if category == "fall" else rest
    rest = without("beside_okay", without("plain_no", without("padding", rest)))
    left = grade(" ".join(rest)) if without("small", rest) else None
    return not (left and (left.urgent or left.doubt))


def _without_make_believe(words: Sequence[str]) -> list[str]:
    for at in range(len(words)):
        if (lead := length_at("it_was_only", words, at)) and (
            size := length_at("make_believe", words, at + lead)
        ):
            return [*words[:at], *words[at + lead + size :]]
    return list(words)
