"""Which units a notice covers, read once from its prose when the index is built."""

import re
from bisect import bisect
from datetime import date
from typing import Literal, cast

from pydantic import BaseModel, Field

from hearthside.recalls.codes import FoundCode, find_codes, find_ranges, in_range, unglued
from hearthside.recalls.dates import Span, windows
from hearthside.recalls.lines import WholeLine, headed_lines, named_lines, whole_lines
from hearthside.recalls.notice import Notice
from hearthside.recalls.prose import MODEL_WORD, find_marks, is_open_ended, sentences
from hearthside.recalls.spoken import fold
from hearthside.recalls.words import plain, words

Mark = Literal["date", "lot", "serial"]

_EXCLUDES = re.compile(
    r"\bnot (?:included|affected|involved|part of|subject to|being recalled|recalled|covered)"
    r"|\bdoes not (?:include|involve|affect|apply)|\b(?:are|is) excluded",
    re.I,
)
_EXCEPT = re.compile(r"\b(?:except|excluding|other than)\b", re.I)
_PREFIX = re.compile(
    r"\b(?:begin(?:s|ning)?|start(?:s|ing)?) (?:with|in)|\bprefix|first \w+ (?:digits|characters)", re.I
)
_SUFFIX = re.compile(r"\bend(?:s|ing)? (?:with|in)\b|followed by the\b", re.I)
_OPEN_LIST = re.compile(
    r"not limited to|(?:full|complete) list\w* (?:of [\w ]{,50})?(?:at|on|visit|can be found)\b"
    r"|and other models|(?:model|style|item) numbers? [\w ]{,30}(?:end(?:s|ing)? (?:with|in)|contain)",
    re.I,
)
_RANGE = re.compile(r"\b(?:through|thru|between)\b|\d\w*\W{0,2} (?:to|-) |\d{4}\w*-\w*\d{4}", re.I)
_ONLY = re.compile(
    r"\b(?:only|certain|date codes?|not included|affected)\b|\d{4}[^.]* included|\bdates?\W+(?:\w+\W+){,2}\d",
    re.I,
)
_FOR_MODELS = re.compile(
    r"\b(?i:with respect to(?: models?)?|for (?:the )?models?) "
    r"((?:[A-Z\d][A-Z\d-]{3,}(?:,? and |,? or |, )?)+)"
)
_INITIALS = re.compile(
    r"\b(?i:(?P<mark>lot|batch|serial)(?: numbers?| codes?)? (?:that |which )?(?:begin|start)\w* (?:with|in) "
    r"(?:(?:the|an?) )?(?:letters? )?)(?P<letters>\W?[A-Z]\b(?:\W{1,4}(?:(?:or|and) \W?)?[A-Z]\b)*)"
    r"(?=\W{,2}$|\W?\.\W? [A-Z][a-z]|\W{,2} (?:are|is)\b)"
)
_WHEN = re.compile(r"\b(?:sold|made|manufactured|serial|date|lot)\b", re.I)
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_FOLLOWED = re.compile(r"\W{0,3}followed by", re.I)
_WILDCARD = re.compile(r"(.{2,}?)[-./]?(?:[xX]{2,}|\*+|(?<=\d)x)$")
_FIRM_FIRST = re.compile(
    r"^(?:CPSC(?:,| and) )?(.{2,80}?) (?:Recalls?|Re-?announces?|Expands?|Announces?)\b", re.I
)
_FIRM_LAST = re.compile(r"\bRecalled (?:to \w+ )?by (.{2,60}?)(?: Due\b|;|$)", re.I)
_TITLE_TAIL = re.compile(
    r"(?: Due to| Because| for \w+ Hazard|;| Sold (?:Exclusively|Only|at)| After | Following ).*", re.I
)


class Codes(BaseModel):
    """Folded codes. `exact` maps each to the way that the notice prints it."""

    exact: dict[str, str] = Field(default_factory=dict)
    prefixes: list[str] = Field(default_factory=list)
    ranges: list[tuple[str, str]] = Field(default_factory=list)

    def holds(self, code: str) -> bool:
        return code in self.exact or self.spans(code)

    def spans(self, code: str) -> bool:
        return code.startswith(tuple(self.prefixes)) or any(in_range(code, *ends) for ends in self.ranges)


class Scope(BaseModel):
    announced: date
    models: Codes = Field(default_factory=Codes)
    lists_models: bool = False
    # The list of models is known to be incomplete.
    open_list: bool = False
    # The notice also limits how a model ends, so a matching start is not enough.
    model_endings: bool = False
    excluded: list[str] = Field(default_factory=list)
    excepted: list[str] = Field(default_factory=list)
    marks: list[Mark] = Field(default_factory=list)
    # The only models that the marks limit. Empty where they limit every model.
    marked_models: list[str] = Field(default_factory=list)
    lots: Codes = Field(default_factory=Codes)
    # The letters that every recalled lot or serial begins with, whatever else the notice asks of it.
    initials: dict[Mark, str] = Field(default_factory=dict)
    # The earliest year that the notice names, where it says when the first recalled one was made.
    first_year: int | None = None
    made: list[Span] = Field(default_factory=list)
    # False where the wording reaches past the dates and lots that were read, so they rule nothing out.
    closed: bool = True
    lots_closed: bool = True
    dates_closed: bool = True
    lines: list[WholeLine] = Field(default_factory=list)
    firm: list[str] = Field(default_factory=list)


def heading(notice: Notice) -> list[str]:
    """What was recalled and by whom, without the hazard or the shop."""
    return [_TITLE_TAIL.sub("", notice.title), *notice.products]


def _is_lot(sentence: str, code: FoundCode, marks: list[re.Match[str]]) -> bool:
    before = bisect(marks, code.at, key=re.Match.end)
    start = marks[before - 1].end() if before else 0
    return bool(before) and not MODEL_WORD.search(sentence, start, min(code.at, start + 300))


def _add(codes: Codes, sentence: str, found: list[FoundCode], prefixes_from: int | None) -> None:
    for code in found:
        codes.exact.setdefault(fold(code.text), code.text)
        wildcard = _WILDCARD.match(code.text)
        announced = prefixes_from is not None and code.at > prefixes_from
        if wildcard or announced or _FOLLOWED.match(sentence, code.at + len(code.text)):
            codes.prefixes.append(fold(wildcard[1] if wildcard else code.text))
    codes.ranges += find_ranges(sentence, found)


def _sorts_by_date(low: str, high: str) -> bool:
    """The year comes first: 202409, or K196JN, where a letter is followed by the day of that year."""
    in_order = r"[A-Z][0-3]\d\d[A-Z]*|20[0-3]\d(?:0[1-9]|1[0-2])(?:[0-3]\d)?"
    return low[0] == high[0] and all(re.fullmatch(in_order, end) for end in (low, high))


def _all_ranges_read(sentence: str, lots: list[FoundCode], marks: list[re.Match[str]]) -> bool:
    """Date codes such as 0811 do not sort as text, and a short bound is usually part of a spaced serial."""
    stated = len(_RANGE.findall(sentence[marks[0].start() :]))
    if stated and any(mark.lastgroup == "date" for mark in marks):
        coded = sentence[lots[0].at :]
        in_order = [ends for ends in find_ranges(sentence, lots) if _sorts_by_date(*ends)]
        return 0 < len(_RANGE.findall(coded)) <= len(in_order) and len(lots) == 2 * len(in_order)
    return stated <= sum(len(low) > 6 for low, _ in find_ranges(sentence, lots))


def _all_years_read(prose: list[str], made: list[Span]) -> bool:
    years = [int(year) for text in prose if "sold" not in text for year in _YEAR.findall(text)]
    return all(min(made)[0].year <= year <= max(end for _, end in made).year for year in years)


def _read_sentence(scope: Scope, sentence: str) -> None:
    if len(sentence) < 300 and (exception := _EXCEPT.search(sentence)):
        # The exception may hold for only some units, so its models are asked about rather than ruled out.
        scope.excepted += [fold(code.text) for code in find_codes(sentence[exception.end() :])[0]]
    found, variants = find_codes(sentence)
    marks = find_marks(sentence)
    if not (found or variants or marks or _SUFFIX.search(sentence)):
        return
    scope.marks += [cast(Mark, mark.lastgroup) for mark in marks]
    # In a long run of table cells, "not included" is a note on some other row.
    if (
        _EXCLUDES.search(sentence)
        and len(sentence) < 300
        and not re.search(r"\bonly\b|;|\bbut\b", sentence, re.I)
    ):
        scope.excluded += [fold(code.text) for code in found if not _WHEN.search(sentence)]
        scope.excepted += [fold(code.text) for code in found if _is_lot(sentence, code, marks)]
        return
    prefix = _PREFIX.search(sentence)
    lots = [code for code in found if _is_lot(sentence, code, marks)]
    of_lots = prefix is not None and _is_lot(sentence, FoundCode("", prefix.start()), marks)
    _add(scope.lots, sentence, lots, prefix.start() if prefix and of_lots else None)
    starts = prefix.start() if prefix and not of_lots else None
    _add(scope.models, sentence, sorted(set(found) - set(lots), key=lambda code: code.at), starts)
    # A flattened table has lost its columns, so what follows "serial" may still be a model.
    for text in (*variants, *(code.text for code in lots)):
        scope.models.exact.setdefault(fold(text), text)
    scope.closed &= not (marks and is_open_ended(sentence))
    scope.lots_closed &= not lots or _all_ranges_read(sentence, lots, marks)
    scope.model_endings |= starts is not None and bool(_SUFFIX.search(sentence))
    named = MODEL_WORD.search(sentence)
    scope.lists_models |= named is not None and any(code.at > named.start() for code in found)
    if dated := next((mark for mark in marks if mark.lastgroup == "date"), None):
        scope.made += windows(re.split(r"\bsold\b", sentence[dated.start() :])[0])
        # In "made in 2012, or with serial 41", the date is only one way in.
        another_way = any(mark.lastgroup != "date" for mark in marks) and re.search(r"\bor\b", sentence)
        scope.dates_closed &= not (is_open_ended(sentence) or another_way)


def _marked_models(prose: list[str]) -> list[str]:
    """As in "With respect to DH45W, only these serial numbers", if every limit is worded so."""
    for sentence in prose:
        for mark in find_marks(sentence):
            if not _FOR_MODELS.search(sentence, max(0, mark.start() - 120), mark.start()):
                return []
    runs = [run for sentence in prose for run in _FOR_MODELS.findall(sentence)]
    return [fold(code.text) for run in runs for code in find_codes(run)[0]]


def _initials(prose: list[str]) -> dict[Mark, str]:
    """Only where one plain sentence holds the whole limit, so that there is no other way in."""
    limits = [text for text in prose if find_marks(text) and re.search(r"\d|\b(?:begin|start)", text)]
    if len(limits) != 1 or _EXCLUDES.search(limits[0]) or is_open_ended(limits[0]):
        return {}
    found = _INITIALS.search(limits[0])
    if not found or re.search(r"\b(?:or|also)\b|;", limits[0][: found.start()]):
        return {}
    mark: Mark = "serial" if found["mark"].lower() == "serial" else "lot"
    return {mark: "".join(re.findall(r"[A-Z]", found["letters"]))}


def firm_of(notice: Notice) -> str:
    firm = _FIRM_FIRST.search(notice.title) or _FIRM_LAST.search(notice.title)
    return firm[1] if firm else " ".join(notice.firms[:1]).split(",")[0]


def read_scope(notice: Notice) -> Scope:
    scope = Scope(announced=notice.date, firm=words(firm_of(notice)))
    prose = sentences(unglued(plain(notice.description)))
    for sentence in (*prose, *(unglued(plain(text)) for text in (*heading(notice), *notice.captions))):
        _read_sentence(scope, sentence)
    scope.models.exact |= {fold(upc): upc for upc in notice.upcs}
    scope.open_list = notice.source == "nhtsa" or bool(_OPEN_LIST.search(notice.description))
    scope.lines = whole_lines(notice, heading(notice), scope.firm, prose)
    if not (scope.lines or scope.lists_models or scope.marks or notice.source != "cpsc"):
        named = named_lines(notice, heading(notice), scope.firm, prose)
        scope.lines = named or headed_lines(notice, scope.firm, prose)
    if any(line.unlimited for line in scope.lines) and set(scope.marks) == {"date"}:
        # "All Harmony high chairs. They were made from 2003 to 2009" tells their history; it sets no limit.
        scope.marks = scope.marks if _ONLY.search(notice.description) else []
    if notice.source == "nhtsa":
        # Nearly every campaign covers only some dates, even where the row leaves them out.
        scope.marks.append("date")
        scope.made = scope.made or ([notice.made] if notice.made else [])
    if scope.made and not _all_years_read(prose, scope.made):
        scope.closed = scope.dates_closed = False
    if scope.marks and notice.source == "cpsc":
        scope.marked_models = _marked_models(prose)
    if scope.made and min(scope.made)[0] > date.min:
        named_years = [int(year) for text in prose for year in _YEAR.findall(text)]
        scope.first_year = min([min(scope.made)[0].year, *named_years])
    scope.initials = _initials(prose)
    scope.marks = list(dict.fromkeys(scope.marks))
    scope.made = list(dict.fromkeys(scope.made))
    return scope
