"""Whether the date, lot or serial that someone read out is among those a notice recalls."""

import re
from datetime import date
from typing import Literal, NamedTuple

from rapidfuzz.distance import Hamming

from hearthside.recalls.codes import shape
from hearthside.recalls.dates import DATE, DATE_ALOUD, Span, date_codes, date_said
from hearthside.recalls.scope import Mark, Scope
from hearthside.recalls.spoken import SPELT, as_heard, fold, readings, spelt_out
from hearthside.recalls.words import plain

Standing = Literal["inside", "outside", "unclear"]

_NOT_WHEN_MADE = re.compile(
    r"\b(?:expir|exp\b|(?:use|best|replace) by|until|bought|purchas|ordered|got\b|gave|given|gift|received"
    r"|had (?:it|this)|since|before|after|not|maybe|or\b|compr[eao]|caduc|vence|regal|kharid)|खरीद",
    re.I,
)
_EXPIRY = re.compile(r"expir|receipt|order|invoice", re.I)
_BEFORE_READING = re.compile(r"^.*[,.] (?:but |and )?(?:it|the (?:label|tag|sticker)) (?:says|reads) ", re.I)
_A_CODE = re.compile(
    rf"\b(?:lot|batch|serial|s/n|model|style)(?:\W{{1,3}}(?:number|no|code|is)\b){{,2}}\W{{,3}}{SPELT}", re.I
)
_LEADS_UP = (
    r"(?:\W{1,3}(?:number|no|code|date|of|manufacture|in|on|en|is|was|it|says|reads|the|back|bottom|label|tag"
    r"|sticker|starts|begins|with|between|from|sometime|um|uh)\b){,7}"
)
_LOT = re.compile(
    rf"\b(?:(?<!\ba )lot|batch|serial|s/n|date code|lote|serie){_LEADS_UP}\W{{,3}}(?P<code>{SPELT})", re.I
)
_MADE = re.compile(
    rf"\b(?:made|built|manufactur\w+|produc\w+ date|mf[gd]|dated?|fabricad[oa]){_LEADS_UP}\W{{1,3}}"
    rf"(?:{DATE_ALOUD}(?![\w/])|{DATE})",
    re.I,
)
_CLAUSE_END = re.compile(r"[,.;!?]\s|\b(?:and|but)\b", re.I)


class Label(NamedTuple):
    codes: tuple[str, ...]
    # Each thing that its date of manufacture could mean, the likeliest first.
    made: list[Span]
    # A lot or a serial was read, and not only a date.
    coded: bool = False
    # Its words say that the date is when it was made.
    called_made: bool = False
    # Each code that was called a lot or a serial.
    named: tuple[tuple[Mark, str], ...] = ()


def dates_in(text: str) -> list[Span]:
    """Lot 2019 is no year."""
    return date_said(_A_CODE.sub(" ", text))


def made_on(text: str, today: date = date.max) -> list[Span]:
    """When the item was made. A guess, a date of purchase or expiry, or one still to come is no answer."""
    # In "I've got it here, it says May 2012", only what is read out counts.
    read_out = text if _EXPIRY.search(text) else _BEFORE_READING.sub("", text)
    found = [] if _NOT_WHEN_MADE.search(plain(read_out)) else dates_in(read_out)
    return [span for span in found if span[0] <= today]


def _lots(text: str) -> list[re.Match[str]]:
    return [found for found in _LOT.finditer(text) if re.search(r"\d", "".join(as_heard(found["code"])))]


def marks_in(text: str) -> list[tuple[int, int]]:
    """Where a sentence about a product gives its date of manufacture, its lot or its serial."""
    dated = [
        found
        for found in _MADE.finditer(text)
        if made_on(_CLAUSE_END.split(text[: found.start()])[-1][-20:] + found[0])
        and not re.match(r"\W*or\b", text[found.end() :])
    ]
    # "Date code 2019" is a date and a code, and is given once.
    return sorted({found.start(): found.span() for found in (*dated, *_lots(text))}.values())


def _codes_in(text: str) -> list[str]:
    spelt = [code for start, end in spelt_out(text) for code in readings(text[start:end])]
    return [*spelt, *readings(text)]


def _mark_of(found: re.Match[str]) -> Mark:
    called = found[0].lower()
    return "date" if called.startswith("date") else "serial" if called.startswith("s") else "lot"


def with_earlier_codes(text: str, earlier: str) -> str:
    """A serial is kept when the lot is read after it, and the other way round."""
    fresh = {_mark_of(found) for found in _lots(text)}
    kept = [found[0] for found in _lots(earlier) if fresh and _mark_of(found) not in fresh]
    return ", ".join([text, *kept])


def read_label(text: str, today: date, made: str | None = None) -> Label:
    named = [(_mark_of(found), code) for found in _lots(text) for code in _codes_in(found["code"])]
    dated = made_on(text, today)
    # A date is no lot, unless a notice lists it as one.
    coded = bool(named) or not dated
    in_code = [] if _NOT_WHEN_MADE.search(plain(text)) else [fold(code) for code in date_codes(text)]
    codes = (*(code for _, code in named), *in_code, *_codes_in(text))
    called_made = bool(re.search(r"\b(?:made|manufactured) in\b", text, re.I))
    when = dated or made_on(made or "", today)
    return Label(tuple(dict.fromkeys(codes)), when, coded, called_made, tuple(named))


def _only_a_lot(code: str, scope: Scope) -> bool:
    return code in scope.lots.exact and not scope.lists_models


def with_listed_lots(label: Label | None, model_codes: tuple[str, ...], scope: Scope) -> Label | None:
    """People give the one number on a label as its model, though the notice calls it a date code."""
    lots = tuple(code for code in model_codes if _only_a_lot(code, scope))
    return label or (Label(lots, [], coded=True) if lots else None)


def _by_date(made: list[Span], windows: list[Span]) -> Standing:
    if all(start <= made[0][0] and made[0][1] <= end for start, end in windows):
        return "inside"
    # A table may give each model its own dates, so only a date outside them all rules the item out.
    first, last = min(start for start, _ in windows), max(end for _, end in windows)
    return "outside" if all(end < first or start > last for start, end in made) else "unclear"


def _unlisted(code: str, scope: Scope) -> bool:
    """Only a code that looks like the listed ones was surely read from the right line of the label."""
    # Beside dates, codes are a second way in, unless they are only those dates in code.
    dated = scope.made and not (scope.marks == ["date"] and scope.dates_closed and scope.lots.ranges)
    if not (scope.closed and scope.lots_closed) or scope.lots.prefixes or dated:
        return False
    bounds = {end for ends in scope.lots.ranges for end in ends}
    alike = [listed for listed in scope.lots.exact if shape(listed) == shape(code)]
    # One character from a listed lot may be a slip of the eye.
    return bool(alike) and not any(Hamming.distance(code, lot) == 1 for lot in alike if lot not in bounds)


def unread_mark(label: Label, scope: Scope) -> Mark | None:
    """A lot or a serial whose first letter matters, and which has not been read out."""
    return next((mark for mark in scope.initials if mark not in dict(label.named)), None)


def standing(label: Label, model_codes: tuple[str, ...], scope: Scope) -> Standing:
    """Where a notice limits both the serial and the lot, one of them alone confirms nothing."""
    if not set(scope.excepted).isdisjoint(set(label.codes) - set(model_codes)):
        return "unclear"
    for mark, letters in scope.initials.items():
        read = [code for called, code in label.named if called == mark]
        if not any(code.startswith(tuple(fold(letters))) for code in read):
            # A code with no first letter may be from another line, or have lost it in the hearing.
            return "outside" if read and all(code[:1].isalpha() for code in read) else "unclear"
        if scope.marks == [mark] and not scope.lots.exact:
            return "inside"
    return _by_codes_and_dates(label, model_codes, scope)


def _by_codes_and_dates(label: Label, model_codes: tuple[str, ...], scope: Scope) -> Standing:
    made = label.made
    codes = [code for code in label.codes if code not in model_codes or _only_a_lot(code, scope)]
    # Once the model is known, or where there are none, another listed code is a lot.
    known = model_codes or not scope.lists_models
    if any(code in scope.lots.exact or (known and code in scope.models.exact) for code in codes):
        return "inside"
    # "N00, followed by one of these numbers".
    if any(code.removeprefix(start) in scope.lots.exact for code in codes for start in scope.lots.prefixes):
        return "inside"
    if made and scope.made:
        by_date = _by_date(made, scope.made)
        if by_date == "outside":
            return by_date if scope.dates_closed else "unclear"
        if scope.marks == ["date"]:
            return by_date
        if not label.coded:
            return "unclear"
    if any(map(scope.lots.spans, codes)):
        return "inside" if (scope.closed if scope.lots.prefixes else scope.lots_closed) else "unclear"
    return "outside" if codes and label.coded and _unlisted(codes[0], scope) else "unclear"
