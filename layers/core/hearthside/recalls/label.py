"""Whether the date, lot or serial that someone read out is among those a notice recalls."""

import re
from typing import Literal

from rapidfuzz.distance import Hamming

from hearthside.recalls.codes import shape
from hearthside.recalls.dates import Span, date_said
from hearthside.recalls.scope import Scope
from hearthside.recalls.spoken import as_heard, readings

Standing = Literal["inside", "outside", "unclear"]

_SPOKEN_YEAR = re.compile(r"\b(?:nineteen|twenty|two thousand)(?: [a-z-]+){1,3}\W*$", re.I)
_NOT_WHEN_MADE = re.compile(
    r"\b(?:expir|exp\b|use (?:by|after)|bought|purchas|got it|before|after|not|maybe|or\b)", re.I
)


def made_on(label: str | None) -> Span | None:
    """When the item was made. A date of purchase or expiry, or a guess, is no answer."""
    if not label or _NOT_WHEN_MADE.search(label):
        return None
    return date_said(_SPOKEN_YEAR.sub(lambda year: "".join(as_heard(year[0])), label))


def _by_date(made: Span, windows: list[Span]) -> Standing:
    if all(start <= made[0] and made[1] <= end for start, end in windows):
        return "inside"
    # A table may give each model its own dates, so only a date outside them all rules the item out.
    if made[1] < min(start for start, _ in windows) or made[0] > max(end for _, end in windows):
        return "outside"
    return "unclear"


def _unlisted(code: str, scope: Scope) -> bool:
    """Only a code that looks like the listed ones was surely read from the right line of the label."""
    if not (scope.closed and scope.lots_closed) or scope.lots.prefixes or scope.made:
        return False
    bounds = {end for ends in scope.lots.ranges for end in ends}
    alike = [listed for listed in scope.lots.exact if shape(listed) == shape(code)]
    # One character from a listed lot may be a slip of the eye.
    return bool(alike) and not any(Hamming.distance(code, lot) == 1 for lot in alike if lot not in bounds)


def standing(label: str, model_codes: tuple[str, ...], scope: Scope) -> Standing:
    made = made_on(label)
    codes = [code for code in readings(label) if code not in model_codes]
    # Once the model is known, another listed code is from a table's lot column.
    if any(code in scope.lots.exact or (model_codes and code in scope.models.exact) for code in codes):
        return "inside"
    if made and scope.made:
        by_date = _by_date(made, scope.made)
        settles = scope.marks == ["date"] and (by_date == "inside" or scope.closed)
        return by_date if settles else "unclear"
    if any(map(scope.lots.spans, codes)):
        return "inside" if (scope.closed if scope.lots.prefixes else scope.lots_closed) else "unclear"
    return "outside" if codes and not made and _unlisted(codes[0], scope) else "unclear"
