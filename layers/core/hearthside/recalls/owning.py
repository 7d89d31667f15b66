"""When someone came by a product, and what that says about a notice."""

import re
from datetime import date, timedelta
from typing import NamedTuple

from hearthside.recalls.dates import DATE_ALOUD, date_said
from hearthside.recalls.scope import Scope

# People misremember by a year, and recalled stock lingers in shops.
_MARGIN = 2
_WIDE_MARGIN = 5
_IT = r"(?:it|them|this one|ours|mine)"
_CAME = re.compile(
    rf"\b(?:(?:bought|purchased|ordered|installed)(?: {_IT})?|(?:got|had) {_IT}|put {_IT} (?:in|up)"
    r"|been (?:up|here|ours)|(?:bought|got|purchased) an? (?=(?:brand[ -])?new )(?:[\w'’-]+ ){1,5}?[\w'’-]+)"
    r"(?: (?:brand[ -])?new)?(?: (?:at|from|on) [\w'’]+(?: [\w'’]+){,2}?)?(?: (?:brand[ -])?new)?"
    rf"(?: back)? (?:(?P<when>in|since|around|about) (?P<date>{DATE_ALOUD})"
    r"|(?P<lately>(?:last|this) (?:week|month|year)))",
    re.I,
)
_NEW = re.compile(r"\bnew\b", re.I)
_SECOND_HAND = re.compile(
    r"\b(?:used|second\W?hand|thrift|ebay|marketplace|craigslist|(?:yard|garage|estate) sale|like new"
    r"|clearance|liquidat\w+|refurb\w+)\b",
    re.I,
)
_UNSURE = re.compile(r"\b(?:not|never|maybe|think|guess|if|or|other|another|first)\b|n['’]t\b", re.I)


class Owned(NamedTuple):
    year: int
    new: bool


def says_when_bought(text: str) -> bool:
    """Even as a guess, which settles nothing but is still no reading of a label."""
    return bool(_CAME.search(text))


def owned_since(text: str, today: date) -> Owned | None:
    """As in "we bought it new in 2022". A guess, or more than one such statement, says nothing."""
    if len(found := list(_CAME.finditer(text))) != 1:
        return None
    came = found[0]
    before = re.split(r"[,.;?!]|\bbut\b", text[: came.start()])[-1]
    if _UNSURE.search(before[-30:]) or _UNSURE.search(text[came.end() :][:9]):
        return None
    if (came["when"] or "").lower() in ("around", "about"):
        return None
    new = bool(_NEW.search(came[0])) and not _SECOND_HAND.search(text)
    if came["lately"]:
        ago = timedelta(days=365 if came["lately"].lower() == "last year" else 0)
        return Owned((today - ago).year, new)
    years = {first.year for first, _ in date_said(came["date"])}
    return Owned(min(years), new) if len(years) == 1 and min(years) <= today.year else None


def bought_after(owned: Owned | None, scope: Scope) -> bool:
    """Whether it was bought new years after the recall took the product off sale."""
    return owned is not None and owned.new and owned.year - scope.announced.year >= _MARGIN


def owned_before(owned: Owned | None, scope: Scope) -> bool:
    """Whether they had it years before the first recalled one was made."""
    if not (owned and scope.first_year) or scope.marked_models:
        return False
    return scope.first_year - owned.year >= (_MARGIN if scope.dates_closed else _WIDE_MARGIN)
