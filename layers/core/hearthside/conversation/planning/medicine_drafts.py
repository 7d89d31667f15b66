"""Words that change a list of medicines which was read back and is not yet saved."""

from hearthside.conversation.planning.amending import with_the_old_days
from hearthside.conversation.planning.clauses import clauses_of
from hearthside.conversation.planning.medicines import kinds_in
from hearthside.conversation.planning.steps import Said, Step
from hearthside.language.tokens import words_of
from hearthside.language.word_lists import holds
from hearthside.medicines.known import is_known
from hearthside.medicines.names import is_a_description, may_be_the_same, thing
from hearthside.medicines.strengths import strength_of, strengths_told, with_strength, without_strength

_MAY_AMEND = 0.2


def other_medicines(said: Said) -> Step | None:
    medicines: list[dict[str, str]] = said.last.arguments.get("medicines", []) if said.last.proposal else []
    changed = medicines and (_fewer(said, medicines) or _put_right(said, medicines))
    return Step(said.last.tool, {**said.last.arguments, "medicines": changed}) if changed else None


def _fewer(said: Said, medicines: list[dict[str, str]]) -> list[dict[str, str]] | None:
    """A list that has a medicine too many, or one medicine under two names."""
    words = words_of(said.reading.text)
    named = [
        each for each in medicines if (name := thing(without_strength(each["name"]))) and name <= set(words)
    ]
    denied = [words_of(each.text) for each in clauses_of(said.reading.text) if holds("negation", each.words)]
    wanted = [each for each in named if not any(thing(each["name"]) & set(words) for words in denied)]
    pair = named if len(named) == 2 else medicines
    if holds("the_same_thing", words) and len(pair) == 2:
        real, other = sorted(pair, key=lambda each: is_a_description(each["name"]))
        return [
            *(each for each in medicines if each not in pair),
            {**other, **real, "also_called": other["name"]},
        ]
    return wanted if holds("only", words) and 0 < len(wanted) < len(medicines) else None


def _put_right(said: Said, medicines: list[dict[str, str]]) -> list[dict[str, str]] | None:
    """A new name, strength, purpose or time, for the medicine that is named or else the last."""
    reading, names = said.reading, said.each("med")
    strengths = strengths_told(reading.text, names, anywhere=not said.span("when"))
    if reading.act == "med_add" or not (strengths or reading.chance("amend") >= _MAY_AMEND):
        return None
    named = [each for each in medicines if any(may_be_the_same(each["name"], name) for name in names)]
    old = (named or medicines)[-1]
    new = dict(old)
    if len(medicines) == 1 and (
        others := [
            name
            for name in names
            if any(map(is_known, words_of(name))) and not may_be_the_same(old["name"], name)
        ]
    ):
        new["name"] = others[0]
    elif len(named) == len(names) == 1 and _is_its_whole_name(said, names[0], old["name"]):
        strength = strength_of(old["name"])
        new["name"] = with_strength(names[0], strength) if strength else names[0]
    if len(names) == 1 and named and holds("only", words_of(reading.text)) and _is_only_a_name(said):
        new.pop("also_called", None)
    if strengths:
        new["name"] = with_strength(new["name"], strengths[0])
    if purpose := next(iter(kinds_in(reading.text)), None) or said.span("purpose"):
        new["purpose"] = purpose
    if when := said.span("when"):
        new["when"] = with_the_old_days(said, old.get("when", ""), when, daily=True)
    return [new if each is old else each for each in medicines] if new != old else None


def _is_its_whole_name(said: Said, name: str, read_back: str) -> bool:
    """As in "it's just called levothyroxine", when more than that was taken for the name."""
    is_real = any(map(is_known, words_of(name)))
    return _is_only_a_name(said) and is_real and thing(name) < thing(without_strength(read_back))


def _is_only_a_name(said: Said) -> bool:
    text = said.reading.text
    more = said.span("when") or said.span("purpose") or kinds_in(text)
    return not more and not strengths_told(text, said.each("med"), anywhere=True)
