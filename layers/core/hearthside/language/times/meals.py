"""Times that are tied to the person's own day: "after breakfast", "an hour before bed"."""

import re
from collections.abc import Mapping
from datetime import time
from typing import cast

from hearthside.language.times.clock import MEAL, PART, Symbols, Unclear, read_clocks
from hearthside.language.times.schedule import Meal, Tie

Meals = Mapping[Meal, time]

# What "before" and "after" mean when no length is said. The time that results is read back.
NEAR_MINUTES = 30
# A later hour may be that of the morning's tea.
_TEATIME = range(2, 7)
_TIED = (
    r"(?:(?:in )?(?:(?P<hours>\d\d?) hour )?(?:(?:and )?(?P<minutes>\d{1,3}) minute )?(?P<way>before|after) "
    rf"|(?P<with>at ))?(?:_ )?(?P<meal>{MEAL})"
)
_A_CLOCK = r"noon|midnight|\d\S*(?! (?:minute|hour|day|week|month|times|th|m\d+|_)(?!\S))"


def meal_time(meal: str, symbols: str) -> time:
    """When a meal is, from an answer such as "about eight"."""
    clocks, _ = read_clocks(Symbols(f"{meal} {symbols}"))
    if len(clocks) != 1:
        raise Unclear("meal", meal=meal)
    if meal == "tea" and not clocks[0].settled and clocks[0].hour in _TEATIME:
        return clocks[0].within("pm").time
    if not clocks[0].settled:
        raise Unclear("half_of_day", at=clocks[0].time)
    return clocks[0].time


def tie_to_meals(line: Symbols, known: Meals) -> tuple[Tie, ...]:
    """Put a clock time in place of each meal that was said with none."""
    if not line.find(MEAL):
        return ()
    line.rewrite(r"(?<!\d )hour (before|after)", r"1 hour \1")
    # "One at bedtime" counts tablets.
    line.rewrite(rf"(?<!at )(?<!answer )[1-4](?= (?:(?:before|after|at) (?:_ )?)?(?:{MEAL}))", "_")
    meals = {**known, **_answers(line)}
    _pair_with_clocks(line)
    ties: list[Tie] = []
    pieces, shift = re.split(r"(?<!hour)( and )", line.text), 0
    for place, piece in enumerate(map(Symbols, pieces)):
        undated = Symbols(piece.text)
        undated.rewrite(r"m\d+ \d+", "~")
        # In "after lunch at two", the meal only says which two.
        while not undated.find(_A_CLOCK) and (found := piece.find(_TIED)):
            meal = cast(Meal, found["meal"])
            if meal not in meals:
                raise Unclear("meal", meal=meal)
            # "Before lunch and dinner" is before both.
            if found["way"] or found["with"] or meal in ("bed", "waking"):
                length = int(found["hours"] or 0) * 60 + int(found["minutes"] or 0)
                shift = {"before": -1, "after": 1}.get(found["way"], 0) * (length or NEAR_MINUTES)
            ties.append(Tie(meal=meal, usually=meals[meal], minutes=shift))
            clock = f"at {ties[-1].at:%H:%M} exact"
            piece.text = piece.text[: found.start()] + clock + piece.text[found.end() :]
        pieces[place] = piece.text
    line.text = "".join(pieces).replace("exact at", "exact and at")
    return tuple(ties)


def _pair_with_clocks(line: Symbols) -> None:
    """In "with breakfast and supper, at eight and at six", each meal goes with its own time."""
    found = line.find(rf"(?P<meals>(?:{MEAL})(?: and (?:_ |at )?(?:{MEAL}))+) (?!and )(?P<clocks>.+)")
    if not found or Symbols(found["clocks"]).find(MEAL):
        return
    meals, clocks = re.findall(MEAL, found["meals"]), found["clocks"].lstrip(", _").split(" and ")
    if len(meals) == len(clocks) and all(Symbols(each).find(_A_CLOCK) for each in clocks):
        paired = " and ".join(f"{meal} {clock}" for meal, clock in zip(meals, clocks, strict=True))
        line.text = line.text[: found.start()] + paired


def _answers(line: Symbols) -> dict[Meal, time]:
    """Each answer to "When is your lunch?" comes after a comma and the meal's name."""
    answer = rf", ({MEAL}) answer((?: [^\s,]+)*(?: , (?:am|pm|{PART}))?)"
    said = {found[1]: found[2] for found in line.take_all(answer)}
    return {cast(Meal, meal): meal_time(meal, symbols.strip()) for meal, symbols in said.items()}
